"""Without `--private`, a reader is handed the shared build and shared text only."""

import shutil

import pytest

from mega_brain_dagster import ask, load_registry, normalize_entity
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.checks import run_checks
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.pipeline import refresh
from tests.privacy.running import printed, replied
from tests.support import CLOSER_PASSAGES, add_note, configure, put, query

PLAN = "The board agreed to sell the Lisbon warehouse to Quintessa before the spring audit of our books begins."
FILES = CLOSER_PASSAGES | {
    "private/plan.txt": f"Bartolomeu Quintessa: {PLAN}\n\nRui Melo: Good.\n\nBartolomeu Quintessa: Yes.\n",
    "quintessa-empty.md": "---\nlayer: private\n---\n",
    "quintessa-broken.json": '{"layer": "private", "chunks": [',
    "quintessa-talk.en.vtt": "WEBVTT\n\nNOTE layer: private\n\n00:00:01.000 --> 00:00:04.000\nWe sell it.\n",
    "quintessa-talk.info.json": '{"title": "Quintessa"}',
    "red\x1b[31m.txt": "A file with terminal codes in its name \x1b]0;and\x07 its \x9b31m text.",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("boundary"))
    put(home, FILES)
    refresh(home)
    return home


@pytest.fixture
def home(built, tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(shutil.copytree(built.root, tmp_path / "home")))
    return Home.locate()


def written(folder):
    return "".join(path.read_text("utf-8") for path in folder.rglob("*") if path.suffix in (".md", ".csv", ".json"))


def test_no_table_view_or_function_gives_private_text(home):
    relations = "SELECT concat_ws('.', database, schema, name) AS name FROM (SHOW ALL TABLES)"
    names = printed("sql", relations, "--csv").split("\nname\n")[1].split()
    assert {"temp.main.stored_text", "temp.main.chunk_text", "registry.main.sources"} <= set(names)
    everything = " UNION ALL ".join(f"SELECT t::VARCHAR FROM {name} t" for name in names)
    shown = printed("sql", everything, "--csv")
    assert "price negotiation" in shown and "quintessa" not in shown.lower()
    assert PLAN in printed("sql", "SELECT text FROM stored_text", "--csv", "--private")
    segments = home.evidence / "segments" / "*" / "chunks.parquet"
    for source in (f"read_parquet('{segments}')", f"read_blob('{home.registry}')", f"glob('{home.inbox}/*')"):
        assert "disabled by configuration" in printed("sql", f"FROM {source}")


def test_unread_private_files_are_named_nowhere_shared_and_terminal_codes_are_harmless(home, tmp_path):
    printed("export", tmp_path / "export")
    shared = written(tmp_path / "export") + home.report.read_text("utf-8") + printed("sources") + printed("status")
    assert "two.txt" in shared and "quintessa" not in shared.lower()
    assert printed("sources", "--private").count("quintessa-") == 4
    tables = (tmp_path / "export" / "sources.csv").read_text("utf-8") + printed("sql", "FROM sources", "--csv")
    assert "red.txt" in tables and not set(tables + printed("sql", "FROM chunk_text", "--csv")) & set("\x1b\x07\x9b")


def test_the_profile_and_private_sources_need_the_servers_private_option(home):
    ask("My name is Zuleika")
    for tool, arguments, word in (
        ("ask", {"question": "What is my name?"}, "Zuleika"),
        ("ask", {"question": "Hello"}, "Zuleika"),
        ("recall", {"query": "warehouse"}, "Quintessa"),
    ):
        assert word not in replied(tool, **arguments)
        assert word in replied(tool, private=True, **arguments)


def test_undoing_a_retirement_brings_no_private_quote_back(home):
    configure(home, "layers.yaml", "private: [two.txt]")
    refresh(home)
    [retired] = [event for event in read_events(home).events if event.action.summary == "Retire agents/closer.md"]
    assert "cannot be undone" in printed("undo", retired.action_id)
    assert "no longer shared" in printed("undo", retired.action_id, "--private")
    assert "10% commission" not in written(home.agents)


@pytest.mark.parametrize("holding", ["veto", "autonomy"])
def test_nothing_holds_back_the_change_that_takes_private_text_out(home, holding):
    if holding == "veto":
        configure(home, "trigger_config.yaml", "agents: {min_quotes: 99}")
        [retired] = [e for e in refresh(home).events if e.action.summary == "Retire agents/closer.md"]
        printed("undo", retired.action_id)
    else:
        printed("cells", "demote", "agent_writer")
    assert "10% commission" in written(home.agents)
    configure(home, "layers.yaml", "private: [two.txt]")
    refresh(home)
    assert "10% commission" not in written(home.agents)


def test_private_text_pasted_into_a_quote_is_a_leak_and_no_misquote(home):
    agent = home.agents / "closer.md"
    [(citation,)] = query(home, "SELECT chunk_id FROM chunk_text WHERE text = ?", [PLAN])
    add_note(agent, f"> {PLAN}\n>\n> — a call · `{citation}`")
    [failed] = [result for result in run_checks(home) if not result.passed]
    assert failed.name == "no_private_text" and "plan.txt" not in failed.findings[0]
    assert "inbox/private/plan.txt, line 1" in printed("check", "--private")
    assert "plan.txt" not in written(home.tasks)


def test_saving_a_name_does_not_share_the_private_one_that_it_matched(home):
    found = normalize_entity("Bartolomeu Quintesa", "person", load_registry(private=True), auto_save=True)
    assert found["canonical"] == "Bartolomeu Quintessa"
    assert "Quintessa" not in printed("people")
