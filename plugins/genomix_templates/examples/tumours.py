"""Simulated RNA-seq of tumours with four subtypes. No real patient or gene is in it."""

import numpy as np
import pandas as pd

from genomix_desktop.api import Dataset

SIZES = (56, 44, 36, 24)
GENES = 4000
MARKERS = 70
"""For each subtype."""
DISPERSION = 0.2
MEAN_SURVIVAL = (140, 80, 50, 22)
"""In months."""


def simulate(rng: np.random.Generator) -> Dataset:
    subtype = rng.permutation(np.repeat(np.arange(len(SIZES)), SIZES))
    samples = len(subtype)
    effects = np.zeros((len(SIZES), GENES))
    for row, genes in zip(effects, rng.permutation(GENES).reshape(len(SIZES), -1), strict=True):
        row[genes[:MARKERS]] = rng.choice([-1, 1], MARKERS) * rng.uniform(0.6, 1.8, MARKERS)
    # Smooth variation that is no subtype, as purity and proliferation are in real tumours.
    gradients = rng.normal(size=(samples, 3)) @ rng.normal(0, 0.08, (3, GENES))
    depth = rng.normal(0, 0.3, (samples, 1))
    means = np.exp(rng.normal(5, 1.3, GENES) + effects[subtype] + gradients + depth)
    counts = rng.poisson(means * rng.gamma(1 / DISPERSION, DISPERSION, means.shape))

    death = rng.exponential(np.take(MEAN_SURVIVAL, subtype))
    last_seen = rng.uniform(24, 120, samples)
    columns = {
        "planted_subtype": np.array(list("ABCD"))[subtype],
        "age": rng.normal(60, 11, samples).round(),
        "grade": np.where(rng.random(samples) < 0.15 + 0.23 * subtype, "high", "low"),
        "survival_months": np.minimum(death, last_seen).round(1),
        "survival_status": np.where(death <= last_seen, "deceased", "living"),
    }
    return Dataset(
        counts.astype(float),
        pd.DataFrame(columns, index=[f"T{i + 1:03}" for i in range(samples)]),
        pd.DataFrame(index=[f"gene{i + 1:04}" for i in range(GENES)]),
        "counts",
        "planted_subtype",
    )
