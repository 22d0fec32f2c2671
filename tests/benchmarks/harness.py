"""What every benchmark module uses. A module's `measure()` yields `Row`s."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass

from tests.support import SHARED


@dataclass(frozen=True)
class Row:
    what: str
    ours: float
    unit: str
    peer: str = ""
    theirs: float | None = None
    target: str = ""
    remark: str = ""


def cpu_seconds(work, repeats=1):
    """The least CPU time of `work()` in this process, and what it returned."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        value = work()
        times.append(time.process_time() - began)
    return min(times), value


def peer_python(name):
    """The interpreter of a peer's own environment, from `GENOMIX_PEER_<NAME>`; None if unset."""
    return os.environ.get(f"GENOMIX_PEER_{name.upper()}")


def output_of(*command):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True)
    if done.returncode:
        sys.stderr.write(done.stderr)
    done.check_returncode()
    return done.stdout


DATA = SHARED / "data"
