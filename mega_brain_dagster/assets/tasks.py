"""Launching a task from Dagster."""

from typing import Any

import dagster as dg
from pydantic import Field

from mega_brain_dagster.resources import HomeResource

_STARTED_BY_ITSELF = ("dagster/sensor_name", "dagster/schedule_name")


class TaskConfig(dg.Config):
    task_id: str = Field(description="The name of a file in tasks/, without .md, such as TSK-020.")
    inputs: dict[str, Any] = Field(default={}, description="The task's inputs, by name.")


@dg.op
def task(context: dg.OpExecutionContext, config: TaskConfig, folder: HomeResource) -> None:
    """Runs the task after its dependencies. Started by a sensor or a schedule, its commands wait for approval."""
    from mega_brain_dagster.tasks.running import run_task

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
    """Run one task. Give its id and inputs in the launchpad."""
    task()
