import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.registry.decisions import NameDecision
from mega_brain_dagster.registry.name_forms import Naming
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.resolution import resolve_names

NORAS = ["Nora Quillfeather", "Nora T. Quillfeather", "Nora B. Quillfeather"]


def resolve(names, *decisions, kind="person"):
    home = Home.locate()
    decided = [NameDecision(verb, kind, name, other) for verb, name, other in decisions]
    return resolve_names(dict.fromkeys(names, 1), Naming(kind, load_vocabulary(home)), load_policy(home).bands, decided)


def entities(resolution):
    return set(resolution.canonical.values())


def test_case_and_accents_fold_and_the_accent_is_shown():
    found = resolve(["Joao Silva", "João Silva", "João P. Silva"])
    assert entities(found) == {"João Silva", "João P. Silva"}
    assert [(pair.name, pair.candidate) for pair in found.review_pairs] == [("João P. Silva", "João Silva")]


def test_two_people_are_not_chained_through_a_third():
    assert len(entities(resolve(NORAS[:2]))) == 1
    found = resolve(NORAS)
    assert entities(found) == set(NORAS)
    assert len(found.review_pairs) == 2


def test_a_separation_holds_and_is_not_asked_again():
    found = resolve(NORAS[:2], ("separate", *NORAS[:2]))
    assert (len(entities(found)), found.review_pairs) == (2, [])


def test_the_later_decision_wins_and_one_on_absent_names_lies_dormant():
    names = ["Ann Lee", "Bo Chen"]
    assert entities(resolve(names, ("separate", *names), ("merge", *names))) == {"Bo Chen"}
    assert entities(resolve(names, ("merge", *names), ("separate", *names))) == set(names)
    assert entities(resolve(names[:1], ("merge", *names))) == {"Ann Lee"}


def test_a_renamed_entity_can_be_decided_on_by_its_new_name():
    renamed = ("rename", "Ann Lee", "Anne Leigh")
    assert entities(resolve(["Ann Lee", "Bo Chen"], renamed)) == {"Anne Leigh", "Bo Chen"}
    assert entities(resolve(["Ann Lee", "Bo Chen"], renamed, ("ignore", "Anne Leigh", None))) == {"Bo Chen"}


@pytest.mark.parametrize(
    ("kind", "names", "count"),
    [
        ("role", ["PRODUCT-MANAGER", "PROJECT-MANAGER"], 2),
        ("role", ["ACCOUNT-EXECUTIVE", "ACOUNT-EXECUTIVE"], 1),
        ("concept", ["Stage 1 Planning Ritual", "Stage 2 Planning Ritual"], 2),
        ("concept", ["Farm System", "Farm-Systems"], 1),
    ],
)
def test_phrases(kind, names, count):
    found = resolve(names, kind=kind)
    assert (len(entities(found)), found.review_pairs) == (count, [])


@given(st.permutations([*NORAS, "Nora Quilfeather", "João Silva", "Joao Silva", "J. Silva", "Gabriela Oliveira"]))
def test_the_order_of_names_changes_nothing(names):
    assert resolve(names) == resolve(sorted(names))
