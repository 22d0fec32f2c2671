"""GenomeForest's held-out accuracy on real tumours, on shuffled labels and on planted markers."""

from dataclasses import replace

import numpy as np

from genomix_templates.examples.planted_markers import expression, methylation
from tests.benchmarks.harness import DATA, Row
from tests.support import load, result_of, template

SEEDS, SHUFFLES = range(10), range(20)
FEW_GENES = 600
EVERY_COMBINATION = {"forest": {"rank_by": "best", "weigh_by": "best"}, "result": {"folds": 5}}


def tumours(name, label):
    return load(
        DATA / f"rnaseq/{name}_counts.tsv.gz",
        samples=str(DATA / f"rnaseq/{name}_samples.csv"),
        annotation=str(DATA / "annotation/grch38_ensembl100_genes.tsv.gz"),
        label=label,
    )


def run(data, seed, changes=None):
    return result_of(template("genome-forest", data, changes)["result"], seed)


def shuffled(data, seed):
    """As in the paper's size: 38 samples, 16 of them called positive at random."""
    rng = np.random.default_rng(seed)
    part = data.take(np.sort(rng.choice(len(data), 38, replace=False)))
    labels = np.where(rng.permutation(38) < 16, "Positive", "Negative")
    return replace(part, samples=part.samples.assign(ER=labels))


def fewer_genes(data, seed):
    kept = np.sort(np.random.default_rng(seed).choice(len(data.features), FEW_GENES, replace=False))
    return data.with_values(data.values[:, kept], data.features.take(kept), data.kind)


def experiments_on_random_labels(data):
    scores = []
    for seed in SHUFFLES:
        small = fewer_genes(shuffled(data, seed), seed)
        steps = template("genome-forest-experiments", small, {"result": {"folds": 3}})
        scores.append(result_of(steps["result"], seed).figures["balanced_accuracy"])
    what = f"genome-forest-experiments, 38 × {FEW_GENES}, shuffled labels"
    return Row(what, np.mean(scores), "", target="at most 0.55")


def differential_on_random_labels(data):
    """A false discovery rate of 0.05 allows one shuffle in twenty to call any gene."""
    steps = (template("differential-genes", shuffled(data, seed)) for seed in SHUFFLES)
    called = np.array([result_of(each["result"]).figures["significant"] for each in steps])
    what = f"differential-genes, shuffles that call a gene (median {np.median(called):.0f} genes)"
    return Row(what, np.count_nonzero(called), f"of {len(called)}", target="about 1")


def measure():
    receptor = tumours("brca_er", "ER")
    for what, data, target in (
        ("ER status", receptor, "at least 0.88"),
        ("tumour against normal", tumours("brca_tumor_normal", "tissue"), "at least 0.95"),
    ):
        results = [run(data, seed) for seed in SEEDS]
        scores = [result.figures["accuracy"] for result in results]
        yield Row(
            f"{what}: accuracy (lowest {min(scores):.3f})", np.mean(scores), "", target=target
        )
        if data is receptor:
            found = [("ESR1" in result.tables["markers"]["name"][:5]) for result in results]
            yield Row("seeds with ESR1 among the first five markers", sum(found), "of 10")

    results = (run(shuffled(receptor.data(), seed), seed, EVERY_COMBINATION) for seed in SHUFFLES)
    chance = np.mean([result.figures["balanced_accuracy"] for result in results])
    yield Row("shuffled labels, all 1,288 searched", chance, "", target="at most 0.55")
    yield experiments_on_random_labels(receptor.data())
    yield differential_on_random_labels(receptor.data())

    for example in (expression, methylation):
        true, trees = [], []
        for seed in SEEDS:
            data = example(np.random.default_rng(seed))
            markers = run(data, seed, {"result": {"folds": 5}}).tables["markers"]["feature"]
            planted = data.features[data.features["planted"] != 0]
            true.append(np.isin(markers[:10], planted.index).mean())
            found = planted["chromosome"][planted.index.isin(markers)]
            trees.append(found.nunique() / planted["chromosome"].nunique())
        yield Row(f"{example.__name__}: planted among the first ten markers", np.mean(true), "")
        yield Row(
            f"{example.__name__}: planted chromosomes with a marker found", np.mean(trees), ""
        )
