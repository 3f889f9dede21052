"""Gives kinds and lessons their vectors, in the background: no write ever waits for one."""

import asyncio
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Literal, TypeVar

import numpy as np
import structlog
from cachetools import LRUCache

from seasoned.context import Context
from seasoned.domain.kind import Kind
from seasoned.domain.lesson import Lesson
from seasoned.domain.words import digest
from seasoned.recall.document import Document, Episode, Search, Vectors, unit
from seasoned.recall.embedder import Embedder, EmbedderUnavailable, load_embedder
from seasoned.recall.models import TEXTS_A_REQUEST, TextRefused
from seasoned.store import vectors
from seasoned.telemetry import metrics

_log = structlog.get_logger()
_LONGEST_LOAD = 30
_LONGEST_PAUSE = 15
_LOOK_EVERY = 0.3
_DOCUMENTS_A_ROUND = 32
_RECENT_VECTORS = 1024
_PROBE = ["are you there"]

_Result = TypeVar("_Result")
EmbedderState = Literal["loading", "ready", "rebuilding", "unavailable", "off"]


class Embedding:
    """The embedder, for as long as it can be had. Without it, recall matches by terms."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.embedder: Embedder | None = None
        self.state: EmbedderState = "loading"
        # A recall and the background both embed new texts. These keep them from doing it twice.
        self._recent: LRUCache[str, bytes] = LRUCache(_RECENT_VECTORS)
        self._turn = asyncio.Lock()

    async def embed(self, texts: Sequence[str], timeout: float) -> Vectors | None:
        """None if there are no vectors to be had in time."""
        return await self._in_time(self.embedder.embed(texts), timeout) if self.embedder else None

    async def embed_query(self, text: str, timeout: float) -> Search:
        """It has no vector if none is to be had in time."""
        if self.embedder is None or self.state == "unavailable":
            return Search(text)
        return await self._in_time(self.embedder.embed_query(text), timeout) or Search(text)

    async def _in_time(self, work: Awaitable[_Result], timeout: float) -> _Result | None:
        try:
            async with asyncio.timeout(timeout):
                return await work
        except TextRefused:
            return None
        except (EmbedderUnavailable, TimeoutError) as error:
            self._become("unavailable", str(error) or f"no answer in {timeout:g} s")
            return None

    async def vectors_of(
        self, agent_id: int, texts: Iterable[str], embed_at_most: int, timeout: float
    ) -> tuple[dict[str, Vectors], int]:
        """The vectors of an agent's texts, and how many of them were not stored yet.

        Of those that are not, the first few are embedded now, as far as the time allows.
        """
        if self.embedder is None:
            return {}, 0
        wanted = {digest(text): text for text in texts}
        packed = {key: self._recent[key] for key in wanted if key in self._recent}
        if unknown := [key for key in wanted if key not in packed]:
            pool = self._context.database.pool
            packed |= await vectors.read(pool, agent_id, unknown, self.embedder.name)
        missing = [key for key in wanted if key not in packed]
        if missing and self.state == "ready":
            with suppress(EmbedderUnavailable, TimeoutError):
                async with asyncio.timeout(timeout):
                    now = {key: wanted[key] for key in missing[:embed_at_most]}
                    await self._embed_into(packed, self.embedder, now)
        return {wanted[key]: _unpacked(row) for key, row in packed.items()}, len(missing)

    async def run(self) -> None:
        pause = _LOOK_EVERY
        while self.state != "off":
            try:
                await self._round()
                pause = _LOOK_EVERY
            except Exception as error:
                if isinstance(error, EmbedderUnavailable):
                    self._become("unavailable", str(error))
                else:
                    _log.warning("vectors_interrupted", error=type(error).__name__)
                pause = min(2 * pause, _LONGEST_PAUSE)
            await asyncio.sleep(pause)

    async def _round(self) -> None:
        self.embedder = self.embedder or await self._load()
        if self.embedder is None:
            self._become("off")
            return
        pool, name = self._context.database.pool, self.embedder.name
        if self.state == "unavailable":
            await self.embedder.embed(_PROBE)
        more = await vectors.any_unembedded(pool, name)
        if self.state != "ready":  # Only a backlog from before is a rebuild.
            self._become("rebuilding" if more else "ready")
        while more:
            async with vectors.taking_unembedded(pool, name, _DOCUMENTS_A_ROUND) as due:
                stored = bool(due) and await self._build(self.embedder, due)
            more = stored and len(due) == _DOCUMENTS_A_ROUND
            if self.state == "rebuilding" and len(due) < _DOCUMENTS_A_ROUND:
                self._become("ready")

    async def _load(self) -> Embedder | None:
        """A download that drags on must not keep the service from being ready."""
        cause = f"not loaded after {_LONGEST_LOAD} s; still trying"
        loop = asyncio.get_running_loop()
        slow = loop.call_later(_LONGEST_LOAD, self._become, "unavailable", cause)
        try:
            return await load_embedder(self._context.settings)
        finally:
            slow.cancel()

    async def _build(self, embedder: Embedder, due: Sequence[vectors.Unembedded]) -> bool:
        """Embed the texts that have no stored vector. Returns whether anything was stored."""
        pool = self._context.database.pool
        texts = [{digest(text): text for text in _to_embed(one.holder)} for one in due]
        uses = [(one, list(own)) for one, own in zip(due, texts, strict=True)]
        missing = await vectors.missing(pool, uses, embedder.name)
        every = {key: text for own in texts for key, text in own.items()}
        packed: dict[str, bytes] = {}
        await self._embed_into(packed, embedder, {key: every[key] for key in missing})
        return await vectors.store(pool, uses, embedder.name, packed)

    async def _embed_into(
        self, packed: dict[str, bytes], embedder: Embedder, texts: Mapping[str, str]
    ) -> None:
        """In short turns, so that a recall waits for little of the background's work."""
        keys = sorted(texts, key=lambda key: len(texts[key]))  # A batch is padded to its longest.
        for start in range(0, len(keys), TEXTS_A_REQUEST):
            turn = keys[start : start + TEXTS_A_REQUEST]
            async with self._turn:
                packed.update((key, self._recent[key]) for key in turn if key in self._recent)
                if new := [key for key in turn if key not in packed]:
                    rows = await _embed_around_refusals(embedder, [texts[key] for key in new])
                    for key, row in zip(new, rows, strict=True):
                        packed[key] = self._recent[key] = _packed(row)

    def _become(self, state: EmbedderState, cause: str | None = None) -> None:
        if state == self.state:
            return
        self.state = state
        metrics.EMBEDDER_DOWN.set(state == "unavailable")
        if state == "unavailable":
            _log.warning("embedder_unavailable", cause=cause, recall="lexical until it is back")
        elif state == "rebuilding":
            _log.info("embedder_rebuilding", recall="lexical for texts with no vectors yet")
        else:
            _log.info(f"embedder_{state}")


def _packed(row: Vectors) -> bytes:
    """A byte a number, as in the index. The length is 1, so the scale need not be kept."""
    return bytes(np.rint(127 * row / (np.abs(row).max() or 1)).astype(np.int8))


def _unpacked(row: bytes) -> Vectors:
    return unit(np.frombuffer(row, np.int8).astype(np.float32))


def _to_embed(holder: Kind | Lesson) -> Sequence[str]:
    """An episode's document also has a lesson's words, whose vector is that lesson's."""
    if holder.merged_into or (isinstance(holder, Lesson) and not holder.needs_vectors):
        return ()
    return Document.of(holder if isinstance(holder, Lesson) else Episode(holder, None)).texts


async def _embed_around_refusals(embedder: Embedder, texts: Sequence[str]) -> Vectors:
    """A text that the embedder refuses, while it takes others, gets zeros and holds up nothing."""
    try:
        return await embedder.embed(texts)
    except TextRefused:
        probe = await embedder.embed(_PROBE)
    if len(texts) == 1:
        _log.warning("text_not_embedded", characters=len(texts[0]), recall="lexical for that text")
        return np.zeros_like(probe)
    halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    return np.concatenate([await _embed_around_refusals(embedder, half) for half in halves])
