"""Reading from Dagster's events how a run of assets ended, for the status file, the sensor and the repair tasks."""

from contextlib import suppress

import dagster as dg

from mega_brain_dagster.checks import FILES_READ, LAYER_RULES
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error
from mega_brain_dagster.core.runs import Cancelled, current_run, note_failure
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.pipeline import STEP_OF, Versions, code_version, observe_roots
from mega_brain_dagster.registry.integrity import CheckResult

STATE_TAG = "mega_brain/inbox_state"
UP_TO_DATE = "up_to_date"

_STOPPED = (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED)
_INTERRUPTS = ("DagsterExecutionInterruptedError", "KeyboardInterrupt")
_EVENTS = {
    dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED,
    dg.DagsterEventType.STEP_SUCCESS,
    dg.DagsterEventType.STEP_FAILURE,
    dg.DagsterEventType.ASSET_CHECK_EVALUATION,
}


def state_of(roots: Versions) -> str:
    """One hash of all that a run starts from."""
    return digest(code_version(), *roots.values())


def note_run_end(home: Home, context: dg.InitResourceContext) -> None:
    """Never raises: a fault here must not hide the run's own error, nor fail a run that went well."""
    try:
        if context.instance and context.run and (run := context.instance.get_run_by_id(context.run.run_id)):
            with suppress(MegaBrainError, OSError):
                context.instance.add_run_tags(run.run_id, {STATE_TAG: state_of(observe_roots(home))})
            _note(home, context.instance, run)
    except Exception as error:
        log_error(home, error, during="hygiene")


def _note(home: Home, instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    events = [entry.get_dagster_event() for entry in instance.all_logs(run.run_id, of_type=_EVENTS)]
    failures = [(event.step_key, event.step_failure_data.error) for event in events if event.is_step_failure]
    errors = [(step, error.cause or error) for step, error in failures if error]
    passed = {event.step_key for event in events if event.is_step_success and event.step_key}
    unfinished = {event.step_key for event in events if event.is_asset_materialization_planned} - passed
    status = current_run(home)
    interrupted = any(error.cls_name in _INTERRUPTS for _, error in errors) or (unfinished and not failures)
    if interrupted or run.status in _STOPPED or (status and status.state == "cancelled"):
        note_failure(home, Cancelled())
        if run.status not in _STOPPED:
            # Dagster would take Ctrl+C, or our cancel file, for a failure.
            instance.report_run_canceling(run)
        return

    evaluated = dg.DagsterEventType.ASSET_CHECK_EVALUATION
    checks = [_check(event.asset_check_evaluation_data) for event in events if event.event_type == evaluated]
    # These warn of things that a repair task cannot mend.
    checks = [check for check in checks if check.name not in (FILES_READ, LAYER_RULES, UP_TO_DATE)]
    # A blocking check that fails is reported as a failed step too, and is one fault.
    errors = [(step, error) for step, error in errors if error.cls_name != "DagsterAssetCheckFailedError"]
    step, said = (errors[0][0], errors[0][1].message.strip()) if errors else (None, None)
    message = (status and status.error) or said
    if failures:
        names = ", ".join(check.name for check in checks if check.blocking and not check.passed)
        note_failure(
            home, MegaBrainError(message or f"The check {names} failed. `mega-brain check` gives its findings.")
        )
    # Most runs have nothing to tell, and are spared the imports.
    if message or any(not check.passed for check in checks) or any(home.tasks.glob("FIX-*.md")):
        from mega_brain_dagster.automation.repairs import RunEnd, note_run

        assets = {asset for asset, made_by in STEP_OF.items() if made_by.name in passed}
        note_run(home, RunEnd(message, step, frozenset(passed | assets), checks))


def _check(evaluation: dg.AssetCheckEvaluation) -> CheckResult:
    tables = (value for value in evaluation.metadata.values() if isinstance(value, dg.TableMetadataValue))
    findings = tuple(" ".join(map(str, record.data.values())) for table in tables for record in table.records)
    findings = () if evaluation.passed else findings or (evaluation.description or "It gave no findings.",)
    return CheckResult(evaluation.check_name, findings, evaluation.severity == dg.AssetCheckSeverity.ERROR)
