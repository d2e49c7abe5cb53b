"""`speaker`, `folder`, `since` and `until`, through the command line, Python and MCP."""

import json
import re
from datetime import date
from pathlib import Path

import pytest
from typer.testing import CliRunner

import mega_brain_dagster as brain
from mega_brain_dagster.cli import build_app
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.user_memory import remember
from tests.support import call_tool, cli

ANA, RUI = "Ana Prado", "Rui Matos"
WORDS = "pricing leave incidents lead"
SELLING, SCALING, LESSON = "talks/selling.txt", "talks/scaling.txt", "aulas/vendas.txt"
BENEFITS, ENGINEERING = "handbooks/orbita/benefits.md", "handbooks/lumen/engineering.md"
ARGUMENTS = {"ask": "question", "recall": "query", "brief": "topic"}


def options(filters):
    listed = {name: value if isinstance(value, list) else [value] for name, value in filters.items()}
    return [part for name, values in listed.items() for value in values for part in (f"--{name}", value)]


def citations(result):
    quotes = result if isinstance(result, list) else result.get("results") or result["quotes"]
    return [quote["citation"] for quote in quotes]


@pytest.mark.parametrize(
    ("filters", "paths"),
    [
        ({}, {SELLING, SCALING, LESSON, BENEFITS, ENGINEERING}),
        ({"speaker": "ana prado"}, {SELLING}),
        ({"speaker": ["Matos", "Bia"]}, {SCALING, LESSON}),
        ({"folder": "handbooks"}, {BENEFITS, ENGINEERING}),
        ({"folder": ".\\Handbooks\\Orbita\\"}, {BENEFITS}),
        ({"folder": Path("talks")}, {SELLING, SCALING}),
        ({"since": "2031-11-05"}, {LESSON, SCALING}),
        ({"until": "2031-03"}, {BENEFITS, SELLING}),
        ({"since": "2031", "until": "2031"}, {SELLING, LESSON}),
        ({"since": date(2031, 3, 11), "folder": "talks"}, {SCALING}),
        ({"speaker": ANA, "folder": "aulas"}, set()),
    ],
)
def test_what_each_filter_lets_through(invented, filters, paths):
    assert {quote["path"] for quote in brain.recall(WORDS, k=50, **filters)} == paths


def test_a_remembered_item_has_a_date_but_no_speaker_or_folder(invented):
    remember(invented, "The walrus sleeps.")
    assert brain.recall("walrus", since="2001")
    assert not any(brain.recall("walrus", **one) for one in ({"until": "2001"}, {"speaker": ANA}, {"folder": "talks"}))


@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_three_doors_agree(invented, name):
    function, app = getattr(brain, name), build_app()
    unfiltered = citations(function("pricing"))
    for filters in ({"speaker": [RUI]}, {"since": "2032"}, {"folder": "talks", "until": "2031-12-31"}):
        expected = citations(function("pricing", **filters))
        assert expected and expected != unfiltered
        printed = CliRunner().invoke(app, [name, "pricing", "--json", *options(filters)], catch_exceptions=False)
        assert citations(json.loads(printed.stdout)) == expected
        reply = call_tool(name, **{ARGUMENTS[name]: "pricing"}, **filters)
        sources = {citation.partition(":")[0] for citation in expected}
        assert all(citation in reply for citation in expected)
        assert not any(citation in reply for citation in unfiltered if citation.partition(":")[0] not in sources)


@pytest.mark.parametrize(
    ("name", "filters", "message"),
    [
        ("ask", {"speaker": "Ana Prada"}, "Did you mean Ana Prado?"),
        ("recall", {"folder": "talk"}, "The inbox has aulas, handbooks, talks."),
        ("brief", {"since": "10/03/2031"}, "year first"),
        ("ask", {"until": "2031-02-30"}, "must be a date"),
        ("recall", {"since": "2032", "until": "2031-05"}, "is after until"),
        # A private speaker or folder is refused in the words that an unknown one gets.
        ("brief", {"speaker": "Otto Varga"}, "No source has a speaker called Otto Varga."),
        ("ask", {"folder": "private"}, "No source lies in private."),
    ],
)
def test_a_bad_value_gets_the_same_clear_error_at_each_door(invented, name, filters, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        getattr(brain, name)("pricing", **filters)
    assert message in " ".join(cli(name, "pricing", *options(filters), expect=2).stderr.split())
    assert message in call_tool(name, fails=True, **{ARGUMENTS[name]: "pricing"}, **filters)


@pytest.mark.parametrize("filters", [{"speaker": 7}, {"speaker": [ANA, None]}, {"folder": 7}, {"since": ["2031"]}])
def test_a_value_of_the_wrong_type_is_refused(filters):
    with pytest.raises(UsageError, match=f"{next(iter(filters))} is .*, but it must be"):
        brain.recall("pricing", **filters)
