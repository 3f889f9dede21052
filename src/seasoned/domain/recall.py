"""The request and the answer of a recall, as agents see them."""

from datetime import datetime
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints, model_validator

from seasoned.domain.conversation import latest_turn_and_error, request_text
from seasoned.domain.fields import (
    DEFAULT_TENANT,
    NO_NUL,
    AnyCase,
    Basis,
    Held,
    Identifier,
    Name,
    Outcome,
    Review,
    Source,
    Tolerant,
    lower_keys,
)

MAX_QUERY_CHARS = 8000
MAX_RECALL_LIMIT = 50
DEFAULT_MAX_LESSONS = 8
MAX_PROMPT_CHARS = 200_000
MAX_TOOLS = 512
MAX_EXCLUDED = 2000

Standing = Literal["unconfirmed", "repeated", "confirmed"]
QueryText = Annotated[str, StringConstraints(max_length=MAX_QUERY_CHARS, pattern=NO_NUL)]

_STANDINGS = get_args(Standing)
_ADMITTED = {lowest: frozenset(_STANDINGS[at:]) for at, lowest in enumerate(_STANDINGS)}


def _users_words(query: object) -> object:
    """Of a chat request only what the user said is the query, and never the system prompt."""
    words = request_text(query)
    return query if words is None else words[:MAX_QUERY_CHARS]


_Query = Annotated[
    QueryText | None,
    BeforeValidator(_users_words, QueryText | dict[str, Any] | list[Any] | None),
]


class Episode(BaseModel):
    """What an agent has learned about one kind of work, one decision or one refusal."""

    id: str
    agent: str
    kind: str
    source: Source
    lesson: str | None
    steps: list[str]
    steps_worked: bool
    outcome: Outcome
    outcomes: dict[Outcome, int]
    seen: int
    review: Review
    archived: bool
    merged_into: str | None
    contradictions: int
    revision: int
    first_seen: datetime
    last_seen: datetime
    score: float | None = Field(None, description="Relevance from 0 to 1, in a recall.")


class Lesson(BaseModel):
    """One piece of advice that an agent has learned for one kind of work."""

    id: str
    kind: str
    source: Source
    text: str
    review: Review
    basis: Basis = Field(description="What it rests on: the strongest of all that taught it.")
    held: Held | None = Field(description="Why it is kept out of recall for now.")
    seen: int = Field(description="The pieces of work that taught it.")
    given: dict[Outcome, int] = Field(description="The runs that it was given to, by outcome.")
    followed: dict[Outcome, int] = Field(description="The runs that followed it, by outcome.")
    tools: list[str] = Field([], description="The tools that it is about.")
    always: bool = Field(False, description="Every recall gives it, whatever the query.")
    archived: bool
    replaced_by: str | None
    merged_into: str | None
    contradictions: int
    revision: int
    first_seen: datetime
    last_seen: datetime
    score: float | None = Field(None, description="Relevance from 0 to 1, in a recall.")


class RecallQuery(Tolerant):
    """With no `query`, `kind` or `tools`, the latest of every kind come back."""

    query: _Query = Field(None, description="The work at hand, in words or as a chat request.")
    latest: list[QueryText] = Field(
        [],
        max_length=2,
        description="Matched on their own too. A chat request fills this with its latest user "
        "turn and its latest tool error.",
    )
    kind: QueryText | None = Field(None, description="What this kind has taught comes first.")
    limit: int = Field(5, ge=1, le=MAX_RECALL_LIMIT, description="The most episodes to give.")
    max_lessons: int | None = Field(
        None,
        ge=1,
        le=MAX_RECALL_LIMIT,
        description="Give up to this many lessons. By default they stop where relevance drops off.",
    )
    max_chars: int | None = Field(
        None, ge=400, le=MAX_PROMPT_CHARS, description="Fill `prompt` up to this size."
    )
    tools: list[Name] = Field(
        [], max_length=MAX_TOOLS, fail_fast=True, description="Lessons about these come first."
    )
    exclude: list[Identifier] = Field(
        [], max_length=MAX_EXCLUDED, fail_fast=True, description="Lessons that the run has already."
    )
    min_review: Annotated[Standing, AnyCase] = "unconfirmed"
    ticket: Identifier | None = Field(None, description="Decides whether the recall is held out.")

    @model_validator(mode="before")
    @classmethod
    def _note_latest(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        parts = latest_turn_and_error((data := lower_keys(data)).get("query"))
        return {"latest": [part[:MAX_QUERY_CHARS] for part in parts if part]} | data

    @property
    def texts(self) -> list[str]:
        """The distinct texts to match: the whole query, and then its latest parts."""
        stripped = (text.strip() for text in (self.query or "", *self.latest))
        return list(dict.fromkeys(filter(None, stripped)))

    @property
    def sets_size(self) -> bool:
        """Whether it says how much it wants, in place of only the most relevant lessons."""
        return bool(self.max_lessons or self.max_chars)

    def admits(self, review: str) -> bool:
        return review in _ADMITTED[self.min_review]


class RecallRequest(RecallQuery):
    """A message on the recall topic."""

    id: Identifier
    agent: Name
    tenant: Name = DEFAULT_TENANT
    reply_to: str | None = Field(None, description="Only a topic that the settings list.")


class Recalled(BaseModel):
    episodes: list[Episode] = []
    lessons: list[Lesson] = Field([], description="Exactly the lessons that `prompt` holds.")
    prompt: str = Field("", description="The lessons as a block for an agent's context.")
    notice: str | None = Field(
        None,
        exclude_if=lambda notice: notice is None,
        description="Over HTTP, for an operator or the owner: why it has no lessons.",
    )


class RecallReply(Recalled):
    """A message on a reply topic, keyed by the request's id."""

    id: str


class RecallError(BaseModel):
    """The reply to a request that could not be answered."""

    id: str
    error: str
