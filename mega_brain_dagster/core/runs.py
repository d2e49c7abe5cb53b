"""The writer lock, and the status and cancel files through which other processes follow or stop a run."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

import psutil
from filelock import FileLock

from mega_brain_dagster.core.database import SPILL_PREFIX
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.files import load_derived, now, remove_drafts, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error, log_event
from mega_brain_dagster.core.text import count_of

_SHORTEST_PACE_SECONDS = 5
_CANCELLED = "The run was cancelled. What was published before stays; run again to go on."
_SYSTEM_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOMEM)
_DUCKDB_MEMORY = "Out of Memory Error"
_SQLITE_FULL = "database or disk is full"


class Cancelled(MegaBrainError):
    """Someone asked the run to stop."""


@dataclass(frozen=True, slots=True)
class RunStatus:
    """How far a run has come, or how it ended."""

    state: Literal["running", "succeeded", "failed", "cancelled", "interrupted"]
    process: str
    started_at: str
    stage: str = "starting"
    done: int = 0
    total: int = 0
    finished_at: str | None = None
    error: str | None = None
    counting_since: float | None = None
    """When the stage began to count its work, in seconds since 1970."""
    seconds_left: int | None = None
    """In this stage, at its pace so far."""

    @property
    def progress(self) -> str:
        """Describe the progress, as in "chunks, 120 of 800 files, about 3 min left in this step"."""
        told = [self.stage, f"{self.done:,} of {count_of(self.total, 'file')}"] if self.total else [self.stage]
        if (left := self.seconds_left) is not None:
            told.append(f"about {f'{left} s' if left < 100 else f'{round(left / 60)} min'} left in this step")
        return ", ".join(told)


def this_process() -> str:
    """Return an id of this process that, unlike a bare pid, no later process will have."""
    return _process_id(os.getpid())


def is_alive(process: str) -> bool:
    """Tell whether the process with this id, from `this_process`, is still running."""
    try:
        pid, *started = process.split("@")
        same = any(abs(float(then) - now) < 0.05 for then, now in zip(started, _start_times(int(pid)), strict=False))
        return same and psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError):
        return False


@cache
def _process_id(pid: int) -> str:
    return "{}@{:.2f}@{:.2f}".format(pid, *_start_times(pid))


def _start_times(pid: int) -> tuple[float, float]:
    """Return when a process started, by the clock and since the boot.

    When the clock is set, Linux changes the first and other systems the second.
    """
    booted, created = psutil.boot_time(), psutil.Process(pid).create_time()
    return created, created - booted


@contextmanager
def writing(home: Home) -> Iterator[None]:
    """Hold the home's writer lock, waiting for it if need be. It is re-entrant, and a kill releases it."""
    home.create()
    with _as_system_errors(home), FileLock(home.root / ".writer.lock", is_singleton=True):
        yield


@contextmanager
def running(home: Home) -> Iterator[None]:
    """Hold the writer lock for a whole run, and keep the status file."""
    with writing(home):
        _begin(home)
        log_event(home, "run_started")
        try:
            yield
        except (KeyboardInterrupt, Exception) as error:
            note_failure(home, error)
            raise
        finally:
            if state := _finish(home):
                log_event(home, "run_finished", state=state)


@contextmanager
def without_writing(home: Home) -> Iterator[None]:
    """Give up the writer lock during long work that changes nothing derived, and wait for it again afterwards."""
    lock = FileLock(home.root / ".writer.lock", is_singleton=True)
    depth = lock.lock_counter
    lock.release(force=True)
    try:
        yield
    finally:
        for _ in range(depth):
            lock.acquire()
        resume_status(home)


def resume_status(home: Home) -> None:
    """Take the status file back, if another run has used it while this one was `without_writing`."""
    status = run_status(home)
    if not status or (status.process != this_process() and status.state != "running"):
        _save(home, RunStatus("running", this_process(), now()))


@contextmanager
def run_stage(home: Home, name: str) -> Iterator[None]:
    """Note a stage in the status file, stop here if that was asked, and log what goes wrong in it."""
    try:
        with _as_system_errors(home):
            report_progress(home, name)
            yield
    except BaseException as error:
        log_error(home, error, during=name)
        note_failure(home, error)
        raise


def report_progress(home: Home, stage: str, done: int = 0, total: int = 0, *, share: float | None = None) -> None:
    """Inside a run, update the status file and raise `Cancelled` if that was asked. Outside one, do nothing.

    `share` is the part of the work that is done, where that is not `done / total`.
    """
    if not (status := current_run(home)):
        return
    if _cancel_file(home).exists():
        raise Cancelled(_CANCELLED)
    same_work = (status.stage, status.total) == (stage, total)
    since = (same_work and status.counting_since) or time.time()
    spent, share = time.time() - since, done / max(total, 1) if share is None else share
    left = round(spent * (1 - share) / share) if share and spent >= _SHORTEST_PACE_SECONDS else None
    _save(home, replace(status, stage=stage, done=done, total=total, counting_since=since, seconds_left=left))


def run_status(home: Home) -> RunStatus | None:
    """Return the status of the run under way, else of the latest one. Returns None if there has been none."""
    status = None
    with suppress(OSError):
        status = load_derived(_status_file(home), lambda content: RunStatus(**content))
    if status and status.state == "running" and status.process != this_process() and not is_alive(status.process):
        return replace(status, state="interrupted")
    return status


def worked_since_run(home: Home) -> bool:
    """Tell whether a step or a cell has acted since the latest run ended, as after a decision or a task."""
    records = (_status_file(home), home.evidence / "receipts.json", home.logs / "events.jsonl")
    ended, *others = (path.stat().st_mtime_ns if path.exists() else 0 for path in records)
    return max(others) > ended


def current_run(home: Home) -> RunStatus | None:
    """Return the status of this process's own unfinished run, if it has one."""
    status = run_status(home)
    return status if status and status.process == this_process() and not status.finished_at else None


def note_failure(home: Home, error: BaseException) -> None:
    """Record the run's first error. The run stays open, since steps that do not need the failed one still run."""
    if status := current_run(home):
        if isinstance(error, Cancelled) or not isinstance(error, Exception):
            _save(home, replace(status, state="cancelled", error=_CANCELLED))
        elif not status.error:
            _save(home, replace(status, error=describe_error(error)))


def request_cancel(home: Home) -> bool:
    """Ask the run under way to stop at its next step. Returns whether there is one."""
    status = run_status(home)
    if active := bool(status and status.state == "running"):
        _cancel_file(home).touch()
    return active


def _begin(home: Home) -> None:
    run_status(home)  # Refuses a newer format, which would be overwritten here.
    _cancel_file(home).unlink(missing_ok=True)
    remove_drafts(home.root)
    for folder in (home.agents, home.dossiers, home.evidence):
        remove_drafts(folder, below=True)
    for folder in home.evidence.glob(f"{SPILL_PREFIX}*"):
        shutil.rmtree(folder, ignore_errors=True)
    _save(home, RunStatus("running", this_process(), now()))


def _finish(home: Home) -> str | None:
    """Record the end of this process's run, and return its state. None if it could keep no status."""
    if not (status := current_run(home)):
        return None
    if status.state == "running":
        status = replace(status, state="failed" if status.error else "succeeded")
    _save(home, replace(status, finished_at=now()))
    return status.state


@contextmanager
def _as_system_errors(home: Home) -> Iterator[None]:
    """Turn the errors that DuckDB, Arrow, tantivy and SQLite raise for lack of room or rights into `OSError`."""
    try:
        yield
    except MegaBrainError:
        raise
    except Exception as error:
        said = str(error).replace(_SQLITE_FULL, os.strerror(errno.ENOSPC))
        if isinstance(error, MemoryError) or said.startswith(_DUCKDB_MEMORY):
            said = os.strerror(errno.ENOMEM)
        code = next((code for code in _SYSTEM_ERRORS if os.strerror(code) in said), None)
        if code is None or getattr(error, "filename", None) or type(error).__module__.startswith("dagster"):
            raise
        raise OSError(code, os.strerror(code), str(home.root)) from error


def _save(home: Home, status: RunStatus) -> None:
    """Write the status file, without fsync, since it is written often. A full disk must not stop a run here."""
    with suppress(OSError):
        save_derived(_status_file(home), asdict(status), durable=False)


def _status_file(home: Home) -> Path:
    return home.evidence / "status.json"


def _cancel_file(home: Home) -> Path:
    return home.evidence / "cancel"
