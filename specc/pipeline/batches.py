"""Splits long work into batches, and gives each to a worker process, so that a large run uses every core."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from specc.findings.errors import Unusable

if TYPE_CHECKING:
    from specc.pipeline.worker import Worker

Item = TypeVar("Item")
Result = TypeVar("Result")

# This process does the first few items itself. That loads the modules and schemas which the workers then inherit.
_FIRST_BATCH = 25
# A worker costs as much as a few dozen jobs, and a batch is held in memory.
_SMALLEST_BATCH = 100
_LARGEST_BATCH = 500


def usable_cores() -> int:
    """How many cores a run may use. It is 1 where no worker can be started safely."""
    wanted = os.environ.get("SPECC_CORES", "")
    if wanted and not (wanted.isascii() and wanted.isdigit() and len(wanted) < 5 and int(wanted) > 0):
        raise Unusable(f"SPECC_CORES must be a number from 1 to 9999, not {wanted!r}")
    # A fork copies only the calling thread, so a lock that another thread holds would never be released.
    has_threads = "threading" in sys.modules and sys.modules["threading"].active_count() > 1
    if has_threads or not hasattr(os, "fork"):
        return 1
    if wanted:
        return int(wanted)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_batches(work: Callable[[list[Item]], Result], items: Iterable[Item], expected: int, cores: int) -> list[Result]:
    """Calls `work` on consecutive batches of the items, and returns its results in their order.

    `work` may run in a copy of this process, so all that it finds must be in its result, which must be picklable.
    `expected` is a guess at the number of items. They are taken from `items` while the workers run.
    """
    remaining = iter(items)
    if cores == 1:
        return [work(batch) for batch in iter(lambda: list(islice(remaining, _FIRST_BATCH)), [])]
    first = list(islice(remaining, _FIRST_BATCH))
    if not first:
        return []
    return [work(first), *_in_workers(work, remaining, expected, cores)]


def _in_workers(work: Callable[[list[Item]], Result], items: Iterator[Item], expected: int, cores: int) -> list[Result]:
    # With more workers than cores, no core is idle while a finished worker waits for its turn to report.
    most_workers = 2 * cores
    workers: deque[Worker[Result]] = deque()
    results = []
    taken = 0
    try:
        while True:
            size = min(max(max(expected, taken) // most_workers, _SMALLEST_BATCH), _LARGEST_BATCH)
            batch = list(islice(items, size))
            taken += len(batch)
            if len(batch) < size:
                break
            if len(workers) == most_workers:
                results.append(workers[0].result())
                workers.popleft()
            workers.append(_worker_for(work, batch))
        last = [work(batch)] if batch else []
        return [*results, *(worker.result() for worker in workers), *last]
    finally:
        for worker in workers:
            worker.stop()


def _worker_for(work: Callable[[list[Item]], Result], batch: list[Item]) -> "Worker[Result]":
    from specc.pipeline.worker import Worker  # a small run starts faster without it

    return Worker(lambda: work(batch))
