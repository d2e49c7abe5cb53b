"""The commands that look up and explain, on the sample and one private file."""

import json
import re

import pytest
from typer.testing import CliRunner

from mega_brain_dagster.cli import build_app
from mega_brain_dagster.cli.output import print_table
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.core.setup import SAMPLE
from tests.support import CLOSER_PASSAGES, build, cli, cli_json, put

KEY = "AKIA" + "QWERTYUIOPASDFGH"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("built") / "a home [é]")
    files = {path.name: path.read_bytes() for path in SAMPLE.iterdir()}
    files["private/p.txt"] = "Hire a recruiter in spring."
    files["key.json"] = json.dumps(
        {"source_id": "K", "chunks": [f"The access key is {KEY} today.", "=1+1 \x1b[2J [red]"]}
    )
    build(home, files)
    return home


@pytest.fixture
def run(built, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(built.root))

    def invoke(*arguments):
        result = CliRunner().invoke(build_app(), arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return invoke


def test_lists_leave_private_sources_out_unless_asked(run):
    assert "recruiter" not in run("roles").lower()
    assert "Recruiter" in run("roles", "--private")
    assert run("roles", "--json", "--limit", "1")[0]["canonical"] == "SDR"
    assert "Marta Quintela" in run("people")
    assert "Fair Trade Rule" in run("concepts")
    assert "07-PRICING" in run("themes")
    assert "private/p.txt" in run("sources", "--private") and "private/p.txt" not in run("sources")
    assert any(t["subject"] == "SALES-MANAGER" and t["needs"]["weighted_score"] > 0 for t in run("triggers", "--json"))


@pytest.mark.parametrize(
    "command",
    ["triggers", "gaps --limit 0", "changes --limit 0", "why processo-vendas", "ignore processo-vendas --dry-run"],
)
def test_a_subject_is_shown_by_its_title(run, command):
    shown = run(*command.split())
    assert "Sales process" in shown
    assert not re.search("(?<!/)processo-vendas|cultura-gamificacao|SALES-MANAGER", shown)


def test_a_role_is_found_by_any_name_and_its_citations_can_be_shown(run):
    (quote,) = run("role", "sales development representative", "--facet", "pay", "--json")["facets"]["pay"]
    assert quote["text"] in run("show", quote["citation"], "--json")["quote"]["text"]
    assert "No evidence on: pay" in run("role", "gerente de vendas", "--facet", "pay")
    assert run("experts", "precificação", "--json")[0]["person"] == "Marta Quintela"
    with pytest.raises(MegaBrainError, match="Did you mean Closer"):
        run("role", "closr")


def test_why_parts_sum_to_the_score_and_the_policy_says_what_lacks(run):
    found = run("why", "sales manager", "--json")
    evidence = found["evidence"]
    for parts in (evidence["parts"], evidence["sources"]):
        assert sum(part["points"] for part in parts) == pytest.approx(evidence["weighted_score"])
    assert found["decision"]["needs"] == {"weighted_score": pytest.approx(10 - evidence["weighted_score"])}
    assert "host" in run("why", "Devon Ashgrove")


def test_whatif_shows_the_effect_and_changes_nothing(run, built, tmp_path):
    before = {path: path.stat().st_mtime_ns for path in built.root.rglob("*")}
    (tmp_path / "p.yaml").write_text("agents: {min_quotes: 99}")
    vanished = next(
        line for line in run("whatif", "--policy", str(tmp_path / "p.yaml")).splitlines() if "- Closer" in line
    )
    assert vanished.endswith("an agent file needs 99.")
    found = run("whatif", "--set", "established.min_weighted_score=4", "--set", "min_quotes=1", "--json")
    assert ("agent", "SALES-MANAGER", "appears") in {
        (d["aspect"], d["name"], d["change"]) for d in found["differences"]
    }
    for wrong in ("min_sources=1", "fuzzy_threshold=85", "nothing"):
        with pytest.raises(UsageError):
            run("whatif", "--set", wrong)
    assert {path: path.stat().st_mtime_ns for path in built.root.rglob("*")} == before


def test_sql_reads_text_and_nothing_else(run, tmp_path):
    text = "SELECT text FROM chunk_text WHERE chunk_id = 'K:2'"
    assert run("sql", text, "--csv").splitlines()[1].startswith("'=1+1")
    assert "[red]" in run("sql", text)
    (tmp_path / "x.csv").write_text("a\n1\n")
    for refused in ("DELETE FROM chunks", f"COPY sources TO '{tmp_path}/o.csv'", f"FROM '{tmp_path}/x.csv'", "SELEC"):
        with pytest.raises(MegaBrainError):
            run("sql", refused)
    assert not (tmp_path / "o.csv").exists()


def test_show_withholds_a_key(run):
    assert KEY not in run("show", "K:2")


def test_one_shot_commands(run, built):
    assert run("detect", "--text", "hire a closer", "--json")["roles_detected"][0]["weight"] == 2
    assert "SDR" in run("detect", str(built.inbox / "03-aula-de-vendas.txt"))
    assert "'Alex Hormozi'" in run("normalize", "person", "alex hormozi")


def test_changes_since_the_previous_run(home):
    build(home, {"one.txt": CLOSER_PASSAGES["one.txt"]})
    build(home, CLOSER_PASSAGES)
    found = {(d["aspect"], d["name"], d["change"]) for d in cli_json("changes")["differences"]}
    assert found >= {("source", "two.txt", "appears"), ("agent", "CLOSER", "appears"), ("role", "CLOSER", "changes")}


def test_exit_codes_and_a_reading_command_creates_no_home(home):
    assert "mega-brain run" in cli("roles", expect=1).stderr
    assert "planet" in cli("normalize", "planet", "x", expect=2).stderr
    assert cli_json("status")["outdated"]
    cli("run", "--dry-run")
    assert not home.root.exists()


def test_a_run_says_what_to_do_next(home):
    assert "Put transcripts" in cli("run").stdout
    put(home, {"a.txt": "Hire a closer.", "blank.txt": ""})
    result = cli("run")
    assert "Closer: 2 points from 1 source" in result.stdout
    assert "blank.txt was skipped" in result.stderr


@pytest.mark.parametrize("words", ["themes --json suggest", "cells --json outcomes", "review --dry-run accept x"])
def test_an_option_before_a_subcommand_is_refused_and_never_dropped(words):
    result = CliRunner().invoke(build_app(), words.split())
    assert (result.exit_code, "Put the options after" in result.output) == (2, True)


def test_a_dry_run_of_ask_answers_and_stores_nothing(run, built):
    assert run("ask", "--dry-run", "--json", "What does a closer do?")["quotes"]
    assert "Nothing was changed" in run("ask", "--dry-run", "My name is Ana")
    assert not list(built.root.glob("memory/*"))


def test_a_long_table_has_one_aligned_line_for_each_row(capsys):
    rows = [{"path": f"{{note}}\n{number}.txt", "chunks": number} for number in range(300)]
    print_table(rows, {"path": "Path", "chunks": "Chunks"})
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 301
    assert [lines[0], lines[8]] == ["Path             Chunks", "{note} 7.txt          7"]
