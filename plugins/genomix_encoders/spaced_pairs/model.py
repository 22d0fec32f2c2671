"""Composition of k-spaced pairs: of amino acids (CKSAAP), their groups (CKSAAGP) or bases (CKSNAP).

For each gap, the share of each pair among all pairs that have that many letters between them.
"""

import numpy as np

from genomix_desktop.api import Array

from ..alphabets import AMINO_ACIDS, BASES, SIDE_CHAINS
from ..counting import SequenceBuffer, frequencies
from ..encoder import SequenceEncoder

_ALPHABETS = {"amino_acids": AMINO_ACIDS, "amino_acid_groups": SIDE_CHAINS, "bases": BASES}


class SpacedPairs(SequenceEncoder):
    remedy = "Lower the largest gap"

    def __init__(self, max_gap: int = 5, pairs_of: str = "bases") -> None:
        self.max_gap, self.pairs_of = max_gap, pairs_of

    def names(self) -> list[str]:
        pairs = _ALPHABETS[self.pairs_of].words(2)
        return [f"{pair}.gap{gap}" for gap in range(self.max_gap + 1) for pair in pairs]

    def max_offset(self) -> int:
        return self.max_gap + 1

    def encode(self, buffer: SequenceBuffer) -> Array:
        alphabet, gaps = _ALPHABETS[self.pairs_of], range(self.max_gap + 1)
        return np.hstack([frequencies(buffer.count(alphabet, (0, gap + 1))) for gap in gaps])
