"""From a masked event and its verdict to what each agent learns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from pydantic_core import to_json

from seasoned.domain.admission import Admitted, Skip
from seasoned.domain.conflicts import terms_differ
from seasoned.domain.events import MAX_LESSON_CHARS, Event, Feedback, Remember, Reply, Step, Work
from seasoned.domain.fields import Basis, Outcome, Source
from seasoned.domain.learning import Blame, Learning, Teaching, new_id
from seasoned.domain.lesson import MAX_TOOLS, Lesson, LessonRef
from seasoned.domain.record import EventOrder, Provenance, WorkGraded
from seasoned.domain.roster import Cases
from seasoned.domain.verdicts import ReplyVerdict, Shown, VerdictLesson, WorkVerdict
from seasoned.domain.words import digest, normal_kind, says_something, wording

MAX_CASE_CHARS = 300
MAX_CAUSE_CHARS = 600
MAX_STEPS = 50
MAX_STEP_CHARS = 200


@dataclass(frozen=True, slots=True)
class MaskedEvent:
    """A masked event, with hashes for its ids. Deferred events are stored as its JSON."""

    key: str
    ticket: str | None
    order: EventOrder
    kind: str | None
    event: Event
    run: str | None = None  # the key of the `run-result` that feedback is about
    subject: str | None = None
    token: str | None = None  # the name of the one that it came by
    topic: str | None = None


@dataclass(frozen=True, slots=True)
class Cited:
    """A lesson that the judge is shown, and what its number will mean."""

    shown: Shown
    ref: LessonRef
    outcome: Outcome
    first_seen: datetime

    @classmethod
    def of(cls, lesson: Lesson, kind: str | None = None, *, recalled: bool = False) -> Self:
        """Cite a lesson under `kind`, if that is one of those it serves."""
        ref, text = lesson.ref(kind), lesson.text or ""
        shown = Shown(
            ref.kind, text, lesson.review, recalled, lesson.seen, lesson.last_seen, lesson.held
        )
        return cls(shown, ref, lesson.outcome, lesson.first_seen)


@dataclass(frozen=True, slots=True)
class EarlierWork:
    """What was kept of the work that feedback is about."""

    graded: WorkGraded
    lessons: tuple[str, ...] = ()  # the texts that it taught


@dataclass(frozen=True, slots=True)
class Citation:
    """What is stored that bears on an event."""

    lessons: Sequence[Cited] = ()
    kinds: Sequence[str] = ()  # a person's, for the judge to choose from
    new_kind: bool = False
    given: tuple[str, ...] | None = None  # the lessons that `recalled` names, if they were read
    work: EarlierWork | None = None


@dataclass(frozen=True, slots=True)
class Taught:
    """What one event taught its agent, and the agent that asked. Else why it taught nothing."""

    own: Learning | None = None
    refusal: Learning | None = None
    skip: Skip | None = None


def teach(
    masked: MaskedEvent,
    citation: Citation,
    verdict: WorkVerdict | ReplyVerdict | None,
    admitted: Admitted,
    cases: Cases,
    at: datetime,
) -> Taught:
    """What to file for an event, with the judge's verdict or with none."""
    event, model = masked.event, admitted.model if verdict else None
    role: Any = "judge" if model else "agent"
    by = Provenance(at, role, model, masked.key, "work", masked.token, masked.topic, event.version)
    case = _case(event, citation, verdict, cases)
    if isinstance(verdict, ReplyVerdict):
        return _of_reply(masked, verdict, citation.lessons, admitted, by, case)
    if isinstance(event, Reply):
        return Taught(skip="no_model")
    learning = _learning(masked, citation, by, case)
    if verdict:
        learning = _judged(learning, event, verdict, citation, keeps_cause=cases != "none")
    else:
        learning = replace(learning, teachings=_in_own_words(event))
    skip: Skip | None = None
    if not learning.work.kind:
        skip = "no_kind"
    elif isinstance(event, Work) and not (verdict or event.business_reason):
        skip = "no_model"
    if skip:
        learning = replace(learning, work=replace(learning.work, episode=""), teachings=())
    return Taught(learning, skip=skip)


def _case(event: Event, citation: Citation, verdict: object, cases: Cases) -> str | None:
    if cases == "none":
        return None
    if citation.work:
        return citation.work.graded.case
    if cases == "situation":
        return excerpt(verdict.situation) if isinstance(verdict, WorkVerdict) else None
    return excerpt(event.question if isinstance(event, Reply) else getattr(event, "input", None))


def _learning(
    masked: MaskedEvent,
    citation: Citation,
    by: Provenance,
    case: str | None,
    source: Source = "work",
) -> Learning:
    """The work as the event itself reports it, with no lesson yet."""
    event, kind = masked.event, masked.kind or ""
    of_ticket = digest(masked.ticket, kind) if masked.ticket else None
    alone = digest(masked.key, source)
    recalled = event.recalled if isinstance(event, Work) else None
    work = WorkGraded(
        by=by,
        episode=new_id(),
        type=event.type,
        order=masked.order,
        item=of_ticket if of_ticket and kind and isinstance(event, Work) else alone,
        source=source,
        kind=kind,
        outcome=_reported(event),
        steps=_actions(event.steps) if isinstance(event, Work | Remember) else (),
        case=case,
        given=citation.given or (None if recalled is None else tuple(recalled)),
        subjects=(masked.subject,) if masked.subject else (),
        ticket=masked.ticket,
    )
    if not citation.work:
        return Learning(work=work, voter=of_ticket or alone)
    earlier = citation.work.graded
    work = replace(
        work,
        by=replace(by, version=earlier.by.version or by.version),
        item=earlier.item,
        kind=earlier.kind or kind,
        given=earlier.given,
        steps=earlier.steps,
        ticket=earlier.ticket or masked.ticket,
        about=earlier.by.event,
        work_order=earlier.order,
    )
    return Learning(work=work, voter=earlier.item)


def _reported(event: Event) -> Outcome:
    if isinstance(event, Remember):
        return event.outcome
    if isinstance(event, Work):
        return "failed" if event.reported == "failed" or event.business_reason else "worked"
    return "failed" if isinstance(event, Feedback) and event.score == "bad" else "worked"


def _in_own_words(event: Work | Remember | Feedback) -> tuple[Teaching, ...]:
    """An agent's own words, a failure's business reason, or a bad score's correction."""
    if isinstance(event, Remember):
        teaching = Teaching(
            text=_words(event.lesson),
            basis="agent",
            replaces=(LessonRef(event.replaces),) if event.replaces else (),
            proposed=event.proposed,
            decisive=not event.proposed,
        )
    elif isinstance(event, Feedback):
        text = _words(event.correction) if event.score == "bad" else None
        teaching = Teaching(text=text, basis="staff", decisive=True)
    else:
        teaching = Teaching(text=_words(event.business_reason), basis="observed", decisive=True)
    return (teaching,) if teaching.text else ()


def _judged(
    learning: Learning, event: Event, verdict: WorkVerdict, citation: Citation, *, keeps_cause: bool
) -> Learning:
    work, cited = learning.work, citation.lessons
    reported_failed = isinstance(event, Work) and event.reported == "failed"
    outcome = "failed" if reported_failed and verdict.outcome == "worked" else verdict.outcome
    corrected = isinstance(event, Feedback) and bool((event.correction or "").strip())

    def could_know(one: Cited) -> bool:
        return one.first_seen <= work.done.time and (work.given is None or one.shown.recalled)

    def teaching(one: VerdictLesson) -> Teaching:
        basis: Basis = "staff" if corrected and one.basis != "claimed" else one.basis
        same = _numbered(cited, [] if one.same_as in one.replaces else [one.same_as])
        fitting = (each.ref for each in same if (each.ref.source, each.ref.kind) == own_kind)
        tools = (_cut(name.strip(), MAX_STEP_CHARS) for name in one.tools if says_something(name))
        return Teaching(
            text=_words(one.text),
            basis=basis,
            tools=tuple(dict.fromkeys(tools))[:MAX_TOOLS],
            same_as=next(fitting, None),
            replaces=tuple(each.ref for each in _numbered(cited, one.replaces)),
            decisive=basis == "staff",
        )

    own_kind = "work", work.kind
    teachings = tuple(one for one in map(teaching, verdict.lessons) if one.text or one.same_as)
    only_claims = bool(teachings) and all(one.basis == "claimed" for one in teachings)
    for_review = only_claims or (isinstance(event, Feedback) and not corrected)
    blamed = _numbered(cited, verdict.blamed if outcome != "worked" else ())
    followed = filter(could_know, [*_numbered(cited, verdict.followed), *blamed])
    cause = _words(verdict.cause, MAX_CAUSE_CHARS) if keeps_cause and outcome != "worked" else None
    ids = tuple(dict.fromkeys(one.ref.id for one in followed))
    return replace(
        learning,
        work=replace(work, outcome=outcome, cause=cause, followed=ids),
        teachings=teachings,
        blames=tuple(Blame(one.ref, could_know(one), for_review) for one in blamed),
    )


def _of_reply(
    masked: MaskedEvent,
    verdict: ReplyVerdict,
    cited: Sequence[Cited],
    admitted: Admitted,
    by: Provenance,
    case: str | None,
) -> Taught:
    if verdict.meaning == "information":
        return Taught(skip="information")
    same = next(iter(_numbered(cited, [verdict.same_as])), None)
    kind = masked.kind or normal_kind(verdict.kind or "") or (same.ref.kind if same else None)
    if not kind:
        return Taught(skip="no_kind")
    outcome: Outcome = "corrected" if verdict.meaning == "hold" else "worked"

    def learning(source: Source, teaching: Teaching) -> Learning:
        plain = _learning(replace(masked, kind=kind), Citation(), by, case, source)
        return replace(plain, work=replace(plain.work, outcome=outcome), teachings=(teaching,))

    text = _words(_decided(verdict))
    changed = same if same and not _decides_alike(same, text, outcome, verdict) else None
    outdated = changed and changed.shown.learned and changed.shown.learned > masked.order.time
    decision = refusal = None
    if admitted.agent_learns:
        same_as, replaces = same.ref if same else None, (changed.ref,) if changed else ()
        own = Teaching(text=text, basis="staff", same_as=same_as, replaces=replaces, decisive=True)
        decision = learning("decision", own)
    reason = _words(verdict.reason) if outcome == "corrected" and not outdated else None
    if admitted.asker_learns and reason:
        refusal = learning("refusal", Teaching(text=reason, basis="staff", decisive=True))
    return Taught(decision, refusal, skip=None if decision or refusal else "opted_out")


def _decides_alike(
    earlier: Cited, text: str | None, outcome: Outcome, verdict: ReplyVerdict
) -> bool:
    """The same circumstances mean the same lesson only with the same answer, on the same terms."""
    if earlier.outcome != outcome:
        return False
    if not text or wording(text) == wording(earlier.shown.text):
        return True
    if verdict.terms:
        return verdict.terms == "same"
    return not terms_differ(earlier.shown.text, text)


def _decided(verdict: ReplyVerdict) -> str | None:
    decision, reason = verdict.decision, verdict.reason
    if decision and reason and reason.casefold().rstrip(".") not in decision.casefold():
        return f"{decision} — {reason}"
    return decision or reason


def _numbered(cited: Sequence[Cited], numbers: Iterable[int | None]) -> list[Cited]:
    return [cited[n - 1] for n in dict.fromkeys(numbers) if n is not None and 1 <= n <= len(cited)]


def _words(text: str | None, limit: int = MAX_LESSON_CHARS) -> str | None:
    return _cut(text.strip(), limit) if text and says_something(text) else None


def _actions(steps: Sequence[Step]) -> tuple[str, ...]:
    actions = [_cut(action, MAX_STEP_CHARS) for step in steps if (action := step.action.strip())]
    if len(actions) > MAX_STEPS:
        actions = [*actions[: MAX_STEPS // 2], "…", *actions[1 - MAX_STEPS // 2 :]]
    return tuple(actions)


def excerpt(value: Any) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else to_json(value).decode()
    return _cut(" ".join(text[: MAX_CASE_CHARS * 10].split()), MAX_CASE_CHARS) or None


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
