"""Where scans run: in this process for a little work, else in local processes or on a Dask cluster."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from mega_brain_dagster.foundation.errors import MegaBrainError
from mega_brain_dagster.foundation.settings import ExecutionSettings
from mega_brain_dagster.pipeline.runs import is_alive, this_process

# Below this much work, starting processes costs more than it saves.
_SERIAL_BYTES = 2_000_000
_SERIAL_FILES = 200
_CONNECT_SECONDS = 15
_T = TypeVar("_T")


class _Serial(Executor):
    def submit(self, function: Callable[..., _T], /, *arguments: Any, **options: Any) -> Future[_T]:
        future: Future[_T] = Future()
        future.set_result(function(*arguments, **options))
        return future


@contextmanager
def open_executor(settings: ExecutionSettings, *, files: int, size: int) -> Iterator[tuple[Executor, int]]:
    """An executor fit for this much work, and how many tasks it runs at once."""
    if settings.dask_scheduler:
        with _dask(settings.dask_scheduler) as cluster:
            yield cluster
        return
    # Unlike the standard pool, loky starts clean processes without running the caller's script again.
    import loky

    workers = min(settings.workers or loky.cpu_count(), files)
    if workers <= 1 or (not settings.workers and size < _SERIAL_BYTES and files < _SERIAL_FILES):
        yield _Serial(), 1
        return
    pool = loky.ProcessPoolExecutor(workers, initializer=_end_with, initargs=(this_process(),))
    try:
        yield pool, workers
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _dask(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise MegaBrainError(
            "config/settings.yaml names a Dask scheduler, but Dask is not installed. Install the `dask` extra."
        ) from None
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise MegaBrainError(
            f"No Dask scheduler with a worker answers at {address} ({error}). "
            "Start them, or remove execution.dask_scheduler from config/settings.yaml."
        ) from None
    with client:
        yield client.get_executor(pure=False), sum(client.nthreads().values())


def _end_with(parent: str) -> None:
    """A pool's workers would outlive a killed parent, so each watches it."""

    def watch() -> None:
        while is_alive(parent):
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
