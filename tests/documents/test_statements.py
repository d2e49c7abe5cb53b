"""A document states nothing without its quote, and loses nothing unannounced."""

import re
import shutil

import pytest

from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record
from mega_brain_dagster.documents.markdown import read_quotes
from mega_brain_dagster.documents.report import write_report
from mega_brain_dagster.registry.database import open_registry
from tests.documents.podcast import GUEST, HOST
from tests.support import CLOSER_PASSAGES, add_note, build, configure, query

SECRET = "Our plan is to move the whole night shift to the Harbour Street depot before the lease runs out in March."
LONG_ANSWER = (
    "You should never grant a discount without asking for something in return, because a gift teaches the buyer to "
    "wait for the next one. Ask for a longer contract, a reference call or payment in advance, and write that trade "
    "into the proposal. The key is that every concession has a reason which the buyer can repeat to a colleague. "
    "Buyers who have earned a lower price will defend the contract inside their own company for years. "
    "The biggest mistake with renewals is to start the conversation in the last month, when the customer has already "
    "compared three other tools. You need to review the results together every quarter, so that the value is on paper "
    "long before the invoice arrives. We learned that a renewal which begins early closes at a higher price. "
    "A good rule is to make one person own each account, because shared ownership means that nobody calls. "
    "When an account changes hands, you should introduce the new owner in person, because customers renew with people "
    "whom they trust, and a cold handover is the most common reason why good accounts leave."
)


def test_a_reporting_line_stands_only_in_its_quote(home, write):
    doubt = "A closer could report into a founder or a sales manager, because it depends on who can coach them best.\n"
    build(home, CLOSER_PASSAGES | {"more.txt": doubt})
    write(home)
    write_report(home)
    for path in (home.report, home.agents / "closer.md"):
        outside = re.sub(r"(?s)<blockquote>.*?</blockquote>|\n>[^\n]*", "", path.read_text("utf-8"))
        assert "reports to the sales manager" in path.read_text("utf-8")
        assert not re.search(r"reports? (in)?to", outside)


def test_a_role_is_also_called_only_what_the_sources_call_it(home, write):
    build(home, CLOSER_PASSAGES)
    write(home)
    assert "about the Closer role" in (home.agents / "closer.md").read_text("utf-8")
    build(home, {"more.txt": "We hired a sales closer last spring, and the sales closer now runs each demo.\n"})
    write(home)
    assert "about the Closer (sales closer) role" in (home.agents / "closer.md").read_text("utf-8")


def test_each_quote_of_a_dated_source_shows_its_date(home, write):
    build(
        home,
        {"one.md": f"---\ndate: 2025-03-04\n---\n{CLOSER_PASSAGES['one.txt']}", "two.txt": CLOSER_PASSAGES["two.txt"]},
    )
    write(home)
    write_report(home)
    credit_lines = re.findall(r"(?m)^> — .*", (home.agents / "closer.md").read_text("utf-8"))
    assert {("one.md" in line, ", 2025-03-04 · " in line) for line in credit_lines} == {(True, True), (False, False)}
    assert re.search(r'class="credit">[^\n]*2025-03-04', home.report.read_text("utf-8"))


def test_a_document_quotes_the_newer_of_two_versions(home, write):
    text = "\n".join(CLOSER_PASSAGES.values())
    versions = {"a.md": ("2024-01-01", text), "b.md": ("2025-01-01", text.replace("10%", "14%"))}
    configure(
        home,
        "trigger_config.yaml",
        "thresholds: {agent_creation_cargo: {established: {min_sources: 1, min_weighted_score: 5}}}",
    )
    build(home, {name: f"---\ndate: {date}\n---\n{body}" for name, (date, body) in versions.items()})
    write(home)
    assert re.findall(r"\d+% commission", (home.agents / "closer.md").read_text("utf-8")) == ["14% commission"]


def test_a_note_whose_words_turn_private_leaves_the_report(brain, write):
    add_note(brain.agents / "closer.md", f"Ask Pia first.\n\n{SECRET}")
    write_report(brain)
    assert "Harbour Street" in brain.report.read_text("utf-8")
    build(brain, {"private/plan.txt": SECRET})
    write(brain)
    write_report(brain)
    assert "Harbour Street" not in brain.report.read_text("utf-8")
    assert "Ask Pia first." in brain.report.read_text("utf-8")


@pytest.fixture
def expert(podcast, home, write):
    """The agent file of an expert who has exactly as many quotes as it needs."""
    shutil.copytree(podcast.root, home.root)
    build(home, {"show/4.txt": f"{HOST} (00:01:00):\nWhat else?\n\n{GUEST} (00:02:00):\n{LONG_ANSWER}\n"})
    [(quotes,)] = query(home, "SELECT quote_count FROM entities WHERE canonical = ?", [GUEST])
    configure(home, "trigger_config.yaml", f"agents: {{min_expert_quotes: {quotes}}}")
    build(home)
    write(home)
    return home.agents / "experts" / "ingrid-vasko.md"


def decided(home, write, draft, *arguments):
    with open_registry(home) as registry:
        record(home, decision := draft(registry, *arguments))
    build(home)
    write(home)
    return decision


def test_a_pin_removes_no_agent(home, expert, write):
    most = "SELECT chunk_id, count(*) FROM quotes WHERE canonical = ? GROUP BY 1 ORDER BY 2 DESC, 1"
    citation, passages = query(home, most, [GUEST])[0]
    assert passages > 1
    decided(home, write, corrections.pin, citation, GUEST)
    assert [quote.citation for quote in read_quotes(expert.read_text("utf-8"))].count(citation) == 1


def test_an_exclusion_announces_the_loss_of_an_expert(home, expert, write):
    [(citation,)] = query(home, "SELECT min(chunk_id) FROM quotes WHERE canonical = ?", [GUEST])
    assert f"retires the agent file of {GUEST}" in decided(home, write, corrections.exclude, citation).warning
    assert not expert.exists()


def test_no_level_of_autonomy_keeps_an_excluded_quote_in_a_document(home, expert, write):
    configure(home, "cells.yaml", "cells: {agent_writer: {autonomy_default: observe_only}}")
    decided(home, write, corrections.exclude, next(read_quotes(expert.read_text("utf-8"))).citation)
    assert not expert.exists()
