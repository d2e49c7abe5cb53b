"""Answers from a text that the inbox holds in several versions."""

import pytest

from mega_brain_dagster import ask, brief, recall
from tests.registry.test_counting import talk
from tests.registry.test_versions import PAY, handbook
from tests.support import build, call_tool

QUESTION = "What is the base salary of a closer?"


def shown(quotes):
    return [(quote["path"], quote["version"]) for quote in quotes]


def test_the_newer_figure_comes_first_and_the_answer_says_that_versions_differ(home):
    build(home, {"a.md": handbook("$48,000", "2024-01-05"), "b.md": handbook("$55,000", "2025-01-05")})
    expected = [("b.md", "newest"), ("a.md", "older")]
    for result in (ask(QUESTION), brief("closer salary")):
        text = result["answer"]
        assert shown(result["quotes"]) == expected
        assert text.index("Versions of this text differ") < text.index("55,000") < text.index("48,000")
        assert text.index("48,000") < text.index("older version")
    assert shown(recall("48,000")) == expected
    assert shown(recall(QUESTION, k=1)) == expected[:1]
    assert "Versions" in call_tool("recall", query=QUESTION)
    assert shown(ask(QUESTION, until=2024)["quotes"]) == expected[1:]
    assert shown(recall("hire a recruiter", k=1)) == [("b.md", None)]


def test_three_versions_stand_in_their_order(home):
    build(home, {f"pay-v{n}.md": handbook(f"${n}0,000") for n in (1, 2, 3)})
    assert shown(ask(QUESTION)["quotes"]) == [("pay-v3.md", "newest"), ("pay-v2.md", "older"), ("pay-v1.md", "older")]


def test_no_order_is_claimed_where_none_is_known(home):
    build(home, {"north.md": handbook("$48,000"), "south.md": handbook("$55,000")})
    result = ask(QUESTION)
    assert shown(result["quotes"]) == [("north.md", "unordered"), ("south.md", "unordered")]
    assert "which is newer" in result["answer"]


def test_a_paragraph_that_was_rewritten_or_dropped_is_marked_as_older(home):
    old = "Parental leave lasts twelve weeks. Parental leave is unpaid.\n\nParking is free for the whole team."
    new = "Everyone who has a child may now stay home for half a year, since we have doubled parental leave."
    build(home, {"rules.md": handbook("$1", more=old), "rules-v2.md": handbook("$1", more=new)})
    assert shown(recall("parental leave")) == [("rules-v2.md", "newest"), ("rules.md", "older")]
    assert "changed or removed" in ask("Is parking free?")["answer"]


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("$48,000", "$55,000", True),
        ("forty thousand", "fifty thousand", True),
        ("paid in shares", "not paid in shares", True),
        ("paid in shares", "paid in stock", False),
        ("10 thousand", "ten thousand", False),
    ],
)
def test_like_passages_of_unrelated_files_are_both_given_where_a_figure_or_negation_differs(home, one, other, differ):
    build(
        home, {"north.md": f"{talk('a', 9)}\n\n{PAY.format(one)}", "south.md": f"{PAY.format(other)}\n\n{talk('b', 9)}"}
    )
    found = [quote for quote in recall(QUESTION) if "base salary" in quote["text"]]
    assert [quote["version"] for quote in found] == [None] * (1 + differ)
