"""Texts in, vectors out, on one scale whichever model is behind them."""

import asyncio
from collections.abc import Sequence
from typing import Protocol

from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from seasoned.recall.calibration import Calibrated
from seasoned.recall.models import EmbedderUnavailable, EndpointModel, Model, OnnxModel
from seasoned.recall.vectors import Vectors
from seasoned.settings import Settings

__all__ = ["Embedder", "EmbedderUnavailable", "load_embedder"]


class Embedder(Protocol):
    """Vectors can be compared only if they were made under the same `name`."""

    name: str

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text, or zeros for one that the model cannot read.

        Store a row of zeros like any other: the index matches that text lexically.
        """
        ...


async def load_embedder(settings: Settings) -> Embedder | None:
    """The embedder that the settings name, tried once; None if they turn it off."""
    # Recall's matrices are small: more threads would only spin, and take the other cores.
    threadpool_limits(1, "blas")
    if settings.embedder.strip().lower() == "none":
        return None
    return await Calibrated.of(await asyncio.to_thread(_open, settings))


def _open(settings: Settings) -> Model:
    try:
        if settings.embedder_url:
            key = settings.embedder_key.get_secret_value() if settings.embedder_key else None
            return EndpointModel(settings.embedder_url, settings.embedder, key)
        return OnnxModel(settings.embedder)
    except EmbedderUnavailable:
        raise
    except Exception as error:  # The hub, the tokenizer and the runtime share no base error.
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise EmbedderUnavailable(f"embedder {settings.embedder}: {cause}") from None
