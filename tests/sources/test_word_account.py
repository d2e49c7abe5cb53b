"""Every word of a file is read, or is left out for a reason."""

import json

import pytest

from mega_brain_dagster.sources.formats import text

KEPT = "The depot opens at six and the trucks leave at seven."
LOST = "Drivers sign the rota before they collect their keys."


def test_text_that_a_reader_drops_unasked_is_noticed(read, monkeypatch):
    numbered = text.numbered
    monkeypatch.setattr(text, "numbered", lambda body: numbered(body.replace(LOST, "")))
    source = read(f"{KEPT}\n\n{LOST}\n\nThe rota hangs in the hall.")
    assert dict(source.facts)["left_out"] == "no known reason 9"
    assert "from line 3" in source.warnings[0]
    assert source.left_out == (("no known reason", LOST.lower().rstrip(".")),)


def test_a_field_that_no_reader_knows_is_accounted_for(read):
    source = read(json.dumps({"chunks": [KEPT], "aside": LOST}), ".json")
    assert int(dict(source.facts)["left_out_words"]) >= 9


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        (f"---\ndescription: {LOST}\n---\n# A depot\n\n[{KEPT}](/depots/opening-hours-and-other-rules)", ".md"),
        (f"Ana Reis (00:01):\n{KEPT}\n\nRui Dias (00:09):\n{LOST}\n", ".txt"),
        (
            json.dumps(
                {
                    "text": f"{KEPT} Ação à noite é só às sextas.",
                    "segments": [
                        {"start": 0, "end": 4, "text": KEPT},
                        {"start": 4, "end": 8, "text": "Ação à noite é só às sextas."},
                    ],
                }
            ),
            ".json",
        ),
        (f"<html><body><nav>{LOST}</nav><p class='one two three four five six'>{KEPT}", ".html"),
    ],
)
def test_labels_markup_and_repeats_are_no_loss(read, content, suffix):
    source = read(content, suffix)
    assert (source.warnings, source.left_out) == ((), ())


@pytest.mark.parametrize(
    ("said", "encoding", "warns"),
    [
        ("What’s the price of it?", "mac_roman", True),
        ("She said “no” to that.", "mac_roman", True),
        ("It costs £40,000 a year.", "cp850", True),
        ("We met at the café.", "cp850", True),
        ("What’s £40,000 at the café? Ação, Óscar! É só.", "cp1252", False),
        ("What’s £40,000 at the café? AÇÃO, Óscar! É só.", "utf-8", False),
    ],
)
def test_an_encoding_that_is_not_read_gives_a_warning(read, said, encoding, warns):
    source = read(f"{KEPT * 60}\n\n{said}".encode(encoding))
    assert any("UTF-8" in warning for warning in source.warnings) == warns


def test_text_that_a_page_does_not_show_gives_a_warning(read):
    assert "hidden text 90" in read(f"<p>{KEPT}</p><textarea>{LOST * 10}</textarea>", ".html").warnings[0]
