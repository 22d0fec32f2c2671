"""The samples that were held out, and whether a fair score of them is possible."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..api import Array, Dataset, UserError, listing
from .class_scores import confusion, confusion_scores
from .folds import Fold


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The samples that were held out, fold after fold. With repeats, a sample recurs."""

    table: Dataset
    """The samples that the folds' test rows point into."""
    groups: Array
    """For each row of `table`, a number that it shares with its group."""
    folds: Sequence[Fold]

    @cached_property
    def rows(self) -> Array:
        return np.concatenate([fold.test for fold in self.folds])

    @cached_property
    def y(self) -> Array:
        return np.asarray(self.table.y[self.rows])

    @cached_property
    def row_groups(self) -> Array:
        return np.asarray(self.groups[self.rows])

    @cached_property
    def first(self) -> Array:
        """Where in `rows` each sample is first held out, in the samples' order."""
        return np.asarray(np.unique(self.rows, return_index=True)[1])

    @property
    def chance(self) -> float:
        """The balanced accuracy of guessing."""
        return 1 / max(2, len(np.unique(self.y)))

    def scores(self, predicted: Array) -> dict[str, float]:
        """The scores of one prediction for each of `rows`."""
        matrix = confusion(self.y, predicted, len(self.table.classes))
        return {name: float(value) for name, value in confusion_scores(matrix).items()}


def refuse_if_label_was_seen(table: Dataset) -> None:
    """No fold can undo what a label did before a new origin."""
    if table.seen and (table.label in table.seen or table.label not in table.made_columns):
        raise UserError(
            f"No fair score is possible: {listing(sorted(table.seen))} shaped this data before a "
            "step that cannot be redone inside the folds (Transpose, Stack, a subset, or a "
            "plugin's node or wire). Move the step that uses the label after it."
        )
