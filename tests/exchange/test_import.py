"""Importing an ENTITY-REGISTRY.json, and the round trip."""

import json

import pytest

from mega_brain_dagster import load_registry
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation.decisions import decide, undo
from mega_brain_dagster.exchange.export import export_registry
from mega_brain_dagster.exchange.imports import import_registry
from mega_brain_dagster.registry.journal import read_journal
from tests.support import CLOSER_FILES, build, cli, query, snapshot

HISTORY = {"type": "direct", "weight": 1.0, "timestamp": "2024-01-02T03:04:05Z", "source": "A1", "context": "x", "n": 1}
RECRUITER = {
    "canonical": "RECRUITER",
    "aliases": ["talent scout", "head hunter"],
    "mention_count": 12,
    "mention_breakdown": {"direct": 9, "inferred": 2, "emergent": 1, "quoted": 4},
    "weighted_score": 10.9,
    "sources": ["B2", "A1"],
    "has_agent": True,
    "status": "active",
    "detection_history": [HISTORY] * 30,
    "entity_type": "cargo",
    "owner": {"name": "Inês", "since": None},
}
GIVEN = {
    "metadata": {"version": 7},
    "roles": {"RECRUITER": RECRUITER},
    "persons": {"Helena Prado": {"mention_count": 1, "status": "archived", "weighted_score": 0.25}},
    "themes": {"pottery": {"domain_ids": ["CRAFT"], "chunks_by_source": None}},
}


def imported(home, content, **options):
    path = home.root.parent / "given.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return import_registry(home, path, **options)


def exported(home, layer="L2"):
    folder = export_registry(home, home.root.with_suffix(".out"), layer).folder
    return json.loads((folder / "ENTITY-REGISTRY.json").read_text("utf-8"))


def test_export_after_import_loses_nothing(home, tmp_path):
    assert imported(home, GIVEN, dry_run=True).new == 3 and not home.root.exists()
    imported(home, GIVEN)
    assert query(home, "SELECT subject, tier FROM triggers") == [("RECRUITER", "established")]
    first = exported(home)
    assert first["metadata"] == {"version": 7}
    assert {key: first["roles"]["RECRUITER"][key] for key in RECRUITER} == RECRUITER
    assert first["persons"]["Helena Prado"]["as_imported"] == [{"status": "archived", "weighted_score": 0.25}]
    assert first["themes"]["pottery"]["domain_ids"] == ["CRAFT"]

    other = Home(tmp_path / "other")
    imported(other, first)
    assert exported(other) == first
    public = exported(home, "L1")
    assert not public["roles"] and "metadata" not in public


def test_an_import_is_one_entry_that_is_not_repeated_and_can_be_undone(home):
    build(home, CLOSER_FILES)
    before = snapshot(home)
    assert imported(home, GIVEN).entry == 1
    assert imported(home, GIVEN).entry is None and len(read_journal(home)) == 1
    assert imported(home, {"roles": {"RECRUITER": RECRUITER | {"mention_count": 20}}}).replaced == 1
    assert load_registry()["roles"]["RECRUITER"]["mention_count"] == 20
    for _ in range(2):
        decide(home, [undo(home)])
    assert snapshot(home) == before
    assert imported(home, GIVEN).new == 3


def test_our_own_export_does_not_count_twice(home):
    figures = "SELECT mention_count, weighted_score, source_count FROM entities WHERE canonical = 'CLOSER'"
    build(home, CLOSER_FILES)
    [(mentions, points, sources)] = query(home, figures)
    imported(home, {"roles": {"CLOSER": {"mention_count": 5, "weighted_score": 4, "sources": ["A1"]}}})
    assert query(home, figures) == [(mentions + 5, points + 4, sources + 1)]
    own = exported(home)
    assert imported(home, own).entry is None

    build(home, {"three.txt": "Every week our closer reviews the lost deals."})
    grown = query(home, figures)
    assert imported(home, own).replaced == 1
    assert query(home, figures) == grown


def test_two_names_of_one_entity_keep_both_histories(home):
    people = {name: {"mention_count": 2, "detection_history": [{"n": name}]} for name in ("João Reis", "Joao Reis")}
    roles = {name: {"mention_count": 1, "note": name} for name in ("SALES-MANAGER", "gerente de vendas")}
    imported(home, {"persons": people, "roles": roles})
    result = exported(home)
    [person], [role] = result["persons"].values(), result["roles"].values()
    assert (person["mention_count"], len(person["detection_history"]), role["mention_count"]) == (4, 2, 2)
    assert {role["note"], *(given.get("note") for given in role["as_imported"])} >= roles.keys()


def test_a_private_export_never_becomes_the_teams(home, tmp_path):
    build(home, {f"private/{name}": text for name, text in CLOSER_FILES.items()})
    own = exported(home, "L3")
    assert imported(home, own).entry is None
    edited = {"roles": {"CLOSER": load_registry(private=True)["roles"]["CLOSER"] | {"note": "mine"}}}
    for place, content in ((Home(tmp_path / "other"), own), (home, edited)):
        with pytest.raises(MegaBrainError, match="draws on private"):
            imported(place, content)


def test_all_faults_are_told_together(home, tmp_path):
    wrong = {"mention_count": "3", "weighted_score": -1, "aliases": ["a", 2], "mention_breakdown": []}
    (tmp_path / "bad.json").write_text(json.dumps({"roles": {"CFO": wrong, "?": {}, "CTO": 1}, "persons": []}))
    told = cli("import", tmp_path / "bad.json", expect=1).stderr
    assert "has 7 faults" in told and 'roles > CFO > mention_count is "3", but it must be a whole number.' in told
    assert not home.journal.exists()


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ('{\n"roles": {,}}', "line 2: this is not valid JSON"),
        ("[]", "must hold an object"),
        ('{"name": "a package"}', "is no entity registry"),
        ('{"roles": {"CFO": {}, "CFO": {}}}', "given twice"),
        ('{"roles": {"CFO": {"x": NaN}}}', "cannot be imported"),
        ('{"roles": {"CFO": {"x": "\\ud800"}}}', "not valid Unicode"),
        ('{"_export": {"version": 99}, "roles": {}}', "format version 99"),
    ],
)
def test_what_is_no_registry_is_refused(home, content, told):
    with pytest.raises(MegaBrainError, match=told):
        imported(home, content)
