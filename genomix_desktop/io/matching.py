"""One data set's values, under another's features."""

import numpy as np
import pandas as pd

from ..api import Array, Dataset

_ALLELES = ["counted_allele", "other_allele"]


def values_for(data: Dataset, features: pd.DataFrame) -> Array:
    """A copy of the values of these features, matched by id. NaN where the data lacks one."""
    columns = data.features.index.get_indexer(features.index)
    values = data.values.take(columns, axis=1)
    if {*_ALLELES} <= {*features} & {*data.features}:
        # Each file of genotypes counts its own minor allele.
        ours, theirs = features[_ALLELES], data.features[_ALLELES].reindex(features.index)
        swapped = theirs.astype(object).eq(ours[_ALLELES[::-1]].to_numpy(object)).any(axis=1)
        values = np.where(swapped.to_numpy(), 2 - values, values)
    values[:, columns < 0] = np.nan
    return values
