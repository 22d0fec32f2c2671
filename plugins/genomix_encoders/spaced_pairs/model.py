"""Composition of k-spaced pairs: of amino acids (CKSAAP), their groups (CKSAAGP) or bases (CKSNAP).

For each gap, the share of each pair among all pairs that have that many letters between them.
"""

import numpy as np

from genomix_desktop.api import Array

from ..alphabets import AMINO_ACIDS, BASES, SIDE_CHAINS, Alphabet
from ..counting import Tape, shares
from ..encoder import SequenceEncoder


class SpacedPairs(SequenceEncoder):
    remedy = "Lower the largest gap"
    max_gap: int

    def alphabet(self) -> Alphabet:
        raise NotImplementedError

    def names(self) -> list[str]:
        pairs = self.alphabet().words(2)
        return [f"{pair}.gap{gap}" for gap in range(self.max_gap + 1) for pair in pairs]

    def reach(self) -> int:
        return self.max_gap + 1

    def encode(self, tape: Tape) -> Array:
        gaps = range(self.max_gap + 1)
        return np.hstack([shares(tape.count(self.alphabet(), (0, gap + 1))) for gap in gaps])


class Cksaap(SpacedPairs):
    def __init__(self, max_gap: int = 5, pairs_of: str = "amino_acids") -> None:
        self.max_gap, self.pairs_of = max_gap, pairs_of

    def alphabet(self) -> Alphabet:
        return AMINO_ACIDS if self.pairs_of == "amino_acids" else SIDE_CHAINS


class Cksnap(SpacedPairs):
    def __init__(self, max_gap: int = 5) -> None:
        self.max_gap = max_gap

    def alphabet(self) -> Alphabet:
        return BASES
