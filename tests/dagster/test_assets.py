import shutil

import dagster as dg
import pyarrow.parquet as pq
import pytest

from mega_brain_dagster.build.runs import run_status
from mega_brain_dagster.definitions import defs
from mega_brain_dagster.store.sealed import seal
from tests.support import CLOSER_FILES, configure, dagster_cli, materialize, put, query

CONTRACT = """inbox_sources chunks detected_roles normalized_entities theme_assignments entity_registry agent_triggers
dossier_triggers agent_files dossiers""".split()


def counted(result, asset, name):
    return result.asset_materializations_for_node(asset)[0].metadata[name].value


def test_the_definitions_are_whole_and_described():
    dg.Definitions.validate_loadable(defs)
    specs = {spec.key.to_user_string(): spec for spec in defs.resolve_all_asset_specs()}
    assert specs.keys() >= set(CONTRACT)
    assert all(s.description and s.kinds and s.code_version and s.group_name != "default" for s in specs.values())
    assert defs.resolve_sensor_def("inbox_sensor").default_status == dg.DefaultSensorStatus.RUNNING
    assert defs.resolve_schedule_def("daily_refresh").default_status == dg.DefaultScheduleStatus.RUNNING


def test_tiny_files_give_an_agent_and_a_second_run_does_nothing(home):
    put(home, CLOSER_FILES)
    first = materialize()
    assert all(check.passed for check in first.get_asset_check_evaluations())
    assert counted(first, "chunks", "files_extracted") == 2
    agent = home.agents / "closer.md"
    assert "Hire a closer once you have ten demos a week." in agent.read_text()
    written = agent.stat().st_mtime_ns, (home.logs / "triggers.jsonl").read_text()

    second = materialize()
    assert (counted(second, "chunks", "files_extracted"), counted(second, "agent_files", "written")) == (0, 0)
    assert (agent.stat().st_mtime_ns, (home.logs / "triggers.jsonl").read_text()) == written
    assert run_status(home).state == "succeeded"


def test_each_asset_materializes_alone(home):
    put(home, CLOSER_FILES)
    for key in defs.resolve_asset_graph().toposorted_asset_keys:
        assert materialize([key.to_user_string()]).success
    assert (home.agents / "closer.md").exists()


def test_the_registry_alone_never_meets_stale_stages(home):
    put(home, CLOSER_FILES)
    materialize(["entity_registry"])
    put(home, {"three.txt": "Hire a copywriter."})
    materialize(["inbox_sources", "chunks"])
    shutil.rmtree(home.evidence / "staged" / "L3" / "roles")
    materialize(["entity_registry"])
    assert query(home, "SELECT 1 FROM entities WHERE canonical = 'COPYWRITER'")


def test_a_failed_blocking_check_exits_1_and_publishes_nothing(home):
    put(home, CLOSER_FILES)
    materialize(["entity_registry"])
    published = home.registry.read_bytes()
    staged = next(home.evidence.glob("staged/L3/counting/*/counted_sources.parquet"))
    pq.write_table(pq.read_table(staged).slice(1), staged)
    seal(staged.parent)

    result = dagster_cli("asset", "materialize", "-m", "mega_brain_dagster.definitions", "--select", "*")
    assert result.returncode == 1
    assert "references: chunks points to" in result.stderr
    assert home.registry.read_bytes() == published
    assert not (home.agents / "closer.md").exists()


def test_a_config_fault_fails_the_run_with_its_message(home):
    configure(home, "trigger_config.yaml", "agents:\n  min_quotes: many\n")
    with pytest.raises(dg.Failure, match="line 2: min_quotes is 'many'"):
        materialize()
    assert run_status(home).state == "failed"
    assert '"code": "REFUSED"' in (home.logs / "intelligence.log").read_text()
