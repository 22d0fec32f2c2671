"""Simulated RNA-seq of two conditions in two batches, with one library that failed."""

import numpy as np
import pandas as pd

from genomix_desktop.api import Dataset

SAMPLES, GENES = 24, 3000
FAILED, FAILED_DEPTH = 9, 0.004
DISPERSION = 0.05


def simulate(rng: np.random.Generator) -> Dataset:
    treated, batch = np.arange(SAMPLES) % 2, np.arange(SAMPLES) // (SAMPLES // 2)
    treatment = rng.normal(0, 0.7, GENES) * (rng.random(GENES) < 0.1)
    shift = rng.normal(0, 0.35, GENES)
    effects = np.outer(treated, treatment) + np.outer(batch, shift)
    # Patients differ in many genes at once, which blurs both effects as it does in real data.
    effects += rng.normal(0, 0.2, (SAMPLES, 2)) @ np.stack([treatment, shift])
    depth = rng.lognormal(0, 0.2, (SAMPLES, 1))
    depth[FAILED] = FAILED_DEPTH
    means = depth * np.exp(rng.normal(5.5, 1.8, GENES) + effects)
    counts = rng.poisson(means * rng.gamma(1 / DISPERSION, DISPERSION, means.shape))
    columns = {
        "condition": np.array(["control", "treated"])[treated],
        "batch": np.array(["March", "June"])[batch],
        "age": rng.normal(55, 10, SAMPLES).round(),
    }
    return Dataset(
        counts.astype(float),
        pd.DataFrame(columns, index=[f"S{i + 1:02}" for i in range(SAMPLES)]),
        pd.DataFrame(index=[f"gene{i + 1:04}" for i in range(GENES)]),
        "counts",
        "condition",
        batches=("batch",),
    )
