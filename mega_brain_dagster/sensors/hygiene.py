"""The daily hygiene sweep."""

from dataclasses import asdict

import dagster as dg

from mega_brain_dagster.assets.metadata import preview
from mega_brain_dagster.resources import HomeResource


@dg.op
def friction(context: dg.OpExecutionContext, folder: HomeResource) -> None:
    """Mints a task for each subject that is often recalled and often fails."""
    from mega_brain_dagster.tasks.hygiene.friction import sweep

    flags = sweep(folder.home)
    context.add_output_metadata({"flagged": len(flags), "subjects": preview([asdict(flag) for flag in flags])})


@dg.job
def hygiene_sweep() -> None:
    """Flag the subjects that are often recalled and often fail."""
    friction()


daily_sweep = dg.ScheduleDefinition(
    name="daily_sweep",
    job=hygiene_sweep,
    cron_schedule="30 6 * * *",
    execution_timezone="UTC",
    default_status=dg.DefaultScheduleStatus.RUNNING,
    description="Runs the hygiene sweep once a day, after the main job.",
)
