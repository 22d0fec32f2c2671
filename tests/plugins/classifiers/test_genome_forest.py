from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from genomix_classifiers.c50.model import C50
from genomix_classifiers.genome_forest.chromosomes import group_features
from genomix_classifiers.genome_forest.nearby import nearby_genes
from genomix_classifiers.genome_forest.voting import (
    RANKINGS,
    WEIGHINGS,
    HeldOutVotes,
    winning_class,
)
from genomix_desktop.api import Dataset, UserError
from genomix_desktop.learning.replay import Training
from genomix_desktop.testing import sample_data
from genomix_templates.examples.planted_markers import expression, methylation
from tests.support import context, load, node, noise, registry, result_of, template

PEERS = {
    "f1": metrics.f1_score,
    "accuracy": metrics.accuracy_score,
    "sensitivity": metrics.recall_score,
    "specificity": lambda y, votes: metrics.recall_score(y, votes, pos_label=0),
    "precision": metrics.precision_score,
    "mcc": metrics.matthews_corrcoef,
    "auc": metrics.roc_auc_score,
}
FEW_FOLDS = {"result": {"folds": 3}, "forest": {"ranking_folds": 3}}


def on_chromosomes(data, number):
    names = (np.arange(len(data.features)) % number + 1).astype(str)
    return replace(data, features=data.features.assign(chromosome=names))


def fitted(step):
    return Training.on([step], context()).fit(step).estimator


def test_all_1288_combinations_follow_the_papers_formulas():
    rng = np.random.default_rng(0)
    y = (np.arange(38) < 16).astype(int)
    votes = np.where(rng.random((23, 38)) < rng.uniform(0.5, 0.8, (23, 1)), y, 1 - y)
    held_out = HeldOutVotes(votes, y, 2, 1)
    scores = held_out.rule_scores(RANKINGS, WEIGHINGS, "accuracy")
    assert scores.size == 1288
    measured = {name: np.array([peer(y, tree) for tree in votes]) for name, peer in PEERS.items()}
    measured["voting"] = np.ones(23)
    for (ranking, weighing, last), score in np.ndenumerate(scores):
        order = held_out.order(RANKINGS[ranking])
        assert (np.diff(measured[RANKINGS[ranking]][order]) < 1e-9).all()
        best = order[: last + 1]
        weights = np.maximum(measured[WEIGHINGS[weighing]][best], 1e-6)
        positive = weights @ votes[best] >= weights @ (1 - votes[best]) - 1e-10
        assert score == pytest.approx((positive == y).mean())


def test_a_tie_goes_to_the_positive_class_if_it_is_tied():
    support = np.array([[0.1 + 0.2, 0.3, 0], [0.5, 0, 0.5], [0.6, 0.4, 0]])
    assert list(winning_class(support, favoured=1)) == [1, 0, 0]


def test_ranking_votes_are_those_of_trees_that_never_saw_the_sample():
    data = on_chromosomes(noise(samples=12, features=20), 2)
    votes = fitted(node("genome_forest", data=data)).grown.held_out.votes
    for (tree, row), vote in np.ndenumerate(votes):
        values, others = data.values[:, tree::2], np.arange(12) != row
        assert C50().fit(values[others], data.y[others]).predict(values[[row]]) == [vote]


def test_ranking_votes_refit_a_step_that_chose_features_by_label():
    right = []
    for seed in range(4):
        data = on_chromosomes(noise(seed, 30, 3000), 3)
        chosen = node("select_features", {"by": "f_test", "keep": 9}, data=data)
        held_out = fitted(node("genome_forest", data=chosen)).grown.held_out
        right.append((held_out.votes == held_out.y).mean())
    # With the features chosen once on all samples, about 0.7 of the votes are right.
    assert np.mean(right) < 0.6


def test_searching_every_combination_scores_chance_on_noise():
    params = {"rank_by": "best", "weigh_by": "best", "ranking_folds": 3}
    scores, doubted = [], 0
    for seed in range(5):
        forest = node("genome_forest", params, data=on_chromosomes(noise(seed, 38, 230), 23))
        result = result_of(node("evaluate", {"folds": 3}, models=forest))
        scores.append(result.figures["balanced_accuracy"])
        doubted += "may be noise" in result.finding
    assert np.mean(scores) < 0.6
    assert doubted >= 4


@pytest.mark.parametrize("example", [expression, methylation])
def test_template_recovers_the_planted_markers_with_their_direction(example):
    data = example(np.random.default_rng(0), 600)
    result = result_of(template("genome-forest", data, FEW_FOLDS)["result"])
    markers = result.tables["markers"]
    planted = data.features["planted"][markers["feature"][:8]]
    assert result.figures["accuracy"] >= 0.9
    assert (planted != 0).all()
    assert list(markers["higher_in"][:8]) == list(np.where(planted > 0, "case", "control"))
    assert markers["folds"].max() == 3
    assert list(result.tables["samples"]["sample"]) == list(data.ids)
    assert "on Y" in result.notes[-1]


def test_three_classes_and_any_grouping_of_features():
    y = np.arange(45) % 3
    values = noise(0, 45, 12).values + 5 * np.outer(y, np.arange(12) < 4)
    data = Dataset.of(values, y)
    data = replace(data, features=data.features.assign(pathway=list("WXYZ") * 3))
    result = result_of(template("genome-forest", data, FEW_FOLDS)["result"])
    assert result.figures["accuracy"] > 0.9
    assert list(result.tables["trees"]["pathway"]) == list("WXYZ")


def test_template_normalises_by_quantile_unless_all_genes_code_for_protein():
    data = sample_data("counts")
    for biotypes, method in (
        ("protein_coding", "voom"),
        (["lncRNA", "protein_coding"] * 6, "quantile"),
    ):
        steps = template(
            "genome-forest", replace(data, features=data.features.assign(biotype=biotypes))
        )
        assert result_of(steps["normalise"]).figures["method"] == method


def test_six_experiments_are_compared_on_the_same_folds():
    steps = template(
        "genome-forest-experiments", sample_data("counts", 16), {"result": {"folds": 2}}
    )
    assert sum(step.supervised for step in steps.values() if step.spec.gives == "data") == 4
    assert len(result_of(steps["result"]).tables["models"]) == 8


def test_without_chromosomes_the_remedy_is_named():
    assert "annotation" in registry().templates["genome-forest"].lacks(noise().about())
    with pytest.raises(UserError, match="annotation"):
        result_of(node("genome_forest", data=noise(features=5)))


def test_y_mitochondrial_and_unplaced_features_are_left_out_in_any_organism():
    kept = ["2", "2L", "10", "X", "XVI", "Z", "NC_000001.11", "LG4"]
    gone = ["Y", "chrY", "MT", "Mito", None, "Un_gl000220", "KI270728.1", "CHR_HSCHR6_MHC_COX_CTG1"]
    features = pd.DataFrame({"chromosome": kept + gone})
    found = group_features(features, "chromosome", False)
    assert sorted(found.columns) == sorted(kept)
    assert found.left_out == {"on Y": 2, "mitochondrial": 2, "unplaced": 4}
    assert len(group_features(features, "chromosome", True).columns["unplaced"]) == 4


@given(st.integers(0, 999), st.integers(3, 9), st.integers(1, 3), st.integers(2, 3))
def test_tiny_and_constant_tables_give_a_result(seed, samples, features, classes):
    values = np.random.default_rng(seed).integers(0, 2, (samples, features)).astype(float)
    values[:2, 0] = 0, 1
    data = on_chromosomes(Dataset.of(values, np.arange(samples) % classes), 2)
    step = node("genome_forest", data=data)
    assert result_of(step).figures["trees"] == min(2, features)
    np.testing.assert_allclose(fitted(step).predict_proba(np.arange(samples)).sum(axis=1), 1)


def test_a_region_is_placed_along_the_strand_of_each_gene_in_reach():
    regions = pd.DataFrame({"chromosome": ["1"], "start": 20_001, "end": 21_000}, ["w"])
    rows = {
        "inside": ("1", 21_000, 30_000, "+"),
        "starts after": ("1", 31_000, 40_000, "+"),
        "ends after": ("1", 22_000, 23_000, "-"),
        "ends before": ("1", 15_000, 18_001, "+"),
        "starts before": ("1", 15_000, 17_001, "-"),
        "too far": ("1", 31_001, 40_000, "+"),
        "elsewhere": ("2", 20_001, 21_000, "+"),
    }
    genes = pd.DataFrame(rows.values(), rows, ["chromosome", "start", "end", "strand"])
    near = nearby_genes(regions, genes.assign(symbol="", biotype=""), 10_000)
    assert near[["gene", "position", "distance"]].to_numpy().tolist() == [
        ["inside", "overlapping", 0],
        ["ends after", "downstream", 1000],
        ["ends before", "downstream", 2000],
        ["starts before", "upstream", 3000],
        ["starts after", "upstream", 10_000],
    ]


@pytest.mark.parametrize("dropped_together", [False, True])
def test_marker_regions_from_files_get_their_nearest_gene(tmp_path, dropped_together):
    data = methylation(np.random.default_rng(0), 200)
    pd.DataFrame(data.values.T.astype(int), data.features.index, data.ids).to_csv(
        tmp_path / "w.csv"
    )
    data.samples.to_csv(tmp_path / "s.csv", index_label="sample")
    genes = data.features.assign(start=lambda f: f["end"] + 500, end=lambda f: f["end"] + 900)
    genes = genes.assign(symbol=[f"G{n}" for n in range(200)], strand="+", biotype="lncRNA")
    genes.drop(columns="planted").set_axis(genes["symbol"] + "id").to_csv(
        tmp_path / "g.csv", index_label="gene_id"
    )
    windows, sheet, annotation = (str(tmp_path / f"{name}.csv") for name in "wsg")
    if dropped_together:
        loaded = load(windows, sheet, annotation)
    else:
        loaded = load(windows, samples=sheet, annotation=annotation)
    markers = result_of(template("genome-forest", loaded, FEW_FOLDS)["forest"]).tables["markers"]
    assert list(markers["symbol"]) == list(genes["symbol"][markers["feature"]])
    assert {*markers["position"], *markers["distance"]} == {"upstream", 500}


def test_oestrogen_receptor_status_is_predicted_with_esr1_among_the_markers(shared):
    data = load(
        shared / "data/rnaseq/brca_er_counts.tsv.gz",
        samples=str(shared / "data/rnaseq/brca_er_samples.csv"),
        annotation=str(shared / "data/annotation/grch38_ensembl100_genes.tsv.gz"),
        label="ER",
    )
    changes = {"result": {"folds": 5}, "forest": {"ranking_folds": 5}}
    result = result_of(template("genome-forest", data, changes)["result"])
    assert result.figures["accuracy"] >= 0.85
    assert "ESR1" in result.tables["markers"]["symbol"][:10]


def test_markers_come_with_a_separate_test_set_too():
    data = expression(np.random.default_rng(0), 600)
    forest = template("genome-forest", data.take(np.arange(26)), FEW_FOLDS)["forest"]
    result = result_of(node("evaluate", models=forest, test=data.take(np.arange(26, 38))))
    assert result.figures["samples_tested"] == 12
    assert result.tables["markers"]["name"][0].startswith(("UP", "DOWN"))


def test_unlabelled_samples_are_passed_over():
    data = expression(np.random.default_rng(0), 300)
    data = replace(data, samples=data.samples.mask((np.arange(38) % 7 == 0)[:, None]))
    assert result_of(template("genome-forest", data, FEW_FOLDS)["result"]).figures["accuracy"] > 0.9
    assert result_of(template("differential-genes", data)["result"]).figures["samples"] == 32
