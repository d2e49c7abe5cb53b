import subprocess
import sys
import time

import dagster as dg
import psutil
import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.core.runs import is_alive, request_cancel, run_status, this_process
from mega_brain_dagster.definitions import defs
from mega_brain_dagster.insights.tasks import open_tasks, submit_reply
from mega_brain_dagster.pipeline import STEP_OF, why_outdated
from mega_brain_dagster.registry.journal import append_entry
from mega_brain_dagster.resources import PROCESS_TAG
from tests.dagster.ticks import Ticks, unsynced, warned
from tests.support import CLOSER_PASSAGES, build, cli, configure, materialize, put, query

DOCUMENTS = {"agent_files", "dossiers", "report", "decisions_log"}
PUBLISHED = {"entity_registry", "agent_triggers", "dossier_triggers", "knowledge_items", "search_index", *DOCUMENTS}
RESOLVED = {"insights", "normalized_entities", "theme_assignments", "entity_scores", *PUBLISHED}


@pytest.fixture
def tick(instance):
    return Ticks(instance)


@pytest.mark.parametrize(
    ("change", "affected", "first"),
    [
        (lambda home: put(home, {"new.txt": "Hire a setter."}), set(STEP_OF), "chunks"),
        (lambda home: configure(home, "trigger_config.yaml", "agents: {min_quotes: 1}"), PUBLISHED, "entity_registry"),
        (
            lambda home: configure(home, "layers.yaml", "private: [one.txt]"),
            set(STEP_OF) - {"chunks", "detected_roles"},
            "counted_chunks",
        ),
        (lambda home: configure(home, "settings.yaml", "documents: {language: pt}"), DOCUMENTS, "agent_files"),
        (
            lambda home: append_entry(home, "ignore", {"entity_type": "role", "name": "X"}),
            RESOLVED,
            "normalized_entities",
        ),
        (
            lambda home: submit_reply(home, next(open_tasks(home)), "[]", model="scripted"),
            {"insights", *PUBLISHED} - {"agent_triggers", "dossier_triggers"},
            "insights",
        ),
        (lambda home: home.report.unlink(), {"report"}, None),
    ],
    ids=["file", "threshold", "layer", "language", "decision", "reply", "deleted report"],
)
def test_a_change_marks_exactly_the_affected_assets_and_requests_a_run(built, instance, tick, change, affected, first):
    change(built)
    assert "Waiting until the files are steady" in tick().skip_message
    assert warned(instance) == affected
    assert first is None or first in unsynced(instance)
    assert ("chunks" in unsynced(instance)) == (first == "chunks")
    assert isinstance(tick(), dg.RunRequest)


def test_what_changes_no_result_requests_no_run(built, instance, tick):
    (built.inbox / "one.txt").touch()
    configure(built, "trigger_config.yaml", "# Only a comment.\n")
    configure(built, "settings.yaml", "execution: {workers: 1}")
    assert not tick.requests_run()
    assert unsynced(instance) == warned(instance) == set()


def test_it_waits_while_a_file_is_being_copied(built, tick):
    for size in range(1, 4):
        put(built, {"a.txt": "word " * size})
        assert "steady" in tick().skip_message
    assert isinstance(tick(), dg.RunRequest)


def test_a_partial_run_after_a_move_to_private_is_out_of_date_until_the_sensor_finishes_it(built, instance, tick):
    (built.inbox / "private").mkdir()
    (built.inbox / "two.txt").rename(built.inbox / "private" / "two.txt")
    materialize(["inbox_sources", "chunks", "entity_registry"], instance=instance)
    assert "10% commission" in (built.agents / "closer.md").read_text()
    assert "Run `mega-brain run`" in cli("status").stdout
    assert tick.requests_run()
    materialize(instance=instance)
    assert not any("10% commission" in path.read_text() for path in built.agents.rglob("*.md"))
    assert "All is up to date" in cli("status").stdout
    assert not tick.requests_run()
    assert unsynced(instance) == warned(instance) == set()


def test_documents_and_assets_follow_auto_save_and_a_review(built, instance, tick):
    for name in ("Robert Lindqvist", "Bob Lindqvist"):
        brain.normalize_entity(name, "person", auto_save=True)
    assert not why_outdated(built)
    assert "Register Bob" in built.decisions_log.read_text()
    assert tick.requests_run()
    [pair, *_] = queue(materialize(instance=instance)).records
    assert "Lindqvist the same person?" in pair.data["question"]

    config = {"ops": {"record_answers": {"config": {"accept": [pair.data["review id"]]}}}}
    assert defs.resolve_job_def("review").execute_in_process(config, instance=instance).success
    assert not why_outdated(built)
    assert tick.requests_run()
    assert queue(materialize(instance=instance)).value == "None."
    assert not tick.requests_run()


def queue(result):
    return result.asset_materializations_for_node("entity_registry")[0].metadata["review_queue"]


def test_a_failed_run_is_retried_after_a_wait_or_a_change(built, tick, monkeypatch):
    put(built, {"a.txt": "Hire a closer."})
    tick()
    tick.add_run(dg.DagsterRunStatus.FAILURE, tick().tags)
    assert "Trying again" in tick().skip_message
    with monkeypatch.context() as patch:
        later = time.time() + 31
        patch.setattr(time, "time", lambda: later)
        assert tick.requests_run()
    put(built, {"a.txt": "Hire a setter."})
    assert tick.requests_run()


def terminate(_home, instance):
    """What the UI's button does."""
    instance.report_run_canceling(instance.get_runs(limit=1)[0])
    raise dg.DagsterExecutionInterruptedError


def press_control_c(_home, _instance):
    raise KeyboardInterrupt


@pytest.mark.parametrize("stop", [terminate, press_control_c, lambda home, _: request_cancel(home)])
def test_a_stopped_run_is_cancelled_and_left_alone_until_a_change(built, instance, tick, monkeypatch, stop):
    put(built, {"a.txt": "Hire a closer."})
    monkeypatch.setattr("mega_brain_dagster.steps.save_listing", lambda home, _: stop(home, instance))
    materialize(instance=instance, raise_on_error=False)
    assert instance.get_runs(limit=1)[0].status == dg.DagsterRunStatus.CANCELED
    assert run_status(built).state == "cancelled"
    assert not tick.requests_run()
    put(built, {"b.txt": "Hire a setter."})
    assert tick.requests_run()


def run_as_requested(tick, instance):
    tick()
    return materialize(instance=instance, tags=tick().tags, raise_on_error=False)


@pytest.mark.parametrize(
    ("name", "text", "asset"),
    [
        ("settings.yaml", "execution:\n  wrokers: 2\n", "settings"),
        ("trigger_config.yaml", "agents:\n  quots: 2", "policy"),
    ],
)
def test_a_typo_in_the_config_gives_a_red_asset_that_names_the_line(built, instance, tick, name, text, asset):
    configure(built, name, text)
    put(built, {"new.txt": "Hire a setter."})
    result = run_as_requested(tick, instance)
    assert f"config/{name}, line 2" in result.failure_data_for_node(asset).error.message
    tick()
    assert "Trying again" in tick().skip_message
    configure(built, name, "")
    assert tick.requests_run()


def test_a_missing_inbox_is_never_confirmed_and_its_return_starts_a_run(built, instance, tick):
    built.inbox.rename(built.root / "unmounted")
    before = built.registry.read_bytes()
    assert not run_as_requested(tick, instance).success
    assert built.registry.read_bytes() == before and not built.inbox.exists()
    assert not tick.requests_run()
    (built.root / "unmounted").rename(built.inbox)
    assert run_as_requested(tick, instance).success
    assert not tick.requests_run() and warned(instance) == set()


def test_mending_a_leak_that_failed_a_run_starts_the_next_at_once(built, instance, tick):
    secret = "Our closer gets a bonus of nine hundred euros in each good quarter, which nobody else may ever know."
    put(built, {"private/pay.txt": secret})
    (built.root / "notes.md").write_text(secret)
    assert not run_as_requested(tick, instance).success
    assert not tick.requests_run()
    (built.root / "notes.md").write_text("Nothing private.")
    assert tick.requests_run()


@pytest.mark.parametrize("job", ["refresh_brain", "hygiene_sweep"])
def test_the_run_of_a_killed_process_is_failed(built, instance, tick, job):
    code = "from mega_brain_dagster.core.runs import this_process; print(this_process(), flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        run = tick.add_run(dg.DagsterRunStatus.STARTED, {PROCESS_TAG: process.stdout.readline().decode().strip()}, job)
        put(built, {"a.txt": "Hire a closer."})
        assert tick.requests_run() == (job != "refresh_brain")
        assert not instance.get_run_by_id(run.run_id).is_finished
        process.kill()
    assert tick.requests_run()
    assert instance.get_run_by_id(run.run_id).is_failure


def test_every_job_names_its_process(built):
    result = defs.resolve_job_def("hygiene_sweep").execute_in_process()
    assert result.dagster_run.tags[PROCESS_TAG] == this_process()


@pytest.mark.parametrize("start_follows_clock", [True, False], ids=["Linux", "macOS and Windows"])
def test_a_step_of_the_clock_does_not_change_who_is_alive(monkeypatch, start_follows_clock):
    process, booted, created = this_process(), psutil.boot_time(), psutil.Process().create_time()
    monkeypatch.setattr(psutil, "boot_time", lambda: booted + 3600)
    monkeypatch.setattr(psutil.Process, "create_time", lambda _: created + 3600 * start_follows_clock)
    assert is_alive(process) and this_process() == process
    assert not is_alive(f"{process.split('@')[0]}@1@1")


def test_the_sensor_never_confirms_that_a_private_source_is_shared(home):
    build(home, CLOSER_PASSAGES | {"private/pay.txt": "Bia earns ninety thousand from the spring on."})
    (home.inbox / "private").rename(home.inbox / "people")
    with dg.instance_for_test() as instance:
        tick = Ticks(instance)
        request = tick() and tick()
        job = defs.resolve_job_def("refresh_brain")
        result = job.execute_in_process(request.run_config, instance, raise_on_error=False, tags=request.tags)
    assert not result.success and "--accept-shared-sources" in run_status(home).error
    assert query(home, "SELECT path FROM sources ORDER BY 1", private=False) == [("one.txt",), ("two.txt",)]
