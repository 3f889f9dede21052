"""What one event teaches one agent, before it is filed. In a replay's plan it is stored as JSON."""

from dataclasses import dataclass, field
from uuid import uuid4

from seasoned.domain.fields import Basis
from seasoned.domain.lesson import LessonRef
from seasoned.domain.record import EventOrder, Provenance, WorkGraded


def new_id() -> str:
    return str(uuid4())


@dataclass(frozen=True, slots=True, kw_only=True)
class Teaching:
    """One lesson of a verdict. A decision may have no `text`, and only agree with `same_as`."""

    id: str = field(default_factory=new_id)  # for the lesson, if it turns out to be new
    text: str | None
    basis: Basis
    tools: tuple[str, ...] = ()
    same_as: LessonRef | None = None
    replaces: tuple[LessonRef, ...] = ()
    proposed: bool = False
    decisive: bool = False  # its word alone replaces a `repeated` lesson


@dataclass(frozen=True, slots=True)
class Blame:
    lesson: LessonRef
    counts: bool = True  # False if the run could not have known the lesson
    for_review: bool = False  # it rests on an outsider's word, so only a person may act on it


@dataclass(frozen=True, slots=True, kw_only=True)
class Learning:
    """`work.episode` is the id for its episode if that turns out to be new."""

    work: WorkGraded
    voter: str
    teachings: tuple[Teaching, ...] = ()
    blames: tuple[Blame, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Overturn:
    """A person's newer decision replaces the one that taught this refusal."""

    by: Provenance
    refusal: str
    decision: str
    order: EventOrder
    unless: tuple[str, ...] = ()  # the wording of the reason that the newer decision gives
