"""What a user feels first: the first run after installing, a trivial run, and a large project."""

import tempfile
from pathlib import Path

from tests.benchmarks.harness import Row
from tests.benchmarks.watching import command_row, watched, window_rows

FIRST = ("quick-clusters", "compare-classifiers", "find-subtypes")


def launch_row(template, when, **settings):
    """`genomix --example`, from the start of its process to the end of the run."""
    run = watched("tests.benchmarks.launched_on_example", template, **settings)
    first, last = (float(time) - run.began for time in run.lines[-1].split())
    remark = f"first result at {first:.1f} s"
    return Row(f"`{template}`, {when}: window", last, "s", remark=remark)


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
            yield launch_row(template, "first launch", **just_installed())
        yield launch_row(FIRST[0], "later launch")
        yield command_row("`genomix compile`", "compile", **just_installed())
        run = ("run", FIRST[0], "--out", folder / "out")
        for what in ("A trivial pipeline", "The same again"):
            yield command_row(what, *run, home=folder / "home")
        yield from window_rows("2,000 × 20,000", "save", folder)
        yield from window_rows("2,000 × 20,000", "open", folder)
