"""Telling hygiene how a run of assets ended, whoever started it."""

import dagster as dg

from mega_brain_dagster.build.integrity import CheckResult
from mega_brain_dagster.build.runs import run_status
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.log import log_error

_ASSET_JOBS = ("refresh_brain", "__ASSET_JOB", "__ephemeral_asset_job__")
_STOPPED = (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED)
_INTERRUPTS = ("DagsterExecutionInterruptedError", "KeyboardInterrupt")
_EVENTS = {
    dg.DagsterEventType.STEP_SUCCESS,
    dg.DagsterEventType.STEP_FAILURE,
    dg.DagsterEventType.ASSET_CHECK_EVALUATION,
}


def note_run_end(home: Home, context: dg.InitResourceContext) -> None:
    """Never raises: a fault here must not hide the run's own error, nor fail a run that went well."""
    try:
        if context.instance and context.run and context.run.job_name.startswith(_ASSET_JOBS):
            _note(home, context.instance, context.run.run_id)
    except Exception as error:
        log_error(home, error, during="hygiene")


def _note(home: Home, instance: dg.DagsterInstance, run_id: str) -> None:
    status, run = run_status(home), instance.get_run_by_id(run_id)
    if (status and status.state == "cancelled") or (run and run.status in _STOPPED):
        return
    events = [entry.get_dagster_event() for entry in instance.all_logs(run_id, of_type=_EVENTS)]
    failures = [(event.step_key, event.step_failure_data.error) for event in events if event.is_step_failure]
    errors = [(step, error.cause or error) for step, error in failures if error]
    if any(error.cls_name in _INTERRUPTS for _, error in errors):
        return
    checks = [_check(e.asset_check_evaluation_data) for e in events if not (e.is_step_success or e.is_step_failure)]
    # A blocking check that fails is reported as a failed step too, and is one fault.
    errors = [(step, error) for step, error in errors if error.cls_name != "DagsterAssetCheckFailedError"]
    step, said = (errors[0][0], errors[0][1].message.strip()) if errors else (None, None)
    if not (errors or (status and status.error) or any(not check.passed for check in checks) or _has_repairs(home)):
        return

    from mega_brain_dagster.tasks.hygiene.failures import RunEnd, note_run

    passed = frozenset(event.step_key for event in events if event.is_step_success and event.step_key)
    note_run(home, RunEnd((status and status.error) or said, step, passed, checks))


def _has_repairs(home: Home) -> bool:
    """Most runs have nothing to tell, and are spared the imports."""
    return any(home.tasks.glob("FIX-*.md"))


def _check(evaluation: dg.AssetCheckEvaluation) -> CheckResult:
    tables = (value for value in evaluation.metadata.values() if isinstance(value, dg.TableMetadataValue))
    findings = tuple(" ".join(map(str, record.data.values())) for table in tables for record in table.records)
    findings = () if evaluation.passed else findings or (evaluation.description or "It gave no findings.",)
    return CheckResult(evaluation.check_name, findings, evaluation.severity == dg.AssetCheckSeverity.ERROR)
