"""The end of a run of assets, read from Dagster's events for the status file, the sensor and the repair tasks."""

from collections.abc import Callable
from functools import partial

import dagster as dg

from mega_brain_dagster.checks import FILES_READ, LAYER_RULES
from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error
from mega_brain_dagster.core.runs import Cancelled, current_run, note_failure
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.privacy.audits import run_audits
from mega_brain_dagster.registry.integrity import CheckResult
from mega_brain_dagster.registry.losses import find_losses
from mega_brain_dagster.resources.history import UP_TO_DATE, check_up_to_date, up_to_date_event
from mega_brain_dagster.roots import ROOTS, Roots

STATE_TAG = "mega_brain/inbox_state"

_STOPPED = (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED)
_INTERRUPTS = ("DagsterExecutionInterruptedError", "KeyboardInterrupt")
_EVENTS = {
    dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED,
    dg.DagsterEventType.STEP_SUCCESS,
    dg.DagsterEventType.STEP_FAILURE,
    dg.DagsterEventType.ASSET_CHECK_EVALUATION,
}


def state_of(home: Home) -> str:
    """Return one hash of all that can make a run fail or succeed: the code, the roots, and what the audits find."""
    roots, parts = Roots(home), [code_version()]
    looks: list[Callable[[], object]] = [partial(roots.version, name) for name in ROOTS]
    looks += [partial(find_losses, home), partial(run_audits, home)]
    for look in looks:
        try:
            parts.append(repr(look()))
        except (MegaBrainError, OSError) as error:
            parts.append(describe_error(error))
    return digest(*parts)


def note_run_end(home: Home, context: dg.InitResourceContext) -> None:
    """Record how a run ended. It never raises: that would hide the run's own error, or fail a run that went well."""
    try:
        if context.instance and context.run and (run := context.instance.get_run_by_id(context.run.run_id)):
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
    interrupted = any(error.cls_name in _INTERRUPTS for _, error in errors) or (
        unfinished and not failures and not (status and status.error)
    )
    evaluated = dg.DagsterEventType.ASSET_CHECK_EVALUATION
    checks = [_check(event.asset_check_evaluation_data) for event in events if event.event_type == evaluated]
    if all(check.name != UP_TO_DATE for check in checks):
        instance.report_runless_asset_event(up_to_date_event(check_up_to_date(home)))
    if failures or unfinished:
        instance.add_run_tags(run.run_id, {STATE_TAG: state_of(home)})
    if interrupted or run.status in _STOPPED or (status and status.state == "cancelled"):
        note_failure(home, Cancelled())
        if run.status not in _STOPPED:
            # Dagster would take Ctrl+C, or our cancel file, for a failure.
            instance.report_run_canceling(run)
        return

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

        note_run(home, RunEnd(message, step, frozenset(passed), checks))


def _check(evaluation: dg.AssetCheckEvaluation) -> CheckResult:
    tables = (value for value in evaluation.metadata.values() if isinstance(value, dg.TableMetadataValue))
    findings = tuple(" ".join(map(str, record.data.values())) for table in tables for record in table.records)
    findings = () if evaluation.passed else findings or (evaluation.description or "It gave no findings.",)
    return CheckResult(evaluation.check_name, findings, evaluation.severity == dg.AssetCheckSeverity.ERROR)
