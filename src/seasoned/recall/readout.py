"""Tells apart the few episodes that are closest to a query.

Similarity alone rewards what neighbouring episodes have in common. A kernel ridge classifier,
fitted to just their texts, weighs what sets each apart. It is fitted anew for each query, so
there is no model to keep in step with the episodes.
"""

from collections.abc import Sequence

import numpy as np

from seasoned.recall.calibration import unit
from seasoned.recall.entry import Entry, sketch
from seasoned.recall.models import Vectors

_SHARPNESS = 2.0
_LEXICAL_WEIGHT = 0.3
_RIDGE = 0.1


def shares(entries: Sequence[Entry], query: Sequence[str], vector: Vectors | None) -> Vectors:
    """How far the query belongs to each entry rather than the others, from 0 to 1."""
    owners = np.repeat(np.arange(len(entries)), [entry.size for entry in entries])
    # The query is the last row throughout.
    packed = np.vstack([*(entry.sketches for entry in entries), sketch(query)])
    rows = None
    if vector is not None:
        usable = np.concatenate([*(entry.embedded for entry in entries), [True]])
        rows = np.vstack([*(entry.rows for entry in entries), vector])[usable]
        packed, owners = packed[usable], owners[usable[:-1]]

    bits = np.unpackbits(packed, axis=1).astype(np.float32)
    bits *= np.log1p(len(bits) / np.maximum(bits.sum(axis=0), 1))
    bits = unit(bits)
    kernel = bits @ bits.T
    if rows is not None:
        kernel = _LEXICAL_WEIGHT * kernel + np.exp(_SHARPNESS * (rows @ rows.T - 1))

    known = kernel[:-1, :-1] + _RIDGE * np.eye(len(owners))
    weights = np.linalg.solve(known, kernel[-1, :-1])
    own = np.bincount(owners, weights, len(entries))
    # Episodes of one kind, such as work and a refusal beside it, must not split their credit.
    kinds = [set(entry.document.kinds) for entry in entries]
    akin = np.array([[a is b or not a.isdisjoint(b) for b in kinds] for a in kinds])
    return np.asarray(np.clip(akin @ own, 0, 1), np.float32)
