"""Bounds what a long query costs: only as much of it is masked as a search can use."""

from collections.abc import Callable, Sequence

_CHARACTERS = 1500
# Masking cannot know a value that the cut has split, so what lies just before the cut is dropped.
_MARGIN = 250


def masked_queries(texts: Sequence[str], mask: Callable[[str], str]) -> list[str]:
    """The beginning of each text, masked. The texts share one allowance of characters."""
    most = _CHARACTERS // len(texts) + _MARGIN
    return [mask(text) if len(text) <= most else mask(text[:most])[:-_MARGIN] for text in texts]
