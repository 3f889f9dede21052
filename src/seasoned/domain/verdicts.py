"""What a judge is shown, and what it answers."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, model_validator

from seasoned.domain.fields import AnyCase, Held, Outcome, Review

MAX_VERDICT_LESSONS = 3


@dataclass(frozen=True, slots=True)
class Shown:
    """A lesson in a prompt. Its number is its place in the list, from 1."""

    kind: str
    text: str
    review: Review = "unconfirmed"
    recalled: bool = False  # the agent was given it for this run
    seen: int = 1
    learned: datetime | None = None  # when it was last taught: a regrade sees which is newer
    held: Held | None = None


@dataclass(frozen=True, slots=True)
class KeptWork:
    """What was kept of the work that a `feedback` event is about."""

    kind: str | None
    outcome: Outcome | None
    case: str | None = None
    steps: tuple[str, ...] = ()
    lessons: tuple[str, ...] = ()
    cause: str | None = None


class VerdictLesson(BaseModel):
    """One piece of advice. Its numbers are those of the lessons that the judge was shown."""

    text: str
    tools: list[str] = []
    basis: Annotated[Literal["observed", "claimed"], AnyCase] = "observed"
    same_as: int | None = None
    replaces: list[int] = []


class WorkVerdict(BaseModel):
    cause: str | None = None
    outcome: Annotated[Outcome, AnyCase]
    followed: list[int] = []
    blamed: list[int] = []
    situation: str | None = None
    lessons: list[VerdictLesson] = []

    @model_validator(mode="before")
    @classmethod
    def _lessons_in_place(cls, data: Any) -> Any:
        """Keep the first three lessons. Refuse advice under another key, which would be lost."""
        if not isinstance(data, dict):
            return data
        unknown = {key for key, value in data.items() if value and key not in cls.model_fields}
        if "lessons" in data:
            unknown &= {"lesson", *VerdictLesson.model_fields}
        if unknown:
            keys = ", ".join(VerdictLesson.model_fields)
            raise ValueError(f"lessons: all advice goes in this list, as objects with {keys}")
        if isinstance(lessons := data.get("lessons"), list):
            return data | {"lessons": lessons[:MAX_VERDICT_LESSONS]}
        return data


class ReplyVerdict(BaseModel):
    meaning: Annotated[Literal["go_ahead", "hold", "information"], AnyCase]
    kind: str | None = None
    decision: str | None = None
    reason: str | None = None
    same_as: int | None = None
    terms: Annotated[Literal["same", "changed"] | None, AnyCase] = None  # against `same_as`


class RegradeDecision(BaseModel):
    lesson: int
    action: Annotated[Literal["keep", "merge", "retire", "replace"], AnyCase]
    into: int | None = None
    reason: str = ""


class RegradeVerdict(BaseModel):
    decisions: list[RegradeDecision]
