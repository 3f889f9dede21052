"""Any mix of all that can happen to one agent, with small caps."""

from collections import Counter
from contextlib import contextmanager, suppress
from copy import deepcopy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from seasoned.domain import archiving, standing
from seasoned.domain.errors import Conflict
from seasoned.domain.events import Feedback, Remember, Reply
from seasoned.domain.views import lesson_view
from seasoned.domain.words import digest, wording
from tests.unit.domain.desk import A, B, C, Desk, judged, masked, read, reply, taught

CAP = 4
PEOPLE = ["ann", "bob"]
KINDS = st.sampled_from(["refund", "returns", "shipping"])
TYPES = ["run-result", "run-result", "ticket-closed", "human-reply", "remember", "feedback"]
TEXTS = [A, A, A.lower(), B, C, "Offer credit.", "Call back.", None]


def one_of(data, choices):
    return choices[data.draw(st.integers(0, len(choices) - 1))]


def some_of(data, choices):
    """None or one."""
    return [one_of(data, choices)] if choices and data.draw(st.integers(0, 2)) == 2 else []


class Mix(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.desk = Desk()
        self.events, self.in_flight = [], []
        self.work_of = {}  # feedback's key to the event that it is about
        self.secrets = set()  # that the forgotten people's events held
        self.ids, self.words, self.retired = set(), {}, set()

    def verdict(self, data, of):
        desk, event = self.desk, of.event
        source = "decision" if isinstance(event, Reply) else "work"
        alike = [one for one in desk.listed if one.source == source and of.kind in one.kinds]
        same_as = next(iter(some_of(data, alike)), None)
        text = one_of(data, [*TEXTS, f"Mind {secret(of)}."])
        if source == "decision":
            return read(of, text or C, one_of(data, ["go_ahead", "hold"]), same_as=same_as)
        if isinstance(event, Remember):
            return taught(of)
        return judged(
            of,
            text,
            one_of(data, ["worked", "failed"]),
            same_as,
            some_of(data, desk.listed),
            some_of(data, alike),
            some_of(data, desk.listed),
            basis=one_of(data, ["observed", "observed", "claimed"]),
            cause=secret(of),
            work=desk.earlier(self.work_of[of.key]) if of.key in self.work_of else None,
        )

    def new_event(self, data, kind, type):
        told = {"time": data.draw(st.integers(0, 20)), "subject": one_of(data, [None, *PEOPLE])}
        told["ticket"] = one_of(data, [None, None, "T", "U"])
        own = {"id": "masked", "agent": "clerk", "version": one_of(data, ["1", "2"])}
        runs = [one for one in self.events if one.event.type == "run-result"]
        if type == "feedback" and runs:
            correction = one_of(data, [None, "Do better."])
            event = Feedback(**own, run="masked", score="bad", correction=correction)
            of = masked(event, None, **told | {"ticket": None})
            self.work_of[of.key] = one_of(data, runs)
            return of
        if type == "human-reply":
            of = reply(kind, **told)
        elif type == "remember":
            said = {"lesson": one_of(data, TEXTS), "proposed": data.draw(st.booleans())}
            of = masked(Remember(**own, **said, kind=kind, outcome="worked"), kind, **told)
        else:
            given = one_of(data, [None, [one.id for one in self.desk.listed[:3]]])
            work = {"type": type.replace("feedback", "run-result"), "recalled": given}
            of = masked(None, kind, **told, **work, version=own["version"])
        text = {"question": secret(of)} if type == "human-reply" else {"input": secret(of)}
        vars(of.event).update(text)
        return of

    @rule(data=st.data(), kind=KINDS, type=st.sampled_from(TYPES), late=st.booleans())
    def an_event_is_judged(self, data, kind, type, late):
        of = self.new_event(data, kind, type)
        self.in_flight.append((of, self.verdict(data, of)))
        if not late:
            self.a_verdict_is_filed(-1)

    @precondition(lambda self: self.in_flight)
    @rule(which=st.sampled_from([0, -1]))
    def a_verdict_is_filed(self, which):
        of, verdict = self.in_flight.pop(which)
        live = {one.id for one in self.desk.listed if one.live}
        self.desk.take(verdict)
        self.events.append(of)
        if (own := verdict.own.teachings) and all(one.basis == "claimed" for one in own):
            now = {one.id for one in self.desk.listed if one.live or one.archived}
            assert live <= now, "a claim puts no lesson out of recall"

    @contextmanager
    def acting_on(self, lesson):
        """No other lesson changes, but one that it conflicts with, or by a cap."""
        experience = self.desk.experience
        before = deepcopy((experience.lessons, self.desk.episodes))
        yield
        replaced = {
            one.id
            for one in before[0].values()
            if lesson.id in [each and each.id for each in chain(before[0], one)]
        }
        own = before[0][lesson.id]
        related = {*replaced, *own.challenges, *own.challengers.values()}
        related |= {one.id for one in chain(before[0], own) if one}
        related = {one.id for id in related | {lesson.id} if (one := experience.lesson(id))}
        for id in before[0].keys() - related:
            capped = {"archived": experience.lessons[id].archived}
            was, now = lesson_view(before[0][id]), lesson_view(experience.lessons[id])
            assert was.model_copy(update=capped) == now
        assert [(one.id, one.outcomes, one.steps) for one in before[1]] == [
            (one.id, one.outcomes, one.steps) for one in self.desk.episodes
        ]

    @precondition(lambda self: self.desk.listed)
    @rule(data=st.data(), action=st.sampled_from(["confirm", "retire"]), keep_both=st.booleans())
    def a_person_reviews(self, data, action, keep_both):
        lesson = one_of(data, self.desk.listed)
        with self.acting_on(lesson), suppress(Conflict):
            self.desk.review(lesson, action, keep_both=keep_both, note=lesson.text)
            assert lesson.live == (action == "confirm")

    @rule(data=st.data(), kind=KINDS)
    def a_person_teaches(self, data, kind):
        replaces = [one.id for one in some_of(data, self.desk.listed)]
        assert self.desk.teach(one_of(data, [A, C]), kind, replaces=replaces).live

    @precondition(lambda self: len(self.desk.listed) > 1)
    @rule(data=st.data())
    def lessons_are_regraded(self, data):
        shown = [one for one in self.desk.listed if one.live and not one.settled]
        actions = ["keep", "merge", "merge", "replace", "retire"]
        answers = [(n, one_of(data, actions), one_of(data, range(4))) for n in range(1, 4)]
        self.desk.regrade(shown, *answers)

    @precondition(lambda self: self.events)
    @rule(data=st.data(), undo_blame=st.booleans())
    def events_are_replayed(self, data, undo_blame):
        known = [one for one in self.events if secret(one) not in self.secrets]
        chosen = [one for one in known[-6:] if data.draw(st.integers(0, 3))]
        self.desk.replay(*((o, self.verdict(data, o)) for o in chosen), undo_blame=undo_blame)
        if undo_blame:
            self.spare_blame()

    @precondition(lambda self: self.events)
    @rule(version=st.sampled_from(["1", "2"]))
    def a_version_is_undone(self, version):
        self.desk.undo(lambda by: by.version == version)
        self.spare_blame()

    def spare_blame(self):
        self.retired = {id for id in self.retired if self.desk.experience.lessons[id].retired}

    @precondition(lambda self: self.events)
    @rule(person=st.sampled_from(PEOPLE))
    def a_person_is_forgotten(self, person):
        self.in_flight.clear()  # The store skips theirs.
        seen = [one.outcomes for one in self.desk.episodes]
        self.desk.forget(person)
        theirs = [one for one in self.events if one.subject == digest(person)]
        tickets = {one.ticket for one in theirs} - {None}
        theirs += [one for one in self.events if one.ticket in tickets]
        theirs += [one for one in self.events if self.work_of.get(one.key) in theirs]
        self.secrets |= set(map(secret, theirs))
        self.words.clear()
        assert seen == [one.outcomes for one in self.desk.episodes]

    @rule(data=st.data(), kind=KINDS, copy=st.booleans())
    def another_record_is_joined(self, data, kind, copy):
        """A rename; or an import of this agent's own export, after more work elsewhere."""
        other = Desk()
        if copy:
            other.join(self.desk)
        other.take(judged(of := masked(kind=kind, ticket=one_of(data, [None, "V"])), A))
        self.events.append(of)
        self.desk.join(other)

    @invariant()
    def seen_equals_the_distinct_pieces_of_work(self):
        def piece(one):
            shares = one.event.type in ("run-result", "ticket-closed") and one.ticket
            return shares or one.key, one.kind

        pieces = {piece(one) for one in self.events if one.key not in self.work_of}
        assert sum(one.seen for one in self.desk.episodes) == len(pieces)
        for lesson in self.desk.listed:
            assert 0 <= lesson.agreements <= len(self.events) * (lesson.restarts + 1)
            assert sum(lesson.given.values()) <= len(pieces)

    @invariant()
    def a_lessons_words_never_change_and_retired_is_for_good(self):
        lessons = self.desk.experience.lessons
        assert self.words == {id: lessons[id].text for id in self.words}
        assert all(lessons[id].retired for id in self.retired)
        self.words = {one.id: one.text for one in self.desk.listed if one.source == "work"}
        self.retired = {one.id for one in self.desk.listed if one.retired}

    @invariant()
    def no_text_of_a_forgotten_subject_is_in_any_entry_kind_or_lesson(self):
        experience = self.desk.experience
        held = repr((self.desk.record, experience.kinds, experience.lessons)) * bool(self.secrets)
        assert not [one for one in self.secrets if one in held]

    @invariant()
    def a_lesson_is_replaced_only_while_its_chain_has_one_that_stands(self):
        for lesson in self.desk.listed:
            if lesson.replaced_by and not lesson.ended:
                assert not all(s.ended for s in standing.successors(self.desk.experience, lesson))

    @invariant()
    def the_caps_and_the_counts_of_live_ones_hold(self):
        experience = self.desk.experience
        assert sum(not one.archived for one in self.desk.episodes) == experience.live_kinds <= CAP
        live = Counter(one.episode for one in self.desk.listed if one.live)
        assert live == +Counter({id: one.live_lessons for id, one in experience.kinds.items()})
        assert live.total() == experience.live_lessons <= 2 * CAP
        assert max(live.values(), default=0) <= CAP

    @invariant()
    def a_kind_has_one_work_episode_and_no_words_twice_in_recall(self):
        names = [one.kind for one in self.desk.episodes if one.source == "work"]
        assert len(names) == len(set(names))
        open_ones = (one for one in self.desk.listed if one.live and not one.settled)
        said = [(one.kind, wording(one.text)) for one in open_ones if one.source == "work"]
        assert len(said) == len(set(said))

    @invariant()
    def no_id_is_ever_lost(self):
        experience = self.desk.experience
        assert all(experience.get_kind(id) or experience.get_lesson(id) for id in self.ids)
        self.ids |= {*experience.kinds, *experience.lessons}

    @invariant()
    def the_record_gives_the_same_afresh(self):
        self.desk.check()


def secret(of):
    return f"secret{of.key[:12]}"


def chain(lessons, lesson):
    met = set()
    while lesson and lesson.id not in met and (next := lesson.merged_into or lesson.replaced_by):
        met.add(lesson.id)
        yield (lesson := lessons.get(next))


def test_the_invariants_hold_through_any_mix(monkeypatch):
    monkeypatch.setattr(archiving, "MAX_KINDS", CAP)
    monkeypatch.setattr(archiving, "MAX_LESSONS_A_KIND", CAP)
    monkeypatch.setattr(archiving, "MAX_LESSONS", 2 * CAP)
    effort = settings(
        max_examples=80,
        stateful_step_count=40,
        deadline=None,
        database=None,
        derandomize=True,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Mix, settings=effort)
