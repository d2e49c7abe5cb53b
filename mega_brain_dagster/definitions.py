"""The Dagster code location."""

import dagster as dg

from mega_brain_dagster.assets import documents, entities, evidence, inputs, insights, registry, search, triggers
from mega_brain_dagster.jobs import JOBS
from mega_brain_dagster.resources import BrainResource, HomeResource
from mega_brain_dagster.sensors.distill import distill_sensor
from mega_brain_dagster.sensors.inbox import inbox_sensor
from mega_brain_dagster.sensors.schedules import daily_refresh, daily_sweep

_SUBJECTS = [inputs, evidence, entities, triggers, insights, registry, search, documents]

defs = dg.Definitions(
    assets=dg.load_assets_from_modules(_SUBJECTS),
    asset_checks=dg.load_asset_checks_from_modules(_SUBJECTS),
    jobs=JOBS,
    schedules=[daily_refresh, daily_sweep],
    sensors=[inbox_sensor, distill_sensor],
    resources={"brain": BrainResource(), "folder": HomeResource()},
    # A process for each step would cost more than most steps do; the scan has a pool of its own.
    executor=dg.in_process_executor,
)
