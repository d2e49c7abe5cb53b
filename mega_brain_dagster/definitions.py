"""The Dagster code location: all that the modules of `assets` and `sensors` define."""

import pkgutil
from importlib import import_module
from typing import Any

import dagster as dg

from mega_brain_dagster import assets, sensors
from mega_brain_dagster.assets.job import refresh_brain
from mega_brain_dagster.resources import BrainResource, HomeResource


def _defined(kind: type) -> list[Any]:
    modules = [
        import_module(f"{package.__name__}.{module.name}")
        for package in (assets, sensors)
        for module in pkgutil.iter_modules(package.__path__)
    ]
    return list({id(item): item for m in modules for item in vars(m).values() if isinstance(item, kind)}.values())


defs = dg.Definitions(
    assets=dg.load_assets_from_package_module(assets),
    asset_checks=dg.load_asset_checks_from_package_module(assets),
    jobs=[refresh_brain, *_defined(dg.JobDefinition)],
    schedules=_defined(dg.ScheduleDefinition),
    sensors=_defined(dg.SensorDefinition),
    resources={"brain": BrainResource(), "folder": HomeResource()},
    # A process for each step would cost more than most steps do; the scan has a pool of its own.
    executor=dg.in_process_executor,
)
