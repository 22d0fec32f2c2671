"""Taking logarithms."""

from typing import Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin

from genomix_desktop.api import Array, UserError

from ..base import AllowsMissing, as_matrix

_LOGARITHMS = {"log2": np.log2, "log10": np.log10, "ln": np.log}


class LogTransform(OneToOneFeatureMixin, AllowsMissing):
    """Missing values stay missing."""

    def __init__(self, logarithm: str = "log2", offset: float = 1.0) -> None:
        self.logarithm, self.offset = logarithm, offset

    def fit(self, values: Array, y: object = None) -> Self:
        self.n_features_in_ = values.shape[1]
        return self

    def transform(self, values: Array) -> Array:
        values = as_matrix(values)
        shifted: Array = values + self.offset
        least = float(values.min(where=np.isfinite(values), initial=np.inf))
        if least + self.offset <= 0:
            doubt = " Negative values often mean that the data is on a log scale already."
            raise UserError(
                f"The smallest value is {least:g}, and only a positive number has a logarithm. "
                f"Raise the pseudocount above {abs(least):g}.{doubt if least < 0 else ''}"
            )
        with np.errstate(invalid="ignore"):
            _LOGARITHMS[self.logarithm](shifted, out=shifted)
        return shifted
