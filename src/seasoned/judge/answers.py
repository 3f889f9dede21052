"""The results and errors of asking a model. No error quotes a model, a provider or a key."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel

from seasoned.domain.errors import SeasonedError

V = TypeVar("V", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Usage:
    """Calls and their tokens. A call that the provider rejected is not counted."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0  # the part of `prompt_tokens` that was read from a cache

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
            self.cached_tokens + other.cached_tokens,
        )


FREE = Usage()


@dataclass(frozen=True)
class Answer(Generic[V]):
    verdict: V
    usage: Usage


class ModelUnavailable(SeasonedError):
    """The model gave no answer: ask again later, and no sooner than `retry_after` seconds.

    A call that `timed_out` may have been billed, so `usage` holds an estimate for it.
    """

    def __init__(
        self,
        cause: str,
        retry_after: float | None = None,
        usage: Usage = FREE,
        *,
        timed_out: bool = False,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.retry_after = retry_after
        self.timed_out = timed_out
        self.usage = usage


class BadVerdict(SeasonedError):
    """This model gives no verdict on this input, and asking again would not help."""

    def __init__(self, cause: str, usage: Usage = FREE) -> None:
        super().__init__(cause)
        self.usage = usage


class PromptTooLong(BadVerdict):
    """The prompt does not fit the model's context."""
