"""Remove batch effect beside sva's ComBat and limma's removeBatchEffect, on the same values."""

import shutil
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from genomix_desktop.api import Dataset
from genomix_preprocessing.remove_batch.model import RemoveBatch
from tests.benchmarks.harness import Row, cpu_seconds, output_of
from tests.support import node, result_of

SAMPLES, FEATURES, BATCHES = 500, 20_000, 5
PEERS = {
    "combat": ("sva", "ComBat", "10×"),
    "linear": ("limma", "removeBatchEffect", ""),
}
SCRIPT = """
if (requireNamespace("{package}", quietly = TRUE)) {{
  file <- commandArgs(TRUE)[1]
  y <- matrix(readBin(file, "double", {features} * {samples}), {features})
  batch <- rep_len(1:{batches}, {samples})
  time <- system.time(capture.output(y <- suppressMessages({package}::{function}(y, batch))))
  writeBin(as.vector(y), file)
  cat(time[["user.self"]] + time[["sys.self"]])
}}
"""


def _simulated(samples, features, dtype=np.float64):
    rng, batch = np.random.default_rng(0), np.arange(samples) % BATCHES
    values = rng.standard_normal((samples, features), dtype)
    for each in range(BATCHES):
        values[each::BATCHES] *= rng.uniform(0.7, 1.4, features)
        values[each::BATCHES] += rng.normal(8, 0.5, features)
    return values, batch


def _peer(package, function, values):
    """Its CPU seconds, without reading or start-up, and its values; None if it is not installed."""
    if not shutil.which("Rscript"):
        return None, None
    sizes = {"samples": SAMPLES, "features": FEATURES, "batches": BATCHES}
    with tempfile.TemporaryDirectory() as folder:
        script, file = Path(folder, "peer.R"), Path(folder, "values")
        script.write_text(SCRIPT.format(package=package, function=function, **sizes))
        values.tofile(file)
        seconds = output_of("Rscript", script, file)
        if not seconds:
            return None, None
        return float(seconds), np.fromfile(file).reshape(values.shape)


def _corrected(method, values, batch):
    columns = pd.DataFrame({"batch": batch})
    return RemoveBatch(method, "batch").fit_transform(values, columns=columns)


def measure():
    values, batch = _simulated(SAMPLES, FEATURES)
    data = Dataset.of(values)
    data = replace(data, samples=data.samples.assign(batch=batch), batches=("batch",))
    for method, (package, function, target) in PEERS.items():
        ours, corrected = cpu_seconds(partial(_corrected, method, values, batch), 3)
        theirs, expected = _peer(package, function, values)
        remark = "" if theirs is None else f"differs by {np.abs(corrected - expected).max():.0e}"
        what = f"{function}, {FEATURES:,} × {SAMPLES}, {BATCHES} batches"
        yield Row(what, ours, "CPU s", package, theirs, target, remark)
        step = node("remove_batch", {"method": method}, data=data)
        whole = cpu_seconds(partial(result_of, step), 3)[0]
        yield Row(f"{what}: the whole node, with its plots", whole, "CPU s", package, theirs)
    values, batch = _simulated(40, 3_000_000, np.float32)
    for method, (_, function, _) in PEERS.items():
        seconds = cpu_seconds(partial(_corrected, method, values, batch))[0]
        yield Row(f"{function}, 3,000,000 × 40, single precision", seconds, "CPU s")
