"""The entries of an agent's append-only record. Their JSON is a storage format.

An entry states an effect, not the verdict that led to it, and names the lesson and the episode
that it went to. So the record gives the same ids and standings however often it is read.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import AwareDatetime, Field

from seasoned.domain.events import EventType
from seasoned.domain.fields import Basis, Outcome, Source

Role = Literal["agent", "judge", "person", "regrade", "replay", "system"]
Part = Literal["work", "teaching", "blame"]
"""The parts of a verdict. Each can be withdrawn by itself, with all that followed from it."""


class EventOrder(NamedTuple):
    """Event time, then the Kafka offset to order events of the same instant."""

    time: AwareDatetime
    offset: int = 0


@dataclass(frozen=True, slots=True)
class Provenance:
    """Who or what made an entry."""

    at: AwareDatetime  # for an event, when it was first filed, also after a replay
    role: Role
    name: str | None = None  # of the model, or of the person's token
    event: str | None = None
    part: Part | None = None
    token: str | None = None  # that the event came by
    topic: str | None = None
    version: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkGraded:
    """How a piece of work went, by one event.

    With no `episode` it is not counted as work, for want of a judge or a kind. It then only counts
    for the lessons that it was given, and lets later feedback find it.
    """

    what: Literal["graded"] = "graded"
    by: Provenance
    episode: str = ""
    type: EventType
    order: EventOrder
    item: str  # the piece of work: all the runs and the closing of one ticket and kind share it
    source: Source = "work"
    kind: str
    outcome: Outcome
    cause: str | None = None
    steps: tuple[str, ...] = ()
    case: str | None = None
    given: tuple[str, ...] | None = None  # None if the event does not say
    followed: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()  # salted hashes, like `ticket`
    ticket: str | None = None
    about: str | None = None  # for feedback, the event of the work
    work_order: EventOrder | None = None  # for feedback, when that work was done
    forgotten: bool = False

    @property
    def done(self) -> EventOrder:
        return self.work_order or self.order


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonEntry:
    by: Provenance
    episode: str
    lesson_id: str
    note: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonTaught(LessonEntry):
    """The first one opens the lesson, and gives it its words."""

    what: Literal["taught"] = "taught"
    order: EventOrder
    source: Source = "work"
    kind: str
    text: str | None = None  # None once its teacher is forgotten
    basis: Basis
    outcome: Outcome = "worked"
    voter: str | None = None  # the piece of work that agrees, if any does
    case: str | None = None
    tools: tuple[str, ...] = ()
    always: bool = False
    proposed: bool = False
    returns: str | None = None  # the lesson with this advice that blame retired
    rewords: bool = False  # a person's newer words for the same decision
    restarts: bool = False  # a person's other decision on the same circumstances
    apart: bool = False  # it is not merged with a lesson for having the same words


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonFollowed(LessonEntry):
    """Work followed the live lesson and worked, which is an agreement."""

    what: Literal["followed"] = "followed"
    voter: str


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonBlamed(LessonEntry):
    what: Literal["blamed"] = "blamed"
    effect: Literal["retired", "demoted", "contradicted"] | None = None
    voter: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonChallenged(LessonEntry):
    """A newer lesson would replace this one, and may not yet. A mere claim has no `voter`."""

    what: Literal["challenged"] = "challenged"
    challenger: str
    voter: str | None = None
    contradicts: bool = False  # this one is confirmed, so a person must decide
    holds: bool = False  # the challenger stays out of recall meanwhile


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonReleased(LessonEntry):
    """It is no longer held as a challenger."""

    what: Literal["released"] = "released"


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonReplaced(LessonEntry):
    what: Literal["replaced"] = "replaced"
    successor: str
    order: EventOrder  # only work after this can teach it again
    lasting: bool = False  # it stays replaced even though its successors have ended


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonReinstated(LessonEntry):
    """All the lessons that had replaced it are retired, forgotten or undone."""

    what: Literal["reinstated"] = "reinstated"


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonConfirmed(LessonEntry):
    what: Literal["confirmed"] = "confirmed"
    keeps: tuple[str, ...] = ()  # lessons that seemed to contradict it, and hold as well


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonRetired(LessonEntry):
    """By a person or a regrade. Blame's retirement is an effect of `LessonBlamed`."""

    what: Literal["retired"] = "retired"


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonMerged(LessonEntry):
    what: Literal["merged"] = "merged"
    successor: str


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonArchived(LessonEntry):
    what: Literal["archived"] = "archived"
    with_kind: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class LessonRestored(LessonEntry):
    """It comes back with the kind that it was archived with."""

    what: Literal["restored"] = "restored"


@dataclass(frozen=True, slots=True, kw_only=True)
class KindArchived:
    what: Literal["kind_archived"] = "kind_archived"
    by: Provenance
    episode: str


@dataclass(frozen=True, slots=True, kw_only=True)
class EpisodeAliased:
    """Another id that was given out for this episode, or for one of its lessons."""

    what: Literal["aliased"] = "aliased"
    by: Provenance
    episode: str
    alias: str
    lesson_id: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Withdrawn:
    """The earlier entries that came of these parts of an event's verdict count no longer."""

    what: Literal["withdrawn"] = "withdrawn"
    by: Provenance
    episode: str = ""
    event: str
    parts: tuple[Part, ...]


Entry = Annotated[
    WorkGraded
    | LessonTaught
    | LessonFollowed
    | LessonBlamed
    | LessonChallenged
    | LessonReleased
    | LessonReplaced
    | LessonReinstated
    | LessonConfirmed
    | LessonRetired
    | LessonMerged
    | LessonArchived
    | LessonRestored
    | KindArchived
    | EpisodeAliased
    | Withdrawn,
    Field(discriminator="what"),
]
