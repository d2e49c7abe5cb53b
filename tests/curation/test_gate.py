import json
from dataclasses import replace

import pytest

from mega_brain_dagster.cells.actions import Action, Handler, file_action
from mega_brain_dagster.cells.contracts import load_cells
from mega_brain_dagster.cells.events import events_path, read_events
from mega_brain_dagster.cells.gate import act, open_proposals, settle
from mega_brain_dagster.core.errors import ConfigError, MegaBrainError, NewerFormatError
from mega_brain_dagster.curation.decisions import approve, decline, record, undo
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.documents.writer import write_documents
from tests.support import CLOSER_PASSAGES, build, configure


def note(home, text="one", path="agents/note.md"):
    return file_action(home, Action("agent_writer", "create_document", path, "Write"), home.root / path, text)


def at_level(home, level):
    configure(home, "cells.yaml", f"cells: {{agent_writer: {{autonomy_default: {level}}}}}")


@pytest.fixture
def runs(home, monkeypatch):
    """Gives a controlled cell a command, and collects its runs."""
    contract = "autonomy_default: controlled, action_permissions: [mutate], evaluation_gates: []"
    configure(home, "cells.yaml", f"cells: {{task_runner: {{{contract}}}}}")
    ran = []
    monkeypatch.setitem(HANDLERS, "run_script", Handler("command", run=lambda _, action: ran.append(action.key)))
    return ran


COMMAND = Action("task_runner", "run_script", "k", "Run it")


@pytest.mark.parametrize(
    ("level", "unasked", "asked"),
    [
        ("observe_only", "observed", "observed"),
        ("recommend_only", "recommended", "recommended"),
        ("human_approval", "waiting", "done"),
        ("controlled", "done", "unchanged"),
    ],
)
def test_autonomy_decides_what_runs(home, level, unasked, asked):
    at_level(home, level)
    action = note(home)
    assert act(home, [action], HANDLERS)[0].status == unasked
    act(home, [action], HANDLERS)
    assert len(read_events(home).events) == 1
    assert (home.agents / "note.md").exists() == (unasked == "done")
    assert act(home, [action], HANDLERS, asked=True)[0].status == asked


def test_a_dry_run_touches_nothing(home):
    [event] = act(home, [note(home)], HANDLERS, dry_run=True)
    assert (event.status, event.origin, home.root.exists()) == ("done", "simulated", False)


def test_an_event_keeps_its_lineage_and_both_states(home):
    evidence = {"sources": {"S1": "2025-01-02"}, "exact_evidence": {"a": 1}, "fuzzy_evidence": {"score": 0.9}}
    action = replace(note(home), **evidence)
    act(home, [action], HANDLERS)
    line = json.loads(events_path(home).read_text())
    assert (line["schema_version"], line["origin"], line["raw_payload_hash"]) == (
        1,
        "inferred",
        action.raw_payload_hash,
    )
    assert evidence.items() <= line["action"].items()
    assert (line["before"], line["after"]) == ({"agents/note.md": None}, {"agents/note.md": line["content_key"]})


def test_refusals_and_failures_are_events_and_stop_no_other_action(home):
    home.create()
    (home.root / "dossiers").write_text("a file where a folder should be")
    events = act(home, [note(home, path="inbox/x.md"), note(home, path="dossiers/x.md"), note(home)], HANDLERS)
    assert [event.status for event in events] == ["refused", "failed", "done"]
    assert [event.status for event in read_events(home).events] == ["refused", "failed", "done"]


def test_a_command_needs_one_approval_for_each_run_even_in_a_controlled_cell(home, runs):
    assert act(home, [COMMAND], HANDLERS)[0].status == "waiting"
    entry = record(home, approve(home, [COMMAND.id]))
    [event] = settle(home, HANDLERS)
    assert (event.status, event.origin, event.approval_record_id) == ("done", "human", entry.id)
    with pytest.raises(MegaBrainError, match="cannot be undone"):
        undo(home, COMMAND.id)
    assert (settle(home, HANDLERS), act(home, [COMMAND], HANDLERS)[0].status) == ([], "waiting")
    events_path(home).unlink()
    assert [act(home, [COMMAND], HANDLERS)[0].status for _ in range(2)] == ["waiting", "waiting"]
    assert runs == ["k"]


def test_an_approved_command_cannot_start_itself_again(home, runs, monkeypatch):
    monkeypatch.setitem(
        HANDLERS, "run_script", Handler("command", run=lambda home, _: {"inner": settle(home, HANDLERS)})
    )
    act(home, [COMMAND], HANDLERS)
    record(home, approve(home, [COMMAND.id]))
    assert [event.result for event in settle(home, HANDLERS)] == [{"inner": []}]


def test_a_declined_proposal_is_not_made_again(home, runs):
    act(home, [COMMAND], HANDLERS)
    record(home, decline(home, [COMMAND.id]))
    assert (act(home, [COMMAND], HANDLERS)[0].status, open_proposals(home), runs) == ("vetoed", [], [])
    record(home, undo(home))
    assert [event.action_id for event in open_proposals(home)] == [COMMAND.id]


def test_an_approval_never_overwrites_a_later_edit(home):
    at_level(home, "human_approval")
    [event] = act(home, [note(home)], HANDLERS)
    home.agents.mkdir()
    (home.agents / "note.md").write_text("mine")
    with pytest.raises(MegaBrainError, match="has changed since"):
        approve(home, [event.action_id])


def test_an_undo_never_overwrites_a_later_edit(home):
    [event] = act(home, [note(home)], HANDLERS)
    (home.agents / "note.md").write_text("mine")
    with pytest.raises(MegaBrainError, match="would lose that"):
        undo(home, event.action_id)


def test_documents_wait_for_approval_and_then_log_nothing_more(home):
    at_level(home, "human_approval")
    build(home, CLOSER_PASSAGES)
    assert home.agents / "closer.md" in write_documents(home, "agent").proposed
    stale = {event.action_id for event in open_proposals(home)}
    build(home, {"three.txt": "Our closer is measured on a quota of eight deals a month.\n"})
    write_documents(home, "agent")
    fresh = {event.action_id for event in open_proposals(home)}
    assert (len(fresh), fresh & stale, home.agents.exists()) == (len(stale), set(), False)
    record(home, approve(home, sorted(fresh)))
    settle(home, HANDLERS)
    assert "eight deals" in (home.agents / "closer.md").read_text()
    size = events_path(home).stat().st_size
    assert (write_documents(home, "agent").events, events_path(home).stat().st_size) == ([], size)


def test_damage_in_the_event_log_is_reported_and_a_newer_schema_refused(home):
    act(home, [note(home)], HANDLERS)
    whole = events_path(home).read_text()
    events_path(home).write_text(f"[]\n{whole}{whole[:30]}")
    log = read_events(home)
    assert (len(log.events), [fault.split(":")[0] for fault in log.damage]) == (1, ["logs/events.jsonl, line 1"])
    events_path(home).write_text(whole.replace('"schema_version": 1', '"schema_version": 2'))
    with pytest.raises(NewerFormatError):
        read_events(home)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("agent_writer: {autonomy_default: total}", "line 1: autonomy_default is 'total'"),
        ("name_resolver: {autonomy_default: observe_only}", "cells demote name_resolver"),
    ],
)
def test_a_wrong_cell_config_is_refused(home, text, message):
    configure(home, "cells.yaml", f"cells: {{{text}}}")
    with pytest.raises(ConfigError, match=message):
        load_cells(home)


def test_a_config_that_names_a_module_loads_and_one_that_adds_a_cell_does_not(home):
    configure(home, "cells.yaml", "cells: {agent_writer: {module: writing, owner: Ana}}")
    assert load_cells(home)["agent_writer"].owner == "Ana"
    configure(home, "cells.yaml", json.dumps({"cells": {"mine": load_cells(home)["hygiene"].model_dump()}}))
    with pytest.raises(ConfigError, match="mine: a config file cannot add a cell"):
        load_cells(home)


def test_a_cell_cannot_be_lent_the_handler_of_another(home):
    configure(home, "cells.yaml", "cells: {agent_writer: {canonical_events: [run_script]}}")
    with pytest.raises(MegaBrainError, match="agent_writer has no action run_script"):
        act(home, [replace(COMMAND, cell="agent_writer")], HANDLERS, asked=True)
