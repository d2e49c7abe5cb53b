"""The inbox sensor.

It uses no run key: with one, a file that is changed back would launch nothing, and a failed run would never be retried.
"""

import time

import dagster as dg

from mega_brain_dagster.assets.job import refresh_brain
from mega_brain_dagster.build.listing import look_at_inbox
from mega_brain_dagster.build.runs import is_alive, run_status
from mega_brain_dagster.foundation.errors import MegaBrainError, describe_error
from mega_brain_dagster.queries.overview import why_outdated
from mega_brain_dagster.resources import PROCESS_TAG, HomeResource

_STATE_TAG = "mega_brain/inbox_state"
_FIRST_WAIT_SECONDS = 30
_LONGEST_WAIT_SECONDS = 3600
_LONGEST_START_SECONDS = 180
_STARTED = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]


@dg.sensor(job=refresh_brain, minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING)
def inbox_sensor(context: dg.SensorEvaluationContext, folder: HomeResource) -> dg.RunRequest | dg.SkipReason:
    """Starts a run when the inbox, the config or the journal differs from what is published, and has been steady."""
    home = folder.home
    try:
        status = run_status(home)
        if _run_under_way(context.instance) or (status and status.state == "running"):
            return dg.SkipReason("A run is under way.")
        state = look_at_inbox(home).state
        reason = why_outdated(home, state)
    except (MegaBrainError, OSError) as error:
        return dg.SkipReason(describe_error(error))
    if not reason:
        return dg.SkipReason("The registry is up to date.")
    steady = context.cursor == state
    context.update_cursor(state)
    if not steady:
        return dg.SkipReason("Waiting until the files are steady.")
    if status and status.state == "cancelled" and status.inbox_state == state:
        return dg.SkipReason("The latest run was cancelled. The next change starts another.")
    if (wait := _seconds_to_wait(context.instance, state)) > 0:
        return dg.SkipReason(f"The latest run did not succeed. Trying again in {wait:.0f} s, or when a file changes.")
    return dg.RunRequest(tags={_STATE_TAG: state, "mega_brain/reason": reason})


def _run_under_way(instance: dg.DagsterInstance) -> bool:
    """Dagster leaves the run of a killed process started for ever, so such a run is failed here."""
    active = False
    waiting = [dg.DagsterRunStatus.QUEUED, *_STARTED]
    for record in instance.get_run_records(dg.RunsFilter(job_name=refresh_brain.name, statuses=waiting)):
        run = record.dagster_run
        if process := run.tags.get(PROCESS_TAG):
            gone = not is_alive(process)
        else:
            gone = run.status in _STARTED and time.time() - record.update_timestamp.timestamp() > _LONGEST_START_SECONDS
        if gone:
            instance.report_run_failed(run, "The run's process is gone.")
        active = active or not gone
    return active


def _seconds_to_wait(instance: dg.DagsterInstance, state: str) -> float:
    """The wait doubles with each run in a row that failed on these same files."""
    records = instance.get_run_records(dg.RunsFilter(tags={_STATE_TAG: state}), limit=10)
    failures = next((n for n, record in enumerate(records) if record.dagster_run.is_success), len(records))
    if not failures:
        return 0
    wait: float = min(_FIRST_WAIT_SECONDS * 2 ** (failures - 1), _LONGEST_WAIT_SECONDS)
    return records[0].update_timestamp.timestamp() + wait - time.time()
