"""Overruling the choice of quotes and names, and what the documents make of it."""

import shutil

import pytest

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import apply_journal, decide, undo
from mega_brain_dagster.curation.review import answer_reviews, review_items
from mega_brain_dagster.documents.checks import check_verbatim
from mega_brain_dagster.documents.markdown import read_quotes
from tests.curation.deciding_support import do, on_registry, review_id, talk
from tests.documents.podcast import FILES, GUEST
from tests.support import CLOSER_PASSAGES, cli, configure, put, query

ASIDE = "The lunch table is in the back room, by the window."
PRIVATE = "The night porter keeps the spare keys in a blue box."
FULL_NAME, SHORT_NAME = "William Ashby", "Bill Ashby"
INBOX = {
    **CLOSER_PASSAGES,
    "aside.txt": ASIDE,
    "private/keys.txt": PRIVATE,
    "1.txt": FILES["show/1.txt"].replace(GUEST, FULL_NAME),
    "2.txt": FILES["show/2.txt"].replace(GUEST, FULL_NAME),
    "3.txt": FILES["show/3.txt"].replace("Tomas Brandvold", SHORT_NAME),
    # A pair with more mentions than that one, and nothing to quote.
    "a.txt": talk("Robert Lindqvist", *(f"Yes, {number}." for number in range(9))),
    "b.txt": talk("Bob Lindqvist", *(f"No, {number}." for number in range(8))),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    place = Home.locate(tmp_path_factory.mktemp("pinning"))
    put(place, INBOX)
    apply_journal(place)
    return place


@pytest.fixture
def brain(built, home):
    shutil.copytree(built.root, home.root)
    return home


def citation(home, words):
    [(found,)] = query(home, "SELECT chunk_id FROM chunk_text WHERE contains(text, ?)", [words])
    return found


def cited(home):
    return [quote.citation for quote in read_quotes((home.agents / "closer.md").read_text())]


def test_a_pin_leads_its_document_and_is_undone(brain):
    path, aside = brain.agents / "closer.md", citation(brain, ASIDE)
    before = path.read_text()
    assert f"Pin {aside} to Closer" in cli("pin", f"[{aside}]", "--to", "closer", "--facet", "rules").stdout
    assert f"## Rules of thumb\n\n> {ASIDE}\n" in path.read_text()
    assert cited(brain)[0] == aside
    assert check_verbatim(brain).findings == ()
    assert ASIDE not in brain.journal.read_text()
    with pytest.raises(MegaBrainError, match="already pinned to Closer, by decision 1"):
        on_registry(brain, corrections.pin, aside, "closer", "rules")
    decide(brain, [undo(brain)])
    assert path.read_text() == before


def test_a_pin_follows_its_words_and_its_subject(brain):
    do(brain, corrections.pin, citation(brain, ASIDE), "closer")
    put(brain, {"aside.txt": f"A new first paragraph.\n\n{ASIDE}"})
    do(brain, corrections.rename, "closer", "finisher")
    assert ASIDE in (brain.agents / "finisher.md").read_text()


def test_a_private_pin_is_in_no_shared_document(brain):
    decision = on_registry(brain, corrections.pin, citation(brain, PRIVATE), "closer")
    assert "is private" in decision.warning
    decide(brain, [decision])
    assert query(brain, "SELECT text FROM quotes WHERE score = 1") == [(PRIVATE,)]
    assert "night porter" not in (brain.agents / "closer.md").read_text() + brain.report.read_text()


def test_a_pin_finds_its_subject_or_says_what_is_wrong(built):
    assert on_registry(built, corrections.pin, citation(built, "price negotiation")).summary.endswith("to Closer")
    aside = citation(built, ASIDE)
    for arguments, message in (
        (("nothing:1",), "No chunk is cited"),
        ((aside,), "with --to NAME"),
        ((aside, FULL_NAME), "does not speak in"),
        ((aside, "closer", "steps"), "must be one of owns"),
    ):
        with pytest.raises(MegaBrainError, match=message):
            on_registry(built, corrections.pin, *arguments)


def test_an_agent_outlives_an_exclusion_and_its_loss_is_announced_first(brain):
    configure(brain, "trigger_config.yaml", "agents: {min_quotes: 5}\n")
    first, second, *others = cited(brain)
    decision = on_registry(brain, corrections.exclude, first)
    assert decision.warning is None
    decide(brain, [decision])
    assert set(cited(brain)) == {second, *others}
    assert "This retires the agent file of Closer" in cli("exclude", second, "--dry-run").stderr
    do(brain, corrections.exclude, second)
    assert not (brain.agents / "closer.md").exists()


def test_the_pair_that_would_change_a_document_is_reviewed_first(built):
    first, second = on_registry(built, review_items)
    assert (first.name, first.candidate) == (SHORT_NAME, FULL_NAME)
    assert first.name_mentions < second.name_mentions


def test_the_user_chooses_the_surviving_name_and_documents_follow(brain):
    pair = review_id(brain, SHORT_NAME, FULL_NAME)
    with pytest.raises(UsageError, match="--keep is 'Ashby'"):
        on_registry(brain, answer_reviews, accept=[pair], keep="Ashby")
    assert f"Merge {SHORT_NAME} into {FULL_NAME}" in cli("review", "--dry-run", stdin="y\nq\n").stdout
    assert f"Merge {FULL_NAME} into {SHORT_NAME}" in cli("review", "--dry-run", stdin="o\nq\n").stdout
    cli("review", "accept", pair, "--keep", "bill ashby")
    assert [path.name for path in brain.dossiers.glob("people/*")] == ["bill-ashby.md"]
    pricing = (brain.dossiers / "themes/pricing.md").read_text()
    assert f"— {SHORT_NAME}, 1.txt" in pricing
    assert FULL_NAME not in pricing
