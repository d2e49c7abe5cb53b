"""Stored data of a later release is refused, and nothing is changed."""

import json
import re
import shutil
from dataclasses import asdict

import duckdb
import numpy as np
import pytest

from mega_brain_dagster.core.errors import NewerFormatError
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.memory.activity import Recalled, read_activity
from mega_brain_dagster.search.semantic import load_vectors
from mega_brain_dagster.tasks.definitions import TaskState, state_path
from tests.faults.commands import refuse, stored, succeed
from tests.support import configure, put

REWRITTEN = (
    *("registry.duckdb", "journal.jsonl", "agents/*closer.md"),
    *("evidence/status.json", "evidence/receipts.json"),
    *("logs/events.jsonl", "logs/triggers.jsonl"),
)


def make_newer(home, pattern):
    paths = list(home.root.glob(pattern))
    assert paths
    for path in paths:
        if path.suffix == ".duckdb":
            with duckdb.connect() as connection:
                connection.execute(f"ATTACH '{path}' AS r; UPDATE r.internal.build SET format_version = 99")
        else:
            text, changed = re.subn(r'(version"?: ?|format=)\d\b', r"\g<1>99", path.read_text(), count=1)
            assert changed
            path.write_text(text)


def assert_refused(home, line):
    before = stored(home)
    message = refuse(home, line)
    assert message.startswith((str(home.root), "config/"))
    assert re.search(r"has format version 99, but this release reads up to version \d. Upgrade", message)
    assert stored(home) == before


@pytest.mark.parametrize("pattern", REWRITTEN)
def test_a_run_and_a_decision_change_nothing(built, pattern):
    make_newer(built, pattern)
    put(built, {"new.txt": "Hire a setter."})
    assert_refused(built, "run")
    assert_refused(built, "ignore 'Deal Closer'")


def test_a_newer_config_changes_nothing(built):
    configure(built, "trigger_config.yaml", "version: 99")
    put(built, {"new.txt": "Hire a setter."})
    assert_refused(built, "run")


@pytest.fixture(scope="module")
def used(model, tmp_path_factory):
    home = Home(shutil.copytree(model.root, tmp_path_factory.mktemp("used") / "home"))
    succeed(home, "recall closer")
    write_file(state_path(home, "TSK-020"), json.dumps({"version": 1, **asdict(TaskState())}))
    return home


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("evidence/registries/*-team.duckdb", "roles"),
        ("evidence/search/state.json", "recall closer"),
        ("memory/memory.json", "remember 'Call on Mondays.'"),
        ("tasks/.state/*.json", "task run TSK-020 --input person=Ana"),
    ],
)
def test_what_other_commands_use_is_refused_by_them(used, home, pattern, line):
    shutil.copytree(used.root, home.root)
    make_newer(home, pattern)
    assert_refused(home, line)


def test_newer_activity_and_vectors_are_refused_by_their_readers(used, home):
    shutil.copytree(used.root, home.root)
    make_newer(home, "memory/recalls.jsonl")
    with pytest.raises(NewerFormatError, match=r"recalls\.jsonl"):
        read_activity(home, Recalled)
    np.savez(home.evidence / "part.npz", version=99)
    with pytest.raises(NewerFormatError, match=r"part\.npz"):
        load_vectors(home.evidence)
