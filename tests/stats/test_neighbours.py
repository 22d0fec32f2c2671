import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors

from genomix_desktop.stats.neighbours import nearest_neighbours


@given(st.integers(0, 1000), st.sampled_from([1, 3, 40]))
def test_nearest_neighbours_are_scikit_learns(seed, features):
    known, new = np.random.default_rng(seed).normal(1e6, size=(2, 30, features))
    peer = NearestNeighbors(algorithm="kd_tree").fit(known)
    assert np.array_equal(
        nearest_neighbours(known, new), peer.kneighbors(new, return_distance=False)
    )
