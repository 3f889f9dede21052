"""The entries of an agent's append-only record. Their JSON is a storage format: add, never alter.

Each entry names the episode that it went to, so that an episode keeps its id, and a ruling its
subject, however often the episodes are derived again.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from seasoned.domain.events import EventType
from seasoned.domain.fields import Outcome, Source

Stamp = tuple[AwareDatetime, int]
"""Event time, then the Kafka offset to order events of the same instant."""


@dataclass(frozen=True, slots=True)
class Pointer:
    """The lesson that a number in a verdict meant, as it stood when the judge saw it."""

    kind: str
    source: Source
    meaning: str
    episode: str | None = None  # None for a lesson that a replay has not filed yet
    epoch: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Filing:
    """One masked verdict, for one agent."""

    what: Literal["filed"] = "filed"
    episode: str = ""
    at: AwareDatetime
    event: str
    type: EventType
    stamp: Stamp
    piece: str  # the piece of work: all the events of one ticket and kind share it
    source: Source
    kind: str
    outcome: Outcome
    lesson: str | None = None
    meaning: str | None = None  # the wording that first said what this lesson says
    same_as: Pointer | None = None
    steps: tuple[str, ...] = ()
    case: str | None = None
    model: str | None = None
    generation: int = 0  # how many verdicts for this event a replay has superseded
    first_at: AwareDatetime | None = None  # when the first of those was filed


@dataclass(frozen=True, slots=True, kw_only=True)
class Ruling:
    """Anything else that happened to an episode, with who did it and why."""

    what: Literal[
        "confirmed",
        "retired",
        "demoted",
        "contradicted",
        "blamed",  # with no effect
        "merged",
        "archived",
        "superseded",  # a replay withdrew the verdict of `event`
        "pardoned",  # a replay withdrew the blame of `event`
    ]
    episode: str
    at: AwareDatetime
    role: Literal["person", "judge", "regrade", "replay", "system"]
    by: str | None = None
    note: str | None = None
    event: str | None = None
    run: str | None = None  # the ticket, else the event, that a blame came from
    into: str | None = None
    same_meaning: bool = False  # of the two lessons in a merge
    # The words ruled on: they stand even if a replay withdraws the verdicts that brought them.
    lesson: str | None = None
    wordings: tuple[str, ...] = ()


Entry = Annotated[Filing | Ruling, Field(discriminator="what")]


@dataclass(frozen=True, slots=True, kw_only=True)
class Blame:
    """A judge's claim that a run followed these lessons and went poorly because of them."""

    at: datetime
    event: str
    run: str
    model: str | None
    lessons: tuple[Pointer, ...]
    instead: str | None  # what the run taught
