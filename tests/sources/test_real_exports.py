"""Real exports of transcript tools. Only counts and times are asserted, since their text is not ours."""

from itertools import groupby

import pytest

from mega_brain_dagster.sources.reader import Unreadable, read_file


def read_path(path):
    [source] = read_file(path.read_bytes(), path.suffix)
    return source.chunks


@pytest.mark.parametrize(
    ("pattern", "turns", "speakers", "start"),
    [
        ("srt/podcast-namespace/*", 10, 3, 0.179),
        ("srt/whisper/*", 11, 2, 0),
        ("srt/*/*carriage-return.srt", 1, 0, 0),
        ("srt/*/*styled.srt", 1, 0, 17.985),
        ("srt/*/missing*", 2, 1, 99),
        ("vtt/zoom-ethereum/*", 26, 5, 109.02),
        ("vtt/zoom-groupstats/*", 30, 5, 4.859),
        ("vtt/teams/*", 7, 2, 4.963),
        ("vtt/podcast-namespace/*", 2, 2, 0),
        ("json/whisper/diarized/*", 11, 2, 0),
        ("json/whisper/word-timestamps/*", 1, 0, 1.18),
        ("json/podcast-namespace/*", 2, 2, 0.5),
        ("txt/otter/*", 162, 9, 0),
        ("txt/whisper/*", 11, 2, None),
        ("tabular/whisper/*", 1, 0, 0),
        ("html/podcast-namespace/*", 10, 3, 0),
        ("docx/teams/*", 5, 2, 0),
        ("docx/unstructured/*", 2, 2, 0),
        ("docx/docling/*", 1, 0, None),
        ("pdf/portuguese-calls/sanb*", 21, 7, None),
        ("encodings/astisub/*.vtt", 2, 1, 99),
    ],
)
def test_turns_speakers_and_first_time(shared_data, pattern, turns, speakers, start):
    [path] = (shared_data / "formats").glob(pattern)
    chunks = read_path(path)
    names = [name for name, _ in groupby(chunk.speaker for chunk in chunks)]
    assert (len(names), len(set(names) - {None}), chunks[0].start_seconds) == (turns, speakers, start)


@pytest.mark.parametrize(("folder", "words"), [("youtube-rolling", 76), ("youtube-old-style", 8)])
def test_rolling_captions(shared_data, folder, words):
    [path] = (shared_data / "formats" / "vtt" / folder).iterdir()
    assert sum(len(chunk.text.split()) for chunk in read_path(path)) == words


def test_no_w3c_sample_crashes_the_reader(shared_data):
    paths = sorted((shared_data / "formats" / "vtt-wpt").glob("*.vtt"))
    assert paths
    for path in paths:
        try:
            assert read_path(path)
        except Unreadable as error:
            assert error.status == "skipped", path.name
