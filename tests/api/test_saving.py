"""What the public functions save, and what they say of triggers and documents."""

import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.core.errors import ConfigError, UsageError
from mega_brain_dagster.curation.decisions import decide, undo
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry import publisher as publishing
from mega_brain_dagster.registry.changes import what_if
from mega_brain_dagster.registry.journal import append_entry, read_journal
from tests.support import CLOSER_FILES, build, configure, query

TEXT = "Hire a recruiter now. Marta Quintela is running paid ads. Raise the price, and give no discount on pricing."
FIGURES = ("mention_count", "mention_breakdown", "weighted_score", "sources", "status")


def figures(registry):
    return {name: [entity[key] for key in FIGURES] for section in registry.values() for name, entity in section.items()}


def test_saved_detections_are_published_as_they_were_counted_and_only_once(home):
    counted = {}
    for detect in (brain.detect_roles_in_text, brain.detect_people_in_text, brain.analyze_themes):
        detect(TEXT, "CG001", counted, auto_save=True)
        detect(TEXT, "CG001", auto_save=True)
    published = brain.load_registry()
    assert figures(published) == figures(counted)
    assert figures(published).keys() >= {"RECRUITER", "PAID-MEDIA-SPECIALIST", "Marta Quintela", "pricing"}
    saved = read_journal(home)
    [item] = published["roles"]["RECRUITER"]["detection_history"]
    assert (len(saved), item["weight"], item["timestamp"]) == (3, 2, saved[0].data["detected_at"])
    assert "Hire a recruiter" in item["context"]
    configure(home, "trigger_config.yaml", "weights: {strong: 3}")
    decide(home, [undo(home, str(saved[-1].id))])
    published = brain.load_registry()
    assert (published["roles"]["RECRUITER"]["weighted_score"], published["themes"]) == (3, {})


def test_a_saved_text_adds_nothing_to_its_own_source_and_a_private_one_is_refused(home):
    text = "Hire a recruiter now."
    build(home, {"a.md": f"---\nid: A\n---\n{text}\n", "private/b.md": "---\nid: B\n---\nOur closer left.\n"})
    brain.detect_roles_in_text(text, "A", auto_save=True)
    role = brain.load_registry()["roles"]["RECRUITER"]
    assert (role["weighted_score"], len(role["detection_history"])) == (2, 1)
    with pytest.raises(UsageError, match="B is a private source"):
        brain.detect_roles_in_text("Our closer left.", "B", auto_save=True)
    assert len(read_journal(home)) == 1


def test_normalizing_adds_to_the_score_but_an_entry_of_the_first_release_does_not(home):
    registry = {}
    for source in "AB":
        brain.normalize_entities_batch(["closer"] * 5, "role", source, registry=registry)
    assert [registry["roles"]["CLOSER"][key] for key in ("weighted_score", "status")] == [10, "active"]
    append_entry(home, "register", {"entity_type": "role", "source_id": "A", "parts": [{"name": "CLOSER"}]})
    brain.normalize_entity("closer", "role", source_id="B", auto_save=True)
    assert query(home, "SELECT mention_count, weighted_score FROM entities") == [(2, 1)]


def test_a_mention_of_an_unknown_level_is_not_stored(home):
    with pytest.raises(brain.MegaBrainError, match="level is"):
        append_entry(home, "register", {"entity_type": "role", "name": "CLOSER", "level": "loud"})


def test_a_detection_keeps_its_time_through_later_runs_and_a_rename(home, monkeypatch):
    for day, (name, text) in enumerate(CLOSER_FILES.items(), 1):
        monkeypatch.setattr(publishing, "now", lambda day=day: f"2025-01-0{day}T00:00:00Z")
        build(home, {name: text})
    history = brain.load_registry()["roles"]["CLOSER"]["detection_history"]
    assert [item["timestamp"][:10] for item in history] == ["2025-01-01"] * 3 + ["2025-01-02"] * 3
    monkeypatch.setattr(publishing, "now", lambda: "2025-03-01T00:00:00Z")
    (home.inbox / "one.txt").rename(home.inbox / "first.txt")
    build(home)
    assert brain.load_registry()["roles"]["CLOSER"]["detection_history"] == history


def test_a_full_history_takes_the_newest_detection():
    registry = {}
    brain.detect_roles_in_text("Hire a closer. " * 25, "A", registry)
    brain.detect_roles_in_text("Hire a closer.", "B", registry)
    assert [item["source"] for item in registry["roles"]["CLOSER"]["detection_history"]] == ["A"] * 19 + ["B"]


def test_an_agent_is_due_only_where_there_is_none_and_one_would_be_written(home):
    def due():
        return {key: [(t["role"], t["action"]) for t in found] for key, found in brain.check_agent_triggers().items()}

    frames = ("Hire a {}.", "We hired a {}.", "Our {} is busy.")
    bare = {f"{n}.txt": f"{' '.join(frames)} Day {n}.".replace("{}", "manager") for n in range(2)}
    configure(home, "trigger_config.yaml", "agents: {min_quotes: 1}")
    build(home, CLOSER_FILES | bare)
    refused = {"triggers_pending": [], "triggers_refused": [("MANAGER", "refuse")]}
    assert due() == {"triggers_ready": [("CLOSER", "create_agent")], **refused}
    assert brain.detect_roles_in_text("Hire a manager.")["triggers_activated"] == []
    configure(home, "trigger_config.yaml", "agents: {min_quotes: 50}")
    assert "needs 50" in {t["role"]: t["refusal"] for t in brain.check_agent_triggers()["triggers_refused"]}["CLOSER"]
    configure(home, "trigger_config.yaml", "agents: {min_quotes: 1}")
    created = next(e for e in refresh(home).events if e.action.key == "role:CLOSER")
    assert due() == {"triggers_ready": [], **refused}
    decide(home, [undo(home, created.action_id)])
    assert ("CLOSER", "refuse") in due()["triggers_refused"]


def test_an_unknown_domain_hint_is_an_error(home):
    with pytest.raises(ValueError, match=r"domain_hint is 'SAELS', but it must be one of SALES, "):
        brain.normalize_entity("closer", "role", {}, auto_save=True, domain_hint="SAELS")
    assert read_journal(home) == []
    configure(home, "DOMAINS-TAXONOMY.yaml", "domains: {FARMING: Crops and cattle}")
    registry = {}
    brain.normalize_entity("Rain Rule", "concept", registry, domain_hint="farming")
    brain.normalize_entity("Sun Rule", "concept", registry, domain_hint="Customer Success")
    assert [entity["domain_ids"] for entity in registry["concepts"].values()] == [["FARMING"], ["CUSTOMER-SUCCESS"]]


def test_a_name_that_the_domain_boost_lifts_waits_for_review_and_whatif_varies_that(home):
    build(home, {"a.txt": "We hired a sales lead in May.\n"})
    assert brain.normalize_entity("salez leed", "role", auto_save=True, domain_hint="SALES")["needs_review"]
    assert query(home, "SELECT name, candidate, score FROM review_queue") == [("SALES-LEAD", "SALEZ-LEED", 0.9)]
    assert [(d.aspect, d.change) for d in what_if(home, ["domain_boost=0"], None).differences] == [
        ("review", "vanishes")
    ]
    configure(home, "trigger_config.yaml", "thresholds: {entity_canonicalization: {domain_boost: 0.02}}")
    assert brain.normalize_entity("salez leed", "role", {"roles": {"SALES-LEAD": {}}}, domain_hint="SALES")["created"]


@pytest.mark.parametrize(
    ("entry", "text", "role"),
    [
        ("polishing brass lamps: LIGHTHOUSE-KEEPER", "She polished the brass lamps.", "LIGHTHOUSE-KEEPER"),
        ("copywriter: [carve rune stones]", "He is carving rune stones.", "COPYWRITER"),
        ("polindo lanternas: gerente", "Ela vai polir as lanternas amanhã.", "MANAGER"),
        ("running paid ads: CLOSER", "We run paid ads.", "CLOSER"),
    ],
)
def test_the_inference_map_gives_inferred_roles(home, entry, text, role):
    configure(home, "_ROLE_PATTERNS.yaml", f"_inference_map:\n  {entry}\n")
    found = brain.detect_roles_in_text(text, registry={})["roles_detected"]
    assert [(item["role"], item["detection_type"], item["weight"]) for item in found] == [(role, "inferred", 0.7)]


def test_an_inference_with_no_object_is_refused_with_its_line(home):
    configure(home, "_ROLE_PATTERNS.yaml", "\n_inference_map:\n  polishing: CLOSER\n")
    with pytest.raises(ConfigError, match=r"line 3: .*a verb and its object"):
        brain.detect_roles_in_text("x")
