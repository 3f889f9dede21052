"""Regrades that run in the background, where any query service can be asked about them."""

from typing import Any, Literal
from uuid import uuid4

from seasoned.store.database import Reader, queries

_SQL = queries("jobs")

JobState = Literal["running", "done", "failed"]


async def start(writer: Reader) -> str:
    id = str(uuid4())
    await writer.execute(_SQL["start"], id)
    return id


async def touch(
    writer: Reader, id: str, state: JobState, report: object = None, error: str | None = None
) -> None:
    """A running job that is not touched for half a minute counts as failed."""
    await writer.execute(_SQL["touch"], id, state, report, error)


async def find(reader: Reader, id: str) -> dict[str, Any] | None:
    row = await reader.fetchrow(_SQL["find"], id)
    if row and row["abandoned"]:
        return {"id": id, "state": "failed", "error": "the process that ran it has stopped"}
    return dict(row) if row else None


async def forget(writer: Reader) -> None:
    """Reports quote lessons, so a redaction or an erasure drops them."""
    await writer.execute(_SQL["forget"])
