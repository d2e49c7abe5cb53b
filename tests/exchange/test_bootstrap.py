"""Bootstrapping from the taxonomy and from existing files."""

import json

from mega_brain_dagster import bootstrap_registry, load_registry
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import apply_journal, decide, rollback
from mega_brain_dagster.exchange.imports import import_registry
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.journal import read_journal
from tests.support import CLOSER_PASSAGES, build, cli, configure, query, snapshot

BY_HAND = {
    "agents/AGENT-SALES-MANAGER.md": "Runs the team.",
    "agents/cargo/cfo/AGENT.md": "",
    "agents/x.md": "---\nname: launch-captain\n---\nHire a recruiter. Hire a recruiter.",
    "agents/README.md": "My agents.",
    "dossiers/people/joao-reis.md": "# João Reis\n\nA friend.",
    "dossiers/themes/DOSSIER-PRICING.md": "Charge more.",
    "notes/monday.md": "We must hire a sales manager, said Helena Prado.",
    "notes/diary.md": "---\nlayer: private\n---\nWe must hire a paralegal.",
}


def test_the_taxonomy_and_hand_written_files_give_entries_and_no_evidence(home):
    configure(home, "DOMAINS-TAXONOMY.yaml", "people:\n  Otavio Brandt:\n")
    for name, text in BY_HAND.items():
        (home.root / name).parent.mkdir(parents=True, exist_ok=True)
        (home.root / name).write_text(text, "utf-8")
    assert "Would do" in cli("bootstrap", "--dry-run").stdout and not home.registry.exists()

    result = bootstrap_registry()
    assert result["status"] == "success" and [finding["path"] for finding in result["findings"]] == ["notes/diary.md"]
    registry = load_registry()
    counts = {name: role["artifact_count"] for name, role in registry["roles"].items()}
    assert counts == {"SALES-MANAGER": 2, "CFO": 1, "LAUNCH-CAPTAIN": 1}
    assert all(role["has_agent"] for role in registry["roles"].values())
    assert registry["persons"].keys() == {"Otavio Brandt", "João Reis", "Helena Prado"}
    assert registry["themes"]["pricing"]["artifacts"] == ["dossiers/themes/DOSSIER-PRICING.md"]
    assert len(registry["themes"]) >= 10
    assert query(home, "SELECT sum(mention_count), sum(weighted_score) FROM entities") == [(0, 0)]
    assert all((home.root / name).read_text("utf-8") == text for name, text in BY_HAND.items())


def test_force_takes_a_checkpoint_and_keeps_evidence_and_decisions(home, tmp_path):
    build(home, CLOSER_PASSAGES)
    (tmp_path / "given.json").write_text(json.dumps({"themes": {"pricing": {"mention_count": 40}}}))
    import_registry(home, tmp_path / "given.json")
    with open_registry(home) as registry:
        decision = corrections.ignore(registry, "sales manager")
    decide(home, [decision])
    before, known = snapshot(home), load_registry()
    assert bootstrap_registry()["status"] == "skipped" and len(read_journal(home)) == 2

    assert bootstrap_registry(force=True)["status"] == "success"
    assert [entry.kind for entry in read_journal(home)[2:]] == ["checkpoint", "import"]
    registry = load_registry()
    closer = registry["roles"]["CLOSER"]
    assert (closer["artifact_count"], closer["mention_count"]) == (1, known["roles"]["CLOSER"]["mention_count"])
    assert registry["themes"]["pricing"]["mention_count"] == known["themes"]["pricing"]["mention_count"] >= 40
    assert "SALES-MANAGER" not in registry["roles"]

    decide(home, [rollback(home, "before-bootstrap")])
    assert snapshot(home) == before


def test_the_subject_of_a_generated_file_can_still_turn_private(home):
    build(home, CLOSER_PASSAGES)
    apply_journal(home)
    bootstrap_registry(force=True)
    configure(home, "layers.yaml", "default: L3\n")
    apply_journal(home)
    assert query(home, "FROM entities WHERE entity_type = 'role'", private=False) == []
