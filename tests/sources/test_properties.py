"""Chunks neither lose nor invent words, and damaged input never crashes a parser."""

import io
import json
import textwrap
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mega_brain_dagster.sources.formats import office
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import MOST_CHARACTERS, MOST_WORDS
from mega_brain_dagster.sources.reader import Unreadable, read_file

WORDS = ["we", "hire", "a", "closer", "comissão", "é", "10%", "Then", "now.", "why?", "e.g.", "well,", "x" * 900]
SPEAKERS = ["Ana Reis", "Rui Dias"]


@st.composite
def talks(draw):
    random = draw(st.randoms(use_true_random=True))
    lengths = draw(st.lists(st.integers(1, 500), min_size=1, max_size=4))
    said = (" ".join(random.choices(WORDS, [50] * 12 + [1], k=length)) for length in lengths)
    return [(SPEAKERS[number % 2], f"So {text}.") for number, text in enumerate(said)]


def wrap(text):
    return textwrap.wrap(text, 60, break_long_words=False)


def captions(talk):
    lines = ((name, line) for name, text in talk for line in wrap(text))
    return [(name, f"00:{second // 60:02}:{second % 60:02}", line) for second, (name, line) in enumerate(lines)]


WRITERS = {
    ".txt": lambda talk: "\n\n".join("\n".join(wrap(f"{name}: {text}")) for name, text in talk),
    ".md": lambda talk: "---\ntitle: T\n---\n# T\n" + "\n\n".join(f"**{name}:** [{text}](/x)" for name, text in talk),
    ".html": lambda talk: "".join(f"<p><b>{name}:</b> {text}</p>\n" for name, text in talk),
    ".srt": lambda talk: "".join(f"1\n{t},000 --> {t},900\n{name}: {line}\n\n" for name, t, line in captions(talk)),
    ".vtt": lambda talk: "WEBVTT\n" + "".join(f"\n{t}.000 --> {t}.900\n<v {n}>{s}\n" for n, t, s in captions(talk)),
    ".json": lambda talk: json.dumps(
        {"segments": [{"speaker": n, "start": t, "text": s} for n, t, s in captions(talk)]}
    ),
    ".jsonl": lambda talk: "\n".join(json.dumps({"speaker": name, "text": text}) for name, text in talk),
    ".csv": lambda talk: "speaker,start,text\n" + "".join(f'{n},{t},"{s}"\n' for n, t, s in captions(talk)),
}
MARKUP = ["\n\n", "\n---\n", "-->", "<!--", "```", "<v ", "<br>", "<pre>", "<table>", "[1:02]", "\nAna:", "\n- "]
ODDITIES = ["\u0301", "\ufeff", "\u2028", "&#0;", "\\ud800", "null", "1e999", "9" * 5000, "²"]
SPLINTERS = st.sampled_from([*"\n\r\t\f\0\"'\\[]{}<>()*_`#|:,;-&", *MARKUP, *ODDITIES]).map(str.encode)


def damage(data, draw):
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(SPLINTERS | st.binary(max_size=3)) + data[start + draw(st.integers(0, 12)) :]
    return data


def assert_well_formed(chunk):
    lines = chunk.text.split("\n")
    assert all(line and line == " ".join(line.split()) for line in lines)
    assert not {"Cc", "Cs"} & set(map(unicodedata.category, "".join(lines)))
    assert unicodedata.is_normalized("NFC", chunk.text)
    assert len(chunk.text.split()) <= MOST_WORDS
    assert len(chunk.text) <= MOST_CHARACTERS


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=30)
@given(talk=talks())
def test_each_word_is_kept_once_in_order_with_its_speaker(suffix, talk):
    [source] = read_file(WRITERS[suffix](talk).encode(), suffix)
    found = [(chunk.speaker, word) for chunk in source.chunks for word in chunk.text.split()]
    assert found == [(name, word) for name, text in talk for word in text.split()]
    for chunk in source.chunks:
        assert_well_formed(chunk)


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=120)
@given(data=st.data())
def test_damaged_input_gives_clean_chunks_or_a_refusal(suffix, data):
    whole = WRITERS[suffix]([("Ana Reis", "Who takes the call?"), ("Rui Dias", "A comissão é 10%.")]).encode()
    try:
        sources = read_file(damage(whole, data.draw), suffix)
    except Unreadable as error:
        assert "crashed" not in str(error)
        return
    for source in sources:
        for chunk in source.chunks:
            assert_well_formed(chunk)


@given(st.data())
def test_a_damaged_docx_gives_clean_chunks_or_a_refusal(data):
    xml = b"<document><body><p><r><t>Ana: Hi.</t><br/><t>Rui: Hi</t></r></p><tbl><tr/></tbl></body></document>"
    inside = data.draw(st.booleans())
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("word/document.xml"), damage(xml, data.draw) if inside else xml)
    try:
        [source] = office.read_docx(buffer.getvalue() if inside else damage(buffer.getvalue(), data.draw), Notes())
    except Unreadable:
        return
    for chunk in source.chunks:
        assert_well_formed(chunk)
