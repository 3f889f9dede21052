"""What the Kafka and HTTP transports have in common: their settings, errors and interface."""

from pathlib import Path
from typing import Any, Protocol

from pydantic import Field, SecretStr

from seasoned.domain.errors import NotFound, SeasonedError, Unreadable
from seasoned.domain.events import Event
from seasoned.domain.recall import Recalled, RecallQuery
from seasoned.settings import KafkaSettings


class ClientSettings(KafkaSettings):
    """Only what a client uses, so that no other `SEASONED_*` variable can stop an agent."""

    url: str = Field("http://localhost:8080", pattern=r"^https?://\S+$")
    token: SecretStr | None = None
    outbox: Path | None = None


class Unreachable(SeasonedError):
    """The service did not answer, or is busy. A retry may succeed."""


class Refused(SeasonedError):
    """The request was rejected, and a retry would be rejected too."""


class Denied(Refused):
    """The token was rejected. The same request may succeed with another."""


PERMANENT_ERRORS = (Refused, Unreadable, NotFound)


def cause(error: Exception) -> str:
    """The error as it may be logged. Only a `SeasonedError` is sure to quote no private text."""
    return str(error) if isinstance(error, SeasonedError) else type(error).__name__


class Transport(Protocol):
    async def connect(self) -> None: ...

    async def recall(self, query: RecallQuery, traceparent: str | None) -> Recalled: ...

    async def publish(self, event: Event, traceparent: str | None) -> None: ...

    async def remember(self, event: Event) -> Any: ...

    async def aclose(self) -> None: ...
