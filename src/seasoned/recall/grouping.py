"""Batches of lessons for regrade, with lessons that say the same kept together."""

from collections.abc import Sequence

from seasoned.recall.models import Vectors


def similar_batches(texts: Sequence[str], vectors: Vectors | None, size: int) -> list[list[int]]:
    """Partition the positions of `texts` into few batches of at most `size`."""
    order = sorted(range(len(texts)), key=lambda at: texts[at].casefold())
    return [order[start : start + size] for start in range(0, len(order), size)]
