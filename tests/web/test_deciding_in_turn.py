"""A decision sees every decision before it, whether or not that has been built."""

import re

import pytest

from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.journal import read_journal
from tests.curation.deciding_support import FILES, on_registry, people, review_id
from tests.support import cli, put, query
from tests.web.test_serving import fetch

ROBERT, BOB, ROB = (f"{name} Lindqvist" for name in ("Robert", "Bob", "Rob"))


@pytest.fixture
def names(home):
    put(home, FILES)
    refresh(home)
    return home


def test_a_stale_card_is_withdrawn_before_and_after_the_build(names, serve):
    address, site = serve(names)
    first = {"action": "accept", "target": review_id(names, ROBERT, ROB), "keep": ROBERT, "seen": "0"}
    second = {"action": "accept", "target": review_id(names, ROBERT, BOB), "keep": BOB, "seen": "0"}
    with writing(names):
        assert fetch(address, "/decide", first).status == 303
        assert "Lindqvist" not in fetch(address, "/review").text
        assert "withdrawn" in fetch(address, "/decide", second).text
    site.finish()
    address, site = serve(names)
    [(second["target"],)] = query(names, "SELECT review_id FROM review_queue")
    assert "withdrawn" in fetch(address, "/decide", second).text
    assert (len(read_journal(names)), people(names)[ROBERT]) == (1, 6)
    seen = re.search(r'name="seen" value="(\d+)"', fetch(address, "/review").text)[1]
    assert fetch(address, "/decide", second | {"seen": seen, "keep": ROBERT}).status == 303


def test_a_command_sees_a_decision_that_is_not_built_and_keeps_the_chosen_name(names):
    record(names, on_registry(names, corrections.merge, BOB, ROB))
    assert "already one" in cli("merge", ROB, BOB, expect=1).stderr
    record(names, on_registry(names, corrections.rename, ROB, "Bobby Lindqvist"))
    [(related,)] = query(names, "SELECT review_id FROM review_queue")
    cli("review", "accept", related)
    assert people(names)["Bobby Lindqvist"] == 9


def test_a_reader_finishes_the_decision_that_the_last_one_was_stopped_in(names, serve):
    words = "a good track record matters more than charm"
    record(names, on_registry(names, corrections.exclude, words))
    refresh(names, ["entity_registry"])
    assert words in (names.agents / "closer.md").read_text()
    address, site = serve(names)
    site.finish()
    assert words not in (names.agents / "closer.md").read_text()
    assert fetch(address, "/report.html").text == names.report.read_text()


def test_a_quote_has_its_date_and_an_old_link_leads_to_its_words(home, serve):
    first, second = "Water the ferns on Mondays and on Fridays.", "Repot the lemon tree in the second week of March."
    put(home, {"a.md": f"---\ndate: 2025-03-04\n---\n{first}\n\n{second}"})
    refresh(home)
    [(source_id,)] = query(home, "SELECT source_id FROM sources")
    put(home, {"a.md": f"---\ndate: 2025-03-04\n---\n{first}\n\n{second.replace('March', 'April')}"})
    refresh(home)
    address = serve(home).address
    assert "<time>2025-03-04</time>" in fetch(address, "/search?q=lemon+tree").text
    page = fetch(address, f"/sources/{source_id}?at=2").text
    assert all(words in page for words in ("has changed", "of April", "of March"))
