"""Weights, repeat shares and decay are policy: `whatif` varies them, and a change extracts nothing."""

import random

import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.curation.explanations import explain_entity
from mega_brain_dagster.registry.changes import what_if
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.search.search import search
from mega_brain_dagster.user_memory import remember, supersede
from tests.support import CLOSER_FILES, build, configure, query


def varied(home, *settings):
    return {(d.aspect, d.name): d.after or d.change for d in what_if(home, settings, None).differences}


def filler(seed, count):
    chance = random.Random(str(seed))
    return " ".join("".join(chance.choices("bcdfglmnprstv", k=5)) for _ in range(count))


def test_weights(home):
    text = "We are running paid ads. Our launch captain handles it. Ask any recruiter."
    configure(home, "trigger_config.yaml", "agents: {min_quotes: 1}")
    build(home, CLOSER_FILES | {"three.txt": text})
    assert ("agent", "CLOSER") in varied(home, "strong=1.5")
    assert ("agent", "CLOSER") in varied(home, "min_quotes=50")
    configure(home, "trigger_config.yaml", "weights: {strong: 3.5, direct: 2, inferred: 0.1, emergent: 0}")
    assert brain.validate_integrity()["status"] == "success"
    assert build(home) == []
    expected = {"PAID-MEDIA-SPECIALIST": 0.1, "LAUNCH-CAPTAIN": 0, "RECRUITER": 2}
    scores = dict(query(home, "SELECT canonical, weighted_score::DOUBLE FROM entities"))
    assert scores.items() >= (expected | {"CLOSER": 4 * 3.5 + 2 * 2}).items()
    assert {r["role"]: r["weight"] for r in brain.detect_roles_in_text(text)["roles_detected"]} == expected
    with open_registry(home) as registry:
        kinds = [explain_entity(registry, name, "role").evidence.parts[0]["kind"] for name in ("closer", "recruiter")]
    assert kinds == ["strong", "direct"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("weights: {inferred: 0.75}", "one decimal at most"),
        ("weights: {strong: 10}", "between 0 and 9.9"),
        ("counting: {repeat_share: 0}", "more than 0"),
        ("decay: {superseded: 50}", "Did you mean 0.5"),
    ],
)
def test_a_value_that_cannot_hold_is_refused(home, text, message):
    configure(home, "trigger_config.yaml", text)
    with pytest.raises(ConfigError, match=f"line 1: .*{message}"):
        load_policy(home)


def test_repeat_shares(home):
    half, read = filler("half", 50), filler("read", 40)
    files = {f"half{n}.txt": f"Hire a closer. {half} {filler(n, 90)}.\n\n{filler(-n, 150)}." for n in (1, 2)}
    files |= {f"read{n}.txt": f"Hire a recruiter. {read} {filler(n, 40)}.\n\n{filler(-n, 150)}." for n in (3, 4, 5)}
    build(home, files)
    scores = "SELECT canonical, mention_count FROM entities WHERE entity_type = 'role'"
    assert dict(query(home, scores)) == {"CLOSER": 2, "RECRUITER": 1}
    assert varied(home, "repeat_share=0.2").keys() == {("role", "CLOSER")}
    assert ("role", "RECRUITER") in varied(home, "widespread_share=0.9")
    assert ("role", "RECRUITER") in varied(home, "widespread_sources=4")
    assert ("role", "RECRUITER") in varied(home, "near_copy_share=0.1", "near_copy_spread=0.1")
    assert not varied(home, "near_copy_share=0.1")
    configure(home, "trigger_config.yaml", "counting: {repeat_share: 0.2}")
    assert (build(home), dict(query(home, scores))["CLOSER"]) == ([], 1)


def test_decay(home):
    def share():
        new, old = search(home, "invoices", history=True, effort=0)[0]
        return round(old.score / new.score, 2)

    build(home, CLOSER_FILES)
    old = remember(home, "Invoices leave on Fridays.").item
    supersede(home, old.id, "Invoices leave on Mondays.")
    supersede(home, remember(home, "The yacht is leased.", private=True).item.id, "The yacht is sold.")
    assert share() == 0.5
    assert varied(home, "decay.superseded=0.1") == {("item", old.id): "superseded, keeps 0.1 of its score"}
    configure(home, "trigger_config.yaml", "decay: {superseded: 0.1}")
    assert (share(), build(home)) == (0.1, [])
    configure(home, "trigger_config.yaml", "decay: [")
    assert share() == 0.5
