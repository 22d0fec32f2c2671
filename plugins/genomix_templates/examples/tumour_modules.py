"""Simulated tumours of four subtypes, with co-regulated genes, a grade, an age and survival."""

import numpy as np
import pandas as pd

from genomix_desktop.api import Dataset

SIZES = (70, 50, 45, 35)
MODULES = np.array([[1, 1, 0, 0], [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 0], [0, 0, 0, 1]])
"""The subtypes in which each module of genes is switched on."""
GENES_IN_MODULE = 30
MEAN_SURVIVAL = np.array([150, 110, 60, 35])


def tumours(rng: np.random.Generator) -> Dataset:
    subtype = rng.permutation(np.repeat(np.arange(len(SIZES)), SIZES))
    samples = len(subtype)
    activity = 2.0 * MODULES.T[subtype] + rng.normal(0, 0.35, (samples, len(MODULES)))
    signal = activity.repeat(GENES_IN_MODULE, axis=1)
    signal *= rng.uniform(0.4, 1.3, signal.shape[1])
    values = signal + rng.uniform(5, 9, signal.shape[1]) + rng.normal(0, 0.7, signal.shape)
    genes = [f"MOD{m + 1}-{g + 1}" for m in range(len(MODULES)) for g in range(GENES_IN_MODULE)]

    death, last_visit = rng.exponential(MEAN_SURVIVAL[subtype]), rng.uniform(24, 144, samples)
    columns = {
        "subtype": np.array(list("ABCD"))[subtype],
        "grade": (1 + rng.binomial(2, 0.2 + 0.2 * subtype)).astype(str),
        "age": rng.normal(60, 11, samples).round(),
        "OS_MONTHS": np.minimum(death, last_visit).round(1),
        "OS_STATUS": np.where(death <= last_visit, "1:DECEASED", "0:LIVING"),
    }
    table = pd.DataFrame(columns, index=[f"T{i + 1:03}" for i in range(samples)])
    return Dataset(values, table, pd.DataFrame(index=genes), "continuous", "subtype")
