"""Per-book work on this machine's cores or on a Dask cluster, in order, with progress."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")
R = TypeVar("R")

_bar = partial(tqdm, delay=3, mininterval=0.5)


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Show a bar on standard error, once the work has taken a few seconds."""
    return _bar(items, desc=label, total=total)


def uneven_progress(
    items: Iterable[T], label: str, total: int, size: Callable[[T], int]
) -> Iterator[T]:
    """Do as `progress` does, where each item makes up its ``size`` of the ``total``."""
    with _bar(desc=label, total=total) as bar:
        for item in items:
            yield item
            bar.update(size(item))


def one_ahead(steps: Iterable[Callable[[], R]]) -> Iterator[R]:
    """Yield each step's result in order. A thread takes the next step while this one is in use."""
    with ThreadPoolExecutor(1) as pool:
        started = (pool.submit(step) for step in steps)
        current = next(started, None)
        while current is not None:
            following = next(started, None)
            yield current.result()
            current = following


@contextmanager
def side_by_side() -> Iterator[ThreadPoolExecutor]:
    """Yield threads for jobs of linear algebra, and keep each job to a single core.

    If the library shared one job among its own threads, the rounding would depend on their number.
    """
    from joblib import cpu_count
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"), ThreadPoolExecutor(cpu_count()) as pool:
        yield pool


def run(
    work: Callable[[T], R], items: Iterable[T], *, scheduler: str | None = None, jobs: int = -1
) -> Iterator[R]:
    """Yield ``work(item)`` in order, holding only a few items at a time."""
    if scheduler is not None:
        return _run_on_cluster(work, items, scheduler)
    if jobs == 1:
        return map(work, items)
    from joblib import Parallel, delayed

    return Parallel(n_jobs=jobs, return_as="generator")(map(delayed(work), items))


def _run_on_cluster(work: Callable[[T], R], items: Iterable[T], scheduler: str) -> Iterator[R]:
    try:
        from distributed import Client
    except ImportError as error:
        raise ImportError(
            'A scheduler needs the dask extra: run pip install ".[dask]" in the clone.'
        ) from error
    with Client(scheduler, set_as_default=False) as client:
        window = 4 * max(1, sum(client.nthreads().values()))
        pending: deque[Any] = deque()
        for item in items:
            # Items travel inside their tasks: scattered data would die with its worker.
            pending.append(client.submit(work, item, pure=False))
            if len(pending) >= window:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
