"""The clusters that a result reports."""

import numpy as np
import pandas as pd

from genomix_desktop.api import Array, Result
from genomix_desktop.learning import Training


def reported_clusters(result: Result, training: Training) -> Array:
    """Each training row's cluster, from 0. Noise, and a row that is not reported, is -1."""
    table = result.tables.get("samples")
    if table is None or not {"sample", "cluster"} <= set(table.columns):
        return np.full(len(training.rows), -1)
    places = pd.Index(table["sample"]).get_indexer(pd.Index(training.samples.ids))
    return np.asarray(np.append(table["cluster"].astype(int) - 1, -1)[places])
