"""The paper's phases 2 to 4: probabilities, subgroups of them, and a route to each subgroup."""

from dataclasses import dataclass

import numpy as np

from genomix_desktop.api import Array, Dataset, Step
from genomix_desktop.learning import Rows, Training, check_input, class_support, out_of_fold
from genomix_desktop.stats import kmeans, squared_distances

from ..logistic.model import Logistic
from ..svm.model import Svm

SMALLEST_SUBGROUP = 10


@dataclass(frozen=True, eq=False)
class Subgroups:
    of_rows: Array
    """The subgroup of each labelled training row, from 0."""
    router: Svm | None

    def __len__(self) -> int:
        return int(self.of_rows.max()) + 1

    def route(self, values: Array) -> Array:
        return self.router.predict(values) if self.router else np.zeros(len(values), int)


def routing_data(hybrid: Step, training: Training, rows: Rows) -> Dataset:
    data = training.fit(hybrid.source).transform(rows)
    check_input(hybrid, data)
    return data


def probabilities(hybrid: Step, training: Training) -> Array:
    """Each labelled row's class probabilities, from a logistic regression that never saw it."""

    def score(part: Training, rows: Array) -> Array:
        known = routing_data(hybrid, part, part.rows)
        known.need_labels(hybrid.title)
        model = Logistic().fit(known.values, known.y)
        return class_support(model, routing_data(hybrid, part, rows).values, len(known.classes))

    key = hybrid.source.key, "probabilities"
    return training.remember(key, lambda: out_of_fold(training, score))


def find_subgroups(hybrid: Step, training: Training, wanted: int) -> Subgroups:
    """At most `wanted` subgroups: one that is too small to learn from joins its neighbours."""

    def find() -> Subgroups:
        groups = _cluster(probabilities(hybrid, training), wanted, training.seed)
        values = routing_data(hybrid, training, training.labelled).values
        return Subgroups(groups, Svm().fit(values, groups) if groups.any() else None)

    return training.remember((hybrid.source.key, "subgroups", wanted), find)


def _cluster(points: Array, wanted: int, seed: int) -> Array:
    wanted = min(wanted, len(points) // SMALLEST_SUBGROUP, len(np.unique(points, axis=0)))
    if wanted < 2:
        return np.zeros(len(points), int)
    centres = kmeans(points, wanted, seed, starts=4).centres
    centres = centres[np.argsort(centres[:, -1], kind="stable")]
    while True:
        groups: Array = squared_distances(points, centres).argmin(axis=1)
        sizes = np.bincount(groups, minlength=len(centres))
        if sizes.min() >= SMALLEST_SUBGROUP:
            return groups
        centres = np.delete(centres, sizes.argmin(), axis=0)
