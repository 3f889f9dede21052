"""Gives episodes their vectors, in the background: no write ever waits for one."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
import structlog

from seasoned.domain.episode import Episode
from seasoned.domain.words import digest
from seasoned.learning.context import Context
from seasoned.recall.document import Document
from seasoned.recall.embedder import Embedder, EmbedderUnavailable, load_embedder
from seasoned.recall.vectors import Vectors
from seasoned.store import shelves
from seasoned.store.leases import Lease
from seasoned.telemetry import metrics

_log = structlog.get_logger()
_LOAD_AGAIN_AFTER = 15
_LOOK_EVERY = 0.3
_EPISODES_A_ROUND = 16

EmbedderState = Literal["loading", "ready", "rebuilding", "unavailable", "off"]


def document(episode: Episode) -> Document:
    kinds, cases = tuple(episode.kinds), tuple(episode.cases)
    return Document(episode.id, kinds, episode.lesson, cases, episode.last_seen)


def unpack(texts: Sequence[str], packed: Mapping[str, bytes]) -> dict[str, Vectors]:
    stored = ((text, packed.get(digest(text))) for text in texts)
    return {text: np.frombuffer(row, "<f2").astype(np.float32) for text, row in stored if row}


class Embedding:
    """The embedder, for as long as it can be had. Without it, recall matches by terms."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.embedder: Embedder | None = None
        self.state: EmbedderState = "loading"

    async def embed(self, texts: Sequence[str], timeout: float) -> Vectors | None:
        if self.embedder is None:
            return None
        try:
            async with asyncio.timeout(timeout):
                vectors = await self.embedder.embed(texts)
        except (EmbedderUnavailable, TimeoutError) as error:
            self._become("unavailable", str(error) or f"no answer in {timeout:g} s")
            return None
        if self.state == "unavailable":
            self._become("ready")
        return vectors

    async def run(self) -> None:
        while self.state != "off" and self.embedder is None:
            try:
                self.embedder = await load_embedder(self._context.settings)
                self._become("ready" if self.embedder else "off")
            except EmbedderUnavailable as error:
                self._become("unavailable", str(error))
                await asyncio.sleep(_LOAD_AGAIN_AFTER)
        while self.embedder:
            try:
                await self._catch_up(self.embedder)
            except EmbedderUnavailable as error:
                self._become("unavailable", str(error))
                await asyncio.sleep(_LOAD_AGAIN_AFTER)
            except Exception as error:
                _log.warning("vectors_interrupted", error=type(error).__name__)
                await asyncio.sleep(2)
            await asyncio.sleep(_LOOK_EVERY)

    async def _catch_up(self, embedder: Embedder) -> None:
        """One query service at a time builds the vectors; the others read them from Postgres."""
        database = self._context.database
        if self.state == "unavailable":
            await embedder.embed(["are you there"])
        due = await shelves.unembedded(database.pool, embedder.name, _EPISODES_A_ROUND)
        self._become("rebuilding" if len(due) == _EPISODES_A_ROUND else "ready")
        lease = Lease(database, "vectors")
        if due and await lease.take():
            async with lease.held():
                await self._build(embedder, due)
                while len(due) == _EPISODES_A_ROUND:
                    due = await shelves.unembedded(database.pool, embedder.name, _EPISODES_A_ROUND)
                    if not await self._build(embedder, due):
                        break

    async def _build(self, embedder: Embedder, due: Sequence[shelves.Unembedded]) -> bool:
        """Returns whether any episode took its vectors."""
        texts = [{digest(text): text for text in document(one.episode).texts} for one in due]
        packed = {key: row for one in due for key, row in one.vectors.items()}
        missing = {key: text for own in texts for key, text in own.items() if key not in packed}
        if missing:
            rows = await embedder.embed(list(missing.values()))
            packed |= dict(zip(missing, map(np.ndarray.tobytes, rows.astype("<f2")), strict=True))
        pool = self._context.database.pool
        stored = [
            await shelves.store(pool, one, embedder.name, {key: packed[key] for key in own})
            for one, own in zip(due, texts, strict=True)
        ]
        return any(stored)

    def _become(self, state: EmbedderState, cause: str | None = None) -> None:
        if state == self.state:
            return
        self.state = state
        metrics.EMBEDDER_DOWN.set(state == "unavailable")
        if state == "unavailable":
            _log.warning("embedder_unavailable", cause=cause, recall="lexical until it is back")
        elif state == "rebuilding":
            _log.info("embedder_rebuilding", recall="lexical for episodes with no vectors yet")
        else:
            _log.info(f"embedder_{state}")
