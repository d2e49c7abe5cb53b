"""The sensor that observes the roots, shows what is out of date, and starts the main job.

It uses no run key: with one, a file that is changed back would launch nothing, and a failed run would never be retried.
"""

import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile

import dagster as dg

from mega_brain_dagster.assets.graph import data_version, latest_materializations, root_events
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.receipts import load_receipts
from mega_brain_dagster.core.runs import is_alive, run_status
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.evidence.listing import list_inbox
from mega_brain_dagster.jobs import JOBS, refresh_brain
from mega_brain_dagster.pipeline import ASSET_INPUTS, STEP_OF, observe_roots, outdated_assets
from mega_brain_dagster.registry.losses import refuse_losses
from mega_brain_dagster.resources import PROCESS_TAG, HomeResource
from mega_brain_dagster.resources.brain import as_failure
from mega_brain_dagster.resources.run_end import STATE_TAG, UP_TO_DATE, state_of

_FIRST_WAIT_SECONDS = 30
_LONGEST_WAIT_SECONDS = 3600
_LONGEST_START_SECONDS = 180
_STARTED = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]


@dg.sensor(
    job=refresh_brain,
    minimum_interval_seconds=5,
    default_status=dg.DefaultSensorStatus.RUNNING,
    description="Watches the inbox, the config and the journal, marks what is out of date, and starts a run.",
)
def inbox_sensor(context: dg.SensorEvaluationContext, folder: HomeResource) -> dg.SensorResult:
    home, instance = folder.home, context.instance
    with as_failure():
        status = run_status(home)
        if _reap_runs(instance) or (status and status.state == "running"):
            return dg.SensorResult(skip_reason="A run is under way.")
        refuse_losses(home)
        # Stored, so that the next tick need not read the files that were only touched.
        with suppress(OSError):
            list_inbox(home)
        roots = observe_roots(home)
        outdated, latest = outdated_assets(home, roots), latest_materializations(instance)
        events = root_events(home, roots, latest)
    reason = next(iter(outdated.values()), None) or _why_behind(home, latest, changed=bool(events))
    if not reason:
        return dg.SensorResult(skip_reason="All is up to date.", cursor="up to date")
    state = state_of(roots)
    # A run that stops early clears the warnings of the assets that it had planned, so they are given again after it.
    seen = digest(state, *outdated.values(), status.started_at if status else "")
    if context.cursor != seen:
        warnings = [_warning(name, why) for name, why in outdated.items() if name in latest]
        waiting = f"{reason} Waiting until the files are steady."
        return dg.SensorResult(skip_reason=waiting, cursor=seen, asset_events=[*events, *warnings])
    if wait := _why_wait(instance, state):
        return dg.SensorResult(skip_reason=wait)
    return dg.SensorResult([dg.RunRequest(tags={STATE_TAG: state, "mega_brain/reason": reason})])


def _warning(asset: str, reason: str) -> dg.AssetCheckEvaluation:
    return dg.AssetCheckEvaluation(
        dg.AssetKey(asset), UP_TO_DATE, passed=False, severity=dg.AssetCheckSeverity.WARN, description=reason
    )


def _why_behind(home: Home, latest: Mapping[str, dg.EventLogRecord], *, changed: bool) -> str | None:
    """Decisions and the Python API refresh the home outside Dagster. A run then only brings its records up to date."""
    receipts = load_receipts(home)
    for name, step in STEP_OF.items():
        receipt, parents = receipts.get(step.name), [latest.get(parent) for parent in ASSET_INPUTS[name]]
        if (
            changed
            or not receipt
            or data_version(latest.get(name)) != receipt.version
            or any(not parent or parent.storage_id > latest[name].storage_id for parent in parents)
        ):
            return "The home is up to date, but Dagster does not show that yet."
    return None


def _reap_runs(instance: dg.DagsterInstance) -> bool:
    """Fail the runs of killed processes, which Dagster leaves started. Returns whether the main job is still active."""
    active = False
    for record in instance.get_run_records(dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED, *_STARTED])):
        run = record.dagster_run
        if process := run.tags.get(PROCESS_TAG):
            gone = not is_alive(process)
        else:
            overdue = time.time() - record.update_timestamp.timestamp() > _LONGEST_START_SECONDS
            gone = overdue and run.status in _STARTED and run.job_name in {job.name for job in JOBS}
        if gone:
            instance.report_run_failed(run, "The run's process is gone.")
        active = active or (not gone and run.job_name == refresh_brain.name)
    return active


def _why_wait(instance: dg.DagsterInstance, state: str) -> str | None:
    """A cancelled run waits for a change. After each failure in a row on these same inputs, the wait doubles."""
    tagged = (record for record in instance.get_run_records(limit=20) if STATE_TAG in record.dagster_run.tags)
    failed = list(takewhile(lambda r: r.dagster_run.tags[STATE_TAG] == state and not r.dagster_run.is_success, tagged))
    if not failed:
        return None
    if failed[0].dagster_run.status == dg.DagsterRunStatus.CANCELED:
        return "The latest run was cancelled. The next change starts another."
    wait = min(_FIRST_WAIT_SECONDS * 2 ** (len(failed) - 1), _LONGEST_WAIT_SECONDS)
    left = failed[0].update_timestamp.timestamp() + wait - time.time()
    return f"The latest run failed. Trying again in {left:.0f} s, or when a file changes." if left > 0 else None
