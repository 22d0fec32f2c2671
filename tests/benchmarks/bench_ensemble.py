"""What the guided search costs at the paper's size: 369 proteins, 4 × 10 members, 100 rounds."""

import numpy as np

from genomix_desktop.api import Dataset
from tests.benchmarks.bench_optimizers import TIMED, skopt, smac3
from tests.benchmarks.harness import DATA, Row, cpu_seconds
from tests.support import load, result_of, template

PAPERS_SIZE = 369


def groups() -> Dataset:
    sheet = str(DATA / "proteins/human_families_labels.csv")
    return load(DATA / "proteins/human_families.fasta", samples=sheet, label="family").data()


def guided_search_seconds():
    """Encoding, the final fit, five folds, their shuffles, and the label-free fit for pairs."""
    data = groups()
    data = data.take(np.sort(np.random.default_rng(0).permutation(len(data))[:PAPERS_SIZE]))
    warm_up = {"result": {"slots": 1, "rounds": 12, "score": "silhouette"}}
    result_of(template("ensemble-clustering", data, warm_up)["result"])
    return cpu_seconds(lambda: result_of(template("ensemble-clustering", data)["result"]))[0]


def measure():
    smac = smac3(TIMED, 0)[0]
    peers = smac and 6 * (smac + skopt(TIMED, 0)[0])
    what, peer = f"guided search, {PAPERS_SIZE} proteins", "6 × (gp_minimize + SMAC3)"
    yield Row(what, guided_search_seconds(), "CPU s", peer, peers, "10× less")
