"""What was handed out follows its sources: installed copies, exports, the report, and the Python API."""

import json
import shutil

import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record
from mega_brain_dagster.documents.copies import check_installs
from mega_brain_dagster.documents.installs import install_agents
from mega_brain_dagster.exchange.export import export_registry
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from tests.exchange.test_export import readable
from tests.privacy.running import REVIEW, printed
from tests.support import CLOSER_PASSAGES, add_note, put, query

PUBLIC = {f"public/{name}": text for name, text in CLOSER_PASSAGES.items()}
WORDS = "commission on each deal"
PRIVATE_TALK = "Zelda Quintela (00:01):\nOur paralegal is responsible for the zorblat contracts.\n"


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("handed"))
    put(home, PUBLIC | {"private/review.txt": REVIEW, "private/talk.txt": PRIVATE_TALK})
    refresh(home)
    return home


@pytest.fixture
def home(published, tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(shutil.copytree(published.root, tmp_path / "home")))
    return Home.locate()


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def exclude(home):
    with open_registry(home) as registry:
        record(home, corrections.exclude(registry, WORDS))


CHANGES = {
    "private": lambda home: (home.inbox / "public/two.txt").rename(home.inbox / "private/two.txt"),
    "deleted": lambda home: (home.inbox / "public/two.txt").unlink(),
    "excluded": exclude,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_stale_copy_is_named_and_one_command_mends_all(home, project, change):
    install_agents(home, project, everything=True)
    install_agents(home, project, everything=True, skills=True)
    assert WORDS in readable(project) and check_installs(home).passed
    CHANGES[change](home)
    assert not check_installs(home).passed
    with pytest.raises(MegaBrainError, match="mega-brain run"):
        install_agents(home, project, everything=True)
    refresh(home)
    copy = str(project / ".claude/agents/closer.md")
    assert copy in printed("status") and copy in printed("check").partition("FAILED installs_current")[2]
    printed("agents", "update")
    assert WORDS not in readable(project) and check_installs(home).passed


def test_installing_a_role_that_has_lost_its_agent_retires_the_copy(home, project):
    install_agents(home, project, everything=True)
    CHANGES["private"](home)
    refresh(home)
    assert "has no agent file" in printed("agents", "install", project, "--role", "closer")
    assert {path.name for path in project.rglob("*.md")} == {"SKILL.md", "mega-brain-researcher.md"}


@pytest.mark.parametrize("has_record", [True, False])
def test_a_moved_home_knows_its_copies(home, project, tmp_path, has_record):
    install_agents(home, project, everything=True)
    if not has_record:
        (home.logs / "installs.json").unlink()
    moved = Home(home.root.rename(tmp_path / "moved"))
    exclude(moved)
    refresh(moved)
    assert check_installs(moved).passed != has_record
    printed("agents", "update", *([] if has_record else [project]), "--home", moved.root)
    assert WORDS not in readable(project) and str(moved.root) in (project / ".mcp.json").read_text()
    assert check_installs(moved).passed and not check_installs(moved).skipped


def test_a_note_that_fails_the_audit_is_not_handed_out_and_not_lost(home, project):
    install_agents(home, project, everything=True)
    copy, rewrapped = project / ".claude/agents/closer.md", REVIEW.replace(" and ", " **and**\n")
    for path in (home.agents / "closer.md", copy):
        add_note(path, f"Mine.\n\n{rewrapped}")
    assert not check_installs(home).passed
    refresh(home)
    install_agents(home, project, everything=True)
    for place in (home.report, copy):
        assert "mine." in readable(place) and "zorblat" not in readable(place)
    assert "zorblat" in readable(home.logs / "edits") and "zorblat" in readable(home.agents)


def test_an_excluded_passage_is_in_no_export_and_stays_out_after_a_correction(home, tmp_path):
    assert WORDS in json.dumps(brain.load_registry())
    exclude(home)
    assert WORDS not in json.dumps(brain.load_registry())
    put(home, {"public/two.txt": PUBLIC["public/two.txt"].replace("base salary", "fixed salary")})
    refresh(home)
    for layer in ("L1", "L2", "L3"):
        export_registry(home, tmp_path / "out" / layer, layer)
    assert WORDS not in readable(tmp_path / "out", home.agents, home.report) + json.dumps(brain.recall(WORDS))
    assert not query(home, "FROM quotes WHERE contains(text, ?)", [WORDS])
    assert "price negotiation" in readable(tmp_path / "out/L1")


def test_the_python_functions_give_shared_entities_unless_asked(home):
    for function in (brain.load_registry, brain.check_dossier_triggers, brain.check_agent_triggers):
        assert not any(word in json.dumps(function()).lower() for word in ("zelda", "zorblat", "paralegal"))
    whole = brain.load_registry(private=True)
    assert "Zelda Quintela" in whole["persons"] and "zorblat" in json.dumps(whole)
