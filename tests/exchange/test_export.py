"""Exports, and the promise that no shared file quotes or names what is more private."""

import csv
import json
import shutil

import pyarrow.parquet as pq
import pytest

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.curation.decisions import apply_journal
from mega_brain_dagster.exchange.export import export_registry
from mega_brain_dagster.exchange.imports import import_registry
from mega_brain_dagster.pipeline import start_run
from mega_brain_dagster.privacy.audits import run_audits
from mega_brain_dagster.privacy.overlap import shown_text
from mega_brain_dagster.registry.database import registry_tables
from tests.support import CLOSER_FILES, CLOSER_PASSAGES, add_note, build, cli, configure, put, query


def about(role, folder, speaker):
    """Two sources that establish a role."""
    return {
        f"{folder}{role.replace(' ', '-')}-{name}": f"---\nguest: {speaker}\n---\n{text.replace('closer', role)}"
        for name, text in CLOSER_PASSAGES.items()
    }


# The sources on one role differ from those on another by a word.
COUNT_ALL = "counting: {set_aside_near_copies: false, set_aside_repeats: false}\n"
LAYERED = about("closer", "public/", "Helena Prado") | about("recruiter", "team/", "Otavio Brandt")
LAYERED |= about("paralegal", "private/", "Zelda Quintela")


def readable(*places):
    """The names and the contents of all files, in lower case."""
    paths = [path for place in places for path in (place, *place.rglob("*")) if path.is_file()]
    texts = (
        str(pq.read_table(path).to_pylist()) if path.suffix == ".parquet" else shown_text(path.read_text("utf-8"))
        for path in paths
    )
    return "\n".join([*(path.name for path in paths), *texts]).lower()


def test_each_layer_holds_nothing_of_a_more_private_one(home, tmp_path):
    configure(home, "trigger_config.yaml", COUNT_ALL)
    configure(home, "layers.yaml", "team: [team/]")
    build(home, LAYERED)
    apply_journal(home)
    out = tmp_path / "out"
    shared = readable(home.agents, home.dossiers, home.report)
    assert "recruiter" in shared and "paralegal" not in shared and "zelda" not in shared

    export_registry(home, out, "L3")
    assert (out / "agents" / "paralegal.md").exists() and "*" in (out / ".gitignore").read_text().split()
    assert "zelda" in readable(out)

    assert "agents/paralegal.md" in export_registry(home, out).removed
    tables = {f"{table}.{suffix}" for table in registry_tables() for suffix in ("csv", "parquet")}
    assert {path.name for path in out.iterdir()} == tables | {"ENTITY-REGISTRY.json", "mega-brain-export.json"}
    assert "otavio" in readable(out) and not any(word in readable(out) for word in ("paralegal", "zelda", "private/"))
    assert pq.read_table(out / "mentions.parquet").num_rows == len(query(home, "FROM mentions", private=False))

    assert "from 2 sources up to L1" in cli("export", out, "--layer", "l1").stdout
    assert "final call" in (out / "agents" / "closer.md").read_text("utf-8") and (out / "report.html").exists()
    assert not any(word in readable(out) for word in ("paralegal", "zelda", "recruiter", "otavio"))


def test_a_retired_document_keeps_hand_edits_and_nothing_private(home, tmp_path):
    build(home, CLOSER_FILES | about("paralegal", "legal/", "Zelda Quintela"))
    apply_journal(home)
    add_note(home.agents / "paralegal.md", "Ask me first.")
    configure(home, "layers.yaml", "private: [/legal/]\n")
    with pytest.raises(MegaBrainError, match="Run `mega-brain run` first"):
        export_registry(home, tmp_path / "out")
    apply_journal(home)
    assert "Ask me first." in next(home.agents.glob("retired-*.md")).read_text("utf-8")
    shared = readable(home.agents, home.dossiers, home.report)
    assert "paralegal" not in shared and "zelda" not in shared
    configure(home, "layers.yaml", "")
    with start_run(home, ["shared_sources"]) as run:
        run.update("agent_files")
    assert "Ask me first." in (home.agents / "paralegal.md").read_text("utf-8")
    assert not list(home.agents.glob("retired-*"))
    assert all(result.passed for result in run_audits(home))


PASTED, SPOKEN = "sk-" + "Zq7Lm2Xw9Rt4Vb6Nc1Kd8Hs3Jf5", "marmalade" + "42"


@pytest.mark.parametrize(
    "text",
    [
        f"Our closer is responsible for the CRM, whose key is {PASTED} as of today.\n\n"
        f"Our closer owns the demo account, and the password is {SPOKEN} for now.\n",
        f"# Tools\n\n## Closer key {PASTED}\n\nOur closer is responsible for the demo account.\n",
        f"# Closer key {PASTED}\n\nOur closer is responsible for the demo account.\n",
    ],
    ids=["said", "heading", "title"],
)
def test_a_key_in_a_source_is_never_quoted(home, tmp_path, text):
    build(home, about("closer", "public/", "Helena Prado") | {"public/tools.md": text})
    apply_journal(home)
    export_registry(home, tmp_path / "out", "L1")
    shown = readable(home.agents, home.dossiers, home.report, tmp_path / "out")
    assert "final call" in shown and PASTED.lower() not in shown and SPOKEN not in shown


def test_an_export_that_fails_its_audit_is_not_handed_over(home, tmp_path):
    words = "The board agreed to sell the Lisbon warehouse before the spring audit."
    build(home, {"private/board.txt": words})
    (tmp_path / "given.json").write_text(json.dumps({"roles": {"CFO": {"note": words}}}))
    import_registry(home, tmp_path / "given.json")
    with pytest.raises(MegaBrainError, match=r"ENTITY-REGISTRY.json, line \d+: .*a private inbox file") as error:
        export_registry(home, tmp_path / "out")
    assert "Lisbon" not in str(error.value) and not (tmp_path / "out").exists()


def test_other_peoples_files_are_never_touched(home, tmp_path):
    build(home, CLOSER_PASSAGES)
    out = tmp_path / "out"
    assert export_registry(home, out, dry_run=True).files and not out.exists()
    export_registry(home, out)
    (out / ".git").mkdir()
    (out / ".git" / "HEAD").write_text("kept")
    export_registry(home, out)
    with pytest.raises(MegaBrainError, match="git repository"):
        export_registry(home, out, "L3")
    for name in ("entities.csv", "mine.txt"):
        (out / name).write_text("mine")
        with pytest.raises(MegaBrainError, match=name):
            export_registry(home, out)
        assert (out / name).read_text() == "mine"
        (out / name).unlink()
    for folder in (home.root, home.inbox / "out", tmp_path, out / "aliases.csv"):
        with pytest.raises(MegaBrainError, match="Give a new"):
            export_registry(home, folder)
    (out / "mega-brain-export.json").write_text('{"version": 99}')
    with pytest.raises(MegaBrainError, match="format version 99"):
        export_registry(home, out)
    assert (out / ".git" / "HEAD").read_text() == "kept"


def test_names_stay_text_and_an_export_is_no_evidence(home, tmp_path):
    put(home, CLOSER_PASSAGES | {"=1+1.txt": "Nothing much."})
    build(home)
    export_registry(home, tmp_path / "out")
    with (tmp_path / "out" / "sources.csv").open(encoding="utf-8", newline="") as file:
        assert "'=1+1.txt" in [row["path"] for row in csv.DictReader(file)]
    shutil.copy(tmp_path / "out" / "ENTITY-REGISTRY.json", home.inbox)
    build(home)
    assert query(home, "SELECT status FROM sources WHERE path LIKE 'ENTITY%'") == [("skipped",)]
