"""Differential analysis on designs, beside limma and edgeR. Neither side's reading is timed."""

import re
import shutil
import tempfile
from functools import partial

import numpy as np
import pandas as pd

from genomix_desktop.testing import run
from tests.benchmarks.harness import Row, cpu_seconds, output_of
from tests.plugins.evaluation.test_designs import CASES, filtered, real
from tests.support import SHARED, node, result_of

FURTHER = [("voom_airway", "airway", 4, {}), ("voom_partly_paired", "tumour", 30, {})]


def _peer():
    """CPU seconds by case. Filtering and TMM are left out of them, though TMM is in ours."""
    if not shutil.which("Rscript"):
        return {}
    with tempfile.TemporaryDirectory() as folder:
        said = output_of("Rscript", SHARED / "baselines/studies/designs.R", SHARED / "data", folder)
        seconds = (
            pd.read_csv(f"{folder}/design_summary.csv.gz").groupby("case")["cpu_seconds"].max()
        )
    seconds["voom_partly_paired"] += float(re.search(r"duplicateCorrelation: ([\d.]+)", said)[1])
    return seconds.to_dict()


def measure():
    theirs = _peer()
    for name, data, samples, params, *_ in [*CASES, *FURTHER]:
        if params.get("count_test") != "negative_binomial":
            values = run(filtered(real(data), samples))
            if params.get("count_test") == "limma_trend":  # limma is given the log CPM too.
                values, params = (
                    run(node("normalise_counts", data=values)),
                    {**params, "trend": True},
                )
            step = node("differential", params, data=values)
            seconds = cpu_seconds(partial(result_of, step), 3)[0]
            target = "20×" if "partly" in name else "5×" if "voom" in name else ""
            peer = "edgeR" if "edger" in name else "limma"
            remark = "the whole node, with TMM, checks, tables and plots"
            yield Row(name, seconds, "CPU s", peer, theirs.get(name, np.nan), target, remark)
