"""Puts any model's vectors on the scale that ranking assumes: unrelated texts score about 0."""

import hashlib
from collections.abc import Sequence
from typing import Self

import numpy as np
import regex

from seasoned.recall.models import Model
from seasoned.recall.samples import ENGLISH, TRANSLATIONS
from seasoned.recall.terms import without_placeholders
from seasoned.recall.vectors import Vectors, unit

# Raise this with any change here that moves a vector, so that stored ones are rebuilt.
_VERSION = 1
_SAMPLES = (*ENGLISH, *(text for texts in TRANSLATIONS.values() for text in texts))
_SCRIPTS = {"zh": r"\p{Han}\p{Hiragana}\p{Katakana}", "ru": r"\p{Cyrillic}"}
_TRANSLATION_FLOOR = 0.3
_LETTER = regex.compile(r"\p{L}")
_MAX_CHARACTERS = 2000


class Calibrated:
    """A model, less what all its vectors share and less what only tells their language."""

    def __init__(self, model: Model, samples: Vectors) -> None:
        recipe = hashlib.sha256(repr((_VERSION, _SAMPLES)).encode()).hexdigest()[:6]
        self.name = f"{model.name}:{samples.shape[1]}:{recipe}"
        self._model = model
        english = samples[: len(ENGLISH)]
        others = samples[len(ENGLISH) :].reshape(len(TRANSLATIONS), -1, samples.shape[1])
        originals = english[: others.shape[1]]
        self._centre = english.mean(axis=0)

        offsets = others.mean(axis=1) - originals.mean(axis=0)
        _, sizes, directions = np.linalg.svd(offsets, full_matrices=False)
        # A very narrow model has no dimensions to spare.
        self._languages = directions[sizes > 1e-3][: samples.shape[1] // 16]

        # A model reads a script if it puts translations near their originals.
        meanings = unit(others - others.mean(axis=1, keepdims=True))
        agreement = (meanings * unit(originals - originals.mean(axis=0))).sum(axis=2).mean(axis=1)
        read = [
            _SCRIPTS[language]
            for language, score in zip(TRANSLATIONS, agreement, strict=True)
            if language in _SCRIPTS and score > _TRANSLATION_FLOOR
        ]
        scripts = r"\p{L}" if len(read) == len(_SCRIPTS) else r"\p{Latin}" + "".join(read)
        self._foreign = regex.compile(rf"[^\P{{L}}\p{{Common}}{scripts}]")

    @classmethod
    async def of(cls, model: Model) -> Self:
        """Measure a model, which also shows that it works."""
        return cls(model, unit(await model.encode(_SAMPLES)))

    async def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), len(self._centre)), np.float32)
        readable = {at: part for at, text in enumerate(texts) if (part := self._readable(text))}
        if readable:
            rows = await self._model.encode(list(readable.values()))
            for at, row in zip(readable, rows, strict=True):
                centred = unit(row) - self._centre
                vectors[at] = unit(centred - (self._languages @ centred) @ self._languages)
        return vectors

    def _readable(self, text: str) -> str:
        """What the model can read of a text, or nothing if too much would be missing."""
        text = without_placeholders(text[:_MAX_CHARACTERS]).encode(errors="ignore").decode()
        text, foreign = self._foreign.subn(" ", text)
        return " ".join(text.split()) if len(_LETTER.findall(text)) > 2 * foreign else ""
