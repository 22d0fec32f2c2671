"""The paper's phase 5: every member, fitted in every subgroup."""

from collections.abc import Iterator, Sequence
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
class Members:
    """The members of a Hybrid, or of Combinations, on some training rows."""

    step: Step
    training: Training

    def __post_init__(self) -> None:
        """Refuse unusable data now, since the inner folds pass over errors."""
        self.training.samples.need_labels(self.step.title)
        routing_data(self.step, self.training, self.training.labelled)

    def scores(self, subgroups: int, rows: Rows, chosen: Sequence[int] = ()) -> Array:
        """Members × rows × classes: of the chosen members, or else of all."""
        members = self.step.inputs["members"]
        asked = [members[index] for index in chosen] or members
        return np.array([_routed(self.step, m, self.training, subgroups, rows) for m in asked])

    def inner_scores(self, subgroups: int) -> Array:
        """Members × labelled rows × classes. The subgroups, too, are found anew in each fold."""
        return np.array([self._out_of_fold(m, subgroups) for m in self.step.inputs["members"]])

    def try_subgroups(self, most: int) -> Iterator[tuple[int, Array]]:
        """Each number of subgroups that the inner folds have samples for, and its inner scores."""
        context = self.training.context
        most = max(1, min(most, len(self.training.labelled) // 2 // SMALLEST_SUBGROUP))
        for number in range(1, most + 1):
            context.progress(number - 1, most, f"subgroups: {number}")
            with context.quietly():
                scores = self.inner_scores(number)
            yield number, scores

    def _out_of_fold(self, member: Step, subgroups: int) -> Array:
        if subgroups == 1:
            return inner_scores(member, self.training)
        tuned = self.training.fit(member).step
        return out_of_fold(
            self.training, lambda part, rows: _routed(self.step, tuned, part, subgroups, rows)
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
        part = _Subgroup(
            training.cohort, training.context, rows, training.seed, training, only_chooses=True
        )
        scores = member_scores(tuned, part, query)
    except UserError:
        # The subgroup has one class, or too few samples for this member. Use its fit on all rows.
        scores = member_scores(member, training, query)
    # A member takes all classes as equally common, so the subgroup's class prior is put back.
    scores = (scores + 1e-9) * sizes / np.maximum(overall, 1)
    return np.asarray(scores / scores.sum(axis=1, keepdims=True))
