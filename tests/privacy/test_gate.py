"""Between two runs, and after a failed one, nothing is given out of a source that has turned private or is gone."""

import shutil

import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.core.errors import ConfigError, UsageError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import WithheldError, open_registry
from mega_brain_dagster.sources.inbox import Content
from tests.privacy.running import REVIEW, printed, replied
from tests.support import CLOSER_PASSAGES, build, call_tool, configure, put

QUESTION, WORDS = "What does a closer earn?", "10% commission"
TWO = CLOSER_PASSAGES["two.txt"]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("gate"))
    put(home, CLOSER_PASSAGES)
    refresh(home)
    return home


@pytest.fixture
def home(published, tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(shutil.copytree(published.root, tmp_path / "home")))
    return Home.locate()


def replace_two(home, files):
    (home.inbox / "two.txt").unlink()
    put(home, files)


TURNS = {
    "moved": lambda home: replace_two(home, {"private/two.txt": TWO}),
    "moved and rewritten": lambda home: replace_two(home, {"private/other.txt": REVIEW}),
    "renamed": lambda home: replace_two(home, {"two PRIVADO.txt": TWO}),
    "renamed and marked": lambda home: replace_two(home, {"new.md": f"---\nlayer: private\n---\n{TWO}"}),
    "marked": lambda home: put(home, {"two.txt": f"PRIVATE - do not share\n\n{TWO}"}),
    "marked beside": lambda home: put(home, {"two.info.json": '{"layer": "private"}'}),
    "copied": lambda home: put(home, {"private/copy.txt": f"{TWO}\nKeep this."}),
    "copied and marked": lambda home: put(home, {"copy.txt": f"layer: private\n\n{TWO}"}),
    "pattern": lambda home: configure(home, "layers.yaml", "private: [two.txt]"),
    "default": lambda home: configure(home, "layers.yaml", "default: L3"),
}


@pytest.mark.parametrize("turn", TURNS)
def test_a_source_that_turns_private_closes_the_gate_at_once(home, turn):
    assert WORDS in brain.ask(QUESTION)["answer"]
    TURNS[turn](home)
    with pytest.raises(WithheldError, match="Run `mega-brain run` first"):
        brain.ask(QUESTION)
    assert WORDS in brain.ask(QUESTION, private=True)["answer"]


def test_every_door_is_closed_after_a_failed_run_and_open_after_a_good_one(home, tmp_path):
    citation = brain.recall(WORDS)[0]["citation"]
    commands = [["ask", QUESTION], ["brief", "closer"], ["recall", WORDS], ["show", citation], ["role", "closer"]]
    commands += [["sql", "FROM quotes"], ["export", tmp_path / "out"], ["agents", "install", tmp_path]]
    TURNS["moved"](home)
    configure(home, "trigger_config.yaml", "thresholds: [")
    with pytest.raises(ConfigError):
        refresh(home)
    assert "turned private" in printed("ask", QUESTION)
    configure(home, "trigger_config.yaml", "")
    for told in (printed(*command) for command in commands):
        assert "mega-brain run" in told and "commission" not in told
    draft = f"“Our closer earns” [{citation}]"
    for told in (replied("show", citation=citation), replied("verify", text=draft), replied("library", name="sources")):
        assert "turned private" in told and "commission" not in told
    assert not (tmp_path / ".claude").exists() and "2 indexed" in printed("status")
    refresh(home)
    assert brain.recall("closer") and not any(WORDS in hit["text"] for hit in brain.recall(WORDS))


def test_other_changes_leave_the_gate_open(home):
    replace_two(home, {"talks/two.txt": TWO, "private/review.txt": REVIEW, "new.txt": "Demos take an hour."})
    put(home, {"one.txt": CLOSER_PASSAGES["one.txt"] + "\nOne more line."})
    configure(home, "layers.yaml", "private: [hr/]")
    configure(home, "trigger_config.yaml", "thresholds: [")
    assert WORDS in brain.recall(WORDS)[0]["text"]


def test_a_deleted_source_is_left_out_of_answers_but_an_unmounted_inbox_is_not(home):
    assert WORDS in brain.recall(WORDS)[0]["text"]
    (home.inbox / "two.txt").unlink()
    assert {hit["path"] for hit in brain.recall("closer commission")} == {"one.txt"}
    shutil.rmtree(home.inbox)
    assert WORDS in brain.recall(WORDS)[0]["text"]


def test_a_deleted_source_is_not_listed_under_an_entity(home):
    assert "two.txt" in call_tool("entity", name="closer")
    (home.inbox / "two.txt").unlink()
    assert "one.txt" in (told := call_tool("entity", name="closer")) and "two.txt" not in told


def test_a_speaker_of_a_deleted_source_is_not_suggested(home):
    build(home, {"call.txt": "Ana Lima: Who pays the closer?\n\nRui Vasconcelos: The sales team pays the closer.\n"})
    with pytest.raises(UsageError, match="Did you mean Rui Vasconcelos"):
        brain.recall("closer", speaker="Vasconselos")
    (home.inbox / "call.txt").unlink()
    with pytest.raises(UsageError, match="lists who speaks"):
        brain.recall("closer", speaker="Vasconselos")


def test_the_gate_parses_only_a_file_that_changed(home, monkeypatch):
    read = []
    monkeypatch.setattr(Content, "read", lambda content: read.append(content.data) or [])
    put(home, {"one.txt": "Changed.", "new.txt": "Demos take an hour."})
    for _ in range(2):
        open_registry(home).connection.close()
    assert read == [b"Changed."]


def test_sql_gives_no_secret_and_nothing_of_a_deleted_file(home):
    build(home, {"call.txt": "Ana Lima: What is the wifi password?\n\nRui Melo: Kx9!mPq27z, and be quick.\n"})
    (home.inbox / "two.txt").unlink()
    told = printed("sql", "SELECT text FROM chunk_text", "--json") + printed("role", "closer")
    told += (quoted := printed("sql", "FROM quotes", "--json"))
    assert "ten demos" in quoted
    assert "wifi" in told and "Kx9" not in told and WORDS not in told
