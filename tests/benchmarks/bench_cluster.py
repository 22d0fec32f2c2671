"""The stability search (M1-M8 on Song2020) on a local Dask cluster of one worker, and of two.

The speed-up is by the wall clock, so it needs two idle cores. The figures for 32 workers are
estimates, from the time of each task in a run without a cluster.
"""

import heapq
import logging
import time

from genomix_desktop.api import Context
from genomix_desktop.engine.job_context import JobContext
from genomix_desktop.engine.processes import JobSettings
from genomix_desktop.learning.running import run_node
from tests.benchmarks.bench_stability import SONG, search
from tests.benchmarks.harness import Row, cpu_seconds
from tests.support import load

MANY = 32


class Timed(Context):
    """Keeps the CPU seconds of each task of each map that a cluster would get."""

    def __init__(self):
        super().__init__()
        self.maps, self._inside = [], False

    def map(self, task, items):
        items, times = list(items), []
        if self._inside or len(items) < 2:
            yield from super().map(task, items)
            return
        self.maps.append(times)
        for item in items:
            self._inside, began = True, time.process_time()
            outcome = self._do(task, item)
            self._inside = False
            times.append(time.process_time() - began)
            yield outcome


def span(times, workers):
    """How long a map takes if each task goes to the first worker that is free."""
    free = [0.0] * workers
    for seconds in times:
        heapq.heapreplace(free, free[0] + seconds)
    return max(free)


def on_cluster(workers, warm_up, step):
    """Wall seconds once every worker has imported and compiled, and the result."""
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.ERROR,
    ) as cluster:
        context = JobContext()
        # Another seed, so that the warm-up leaves nothing useful in any cache.
        for seed, each in ((1, warm_up), (0, step)):
            context.begin(JobSettings(seed, scheduler=cluster.scheduler_address))
            began = time.perf_counter()
            result = run_node(each, context)
            spent = time.perf_counter() - began
            context.end()
        context.dask.client.close()
    return spent, result


def measure(pipelines=8, **params):
    data = load(SONG, label="Target")
    step, warm_up = (
        search(data, pipelines, **params),
        search(data, pipelines, bootstraps=2, folds=2),
    )
    run_node(warm_up, Context(1))
    timed = Timed()
    total, local = cpu_seconds(lambda: run_node(step, timed))
    serial = total - sum(map(sum, timed.maps))
    yield Row("No cluster, one core", total, "CPU s")
    yield Row("Serial share", 100 * serial / total, "%")
    yield Row("Tasks in the median map", sorted(map(len, timed.maps))[len(timed.maps) // 2], "")
    amdahl = total / (serial + (total - serial) / MANY)
    yield Row(f"Estimate for {MANY} workers, from the serial share alone", amdahl, "×")
    for workers in (2, MANY):
        spans = serial + sum(span(times, workers) for times in timed.maps)
        yield Row(f"Estimate for {workers} workers, from each map's tasks", total / spans, "×")

    (one, first), (two, second) = (on_cluster(workers, warm_up, step) for workers in (1, 2))
    yield Row("One worker", one, "s")
    yield Row("Two workers", two, "s")
    yield Row("Speed-up", one / two, "×", target="1.7×")
    yield Row("The same figures", local.figures == first.figures == second.figures, "", target="1")
