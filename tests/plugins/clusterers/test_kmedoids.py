import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

from genomix_clusterers.kmedoids.model import KMedoids
from genomix_desktop.api import Dataset
from tests.support import node, result_of


def test_iris_has_the_medoids_that_r_finds():
    result = result_of(node("kmedoids", {"clusters": 3}, data=Dataset.of(load_iris().data)))
    # cluster::pam(iris[, 1:4], 3)
    assert set(result.tables["medoids"]["sample"]) == {"S8", "S79", "S113"}
    assert result.figures["total_distance"] == pytest.approx(98.13115, abs=1e-5)


@given(
    st.integers(0, 10_000),
    st.integers(2, 5),
    st.sampled_from(["euclidean", "manhattan", "correlation"]),
)
def test_no_single_swap_would_help(seed, k, distance):
    values = np.random.default_rng(seed).normal(size=(20, 4))
    model = KMedoids(k, distance, starts=1, random_state=seed).fit(values)
    apart = cdist(values, values, distance.replace("manhattan", "cityblock"))
    assert model.total_distance_ == pytest.approx(apart[model.medoids_].min(axis=0).sum())
    assert list(model.predict(values)) == list(apart[model.medoids_].argmin(axis=0))
    for leaving in range(k):
        rest = apart[np.delete(model.medoids_, leaving)].min(axis=0)
        assert np.minimum(rest, apart).sum(axis=1).min() >= model.total_distance_ - 1e-6


def test_many_samples_are_drawn_from_and_all_get_a_cluster():
    values, truth = make_blobs(400, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    step = node("kmedoids", {"clusters": 3, "most_samples": 50}, data=Dataset.of(values))
    result = result_of(step)
    assert adjusted_rand_score(truth, result.tables["samples"]["cluster"]) == 1
    assert "50 of the 400 samples" in result.notes[0]


@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "correlation"])
def test_copies_and_constant_rows_end_with_a_valid_partition(distance):
    values = np.array([[1.0, 1, 1], [0, 1, 5]]).repeat(4, axis=0)
    labels = KMedoids(4, distance).fit(values).labels_
    assert list(labels) in ([0] * 4 + [1] * 4, [1] * 4 + [0] * 4)
