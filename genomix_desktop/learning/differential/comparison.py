"""One way in to the tests, whatever the values mean."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy.stats import false_discovery_control

from ...api import Array, Context, Kind, UserError
from ..counts import Tmm, library_sizes, refuse_logarithms, voom_log_cpm
from ..voom import mean_variance
from .moderated import class_means, moderated_test
from .negative_binomial import CountTest, likelihood_ratio_test

Test: TypeAlias = Literal["negative_binomial", "voom", "moderated", "moderated_arcsine"]


@dataclass(frozen=True, eq=False)
class Comparison:
    statistic: Array
    p_values: Array
    means: Array
    """Classes that occur × features; for counts in log2 counts per million."""
    sizes: Array | None = None
    """For counts, the effective library sizes."""
    fit: CountTest | None = None

    @property
    def order(self) -> Array:
        """The features, most significant first. The statistic parts p-values that round to 0."""
        return np.lexsort((-self.statistic, self.p_values))


def default_test(kind: Kind) -> Test:
    if kind == "counts":
        return "negative_binomial"
    return "moderated_arcsine" if kind == "proportions" else "moderated"


def compare(
    values: Array, classes: Array, test: Test, context: Context, ids: Array | None = None
) -> Comparison:
    """Test each feature for a difference between the samples' classes."""
    y = np.unique(classes, return_inverse=True)[1]
    if len(y) <= y.max() + 1:
        raise UserError(
            "With one sample a class, a difference cannot be told from chance. Add replicates."
        )
    if test == "moderated":
        return Comparison(*moderated_test(values, y), class_means(values, y))
    if test == "moderated_arcsine":
        # A proportion varies least near 0 and 1. Unlike the logit, this evens that out and is
        # finite at both ends.
        angles = np.arcsin(np.sqrt(np.clip(np.where(np.isfinite(values), values, np.nan), 0, 1)))
        return Comparison(*moderated_test(angles, y), class_means(values, y))
    totals = library_sizes(values, ids)
    refuse_logarithms(values)
    sizes = Tmm.of(values, totals, context).sizes
    if test == "voom":
        logs, weights = (
            voom_log_cpm(values, sizes[:, None]),
            mean_variance(values, sizes, y).weights,
        )
        return Comparison(*moderated_test(logs, y, weights), class_means(logs, y, weights), sizes)
    fit = likelihood_ratio_test(values, sizes, y, context)
    return Comparison(fit.ratio, fit.p_values, fit.means, sizes, fit)


def false_discovery_rates(p_values: Array, families: Array | None = None) -> Array:
    """Benjamini and Hochberg's adjustment, within each family of features if there are any."""
    families = np.zeros(len(p_values), int) if families is None else families
    rates = np.empty(len(p_values))
    for family in np.unique(families):
        rates[families == family] = false_discovery_control(p_values[families == family])
    return rates
