"""What every part of recall does with vectors."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


def unit(rows: Vectors) -> Vectors:
    """The rows at length 1. One with no length to speak of becomes zeros."""
    lengths = np.sqrt(np.einsum("...i,...i", rows, rows))[..., None]
    return np.asarray(rows / np.where(lengths > 1e-4, lengths, np.inf), np.float32)
