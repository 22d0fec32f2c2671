"""Timing a whole program from outside, with all the processes that it starts.

`GENOMIX_ONLY` names the templates or nodes to time (by default all), and `GENOMIX_LIMIT` the
seconds after which a run is given up (900).
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from tests.benchmarks.harness import Row

ONLY = [name for name in os.environ.get("GENOMIX_ONLY", "").split(",") if name]
LIMIT = float(os.environ.get("GENOMIX_LIMIT", "900"))


def chosen(names):
    return [name for name in names if not ONLY or name in ONLY]


@dataclass(frozen=True)
class Watched:
    began: float
    seconds: float
    cores: float
    """How many of the machine's were busy, on average."""
    memory: list
    """Pairs of a time and the megabytes that all its processes held then."""
    lines: list
    failure: str

    def peak(self, began=0, seconds=float("inf")):
        """A span that is shorter than the sampling gets the sample before it."""
        before = [mb for at, mb in self.memory if at < began][-1:]
        return max(before + [mb for at, mb in self.memory if began <= at <= began + seconds])


def watched(module, *arguments, home=None, limit=LIMIT, **environment):
    """Run a Python module; without a `home`, with an empty result store."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile("w+") as output:
        psutil.cpu_percent()
        began, memory, failure = time.time(), [], ""
        process = psutil.Popen(
            [sys.executable, "-m", module, *map(str, arguments)],
            env={**os.environ, "GENOMIX_HOME": str(home or empty), **environment},
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                held = sum(p.memory_info().rss for p in (process, *process.children(True)))
                memory.append((time.time(), held / 2**20))
            if time.time() - began > limit:
                process.kill()
                failure = "given up"
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds, cores = time.time() - began, psutil.cpu_percent() * psutil.cpu_count() / 100
        output.seek(0)
        lines = output.read().strip().splitlines()
    failure = failure or (lines[-1] if process.returncode else "")
    return Watched(began, seconds, cores, memory, lines, failure)


def command_row(what, *arguments, **settings):
    """`genomix` with these arguments, from start to exit."""
    run = watched("genomix_desktop", *arguments, **settings)
    remark = f"{run.peak():,.0f} MB; {run.cores:.1f} cores; {run.failure}".strip("; ")
    return Row(f"{what}: command line", run.seconds, "s", remark=remark)


def window_rows(size, *arguments, target="", **settings):
    """What `timed_in_window` does with these arguments. It needs a display."""
    run = watched("tests.benchmarks.timed_in_window", *arguments, **settings)
    for span in (json.loads(line) for line in run.lines if line.startswith("{")):
        remarks = [
            f"{run.peak(span['began'], span['seconds']):,.0f} MB",
            f"longest pause {span['pause']:.0f} ms",
            f"first result at {span['first']:.1f} s" if "first" in span else "",
            span.get("failure", ""),
        ]
        what, remark = f"{span['what']}, {size}: window", "; ".join(filter(None, remarks))
        yield Row(what, span["seconds"], "s", target=target, remark=remark)
    if run.failure:
        yield Row(f"{arguments[1]}, {size}: window", run.seconds, "s", remark=run.failure)
