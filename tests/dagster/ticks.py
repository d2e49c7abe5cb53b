"""The sensor's ticks as the daemon carries them out, and what the UI then shows."""

import re

import dagster as dg
from dagster._core.definitions.data_version import CachingStaleStatusResolver
from dagster._core.loader import LoadingContextForTest

from mega_brain_dagster.definitions import defs
from mega_brain_dagster.resources import HomeResource
from mega_brain_dagster.sensors.inbox import inbox_sensor


class Ticks:
    def __init__(self, instance):
        self.instance, self.cursor = instance, None

    def __call__(self):
        resources = {"folder": HomeResource()}
        with dg.build_sensor_context(self.instance, self.cursor, definitions=defs, resources=resources) as context:
            result = inbox_sensor.evaluate_tick(context)
        self.cursor = result.cursor
        for event in result.asset_events:
            self.instance.report_runless_asset_event(event)
        return result.run_requests[0] if result.run_requests else result

    def requests_run(self):
        return any(isinstance(self(), dg.RunRequest) for _ in range(2))

    def add_run(self, status, tags, job="refresh_brain"):
        return self.instance.create_run_for_job(defs.resolve_job_def(job), status=status, tags=tags)


def unsynced(instance):
    """By the resolver behind the UI's label, for which Dagster has no public name."""
    graph = defs.resolve_asset_graph()
    resolver = CachingStaleStatusResolver(instance, graph, LoadingContextForTest(instance))
    return {key.to_user_string() for key in graph.get_all_asset_keys() if resolver.get_status(key).value != "FRESH"}


def warned(instance):
    """The assets that the latest result of the check `up_to_date` names."""
    record = instance.get_latest_asset_check_evaluation_record(dg.AssetCheckKey(dg.AssetKey("report"), "up_to_date"))
    if record.status.value == "SUCCEEDED":
        return set()
    return set(re.findall(r"\((\w+)\)", str(record.event.dagster_event.event_specific_data.metadata)))
