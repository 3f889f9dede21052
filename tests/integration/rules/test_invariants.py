"""Events, redelivery, reordering, reviews, blame, regrade and replay, mixed on real servers."""

from itertools import count

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from seasoned.domain import archiving
from tests.unit.domain.desk import A, B, C

CAP = 4
KINDS = ["refund", "returns", "shipping"]
LESSONS = [A, A, B, C, "Offer a voucher.", "Call the customer."]

_tenants = count()


class Mix(RuleBasedStateMachine):
    def __init__(self, mesh, script):
        super().__init__()
        self.mesh, self.script = mesh, script
        self.tenant = f"tenant-{next(_tenants)}"
        self.published, self.delayed, self.taken = [], [], []
        self.confirmed, self.retired = {}, set()
        mesh.sql("DELETE FROM agents")  # Or each regrade would take in the earlier examples.
        script.regrade = self.regrade_verdict

    @initialize(random=st.randoms(use_true_random=True))
    def begin(self, random):
        self.random = random
        self.events_arrive(4)

    def new_event(self):
        choose, script = self.random.choice, self.script
        fields = {"tenant": self.tenant, "time": f"2026-01-0{self.random.randint(1, 9)}T00:00:00Z"}
        type = choose(["run-result", "run-result", "ticket-closed", "human-reply", "remember"])
        if type == "remember":
            return script.remember(choose(LESSONS), kind=choose(KINDS), **fields)
        fields["responsibility"] = choose(KINDS)
        if type == "human-reply":
            return self.judged(script.reply(None, agent="clerk", asked_by=None, **fields))
        given = [one.id for one in self.episodes()][:2]
        ticket = choose([None, "T", "U"])
        return self.judged(script.work(type=type, ticket=ticket, recalled=given, **fields))

    def judged(self, event):
        choose = self.random.choice
        same_as = choose([None, None, *LESSONS])
        if event["type"] == "human-reply":
            meaning = choose(["go_ahead", "hold"])
            return self.script.read(event, choose(LESSONS), meaning, same_as=same_as)
        outcome, blames = choose(["worked", "failed"]), self.random.sample(LESSONS, 2)
        return self.script.judge(event, choose([None, *LESSONS]), outcome, same_as, blames)

    def regrade_verdict(self, call):
        choose, numbers = self.random.choice, range(len(call.lessons) + 2)
        actions, targets = [*["merge"] * 8, "retire", "keep"], [*[1] * 8, *numbers]
        decisions = [
            {"lesson": n, "action": choose(actions), "into": choose(targets)} for n in numbers
        ]
        return {"decisions": decisions}

    def episodes(self):
        return self.mesh.episodes(tenant=self.tenant)

    def take(self, events):
        self.mesh.burst(events)
        self.taken += events

    @rule(number=st.integers(1, 4))
    def events_arrive(self, number):
        events = [self.new_event() for _ in range(number)]
        self.published += events
        self.take(events)

    @rule()
    def an_event_is_on_kafka_but_late_for_the_worker(self):
        self.published.append(event := self.new_event())
        self.delayed.append(event)
        self.mesh.run(self.mesh.deliver(event))

    @rule()
    def events_come_again_or_at_last_in_any_order(self):
        self.take([*self.random.sample(self.published, 3), *reversed(self.delayed)])
        self.delayed = []

    @rule(action=st.sampled_from(["confirm", "retire"]))
    def a_person_reviews(self, action):
        for lesson in self.some_lesson():
            action = "retire" if lesson.retired else action
            self.mesh.review(lesson, action, tenant=self.tenant)
            if action == "confirm":
                self.confirmed.setdefault(lesson.id, lesson.text)

    def some_lesson(self):
        listed = list(self.mesh.learned(tenant=self.tenant).values())
        return self.random.sample(listed, min(1, len(listed)))

    @rule()
    def lessons_are_regraded(self):
        # Fresh lessons of two kinds, so that there is something to merge.
        fresh = [
            self.script.remember(
                f"Mind {len(self.published)} boxes.", kind=kind, tenant=self.tenant
            )
            for kind in self.random.sample(KINDS, 2)
        ]
        self.published += fresh
        self.take(fresh)
        self.mesh.regrade()

    @rule(undo_blame=st.booleans())
    def events_are_replayed_while_work_goes_on(self, undo_blame):
        for event in self.published:
            if event["type"] != "remember" and self.random.random() < 0.5:
                self.judged(event)
        planned = self.mesh.plan(tenant=self.tenant, undo_blame=undo_blame)
        self.taken += self.published
        self.events_arrive(1)
        if undo_blame:
            lessons = self.mesh.experience(tenant=self.tenant).lessons
            self.retired -= {id for id, one in lessons.items() if not one.barred}
        self.mesh.apply(planned)

    @invariant()
    def the_rules_hold(self):
        # Reading them checks that the stored episodes are those that the record gives afresh.
        episodes = {one.id: one for one in self.episodes()}
        pieces = {(one.get("ticket") or one["id"], one.get("responsibility")) for one in self.taken}
        assert sum(one.seen for one in episodes.values()) == len(pieces)
        lessons = self.mesh.experience(tenant=self.tenant).lessons
        assert {id: lessons[id].text for id in self.confirmed} == self.confirmed
        self.retired |= {id for id, one in lessons.items() if one.retired}
        live = {id: one.text for id, one in lessons.items() if one.live}
        assert not live.keys() & self.retired
        recalled = self.mesh.recall(tenant=self.tenant)
        assert {one.lesson for one in recalled} <= {None, *live.values()}
        assert not any(episodes[one.id].archived for one in recalled)
        assert sum(not one.archived for one in episodes.values()) <= CAP


def test_the_invariants_hold_through_any_mix(open_mesh, script, monkeypatch):
    monkeypatch.setattr(archiving, "MAX_KINDS", CAP)
    mesh = open_mesh(
        {
            "agents": {"clerk": {"model": "own", "intent_model": "own"}},
            "manager": {"model": "manager"},
        },
        on_kafka=True,
    )
    effort = settings(
        max_examples=8,
        stateful_step_count=20,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(1)(lambda: Mix(mesh, script)), settings=effort)
    happened = {what for (what,) in mesh.sql("SELECT DISTINCT what FROM record")}
    assert {"confirmed", "retired", "merged", "archived", "withdrawn"} <= happened
