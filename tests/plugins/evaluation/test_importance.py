import numpy as np
import pytest

from genomix_desktop.api import Choice, Dataset
from genomix_desktop.testing import origin
from tests.simulated_classes import shifted
from tests.support import node, noise, result_of


def ranking(model, **params):
    return result_of(node("importance", {"folds": 3, **params}, model=model)).tables["importance"]


@pytest.mark.parametrize("before", ["scale", "pca", "lda"])
def test_the_planted_features_come_first_under_their_own_names(before):
    table = ranking(node("svm", data=node(before, data=shifted(90, 10, gap=3))))
    assert set(table["feature"][:2]) == {"F1", "F2"}
    assert table["importance"][1] > 3 * table["importance"][2]


def test_features_that_only_act_together_are_found():
    values = np.random.default_rng(0).normal(size=(240, 5))
    data = Dataset.of(values, values[:, 1] * values[:, 3] > 0)
    assert set(ranking(node("random_forest", data=data))["feature"][:2]) == {"F2", "F4"}


def test_a_word_is_named_for_sequences():
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list("ACGT"), 50)) + "AAAAAAAAAAAA" * (i % 2) for i in range(40)]
    encoded = node("kmers", data=Dataset.of(texts, np.arange(40) % 2, "dna"))
    assert ranking(node("random_forest", data=encoded))["feature"][0] == "AAA"


def test_a_wide_table_is_screened_and_a_vote_is_followed_down_each_branch():
    data = origin(shifted(60, 1000, gap=4))
    members = [node("logistic", data=data), node("logistic", id="l", data=node("lda", data=data))]
    assert set(ranking(node("vote", members=members), features=20)["feature"][:2]) == {"F1", "F2"}


def test_twin_steps_rank_as_one_shared_step_does():
    data = origin(shifted(60, 6, gap=3))

    def voted(first, second):
        scales = {id: node("scale", id=id, data=data) for id in (first, second)}
        members = [node("logistic", data=scales[first]), node("knn", data=scales[second])]
        return list(ranking(node("vote", members=members))["importance"])

    assert voted("one", "other") == voted("one", "one")


def test_a_member_that_searches_a_step_before_it_is_followed_there():
    scaled = node("scale", ranges={"method": Choice(("min-max",))}, data=shifted(60, 6, gap=3))
    members = [node("logistic", data=scaled, optimizer=node("grid"))]
    assert ranking(node("vote", members=members))["importance"][0] > 0.05


def test_a_clustering_leans_on_the_features_that_part_it():
    table = ranking(node("kmeans", {"clusters": 2}, data=shifted(gap=6)))
    assert set(table["feature"][:2]) == {"F1", "F2"}


def test_a_ranking_on_noise_is_doubted():
    result = result_of(node("importance", model=node("logistic", data=noise(features=30))))
    assert result.tone == "doubt" and "may be noise" in result.finding
