"""The protein descriptors that have no settings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from genomix_desktop.api import Array

from ..alphabets import AMINO_ACIDS, SIDE_CHAINS, TRIAD_CLASSES, Alphabet
from ..counting import SequenceBuffer, frequencies
from ..encoder import SequenceEncoder
from . import ctd

# How many of the 61 sense codons stand for each amino acid, in alphabetical order.
_CODONS = np.array([4, 2, 2, 2, 2, 4, 2, 3, 2, 6, 1, 2, 4, 2, 6, 6, 4, 4, 1, 2])
_EXPECTED = np.outer(_CODONS, _CODONS).ravel() / 61**2


def _word_frequencies(alphabet: Alphabet, length: int, buffer: SequenceBuffer) -> Array:
    return frequencies(buffer.count(alphabet, range(length)))


def _dipeptide_deviation(buffer: SequenceBuffer) -> Array:
    """Each dipeptide's z-score against what the genetic code leads one to expect."""
    counts = buffer.count(AMINO_ACIDS, (0, 1))
    pairs = counts.sum(axis=1, keepdims=True)
    variance = np.maximum(pairs, 1) * (_EXPECTED * (1 - _EXPECTED))
    return np.asarray((counts - pairs * _EXPECTED) / np.sqrt(variance))


def _conjoint_triad(buffer: SequenceBuffer) -> Array:
    """Each triad's count less the rarest one's, over the commonest one's (Shen et al. 2007)."""
    counts = buffer.count(TRIAD_CLASSES, range(3))
    least, most = counts.min(axis=1, keepdims=True), counts.max(axis=1, keepdims=True)
    return np.asarray((counts - least) / np.maximum(most, 1))


@dataclass(frozen=True)
class _Block:
    names: list[str]
    max_offset: int
    compute: Callable[[SequenceBuffer], Array]


def _words(alphabet: Alphabet, length: int) -> _Block:
    return _Block(alphabet.words(length), length - 1, partial(_word_frequencies, alphabet, length))


_CTD = (
    _Block(ctd.COMPOSITION_NAMES, 0, ctd.composition),
    _Block(ctd.TRANSITION_NAMES, 1, ctd.transition),
    _Block(ctd.DISTRIBUTION_NAMES, 0, ctd.distribution),
)
_DESCRIPTORS = {
    "AAC": (_words(AMINO_ACIDS, 1),),
    "DPC": (_words(AMINO_ACIDS, 2),),
    "DDE": (_Block([f"{pair}.dde" for pair in AMINO_ACIDS.words(2)], 1, _dipeptide_deviation),),
    "GAAC": (_words(SIDE_CHAINS, 1),),
    "CTriad": (_Block(TRIAD_CLASSES.words(3), 2, _conjoint_triad),),
    "CTD": _CTD,
    "CTDC": _CTD[:1],
    "CTDT": _CTD[1:2],
    "CTDD": _CTD[2:],
}


class Composition(SequenceEncoder):
    def __init__(self, descriptor: str = "AAC") -> None:
        self.descriptor = descriptor

    def names(self) -> list[str]:
        return [name for block in _DESCRIPTORS[self.descriptor] for name in block.names]

    def max_offset(self) -> int:
        return max(block.max_offset for block in _DESCRIPTORS[self.descriptor])

    def encode(self, buffer: SequenceBuffer) -> Array:
        return np.hstack([block.compute(buffer) for block in _DESCRIPTORS[self.descriptor]])
