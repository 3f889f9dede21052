"""Any mix of work, replies, reviews, blame, regrade and replay, on one agent with small caps."""

from collections import Counter
from contextlib import suppress

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from seasoned.domain import archiving
from seasoned.domain.errors import Conflict
from seasoned.domain.events import Reply
from seasoned.domain.experience import derive
from seasoned.domain.words import wording
from tests.unit.domain.desk import A, B, C, Desk, case, judged, read, reply_case, unfiled

CAP = 4
KINDS = st.sampled_from(["refund", "returns", "shipping"])
TIMES = st.integers(0, 20)


class Mix(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.desk = Desk()
        self.cases = []
        self.in_flight = []
        self.ids = set()
        self.frozen = {}

    def verdict(self, random, of, *, replaying=False):
        source = "decision" if isinstance(of.event, Reply) else "work"
        lessons = self.listed()
        alike = [one for one in lessons if one.source == source and of.kind in one.kinds]
        same_as = random.choice([None, None, *alike])
        if source == "decision":
            meaning = random.choice(["go_ahead", "hold"])
            return read(of, random.choice([A, B, C]), meaning, same_as=same_as)
        blames = random.sample(lessons, min(len(lessons), random.choice([0, 0, 1])))
        if replaying and random.random() < 0.5:
            blames = [unfiled(one) for one in blames]
        lesson = random.choice([A, A, A.lower(), B, C, "Offer credit.", "Call back.", None])
        return judged(
            of,
            lesson,
            random.choice(["worked", "failed"]),
            same_as,
            blames,
            random.sample(alike, min(len(alike), random.choice([0, 0, 1]))),
        )

    @rule(
        random=st.randoms(use_true_random=True),
        kind=KINDS,
        time=TIMES,
        ticket=st.sampled_from([None, None, "T", "U"]),
        type=st.sampled_from(["run-result", "ticket-closed", "human-reply"]),
        late=st.booleans(),
    )
    def an_event_is_judged(self, random, kind, time, ticket, type, late):
        if type == "human-reply":
            of = reply_case(kind, time)
        else:
            of = case(kind=kind, ticket=ticket, time=time, type=type, steps=[f"step {time}"])
        self.in_flight.append((of, self.verdict(random, of)))
        if not late:
            self.a_verdict_is_filed(-1)

    @precondition(lambda self: self.in_flight)
    @rule(which=st.sampled_from([0, -1]))
    def a_verdict_is_filed(self, which):
        of, taught = self.in_flight.pop(which)
        self.desk.take(taught)
        self.cases.append(of)

    @precondition(lambda self: self.cases)
    @rule(random=st.randoms(use_true_random=True), action=st.sampled_from(["confirm", "retire"]))
    def a_person_reviews(self, random, action):
        one = random.choice([*self.desk.episodes, *self.listed()])
        with suppress(Conflict):
            self.desk.review(one, action)

    def listed(self):
        lessons = self.desk.experience.lessons.values()
        return [one for one in lessons if not (one.merged_into or one.vacant)]

    @precondition(lambda self: len(self.cases) > 1)
    @rule(random=st.randoms(use_true_random=True))
    def lessons_are_regraded(self, random):
        shown = [one for one in self.listed() if one.live and not one.frozen]
        actions = ["merge", "merge", "replace", "retire", "keep"]
        answers = [(n, random.choice(actions), random.randint(0, 3)) for n in range(CAP + 2)]
        self.desk.regrade(shown, *answers)

    @precondition(lambda self: self.cases)
    @rule(random=st.randoms(use_true_random=True), undo_blame=st.booleans())
    def events_are_replayed(self, random, undo_blame):
        if undo_blame:
            for lesson in self.listed():
                if lesson.retired_by_blame and not lesson.reviewed:
                    self.frozen.pop(lesson.id, None)
        chosen = [one for one in self.cases if random.random() < 0.8]
        verdicts = [(one, self.verdict(random, one, replaying=True)) for one in chosen]
        self.desk.replay(*verdicts, undo_blame=undo_blame)

    @invariant()
    def seen_equals_the_distinct_pieces_of_work(self):
        pieces = {(one.ticket or one.key, one.kind) for one in self.cases}
        assert sum(one.seen for one in self.desk.episodes) == len(pieces)
        assert all(n > 0 for one in self.desk.episodes for n in one.outcomes.values())

    @invariant()
    def confirmed_words_never_change_and_retired_is_for_good(self):
        for id, (text, review) in self.frozen.items():
            lesson = self.desk.experience.lessons[id]
            assert (lesson.text, lesson.merged_into) == (text, None)
            assert lesson.review == review or (lesson.review == "retired" and lesson.reviewed)
        self.frozen = {one.id: (one.text, one.review) for one in self.listed() if one.frozen}

    @invariant()
    def the_words_of_a_retired_lesson_are_not_learned_again_for_its_kind(self):
        def said(lesson):
            return {(lesson.source, kind, wording(lesson.text)) for kind in lesson.kinds}

        retired = {words for one in self.listed() if one.review == "retired" for words in said(one)}
        for lesson in self.listed():
            # A confirmed one is a person's word.
            assert not (lesson.live and not lesson.frozen and said(lesson) & retired)

    @invariant()
    def an_episode_shows_its_lesson_as_it_is_and_has_work(self):
        for episode in self.desk.episodes:
            lesson = self.desk.experience.lessons.get(episode.lesson_id)
            shown = (lesson.text, lesson.review) if lesson else (None, "unconfirmed")
            assert (episode.lesson, episode.review) == shown
            assert not (episode.live and lesson and lesson.replaced_by)
            assert episode.seen

    @invariant()
    def the_caps_hold(self):
        assert sum(one.live for one in self.desk.episodes) == self.desk.experience.live <= CAP
        live = Counter(one.kind for one in self.listed() if one.live)
        assert live.total() == self.desk.experience.live_lessons <= 2 * CAP
        assert max(live.values(), default=0) <= CAP

    @invariant()
    def a_kind_has_one_open_work_episode(self):
        open_ones = [one for one in self.desk.episodes if one.source == "work" and not one.frozen]
        assert set(Counter(kind for one in open_ones for kind in one.kinds).values()) <= {1}

    @invariant()
    def no_id_is_ever_lost(self):
        assert self.ids <= self.desk.experience.episodes.keys()
        self.ids = set(self.desk.experience.episodes)

    @invariant()
    def the_record_gives_the_same_episodes_afresh(self):
        fresh = derive(self.desk.record)
        assert fresh.lessons == self.desk.experience.lessons
        assert (fresh.episodes, fresh.pieces) == (
            self.desk.experience.episodes,
            self.desk.experience.pieces,
        )


def test_the_invariants_hold_through_any_mix(monkeypatch):
    monkeypatch.setattr(archiving, "MAX_KINDS", CAP)
    monkeypatch.setattr(archiving, "MAX_LESSONS_A_KIND", CAP)
    monkeypatch.setattr(archiving, "MAX_LESSONS", 2 * CAP)
    effort = settings(
        max_examples=100,
        stateful_step_count=40,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(1)(Mix), settings=effort)
