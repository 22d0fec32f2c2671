"""GenomeForest and differential analysis at 14,000 genes × 38 samples, beside the R scripts."""

import os
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from genomix_desktop.learning.replay import Training
from genomix_templates.examples.planted_markers import expression
from tests.benchmarks.harness import Row, cpu_seconds, output_of
from tests.support import SHARED, context, result_of, template

AS_THE_SCRIPT = {"normalise": {"method": "voom"}, "forest": {"top": 23, "ranking_folds": 38}}
AS_EDGER = {"result": {"count_test": "negative_binomial"}}


def simulated(genes=14_000):
    """About this many genes pass the filter. The classes sort as they do in R."""
    data = expression(np.random.default_rng(0), round(genes * 1.275))
    samples = data.samples.replace({"case": "endometriosis"})
    return replace(data, samples=samples)


def one_forest(data):
    step = template("genome-forest", data, AS_THE_SCRIPT)["forest"]
    return Training.on([step], context()).fit(step).estimator


def nested(data):
    changes = {**AS_THE_SCRIPT, "forest": {}, "result": {"scheme": "leave_one_out"}}
    return result_of(template("genome-forest", data, changes)["result"])


def differential(data):
    return result_of(template("differential-genes", data, AS_EDGER)["result"])


def run_r(data, script, pattern, folder):
    """The CPU seconds that a baseline reports; None without it."""
    if not (shutil.which("Rscript") and (SHARED / "baselines" / script).exists()):
        return None
    counts = pd.DataFrame(data.values.T.astype(int), data.features.index, data.ids)
    counts.to_csv(folder / "counts.csv")
    data.samples.to_csv(folder / "groups.csv")
    data.features["chromosome"].to_csv(folder / "genes.csv")
    os.environ["GF_PREDICTIONS"] = str(folder / "votes.csv")
    last = "tests.csv" if script == "edger.R" else "genes.csv"
    files = (folder / name for name in ("counts.csv", "groups.csv", last))
    return float(re.search(pattern, output_of("Rscript", SHARED / "baselines" / script, *files))[1])


def measure():
    data = simulated()
    one_forest(simulated(500)), differential(simulated(500))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours, result = cpu_seconds(lambda: differential(data), 3)
        theirs = run_r(data, "edger.R", r"analysis ([\d.]+)", folder)
        what = f"differential analysis, {result.figures['features']:,} × 38"
        yield Row(what, ours, "CPU s", "edger.R", theirs, "3× faster")
        if theirs:
            called = int((pd.read_csv(folder / "tests.csv")["FDR"] < 0.05).sum())
            yield Row("genes called", result.figures["significant"], "genes", "edger.R", called)

        theirs = run_r(data, "genomeforest.R", r"whole run: ([\d.]+)", folder)
        ours, forest = cpu_seconds(lambda: one_forest(data), 3)
        yield Row("one forest, ranked by leave-one-out", ours, "CPU s", "R", theirs, "100× faster")
        if theirs:
            votes = pd.read_csv(folder / "votes.csv", index_col=0).to_numpy().T
            same = float((votes == forest.grove.ballot.votes).mean())
            yield Row("held-out votes equal to C5.0's", same, "share", target="at least 0.99")
        ours, _ = cpu_seconds(lambda: nested(data))
        yield Row("fully nested leave-one-out", ours, "CPU s", "R, not nested", theirs, "5× faster")
