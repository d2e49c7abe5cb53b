"""Dagster's record of a home: the instance in logs/dagster, and telling it what happened outside its own steps."""

import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import dagster as dg
from sqlalchemy import Pool, event, make_url
from sqlalchemy.exc import DatabaseError

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.setup import prepare_history
from mega_brain_dagster.pipeline import ASSET_INPUTS, outdated_assets
from mega_brain_dagster.registry.integrity import CheckResult
from mega_brain_dagster.registry.losses import refuse_losses
from mega_brain_dagster.roots import Roots

# Capturing would take the terminal from the progress bar. The module is named as Dagster's manual names it.
_NO_CAPTURE = {
    "compute_logs": {"module": "dagster.core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
}
# A run adds about 0.5 MB to the history, and Dagster fails a run whose events it cannot store.
_LEAST_FREE_BYTES = 8_000_000

UP_TO_DATE = "up_to_date"
# The tags under which Dagster keeps an asset's version and those of its code and inputs.
_VERSION_TAG, _CODE_TAG, _INPUT_TAG = "dagster/data_version", "dagster/code_version", "dagster/input_data_version/"
_POINTER_TAG = "dagster/input_event_pointer/"


class AssetHistory(NamedTuple):
    """What Dagster knows of an asset."""

    made: dg.AssetMaterialization | None = None
    """Its latest materialization."""
    run_id: str | None = None
    """The latest run that made it, or was to."""

    def has_tags(self, tags: Mapping[str, str]) -> bool:
        """Tell whether the latest materialization has these tags."""
        return bool(self.made and tags.items() <= (self.made.tags or {}).items())


def asset_histories(instance: dg.DagsterInstance) -> dict[str, AssetHistory]:
    """Return what Dagster knows of each of our assets."""
    histories = dict.fromkeys(ASSET_INPUTS, AssetHistory())
    for record in instance.get_asset_records(list(map(dg.AssetKey, ASSET_INPUTS))):
        entry, latest = record.asset_entry, record.asset_entry.last_materialization
        made = latest.asset_materialization if latest else None
        histories[entry.asset_key.to_user_string()] = AssetHistory(made, entry.last_run_id)
    return histories


def version_tags(name: str, version_of: Callable[[str], str]) -> dict[str, str]:
    """Return the tags by which Dagster tells that an asset is in step with its code and its inputs."""
    inputs = {_INPUT_TAG + parent: version_of(parent) for parent in ASSET_INPUTS[name]}
    return {_VERSION_TAG: version_of(name), **({_CODE_TAG: code_version()} if inputs else {}), **inputs}


def unheard_events(
    instance: dg.DagsterInstance, assets: Collection[str], version_of: Callable[[str], str]
) -> list[dg.AssetMaterialization]:
    """Return a materialization for each of these up-to-date assets whose version Dagster has not heard of."""
    known = asset_histories(instance) if assets else {}
    events = []
    for name in (name for name in ASSET_INPUTS if name in assets):
        if not known[name].has_tags(tags := version_tags(name, version_of)):
            # Dagster counts an input only if it has a pointer to that input's event, which may be null.
            pointers = {_POINTER_TAG + parent: "NULL" for parent in ASSET_INPUTS[name]}
            events.append(dg.AssetMaterialization(name, tags=tags | pointers))
    return events


def check_up_to_date(home: Home, roots: Roots | None = None) -> CheckResult:
    """Name each asset that is out of date, with the reason, or the fault that keeps a run from telling."""
    try:
        refuse_losses(home)
        findings = [f"{reason} ({name})" for name, reason in outdated_assets(home, roots).items()]
    except (MegaBrainError, OSError) as error:
        findings = [describe_error(error)]
    return CheckResult(UP_TO_DATE, tuple(findings), blocking=False)


def up_to_date_event(check: CheckResult) -> dg.AssetCheckEvaluation:
    """Turn the result of `check_up_to_date` into an event that can be reported from outside a step."""
    return dg.AssetCheckEvaluation(
        dg.AssetKey("report"),
        UP_TO_DATE,
        passed=check.passed,
        severity=dg.AssetCheckSeverity.WARN,
        description=next(iter(check.findings), None),
        metadata={"out_of_date": dg.MetadataValue.text("\n".join(check.findings) or "Nothing.")},
    )


def history_folder(home: Home) -> Path:
    """Return the folder `logs/dagster`, ready for use. Raises if Dagster cannot keep a history there."""
    folder = prepare_history(home)
    # Dagster puts the path in a database URL as it is, and would then write to another place.
    if make_url(f"sqlite:///{folder.as_posix()}").database != folder.as_posix():
        raise MegaBrainError(f"Dagster cannot use a path with ? or % in it. Move or rename {home.root}.")
    if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
        raise MegaBrainError(f"The disk of {folder} is nearly full. Free some space.")
    return folder


@contextmanager
def open_history(home: Home, warn: Callable[[str], None]) -> Iterator[dg.DagsterInstance]:
    """Open the instance in `logs/dagster`, or one in memory if that cannot be used. The caller is the home's writer."""
    with quick_sqlite():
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


@contextmanager
def quick_sqlite() -> Iterator[None]:
    """Keep Dagster's SQLite files open during the block, and have them synced at its end.

    Dagster opens a file anew for each event, and SQLite syncs and folds in its write-ahead log whenever the last
    connection closes. That would take a quarter of a short run. A power cut can lose the latest events, and no more.
    """
    held: dict[str, sqlite3.Connection] = {}

    def hold(connection: object, _record: object) -> None:
        if isinstance(connection, sqlite3.Connection) and (file := _file_of(connection)):
            if file not in held:
                held[file] = sqlite3.connect(file, check_same_thread=False)
                # Dagster chooses this mode too, but only after it has made its tables.
                held[file].executescript("PRAGMA journal_mode = WAL; PRAGMA schema_version")
            connection.execute("PRAGMA synchronous = NORMAL")

    event.listen(Pool, "connect", hold)
    try:
        yield
    finally:
        event.remove(Pool, "connect", hold)
        for connection in held.values():
            connection.close()


def _file_of(connection: sqlite3.Connection) -> str:
    """Return the path of a connection's database, which is empty for one in memory."""
    return str(connection.execute("PRAGMA database_list").fetchone()[2])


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
