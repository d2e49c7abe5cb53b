"""Insights in `ask`, `recall`, `brief`, `changes` and a person's DNA. All text is invented."""

import shutil

import pytest
import yaml

from mega_brain_dagster import ask, brief, recall
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.documents.dna import write_dna
from mega_brain_dagster.registry.changes import changes_since_previous
from mega_brain_dagster.registry.journal import append_entry
from mega_brain_dagster.search.hits import context_block
from mega_brain_dagster.search.index import update_index
from mega_brain_dagster.search.search import search
from tests.support import build, call_tool, cli, distil

WAIT = "If you knock something off before they even ask, they learn to sit on their hands until the quarter ends."
LEARNT = "We learnt that the hard way, and it took us a whole year to win their trust in our list back."
OPENING = "When somebody leaves us, we always go through the same short routine with them."
STEPS = [
    ("Phone the customer", "To begin with I ring them myself, on the very same day."),
    ("Ask for the moment of doubt", "Then I ask when they began to have second thoughts about us."),
    ("Share the notes with the team", "And at the end I read my notes aloud to everybody on Friday."),
]
BELIEF = (
    "I believe that pricing should follow the value, because a discount teaches the buyer to wait. When you "
    "charge for the result, your best customers pay more and they are happy to do it."
)
TURNS = [f"{WAIT} {LEARNT}", OPENING, *(said for _, said in STEPS), BELIEF]
TALK = "---\ndate: 2024-05-01\n---\n" + "".join(
    f"Rui Prado (00:0{n}:00):\nGo on.\n\nNadia Quill (00:0{n}:10):\n{said}\n\n" for n, said in enumerate(TURNS)
)
MISTAKE = {
    "kind": "mistake",
    "claim": "An unprompted rebate trains prospects to postpone signing.",
    "question": "Is it wise to volunteer a rebate?",
    "quotes": [WAIT],
}
METHOD = {
    "kind": "method",
    "claim": "Run an exit interview after each cancellation.",
    "quotes": [OPENING],
    "steps": [{"claim": claim, "quotes": [said]} for claim, said in STEPS],
    "ordered": True,
}
OTHER = "Ivo Reis (00:00:10):\nOur office has a garden, and the whole team eats lunch there in the summer.\n"
REBATE, EXIT = "Should I volunteer a rebate?", "How do I run an exit interview after a cancellation?"


@pytest.fixture(scope="module")
def distilled(tmp_path_factory):
    """A home whose index was made before its insights."""
    home = Home(tmp_path_factory.mktemp("distilled"))
    build(home, {"talks/nadia.txt": TALK, "office/ivo.txt": OTHER})
    update_index(home)
    assert not search(home, REBATE, effort=0)[0]
    distil(home, MISTAKE, METHOD)
    return home


@pytest.fixture(autouse=True)
def copied(distilled, home):
    shutil.copytree(distilled.root, home.root)


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_a_claim_is_found_by_words_that_its_source_lacks_and_shown_above_its_quote(home):
    for result in (ask(REBATE), brief("rebate")):
        [hit] = result["quotes"]
        assert (hit["text"], hit["speaker"], hit["start_seconds"]) == (WAIT, "Nadia Quill", 10)
        assert hit["insight"]["claim"] == MISTAKE["claim"]
        assert in_order(result["answer"], MISTAKE["claim"], WAIT, hit["citation"])
        assert in_order(result["answer"], "model-written", WAIT)
    lagging = recall(REBATE)
    assert update_index(home).added == 1
    assert recall(REBATE) == lagging


def test_a_method_shows_its_steps_in_order(home):
    parts = [METHOD["claim"], OPENING, *(part for step in STEPS for part in step)]
    texts = [ask(EXIT)["answer"], cli("recall", EXIT).stdout, context_block(search(home, EXIT)[0], 2000)]
    texts += [brief("exit interview", speaker=names)["answer"] for names in (None, ["Nadia Quill", "Ivo Reis"])]
    assert all(in_order(text, *parts) for text in texts)
    listed = call_tool("recall", query=EXIT, budget=2000)
    assert in_order(listed, METHOD["claim"], *(claim for claim, _ in STEPS))
    assert [listed.count(quote) for _, quote in STEPS] == [1] * len(STEPS)
    steps = recall(EXIT)[0]["insight"]["steps"]
    assert [step["quotes"][0]["start_seconds"] for step in steps] == [130, 190, 250]


def test_a_passage_and_the_insight_that_quotes_it_are_one_hit():
    [hit] = recall("win trust back the hard way, until the quarter ends", k=9)[:1]
    assert (hit["text"], hit["claim"]) == (f"{WAIT} {LEARNT}", MISTAKE["claim"])
    assert sum(WAIT in hit["text"] for hit in recall("quarter ends", k=9)) == 1


def test_filters_and_no_evidence_hold():
    assert recall(REBATE, speaker="Nadia Quill", folder="talks", since=2024)
    for narrowed in ({"speaker": "Ivo Reis"}, {"folder": "office"}, {"until": 2023}):
        assert not recall(REBATE, **narrowed)
    for question in ("Does Globex volunteer a rebate?", "Is it wise to volunteer at a hospital or a school?"):
        assert ask(question)["status"] == "no_evidence"


def test_the_insights_of_a_private_source_are_not_found(home):
    update_index(home)
    (home.inbox / "talks").rename(home.inbox / "private")
    build(home)
    assert not recall(REBATE) and recall(REBATE, private=True)[0]["path"] == "private/nadia.txt"


def test_an_insight_goes_as_soon_as_the_quote_of_one_step_is_excluded(home):
    update_index(home)
    assert recall(EXIT)[0]["claim"] == METHOD["claim"]
    append_entry(home, "exclude", {"text_hash": text_hash(STEPS[1][1])})
    assert not recall(EXIT) and recall(REBATE)


def test_a_layer_of_the_dna_takes_insights_and_else_quotes(home):
    layers = yaml.safe_load(write_dna(home, "Nadia Quill", most=5).path.read_bytes())["layers"]
    [principle], [method], [mistake] = (layers[key]["quotes"] for key in ("L1", "L4", "L5"))
    assert principle["text"] in BELIEF and "model_written_claim" not in principle
    assert (mistake["model_written_claim"], mistake["text"]) == (MISTAKE["claim"], WAIT)
    assert [(step["model_written_claim"], step["quotes"][0]["text"]) for step in method["steps"]] == STEPS


def test_changes_lists_the_new_insights_once(home):
    [news] = changes_since_previous(home).insights
    assert (news.path, [insight.kind for insight in news.adds]) == ("talks/nadia.txt", ["mistake", "method"])
    assert in_order(cli("changes").stdout, "model-written", "Adds (2)", MISTAKE["claim"], WAIT)
    build(home, {"more.txt": "The garden is closed in winter."})
    assert not changes_since_previous(home).insights
