"""The counting kernel that all encoders share.

A few sequences are laid end to end, with blanks between them. The word at every position is then
arithmetic on shifted views of one array. Taken as the column numbers of a sparse matrix with a row
for each sequence, the words add up to their counts, in half the time that `bincount` needs.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from genomix_desktop.api import Array

from .alphabets import Alphabet

FEW_WORDS = 5
"""With so few, a pass over the tape for each word is quicker still."""


class Tape:
    """Sequences end to end. It keeps a tally of what its counts had to leave out."""

    def __init__(self, sequences: Array, lengths: Array, reach: int) -> None:
        """`reach` is the longest step from a window's first letter to its last."""
        blank = " " * (reach + 1)
        self._text = blank.join([*sequences, blank]).encode("ascii", "replace")
        self._lengths, self._spans = lengths, lengths + len(blank)
        self.edges = np.append(0, np.cumsum(self._spans)).astype(np.int32)
        """Where each sequence starts, and where the tape ends."""
        self._codes: dict[tuple[Alphabet, int], Array] = {}
        self.skipped = np.zeros(len(sequences), np.intp)
        """For each sequence, how many windows touched an unknown letter."""
        self.short = np.zeros(len(sequences), bool)
        """Whether it had no window at all for some count."""

    @cached_property
    def _ones(self) -> Array:
        return np.ones(self.edges[-1], np.int32)

    def letters(self, alphabet: Alphabet) -> Array:
        """The code of each letter; one past the last code where it is unknown or blank."""
        return np.frombuffer(self._text.translate(alphabet.codes), np.uint8)

    def _words(self, alphabet: Alphabet, offsets: Sequence[int]) -> Array:
        """Likewise for the word that starts at each position."""
        width, size = len(alphabet) ** len(offsets), int(self.edges[-1])
        if len(offsets) == 1:
            return self.letters(alphabet)[:size]
        if (alphabet, width) not in self._codes:
            codes = self.letters(alphabet).astype(np.min_scalar_type(width * width))
            # An unknown letter outweighs every word, so that one clip finds all its windows.
            codes[codes == len(alphabet)] = width
            self._codes[alphabet, width] = codes
        codes = self._codes[alphabet, width]
        words: Array = codes[:size]
        for offset in offsets[1:]:
            words = words * len(alphabet) + codes[offset : offset + size]
        return words.clip(0, width)

    def count(self, alphabet: Alphabet, offsets: Sequence[int]) -> Array:
        """How often each sequence has each word whose letters lie at these offsets, from 0."""
        words, width = self._words(alphabet, offsets), len(alphabet) ** len(offsets)
        counts: Array
        if width <= FEW_WORDS:
            kind, starts = np.min_scalar_type(self._spans.max()), self.edges[:-1]
            found = ((words == word).view(np.uint8) for word in range(width))
            counts = np.array([np.add.reduceat(f, starts, dtype=kind) for f in found], np.int32).T
            self.tally(counts.sum(axis=1), offsets[-1])
            return counts
        parts, shape = (
            (self._ones, words.astype(np.int32), self.edges),
            (len(self._spans), width + 1),
        )
        counts = sparse.csr_array(parts, shape).toarray()
        self.tally(self._spans - counts[:, -1], offsets[-1])
        return counts[:, :-1]

    def mean(self, alphabet: Alphabet, offsets: Sequence[int], tables: Array) -> Array:
        """Each sequence's mean, over its windows, of each table. A table has a value a word."""
        return np.asarray(shares(self.count(alphabet, offsets)) @ tables.T)

    def tally(self, used: Array, reach: int) -> None:
        """Record that each sequence gave this many windows of this reach."""
        self.skipped += np.maximum(self._lengths - reach, 0) - used
        self.short |= used == 0


def shares(counts: Array) -> Array:
    """Each row over its sum. A row of zeros stays so."""
    return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1.0))
