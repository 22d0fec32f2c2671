"""Composition, transition and distribution of amino acid properties (Dubchak et al. 1995)."""

from itertools import combinations

import numpy as np

from genomix_desktop.api import Array

from ..alphabets import AMINO_ACIDS
from ..counting import SequenceBuffer

# Each property splits the amino acids in three. Hydrophobicity scales go by AAindex id.
PROPERTIES = {
    "hydrophobicity_PRAM900101": {"polar": "DEKNQR", "neutral": "AGHPSTY", "apolar": "CFILMVW"},
    "hydrophobicity_ARGP820101": {"polar": "DEGNQST", "neutral": "ACHKMRV", "apolar": "FILPWY"},
    "hydrophobicity_ZIMJ680101": {"polar": "ADEGNQRSTW", "neutral": "CHKMV", "apolar": "FILPY"},
    "hydrophobicity_PONP930101": {"polar": "DEKNPQST", "neutral": "AGHR", "apolar": "CFILMVWY"},
    "hydrophobicity_CASG920101": {"polar": "DEGKNPQRST", "neutral": "AHLMVY", "apolar": "CFIW"},
    "hydrophobicity_ENGD860101": {"polar": "DEHKNPQRY", "neutral": "AGSTW", "apolar": "CFILMV"},
    "hydrophobicity_FASG890101": {"polar": "DEKQRS", "neutral": "GNPT", "apolar": "ACFHILMVWY"},
    "volume": {"small": "ACDGPST", "medium": "EILNQV", "large": "FHKMRWY"},
    "polarity": {"low": "CFILMVWY", "medium": "AGPST", "high": "DEHKNQR"},
    "polarizability": {"low": "ADGST", "medium": "CEILNPQV", "high": "FHKMRWY"},
    "charge": {"positive": "KR", "neutral": "ACFGHILMNPQSTVWY", "negative": "DE"},
    "structure": {"helix": "AEHKLMQR", "strand": "CFITVWY", "coil": "DGNPS"},
    "accessibility": {"buried": "ACFGILVW", "exposed": "DEKNQR", "intermediate": "HMPSTY"},
}
QUARTILES = ("first", "25%", "50%", "75%", "last")

COMPOSITION_NAMES = [f"{name}.{group}" for name, groups in PROPERTIES.items() for group in groups]
TRANSITION_NAMES = [
    f"{name}.{one}/{other}"
    for name, groups in PROPERTIES.items()
    for one, other in combinations(groups, 2)
]
DISTRIBUTION_NAMES = [
    f"{group}.{quartile}" for group in COMPOSITION_NAMES for quartile in QUARTILES
]

# Property × group × amino acid.
_MEMBERS = np.array(
    [
        [[acid in letters for acid in AMINO_ACIDS.symbols] for letters in groups.values()]
        for groups in PROPERTIES.values()
    ]
)
_IN_GROUP = _MEMBERS.reshape(-1, len(AMINO_ACIDS))
_CROSSES = np.array(
    [
        (np.outer(one, other) | np.outer(other, one)).ravel()
        for groups in _MEMBERS
        for one, other in combinations(groups, 2)
    ]
)


def composition(buffer: SequenceBuffer) -> Array:
    """The share of residues in each group."""
    return buffer.mean(AMINO_ACIDS, (0,), _IN_GROUP)


def transition(buffer: SequenceBuffer) -> Array:
    """The share of neighbours that lie in two given groups, in either order."""
    return buffer.mean(AMINO_ACIDS, (0, 1), _CROSSES)


def distribution(buffer: SequenceBuffer) -> Array:
    """How far along the chain, in per cent, each quartile of a group's residues is reached."""
    acids = buffer.letters(AMINO_ACIDS)
    known = acids < len(AMINO_ACIDS)
    lengths = np.add.reduceat(known, buffer.starts[:-1], dtype=np.intp)
    buffer.note_windows(lengths, 0)
    chain, starts = acids[known].tobytes(), np.append(0, np.cumsum(lengths))
    blocks = []
    for group in _IN_GROUP:
        members = np.frombuffer(chain.translate(group.tobytes().ljust(256, b"\0")), bool)
        # The entry at the end keeps the ranks of a sequence without such residues in range.
        places = np.append(np.flatnonzero(members), 0)
        firsts = np.searchsorted(places[:-1], starts)[:, None]
        sizes = np.diff(firsts, axis=0)
        ranks = np.maximum(sizes * np.arange(len(QUARTILES)) // 4, 1)
        blocks.append((places[firsts[:-1] + ranks - 1] - starts[:-1, None] + 1) * (sizes > 0))
    return np.asarray(100 * np.hstack(blocks) / np.maximum(lengths, 1)[:, None])
