import inspect
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import dagster as dg
import pytest

from mega_brain_dagster.core.code import PACKAGE
from mega_brain_dagster.core.receipts import load_receipts
from mega_brain_dagster.core.runs import run_status
from mega_brain_dagster.definitions import defs
from mega_brain_dagster.documents.pages import note_reader_address
from mega_brain_dagster.evidence.listing import look_at_inbox
from mega_brain_dagster.evidence.manifest import load_listing, save_listing
from mega_brain_dagster.pipeline import ASSET_INPUTS, outdated_assets, refresh, why_outdated
from mega_brain_dagster.registry.names import assign_chunk_themes
from mega_brain_dagster.registry.triggers import judge_entities
from mega_brain_dagster.steps import STEPS
from tests.dagster.ticks import unsynced, warned
from tests.support import CLOSER_PASSAGES, COPYWRITER_PASSAGES, cli, cli_json, configure, materialize, put, query

CONTRACT = """inbox_sources chunks detected_roles normalized_entities theme_assignments entity_registry agent_triggers
dossier_triggers agent_files dossiers""".split()


UNREAD = "SELECT path, reason FROM sources WHERE status <> 'indexed' ORDER BY path"


def shown(result, asset):
    events = (event.step_materialization_data.materialization for event in result.get_asset_materialization_events())
    return next(made.metadata for made in events if made.asset_key == dg.AssetKey(asset))


def test_the_definitions_are_whole_and_described():
    dg.Definitions.validate_loadable(defs)
    specs = {spec.key.to_user_string(): spec for spec in defs.resolve_all_asset_specs()}
    assert specs.keys() >= set(CONTRACT)
    assert all(s.description and s.kinds and s.group_name != "default" for s in specs.values())
    assert all(spec.code_version for spec in specs.values() if spec.deps)
    assert defs.resolve_sensor_def("inbox_sensor").default_status == dg.DefaultSensorStatus.RUNNING
    assert defs.resolve_schedule_def("daily_refresh").default_status == dg.DefaultScheduleStatus.RUNNING


def test_the_asset_graph_is_the_row_of_steps():
    graph = {
        spec.key.to_user_string(): {dep.asset_key.to_user_string() for dep in spec.deps}
        for spec in defs.resolve_all_asset_specs()
    }
    assert graph == {name: set(inputs) for name, inputs in ASSET_INPUTS.items()}
    order = list(ASSET_INPUTS)
    assert all(order.index(parent) < order.index(name) for name in order for parent in graph[name])
    for step in STEPS:
        function = defs.resolve_assets_def(step.name).op.compute_fn.decorated_fn
        assert function.__name__ == step.name and f"steps.{step.run.__name__})" in inspect.getsource(function)


def test_a_config_fault_fails_the_run_with_its_message(home):
    configure(home, "trigger_config.yaml", "agents:\n  min_quotes: many\n")
    with pytest.raises(dg.Failure, match="line 2: min_quotes is 'many'"):
        materialize()
    assert run_status(home).state == "failed"
    assert '"code": "REFUSED"' in (home.logs / "intelligence.log").read_text()


def test_a_run_from_the_terminal_is_in_the_history_with_telemetry_off(built, instance):
    [run] = instance.get_runs()
    assert (run.job_name, run.is_success, instance.telemetry_enabled) == ("refresh_brain", True, False)
    assert unsynced(instance) == set()
    of_the_job = dg.RunsFilter(
        job_name="refresh_brain", tags={".dagster/repository": "__repository__@mega_brain_dagster.definitions"}
    )
    assert instance.get_runs_count(of_the_job) == 1
    assert "Hire a closer once you have ten demos a week." in (built.agents / "closer.md").read_text()
    limit = instance.get_concurrency_config().run_queue_config.max_concurrent_runs
    assert f"up to {limit} runs at once" in (built.logs / "dagster" / "dagster.yaml").read_text()


def test_a_damaged_history_stops_no_run(built):
    (built.logs / "dagster" / "history" / "runs.db").write_text("not a database" * 100)
    put(built, {"new.txt": "Hire a setter."})
    assert "this run is not kept in the UI's history" in cli("run").stderr


def test_a_run_with_no_change_writes_nothing_and_keeps_the_changes(built):
    def written():
        files = (path for path in built.root.rglob("*") if path.is_file() and path.suffix != ".lock")
        stamps = {built.relative(path): (path.stat().st_mtime_ns, path.stat().st_ino) for path in files}
        own_record = ("logs/dagster", "logs/intelligence.log", "evidence/status.json")
        return {name: stamp for name, stamp in stamps.items() if not name.startswith(own_record)}

    before, changes = written(), cli_json("changes")
    result = materialize()
    assert all(check.passed for check in result.get_asset_check_evaluations())
    assert (shown(result, "chunks")["files_extracted"].value, run_status(built).state) == (0, "succeeded")
    assert written() == before
    cli("checkpoint")
    assert cli_json("changes") == changes and changes["differences"]


def test_a_command_with_nothing_to_do_ends_before_it_loads_dagster(built):
    cli("run")
    code = "import sys; from mega_brain_dagster.cli import main\ntry: main()\nfinally: print('dagster' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", code, "run"], capture_output=True, text=True, check=True)
    assert result.stdout.startswith("Changed    nothing") and result.stdout.endswith("False\n")


def test_a_run_in_a_new_process_does_without_pandas(built):
    put(built, COPYWRITER_PASSAGES)
    code = "import sys; from mega_brain_dagster.cli import main\ntry: main()\nfinally: print('pandas' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", code, "run"], capture_output=True, text=True, check=True)
    assert result.stdout.endswith("False\n") and (built.agents / "copywriter.md").exists()


def test_an_asset_that_is_made_alone_gets_current_inputs_and_dagster_hears_of_each(built, instance):
    before = load_receipts(built)
    put(built, COPYWRITER_PASSAGES)
    materialize(["agent_files"], instance=instance)
    assert (built.agents / "copywriter.md").exists()
    ran = {name: receipt.version for name, receipt in load_receipts(built).items() if receipt != before[name]}
    assert ran.keys() >= {"chunks", "detected_roles", "agent_triggers", "entity_registry", "agent_files"}
    for name, version in ran.items():
        made = instance.get_latest_materialization_event(dg.AssetKey(name)).asset_materialization
        assert made.tags["dagster/data_version"] == version
    left = {"knowledge_items", "search_index", "dossiers", "report", "decisions_log"}
    assert outdated_assets(built).keys() == unsynced(instance) == warned(instance) == left


def test_what_is_stale_shows_as_stale_with_the_sensor_paused(built, instance):
    configure(built, "trigger_config.yaml", "agents: {min_quotes: 99}")
    materialize(["chunks"], instance=instance)
    assert {"agent_triggers", "entity_registry"} <= unsynced(instance)
    assert {"agent_triggers", "agent_files", "report"} <= warned(instance) == outdated_assets(built).keys()


def test_a_new_vocabulary_parses_nothing_again(built):
    configure(built, "DOMAINS-TAXONOMY.yaml", "people: {Nora Quillfeather: {aliases: [Nory]}}")
    result = materialize(["chunks", "detected_roles"])
    assert shown(result, "chunks")["files_extracted"].value == 0
    assert shown(result, "detected_roles")["files_searched"].value == len(CLOSER_PASSAGES)
    assert shown(result, "detected_roles")["top_roles"].records[0].data["role"] == "CLOSER"


def test_links_lead_to_the_reader_that_was_served_and_lists_say_how_many_more(built, monkeypatch):
    note_reader_address(built, "http://127.0.0.1:3051")
    put(built, COPYWRITER_PASSAGES)
    monkeypatch.setattr("mega_brain_dagster.assets.documents.ROWS", 1)
    result = materialize(["agent_files", "report"])
    links = shown(result, "agent_files")["read"].value
    assert links.startswith("[C") and "(http://127.0.0.1:3051/roles/C" in links and re.search(r"and \d+ more", links)
    assert shown(result, "report")["open"].value == "http://127.0.0.1:3051/report.html"


def test_the_triggers_alone_have_the_new_threshold_and_refusals_are_not_ready(built):
    configure(built, "trigger_config.yaml", "agents: {min_quotes: 99}")
    metadata = shown(materialize(["agent_triggers"]), "agent_triggers")
    assert (metadata["ready"].value, metadata["refused"].value) == (0, 1)
    assert "99" in metadata["top_refused"].records[0].data["reason"]


def test_a_warning_names_each_unread_file_and_a_short_table_says_so(built):
    put(built, {f"scans/{number:02}.pdf": f"%PDF-1.4 broken {number}" for number in range(40)})
    result = materialize()
    [check] = [check for check in result.get_asset_check_evaluations() if not check.passed]
    assert (check.check_name, check.severity.value, result.success) == ("every_file_read", "WARN", True)
    assert check.asset_key == dg.AssetKey("inbox_sources")
    findings = [record.data["finding"] for record in check.metadata["first"].records]
    assert findings == [f"{path}: {reason}" for path, reason in query(built, UNREAD)] and len(findings) == 40
    assert shown(result, "counted_chunks")["not_indexed"].records[-1].data["path"] == "… and 15 more"
    assert not list(built.tasks.glob("FIX-*"))


def test_a_preview_has_no_link_that_leads_nowhere(home):
    cli("init", "--sample")
    result = materialize(["dossiers"])
    assert any("](../" in path.read_text() for path in home.dossiers.rglob("*/*.md"))
    assert re.findall(r"]\((?!<?http)", shown(result, "dossiers")["preview"].value) == []


def lose_an_entity(build):
    judge_entities(build)
    build.connection.execute("DELETE FROM judged WHERE canonical = 'CLOSER'")


def test_a_failed_integrity_check_fails_the_run_and_publishes_nothing(built, monkeypatch):
    published = built.registry.read_bytes()
    put(built, {"new.txt": "Hire a setter."})
    monkeypatch.setattr("mega_brain_dagster.registry.publisher.judge_entities", lose_an_entity)
    result = materialize(raise_on_error=False)
    assert "references" in {check.check_name for check in result.get_asset_check_evaluations() if not check.passed}
    assert "points to role, CLOSER, which entities lacks" in run_status(built).error
    assert built.registry.read_bytes() == published
    assert run_status(built).state == "failed" and why_outdated(built)


def test_a_failed_audit_is_a_failed_run_everywhere(built, instance):
    secret = "Our closer gets a bonus of nine hundred euros in each good quarter, which nobody else may ever know."
    put(built, {"private/pay.txt": secret})
    (built.agents / "mine.md").write_text(secret)
    assert "The check no_private_text failed" in cli("run", expect=1).stderr
    assert instance.get_runs(limit=1)[0].is_failure
    assert "The latest run failed. The check no_private_text failed" in cli("status").stdout


def test_an_upgrade_is_out_of_date(built, tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "later" / PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__"))
    with (package / "documents" / "templates" / "agent.md").open("a") as template:
        template.write("One more line.\n")
    assert not why_outdated(built)
    command = [sys.executable, "-m", "mega_brain_dagster", "status"]
    assert "was upgraded" in subprocess.run(command, cwd=package.parent, capture_output=True, text=True).stdout


def daily_warnings():
    [request] = defs.resolve_schedule_def("daily_refresh").evaluate_tick(dg.build_schedule_context()).run_requests
    with dg.DagsterInstance.ephemeral() as instance:
        run = defs.resolve_job_def("refresh_brain").execute_in_process(request.run_config, instance=instance)
        return [entry.user_message for entry in instance.all_logs(run.run_id) if "This run re" in entry.user_message]


def test_the_daily_run_reads_a_file_that_was_edited_under_the_same_stamp(built):
    put(built, {"two.txt": CLOSER_PASSAGES["two.txt"].replace("10%", "12%")})
    listing, stamps = load_listing(built), {file.path: file.stamp for file in look_at_inbox(built)}
    save_listing(built, replace(listing, files=[file._replace(stamp=stamps[file.path]) for file in listing.files]))
    assert not outdated_assets(built)
    assert ["A file in the inbox has changed" in warning for warning in daily_warnings()] == [True]
    assert "12% commission" in (built.agents / "closer.md").read_text()
    published = built.registry.stat().st_mtime_ns
    assert daily_warnings() == [] and built.registry.stat().st_mtime_ns == published


def test_the_daily_run_repairs_a_registry_that_differs_from_a_fresh_build(built, monkeypatch):
    mentions = query(built, "FROM mentions")

    def lose_mentions(build):
        assign_chunk_themes(build)
        build.connection.execute("UPDATE chunk_themes SET keywords = []")

    with monkeypatch.context() as patch:
        patch.setattr("mega_brain_dagster.registry.names.assign_chunk_themes", lose_mentions)
        refresh(built, force=["theme_assignments"])
    assert query(built, "FROM mentions") != mentions and not outdated_assets(built)
    assert ["differs from a fresh build" in warning for warning in daily_warnings()] == [True]
    assert query(built, "FROM mentions") == mentions
