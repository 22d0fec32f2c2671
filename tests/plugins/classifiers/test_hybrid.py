import numpy as np
import pytest
from pytest import approx
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from genomix_classifiers.logistic.model import Logistic
from genomix_desktop.api import Dataset, UserError
from genomix_desktop.testing import origin
from tests.simulated_classes import fitted, opposite_rules, shifted
from tests.support import node, result_of


def hybrid_of(data, params=None, member="logistic", **wires):
    data = origin(data)
    return node("hybrid", params, data=data, members=[node(member, data=data, **wires)])


@pytest.mark.parametrize("voting", ["soft", "hard"])
def test_a_vote_is_scikit_learns(voting):
    data = shifted(80, gap=1)
    source = origin(data)
    members = [node("knn", {"neighbours": k}, data=source) for k in (3, 7)]
    vote = node("vote", {"voting": voting}, members=[*members, node("logistic", data=source)])
    peers = [("a", KNeighborsClassifier(3)), ("b", KNeighborsClassifier(7))]
    peer = VotingClassifier([*peers, ("c", LogisticRegression())], voting=voting)
    expected = peer.fit(scale(data.values), data.y).predict(scale(data.values))
    assert fitted(vote).predict(np.arange(80)).tolist() == expected.tolist()


def test_subgroups_with_opposite_rules_gain_a_tenth():
    hybrid = hybrid_of(opposite_rules(), {"most_subgroups": 3})
    result = result_of(node("evaluate", {"folds": 3}, models=[*hybrid.inputs["members"], hybrid]))
    figures = result.figures
    assert figures["hybrid.balanced_accuracy"] > figures["logistic.balanced_accuracy"] + 0.1
    assert figures["chosen_model"] == "Hybrid"
    assert "Hybrid scores best" in result.finding
    assert result.tables["subgroups"]["held-out samples routed here"].sum() == 600


def test_the_subgroups_shown_are_the_planted_ones():
    data = opposite_rules()
    result = result_of(hybrid_of(data, {"subgroups": 2}))
    assert ((result.tables["samples"]["subgroup"] == 2) == (data.values[:, 0] > 0)).mean() > 0.95
    assert result.tables["subgroups"]["class case"].sum() == (data.y == 1).sum()


def test_without_subgroups_hybrid_is_the_plain_vote_and_the_finding_says_so():
    hybrid = hybrid_of(shifted(150), {"most_subgroups": 3})
    result = result_of(node("evaluate", {"folds": 3}, models=[hybrid, *hybrid.inputs["members"]]))
    assert "plain vote, with no subgroups, in 3 of 3 folds" in result.finding
    assert "The simplest, Logistic regression, is as good as any" in result.finding


def test_a_subgroup_of_one_class_predicts_that_class():
    data = shifted(80, gap=9)
    hybrid = hybrid_of(data, {"subgroups": 2})
    assert set(result_of(hybrid).tables["subgroups"]["decided by"]) == {"its only class"}
    assert fitted(hybrid).predict(np.arange(80)).tolist() == data.y.tolist()


@pytest.mark.parametrize("samples", [4, 25, 45])
def test_subgroups_too_small_to_learn_from_are_merged(samples):
    sizes = result_of(hybrid_of(shifted(samples, classes=3), {"subgroups": 8})).tables["subgroups"]
    assert sizes["training samples"].sum() == samples
    assert sizes["training samples"].min() >= min(10, samples)


@pytest.mark.parametrize(("samples", "searches"), [(100, 1), (400, 2)])
def test_only_large_subgroups_are_tuned_for_themselves(samples, searches, monkeypatch):
    from genomix_desktop.learning import replay

    sizes, search = [], replay.search
    monkeypatch.setattr(replay, "search", lambda s, t: sizes.append(len(t.rows)) or search(s, t))
    grid = node("grid", {"points": 2})
    hybrid = hybrid_of(opposite_rules(samples=samples), {"subgroups": 2}, optimizer=grid)
    fitted(hybrid).predict(np.arange(samples))
    assert (len(sizes), sum(sizes)) == (searches, samples)


def test_sequences_on_the_routing_input_are_refused():
    data = origin(Dataset.of(["ACGTA", "AAACC", "GGGTT", "CCCAT"], [0, 1, 0, 1], "dna"))
    member = node("logistic", data=node("kmers", data=data))
    with pytest.raises(UserError, match="Hybrid needs numbers"):
        result_of(node("hybrid", data=data, members=[member]))


def test_each_combination_scores_as_the_vote_or_hybrid_of_those_members():
    data = origin(opposite_rules(samples=150))
    members = [node(type, data=data) for type in ("svm", "logistic", "knn")]
    rivals = [
        node("combinations", {"most_subgroups": 2}, data=data, members=members),
        node("vote", members=members[1:]),
        node("hybrid", {"subgroups": 2}, data=data, members=members[1:]),
    ]
    result = result_of(node("evaluate", {"folds": 3}, models=rivals))
    table, figures = result.tables["combinations"], result.figures
    row = table["combination"].tolist().index("LR+KNN")
    assert table["balanced accuracy, plain"][row] == approx(figures["vote.balanced_accuracy"])
    assert table["balanced accuracy, hybrid"][row] == approx(figures["hybrid.balanced_accuracy"])
    assert len(result.tables["plain_against_hybrid"]) == 7


def test_five_members_make_31_combinations_from_one_fit_each(monkeypatch):
    fits, fit = [], Logistic.fit
    monkeypatch.setattr(Logistic, "fit", lambda *args, **more: fits.append(1) or fit(*args, **more))
    data = origin(shifted(30))
    members = [node(t, data=data) for t in ("svm", "random_forest", "logistic", "knn", "mlp")]
    every = node("combinations", {"hybrid": False}, data=data, members=members)
    table = result_of(node("evaluate", {"folds": 2}, models=[every])).tables["combinations"]
    assert np.bincount(table["members"]).tolist() == [0, 5, 10, 10, 5, 1]
    assert len(fits) == 2 * (1 + 3)  # In each fold: once, and in three inner folds.
