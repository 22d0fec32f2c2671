"""The paper's phase 5: every member, fitted in every subgroup."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genomix_desktop.api import Array, Step, UserError, digest
from genomix_desktop.learning import Fitted, Rows, Training, inner_scores, out_of_fold

from ..vote.model import member_scores
from .subgroups import SMALLEST_SUBGROUP, find_subgroups, routing_data

TUNED_FROM = 25
"""A subgroup searches its members' settings anew if two of its classes have this many samples."""


@dataclass(frozen=True, eq=False)
class Panel:
    """The members of a Hybrid, or of Combinations, on some training rows."""

    step: Step
    training: Training

    @classmethod
    def of(cls, step: Step, training: Training) -> "Panel":
        training.samples.need_labels(step.title)
        routing_data(step, training, training.labelled)
        return cls(step, training)

    @property
    def members(self) -> tuple[Step, ...]:
        return self.step.inputs["members"]

    def possible(self, most: int) -> range:
        """The numbers of subgroups that the inner folds have samples enough to try."""
        return range(
            1, max(1, min(most, len(self.training.labelled) // 2 // SMALLEST_SUBGROUP)) + 1
        )

    def scores(self, member: Step, subgroups: int, rows: Rows) -> Array:
        return _routed(self.step, member, self.training, subgroups, rows)

    def inner_scores(self, subgroups: int) -> Array:
        """Members × labelled rows × classes. The subgroups, too, are found anew in each fold."""
        if subgroups == 1:
            return np.array([inner_scores(member, self.training) for member in self.members])
        return np.array([self._out_of_fold(member, subgroups) for member in self.members])

    def _out_of_fold(self, member: Step, subgroups: int) -> Array:
        settled = self.training.fit(member).step
        return out_of_fold(
            self.training, lambda part, rows: _routed(self.step, settled, part, subgroups, rows)
        )


class _Subgroup(Training):
    """Some training rows with models of their own. As in the paper, all steps before a model stay
    as the whole training fitted them: an LDA refitted on one subgroup learns mostly noise."""

    def fit(self, step: Step) -> Fitted:
        assert isinstance(self.parent, Training)
        return self.parent.fit(step) if step.spec.gives == "data" else super().fit(step)

    @cached_property
    def key(self) -> str:
        assert self.parent is not None
        return digest("subgroup", self.parent.key, self.rows.tolist(), self.seed)


def large_enough_to_tune(class_sizes: Array) -> bool:
    return bool(np.sort(class_sizes)[-2] >= TUNED_FROM)


def _routed(hybrid: Step, member: Step, training: Training, wanted: int, query: Rows) -> Array:
    """One member's scores, each sample's from the fit in the subgroup that it is routed to."""
    subgroups = find_subgroups(hybrid, training, wanted) if wanted > 1 else None
    if subgroups is None or len(subgroups) == 1:
        return member_scores(member, training, query)
    routes = subgroups.route(routing_data(hybrid, training, query).values)
    scores = np.empty((len(routes), len(training.samples.classes)))
    for group in np.unique(routes):
        rows = training.labelled[subgroups.of_rows == group]
        scores[routes == group] = _within(member, training, rows, query)[routes == group]
    return scores


def _within(member: Step, training: Training, rows: Array, query: Rows) -> Array:
    table = training.cohort.table
    sizes, overall = (
        np.bincount(table.y[some], minlength=len(table.classes))
        for some in (rows, training.labelled)
    )
    tuned = member if large_enough_to_tune(sizes) else training.fit(member).step
    try:
        part = _Subgroup(training.cohort, training.context, rows, training.seed, training, True)
        scores = member_scores(tuned, part, query)
    except UserError:
        # One class, or too few samples for this member: what all the rows taught it must do.
        scores = member_scores(member, training, query)
    # A member takes its classes as equally common, and so forgets what the subgroup itself tells.
    scores = (scores + 1e-9) * sizes / np.maximum(overall, 1)
    return np.asarray(scores / scores.sum(axis=1, keepdims=True))
