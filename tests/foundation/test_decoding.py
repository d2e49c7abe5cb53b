import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.foundation.decoding import decode

SENTENCE = "A comissão do closer é 10%"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "latin-1"]
)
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


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("A comissão e a negociação não são fáceis, mas você já sabe.", "mac_roman"),
        ("A comissão e a negociação não são fáceis, mas você já sabe.", "cp850"),
        ("Менеджер по продажам отвечает за переговоры с клиентами и закрывает сделки каждый день.", "cp1251"),
    ],
)
def test_another_code_page_is_used_where_cp1252_is_plainly_wrong(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_utf8_survives_a_stray_windows_byte():
    assert decode("ação não ".encode() + "é".encode("cp1252")) == "ação não é"


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n", bytes(range(256)) * 4, bytes(100), b"PK\x03\x04words"])
def test_binary_data_is_refused(data):
    with pytest.raises(UnicodeError):
        decode(data)


@given(st.binary())
def test_any_bytes_give_composed_text_or_a_unicode_error(data):
    try:
        text = decode(data)
    except UnicodeError:
        return
    assert "\r" not in text
    assert unicodedata.is_normalized("NFC", text)
