import json

import pytest

URL = "https://www.youtube.com/watch?v=abc"
CUE = "WEBVTT\n\n00:12:34.900 --> 00:12:37.000\nAna: our closer takes the final call\n"


@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_front_matter(read, suffix):
    source = read(
        f"---\nid: 010\nTitle: 'On: hiring'\npublish_date: 2024-03-01\nguest: Ana Reis and Rui Dias\n"
        f"youtube_url: {URL}\nlayer: Public\n---\nHire a closer.",
        suffix,
    )
    assert (source.declared_id, source.title, source.date, source.url) == ("010", "On: hiring", "2024-03-01", URL)
    assert (source.guests, source.layer, source.warnings) == (("Ana Reis", "Rui Dias"), "L1", ())
    assert [(chunk.text, chunk.line) for chunk in source.chunks] == [("Hire a closer.", 9)]


def test_prose_between_rules_is_no_front_matter(texts):
    assert texts("---\n\nHire a closer.\n\n---\n\nThen a BDR.", ".md") == ["Hire a closer.", "Then a BDR."]


@pytest.mark.parametrize(("value", "layer"), [("L1", "L1"), ("team", "L2"), ("3", "L3"), ("PRIVATE", "L3")])
def test_layers(read, value, layer):
    source = read(f"---\nlayer: {value}\n---\nText.")
    assert (source.layer, source.warnings) == (layer, ())


@pytest.mark.parametrize(
    "front",
    [
        "layer: secret\n---",
        "layer:\n---",
        "layer: [public, private]\n---",
        "title: a: b\nlayer: public\n---",
        "layer: private\nlayer: public\n---",
        "layer:private\n---",
        "layer: public\n",
        "title: x\n\nlayer: private\n",
        "layer: public\nx: " + "[" * 30_000 + "\n---",
    ],
)
def test_a_doubtful_layer_is_private(read, front):
    source = read(f"---\n{front}\nText.", ".md")
    assert source.layer == "L3"
    assert "private" in source.warnings[0]


def test_broken_front_matter_gives_what_it_can(read):
    source = read("---\ntitle: Hiring: a guide\n---\nText.", ".md")
    assert (source.title, source.layer, len(source.warnings)) == ("Hiring: a guide", None, 1)


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///etc/passwd", 'https://a.example/"x'])
def test_only_web_links_are_kept(read, url):
    assert read(f"---\nurl: {url}\n---\nText.").url is None


def test_a_sidecar_gives_title_date_and_link(read):
    info = {"title": "Talk", "upload_date": "20240301", "webpage_url": URL, "url": "https://cdn.example/x", "id": "abc"}
    source = read(CUE, ".vtt", json.dumps(info | {"duration": 800}).encode())
    assert (source.title, source.date, source.url, source.declared_id) == ("Talk", "2024-03-01", URL, None)
    assert source.chunks[0][:3] == ("our closer takes the final call", "Ana", 754.9)


def test_front_matter_wins_over_the_sidecar(read):
    assert read("---\ntitle: Mine\n---\nText.", ".md", b'{"title": "Theirs"}').title == "Mine"


def test_a_broken_sidecar_is_only_a_warning(read):
    assert ".info.json" in read(CUE, ".vtt", b"{").warnings[0]


@pytest.mark.parametrize(("duration", "kept"), [("30:10", True), ("1850", True), ("10:00", False), ("1:30:00", False)])
def test_the_link_is_withheld_when_the_duration_contradicts_the_transcript(read, duration, kept):
    talk = "".join(f"[{minute}:00] {'Ana' if minute % 2 else 'Rui'}: We go on.\n" for minute in range(30))
    source = read(f"---\nurl: {URL}\nduration: {duration}\n---\n{talk}")
    assert (source.url, bool(source.warnings)) == (URL if kept else None, not kept)


def test_toml_front_matter(read):
    source = read('+++\ntitle = "Pay"\nlayer = "private"\n+++\nText.', ".md")
    assert (source.title, source.layer, source.chunks[0].text) == ("Pay", "L3", "Text.")


@pytest.mark.parametrize(
    ("opening", "date", "url"),
    [
        ("---\ndate: 12-14 March 2024\n---", "2024-03", None),
        ("---\ndate: March 12-14, 2024\nsource: The Hiring Show, https://a.example/6.\n---", "2024-03", "/6"),
        ("---\ndate: 12 a 14 de março de 2024\nlink do vídeo: https://a.example/v\n---", "2024-03", "/v"),
        ("---\ndata_gravacao: 13/02/2024\nsource:\n  url: https://a.example/n\n---", "2024-02-13", "/n"),
        ("---\nsource: https://a.example/1 and https://a.example/2\n---", None, None),
        ("# Sync\n\nMeeting date: June 3, 2024", "2024-06-03", None),
        ("# Ata\n\nData da reunião: 23/06/2024\nDue date: 2030-01-01", "2024-06-23", None),
    ],
)
def test_ranges_of_days_and_links_among_other_words(read, opening, date, url):
    source = read(f"{opening}\n\nWe agreed to hire a closer in the spring.", ".md")
    assert (source.date, source.url) == (date, url and f"https://a.example{url}")
