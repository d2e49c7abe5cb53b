"""The daily runs."""

import dagster as dg

from mega_brain_dagster.jobs import hygiene_sweep, refresh_brain

daily_refresh = dg.ScheduleDefinition(
    name="daily_refresh",
    job=refresh_brain,
    run_config={"resources": {"brain": {"config": {"verify": True}}}},
    cron_schedule="0 6 * * *",
    execution_timezone="UTC",
    default_status=dg.DefaultScheduleStatus.RUNNING,
    description="Once a day, compares the home with a fresh build, repeats the checks and tries failed files again.",
)

daily_sweep = dg.ScheduleDefinition(
    name="daily_sweep",
    job=hygiene_sweep,
    cron_schedule="30 6 * * *",
    execution_timezone="UTC",
    default_status=dg.DefaultScheduleStatus.RUNNING,
    description="Runs the hygiene sweep once a day, after the main job.",
)
