"""Whether two classifiers differ, from which of the same samples each got right."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from ..api import Array
from .held_out import HeldOut


def mcnemar(first: Array, second: Array, groups: Array) -> tuple[int, int, float]:
    """McNemar's exact test: how often each was right more than the other, and the p-value.

    Related samples, and repeats of one sample, are no fresh evidence: a group counts once, for the
    classifier that got more of it right.
    """
    lead = np.bincount(groups, first.astype(int) - second)
    wins, losses = int((lead > 0).sum()), int((lead < 0).sum())
    return wins, losses, min(1.0, 2 * float(stats.binom.cdf(min(wins, losses), wins + losses, 0.5)))


def z_test(first: float, second: float, samples: int) -> float:
    """Z for two accuracies, as if they came from separate samples. Its square is Pearson's χ² for
    the table of classifiers against right and wrong."""
    pooled = (first + second) / 2
    error = np.sqrt(2 * pooled * (1 - pooled) / samples)
    return float((first - second) / error) if error else 0.0


def holm(p_values: Array) -> Array:
    """P-values corrected for their number, by Holm's step-down method."""
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.asarray(np.minimum(raised, 1)[np.argsort(order)])


def compare_classifiers(tested: HeldOut, pairs: Sequence[tuple[Array, Array]]) -> dict[str, Array]:
    """Table columns with every test, for each pair of held-out predictions."""
    hits = [(first == tested.y, second == tested.y) for first, second in pairs]
    wins, losses, p = np.array([mcnemar(*pair, tested.row_groups) for pair in hits]).T
    z = np.array([z_test(first.mean(), second.mean(), len(tested.first)) for first, second in hits])
    unpaired = stats.chi2.sf(z**2, 1)
    return {
        "McNemar p, corrected": holm(p),
        "McNemar p": p,
        "only first right": wins.astype(int),
        "only second right": losses.astype(int),
        "Z": z,
        "χ²": z**2,
        "Z and χ² p": unpaired,
        "Z and χ² p, corrected": holm(unpaired),
    }
