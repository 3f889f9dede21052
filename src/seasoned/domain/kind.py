"""A kind: the counts, steps and cases of an agent's work of one kind.

A person's decision and a refusal are each counted in a `Kind` of their own, with one lesson. The
API shows a kind with its newest lesson, as an episode.
"""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from seasoned.domain.fields import Outcome, Source
from seasoned.domain.record import EventOrder, WorkGraded

MAX_CASES = 16

Counts = dict[Outcome, int]


@dataclass(slots=True)
class Vote:
    """What one piece of work counts for on one lesson, as of that lesson's `restarts`."""

    restarts: int
    seen: bool = False
    agreed: Literal["taught", "followed"] | None = None
    epoch: int = 0  # the lesson's, when it agreed


@dataclass(slots=True, kw_only=True)
class WorkItem:
    """A piece of work. It is counted once, with the outcome of the event that decides it."""

    episode: str | None = None  # None while it is not counted
    kind: str = ""
    version: str = ""
    outcome: Outcome | None = None
    done: EventOrder | None = None
    decided: tuple[int, EventOrder] | None = None  # the `precedence` of the deciding event
    given: dict[str, Outcome] = field(default_factory=dict)  # as each of its lessons counts it
    followed: dict[str, Outcome] = field(default_factory=dict)
    votes: dict[str, Vote] = field(default_factory=dict)

    @property
    def has_feedback(self) -> bool:
        return self.decided is not None and self.decided[0] == _FEEDBACK

    @property
    def lesson_ids(self) -> set[str]:
        return {*self.given, *self.followed, *self.votes}


_FEEDBACK = 3


def precedence(work: WorkGraded) -> tuple[int, EventOrder]:
    """The newest feedback decides a piece of work, else its closing event, else its newest."""
    if work.type == "feedback":
        return _FEEDBACK, work.order
    return bool(work.episode) * (1 + (work.type == "ticket-closed")), work.order


def week_of(time: datetime) -> date:
    """The Monday of its week, in UTC."""
    day = time.astimezone(UTC).date()
    return day - timedelta(days=day.weekday())


@dataclass(slots=True, kw_only=True)
class Kind:
    id: str  # its episode's
    source: Source
    name: str
    first_seen: datetime
    last_seen: datetime
    aliases: dict[str, str | None] = field(default_factory=dict)  # to the lesson that one names

    outcomes: Counts = field(default_factory=dict)
    outcome: Outcome = "worked"
    outcome_of: tuple[EventOrder, str] | None = None  # when that work was done, and its item
    steps: tuple[str, ...] = ()
    steps_worked: bool = False
    steps_of: tuple[EventOrder, str] | None = None
    cases: list[str] = field(default_factory=list)

    live_lessons: int = 0
    confirmed_lessons: int = 0  # among the live ones
    held_lessons: int = 0
    judged_lessons: int = 0  # that a judge has opened, ever

    archived: bool = False
    merged_into: str | None = None  # only a decision's or a refusal's, with its lesson

    @property
    def seen(self) -> int:
        return sum(self.outcomes.values())

    @property
    def empty(self) -> bool:
        """No work is counted on it, so it is no episode. It keeps its id for the next."""
        return not (self.outcomes or self.merged_into)

    @property
    def live(self) -> bool:
        return bool(self.outcomes) and not self.archived

    @property
    def rank(self) -> tuple[bool, datetime, str]:
        """The lowest is archived first."""
        return self.confirmed_lessons > 0, self.last_seen, self.id

    def lookup_keys(self) -> set[str]:
        """How it is found, besides by its id."""
        keys = set(map(id_key, self.aliases))
        return keys | {kind_key(self.name)} if self.source == "work" else keys

    def group_keys(self) -> set[str]:
        return {LIVE_KINDS} if self.live else set()

    def see(self, time: datetime) -> None:
        self.first_seen = min(self.first_seen, time) if self.outcome_of else time
        self.last_seen = max(self.last_seen, time) if self.outcome_of else time
        self.archived = False

    def offer_outcome(self, outcome: Outcome, of: tuple[EventOrder, str]) -> None:
        if not self.outcome_of or of[0] >= self.outcome_of[0] or of[1] == self.outcome_of[1]:
            self.outcome, self.outcome_of = outcome, of

    def offer_steps(self, steps: tuple[str, ...], worked: bool, of: tuple[EventOrder, str]) -> None:
        """Steps that worked beat those that did not; among equals the newest win."""
        held = self.steps_of and (self.steps_worked, self.steps_of[0])
        if steps and (not held or (worked, of[0]) >= held):
            self.steps, self.steps_worked, self.steps_of = steps, worked, of

    def absorb(self, other: "Kind") -> None:
        other.merged_into = self.id
        if other.outcome_of:
            self.see(other.first_seen)
            self.offer_outcome(other.outcome, other.outcome_of)
            self.see(other.last_seen)
        self.cases = with_cases(self.cases, *other.cases[-MAX_CASES // 2 :])
        for outcome, pieces in other.outcomes.items():
            count(self.outcomes, outcome, pieces)
        other.outcomes = {}


LIVE_KINDS = "lowest:kinds:"


def id_key(id: str) -> str:
    """Finds the kind or the lesson with this id."""
    return f"id:{id}"


def kind_key(name: str) -> str:
    return f"kind:{name}"


def with_cases(cases: list[str], *new: str) -> list[str]:
    return [*(case for case in cases if case not in new), *new][-MAX_CASES:]


def count(counts: Counts, outcome: Outcome, change: int) -> None:
    counts[outcome] = counts.get(outcome, 0) + change
    if counts[outcome] <= 0:
        del counts[outcome]
