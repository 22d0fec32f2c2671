"""Values from edgeR 3.40.2, limma 3.54.1 and C50 0.2.0; see `reference/README.md`."""

from functools import cache
from pathlib import Path

import pandas as pd

from genomix_desktop.api import Dataset

FOLDER = Path(__file__).parent / "reference"


@cache
def table(name, folder=FOLDER, index=0):
    return pd.read_csv(folder / f"{name}.csv.gz", index_col=index)


def counts(kept=False):
    frame = table("counts")
    frame = frame[table("filter")["kept"] == 1] if kept else frame
    values = frame.to_numpy(float).T.copy()
    return Dataset(values, table("groups"), frame.iloc[:, :0], "counts", "group")
