"""Samples that must share a fold: identical rows, one patient's samples, similar sequences."""

import hashlib
from collections.abc import Sequence

import numpy as np

from ..api import SEQUENCES, Array, Dataset
from ..stats.linking import linked, own_if_unknown
from ..stats.similar_sequences import similar_pairs
from .cohort import Cohort

WORD_LENGTH = {"protein": 20, "dna": 60, "rna": 60}
CHANCE_TIES = 0.05

_FEW_COLUMNS, _MOST_COLUMNS = 3, 20_000


def sample_groups(cohort: Cohort) -> Array:
    """One number for each sample; related samples, and theirs in turn, get the same."""
    table = cohort.table
    origins = [cohort.line_up(origin.data()) for origin in cohort.origins]
    patients = [table.samples[table.group].factorize()[0]] if table.group else []
    keys = [fingerprints([origins[i] for i in some]) for some in telling_sets(origins)]
    return linked_groups([np.arange(len(table)), *keys, *map(own_if_unknown, patients)], origins)


def telling_sets(origins: Sequence[Dataset]) -> list[list[int]]:
    """The sets of origins in which equal rows mean one sample: each alone, or else all together.

    Rows of a narrow or discrete table are equal by chance, and that makes them no group: a
    thousand samples of two yes-or-no features would count as four.
    """
    alone = [[i] for i, data in enumerate(origins) if _ties_are_rare([data])]
    together = len(origins) > 1 and not alone and _ties_are_rare(origins)
    return [list(range(len(origins)))] if together else alone


def _ties_are_rare(origins: Sequence[Dataset]) -> bool:
    """Whether, with independent features, hardly any pair of rows would be equal."""
    if any(data.kind in SEQUENCES for data in origins):
        return True
    columns = (column for data in origins for column in data.values.T[:_MOST_COLUMNS])
    if 1 < sum(len(data.features) for data in origins) <= _FEW_COLUMNS:
        # Copies would pass for chance ties, unless no value recurs among the distinct rows.
        distinct = np.unique(np.hstack([data.values for data in origins]), axis=0)
        if all(len(np.unique(column)) == len(distinct) > 4 for column in distinct.T):
            return True
    pairs = len(origins[0]) ** 2 / 2
    for column in columns:
        pairs *= ((np.unique(column, return_counts=True)[1] / len(column)) ** 2).sum()
        if pairs < CHANCE_TIES:
            return True
    return False


def linked_groups(keys: Sequence[Array], origins: Sequence[Dataset]) -> Array:
    """One number for each sample, shared through any equal key or any similar sequence."""
    similar = [
        similar_pairs(data.values[:, 0], WORD_LENGTH[data.kind])
        for data in origins
        if data.kind in SEQUENCES
    ]
    return linked(keys, similar)


def count_grouped(groups: Array) -> int:
    """How many of these samples have a relative among them."""
    return int((np.bincount(groups)[groups] > 1).sum())


def fingerprints(origins: Sequence[Dataset]) -> Array:
    """A text for each sample, equal only where all its values are."""

    def fingerprint(row: int) -> str:
        state = hashlib.sha1(usedforsecurity=False)
        for data in origins:
            values = data.values[row]
            # Adding 0 makes -0.0 and 0.0 the same bytes, and the row contiguous.
            state.update(values[0].encode() if data.kind in SEQUENCES else (values + 0).tobytes())
        return state.hexdigest()

    return np.array([fingerprint(row) for row in range(len(origins[0]))])
