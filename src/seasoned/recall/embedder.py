"""Texts in, vectors out, on the scale that ranking assumes: unrelated texts score about 0."""

import asyncio
import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import regex
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from seasoned.recall.document import Search, Vectors, unit
from seasoned.recall.models import EmbedderUnavailable, EndpointModel, Model, OnnxModel
from seasoned.recall.samples import ENGLISH, SMALL_TALK, TRANSLATIONS
from seasoned.recall.terms import foreign_stop_words, without_placeholders, words
from seasoned.settings import Settings

__all__ = ["Embedder", "EmbedderUnavailable", "load_embedder"]

# Raise this with any change here that moves a vector, so that stored ones are rebuilt.
_VERSION = 1
_SAMPLES = (*ENGLISH, *(text for texts in TRANSLATIONS.values() for text in texts))
_SCRIPTS = {"zh": r"\p{Han}\p{Hiragana}\p{Katakana}", "ru": r"\p{Cyrillic}"}
_TRANSLATION_FLOOR = 0.3
# A text is in another language if this much of its vector only tells its language.
_FOREIGN_SHARE = 0.42
_CHANCE = 0.081  # the standard deviation of unrelated texts' similarity, with the default model
_SHORTEST_QUERY = 0.75
_SMALL_TALK_RIDGE = 2
_LETTER = regex.compile(r"\p{L}")
_MAX_CHARACTERS = 2000


class Prefixes(NamedTuple):
    """What some models were trained to find before a query, and before any other text."""

    query: str
    document: str


class Embedder:
    """A model, less what all its vectors share and less what only tells their language.

    Vectors can be compared only if they were made under the same `name`.
    """

    def __init__(
        self, model: Model, samples: Vectors, small_talk: Vectors, prefixes: Prefixes
    ) -> None:
        parts = (_VERSION, _SAMPLES, *filter(None, [prefixes.document]))
        recipe = hashlib.sha256(repr(parts).encode()).hexdigest()[:6]
        self.name = f"{model.name}:{samples.shape[1]}:{recipe}"
        self._model = model
        self._prefixes = prefixes
        english = samples[: len(ENGLISH)]
        others = samples[len(ENGLISH) :].reshape(len(TRANSLATIONS), -1, samples.shape[1])
        originals = english[: others.shape[1]]
        self._centre = english.mean(axis=0)

        offsets = others.mean(axis=1) - originals.mean(axis=0)
        _, sizes, directions = np.linalg.svd(offsets, full_matrices=False)
        # A very narrow model has no dimensions to spare.
        self._languages = directions[sizes > 1e-3][: samples.shape[1] // 16]

        # Where unrelated texts come closer by chance than ranking allows for, queries count less.
        unrelated = self._meaning(unit(english - self._centre))
        chance = float((unrelated @ unrelated.T)[np.triu_indices(len(english), 1)].std())
        self._query_length = max(_CHANCE / max(chance, _CHANCE), _SHORTEST_QUERY)

        # Axes that span the samples of small talk. One that few of them share counts less.
        spoken = self._meaning(unit(small_talk - self._centre))
        _, sizes, axes = np.linalg.svd(spoken, full_matrices=False)
        self._small_talk = axes * (sizes / np.sqrt(sizes**2 + _SMALL_TALK_RIDGE))[:, None]
        self._small_talk_by_chance = np.linalg.norm(unrelated @ self._small_talk.T, axis=1).mean()

        # A model reads a script if it puts translations near their originals.
        meanings = unit(others - others.mean(axis=1, keepdims=True))
        agreement = (meanings * unit(originals - originals.mean(axis=0))).sum(axis=2).mean(axis=1)
        read = [
            _SCRIPTS[language]
            for language, score in zip(TRANSLATIONS, agreement, strict=True)
            if language in _SCRIPTS and score > _TRANSLATION_FLOOR
        ]
        self._multilingual = len(read) == len(_SCRIPTS)
        scripts = r"\p{L}" if self._multilingual else r"\p{Latin}" + "".join(read)
        self._foreign = regex.compile(rf"[^\P{{L}}\p{{Common}}{scripts}]")

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text, or zeros for one that the model cannot read."""
        vectors = np.zeros((len(texts), len(self._centre)), np.float32)
        readable = {at: part for at, text in enumerate(texts) if (part := self._readable(text))}
        if readable:
            rows = await self._model.encode(_prefixed(self._prefixes.document, readable.values()))
            vectors[list(readable)] = self._meaning(unit(unit(rows) - self._centre))
        return vectors

    async def embed_query(self, text: str) -> Search:
        if not (readable := self._readable(text)):
            return Search(text)
        (row,) = await self._model.encode(_prefixed(self._prefixes.query, [readable]))
        centred = unit(unit(row) - self._centre)
        understood = self._multilingual or not (
            np.linalg.norm(self._languages @ centred) > _FOREIGN_SHARE
            or foreign_stop_words(words(readable))
        )
        meaning, length = self._meaning(centred), self._query_length
        small_talk = np.linalg.norm(self._small_talk @ meaning) - self._small_talk_by_chance
        return Search(text, length * meaning, understood, float(length * small_talk))

    def _meaning(self, centred: Vectors) -> Vectors:
        return unit(centred - (centred @ self._languages.T) @ self._languages)

    def _readable(self, text: str) -> str:
        """What the model can read of a text, or nothing if too much would be missing."""
        text = without_placeholders(text[:_MAX_CHARACTERS]).encode(errors="ignore").decode()
        text, foreign = self._foreign.subn(" ", text)
        return " ".join(text.split()) if len(_LETTER.findall(text)) > 2 * foreign else ""


async def load_embedder(settings: Settings) -> Embedder | None:
    """The embedder that the settings name, tried once; None if they turn it off."""
    # Recall's matrices are small: more threads would only spin, and take the other cores.
    threadpool_limits(1, "blas")
    if settings.embedder.strip().lower() == "none":
        return None
    model = await asyncio.to_thread(_open, settings)
    prefixes = Prefixes(settings.embedder_query_prefix, settings.embedder_document_prefix)
    rows = unit(await model.encode(_prefixed(prefixes.document, _SAMPLES + SMALL_TALK)))
    return Embedder(model, rows[: len(_SAMPLES)], rows[len(_SAMPLES) :], prefixes)


def _prefixed(prefix: str, texts: Iterable[str]) -> list[str]:
    return [f"{prefix.strip()} {text}".lstrip() for text in texts]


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
