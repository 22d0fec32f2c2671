"""How much can be loaded. Each limit lies above real use, and stops a file that would never end."""

import numpy as np

from ..api import UserError

CELLS = 1_000_000_000
SEQUENCES = 5_000_000
UNPACKED_BYTES = 20_000_000_000
WORKBOOK_BYTES = 2_000_000_000
"""Unpacked. A workbook cannot be read in pieces."""
LINE_CHARACTERS = 300_000_000
"""Room for the longest human chromosome on one line."""
COLUMNS = 10_000_000

_SINGLE_PRECISION_CELLS = 50_000_000


def check(name: str, what: str, limit: int, found: float, share: float = 1) -> None:
    """`found` so far, in this share of the file. The less was seen, the less that is trusted."""
    expected = found / max(share, 1e-9)
    if found > limit or (found and expected > limit * (1.01 + 0.01 * limit / found)):
        most = f"{limit / 1e9:g} GB unpacked" if what == "bytes" else f"{limit:,} {what}"
        raise UserError(
            f"{name} is too large: the limit is {most}. Filter it or split it, and load a part."
        )


def check_cells(name: str, samples: int, features: int) -> None:
    """Before a matrix of this size is made."""
    check(name, "cells", CELLS, samples * features)


def precision_for(cells: int) -> type:
    """The type of number in which a matrix of this size is held."""
    return np.float32 if cells > _SINGLE_PRECISION_CELLS else np.float64
