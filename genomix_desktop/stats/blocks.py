"""Going through a wide matrix a few columns at a time."""

from collections.abc import Iterator

import numpy as np

from ..api import Array

CELLS_AT_ONCE = 4_000_000


def centred_blocks(
    values: Array, rows: Array | slice = slice(None), other_rows: int = 0
) -> Iterator[Array]:
    """A few columns at a time, so that millions of features need no second copy. A missing or
    infinite value lies at its column's mean."""
    width = max(1, CELLS_AT_ONCE // max(len(values), 5 * other_rows))
    for start in range(0, values.shape[1], width):
        block = values[rows, start : start + width].astype(float)
        known = np.isfinite(block)
        complete = known.all()
        # Taking off one sample first makes a constant feature exactly 0.
        first = block[0] if complete else block.min(axis=0, where=known, initial=1e300)
        block -= first.copy()
        if complete:
            block -= block.mean(axis=0)
        else:
            block[~known] = 0
            block -= known * block.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
        yield block
