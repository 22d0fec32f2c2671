"""Groups of samples: those joined by any chain of equal keys or given pairs."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..api import Array


def linked(keys: Sequence[Array], pairs: Sequence[Array] = ()) -> Array:
    """One number for each sample, shared through any equal key or any pair (two rows of places)."""
    first, second = np.hstack([*map(_equal, keys), *pairs])
    graph = sparse.coo_array((np.ones(len(first), bool), (first, second)), (len(keys[0]),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1])


def own_if_unknown(codes: Array) -> Array:
    """Codes in which each missing one, -1, equals no other."""
    return np.where(codes < 0, -1 - np.arange(len(codes)), codes)


def _equal(keys: Array) -> Array:
    """Pairs that link each sample to the first with the same key."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.stack([np.arange(len(keys)), first[inverse]])
