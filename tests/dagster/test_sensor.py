import time

import dagster as dg
import pytest

from mega_brain_dagster.build.runs import Cancelled, request_cancel, run_stage, running, this_process
from mega_brain_dagster.definitions import defs
from mega_brain_dagster.resources import PROCESS_TAG, HomeResource
from mega_brain_dagster.sensors.inbox import inbox_sensor
from mega_brain_dagster.store.journal import append_entry
from tests.support import build, configure, put


class Ticks:
    def __init__(self, instance):
        self.instance, self.cursor = instance, None

    def __call__(self):
        resources = {"folder": HomeResource()}
        with dg.build_sensor_context(self.instance, self.cursor, definitions=defs, resources=resources) as context:
            result = inbox_sensor.evaluate_tick(context)
        self.cursor = result.cursor
        return result.run_requests[0] if result.run_requests else result

    def requests_run(self):
        return any(isinstance(self(), dg.RunRequest) for _ in range(2))

    def add_run(self, status, tags):
        return self.instance.create_run_for_job(defs.resolve_job_def("refresh_brain"), status=status, tags=tags)


@pytest.fixture
def tick():
    with dg.DagsterInstance.ephemeral() as instance:
        yield Ticks(instance)


def test_each_kind_of_change_requests_a_run_and_nothing_else_does(home, tick):
    changes = [
        lambda: put(home, {"a.txt": "Hire a closer."}),
        lambda: put(home, {"a.txt": "Hire a setter."}),
        lambda: put(home, {"a.txt": "Hire a closer."}),
        lambda: configure(home, "trigger_config.yaml", "agents: {min_quotes: 1}"),
        lambda: append_entry(home, "ignore", {"entity_type": "role", "name": "CLOSER"}),
        lambda: (home.inbox / "a.txt").unlink(),
        home.registry.unlink,
    ]
    for change in changes:
        change()
        assert tick.requests_run()
        build(home)
        assert not tick.requests_run()


def test_it_waits_while_a_file_is_being_copied(home, tick):
    build(home)
    for size in range(1, 4):
        put(home, {"a.txt": "word " * size})
        assert "steady" in tick().skip_message
    assert isinstance(tick(), dg.RunRequest)


def test_a_failed_run_is_retried_after_a_wait_or_a_change(home, tick, monkeypatch):
    put(home, {"a.txt": "Hire a closer."})
    tick()
    tick.add_run(dg.DagsterRunStatus.FAILURE, tick().tags)
    assert "Trying again" in tick().skip_message
    with monkeypatch.context() as patch:
        later = time.time() + 31
        patch.setattr(time, "time", lambda: later)
        assert tick.requests_run()
    put(home, {"a.txt": "Hire a setter."})
    assert tick.requests_run()


def test_a_live_run_is_awaited_and_a_dead_one_is_failed(home, tick):
    put(home, {"a.txt": "Hire a closer."})
    run = tick.add_run(dg.DagsterRunStatus.STARTED, {PROCESS_TAG: this_process()})
    assert not tick.requests_run()
    tick.instance.add_run_tags(run.run_id, {PROCESS_TAG: f"{this_process().split('@')[0]}@0"})
    assert tick.requests_run()
    assert tick.instance.get_run_by_id(run.run_id).is_failure


def test_a_cancelled_run_is_not_started_again_until_a_change(home, tick):
    build(home, {"a.txt": "Hire a closer."})
    with pytest.raises(Cancelled), running(home):
        assert request_cancel(home)
        with run_stage(home, "chunks"):
            pass
    assert not tick.requests_run()
    put(home, {"b.txt": "Hire a setter."})
    assert tick.requests_run()
