import pytest

from mega_brain_dagster.sources.pieces import MOST_CHARACTERS, MOST_WORDS


@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_wrapped_lines_are_joined(texts, suffix):
    assert texts("We hired a sales\nmanager in May.\n\nShe stayed.", suffix) == [
        "We hired a sales manager in May.",
        "She stayed.",
    ]


@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_a_list_stays_with_its_lead_in(texts, suffix):
    text = "The closer owns:\n\n- the final\n  call\n* the offer\n1. the contract\n\nThat is all."
    assert texts(text, suffix) == ["The closer owns:\nthe final call\nthe offer\nthe contract", "That is all."]


def test_a_long_turn_is_split_evenly_at_sentence_ends_and_each_part_has_its_line(read):
    lines = [f"Sentence {number} has just these nine plain words here." for number in range(1, 25)]
    chunks = read("\n".join(lines), ".md").chunks
    assert [len(chunk.text.split()) for chunk in chunks] == [108, 108]
    assert [chunk.line for chunk in chunks] == [1, 13]


def test_a_long_list_is_split_between_items(texts):
    items = [f"Item {number} has one sentence. It has another" for number in range(60)]
    assert "\n".join(texts("".join(f"- {item}\n" for item in items), ".md")).split("\n") == items


def test_text_without_punctuation_is_split_by_words_then_by_characters(texts):
    assert [len(text.split()) for text in texts("word " * 2 * MOST_WORDS)] == [MOST_WORDS] * 2
    assert [len(text) for text in texts("x" * (MOST_CHARACTERS + 5))] == [MOST_CHARACTERS, 5]


def test_text_is_clean(texts):
    dirty = '["  a\\u0000b\\u00a0 \\ud800c\\t\\u001b[1md\\u200b e\\u0301 "]'
    assert texts(dirty, ".json") == ["ab c d é"]


@pytest.mark.parametrize(("template", "suffix"), [("{}", ".txt"), ('["{}"]', ".json")])
def test_markup_in_plain_text_stays_text(texts, template, suffix):
    text = "Type <script> or {{ x }} or **this** or [[y]] &amp; go"
    assert texts(template.format(text), suffix) == [text]


@pytest.mark.parametrize("header", ["Quarterly call\n{}\n", "\fQuarterly call, page {}\n", "Quarterly call\nAcme\n"])
def test_page_headers_in_text_copied_from_a_pdf_are_dropped(texts, header):
    pages = ["".join(f"line {p}{n} of a sentence that goes on\n" for n in "abcdefghijklmnopqrstuv") for p in "wxyz"]
    text = "".join(f"{header.format(number)}{page}\n" for number, page in enumerate(pages, 1))
    assert " ".join(texts(text)).removeprefix("Quarterly call ").split() == "".join(pages).split()
