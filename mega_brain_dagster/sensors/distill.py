"""The sensor that has new sources distilled, where the settings ask for that."""

import dagster as dg

from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.insights.tasks import open_tasks
from mega_brain_dagster.jobs import distill_job
from mega_brain_dagster.registry.database import facts_of
from mega_brain_dagster.resources import HomeResource
from mega_brain_dagster.resources.brain import as_failure


@dg.sensor(
    # By name: binding the job's resources would copy the sensor, and Dagster warns of a beta parameter when it does.
    job_name=distill_job.name,
    minimum_interval_seconds=30,
    default_status=dg.DefaultSensorStatus.RUNNING,
    description="With `distill.unasked` in the settings, starts `distill` when a shared source is not read yet.",
)
def distill_sensor(context: dg.SensorEvaluationContext, folder: HomeResource) -> dg.SensorResult:
    """Ask for one run per state of the inbox and the settings, so that a failing model is not tried for ever."""
    home = folder.home
    with as_failure():
        if not (settings := load_settings(home)).distill.unasked:
            return dg.SensorResult(skip_reason="`distill.unasked` is off in config/settings.yaml.")
        facts = facts_of(home, home.registry)
        state = facts and digest(facts.inbox_state, facts.policy_version, settings.model_dump_json())
        if not state or state == context.cursor:
            return dg.SensorResult(skip_reason="No source is new.")
        if next(open_tasks(home), None):
            return dg.SensorResult([dg.RunRequest()], cursor=state)
    return dg.SensorResult(skip_reason="Every shared source is read.", cursor=state)
