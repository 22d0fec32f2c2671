"""Samples that repeat an earlier one, exactly or nearly."""

from dataclasses import dataclass

import numpy as np

from genomix_desktop.api import SEQUENCES, Array, Dataset
from genomix_desktop.learning import fingerprints
from genomix_desktop.stats import linked, own_if_unknown


@dataclass(frozen=True, eq=False)
class Duplicates:
    """Each array has a value for each sample. The first sample of a set is no duplicate."""

    exact: Array
    near: Array
    """Whether it is linked to an earlier sample, though by no equal values or subject."""
    remarks: Array

    @classmethod
    def of(cls, data: Dataset, groups: Array) -> "Duplicates":
        """`groups` are those that folds keep together, so rows equal by chance are in none."""
        rows = np.arange(len(data))
        same, grouped = rows.copy(), np.flatnonzero(np.bincount(groups)[groups] > 1)
        if len(grouped):
            marks = [fingerprints([_row(data, row)])[0] for row in grouped.tolist()]
            same[grouped] = grouped[_first(np.char.add(marks, groups[grouped].astype(str)))]
        subjects = [own_if_unknown(data.samples[data.group].factorize()[0])] if data.group else []
        explained, first = _first(linked([same, *subjects])), _first(groups)
        exact, near = same != rows, (explained == rows) & (first != rows)
        # Through subjects, a link may be between any two of their samples.
        like = "probably of the same subject as " if data.group else "a near duplicate of "
        like = "similar to " if data.kind in SEQUENCES else like
        remarks = np.where(near, np.char.add(like, data.ids[first]), "")
        remarks = np.where(exact, np.char.add("a duplicate of ", data.ids[same]), remarks)
        return cls(exact, near, remarks)

    def named(self, ids: Array, which: Array) -> list[str]:
        return [f"{id} is {what}" for id, what in zip(ids[which], self.remarks[which], strict=True)]


def _row(data: Dataset, row: int) -> Dataset:
    """A view, since a copy of all the grouped samples could be as large as the data."""
    part = slice(row, row + 1)
    return Dataset(data.values[part], data.samples.iloc[part, :0], data.features, data.kind)


def _first(keys: Array) -> Array:
    """For each key, where it first occurs."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.asarray(first[inverse])
