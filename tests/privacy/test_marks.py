"""A layer mark counts however it is typed and saved. Ordinary text about layers does not."""

import io
import json
import zipfile

import pytest

from mega_brain_dagster.registry.layers import LayerRules
from mega_brain_dagster.sources.layer_marks import HELD_BACK
from mega_brain_dagster.sources.reader import Unreadable, read_file
from mega_brain_dagster.sources.surface import surface_text
from tests.sources.test_documents import docx, pdf
from tests.sources.test_office import zipped

TEXT = "We agreed on the new salary bands for the whole sales team."
CHAT = f"12/03/2024, 10:01 - Ana Lima: {TEXT}\n12/03/2024, 10:02 - Rui Melo: Good.\n"
CUE = f"00:00:01.000 --> 00:00:04.000\n{TEXT}\n"
ODT = f"<document-content><body><text><p>layer: <span>private</span></p><p>{TEXT}</p></text></body></document-content>"
ROW = json.dumps({"text": TEXT})


def sources_of(content, suffix=".md", side=None):
    return read_file(content if isinstance(content, bytes) else content.encode(), suffix, side)


def layer(content, suffix=".md", side=None):
    try:
        [source] = sources_of(content, suffix, side)
    except Unreadable as refusal:
        return refusal.layer
    return source.layer


def paragraph(*runs):
    return f"<w:p>{''.join(f'<w:r><w:t>{run}</w:t></w:r>' for run in runs)}</w:p>"


def with_part(document, name, content):
    with zipfile.ZipFile(file := io.BytesIO(document), "a") as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    "mark",
    [
        *("# Board call\n---\nlayer: private\n---", "----\nlayer: private\n----", "—\nlayer: private\n—"),
        *("–––\nlayer: private\n–––", "---\nlayer:\xa0private\n---", "---\nlayer\xa0: private\n---"),
        *(
            "---\nlayer private\n---",
            "---\ntitle: Pay\nlayer private\n---",
            "---\nlayer 3\n---",
            "--- layer: private ---",
        ),
        *(
            "Layer: Private",
            "LAYER = PRIVATE",
            "layer - private",
            "layer — private",
            "layer; private",
            "layer：private",
        ),
        *("**Layer:** private", "- layer: private", "> layer: “private”", "| Layer | Private |", "layer:: private"),
        *("<!-- layer: private -->", "#layer/private", "# Board call (layer: private)", "lay\u200ber: private"),
        *("layer:\n  - private", "layer: private # HR only", "layer: private for now", "layer: L3", "layer: 3"),
        *("layer: privte", "lyaer: private", "layers: private", "---\nlayr: private\n---", "layer: confidential"),
        *("Camada: Privada", "camada privada", "camada: sigiloso", "Nível: privado", "Visibilidade: privada"),
        *(
            "---\nprivate: true\n---",
            "Privado: sim",
            "visibility: private",
            "tags: [hr, private]",
            "PRIVATE",
            "[Privado]",
        ),
        *("---\nlayer: public\n---\nlayer: private", "```yaml\nlayer: private\n```", "Date: 1 May, layer: private"),
    ],
)
@pytest.mark.parametrize("suffix", [".md", ".txt"])
def test_a_private_mark_as_people_type_it(mark, suffix):
    assert layer(f"{mark}\n\n{TEXT}\n", suffix) == "L3"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_private_mark_as_people_save_it(encoding, line_end):
    assert layer(line_end.join(["Reunião", "—", "camada:\xa0privada", "—", TEXT]).encode(encoding), ".txt") == "L3"


FORMATS = {
    "at the end": (".txt", f"{TEXT}\n\n" * 500 + "layer: private\n"),
    "above a chat": (".txt", f"layer: private\n{CHAT}"),
    "first message": (".txt", f"12/03/2024, 10:00 - Ana Lima: layer private\n{CHAT}"),
    "WebVTT note": (".vtt", f"WEBVTT\n\nNOTE layer private\n\n{CUE}"),
    "above SRT": (".srt", f"layer: private\n\n1\n{CUE.replace('.000', ',000')}"),
    "CSV title row": (".csv", f"layer: private,\nspeaker,text\nAna,{TEXT}\n"),
    "CSV cells": (".csv", f'"Camada";"Privada"\r\nspeaker;text\r\nAna;{TEXT}\r\n'),
    "CSV with no text column": (".csv", "name,salary,layer\nAna,10,private\n"),
    "broken JSONL header": (".jsonl", f'{{"source_id": "a", "layer": "private"\n{ROW}\n{ROW}\n{ROW}\n'),
    "JSONL header in other quotes": (".jsonl", f"{{'layer': 'private'}}\n{ROW}\n{ROW}\n{ROW}\n"),
    "above JSON": (".json", f"// layer: private\n[{ROW}]"),
    "above an agent's log": (".jsonl", '{"layer": "private"}\n' + json.dumps({"role": "user", "content": TEXT})),
    "broken JSON": (".json", '{"layer": "private", "chunks": ['),
    "only the mark": (".md", "---\nlayer: private\n---\n"),
    "HTML": (".html", f"<html><body><p><b>Layer:</b>&nbsp;private</p><p>{TEXT}</p></body></html>"),
    "HTML meta": (".html", f"<html><meta content='privado' name='Camada'><body><p>{TEXT}</p></body></html>"),
    "DOCX": (".docx", docx(paragraph("—") + paragraph("Lay", "er: ", "private") + paragraph(TEXT))),
    "ODT": (".odt", zipped({"content.xml": ODT})),
    "damaged PPTX": (".pptx", zipped({"ppt/slides/slide1.xml": "<a:p><a:r><a:t>Camada: privada</a:t></a:r></a:p>"})),
    "damaged EPUB": (".epub", zipped({"one.xhtml": f"<body><h1>Notes</h1><p>layer: private</p><p>{TEXT}</p></body>"})),
    "RTF": (".rtf", rf"{{\rtf1\ansi {{\header {{\b layer:}} private\par}}{TEXT}\par}}"),
    "PDF": (".pdf", pdf(["layer: private", TEXT])),
}


@pytest.mark.parametrize("case", FORMATS)
def test_a_private_mark_in_every_format(case):
    suffix, content = FORMATS[case]
    assert layer(content, suffix) == "L3"


def test_a_mark_in_the_page_header_or_properties_of_a_document_and_in_a_side_file():
    plain = docx(paragraph(TEXT))
    assert layer(with_part(plain, "word/header1.xml", paragraph("Camada: privada")), ".docx") == "L3"
    custom = '<property pid="2" name="Layer"><vt:lpwstr>Private</vt:lpwstr></property>'
    assert "\nLayer: Private\n" in surface_text(with_part(plain, "docProps/custom.xml", custom))
    assert "layer: privé\n" in surface_text(rb"{\rtf1\ansi {\b layer:}\~priv\'e9\par Text}")
    assert layer(f"WEBVTT\n\n{CUE}", ".vtt", b'{"title": "Talk", "layer": "private"}') == "L3"


@pytest.mark.parametrize("mark", ["layer: hr only", "Camada: diretoria", "layer:", "a\nb\nc\nd\ne\nf\nlayer: public"])
def test_a_mark_that_is_not_understood_holds_the_file_back_and_its_remedy_works(mark):
    [source] = sources_of(text := f"# Notes\n\n{mark}\n\n{TEXT}")
    assert source.layer == "L3" and HELD_BACK in source.warnings[-1]
    assert layer(f"layer: team\n{text}") == "L2"


@pytest.mark.parametrize(
    "opening",
    [
        *("PRIVATE - do not share", "PRIVATE DO NOT FORWARD", "Strictly private & confidential", "PRIVATE board call"),
        *("Privado: não compartilhar.", "CONFIDENCIAL – não divulgar", "# Board call (private)", "# Private: pay"),
        *("---\ntitle: '[PRIVATE] Board call'\n---", "# [Privado] Reunião do conselho", "Board call\nPrivate."),
        "---\na: 1\nb: 2\nc: 3\nd: 4\ne: 5\nf: 6\n---\nPRIVATE - board",
    ],
)
def test_a_title_or_first_line_that_says_private_is_a_mark(opening):
    assert layer(f"{opening}\n\n{TEXT}") == "L3"


@pytest.mark.parametrize(
    "opening", ["Confidential", "# Private notes on Bia", "Este documento é privado.", "Do not share", "Notas privadas"]
)
def test_a_line_that_may_say_private_holds_the_file_back_until_it_is_marked(opening):
    [source] = sources_of(text := f"{opening}\n\n{TEXT}")
    assert source.layer == "L3" and HELD_BACK in source.warnings[-1]
    assert layer(f"layer: team\n\n{text}") == "L2"


def test_a_private_title_in_a_field_or_a_side_file_is_a_mark():
    assert layer(json.dumps({"title": "[PRIVATE] Board call", "chunks": [{"text": TEXT}]}), ".json") == "L3"
    assert layer(f"WEBVTT\n\n{CUE}", ".vtt", b'{"title": "Board call - private"}') == "L3"
    assert read_file(TEXT.encode(), ".txt", None, '{"title": "[PRIVATE] Board call"}')[0].layer == "L3"


def test_a_shared_mark_counts_at_the_top():
    assert layer(f"# Talk\n----\nCamada: Pública\n----\n{TEXT}") == "L1"


@pytest.mark.parametrize(
    "line",
    [
        *("## Layer 3", "Layer 1: Awareness", "Layer 2", "The network layer: private subnets hold the database."),
        *("Player: Private", "Later: private", "Private equity buys firms.", "Private: We march at dawn, sir."),
        *("Going private", "Private equity: a primer", "# How to run a private company", "Privado: não"),
        *("Layer cake", "Access: private rooms are upstairs", "private: false"),
    ],
)
def test_ordinary_text_is_no_mark(line):
    assert layer(f"{line}\n\n{TEXT}") is None


def test_each_source_of_a_file_keeps_its_own_layer_unless_a_line_is_lost():
    rows = [{"source_id": "a", "layer": "private"}, {"source_id": "b", "layer": "public"}, {"source_id": "c"}]
    lines = [json.dumps(row | {"text": TEXT}) for row in rows]
    assert [source.layer for source in sources_of("\n".join(lines), ".jsonl")] == ["L3", "L1", None]
    broken = "\n".join([*lines, '{"source_id": "c", "layer": "private", "text": "cut'])
    assert {source.layer for source in sources_of(broken, ".jsonl")} == {"L3"}


@pytest.mark.parametrize(
    "opening",
    [
        *("Please don't forward this", "Por favor, não compartilhar", "Privileged and Confidential", "Uso restrito"),
        *("# Private salary review", "PRIVATE 1:1 WITH MARCOS", "Confidential pay bands", "For my eyes only"),
    ],
)
def test_other_ways_to_say_private_hold_the_file_back(opening):
    assert layer(f"{opening}\n\n{TEXT}") == "L3"


@pytest.mark.parametrize(
    "opening",
    [
        *("# Notes on private equity", "---\ntitle: PRIVATE EQUITY 101 with Dana\n---", "tags: [private-equity, saas]"),
        *("# Never share your price first", "Ana: Do not share your screen yet.", "# Escola privada - reunião de pais"),
        "Ana: We run a private beta and do not share the link.",
        "# Hiring\n\nRead these first.\n\n[Private scoring guide](https://a.example/guide)",
    ],
)
def test_a_subject_or_a_piece_of_advice_is_no_mark(opening):
    assert layer(f"{opening}\n\n{TEXT}") is None


def test_a_name_that_forbids_sharing_is_private_until_a_pattern_spells_it():
    rules = LayerRules(default="L2", public=(), team=("/do-not-share/talks/",), private=())
    held = ("do-not-share/a.txt", "DO NOT SHARE - pay.txt", "pay (não divulgar).md", "Restrito/a.md", "myprivatelog.md")
    assert {rules.layer_of(path) for path in held} == {"L3"}
    shared = ("do-not-share/talks/a.txt", "never-share-your-price.md", "trade-secrets.md", "The.Secret.of.Sales.srt")
    assert {rules.layer_of(path) for path in shared} == {"L2"}
