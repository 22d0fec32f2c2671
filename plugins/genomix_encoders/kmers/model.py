"""The share of each word of k bases, on one strand or on both."""

from functools import cache

import numpy as np

from genomix_desktop.api import Array

from ..alphabets import BASES
from ..counting import Tape, shares
from ..encoder import SequenceEncoder


class Kmers(SequenceEncoder):
    remedy = "Lower k"

    def __init__(self, k: int = 3, strands: str = "one_strand") -> None:
        self.k, self.strands = k, strands

    @property
    def both_strands(self) -> bool:
        return self.strands == "both_strands"

    def names(self) -> list[str]:
        words = BASES.words(self.k)
        return [words[code] for code in _strand_pairs(self.k)[0]] if self.both_strands else words

    def reach(self) -> int:
        return self.k - 1

    def encode(self, tape: Tape) -> Array:
        counts = tape.count(BASES, range(self.k))
        if self.both_strands:
            words, mirrors = _strand_pairs(self.k)
            counts = counts[:, words] + counts[:, mirrors] * (words != mirrors)
        return shares(counts)


@cache
def _strand_pairs(k: int) -> tuple[Array, Array]:
    """The words that are no greater than their reverse complements, and those complements."""
    words = np.arange(4**k)
    # With an axis for each letter, transposing reverses a word; over ACGT, flipping complements it.
    mirrors = np.flip(words.reshape((4,) * k).T).ravel()
    return words[words <= mirrors], mirrors[words <= mirrors]
