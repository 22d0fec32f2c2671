"""What a user feels first: the first run after installing, a trivial run, and a large project."""

import tempfile
from pathlib import Path

from tests.benchmarks.watching import command_row, window_rows

FIRST = ("quick-clusters", "compare-classifiers", "find-subtypes")


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def just_installed():
            """With no compiled kernel, and no list of fonts."""
            empty = tempfile.mkdtemp(dir=folder)
            return {"NUMBA_CACHE_DIR": empty, "MPLCONFIGDIR": empty}

        for template in FIRST:
            run = ("run", template, "--out", folder / "out")
            yield command_row(f"`{template}`, first run", *run, **just_installed())
            yield from window_rows("first run", "template", template, **just_installed())
        yield command_row("`genomix compile`", "compile", **just_installed())
        run = ("run", FIRST[0], "--out", folder / "out")
        for what in ("A trivial pipeline", "The same again"):
            yield command_row(what, *run, home=folder / "home")
        yield from window_rows("2,000 × 20,000", "save", folder)
        yield from window_rows("2,000 × 20,000", "open", folder)
