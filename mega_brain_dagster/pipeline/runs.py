"""One writer at a time, and what others may know of it: a status file to read, and a cancel file to leave."""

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
from mega_brain_dagster.foundation.files import aside, now
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.log import log_error, log_event
from mega_brain_dagster.store.manifest import load_listing

_FORMAT_VERSION = 1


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
    with FileLock(home.root / ".writer.lock", is_singleton=True):
        yield


@contextmanager
def running(home: Home) -> Iterator[None]:
    """Be the writer for a whole run, and keep the status file."""
    with writing(home):
        _cancel_file(home).unlink(missing_ok=True)
        _save(home, RunStatus("running", this_process(), now()))
        log_event(home, "run_started")
        try:
            yield
        except (KeyboardInterrupt, Exception) as error:
            _fail(home, error)
            raise
        finally:
            if status := run_status(home):
                state = "succeeded" if status.state == "running" and not status.error else status.state
                state = "failed" if state == "running" else state
                listing = load_listing(home)
                inbox_state = listing.state if listing else None
                _save(home, replace(status, state=state, finished_at=now(), inbox_state=inbox_state))
                log_event(home, "run_finished", state=state)


@contextmanager
def run_stage(home: Home, name: str) -> Iterator[None]:
    """Note a stage in the status file, stop here if that was asked, and log what goes wrong in it."""
    try:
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
            raise Cancelled("The run was cancelled. What was published before stays; run again to go on.")
        _save(home, replace(status, stage=stage, done=done, total=total))


def run_status(home: Home) -> RunStatus | None:
    """The run under way, else the latest one. None where there has been none."""
    try:
        content = json.loads(_status_file(home).read_bytes())
        require_format(_status_file(home), content.pop("version"), _FORMAT_VERSION)
        status = RunStatus(**content)
    except (OSError, ValueError, KeyError, TypeError):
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


def _own_run(home: Home) -> RunStatus | None:
    status = run_status(home)
    return status if status and status.process == this_process() and not status.finished_at else None


def _fail(home: Home, error: BaseException) -> None:
    """Keep the run's first error. Steps that do not depend on the failed one still run, so the state waits."""
    if (status := _own_run(home)) and not status.error:
        stopped = isinstance(error, Cancelled) or not isinstance(error, Exception)
        _save(home, replace(status, state="cancelled" if stopped else "running", error=describe_error(error)))


def _save(home: Home, status: RunStatus) -> None:
    """Without fsync, since it is written often and means nothing after a power cut. A full disk must not stop here."""
    with suppress(OSError):
        draft = aside(_status_file(home))
        draft.write_text(json.dumps({"version": _FORMAT_VERSION, **asdict(status)}))
        draft.replace(_status_file(home))


def _status_file(home: Home) -> Path:
    return home.evidence / "status.json"


def _cancel_file(home: Home) -> Path:
    return home.evidence / "cancel"
