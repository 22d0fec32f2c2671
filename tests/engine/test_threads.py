import threading

from genomix_desktop.engine.job_context import JobContext
from genomix_desktop.engine.processes import JobSettings

LARGE = 10**9


def two_cores():
    context = JobContext()
    context.begin(JobSettings(cores=2))
    return context


def test_parts_of_a_large_array_run_side_by_side_and_come_back_in_order():
    both = threading.Barrier(2, timeout=30)

    def meet(item):
        both.wait()
        return item

    assert list(two_cores().threads(meet, range(6), LARGE)) == [*range(6)]


def test_small_arrays_and_the_tasks_of_a_map_stay_in_one_thread():
    context = two_cores()

    def used(values):
        return set(context.threads(lambda _: threading.get_ident(), range(4), values))

    assert used(100) == next(context.map(used, [LARGE])) == {threading.get_ident()}
