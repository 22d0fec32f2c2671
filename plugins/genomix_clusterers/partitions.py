"""What the clusterers that are given a number of clusters have in common."""

import numpy as np

from genomix_desktop.api import Array, UserError, count
from genomix_desktop.stats import largest_first


def need_samples(who: str, clusters: int, samples: int) -> None:
    if clusters > samples:
        raise UserError(
            f"{who} cannot make {clusters} clusters of {count(samples, 'sample')}. Ask for fewer."
        )


def by_size(clusters: Array, centres: Array) -> tuple[Array, Array]:
    """Both renumbered from the largest cluster. A centre that drew no sample is dropped."""
    renumbered = largest_first(clusters)[clusters]
    _, examples = np.unique(renumbered, return_index=True)
    return renumbered, centres[clusters[examples]]
