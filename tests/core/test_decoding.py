import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.core.decoding import decode

SENTENCE = "A comissão do closer é 10%"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "latin-1"])
def test_every_usual_encoding_gives_the_same_text(encoding):
    assert decode(SENTENCE.encode(encoding)) == SENTENCE


def test_decomposed_text_is_composed():
    assert decode(unicodedata.normalize("NFD", SENTENCE).encode()) == SENTENCE


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_any_line_end_becomes_a_line_feed(end):
    assert decode(f"one{end}{end}two".encode()) == "one\n\ntwo"


@pytest.mark.parametrize("text", ["é", "ação", "NÃO É", "João à 1ª", "“œuvre” – 2 €", "don’t, won’t, can’t", "AÇÃO”…"])
def test_short_cp1252_is_not_taken_for_another_code_page(text):
    assert decode(text.encode("cp1252")) == text


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r\0\x1a\ufeff"), max_size=20))
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize("text", ["BM: Olá", "a: ✓", "\x1b[31mação", '<meta charset="latin-1">ação'])
def test_what_a_text_opens_with_does_not_matter(text):
    assert decode(text.encode()) == text


def test_bytes_in_no_encoding_are_refused():
    with pytest.raises(UnicodeError):
        decode(bytes(range(256)))


@given(st.binary())
def test_any_bytes_give_composed_text_or_a_unicode_error(data):
    try:
        text = decode(data)
    except UnicodeError:
        return
    assert "\r" not in text
    assert unicodedata.is_normalized("NFC", text)
