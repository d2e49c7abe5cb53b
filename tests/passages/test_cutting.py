import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import words
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.passages.cutter import cut_passages, possible_edges

QUESTION = "When should a founder hand the sales calls to somebody else?"
ANSWER = "Keep selling until ten strangers have paid you."


def cut(*chunks, hidden=()):
    """Each passage, by its text."""
    passages = cut_passages(SourceText.of(chunks), hidden)
    return {chunks[passage.chunk].text[passage.start : passage.end]: passage for passage in passages}


def plain(count, mark):
    """Sentences of ten words, none of which leans on another."""
    return [f"Team {mark}{n} ships a small change to customers every week." for n in range(count)]


def test_a_short_turn_is_one_passage_without_its_filler():
    assert list(cut(Chunk(f"Yeah. That's a great question. {ANSWER} Right.", "Ana"))) == [ANSWER]
    assert list(cut(Chunk("Então. Boa pergunta. Venda você mesmo no começo.", "Ana"))) == [
        "Venda você mesmo no começo."
    ]


def test_a_long_turn_is_cut_between_sentences_into_passages_of_a_readable_size():
    text = " ".join(plain(25, "a"))
    passages = list(cut(Chunk(text, "Ana")))
    assert " ".join(passages) == text
    assert all(30 <= len(passage.split()) <= 110 and passage.endswith("week.") for passage in passages)


def test_captions_without_full_stops_are_cut_at_pauses():
    text = " but ".join(f"we sold the plan number {n} to a dozen small shops in one town that year" for n in range(14))
    first, *others = cut(Chunk(text, "Ana"))
    assert " ".join([first, *others]) == text
    assert others and all(passage.startswith("but ") for passage in others)


@pytest.mark.parametrize("before", range(5, 10))
@pytest.mark.parametrize(
    "pair",
    [
        "Hire a closer at ten demos a week. Before then, run each call yourself.",
        "Contrate com dez reuniões por semana. Antes disso, venda você mesmo.",
        "Here is the mistake that everyone makes. Founders hire a manager before any seller.",
        "Vou te contar o maior erro. Fundador contrata gerente antes de vendedor.",
    ],
)
def test_no_cut_parts_a_referent_or_an_announcement_from_its_point(pair, before):
    passages = cut(Chunk(" ".join([*plain(before, "a"), pair, *plain(14 - before, "b")]), "Ana"))
    assert len(passages) > 1
    first, second = pair.split(". ")
    assert all(pair in text for text in passages if first in text or second in text)
    assert not any(passage.dangles or passage.unfinished for passage in passages.values())


def test_a_referent_or_a_point_in_the_next_paragraph_is_led_in():
    *_, leaning = cut(Chunk("We are small. Hire at ten demos."), Chunk("Before then, sell it yourself.")).values()
    assert (leaning.lead_in, leaning.dangles) == ("Hire at ten demos.", True)
    promise, point = cut(Chunk("Here is the mistake that everyone makes."), Chunk("Founders hire too soon.")).values()
    assert promise.unfinished
    assert point.lead_in == "Here is the mistake that everyone makes."


def test_one_speaker_does_not_lead_in_another():
    assert (
        cut(Chunk("Hire at ten demos.", "Ana"), Chunk("That is too late.", "Rui"))["That is too late."].lead_in is None
    )


def test_an_answer_carries_its_question_past_an_aside_and_no_further():
    more, other = (
        "Write down each objection that you hear on the way.",
        "My own firm did it quite differently, I must say.",
    )
    turns = [(f"We had fun. {QUESTION}", "Host"), (ANSWER, "Ana"), ("Right.", "Host"), (more, "Ana"), (other, "Rui")]
    contexts = {text: passage.context for text, passage in cut(*(Chunk(*turn) for turn in turns)).items()}
    assert (contexts[ANSWER], contexts[more], contexts[other]) == (QUESTION, QUESTION, None)


def test_a_short_prompt_is_the_next_question_and_no_aside():
    reply = "Never surprise anyone, and be generous with severance."
    turns = [(QUESTION, "Host"), (ANSWER, "Ana"), ("Tell me about firing.", "Host"), (reply, "Ana")]
    assert cut(*(Chunk(*turn) for turn in turns))[reply].context == "Tell me about firing."


def test_a_wish_for_a_nod_is_no_question():
    assert (
        cut(Chunk("Selling is hard for all of us at first, right?", "Host"), Chunk(ANSWER, "Ana"))[ANSWER].context
        is None
    )


def test_a_page_gives_its_nearest_headings_and_each_part_of_a_list_its_opening_line():
    text = "\n".join(["Each week a closer does this:", *(f"- {item}" for item in plain(16, "a"))])
    first, *others = cut(Chunk(text, heading="Handbook > Sales > Closer > Duties")).items()
    assert (first[1].context, first[1].lead_in) == ("Sales > Closer > Duties", None)
    assert {passage.lead_in for _, passage in others} == {"Each week a closer does this:"}
    assert all(said.startswith("Team") for said, _ in others)


def test_a_hidden_chunk_is_neither_passage_nor_context():
    chunks = (
        Chunk(QUESTION, "Host"),
        Chunk(ANSWER, "Ana"),
        Chunk("The key is hunter2.", "Ana"),
        Chunk("It works.", "Ana"),
    )
    assert {text: passage.above for text, passage in cut(*chunks, hidden={0, 2}).items()} == {
        ANSWER: "",
        "It works.": "",
    }


SENTENCES = [
    *plain(2, "a"),
    *("It depends on the market.", "Here is one rule.", "Do as follows:", "- Call first", "Yeah.", QUESTION),
    *("Isso não é ﬁnal, né?", "İstanbul e\u0301 longe 🙂.", "and so we went on " * 30 + "and on", "1. Straße"),
]
TEXTS = st.lists(st.tuples(st.sampled_from(SENTENCES), st.sampled_from(" \n")).map("".join), min_size=1, max_size=30)


@settings(max_examples=120)
@given(st.lists(st.tuples(TEXTS, st.sampled_from([None, "Ana", "Rui"])), min_size=1, max_size=4))
def test_passages_are_bounded_spans_of_one_chunk_and_lose_no_content(turns):
    chunks = [Chunk("".join(parts).strip(), speaker) for parts, speaker in turns]
    passages = cut_passages(SourceText.of(chunks))
    uncovered = [list(chunk.text) for chunk in chunks]
    for passage in passages:
        chunk = chunks[passage.chunk]
        text = chunk.text[passage.start : passage.end]
        assert 0 <= passage.start < passage.end <= len(chunk.text)
        assert text == text.strip() and len(text.split()) <= 130
        assert passage.start in possible_edges(chunk.text), "an exclusion could not find it"
        earlier = chunks[: passage.chunk + 1]
        assert not passage.lead_in or any(passage.lead_in in c.text for c in earlier if c.speaker == chunk.speaker)
        asked = (passage.context or "").removeprefix("…")
        assert not asked or any(asked in c.text for c in earlier if c.speaker != chunk.speaker)
        uncovered[passage.chunk][passage.start : passage.end] = " " * len(text)
    assert {word for left in uncovered for word in words("".join(left))} <= {"yeah", "1"}
