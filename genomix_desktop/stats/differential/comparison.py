"""One way in to the tests, whatever the values mean."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy.stats import false_discovery_control

from ...api import Array, Context, UserError
from ..counts import Tmm, feature_blocks, library_sizes, refuse_logarithms, voom_log_cpm
from ..voom import mean_variance
from .moderated import class_means, moderated_test
from .negative_binomial import CountTest, likelihood_ratio_test

DifferentialTest: TypeAlias = Literal["negative_binomial", "voom", "moderated", "moderated_arcsine"]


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


def differential_test(
    values: Array,
    classes: Array,
    test: DifferentialTest,
    context: Context,
    ids: Array | None = None,
) -> Comparison:
    """Test each feature for a difference between the samples' classes."""
    y = np.unique(classes, return_inverse=True)[1]
    if len(y) <= y.max() + 1:
        raise UserError(
            "With one sample a class, a difference cannot be told from chance. Add replicates."
        )
    blocks = feature_blocks(values)
    if test == "moderated":
        return Comparison(*moderated_test(((values[:, b], 1.0) for b in blocks), y))
    if test == "moderated_arcsine":
        statistic, p_values, _ = moderated_test(((_angles(values[:, b]), 1.0) for b in blocks), y)
        return Comparison(statistic, p_values, class_means(values, y))
    totals = library_sizes(values, ids)
    refuse_logarithms(values)
    sizes = Tmm.of(values, totals, context).sizes
    if test == "voom":
        trend = mean_variance(values, sizes, y)
        logs = ((voom_log_cpm(values[:, b], sizes[:, None]), trend.weights(b)) for b in blocks)
        return Comparison(*moderated_test(logs, y), sizes)
    fit = likelihood_ratio_test(values, sizes, y, context)
    return Comparison(fit.ratio, fit.p_values, fit.means, sizes, fit)


def _angles(proportions: Array) -> Array:
    """A proportion varies least near 0 and 1. Unlike the logit, this evens that out and is finite
    at both ends."""
    known = np.where(np.isfinite(proportions), proportions, np.nan)
    return np.asarray(np.arcsin(np.sqrt(np.clip(known, 0, 1))))


def false_discovery_rates(p_values: Array, families: Array | None = None) -> Array:
    """Benjamini and Hochberg's adjustment, within each family of features if there are any."""
    families = np.zeros(len(p_values), int) if families is None else families
    rates = np.empty(len(p_values))
    for family in np.unique(families):
        rates[families == family] = false_discovery_control(p_values[families == family])
    return rates
