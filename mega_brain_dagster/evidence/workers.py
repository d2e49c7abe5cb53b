"""Where scans run: in this process for a little work, else in local processes or on a Dask cluster.

Wherever that is, a task that crashes or hangs comes back as `WorkerLost`.
"""

import faulthandler
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.machine import collect_rarely, do_without_pandas
from mega_brain_dagster.core.runs import is_alive, this_process
from mega_brain_dagster.core.settings import load_settings

# Below this much work, starting processes costs more than it saves.
_SERIAL_BYTES = 2_000_000
_SERIAL_FILES = 200
_CONNECT_SECONDS = 10
_LONGEST_START_SECONDS = 120
_WORKERLESS_SECONDS = 30
_IDLE_SECONDS = 20
_OR_LOCALLY = "or remove execution.dask_scheduler from config/settings.yaml."
_ONE_AT_A_TIME = threading.Lock()
_T = TypeVar("_T")


class WorkerLost(BaseException):
    """A task ended its worker, or ran out of time. Not an `Exception`, which an interrupted scan would catch."""


class Workers:
    """A pool of local processes that run scan tasks, each with a time limit."""

    def __init__(self, executor: Executor, slots: int) -> None:
        self.slots = slots
        self._executor = executor

    def submit(self, task: Callable[[], _T], *, seconds: float) -> Future[_T]:
        """Start a task, whose worker is ended if it takes longer than `seconds`."""
        try:
            return self._executor.submit(_or_exit, task, seconds)
        except BrokenExecutor:
            raise WorkerLost from None

    def finished(self, futures: Collection[Future[_T]]) -> set[Future[_T]]:
        """Wait up to a second, and return the futures that are done."""
        return wait(futures, timeout=1, return_when=FIRST_COMPLETED).done

    def result(self, future: Future[_T]) -> _T:
        """Return a finished task's result. Raises `WorkerLost` if its worker died."""
        try:
            return future.result()
        except BrokenExecutor:
            raise WorkerLost from None


@contextmanager
def open_workers(home: Home, step: str, *, files: int, size: int, isolated: bool = False) -> Iterator[Workers]:
    """Open the workers that suit this much of a step's work. With `isolated`, they are never this process itself.

    Local processes stay for the next step, until `stop_workers` or until they have long been idle.
    """
    settings = load_settings(home).execution
    if settings.dask_scheduler:
        with _open_cluster(settings.dask_scheduler) as cluster:
            yield cluster
        return
    little = not settings.workers and _is_little(files, size)
    if (little or settings.workers == 1) and not isolated and not _risk_file(home, step).exists():
        # Should a scan take this process down, the note stays.
        note_risk(home, step, risky=True)
        try:
            yield _ThisProcess(Executor(), 1)
        finally:
            note_risk(home, step, risky=False)
        return
    try:
        yield _local_pool(settings.workers, 1 if little else files)
    except BaseException:
        stop_workers()
        raise


def start_workers(home: Home, task: Callable[[], object], *, files: int, size: int) -> None:
    """Start the local processes that this much work will want, each on `task`, for `open_workers` to take over."""
    settings = load_settings(home).execution
    if not (settings.dask_scheduler or settings.workers == 1 or _is_little(files, size)):
        workers = _local_pool(settings.workers, files)
        for _ in range(workers.slots):
            workers.submit(task, seconds=_LONGEST_START_SECONDS)


def stop_workers() -> None:
    """End the local worker processes, if any were started."""
    if "loky" in sys.modules:
        import loky

        loky.get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def note_risk(home: Home, step: str, *, risky: bool) -> None:
    """Record whether a file may crash its scan. While one may, nothing is scanned in a run's own process."""
    if risky:
        _risk_file(home, step).touch()
    else:
        _risk_file(home, step).unlink(missing_ok=True)


def _local_pool(wanted: int | None, most: int) -> Workers:
    # Unlike the standard pool, loky starts clean processes without running the caller's script again.
    import loky

    slots, quiet = min(wanted or loky.cpu_count(), most), {"PYTHONFAULTHANDLER": ""}
    pool = loky.get_reusable_executor(
        slots, timeout=_IDLE_SECONDS, initializer=_prepare, initargs=(this_process(),), env=quiet
    )
    return Workers(pool, slots)


class _ThisProcess(Workers):
    def submit(self, task: Callable[[], _T], *, seconds: float) -> Future[_T]:
        future: Future[_T] = Future()
        with _interrupted_after(seconds):
            future.set_result(task())
        return future


class _Cluster(Workers):
    def __init__(self, client: Any, address: str) -> None:
        super().__init__(client.get_executor(pure=False), len(client.nthreads()) or 1)
        self._client = client
        self._address = address
        self._staffed_at = time.monotonic()

    def submit(self, task: Callable[[], _T], *, seconds: float) -> Future[_T]:
        with self._reporting(), warnings.catch_warnings():
            # The files' bytes are sent on purpose, since workers share no disk.
            warnings.filterwarnings("ignore", "Sending large graph")
            return super().submit(task, seconds=seconds)

    def finished(self, futures: Collection[Future[_T]]) -> set[Future[_T]]:
        done = super().finished(futures)
        with self._reporting():
            if done or self._client.nthreads():
                self._staffed_at = time.monotonic()
        # Dask itself would wait for a new worker for ever.
        if time.monotonic() - self._staffed_at > _WORKERLESS_SECONDS:
            raise MegaBrainError(
                f"The Dask scheduler at {self._address} has had no worker for {_WORKERLESS_SECONDS} seconds. "
                f"Start one with `dask worker {self._address}` and run again, {_OR_LOCALLY}"
            )
        return done

    def result(self, future: Future[_T]) -> _T:
        with self._reporting():
            return future.result()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise WorkerLost from None
        except MegaBrainError:
            raise
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                cause = "stopped answering. Start it again"
            else:
                said = str(error).strip().partition("\n")[0]
                cause = (
                    f"could not run a scan ({type(error).__name__}: {said}). "
                    "Install this same release of Mega Brain on it and on each worker"
                )
            raise MegaBrainError(f"The Dask scheduler at {self._address} {cause}, {_OR_LOCALLY}") from error


@contextmanager
def _open_cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise MegaBrainError(
            "config/settings.yaml names a Dask scheduler, but Dask is not installed. Install the `dask` extra."
        ) from None
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise MegaBrainError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, {_OR_LOCALLY}"
        ) from error
    try:
        yield _Cluster(client, address)
    finally:
        with suppress(OSError):
            client.close()


def _is_little(files: int, size: int) -> bool:
    return size < _SERIAL_BYTES and files < _SERIAL_FILES


def _risk_file(home: Home, step: str) -> Path:
    return home.evidence / f"{step}-in-workers"


def _or_exit(task: Callable[[], _T], seconds: float) -> _T:
    """Run a task in a worker, which ends if it takes too long.

    This watchdog works even while native code holds the GIL. A process has only one, hence the lock.
    """
    with _ONE_AT_A_TIME, Path(os.devnull).open("wb") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            return task()
        finally:
            faulthandler.cancel_dump_traceback_later()


@contextmanager
def _interrupted_after(seconds: float) -> Iterator[None]:
    """Interrupt the block after a time, unless this is not the main thread or the caller has set an alarm."""
    if (
        sys.platform == "win32"
        or threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGALRM) != signal.SIG_DFL
    ):
        yield
        return

    def interrupt(*_: object) -> None:
        raise WorkerLost

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _prepare(parent: str) -> None:
    """Set up a worker of our own."""
    _end_with(parent)
    do_without_pandas()
    collect_rarely()


def _end_with(parent: str) -> None:
    """End this worker when its parent is gone, which a pool does not do by itself."""

    def watch() -> None:
        while is_alive(parent):
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
