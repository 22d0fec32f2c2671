"""Squared errors of differential evolution: Iris's known optima, and K-means on equal CPU time."""

import itertools
import time

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

from genomix_clusterers.evolution.model import DifferentialEvolution
from genomix_desktop.stats.k_means import kmeans
from tests.benchmarks.harness import DATA, Row, cpu_seconds

IRIS_OPTIMA = {3: 78.851, 6: 39.040, 8: 29.989, 9: 27.786, 10: 25.834}
RESTARTS = {
    "scikit-learn": lambda values, k, s: KMeans(k, n_init=1, random_state=s).fit(values).inertia_,
    "our K-means": lambda values, k, s: kmeans(values, k, s, starts=1).squared_error,
}


def metabric():
    table = pd.read_csv(DATA / "breast/metabric_zscores.csv.gz", index_col=0)
    return np.array(table.iloc[:, 3:], order="C")


def evolved(values, k, seed, form="refined"):
    model = DifferentialEvolution(clusters=k, form=form, random_state=seed)
    return model.fit(values).squared_error_


def restarted(start, values, k, seed, seconds):
    """The best of as many starts as fit in the time; the last may run over."""
    began, best = time.process_time(), np.inf
    for number in itertools.count(100_000 * seed):
        best = min(best, start(values, k, number))
        if time.process_time() - began >= seconds:
            return best


def on_iris(seeds=range(10)):
    values = load_iris().data
    for k, optimum in IRIS_OPTIMA.items():
        worst = max(evolved(values, k, seed) for seed in seeds)
        what = f"Iris, k = {k}: worst squared error of {len(seeds)} seeds ({worst:.3f})"
        yield Row(what, worst, "", target=f"{optimum:.3f}")
    plain = np.mean([evolved(values, 10, seed, "plain") for seed in seeds])
    yield Row("Iris, k = 10: mean squared error of the plain form", plain, "")


def on_metabric(seeds=range(3)):
    values, gaps = metabric(), {name: [] for name in RESTARTS}
    for seed, k in itertools.product(seeds, range(2, 11)):
        seconds, ours = cpu_seconds(lambda k=k, seed=seed: evolved(values, k, seed))
        for name, start in RESTARTS.items():
            gaps[name].append(100 * (ours / restarted(start, values, k, seed, seconds) - 1))
    for name, gap in gaps.items():
        gap, what = np.round(gap, 8), f"METABRIC, k = 2-10, against {name} for the same CPU time"
        yield Row(f"{what}: % worse at worst", gap.max(), "", target="at most 0.1")
        yield Row(f"{what}: % better on average", -gap.mean(), "")
        tally = f"runs better, of {len(gap)} ({(gap == 0).sum()} tied)"
        yield Row(f"{what}: {tally}", (gap < 0).sum(), "", target="most")


def measure():
    yield from on_iris()
    if DATA.is_dir():
        yield from on_metabric()
