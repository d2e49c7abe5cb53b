"""The Dagster jobs: the main one, and those that answer reviews, run a task, distil and sweep."""

from dataclasses import asdict
from typing import Any

import dagster as dg
from pydantic import Field

from mega_brain_dagster.assets.metadata import review_table, table
from mega_brain_dagster.cells.gate import open_proposals
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.curation.decisions import approve, decide, decline
from mega_brain_dagster.curation.review import answer_reviews
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.resources import HomeResource
from mega_brain_dagster.resources.brain import as_failure

_STARTED_BY_ITSELF = ("dagster/sensor_name", "dagster/schedule_name")

refresh_brain = dg.define_asset_job(
    "refresh_brain",
    selection=dg.AssetSelection.all(),
    description="Bring everything up to date with the inbox, the config and the journal.",
)


class ReviewAnswers(dg.Config):
    accept: list[str] = Field(default=[], description="The review ids of the pairs that are the same.")
    reject: list[str] = Field(default=[], description="The review ids of the pairs that stay apart.")
    approve: list[str] = Field(default=[], description="The ids of the proposals that may run.")
    decline: list[str] = Field(default=[], description="The ids of the proposals that must not.")


@dg.op
def record_answers(context: dg.OpExecutionContext, config: ReviewAnswers, folder: HomeResource) -> None:
    """Journal the answers and apply them. The output's metadata shows what is still open."""
    home = folder.home
    with as_failure():
        with open_registry(home, private=True) as registry:
            decisions = answer_reviews(registry, accept=config.accept, reject=config.reject)
        decisions += [approve(home, config.approve, private=True)] if config.approve else []
        decisions += [decline(home, config.decline)] if config.decline else []
        events = decide(home, decisions).events if decisions else []
        if failed := next((event for event in events if event.status in ("failed", "refused")), None):
            raise MegaBrainError(f"{failed.action.summary}: {failed.detail}")
        with open_registry(home, private=True) as registry:
            metadata = {
                "decided": table([{"decision": decision.summary} for decision in decisions]),
                "open_reviews": registry.value("SELECT count(*) FROM review_queue"),
                "next_reviews": review_table(registry),
                "proposals": table([event.as_row() for event in open_proposals(home)]),
            }
    context.add_output_metadata(metadata)


@dg.job
def review() -> None:
    """Answer reviews and proposals by their ids, in the Launchpad. With no ids, it shows what is open."""
    record_answers()


class TaskConfig(dg.Config):
    task_id: str = Field(description="The name of a file in tasks/, without .md, such as TSK-020.")
    inputs: dict[str, Any] = Field(default={}, description="The task's inputs, by name.")


@dg.op
def task(context: dg.OpExecutionContext, config: TaskConfig, folder: HomeResource) -> None:
    """Run the task after its dependencies. If a sensor or a schedule started it, its commands wait for approval."""
    from mega_brain_dagster.automation.task_runs import run_task

    asked = not any(tag in context.run.tags for tag in _STARTED_BY_ITSELF)
    result = run_task(folder.home, config.task_id, config.inputs, asked=asked)
    if result.outcome == "failure":
        raise dg.Failure("\n".join(result.errors), allow_retries=False)
    for reason in result.errors:
        context.log.warning(reason)
    outputs = dg.MetadataValue.json(result.outputs)
    context.add_output_metadata({"task_id": result.task_id, "outcome": result.outcome, "outputs": outputs})


@dg.job(name="run_task")
def run_task_job() -> None:
    """Run one task. Give its id and inputs in the Launchpad."""
    task()


class DistillConfig(dg.Config):
    paths: list[str] = Field(default=[], description="Files or folders of the inbox. By default all.")
    limit: int = Field(default=0, ge=0, description="Send this many tasks at most; 0 sends all.")
    private: bool = Field(default=False, description="Give the model private (L3) sources too.")
    dry_run: bool = Field(default=False, description="Only say how many words would go to the delegate.")


@dg.op
def delegate_tasks(context: dg.OpExecutionContext, config: DistillConfig, folder: HomeResource) -> None:
    """Hand the open tasks to the delegate. If a sensor or a schedule started it, only as `distill.unasked` allows."""
    from mega_brain_dagster.automation.distillation import distill, distill_unasked, make_plan, take_in_changes

    home, summary = folder.home, None
    with as_failure():
        if not config.dry_run:
            take_in_changes(home)
        if any(tag in context.run.tags for tag in _STARTED_BY_ITSELF):
            summary = None if config.dry_run else distill_unasked(home, tell=context.log.info)
        else:
            plan = make_plan(home, config.paths, private=config.private, limit=config.limit or None)
            context.log.info(plan.describe())
            context.add_output_metadata(plan.counts())
            summary = None if config.dry_run else distill(home, plan, tell=context.log.info)
        if summary and summary.fault:
            raise MegaBrainError(summary.fault)
    if summary:
        context.add_output_metadata(asdict(summary))


@dg.job(name="distill")
def distill_job() -> None:
    """Send the unread sources to the `delegate` command, and store the insights that pass the checks."""
    delegate_tasks()


@dg.op
def friction(context: dg.OpExecutionContext, folder: HomeResource) -> None:
    """Write a task for each subject that is often recalled and often fails, and for each recurring gap."""
    from mega_brain_dagster.automation.gaps import sweep

    flags = sweep(folder.home)
    context.add_output_metadata({"flagged": len(flags), "subjects": table([asdict(flag) for flag in flags])})


@dg.job
def hygiene_sweep() -> None:
    """Flag the subjects that are often recalled and often fail, and the questions that often find no evidence."""
    friction()


JOBS = (refresh_brain, review, run_task_job, distill_job, hygiene_sweep)
