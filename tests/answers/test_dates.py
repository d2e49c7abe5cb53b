"""Dates on quotes, and what a date filter leaves out."""

from mega_brain_dagster import ask, brief, recall
from tests.support import CLOSER_PASSAGES, build, call_tool, cli

QUESTION = "What commission does a closer earn?"


def test_every_quote_shows_the_date_of_its_source(home):
    build(home, {"pay.md": f"---\ndate: 2025-03-04\n---\n{CLOSER_PASSAGES['two.txt']}"})
    for result in (ask(QUESTION), brief("closer commission")):
        assert {quote["date"] for quote in result["quotes"]} == {"2025-03-04"}
        assert result["answer"].count("2025-03-04") == len(result["quotes"])
    hits = recall(QUESTION)
    assert {hit["date"] for hit in hits} == {"2025-03-04"}
    assert "2025-03-04" in call_tool("recall", query=QUESTION)
    assert "2025-03-04" in call_tool("show", citation=hits[0]["citation"])
    assert 'date="2025-03-04"' in cli("recall", "commission", "--context").stdout


def test_a_date_filter_says_how_many_undated_sources_it_left_out(home):
    undated = {"a/one.txt": CLOSER_PASSAGES["one.txt"], "b/fee.txt": "The referral fee is paid once a year.\n"}
    build(home, {"a/pay.md": f"---\ndate: 2025-03-04\n---\n{CLOSER_PASSAGES['two.txt']}", **undated})
    assert ask(QUESTION)["warning"] is None
    assert "left out 2 undated sources" in ask(QUESTION, since=2025)["warning"]
    assert "left out 1 undated source." in brief("closer", until=2020, folder="a")["warning"]
    assert "left out 2 undated" in call_tool("recall", query=QUESTION, since=2025)
