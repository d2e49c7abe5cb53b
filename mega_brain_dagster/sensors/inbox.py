"""The sensor that observes the roots, shows what is out of date, and starts the main job.

It uses no run key: with one, a file that is changed back would launch nothing, and a failed run would never be retried.
"""

import time
from contextlib import suppress
from itertools import takewhile

import dagster as dg

from mega_brain_dagster.assets.metadata import reader_link
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.receipts import load_receipts
from mega_brain_dagster.core.runs import is_alive, run_status
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.evidence.manifest import save_listing
from mega_brain_dagster.evidence.recordings import why_transcribe
from mega_brain_dagster.jobs import JOBS, refresh_brain
from mega_brain_dagster.pipeline import ASSET_INPUTS
from mega_brain_dagster.resources import PROCESS_TAG, HomeResource
from mega_brain_dagster.resources.brain import as_failure
from mega_brain_dagster.resources.history import (
    asset_histories,
    check_up_to_date,
    unheard_events,
    up_to_date_event,
    version_tags,
)
from mega_brain_dagster.resources.run_end import STATE_TAG, state_of
from mega_brain_dagster.roots import INBOX, ROOTS, Roots

_UP_TO_DATE = "up to date"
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
    """Request a run once a change has settled. A fault starts one too, so that it shows on a red asset."""
    home, instance = folder.home, context.instance
    with as_failure():
        status = run_status(home)
    if _reap_runs(instance) or (status and status.state == "running"):
        return dg.SensorResult(skip_reason="A run is under way.")
    roots, versions = Roots(home), {}
    for name in ROOTS:
        with suppress(MegaBrainError, OSError):
            versions[name] = roots.version(name)
    if INBOX in versions:
        with suppress(OSError):  # Stored, so that the next tick need not read the files that were only touched.
            save_listing(home, roots.listing)
    check = check_up_to_date(home, roots)
    if not (reason := next(iter(check.findings), None) or _why_behind(home, instance, roots)):
        events = [] if context.cursor in (None, _UP_TO_DATE) else [up_to_date_event(check)]
        return dg.SensorResult(skip_reason="All is up to date.", cursor=_UP_TO_DATE, asset_events=events)
    seen = digest(*versions.values(), *check.findings, status.started_at if status else "")
    if context.cursor != seen:
        return dg.SensorResult(
            skip_reason=f"{reason} Waiting until the files are steady.",
            cursor=seen,
            asset_events=[*unheard_events(instance, versions, roots.version), up_to_date_event(check)],
        )
    state = state_of(home)
    if wait := _why_wait(instance, state):
        return dg.SensorResult(skip_reason=wait)
    return dg.SensorResult([dg.RunRequest(tags={STATE_TAG: state, "mega_brain/reason": reason.partition("\n")[0]})])


def _why_behind(home: Home, instance: dg.DagsterInstance, roots: Roots) -> str | None:
    """Say why an up-to-date home still needs a run. Decisions and the Python API change it outside Dagster."""
    if waiting := why_transcribe(home, roots.listing):
        return waiting
    receipts, known = load_receipts(home), asset_histories(instance)
    run_ids = list({asset.run_id for asset in known.values() if asset.run_id})
    if run_ids and instance.get_runs_count(dg.RunsFilter(run_ids=run_ids, statuses=[dg.DagsterRunStatus.FAILURE])):
        return "The latest run failed."

    def version_of(name: str) -> str:
        return receipts[name].version if name in receipts else roots.version(name)

    if not all(known[name].has_tags(version_tags(name, version_of)) for name in ASSET_INPUTS):
        return "The home is up to date, but Dagster does not show that yet."
    made = known["report"].made
    if not made or "reader" not in made.metadata or made.metadata["reader"] != reader_link(home, ""):
        return "The links to the reader are out of date."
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
    """Say why no run starts yet. After a cancel it takes a change; each failure on one state doubles the wait."""
    others = {job.name for job in JOBS if job is not refresh_brain}
    runs = (record for record in instance.get_run_records(limit=20) if record.dagster_run.job_name not in others)
    failed = list(
        takewhile(lambda r: r.dagster_run.tags.get(STATE_TAG) == state and not r.dagster_run.is_success, runs)
    )
    if not failed:
        return None
    if failed[0].dagster_run.status == dg.DagsterRunStatus.CANCELED:
        return "The latest run was cancelled. The next change starts another."
    wait = min(_FIRST_WAIT_SECONDS * 2 ** (len(failed) - 1), _LONGEST_WAIT_SECONDS)
    left = failed[0].update_timestamp.timestamp() + wait - time.time()
    return f"The latest run failed. Trying again in {left:.0f} s, or when a file changes." if left > 0 else None
