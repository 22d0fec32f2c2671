"""Reading a wide table beside Orange, and a very tall one beside bare pandas.

`GENOMIX_READING_WINDOWS` shortens the tall table. Each side of it runs in a process of its own, so
that its peak memory can be told.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.harness import Row, cpu_seconds, output_of, peer_python
from tests.support import load

ORANGE = """
import sys, time
from Orange.data import Table
times = []
for _ in range(2):
    began = time.process_time()
    table = Table(sys.argv[1])
    times.append(time.process_time() - began)
assert table.X.shape[1] >= 20_000
print(min(times))
"""
TIMED = """
import sys, time, psutil
import numpy as np, pandas as pd
from genomix_desktop.io import read
before, began = psutil.Process().memory_info().rss, time.process_time()
{}
seconds = time.process_time() - began
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(seconds, (1024 * int(peak.split()[1]) - before) / values.nbytes, values.sum(dtype=float))
"""
OURS = "values = read(sys.argv[1]).data.values"
BARE = """
values, ids = np.empty((int(sys.argv[2]), 77), np.float32), []
for chunk in pd.read_csv(sys.argv[1], sep="\\t", index_col=0, chunksize=100_000):
    values[len(ids) * 100_000 :][: len(chunk)] = chunk.to_numpy(np.float32)
    ids.append(chunk.index)
"""


def wide(folder):
    rng, file = np.random.default_rng(0), folder / "wide.csv"
    letters = rng.choice(list("ABCDEFGHIKLMNPRST"), (20_000, 4))
    genes = [f"{''.join(word)}{i}L" for i, word in enumerate(letters)]
    samples = pd.Index([f"S{i}" for i in range(100)], name="sample")
    table = pd.DataFrame(rng.normal(size=(100, 20_000)).round(4), samples, genes)
    table.insert(0, "class", ["case", "control"] * 50)
    table.to_csv(file)
    seconds, step = cpu_seconds(lambda: load(file), repeats=2)
    assert step.data().values.shape == (100, 20_000)
    orange = peer_python("orange")
    theirs = float(output_of(orange, "-c", ORANGE, file)) if orange else None
    yield Row("Load 100 × 20,000 CSV, with overview", seconds, "s", "Orange", theirs, "3× faster")


def tall(folder):
    windows = int(os.environ.get("GENOMIX_READING_WINDOWS", 2_500_000))
    rng, file = np.random.default_rng(0), folder / "tall.tsv"
    counts = rng.poisson(rng.lognormal(2, 1.3, (10_000, 1)), (10_000, 77))
    cells = ["\t".join(map(str, row)) for row in counts.tolist()]
    with file.open("w") as out:
        print("window", *(f"S{i}" for i in range(77)), sep="\t", file=out)
        for i in range(windows):
            place, start = 1 + i * 22 // windows, 500 * (i % 400_000)
            out.write(f"chr{place}:{start + 1}-{start + 500}\t{cells[i % 10_000]}\n")
    ours, bare = (
        [*map(float, output_of(sys.executable, "-c", TIMED.format(code), file, windows).split())]
        for code in (OURS, BARE)
    )
    assert ours[2] == bare[2]
    what, peer = f"Read {windows:,} × 77 counts", "chunked pandas.read_csv"
    yield Row(what, ours[0], "s", peer, bare[0], "within 1.5×")
    yield Row(f"{what}: peak memory", ours[1], "× the matrix", peer, bare[1], "at most 2")


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield from wide(Path(folder))
        yield from tall(Path(folder))
