"""`validate_integrity` covers the documents."""

import re
import shutil

import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.pipeline import refresh
from tests.support import CLOSER_FILES, configure, put


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("documents"))
    configure(home, "trigger_config.yaml", "agents: {min_quotes: 1}")
    put(home, CLOSER_FILES)
    refresh(home)
    return home


@pytest.fixture(autouse=True)
def agent(home, original):
    shutil.copytree(original.root, home.root)
    return home.agents / "closer.md"


def findings():
    result = brain.validate_integrity()
    assert (result["status"] == "success") == (not result["findings"])
    return "\n".join(f"{finding['check']}: {finding['message']}" for finding in result["findings"])


@pytest.mark.parametrize(
    ("pattern", "edit", "finding"),
    [
        ("(?m)^> (?=\\w)", "> Never ", "quotes_verbatim: agents/closer.md"),
        ("subject=CLOSER", "subject=closer", "documents_whole: agents/closer.md is about a role"),
        ("(?m)^name: ", "name: [", "documents_whole: agents/closer.md: an agent needs front matter"),
        ("\\Z", "\nSee [this](../dossiers/themes/no%20such.md#top).", "its link to dossiers/themes/no such.md leads"),
    ],
)
def test_a_fault_in_a_document_is_found(agent, pattern, edit, finding):
    agent.write_text(re.sub(pattern, edit, agent.read_text()))
    assert finding in findings()


def test_a_deleted_document_is_found_until_a_run_writes_it_or_proposes_to(home, agent):
    agent.unlink()
    assert "agents/closer.md is gone" in findings()
    assert "its link to agents/closer.md leads nowhere" in findings()
    configure(home, "cells.yaml", "cells: {agent_writer: {autonomy_default: human_approval}}")
    refresh(home)
    assert (agent.exists(), findings()) == (False, "")
