"""CPU time of K-medoids, differential evolution, the sweep and Explain clusters."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from scipy.optimize import differential_evolution
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris

from genomix_clusterers.kmedoids.model import KMedoids
from genomix_desktop.testing import run
from tests.benchmarks.bench_evolution_quality import evolved, metabric
from tests.benchmarks.harness import DATA, Row, cpu_seconds, output_of, peer_python
from tests.support import load, node, result_of, template

PAM = """
x <- as.matrix(read.csv(commandArgs(TRUE)[1], header = FALSE))
seconds <- system.time(found <- cluster::pam(x, 10, keep.diss = FALSE))
cat(seconds[["user.self"]] + seconds[["sys.self"]], found$objective[["swap"]] * nrow(x))
"""
FASTER_PAM = """
import sys, time, kmedoids, numpy as np
x = np.loadtxt(sys.argv[1], delimiter=",")
began = time.process_time()
norms = (x * x).sum(axis=1)
apart = np.sqrt(np.maximum(norms[:, None] + norms - 2 * x @ x.T, 0))
loss = min(kmedoids.fasterpam(apart, 10, random_state=s, n_cpu=1).loss for s in range(5))
print(time.process_time() - began, loss)
"""


def against_scipy():
    values = load_iris().data
    evolved(values, 2, 0)
    seconds, error = cpu_seconds(lambda: evolved(values, 10, 0))

    def objective(centres):
        return cdist(values, centres.reshape(10, -1), "sqeuclidean").min(axis=1).sum()

    bounds = list(zip(values.min(axis=0), values.max(axis=0), strict=True)) * 10
    settings = {"strategy": "rand1bin", "mutation": 0.5, "recombination": 0.9, "maxiter": 100}
    theirs, found = cpu_seconds(
        lambda: differential_evolution(objective, bounds, **settings, polish=False, seed=0)
    )
    yield Row("Evolution, Iris, k = 10", seconds, "s", "scipy, 100 generations", theirs)
    yield Row("Its squared error", error, "", "scipy", found.fun)


def against_pam():
    values, python = metabric(), peer_python("kmedoids")
    seconds, model = cpu_seconds(lambda: KMedoids(10).fit(values), repeats=2)
    peers = {
        "R cluster::pam": shutil.which("Rscript") and ("Rscript", "-e", PAM),
        "kmedoids, 5 starts": python and (python, "-c", FASTER_PAM),
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "values.csv"
        np.savetxt(file, values, "%.6g", ",")
        for name, command in peers.items():
            theirs, total = map(float, output_of(*command, file).split()) if command else [None] * 2
            yield Row("K-medoids, METABRIC, k = 10", seconds, "s", name, theirs)
            yield Row(
                f"Its total distance ({model.total_distance_:.1f})",
                model.total_distance_,
                "",
                name,
                total,
            )


def whole_template():
    steps = template("evolution-clustering", load(DATA / "breast/metabric_zscores.csv.gz"))
    seconds, clustering = cpu_seconds(lambda: run(steps["result"]))
    yield Row("Sweep over k = 2-10 with three methods, METABRIC", seconds, "s")
    for type in ("influenced_genes", "explain_clusters"):
        step = node(type, clustering=clustering)
        yield Row(f"{step.title}, METABRIC", cpu_seconds(lambda s=step: result_of(s))[0], "s")


def measure():
    yield from against_scipy()
    if DATA.is_dir():
        yield from against_pam()
        yield from whole_template()
