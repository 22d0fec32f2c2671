"""An optimizer wired into a chain."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs

from genomix_desktop.api import Choice, Dataset, Range, UserError
from genomix_desktop.learning.space import Space, Trial
from genomix_desktop.learning.trials import Search
from tests.support import node, result_of

OPTIMIZERS = {
    "grid": {"points": 5},
    **{id: {"trials": 5} for id in ("random_search", "bayesian", "smac", "hyperband")},
}
RANGES = {
    "kmeans": {"clusters": Range(2, 6)},
    "gaussian_mixture": {"clusters": Range(2, 6)},
    "hierarchical": {"clusters": Range(2, 6)},
    "dbscan": {"core_share": Range(0.7, 1)},
}
VALUES, GROUPS = make_blobs(60, centers=8 * np.eye(3), random_state=0)


@pytest.mark.parametrize("method", RANGES)
@pytest.mark.parametrize("id", OPTIMIZERS)
def test_any_optimizer_finds_three_groups_with_any_clusterer(id, method):
    optimizer = node(id, OPTIMIZERS[id])
    chain = node(method, None, RANGES[method], data=Dataset.of(VALUES), optimizer=optimizer)
    assert result_of(chain).figures["clusters"] == 3


@pytest.mark.parametrize("id", OPTIMIZERS)
def test_any_optimizer_searches_a_classifier_and_the_ranges_before_it(id):
    pca = node("pca", None, {"components": Range(1, 3)}, data=Dataset.of(VALUES, GROUPS))
    chain = node("logistic", None, {}, data=pca, optimizer=node(id, OPTIMIZERS[id]))
    result = result_of(chain)
    assert result.chosen["pca.components"] > 1
    assert result.tables["trials"]["search balanced accuracy"].max() == pytest.approx(1, abs=1e-3)


def test_a_failed_or_partial_trial_never_wins_even_against_a_negative_score():
    trials = (
        Trial({"k": 1}, 1, None, "broke"),
        Trial({"k": 2}, 0.5, 9.0),
        Trial({"k": 3}, 1, -4.0),
    )
    assert Search(Space(()), trials, "score").best.config == {"k": 3}


@pytest.mark.parametrize("id", OPTIMIZERS)
def test_a_search_goes_on_past_failures_and_says_why_they_failed(id):
    ranges, data = {"clusters": Choice((500, 600, 3, 700))}, Dataset.of(VALUES)
    result = result_of(node("kmeans", None, ranges, data=data, optimizer=node(id)))
    assert result.chosen == {"kmeans.clusters": 3}
    assert any("cannot make 500 clusters" in text for text in result.tables["trials"]["problem"])


def test_a_search_in_which_every_trial_fails_gives_the_reason():
    ranges, data = {"core_share": Range(0.01, 0.03)}, Dataset.of(VALUES)
    with pytest.raises(UserError, match="most of the samples are noise"):
        result_of(node("dbscan", None, ranges, data=data, optimizer=node("smac", {"trials": 6})))


def test_a_conditional_setting_is_searched_only_where_it_applies():
    ranges = {"cut": Choice(("count", "share_of_height")), "clusters": Range(2, 4)}
    ranges |= {"height": Range(0.3, 0.9), "distance": Range(1, 2)}
    grid = node("grid", {"points": 4})
    chain = node("hierarchical", None, ranges, data=Dataset.of(VALUES), optimizer=grid)
    trials = result_of(chain).tables["trials"]
    by_count = trials["Hierarchical · cut the tree by"] == "count"
    assert (by_count.sum(), len(trials)) == (3, 3 + 4)
    assert np.array_equal(np.isnan(trials["Hierarchical · share of height"]), by_count)
