import re
import shutil
import subprocess
import sys

import dagster as dg
import pyarrow.parquet as pq
import pytest

from mega_brain_dagster.core.code import PACKAGE
from mega_brain_dagster.core.runs import run_status
from mega_brain_dagster.core.sealed import seal
from mega_brain_dagster.definitions import defs
from mega_brain_dagster.pipeline import STEPS, outdated_assets, why_outdated
from tests.dagster.ticks import unsynced
from tests.support import CLOSER_PASSAGES, cli, cli_json, configure, materialize, put, query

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
    assert all(s.description and s.kinds and s.code_version and s.group_name != "default" for s in specs.values())
    assert defs.resolve_sensor_def("inbox_sensor").default_status == dg.DefaultSensorStatus.RUNNING
    assert defs.resolve_schedule_def("daily_refresh").default_status == dg.DefaultScheduleStatus.RUNNING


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
    assert "Hire a closer once you have ten demos a week." in (built.agents / "closer.md").read_text()
    limit = instance.get_concurrency_config().run_queue_config.max_concurrent_runs
    assert f"up to {limit} runs at once" in (built.logs / "dagster" / "dagster.yaml").read_text()


def test_a_damaged_history_stops_no_run(built):
    (built.logs / "dagster" / "history" / "runs.db").write_text("not a database" * 100)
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


def test_each_asset_materializes_alone_and_brings_its_inputs_along(home):
    put(home, CLOSER_PASSAGES)
    for asset in ("report", *(step.outputs[-1] for step in STEPS if len(step.outputs) > 1), "inbox_sources"):
        assert len(materialize([asset]).get_asset_materialization_events()) == 1
    assert (home.agents / "closer.md").exists()
    assert outdated_assets(home).keys() == {"knowledge_items", "search_index", "decisions_log"}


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
    findings = [record.data["finding"] for record in check.metadata["first"].records]
    assert findings == [f"{path}: {reason}" for path, reason in query(built, UNREAD)] and len(findings) == 40
    assert shown(result, "counted_chunks")["not_indexed"].records[-1].data["path"] == "… and 15 more"
    assert not list(built.tasks.glob("FIX-*"))


def test_a_preview_has_no_link_that_leads_nowhere(home):
    cli("init", "--sample")
    result = materialize(["dossiers"])
    assert any("](../" in path.read_text() for path in home.dossiers.rglob("*/*.md"))
    assert re.findall(r"]\((?!<?http)", shown(result, "dossiers")["preview"].value) == []


def test_a_failed_integrity_check_fails_the_run_and_publishes_nothing(built):
    published = built.registry.read_bytes()
    staged = next(built.evidence.glob("staged/L3/counting/*/counted_sources.parquet"))
    pq.write_table(pq.read_table(staged).slice(1), staged)
    seal(staged.parent)
    assert "references: chunks points to" in cli("run", expect=1).stderr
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
