"""The Dagster instance in the home, which runs from a terminal share with the UI."""

import shutil
from collections.abc import Callable

import dagster as dg
from sqlalchemy.exc import DatabaseError

from mega_brain_dagster.build.setup import prepare_history
from mega_brain_dagster.foundation.home import Home

# Capturing would take the terminal from the progress bar. The module is named as Dagster's manual names it.
_NO_CAPTURE = {
    "compute_logs": {"module": "dagster.core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
}


def open_history(home: Home, warn: Callable[[str], None]) -> dg.DagsterInstance:
    """The instance in `logs/dagster`, or one in memory if that is damaged. The caller is the home's writer."""
    folder = prepare_history(home)
    unfinished = folder / "creating"
    try:
        # Dagster cannot open databases whose creation was killed half way, so those are made again.
        if unfinished.exists() or not (folder / "history").exists():
            unfinished.touch()
            for name in ("history", "schedules"):
                shutil.rmtree(folder / name, ignore_errors=True)
        instance = dg.DagsterInstance.local_temp(str(folder), overrides=_NO_CAPTURE)
        # These databases open on first use.
        instance.get_runs_count()
        instance.all_asset_keys()
    except DatabaseError as error:
        warn(f"Warning: this run is not kept in the UI's history ({error.orig}). If that lasts, delete {folder}.")
        return dg.DagsterInstance.ephemeral()
    unfinished.unlink(missing_ok=True)
    return instance
