"""A wrong argument gets our own error, and nothing of it is stored."""

import inspect
import json
from pathlib import Path

import numpy as np
import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.curation.decisions import record, undo
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.journal import append_entry, journal_warnings
from tests.support import CLOSER_FILES, cli, put, query

REQUIRED = {"entity_type": "role", "entities_list": ["closer"], "inputs": {}}
PARAMETERS = [
    (function, name)
    for function in (getattr(brain, name) for name in brain.__all__ if name.islower())
    for name in inspect.signature(function).parameters
    # These are faults of the task's run, and so part of its result.
    if name not in ("task_id", "inputs", "context")
]


@pytest.mark.parametrize("wrong", [2.5, b"closer", object()], ids=["float", "bytes", "object"])
def test_every_parameter_of_every_function_is_checked(home, wrong):
    assert len(PARAMETERS) > 40
    for function, name in PARAMETERS:
        parameters = inspect.signature(function).parameters.values()
        given = {p.name: REQUIRED.get(p.name, "closer") for p in parameters if p.default is p.empty}
        with pytest.raises(UsageError, match=f"^{function.__name__}: {name} is .*, but it must be "):
            function(**given | {name: wrong})
    assert not home.root.exists()


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda: brain.normalize_entity("x", "role", source_id=5, auto_save=True), "source_id is 5 .* Pass '5'."),
        (lambda: brain.normalize_entity("x", "role", source_id="\ud800", auto_save=True), "Nothing was stored"),
        (lambda: brain.normalize_entities_batch(["x", 5], "role", auto_save=True), "5 is not a name"),
        (lambda: brain.recall("pay", private="no"), "private is 'no' .* must be True or False"),
        (lambda: brain.detect_roles_in_text(Path("a.txt")), r"text.read_text\(\)"),
        (lambda: brain.check_agent_triggers({"roles": ["CLOSER"]}), "in registry, roles: it must be an object"),
        (
            lambda: brain.normalize_entity("closer", "role", {"roles": {"CLOSER": {"mention_count": "3"}}}),
            'roles > CLOSER > mention_count is "3", but it must be a whole number',
        ),
    ],
)
def test_a_wrong_argument_is_named_with_its_remedy_and_never_stored(home, call, told):
    with pytest.raises(UsageError, match=told):
        call()
    assert not home.journal.exists()


def test_values_from_numpy_and_generators_are_taken():
    names = (name for name in np.array(["closer"]))
    [result] = brain.normalize_entities_batch(names, "role", auto_save=np.False_, registry={})
    assert result["canonical"] == "CLOSER"


BAD_ENTRIES = [
    ("register", {"entity_type": "role", "source_id": 5, "parts": [{"name": "X", "alias": None}]}, "source_id is 5"),
    ("ignore", {}, "entity_type is missing"),
    ("rename", {"entity_type": "role", "name": "CLOSER", "other": "?"}, 'other is "?"'),
    ("undo", {"ids": 1}, "ids is 1"),
    ("import", {"entities": [{"canonical": 7}]}, "entities is "),
]


def test_the_journal_refuses_what_it_could_not_read_back(home):
    for kind, data, fault in BAD_ENTRIES:
        with pytest.raises(UsageError) as refusal:
            append_entry(home, kind, data)
        assert fault in str(refusal.value)
    assert not home.journal.exists()


def test_a_home_with_bad_entries_opens_and_names_each(home, caplog):
    put(home, CLOSER_FILES)
    entries = [*BAD_ENTRIES, ("ignore", {"entity_type": "role", "name": "SALES-MANAGER"}, None)]
    lines = (
        {"version": 1, "id": number, "timestamp": "2025-01-01T00:00:00Z", "kind": kind, "data": data}
        for number, (kind, data, _) in enumerate(entries, 1)
    )
    home.journal.write_text("".join(json.dumps(line) + "\n" for line in lines))
    refresh(home)
    assert query(home, "SELECT canonical FROM entities WHERE entity_type = 'role'") == [("CLOSER",)]
    for told in (caplog.text, cli("run").stderr):
        for number, (kind, _, fault) in enumerate(BAD_ENTRIES, 1):
            assert f"journal.jsonl, entry {number}: This {kind} entry is left out, since {fault}" in told
    record(home, undo(home, "1"))
    assert len(journal_warnings(home)) == len(BAD_ENTRIES) - 1
