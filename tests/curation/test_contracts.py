"""Each part of a cell's contract binds it, and each criterion of readiness can fail."""

import json
import shutil
import sys
from contextlib import suppress
from dataclasses import replace

import duckdb
import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.answers.written import delegate_command
from mega_brain_dagster.automation.readiness import cell_report, demote, promote
from mega_brain_dagster.cells.actions import Action, file_action
from mega_brain_dagster.cells.contracts import load_cells
from mega_brain_dagster.cells.events import append_events, read_events
from mega_brain_dagster.cells.gate import act
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation.decisions import approve, record, undo
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.curation.inbox_organizer import propose_moves
from mega_brain_dagster.documents.writer import write_documents
from mega_brain_dagster.exchange.imports import import_registry
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import registry_tables
from mega_brain_dagster.registry.journal import read_journal
from tests.curation.deciding_support import talk
from tests.support import CLOSER_FILES, build, configure, put

FILES = CLOSER_FILES | {"talk.txt": talk("Marta Quintela", "Never give a discount on the price.", "Raise your prices.")}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("contracts"))
    configure(home, "trigger_config.yaml", "agents: {min_quotes: 1}")
    build(home, FILES)
    return home


@pytest.fixture
def built(home, original):
    shutil.copytree(original.root, home.root)


def contract(home, changes, cell="agent_writer"):
    configure(home, "cells.yaml", f"cells: {{{cell}: {{{changes}}}}}")


def write(home, path="agents/note.md", **options):
    action = file_action(home, Action("agent_writer", "create_document", path, "Write"), home.root / path, "x")
    return act(home, [action], HANDLERS, **options)[0]


def faults(home, cell="agent_writer"):
    return {criterion.name: criterion.fault for criterion in cell_report(home, cell).readiness if criterion.fault}


@pytest.mark.parametrize(
    ("changes", "status", "reason"),
    [
        ("status: planned", "recommended", "while it is planned"),
        ("action_permissions: [observe]", "observed", "the most that its permissions allow"),
        ("evaluation_gates: [inside_home, luck]", "refused", "the gate luck does not exist"),
        ("canonical_events: [retire_document]", "refused", "canonical_events lacks create_document"),
        ("audit_outputs: [mood]", "refused", "no event holds the audit output mood"),
        ("source_contract: {quotes: [colour]}", "refused", "quotes.colour, which the registry lacks"),
        ("source_contract: {dreams: [text]}", "refused", "dreams.text, which the registry lacks"),
    ],
)
def test_a_cell_writes_nothing_that_its_contract_does_not_allow_even_when_asked(home, changes, status, reason):
    contract(home, changes)
    event = write(home, asked=True)
    assert (event.status, reason in event.detail, home.agents.exists()) == (status, True, False)


@pytest.mark.parametrize(
    "changes",
    [
        "status: experimental",
        "autonomy_default: mutate_with_policy_approval",
        "action_permissions: [observe, recommend, mutate_with_policy_approval]",
    ],
)
def test_these_contracts_call_for_approval(home, changes):
    contract(home, changes)
    assert [write(home, asked=asked).status for asked in (False, True)] == ["waiting", "done"]


def test_no_contract_holds_back_the_removal_of_private_text(home, built):
    assert home.agents / "closer.md" in refresh(home).documents["agent"].written
    contract(home, "status: planned, evaluation_gates: [luck]")
    (home.inbox / "private").mkdir(exist_ok=True)
    for name in CLOSER_FILES:
        (home.inbox / name).rename(home.inbox / "private" / name)
    with suppress(MegaBrainError):
        refresh(home)
    assert not (home.agents / "closer.md").exists()


def test_a_gate_that_the_contract_leaves_out_still_holds(home):
    contract(home, "evaluation_gates: []")
    assert write(home, "inbox/note.md").status == "refused"


@pytest.mark.parametrize("cell", ["agent_writer", "name_resolver"])
def test_a_run_fails_on_a_gate_that_does_not_exist(home, built, cell):
    contract(home, "evaluation_gates: [luck]", cell)
    put(home, {"more.txt": "The ferry leaves at noon.\n"})
    before = home.registry.read_bytes()
    with pytest.raises(MegaBrainError, match=f"config/cells.yaml, {cell}: the gate luck"):
        refresh(home)
    assert (home.agents.exists(), home.registry.read_bytes() == before) == (False, cell == "name_resolver")


@pytest.mark.parametrize("changes", ["status: planned", "evaluation_gates: [luck]", "compensation: null"])
def test_the_contract_holds_for_rewording_imports_and_their_dry_runs(home, tmp_path, changes):
    configure(home, "settings.yaml", json.dumps({"delegate": [sys.executable]}))
    configure(home, "cells.yaml", f"cells: {{delegate: {{{changes}}}, importer: {{{changes}}}}}")
    (file := tmp_path / "entities.json").write_text('{"roles": {"CLOSER": {}}}')
    for attempt in (
        lambda: delegate_command(home),
        lambda: import_registry(home, file, dry_run=True),
        lambda: import_registry(home, file),
        lambda: brain.bootstrap_registry(force=True),
    ):
        with pytest.raises(MegaBrainError, match=r"config/cells\.yaml"):
            attempt()
    assert read_journal(home) == []


@pytest.mark.parametrize(
    ("cell", "work"),
    [
        ("agent_writer", lambda home: write_documents(home, "agent", dry_run=True).written),
        ("dossier_writer", lambda home: write_documents(home, "dossier", dry_run=True).written),
        ("inbox_organizer", propose_moves),
    ],
)
def test_a_cell_needs_no_table_that_it_does_not_declare(home, built, cell, work):
    planned = work(home)
    with duckdb.connect(home.registry) as connection:
        for table in registry_tables().keys() - load_cells(home)[cell].source_contract.keys():
            connection.execute(f"DROP TABLE {table}")
    assert planned and work(home) == planned


def test_the_importer_earns_its_last_level_like_any_cell(home, built, tmp_path):
    for step in (demote, demote, demote, promote, promote):
        record(home, step(home, "importer"))
    with pytest.raises(MegaBrainError, match="It has 0 outcomes"):
        promote(home, "importer")
    for number in range(5):
        (file := tmp_path / "entities.json").write_text(f'{{"concepts": {{"Rain Rule {number}": {{}}}}}}')
        entry = import_registry(home, file).entry
    assert promote(home, "importer").data["level"] == "controlled"
    record(home, undo(home, str(entry)))
    with pytest.raises(MegaBrainError, match="1 of its 5 outcomes were declined or undone"):
        promote(home, "importer")


def test_an_import_that_waited_is_refused_once_its_source_is_private(home, tmp_path):
    build(home, {"a.md": "---\nid: A\n---\nThe ferry leaves at noon.\n"})
    contract(home, "status: planned", "importer")
    (file := tmp_path / "entities.json").write_text('{"concepts": {"Rain Rule": {"sources": ["A"]}}}')
    with pytest.raises(MegaBrainError, match="Nothing was imported"):
        import_registry(home, file)
    contract(home, "", "importer")
    build(home, {"a.md": "---\nid: A\nlayer: private\n---\nThe ferry leaves at noon.\n"})
    with pytest.raises(MegaBrainError, match="gate nothing_private"):
        approve(home, [read_events(home).events[-1].action_id], private=True)


def test_the_dry_run_criterion_fails_on_lost_content_and_on_a_side_effect(home, built, monkeypatch):
    record(home, demote(home, "agent_writer"))
    write(home)
    assert "dry run" not in faults(home)
    shutil.rmtree(home.logs / "contents")
    assert "no longer kept" in faults(home)["dry run"]
    write(home)
    assert "dry run" not in faults(home)
    handler = HANDLERS["create_document"]
    monkeypatch.setitem(HANDLERS, "create_document", replace(handler, is_done=handler.run))
    assert "changed what it should only look at" in faults(home)["dry run"]


def test_the_name_resolver_has_no_dry_run_without_its_evidence(home, built):
    shutil.rmtree(home.evidence / "segments")
    assert "unfinished or outdated" in faults(home, "name_resolver")["dry run"]


def test_the_criteria_of_a_cell_that_runs_commands_can_fail(home, built):
    home.tasks.mkdir(exist_ok=True)
    task = f"---\nexecution_type: Hook\ncommand: {json.dumps([sys.executable, '-c', 'pass'])}\n---\n"
    (home.tasks / "HOOK.md").write_text(task)
    assert brain.execute_task("HOOK", {})["status"] == "success"
    assert faults(home, "task_runner").keys() == {"outcome learning"}
    append_events(home, replace(read_events(home).events[-1], origin="inferred"))
    (home.tasks / "HOOK.md").write_text("---\nexecution_type: Hook\ncommand: [no-such-program]\n---\n")
    contract(home, "other_inputs: null, compensation: null", "task_runner")
    with duckdb.connect(home.registry) as connection:
        connection.execute("DELETE FROM chunks")
    found = faults(home, "task_runner")
    assert found.keys() == {
        "source contract",
        "graph mapping",
        "source health",
        "approval",
        "rollback",
        "outcome learning",
    }
    assert found["source health"] == "There is no program no-such-program."


def test_a_cell_whose_last_action_failed_may_rise_far_enough_to_try_again(home, built):
    (home.root / "dossiers").write_text("a file where a folder should be")
    assert write(home, "dossiers/a.md").status == "failed"
    for step in (demote, demote, promote):
        record(home, step(home, "agent_writer"))
    with pytest.raises(MegaBrainError, match="Its latest action failed"):
        promote(home, "agent_writer")
