"""`python -m tests.benchmarks [NAME...]` prints each benchmark's rows as a Markdown table.

`everything` stands for all that measure speed; with no name, those of quality run too.
"""

import os
import sys
from importlib import import_module
from pathlib import Path

for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

COLUMNS = ("What", "Genomix", "Peer", "Ratio", "Target", "Remarks")

every = sorted(
    file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py")
)
groups = {"everything": [name for name in every if not name.endswith("_quality")]}
for name in [name for word in sys.argv[1:] for name in groups.get(word, [word])] or every:
    print(f"\n### {name}\n\n| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for row in import_module(f"tests.benchmarks.bench_{name}").measure():
        peer, ratio = row.peer and f"{row.peer}: not installed", ""
        if row.theirs is not None:
            peer = f"{row.peer}: {row.theirs:.4g} {row.unit}"
            ratio = f"{row.theirs / row.ours:.3g}×" if row.unit and row.ours else ""
        cells = (row.what, f"{row.ours:.4g} {row.unit}", peer, ratio, row.target, row.remark)
        print(f"| {' | '.join(cells)} |", flush=True)
