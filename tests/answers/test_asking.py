"""What an answer holds, on the invented sources."""

import pytest

from mega_brain_dagster import ask, brief, recall
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.curation.explanations import show_citation
from mega_brain_dagster.memory.store import update_profile
from mega_brain_dagster.registry.journal import append_entry
from mega_brain_dagster.user_memory import remember, supersede
from tests.support import build, call_tool

LEAVE = "How long is parental leave?"


def test_a_described_situation_does_not_hide_the_advice(invented):
    result = ask("We are six people with 40 customers and I still run every demo. When do I hire someone to sell?")
    assert result["quotes"][0]["text"].startswith("Hire your first salesperson")
    assert "demo" not in result["resolved"]["terms"]


def test_a_question_in_other_words_finds_the_passage(invented):
    assert ask("How do I dismiss someone?")["quotes"][0]["text"].startswith("Firing should never")


def test_a_quote_that_opens_on_a_referent_comes_with_the_sentence_that_names_it(invented):
    assert recall("monthly investor update")[0]["text"].startswith("Start raising a round")
    result = ask("Should the founder hold the one-on-ones?")
    assert result["quotes"][0]["text"].startswith("Before then")
    assert result["answer"].index("once a team has eight engineers") < result["answer"].index("Before then")


def test_an_announced_mistake_is_quoted_with_the_mistake(invented):
    result = ask("What is the mistake that everyone makes?")
    assert "ask for nothing back" in result["quotes"][0]["text"]
    assert "Here is the mistake that everyone makes." not in [quote["text"] for quote in result["quotes"]]


def test_a_singular_finds_its_irregular_plural(invented):
    assert "mensagens" in ask("Quando responder a mensagem de um lead?")["quotes"][0]["text"]
    assert "mensagens" in recall("mensagem")[0]["text"]


def test_r_and_d_is_one_word(invented):
    texts = [quote["text"] for quote in recall("R&D")]
    assert "R&D" in texts[0]
    assert not any("R$" in text for text in texts)


def test_the_profile_is_not_told_over_mcp(invented):
    update_profile(invented, name="Zuleika", age=41)
    assert "Zuleika" in ask("What is my name?")["answer"]
    for question in ("What is my name?", "What do you know about me?", "Hello"):
        assert "Zuleika" not in str(call_tool("ask", question=question))


@pytest.mark.parametrize(
    ("question", "said"),
    [("Quanto tempo dura a licença parental?", "14 weeks"), ("What is the commission of a closer?", "8% sobre")],
)
def test_a_question_in_the_other_language_gets_the_untranslated_passage(invented, question, said):
    assert said in ask(question)["quotes"][0]["text"]


def test_no_evidence_shows_the_closest_passages_and_marks_them(invented):
    result = ask("How long is parental leave at Lumen?")
    assert (result["status"], result["quotes"]) == ("no_evidence", [])
    assert 1 <= len(result["closest"]) <= 3
    assert any("14 weeks" in quote["text"] for quote in result["closest"])
    assert result["closest"][0].keys() == recall("leave")[0].keys()
    assert result["answer"].index("No evidence") < result["answer"].index("14 weeks")
    assert ask(LEAVE)["closest"] == ask("Is the walrus asleep?")["closest"] == []


def test_advertising_is_no_answer(invented):
    for result in (ask("How do I find the right price for a plan?"), brief("pricing", speaker="Hugo Brandt")):
        assert "Pricewren" not in str(result["quotes"])
    assert "Try it free" in ask("What is Pricewren?")["answer"]


def test_a_bare_question_is_no_answer(invented):
    assert "How do you think about pricing?" in [quote["text"] for quote in recall("pricing", k=20)]
    quotes = ask("pricing", speaker=["Hugo Brandt", "Rui Matos"])["quotes"]
    assert {quote["speaker"] for quote in quotes} == {"Rui Matos"}


def test_a_remembered_item_goes_before_the_source_until_it_is_superseded(invented):
    item = remember(invented, "Parental leave is now 20 weeks.").item
    first, second = ask(LEAVE)["quotes"]
    assert (first["citation"], second["path"]) == (item.id, "handbooks/orbita/benefits.md")
    supersede(invented, item.id, "Parental leave is now 26 weeks.")
    result = ask(LEAVE)
    assert "26 weeks" in result["quotes"][0]["text"] and "20 weeks" not in str(result)
    assert "26 weeks" not in str(ask("How big should a pull request be?")["quotes"])


def everything(words, **options):
    """All that the three functions give, the closest passages included."""
    return str(
        [ask(f"{words} at Tesla?", **options), ask(words, **options), recall(words, **options), brief(words, **options)]
    )


def test_private_sources_and_items_show_nowhere_unless_asked_for(invented):
    remember(invented, "Our pricing doubles after the merger with Starling.", private=True)
    shared, private = everything("pricing"), str(recall("pricing", k=20, private=True))
    for secret in ("Quillfeather", "Otto Varga", "Starling"):
        assert secret not in shared and secret in private
    assert "Quillfeather" in brief("pricing", private=True, folder="private")["answer"]


def test_excluded_text_is_neither_quote_nor_context_nor_closest(invented):
    struck = [
        "If no prospect ever pushes back on pricing, you are charging too little.",
        "Where do you stand on pricing?",
    ]
    assert all(text in everything("pricing") for text in struck)
    for text in struck:
        append_entry(invented, "exclude", {"text_hash": text_hash(text)})
    shown = everything("pricing")
    assert "Three plans" in shown and not any(text in shown for text in struck)


def test_a_citation_still_leads_to_its_words_after_the_inbox_changed(invented):
    quote = ask(LEAVE)["quotes"][0]
    (invented.inbox / quote["path"]).rename(invented.inbox / "benefits.md")
    build(invented, {"a.txt": "Invoices go out on Fridays.\n"})
    assert ask(LEAVE)["quotes"][0]["citation"] == quote["citation"]
    assert quote["text"] in show_citation(invented, quote["citation"], 0).quote.text
