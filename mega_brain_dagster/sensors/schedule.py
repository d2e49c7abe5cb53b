"""The daily run."""

import dagster as dg

from mega_brain_dagster.assets.job import refresh_brain

daily_refresh = dg.ScheduleDefinition(
    name="daily_refresh",
    job=refresh_brain,
    cron_schedule="0 6 * * *",
    execution_timezone="UTC",
    default_status=dg.DefaultScheduleStatus.RUNNING,
    description="Runs the main job once a day, which also mends whatever derived file was deleted or damaged.",
)
