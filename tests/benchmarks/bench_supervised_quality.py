"""Held-out balanced accuracy of the two classifying templates, as means over seeds."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import RidgeClassifierCV
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genomix_desktop.learning.replay import Training
from genomix_desktop.testing import origin
from tests.benchmarks.harness import DATA, Row
from tests.simulated_classes import opposite_rules
from tests.support import context, load, node, result_of, run, template

SEEDS, FEW_SEEDS, SHUFFLES = range(10), range(3), range(20)
TABLES = {
    "BRCA ER": (
        "rnaseq/brca_er_counts.tsv.gz",
        {"samples": str(DATA / "rnaseq/brca_er_samples.csv"), "label": "ER"},
        SEEDS,
    ),
    "Song2020": ("radiomics/Song2020.csv.gz", {"label": "Target"}, SEEDS),
    "METABRIC": ("breast/metabric_zscores.csv.gz", {"label": "pam50_claudin_subtype"}, FEW_SEEDS),
}
SEQUENCES = {"m1A_DNA_sequences.txt": FEW_SEEDS, "human_gene_families.tsv.gz": FEW_SEEDS}


def over(seeds):
    return f"seeds {seeds[0]}-{seeds[-1]}"


def ridge(prepared, samples, shared):
    """With balanced classes and its penalty tuned, on the template's folds and preparation."""
    everyone = Training.on([prepared], shared)
    y, predicted = everyone.samples.y, np.empty(len(samples), int)
    for fold in np.unique(samples["fold"]):
        train, test = (np.flatnonzero((samples["fold"] == fold) == held) for held in (False, True))
        fitted = everyone.subset(train).fit(prepared)
        peer = RidgeClassifierCV(np.logspace(-1, 5, 13), class_weight="balanced")
        model = make_pipeline(StandardScaler(), peer).fit(fitted.transform(train).values, y[train])
        predicted[test] = model.predict(fitted.transform(test).values)
    return balanced_accuracy_score(y, predicted)


def against_ridge(name):
    file, settings, seeds = TABLES[name]
    steps, scores = template("compare-classifiers", load(DATA / file, **settings)), []
    for seed in seeds:
        shared = context(seed)
        result = run(steps["result"], shared).result()
        peer = ridge(steps["logistic"].source, result.tables["samples"], shared)
        scores.append((result.figures["balanced_accuracy"], peer))
    ours, theirs = np.mean(scores, axis=0)
    return Row(f"compare-classifiers, {name}, {over(seeds)}", ours, "", "ridge", theirs, "≥ −0.02")


def hybrid_and_vote(hybrid, seed):
    vote = node("vote", members=hybrid.inputs["members"])
    figures = result_of(node("evaluate", {"folds": 5}, models=[hybrid, vote]), seed).figures
    return figures["hybrid.balanced_accuracy"], figures["vote.balanced_accuracy"]


def on_opposite_rules():
    scores = []
    for seed in SEEDS:
        data = origin(opposite_rules(seed))
        hybrid = node("hybrid", data=data, members=[node("logistic", data=data)])
        scores.append(hybrid_and_vote(hybrid, seed))
    ours, plain = np.mean(scores, axis=0)
    return Row(f"Hybrid, opposite rules, {over(SEEDS)}", ours, "", "logistic", plain, "≥ +0.10")


def on_sequences(file):
    hybrid, seeds = (
        template("hybrid-classifier", load(DATA / "dna" / file))["hybrid"],
        SEQUENCES[file],
    )
    ours, plain = np.mean([hybrid_and_vote(hybrid, seed) for seed in seeds], axis=0)
    return Row(f"Hybrid, {file}, {over(seeds)}", ours, "", "plain vote", plain, "≥ −0.01")


def on_random_labels(name):
    genes, scores = load(DATA / "dna/human_gene_families.tsv.gz").data(), []
    genes = genes.take(np.sort(np.random.default_rng(0).choice(len(genes), 162, replace=False)))
    for seed in SHUFFLES:
        labels = np.random.default_rng(seed).permutation(["a", "b"] * 81)
        data = replace(genes, samples=genes.samples.assign(coin=labels), label="coin")
        scores.append(result_of(template(name, data)["result"], seed).figures["balanced_accuracy"])
    return Row(
        f"{name}, 162 real genes, 20 random labellings", np.mean(scores), "", target="≤ 0.55"
    )


def measure():
    yield on_opposite_rules()
    yield from map(on_sequences, SEQUENCES)
    yield from map(against_ridge, TABLES)
    yield from map(on_random_labels, ("compare-classifiers", "hybrid-classifier"))
