"""A source's title, date and link: how they are read, and when they are withheld."""

import pytest

from tests.support import build, configure, query

VIDEO = "https://www.youtube.com/watch?v=abcdefghijk"
FRONT = f"title: Pricing a depot\ndate: 2024-03-01\nurl: {VIDEO}\n"


def episode(front, guest="Rui Dias", minutes=10, topic="stock"):
    names = ("Nora Quill", guest)
    turns = (f"{names[at % 2]} (00:{at:02}:00):\nWe count the {topic} of shelf {at}.\n\n" for at in range(minutes))
    return f"---\n{front}\n---\n# Pricing a depot\n\n## Transcript\n\n{''.join(turns)}"


def described(source):
    return source.title, source.date, source.url


@pytest.mark.parametrize(
    ("line", "date"),
    [
        ("date: March 4, 2025", "2025-03-04"),
        ("date: 25/03/2025", "2025-03-25"),
        ("date: 3/25/25", "2025-03-25"),
        ("date: 05.05.2025", "2025-05-05"),
        ("pub_date: Tue, 04 Mar 2025 10:00:00 GMT", "2025-03-04"),
        ("publishedAt: 2025-03-04T23:30:00-03:00", "2025-03-04"),
        ("recording_date: 4th of March 2025", "2025-03-04"),
        ("data: terça-feira, 4 de março de 2025, às 14h30", "2025-03-04"),
        ("data de publicação: 1º de set. de 2025", "2025-09-01"),
        ("upload_date: 20250304", "2025-03-04"),
        ("created: 1741089600", "2025-03-04"),
        ("published: true\ncreated: '[[2025-03-04]]'", "2025-03-04"),
        ("updated: 2026-01-01\ndate: 2025-03-04", "2025-03-04"),
        ("date: fevereiro de 2025", "2025-02"),
        ("year: 2025", "2025"),
        ("due_date: 2025-03-04", None),
    ],
)
def test_dates_are_read_as_people_write_them(read, line, date):
    source = read(f"---\n{line}\n---\nText.", ".md")
    assert (source.date, source.warnings) == (date, ())


@pytest.mark.parametrize(
    ("written", "date"), [("02/05/1994", "1994"), ("Spring 2019", "2019"), ("March 4", None), ("2024-02-31", "2024")]
)
def test_only_the_certain_part_of_a_date_is_kept(read, written, date):
    source = read(f"---\ndate: {written}\n---\nText.", ".md")
    [warning] = source.warnings
    assert source.date == date
    assert written in warning
    assert "config/sources.yaml" in warning


def test_a_date_on_one_of_the_first_lines(read):
    assert read("# Review\n\n* **Date: May 2019**\n\nText.", ".md").date == "2019-05"
    assert read("Date: to be agreed\n\nText.").date is None


@pytest.mark.parametrize(
    "line", [f"source: {VIDEO}", f"media: <{VIDEO}>", f"link: '[Talk]({VIDEO})'", f"video: {VIDEO[8:]}"]
)
def test_links_are_read_as_people_write_them(read, line):
    assert read(f"---\n{line}\n---\nText.", ".md").url == VIDEO


def test_the_lines_that_open_a_text_give_its_title_and_link(read):
    source = read(f"# some site\n# Night shifts\n# {VIDEO}\n\nWe work at night.")
    assert (source.title, source.url, source.chunks[0][:4:3]) == ("Night shifts", VIDEO, ("We work at night.", 5))


@pytest.mark.parametrize(
    ("line", "cause"),
    [("guest: Ana Reis", "Ana Reis"), ("guest: Rui Costa", "Rui Costa"), ("duration: 12:00", "0:12:00")],
)
def test_another_episodes_description_is_withheld_together(read, line, cause):
    source = read(episode(FRONT + line), ".md")
    assert (described(source), source.guests) == ((None, None, None), ())
    assert {chunk.heading for chunk in source.chunks} == {"Transcript"}
    assert cause in source.warnings[0]


@pytest.mark.parametrize(
    ("line", "label"),
    [
        *(("guest: Dr. Rui Dias (Acme)", label) for label in ("Rui Dias", "Rui", "RD", "Rui Diaz", "Speaker 2")),
        ("guest: Robert Dias", "Bob Dias"),
        ("guests: [Ana Reis, Rui Dias]", "Rui Dias"),
        ("guest: Various", "Rui Dias"),
        *((f"duration: {duration}", "Rui Dias") for duration in ("10:20", "10", "620", "PT10M")),
    ],
)
def test_a_description_that_fits_is_trusted(read, line, label):
    assert described(read(episode(FRONT + line, label), ".md")) == ("Pricing a depot", "2024-03-01", VIDEO)


def test_two_texts_that_claim_one_video_both_lose_it_until_it_is_settled(home):
    other = "Nora Quill: Trucks leave at dawn.\nRui Dias: They come back full.\n"
    build(home, {"a/transcript.md": episode(FRONT), "b/transcript.md": f"---\n{FRONT}---\n{other}"})
    shown = "SELECT title, date, url, len(warnings) FROM sources ORDER BY path"
    assert query(home, shown) == [("a", None, None, 1), ("b", None, None, 1)]
    [(warning,)] = query(home, "SELECT warnings[1] FROM sources WHERE title = 'b'")
    configure(home, "sources.yaml", warning.partition("sources.yaml: ")[2].replace('title: ""', "title: Trucks"))
    assert build(home) == ["b/transcript.md"]
    assert query(home, shown) == [("Pricing a depot", "2024-03-01", VIDEO, 0), ("Trucks", None, None, 0)]


def test_a_title_is_the_heading_else_the_folder_and_a_side_file_needs_the_same_name(home):
    files = {
        "depots/transcript.md": "## Transcript\n\n### Night shifts\n\nOne.",
        "trucks/transcript.md": "## Transcript\n\nTwo.",
        "call.bob.txt": "Three.",
        "call.en.txt": "Four.",
        "call.info.json": '{"title": "A video"}',
    }
    build(home, files)
    titles = query(home, "SELECT title FROM sources WHERE status = 'indexed' ORDER BY path")
    assert titles == [("call.bob",), ("A video",), ("Night shifts",), ("trucks",)]


@pytest.mark.parametrize(
    ("declared", "speaks", "is_trusted"),
    [
        ("guest: Beatriz Souza", "Bia", True),
        ("speakers: [Nora Quill, Beatriz Souza]", "Beatriz Souza", True),
        ("speakers: [Nora Quill, Beatriz Souza]", "Marcia Tavares", False),
        ("speakers: [Nora Quill, Rui Dias]", "Beatriz Souza", True),
    ],
)
def test_the_title_s_speaker_must_speak_under_some_name(read, declared, speaks, is_trusted):
    source = read(episode(f"title: Pricing | Beatriz Souza\nurl: {VIDEO}\n{declared}", speaks), ".md")
    assert (source.url == VIDEO) == is_trusted
