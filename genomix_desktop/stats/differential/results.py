"""What any test of a design says about each feature."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from ...api import Array


@dataclass(frozen=True, eq=False)
class Tests:
    statistic: Array
    """F, or the likelihood ratio, of all the tested terms together."""
    p_values: Array
    effects: Array
    """Contrasts × features; for counts as log2. Without contrasts, a row for each tested term."""
    t: Array | None
    """Of each effect; for counts, the signed root of its own test's statistic."""
    freedom: Array | float
    """Of t."""

    @cached_property
    def order(self) -> Array:
        """The features, most significant first. The statistic parts p-values that round to 0."""
        return np.lexsort((-self.statistic, self.p_values))

    def contrast_p_values(self, threshold: float = 0.0) -> Array:
        """Contrasts × features: whether each effect is beyond the threshold, either way.

        After McCarthy and Smyth, "Testing significance relative to a fold-change threshold is a
        TREAT". Dropping small effects after a test of no effect would not control the error rate.
        """
        assert self.t is not None
        t, size = np.abs(self.t), np.nan_to_num(np.abs(self.effects))
        margin = np.divide(threshold * t, size, out=np.zeros(t.shape), where=size > 0)
        p_values = special.stdtr(self.freedom, margin - t)
        return np.asarray(
            p_values + (special.stdtr(self.freedom, -margin - t) if threshold else p_values)
        )


@dataclass(frozen=True, eq=False)
class Dispersions:
    """Of the negative binomial tests."""

    abundance: Array
    """Each gene's mean log2 counts per million."""
    common: float
    trended: Array
    dispersion: Array
