"""The entries of formats 1 and 2: a filing for each verdict, and a ruling for all else.

In format 1 an episode held one lesson, which a newer one overwrote. Its entries have no
`lesson_id`, and a record of format 2 may begin with them.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AwareDatetime, Field

from seasoned.domain.events import EventType
from seasoned.domain.fields import Basis, Outcome, Source
from seasoned.domain.record import EventOrder, Provenance, Role, WorkGraded
from seasoned.domain.words import digest


def derived_id(*parts: str) -> str:
    return str(UUID(digest(*parts)))


def first_lesson_id(episode: str) -> str:
    return derived_id(episode, "lesson")


def old_wording(text: str) -> str:
    """Equal for what these formats took for the same words, in any letter case."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return digest(" ".join(folded.split()).rstrip(".!。 "))


@dataclass(frozen=True, slots=True)
class Pointer:
    """The lesson that a number in a verdict meant. One that a plan has yet to file has no id."""

    kind: str
    source: Source
    meaning: str
    episode: str | None = None
    epoch: int | None = None  # -1 if the run could not have known the lesson
    lesson: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class _Entry:
    episode: str = ""
    lesson_id: str | None = None
    at: AwareDatetime
    lesson: str | None = None  # the words that were taught, or ruled on

    @property
    def target(self) -> str:
        """The id of its lesson. Empty if it has none."""
        return first_lesson_id(self.episode) if self.lesson_id is None else self.lesson_id


@dataclass(frozen=True, slots=True, kw_only=True)
class Filing(_Entry):
    what: Literal["filed", "ungraded"] = "filed"
    event: str
    type: EventType
    stamp: EventOrder
    piece: str
    source: Source
    kind: str
    outcome: Outcome
    meaning: str | None = None  # the wording of the lesson that it agrees with, else its own
    same_as: Pointer | None = None
    replaces: tuple[Pointer, ...] = ()
    given: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    case: str | None = None
    subjects: tuple[str, ...] = ()
    about: str | None = None
    work_stamp: EventOrder | None = None
    model: str | None = None
    first_at: AwareDatetime | None = None  # before a replay

    @property
    def basis(self) -> Basis:
        if self.type == "human-reply":
            return "staff"
        return "agent" if self.type == "remember" else "observed"

    def graded(self, episode: str, ticket: str | None, topic: str | None) -> WorkGraded:
        role: Role = "judge" if self.model else "agent"
        at = self.first_at or self.at
        return WorkGraded(
            by=Provenance(at, role, self.model, self.event, "work", topic=topic),
            episode=episode if self.what == "filed" else "",
            type=self.type,
            order=self.stamp,
            item=self.piece,
            source=self.source,
            kind=self.kind,
            outcome=self.outcome,
            steps=self.steps,
            case=self.case,
            given=self.given or None,
            subjects=self.subjects,
            ticket=ticket,
            about=self.about,
            work_order=self.work_stamp,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Ruling(_Entry):
    what: Literal[
        "confirmed",
        "retired",
        "demoted",
        "contradicted",
        "blamed",  # with no effect
        "replaced",
        "merged",
        "archived",
        "restored",
        "superseded",  # a replay withdrew the verdict of `event`
        "pardoned",  # a replay withdrew its blame of this lesson
    ]
    role: Role
    by: str | None = None
    note: str | None = None
    event: str | None = None
    into: str | None = None  # the episode that this one is merged into
    successor: str | None = None
    stamp: EventOrder | None = None
    archived_with: str | None = None
    same_meaning: bool = False  # of the two lessons in a merge
    wordings: tuple[str, ...] = ()

    @property
    def successor_id(self) -> str:
        in_format_1 = self.into if self.lesson_id is None else None
        return first_lesson_id(in_format_1) if in_format_1 else self.successor or ""


OldEntry = Annotated[Filing | Ruling, Field(discriminator="what")]


def withdrawn_places(entries: Sequence[OldEntry]) -> set[int]:
    """The places of the verdicts, replacements and blames that a later entry withdrew."""
    standing: defaultdict[tuple[str | None, ...], list[int]] = defaultdict(list)
    places: set[int] = set()
    for place, entry in enumerate(entries):
        verdict, blame = (entry.event, entry.episode), (entry.event, "blame", entry.target)
        if entry.what == "superseded":
            places.update(standing.pop(verdict, ()), standing.pop((entry.event,), ()))
        elif entry.what == "pardoned":
            places.update(standing.pop(blame, ()))
        elif isinstance(entry, Filing):
            standing[verdict].append(place)
        elif entry.event:
            standing[(entry.event,) if entry.what == "replaced" else blame].append(place)
    return places
