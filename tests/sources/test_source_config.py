"""`config/sources.yaml` settles who speaks in a file, and its title, date and link."""

import json

import pytest

from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.evidence.listing import source_config_warnings
from mega_brain_dagster.sources.reader import read_file
from mega_brain_dagster.sources.source_config import load_source_config
from tests.support import build, configure, put, query

FILES = {"calls/one.txt": "Trucks leave at dawn.", "calls/two.txt": "Stock is counted.", "notes.txt": "Buy tape."}


def test_an_entry_reads_only_its_files_again(home):
    build(home, FILES)
    configure(home, "sources.yaml", "Calls/:\n  date: 4 March 2025\ninbox/calls/two.txt:\n  title: Stock\n")
    assert build(home) == ["calls/one.txt", "calls/two.txt"]
    configure(home, "sources.yaml", "Calls/:\n  date: 2025-03-04\ntwo.txt:\n  title: Counts\n  date: 2024\n")
    assert build(home) == ["calls/two.txt"]
    shown = query(home, "SELECT title, date FROM sources ORDER BY path")
    assert shown == [("one", "2025-03-04"), ("Counts", "2024"), ("notes", None)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("a.txt:\n  speker: Ana\n", "line 2: speker is not a known key. Did you mean speaker?"),
        ("a.txt:\n  title: A\n  date: 02/05/1994\n", "line 3: date is '02/05/1994', but it must be a date with one"),
        ("a.txt:\n  link: the video\n", "line 2: link is 'the video', but it must be a web address"),
        ("a.txt:\n  labels: [Ana]\n", "line 2: labels is"),
        ("speaker: Ana\n", "line 1: a key is 'speaker', but it must be indented below the pattern"),
        ("*.txt:\n  speaker: Ana\n", "line 1: this is not valid YAML"),
    ],
)
def test_a_fault_is_reported_with_its_line(home, text, fault):
    configure(home, "sources.yaml", text)
    with pytest.raises(ConfigError) as caught:
        load_source_config(home)
    assert f"config/sources.yaml, {fault}" in str(caught.value)


def test_a_pattern_that_matches_nothing_gives_a_warning(home):
    put(home, FILES)
    configure(home, "sources.yaml", "calls/:\n  host: Ana\ncals/:\n  host: Ana\n")
    assert source_config_warnings(home) == ["In config/sources.yaml, cals/ matches no file. Mend or delete it."]


TURNS = [("SPEAKER_00", "We count stock."), ("SPEAKER_01", "When do you count?")] * 2


@pytest.mark.parametrize(
    ("suffix", "labelled", "unlabelled"),
    [
        (".md", "".join(f"**{who}:** {said}\n\n" for who, said in TURNS), "# Stock\n\nWe count it."),
        (".csv", "speaker,text\n" + "".join(f"{who},{said}\n" for who, said in TURNS), "text\nWe count it."),
        (".json", json.dumps([{"speaker": who, "text": said} for who, said in TURNS]), '["We count it."]'),
    ],
)
def test_an_entry_names_the_speakers_in_any_format(suffix, labelled, unlabelled):
    def speakers(text, entry):
        return [chunk.speaker for chunk in read_file(text.encode(), suffix, None, json.dumps(entry))[0].chunks]

    assert speakers(labelled, {"labels": {"SPEAKER_00": "Ana Reis", "speaker_01": "Rui"}}) == ["Ana Reis", "Rui"] * 2
    assert speakers(unlabelled, {"speaker": "Ana Reis"}) == ["Ana Reis"]
