"""The events that a mesh publishes."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, BeforeValidator, Field, WithJsonSchema, model_validator

from seasoned.domain.conversation import unfolded
from seasoned.domain.fields import (
    DEFAULT_TENANT,
    AnyCase,
    Identifier,
    Name,
    NameOrNumber,
    Outcome,
    Tolerant,
    lower_keys,
)

MAX_LESSON_CHARS = 4000
MAX_RECALLED = 100
MAX_EVENT_STEPS = 50_000

EventType = Literal["ticket-closed", "run-result", "human-reply", "remember", "feedback"]
Status = Literal["succeeded", "failed"]


_STATUS_WORDS: dict[str, Status] = {
    **dict.fromkeys(("succeeded", "success", "successful", "ok", "passed", "done"), "succeeded"),
    **dict.fromkeys(("solved", "resolved", "fixed", "complete", "completed"), "succeeded"),
    **dict.fromkeys(("failed", "failure", "fail", "error", "errored", "timeout"), "failed"),
}
_YEAR_2000, _YEAR_2100 = 946_684_800, 4_102_444_800
_NUMBER = re.compile(r"[0-9]{1,20}(\.[0-9]{1,9})?")


def _time(value: object) -> object:
    """Within one century, the size of an epoch time tells its unit, and it is no 20260105."""
    if isinstance(value, datetime) or (isinstance(value, str) and value[4:5] == "-"):
        return value
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        value = float(value)
    if isinstance(value, int | float):
        for per_second in (1, 10**3, 10**6, 10**9):
            if _YEAR_2000 * per_second <= value < _YEAR_2100 * per_second:
                return datetime.fromtimestamp(value / per_second, UTC)
    raise ValueError(
        "should be an RFC 3339 time such as 2026-01-05T08:00:00Z, "
        "or an epoch time in seconds or milliseconds between the years 2000 and 2100"
    )


def _status(value: object) -> Status | None:
    word = value.strip().lower() if isinstance(value, str) else "?"
    if word and word not in _STATUS_WORDS:
        raise ValueError(
            "should say whether the work succeeded or failed, as solved, resolved, success "
            "and error do; leave it out to let the judge decide"
        )
    return _STATUS_WORDS.get(word)


def request_of(input: Any, steps: Sequence["Step"]) -> Any:
    """The input, followed by the user's later turns, which a conversation has among its steps."""
    turns = (one.input for one in steps if not one.action and isinstance(one.input, str))
    later = [turn.removeprefix("user: ") for turn in turns if turn.startswith("user: ")]
    return "\n".join([input, *later]) if isinstance(input, str) else input


def _step(value: object) -> object:
    return {"action": value} if isinstance(value, str) else value


def _blank_is_absent(value: object) -> object:
    return None if isinstance(value, str) and not value.strip() else value


_Time = Annotated[AwareDatetime, BeforeValidator(_time, json_schema_input_type=datetime | float)]
_STATUS_SCHEMA = {"anyOf": [{"type": "string", "enum": list(_STATUS_WORDS)}, {"type": "null"}]}
_StatusWord = Annotated[
    Status | None, BeforeValidator(_status), WithJsonSchema(_STATUS_SCHEMA, mode="validation")
]


class Step(Tolerant):
    """One thing that the agent did. A plain string stands for its `action`."""

    action: str = ""
    input: Any = Field(None, description="Text or any JSON.")
    result: Any = Field(None, description="Text or any JSON.")


# Each list fails at its first wrong item: an error for every item would take far more memory
# than the event.
Steps = Annotated[
    list[Annotated[Step, BeforeValidator(_step, json_schema_input_type=str | Step)]],
    Field(max_length=MAX_EVENT_STEPS, fail_fast=True),
]


_Recalled = Annotated[list[Identifier], Field(max_length=MAX_RECALLED, fail_fast=True)]


class Failure(Tolerant):
    """Why a run failed. A business reason teaches something even with no model."""

    kind: Annotated[Literal["business", "technical"], AnyCase] = "technical"
    reason: str = ""


class _Event(Tolerant):
    id: Identifier = Field(description="Unique within the tenant and the type.")
    agent: NameOrNumber
    time: _Time | None = Field(None, description="Defaults to the Kafka timestamp.")
    tenant: NameOrNumber = DEFAULT_TENANT
    origin: Annotated[Literal["work", "notice", "playground"], AnyCase] = "work"
    ticket: Annotated[Identifier | None, BeforeValidator(_blank_is_absent)] = None
    subject: Annotated[Identifier | None, BeforeValidator(_blank_is_absent)] = Field(
        None, description="The person that it is about, stored only as a salted hash."
    )
    version: Annotated[NameOrNumber | None, BeforeValidator(_blank_is_absent)] = Field(
        None, description="The agent's own release or prompt."
    )
    responsibility: str | None = Field(None, description="The kind of work.")
    labels: list[str] = Field(
        [], fail_fast=True, description="The first `intent:` label is the fallback kind."
    )


class _ConversationEvent(_Event):
    """Validation turns a conversation into the other fields, so that no way in can miss it."""

    messages: Any = Field(
        None,
        exclude=True,
        description="A conversation as OpenAI, Anthropic, LangChain or OpenTelemetry writes it. "
        "It fills the input, steps, output and context that the event leaves out.",
    )

    @model_validator(mode="before")
    @classmethod
    def _unfold(cls, data: Any) -> Any:
        return unfolded(lower_keys(data)) if isinstance(data, dict) else data


class Work(_ConversationEvent):
    """A closed ticket, or the result of one run."""

    type: Literal["ticket-closed", "run-result"] = "run-result"
    title: str | None = None
    input: Any = Field(None, description="Text or any JSON.")
    steps: Steps = []
    output: Any = Field(None, description="Text or any JSON.")
    status: _StatusWord = None
    failure: Failure | None = None
    recalled: _Recalled | None = Field(
        None,
        description="Ids of the lessons or episodes that the agent was given. An empty list says "
        "that it was given none; leave the field out if that is not known.",
    )
    context: Any = Field(None, description="The policy or instructions in force. It is not kept.")
    expected: Any = Field(None, description="The right result, where known. It is not kept.")

    @property
    def reported(self) -> Status | None:
        """How the mesh says the run went. A failure with no status is a failed run."""
        return self.status or ("failed" if self.failure else None)

    @property
    def business_reason(self) -> str | None:
        if self.failure and self.failure.kind == "business":
            return self.failure.reason.strip() or None
        return None


class Reply(_Event):
    """What a person, the `agent`, answered to a question."""

    type: Literal["human-reply"] = "human-reply"
    question: str
    reply: str | None = None
    asked_by: Annotated[NameOrNumber | None, BeforeValidator(_blank_is_absent)] = None


class Memory(Tolerant):
    """A lesson in the agent's own words."""

    kind: Name
    outcome: Annotated[Outcome, AnyCase]
    lesson: str | None = Field(None, max_length=MAX_LESSON_CHARS)
    input: Any = Field(None, description="Text or any JSON.")
    steps: Steps = []
    replaces: Annotated[Identifier | None, BeforeValidator(_blank_is_absent)] = Field(
        None, description="The id of a lesson that no longer holds."
    )


class Remember(_ConversationEvent, Memory):
    """A lesson that the agent files by itself, with no model call."""

    type: Literal["remember"] = "remember"
    proposed: bool = Field(False, description="A model wrote it, through the `remember` tool.")


class Feedback(_Event):
    """What turned out later about a run or a ticket of the same agent."""

    type: Literal["feedback"] = "feedback"
    run: Annotated[Identifier | None, BeforeValidator(_blank_is_absent)] = Field(
        None, description="The id of a `run-result`. Either this or `ticket` is required."
    )
    score: Annotated[Literal["good", "bad"], AnyCase]
    comment: str | None = None
    correction: str | None = Field(None, description="What the agent should have done.")

    @model_validator(mode="after")
    def _names_its_work(self) -> Self:
        if not (self.run or self.ticket):
            raise ValueError("run or ticket: one of them must name the work")
        return self

    @property
    def words(self) -> str | None:
        return (self.correction or "").strip() or (self.comment or "").strip() or None


Event = Work | Reply | Remember | Feedback

EVENT_MODELS: dict[EventType, type[Event]] = {
    "ticket-closed": Work,
    "run-result": Work,
    "human-reply": Reply,
    "remember": Remember,
    "feedback": Feedback,
}
