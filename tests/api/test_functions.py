"""The public functions for roles, names, themes and triggers."""

import json
import subprocess
import sys
import unicodedata

import pytest

import mega_brain_dagster as brain
from tests.support import CLOSER_FILES, build, query


def resolved(name, entity_type, registry, **options):
    result = brain.normalize_entity(name, entity_type, registry, **options)
    return result["canonical"], result["match_type"], result["created"], result["needs_review"]


def test_every_export_loads_without_dagster_and_creates_no_home(home):
    script = (
        "import sys, mega_brain_dagster as m; assert all(callable(getattr(m, n)) for n in m.__all__); "
        "m.detect_roles_in_text('a closer'); assert 'dagster' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert not home.root.exists()


def test_roles_come_with_spans_in_the_given_text_and_are_counted_in_place():
    text = unicodedata.normalize(
        "NFD", "Atenção:  our sales\r\n manager is running paid ads. Our launch captain handles it."
    )
    registry = {}
    result = brain.detect_roles_in_text(text, "CG001", registry)
    found = {(r["role"], r["detection_type"]): [text[a:b] for a, b in r["spans"]] for r in result["roles_detected"]}
    assert found["SALES-MANAGER", "direct"] == ["sales\r\n manager"]
    assert found.keys() >= {("PAID-MEDIA-SPECIALIST", "inferred"), ("LAUNCH-CAPTAIN", "emergent")}
    assert result["new_roles"] == [{"role": "LAUNCH-CAPTAIN", "detection_type": "emergent"}]
    entity = registry["roles"]["PAID-MEDIA-SPECIALIST"]
    assert (entity["weighted_score"], entity["sources"], entity["status"]) == (0.7, ["CG001"], "emergent_candidate")
    assert entity["detection_history"][0].keys() == {"type", "weight", "timestamp", "source", "context"}
    assert brain.detect_roles_in_text(text, "CG002", registry)["new_roles"] == []


def test_a_trigger_is_activated_by_the_second_source():
    registry, text = {}, "Hire a closer. " * 5
    assert brain.detect_roles_in_text(text, "A", registry)["triggers_activated"] == []
    (trigger,) = brain.detect_roles_in_text(text, "B", registry)["triggers_activated"]
    wanted = {"role": "CLOSER", "trigger_type": "create_agent", "tier": "established", "weighted_score": 20}
    assert trigger.items() >= (wanted | {"source_count": 2}).items()


def test_agent_triggers_from_a_dict():
    inferred = {"mention_breakdown": {"direct": 0, "inferred": 20, "emergent": 0}}
    roles = {
        "ACCOUNT-EXECUTIVE": {"weighted_score": 15.2, "sources": ["a", "b", "c"]},
        "REVENUE-OPERATIONS": {"weighted_score": 6.5, "sources": ["a"]},
        "COPYWRITER": {"weighted_score": 14.0, "sources": ["a", "b"], **inferred},
        "SETTER": {"weighted_score": 4.9, "sources": ["a", "b"]},
    }
    result = brain.check_agent_triggers({"roles": roles})
    assert [(t["role"], t["action"], t["source_count"]) for t in result["triggers_ready"]] == [
        ("ACCOUNT-EXECUTIVE", "create_agent", 3)
    ]
    assert {t["role"]: t["needs"] for t in result["triggers_pending"]} == {
        "COPYWRITER": {"weighted_score": 1.0, "sources": 0},
        "REVENUE-OPERATIONS": {"weighted_score": 3.5, "sources": 1},
    }


@pytest.mark.parametrize(
    ("name", "entity_type", "canonical"),
    [
        ("alex hormozi", "person", "Alex Hormozi"),
        ("sales manager", "role", "SALES-MANAGER"),
        ("Processo de Vendas", "theme", "processo-vendas"),
        ("farm system", "concept", "Farm System"),
    ],
)
def test_canonical_formats(name, entity_type, canonical):
    registry = {}
    assert resolved(name, entity_type, registry)[::2] == (canonical, True)
    assert brain.normalize_entity(name.upper(), entity_type, registry) == {
        **{"canonical": canonical, "match_type": "exact", "score": 1.0, "entity_type": entity_type},
        **{"created": False, "needs_review": False},
    }


def test_the_three_bands():
    registry = {}
    assert brain.normalize_entity("Nora Quillfeather", "person", registry)["score"] == 0.0
    assert resolved("Nora T. Quillfeather", "person", registry) == ("Nora Quillfeather", "fuzzy", False, False)
    assert resolved("nora t quillfeather", "person", registry) == ("Nora Quillfeather", "alias", False, False)
    assert resolved("Nora B. Quillfeather", "person", registry) == ("Nora Quillfeather", "fuzzy", False, True)
    assert registry["persons"]["Nora Quillfeather"]["aliases"] == ["Nora T. Quillfeather"]
    assert resolved("Gabriel Oliveira", "person", registry)[1:] == ("new", True, False)
    assert resolved("Gabriela Oliveira", "person", registry)[1:] == ("new", True, False)


def test_the_accent_is_shown_whichever_came_first():
    registry = {}
    brain.normalize_entities_batch(["JOAO SILVA", "João Silva"], "person", registry=registry)
    assert list(registry["persons"]) == ["João Silva"]


def test_the_taxonomy_wins_and_the_domain_boost_never_merges():
    registry = {}
    resolved("product manager", "role", registry)
    assert resolved("project manager", "role", registry, domain_hint="PRODUCT")[:2] == ("PROJECT-MANAGER", "taxonomy")
    resolved("sales lead", "role", registry)
    assert resolved("gerentes de produto", "role", registry) == ("PRODUCT-MANAGER", "taxonomy", False, False)
    assert resolved("sals led x", "role", json.loads(json.dumps(registry)))[1] == "new"
    assert resolved("salez leed", "role", registry, domain_hint="SALES") == ("SALES-LEAD", "domain_boost", False, True)


def test_a_large_batch_gives_what_single_calls_give():
    names = [f"{given} {middle}{last}" for last in ("Quillfeather", "Silva", "Tilden") for middle in ("", "T. ", "B. ")
             for given in ("Nora", "Robert", "Bob")]  # fmt: skip
    registry = {}
    singly = [brain.normalize_entity(name, "person", registry) for name in names]
    assert brain.normalize_entities_batch(names, "person", registry={}) == singly


def test_nothing_is_stored_unless_asked(home):
    brain.normalize_entity("João Silva", "person")
    assert not home.root.exists()
    names = ["João Silva", "João P. Silva"]
    brain.normalize_entities_batch(entities_list=names, entity_type="person", source_id="CG001", auto_save=True)
    assert {name: entity["sources"] for name, entity in brain.load_registry()["persons"].items()} == {
        name: ["CG001"] for name in names
    }
    build(home)
    assert query(home, "SELECT count(*) FROM review_queue") == [(1,)]


def test_themes_with_cross_references_and_domains():
    text = (
        "Our commission plan pays a bonus on quota, so the sales pitch and objection handling decide who closes deals."
    )
    result = brain.analyze_themes(text, registry={})
    themes = {theme["theme_code"]: theme for theme in result["themes_detected"]}
    assert themes["02-PROCESSO-VENDAS"]["theme"] == "processo-vendas"
    assert "commission" in " ".join(themes["04-COMISSIONAMENTO"]["keywords_matched"])
    (reference,) = result["cross_references"]
    assert {reference["primary"], *reference["secondary"]} == themes.keys()
    assert "SALES" in result["domain_ids"]


def test_people_with_spans():
    text = "I asked Marta Quintela about it, and Marta said no."
    (person,) = brain.detect_people_in_text(text, registry={})["people_detected"]
    assert (person["name"], [text[a:b] for a, b in person["spans"]]) == ("Marta Quintela", ["Marta Quintela", "Marta"])


def test_the_functions_agree_with_the_published_registry(home):
    pricing = "\n\n".join(f"Marta Quintela: Raise the price by {n}% and give no discount on pricing." for n in range(9))
    build(home, CLOSER_FILES | {"p.txt": pricing, "q.txt": pricing.replace("Raise", "Lift")})
    for check, key, kind in (
        (brain.check_agent_triggers, "role", "agent"),
        (brain.check_dossier_triggers, "subject", "dossier"),
    ):
        given = {(t[key], t["tier"], t["reason"]) for triggers in check().values() for t in triggers}
        assert given == set(query(home, "SELECT subject, tier, reason FROM triggers WHERE kind = ?", [kind]))
        assert check()["triggers_ready"]
    tallied = {}
    for name, text in CLOSER_FILES.items():
        brain.detect_roles_in_text(text, name, tallied)
    assert tallied["roles"]["CLOSER"]["weighted_score"] == brain.load_registry()["roles"]["CLOSER"]["weighted_score"]


@pytest.mark.parametrize("arguments", [("x", "planet"), ("  ", "person"), (None, "role")])
def test_a_wrong_argument_is_explained_and_logged(home, arguments):
    home.create()
    with pytest.raises(ValueError, match="must be"):
        brain.normalize_entity(*arguments)
    (line,) = map(json.loads, (home.logs / "intelligence.log").read_text().splitlines())
    assert "Traceback" in line["stack_trace"]
