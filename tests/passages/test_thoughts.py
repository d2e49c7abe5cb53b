import pytest

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.passages.thoughts import Part, continues, thought_around


def thought(chunks, at, passage=None, **options):
    start = chunks[at].text.index(passage or "")
    parts = thought_around(chunks, Part(at, start, start + len(passage or chunks[at].text)), **options)
    return [chunks[part.at].text[part.start : part.end] for part in parts]


@pytest.mark.parametrize(
    ("between", "goes_on"),
    [
        ("Yeah, exactly.", True),
        ("And what's the second one?", True),
        ("What about hiring?", False),
        ("We stopped paying commissions on trials.", False),
    ],
)
def test_a_thought_crosses_an_interjection_but_no_new_point(between, goes_on):
    chunks = [Chunk("Charge more.", "Ana"), Chunk(between, "Tom"), Chunk("Buyers will stay.", "Ana")]
    assert thought(chunks, 0) == ["Charge more.", *["Buyers will stay."] * goes_on]
    assert thought(chunks, 2) == [*["Charge more."] * goes_on, "Buyers will stay."]


def test_paragraphs_are_one_thought_under_one_heading_or_where_their_wording_ties_them():
    texts = ["Leave is paid.", "Ask a month ahead.", "That helps us to plan."]
    assert thought([Chunk(text, heading=heading) for text, heading in zip(texts, "AAB", strict=True)], 1) == texts[:2]
    assert thought(list(map(Chunk, texts)), 1) == texts[1:]
    assert continues("Here are two things:", "Price and trust.") and not continues(*texts[:2])


def test_a_long_thought_is_cut_where_no_sentence_needs_another():
    text = (
        "Old talk goes on here. " * 9
        + "Buyers stall. It hurts. Raise prices now. Few will leave. Here are two reasons. "
    )
    chunks = [Chunk(text + "Later talk goes on and on and on here.", "Ana")]
    assert thought(chunks, 0, "Raise prices now.", most_words=14) == [
        "Buyers stall. It hurts. Raise prices now. Few will leave."
    ]
    assert thought(chunks, 0, "Raise prices now.", most_words=9) == ["Raise prices now. Few will leave."]
