"""The Dagster instance in the home, which runs from a terminal share with the UI."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from sqlalchemy import make_url
from sqlalchemy.exc import DatabaseError

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.setup import prepare_history

# Capturing would take the terminal from the progress bar. The module is named as Dagster's manual names it.
_NO_CAPTURE = {
    "compute_logs": {"module": "dagster.core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
}
# A run adds about 0.5 MB to the history, and Dagster fails a run whose events it cannot store.
_LEAST_FREE_BYTES = 8_000_000


def history_folder(home: Home) -> Path:
    """The folder `logs/dagster`, ready for use. Raises if Dagster cannot keep a history there."""
    folder = prepare_history(home)
    # Dagster puts the path in a database URL as it is, and would then write to another place.
    if make_url(f"sqlite:///{folder.as_posix()}").database != folder.as_posix():
        raise MegaBrainError(f"Dagster cannot use a path with ? or % in it. Move or rename {home.root}.")
    if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
        raise MegaBrainError(f"The disk of {folder} is nearly full. Free some space.")
    return folder


@contextmanager
def open_history(home: Home, warn: Callable[[str], None]) -> Iterator[dg.DagsterInstance]:
    """The instance in `logs/dagster`, or one in memory if that cannot be used. The caller is the home's writer."""
    try:
        instance = _open(history_folder(home))
    except MegaBrainError as error:
        warn(f"Warning: this run is not kept in the UI's history. {error}")
        instance = dg.DagsterInstance.ephemeral()
    try:
        with instance:
            yield instance
    except DatabaseError as error:
        raise _unusable(home.logs / "dagster", error) from error


def _open(folder: Path) -> dg.DagsterInstance:
    unfinished = folder / "creating"
    # Dagster cannot open databases whose creation was killed half way, so those are made again.
    if unfinished.exists() or not (folder / "history").exists():
        unfinished.touch()
        for name in ("history", "schedules"):
            shutil.rmtree(folder / name, ignore_errors=True)
    try:
        instance = dg.DagsterInstance.local_temp(str(folder), overrides=_NO_CAPTURE)
        # These databases open on first use.
        instance.get_runs_count()
        instance.all_asset_keys()
    except DatabaseError as error:
        raise _unusable(folder, error) from error
    unfinished.unlink(missing_ok=True)
    return instance


def _unusable(folder: Path, error: DatabaseError) -> MegaBrainError:
    return MegaBrainError(f"{folder}: {error.orig}. Free some space if the disk is full, or else delete that folder.")
