"""One writer at a time, and what others may know of it: a status file to read, and a cancel file to leave."""

import errno
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

import psutil
from filelock import FileLock

from mega_brain_dagster.foundation.errors import MegaBrainError, describe_error, require_format
from mega_brain_dagster.foundation.files import aside, now, remove_drafts
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.log import log_error, log_event
from mega_brain_dagster.store.manifest import load_listing

_FORMAT_VERSION = 1
_CANCELLED = "The run was cancelled. What was published before stays; run again to go on."
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)


class Cancelled(MegaBrainError):
    """Someone asked the run to stop."""


@dataclass(frozen=True, slots=True)
class RunStatus:
    state: Literal["running", "succeeded", "failed", "cancelled", "interrupted"]
    process: str
    started_at: str
    stage: str = "starting"
    done: int = 0
    total: int = 0
    finished_at: str | None = None
    error: str | None = None
    inbox_state: str | None = None
    """The state of the inbox that a finished run worked on."""


def this_process() -> str:
    """An id that, unlike a bare pid, no later process will have."""
    return f"{os.getpid()}@{psutil.Process().create_time():.0f}"


def is_alive(process: str) -> bool:
    pid, _, created = process.partition("@")
    try:
        found = psutil.Process(int(pid))
        return abs(found.create_time() - float(created)) < 2 and found.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError):
        return False


@contextmanager
def writing(home: Home) -> Iterator[None]:
    """Wait for the home's one writer's place, and hold it. The holder may enter again; a killed one lets go."""
    home.create()
    with _as_system_errors(home), FileLock(home.root / ".writer.lock", is_singleton=True):
        yield


@contextmanager
def running(home: Home) -> Iterator[None]:
    """Be the writer for a whole run, and keep the status file."""
    with writing(home):
        _begin(home, "starting")
        log_event(home, "run_started")
        try:
            yield
        except (KeyboardInterrupt, Exception) as error:
            _fail(home, error)
            raise
        finally:
            if state := _finish(home):
                log_event(home, "run_finished", state=state)


@contextmanager
def applying_decisions(home: Home) -> Iterator[None]:
    """Be the writer. Should this fail or be killed, the status file says so, and the sensor starts a run."""
    with writing(home):
        if _own_run(home):
            yield
            return
        earlier = run_status(home)
        _begin(home, "decisions")
        try:
            with _as_system_errors(home):
                yield
        except BaseException as error:
            _fail(home, error)
            _finish(home)
            raise
        if earlier:
            _save(home, earlier)
        else:
            _status_file(home).unlink(missing_ok=True)


@contextmanager
def run_stage(home: Home, name: str) -> Iterator[None]:
    """Note a stage in the status file, stop here if that was asked, and log what goes wrong in it."""
    try:
        with _as_system_errors(home):
            report_progress(home, name)
            yield
    except BaseException as error:
        log_error(home, error, during=name)
        _fail(home, error)
        raise


def report_progress(home: Home, stage: str, done: int = 0, total: int = 0) -> None:
    """Inside a run, update the status file and raise `Cancelled` if that was asked. Outside one, do nothing."""
    if status := _own_run(home):
        if _cancel_file(home).exists():
            raise Cancelled(_CANCELLED)
        _save(home, replace(status, stage=stage, done=done, total=total))


def run_status(home: Home) -> RunStatus | None:
    """The run under way, else the latest one. None where there has been none."""
    try:
        content = json.loads(_status_file(home).read_bytes())
        require_format(_status_file(home), content.pop("version"), _FORMAT_VERSION)
        status = RunStatus(**content)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
    return (
        replace(status, state="interrupted") if status.state == "running" and not is_alive(status.process) else status
    )


def request_cancel(home: Home) -> bool:
    """Ask the run under way to stop at its next step. Returns whether there is one."""
    status = run_status(home)
    if active := bool(status and status.state == "running"):
        _cancel_file(home).touch()
    return active


def _begin(home: Home, stage: str) -> None:
    run_status(home)  # Refuses a newer format, which would be overwritten here.
    _cancel_file(home).unlink(missing_ok=True)
    for folder in (home.root, home.evidence):
        remove_drafts(folder)
    for folder in (home.agents, home.dossiers, home.evidence / "vectors"):
        remove_drafts(folder, below=True)
    _save(home, RunStatus("running", this_process(), now(), stage))


def _finish(home: Home) -> str | None:
    """The state in which this process's run has ended. None where it could keep no status."""
    if not (status := _own_run(home)):
        return None
    if status.state == "running":
        status = replace(status, state="failed" if status.error else "succeeded")
    listing = load_listing(home)
    _save(home, replace(status, finished_at=now(), inbox_state=listing.state if listing else None))
    return status.state


@contextmanager
def _as_system_errors(home: Home) -> Iterator[None]:
    """DuckDB, Arrow and tantivy each tell of a full or read-only disk in their own way, but all quote the system."""
    try:
        yield
    except MegaBrainError:
        raise
    except Exception as error:
        code = next((code for code in _DISK_ERRORS if os.strerror(code) in str(error)), None)
        if code is None or getattr(error, "filename", None) or type(error).__module__.startswith("dagster"):
            raise
        raise OSError(code, os.strerror(code), str(home.root)) from error


def _own_run(home: Home) -> RunStatus | None:
    status = run_status(home)
    return status if status and status.process == this_process() and not status.finished_at else None


def _fail(home: Home, error: BaseException) -> None:
    """Keep the run's first error. Steps that do not depend on the failed one still run, so the state waits."""
    if (status := _own_run(home)) and not status.error:
        if isinstance(error, Cancelled) or not isinstance(error, Exception):
            _save(home, replace(status, state="cancelled", error=_CANCELLED))
        else:
            _save(home, replace(status, error=describe_error(error)))


def _save(home: Home, status: RunStatus) -> None:
    """Without fsync, since it is written often and means nothing after a power cut. A full disk must not stop here."""
    with suppress(OSError):
        draft = aside(_status_file(home))
        try:
            draft.write_text(json.dumps({"version": _FORMAT_VERSION, **asdict(status)}))
            draft.replace(_status_file(home))
        finally:
            draft.unlink(missing_ok=True)


def _status_file(home: Home) -> Path:
    return home.evidence / "status.json"


def _cancel_file(home: Home) -> Path:
    return home.evidence / "cancel"
