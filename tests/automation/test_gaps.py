import pytest

from mega_brain_dagster.automation.gaps import find_gaps
from mega_brain_dagster.memory.activity import record_question
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.user_memory import wipe
from tests.support import CLOSER_PASSAGES, build, cli_json

FRAMES = ("Hire a {} early.", "We hired a {} in May.", "Our {} is busy.", "You need to hire a {} now.", "Our {} calls.")
MORE = {
    "three.txt": "\n\n".join(frame.format(role) for role in ("recruiter", "manager") for frame in FRAMES),
    "private/four.txt": "\n\n".join(frame.format("bookkeeper") for frame in FRAMES),
}


@pytest.fixture(autouse=True)
def built(home):
    build(home, CLOSER_PASSAGES | MORE)


def gaps(home, kind, *, private=False):
    with open_registry(home, private=private) as registry:
        return {gap.subject: gap.reason for gap in find_gaps(registry, private=private) if gap.kind == kind}


def test_what_the_registry_lacks(home):
    assert list(gaps(home, "near_threshold")) == ["RECRUITER"]
    assert "1 more source" in gaps(home, "near_threshold")["RECRUITER"]
    assert "BOOKKEEPER" in gaps(home, "near_threshold", private=True)
    assert "metrics" in gaps(home, "empty_facets")["CLOSER"]
    assert "pay" not in gaps(home, "empty_facets")["CLOSER"]
    assert gaps(home, "thin_theme")["cultura-gamificacao"] == "No source speaks of it."


def test_questions_rank_by_demand_until_they_are_answered_or_erased(home):
    record_question(home, "Any good venues?", "no_evidence")
    for text in ("What is a closer's quota?", "How are closers measured?"):
        record_question(home, text, "no_evidence", subjects=["CLOSER"], facet="metrics")
    record_question(home, "Who books the panel?", "no_evidence")
    record_question(home, "who books the panel", "answered", subjects=["RECRUITER"], facet="owns")
    record_question(home, "Who is leaving?", "no_evidence", private=True)
    assert [gap["subject"] for gap in cli_json("gaps", "--limit", 2)] == [
        "How are closers measured?",
        "Any good venues?",
    ]
    assert len(gaps(home, "unanswered_question")) == 2
    assert "Who is leaving?" in gaps(home, "unanswered_question", private=True)
    wipe(home)
    assert not gaps(home, "unanswered_question", private=True)
