import re

from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.text import fold, sentence_spans, slugify
from mega_brain_dagster.detection.source_text import TidyText


@given(st.text())
def test_the_aligned_fold_keeps_each_offset(text):
    assert len(fold_aligned(text)) == len(text)
    assert fold_aligned(text).isascii()


@given(st.text())
def test_a_slug_is_a_safe_file_name(name):
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", slugify(name))
    assert len(slugify(name)) <= 64


def test_slugs():
    assert slugify("João d'Ávila") == "joao-d-avila"
    assert slugify("CON") != "con"
    assert slugify("Иван Li") != slugify("Пётр Li")


@given(st.lists(st.sampled_from(["a", "e\u0301", "B", " ", "\n", "\r\n", "\t", "- "])).map("".join))
def test_each_word_of_a_tidied_text_leads_back_to_itself(raw):
    tidy = TidyText.of(raw)
    for word in re.finditer(r"\S+", tidy.text):
        start, end = tidy.original(*word.span())
        assert fold(raw[start:end]) == fold(word.group())


def test_sentences():
    text = 'Ask Dr. Lee first. It costs 2.5 dollars! "Why?" É assim.\nA list item'
    found = [text[start:end] for start, end in sentence_spans(text)]
    assert found == ["Ask Dr. Lee first.", "It costs 2.5 dollars!", '"Why?"', "É assim.", "A list item"]
