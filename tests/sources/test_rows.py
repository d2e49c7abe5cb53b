import json

import pytest

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.sources.reader import read_file


@pytest.mark.parametrize("key", ["text", "content", "texto", "conteudo", "Conteúdo"])
def test_ready_made_chunks_stay_apart(texts, key):
    assert texts(json.dumps(["one", {key: "two"}, {key: ""}, None]), ".json") == ["one", "two"]


def test_an_object_with_chunks(read):
    chunk = {
        "id": 7,
        "text": "Hire\nnow.",
        "speaker": "Ana, Acme",
        "pessoas": ["Rui"],
        "meta": {"temas": "pay; hiring"},
    }
    source = read(json.dumps({"source_id": "S1", "layer": "private", "title": "T", "chunks": [chunk]}), ".json")
    assert (source.declared_id, source.layer, source.title) == ("S1", "L3", "T")
    assert source.chunks == (Chunk("Hire now.", "Ana", declared_id="7", people=("Rui",), themes=("pay", "hiring")),)


def test_a_file_may_hold_several_sources():
    rows = [{"text": "a", "source": "A"}, {"text": "b", "source_id": "B", "layer": "?"}, {"text": "c", "source": "A"}]
    sources = read_file("\n".join(map(json.dumps, rows)).encode(), ".jsonl")
    assert [(s.declared_id, s.layer, [c.line for c in s.chunks]) for s in sources] == [
        ("A", None, [1, 3]),
        ("B", "L3", [2]),
    ]


def test_a_damaged_line_costs_only_itself_and_is_reported(read):
    source = read('{"text": "a"}\n{"other": 1}\n{"text": "b"}\n{"text": "cu', ".jsonl")
    assert [chunk.text for chunk in source.chunks] == ["a", "b"]
    assert ["line 4" in source.warnings[0], "line 2" in source.warnings[1]] == [True, True]


@pytest.mark.parametrize(
    "document",
    [
        {"text": "all", "segments": [{"id": 0, "start": 1.5, "text": " a sales"}, {"start": 2, "text": " manager"}]},
        {"segments": [{"startTime": 1.5, "body": "a sales"}, {"startTime": 2, "body": "manager"}]},
        {"transcription": [{"offsets": {"from": 1500}, "text": "a sales manager"}]},
        {"utterances": [{"start": 1500, "end": 2900, "text": "a sales manager"}]},
        {"chunks": [{"timestamp": [1.5, 2], "text": "a sales"}, {"timestamp": [2, None], "text": "manager"}]},
        [{"start": 1.5, "duration": 1, "text": "a sales"}, {"start": 2, "duration": 1, "text": "manager"}],
    ],
)
def test_json_transcripts(turns, document):
    assert turns(json.dumps(document), ".json") == [(None, 1.5, "a sales manager")]


@pytest.mark.parametrize(
    "table",
    [
        'speaker,start,text\nAna,65,"Yes, we do."\nRui,70.5,Good.\n',
        "Transcript\n\nFalante;Início;Texto\nAna;01:05;Yes, we do.\n;;\nRui;70,5;Good.\n",
        "sep=|\nText|Speaker Name|Start Time (s)\nYes, we do.|Ana|65\nGood.|Rui|0:01:10.5",
        "start\tend\tspeaker\ttext\n65000\t70000\tAna\tYes, we do.\n70500\t71000\tRui\tGood.",
        "name, start_ms, message\nAna, 65000, Yes, we do.\nname, start_ms, message\nRui, 70500, Good.",
    ],
)
def test_tables(turns, table):
    assert turns(table, ".csv") == [("Ana", 65, "Yes, we do."), ("Rui", 70.5, "Good.")]


def test_a_table_of_chunks(read):
    source = read('id,source,text,people\n1,S,"One\n\nTwo","Ana, Rui"\n2,S,Three,', ".csv")
    assert [(c.text, c.line, c.people) for c in source.chunks] == [("One\nTwo", 2, ("Ana", "Rui")), ("Three", 5, ())]


def test_quotation_marks_in_unquoted_tsv_are_text(texts):
    assert texts('start\tend\ttext\n0\t900\t"Go," she said, "and\n900\t2000\tsell."', ".tsv") == [
        '"Go," she said, "and sell."'
    ]


@pytest.mark.parametrize("table", ['text,speaker\nFine,Ana\n"Open,Rui\nMore,Ana', "text,speaker\nFine,Ana\nA, b,Rui"])
def test_an_ambiguous_row_is_refused_with_its_line(refusal, table):
    assert "line 3" in str(refusal(table, ".csv"))


def test_a_time_that_cannot_be_read_is_reported(read):
    source = read("time,text\nsoon,Hello.", ".csv")
    assert source.chunks[0].start_seconds is None
    assert '"soon"' in source.warnings[0]


@pytest.mark.parametrize(
    ("column", "time"),
    [
        ("start", "1,400.25"),
        ("start", "1.400,25"),
        ("start", "1 400,250"),
        ("start", "1.40025E+03"),
        ("start", "23m 20.25s"),
        ("start_ms", "1,400,250"),
    ],
)
def test_times_as_spreadsheets_write_them(read, column, time):
    assert read(f"{column};text\n{time};Hello.", ".csv").chunks[0].start_seconds == 1400.25


def test_json_copied_from_a_chat(read):
    source = read('```json\n// two chunks\n["a", "b"]\n```\n', ".json")
    assert (len(source.chunks), source.warnings) == (2, ())


@pytest.mark.parametrize(("first", "starts"), [("12.5", [12.5, 1500]), ("12", [12, 1500]), ("0,5", [0.5, 1.5])])
def test_the_column_tells_a_thousands_sign_from_a_decimal_one(read, first, starts):
    assert [chunk.start_seconds for chunk in read(f"start;text\n{first};A.\n1,500;B.", ".csv").chunks] == starts


@pytest.mark.parametrize("template", ['{{"chunks": {}}}', "{}"])
def test_timed_chunks_with_ids_are_not_joined(read, template):
    rows = json.dumps([{"id": f"c{n}", "start": n, "end": n + 1, "text": "a few words"} for n in range(2)])
    assert [chunk.declared_id for chunk in read(template.format(rows), ".json").chunks] == ["c0", "c1"]
