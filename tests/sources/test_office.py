"""Slides, books, and the formats of word processors, as their programs show them."""

import io
import zipfile
from collections import Counter

import pytest

from mega_brain_dagster.sources import limits
from mega_brain_dagster.sources.formats import archive, office
from mega_brain_dagster.sources.formats import pdf as pdf_format
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.reader import Unreadable
from tests.sources.talks import conversation
from tests.sources.test_documents import pdf


def parse(reader, data):
    return reader(data, Notes())


def left_out(source):
    counts = Counter(reason for reason, text in source.left_out for _ in text.split())
    return ", ".join(f"{reason} {count}" for reason, count in counts.most_common())


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return buffer.getvalue()


def links(**targets):
    listed = (f'<r Id="{key}" Type="x/{key.rstrip("12")}" Target="{target}"/>' for key, target in targets.items())
    return f"<rs>{''.join(listed)}</rs>"


def word(body):
    styles = '<style styleId="Own"><name val="Chapter"/><basedOn val="H"/></style>'
    styles += '<style styleId="H"><name val="heading 1"/></style>'
    return {
        "_rels/.rels": links(officeDocument="word/other.xml"),
        "word/other.xml": f"<document><body>{body}</body></document>",
        "word/styles.xml": f"<styles>{styles}</styles>",
    }


def run(text, setting=""):
    return f"<r><rPr>{setting}</rPr><t>{text}</t></r>"


def writer(body):
    style = '<style name="S"><text-properties text-line-through-style="solid"/></style>'
    return {"content.xml": f"<content>{style}<body><text>{body}</text></body></content>"}


def shape(kind, *paragraphs):
    body = "".join(f"<p>{run(text)}</p>" for text in paragraphs)
    return f'<sp><nvSpPr><nvPr><ph type="{kind}"/></nvPr></nvSpPr><txBody>{body}</txBody></sp>'


def deck(body):
    order = '<sldId r:id="slide2"/><sldId r:id="slide1"/>'
    return {
        "ppt/presentation.xml": f'<p xmlns:r="r"><sldIdLst>{order}</sldIdLst></p>',
        "ppt/_rels/presentation.xml.rels": links(slide1="slides/1.xml", slide2="slides/2.xml"),
        "ppt/slides/1.xml": f'<sld show="0">{shape("body", "A draft")}</sld>',
        "ppt/slides/2.xml": f"<sld>{shape('title', 'Pay')}{body}{shape('sldNum', '1')}</sld>",
        "ppt/slides/_rels/2.xml.rels": links(notesSlide="../notes.xml"),
        "ppt/notes.xml": f"<notes>{shape('body', 'Say it slowly.')}</notes>",
    }


def book(body):
    items = '<item id="a" href="a%20b.xhtml"/><item id="z" href="z.xhtml"/><item id="n" href="n" properties="nav"/>'
    spine = "".join(f'<itemref idref="{key}"/>' for key in "nza")
    return {
        "META-INF/container.xml": '<c><rootfile full-path="text/book.opf"/></c>',
        "text/book.opf": f"<package><metadata><title>Selling</title></metadata>{items}{spine}</package>",
        "text/z.xhtml": f"<?xml version='1.0'?><html><head><title/></head><body><h1>One</h1>{body}</body></html>",
        "text/a b.xhtml": "<h1>Two</h1><p>A comissão.</p>",
    }


def placed(source):
    return [(chunk.heading, chunk.text) for chunk in source.chunks]


def test_docx_as_word_shows_it():
    runs = run("10") + run("2", '<vertAlign val="superscript"/>') + run(" a", "<vanish/>") + run(" b", "<strike/>")
    body = (
        f'<p><pPr><pStyle val="Own"/></pPr>{run("Pay")}</p><p>{runs}{run(" calls", "<strike val=&0&/>")}</p>'
        f"<tbl><sdt><sdtContent><tr><tc><p>{run('BDR')}</p></tc></tr></sdtContent></sdt></tbl>"
    )
    [source] = parse(office.read_docx, zipped(word(body.replace("&", '"'))))
    assert placed(source) == [("Pay", "10² calls"), ("Pay", "BDR")]
    assert left_out(source) == "hidden or struck text 2"


def test_odt():
    body = '<h>Pay</h><p>We<s/>pay <span style-name="S">late </span>well.<annotation><p>Do we?</p></annotation></p>'
    assert placed(parse(office.read_odt, zipped(writer(body)))[0]) == [("Pay", "We pay well.")]


def test_slides_in_their_order_with_notes():
    [source] = parse(office.read_pptx, zipped(deck(shape("body", "Base", "Bonus"))))
    assert placed(source) == [("Pay", "Base\nBonus"), ("Pay", "Say it slowly.")]
    assert left_out(source) == "hidden slides 2"


def test_a_book_in_its_reading_order():
    [source] = parse(office.read_epub, zipped(book('<p>We <a id="p1"/>sell.</p>')))
    assert (source.title, placed(source)) == ("Selling", [("One", "We sell."), ("Two", "A comissão.")])


def test_rtf_with_accents_under_any_name(texts):
    document = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}A comiss\'e3o \u233?{\b  alta}.\par Sim.}"
    assert texts(document, ".txt") == ["A comissão é alta.", "Sim."]


def test_rtf_without_hidden_or_struck_text():
    [source] = parse(office.read_rtf, rb"{\rtf1 We pay {\strike late }{\v never }\strike old \strike0 well.}")
    assert placed(source) == [(None, "We pay well.")]


def word_row(turn):
    return "<tr>" + "".join(f"<tc><p>{run(cell)}</p></tc>" for cell in (turn.hms, turn.name, turn.text)) + "</tr>"


def rtf_text(text):
    return "".join(letter if letter.isascii() else f"\\u{ord(letter)}?" for letter in text)


TRANSCRIPTS = [
    (office.read_docx, lambda talk: zipped(word(f"<tbl>{''.join(map(word_row, talk))}</tbl>"))),
    (
        office.read_docx,
        lambda talk: zipped(word("".join(f"<p>{run(t.name)}<tab/>{run(t.ms)}<br/>{run(t.text)}</p>" for t in talk))),
    ),
    (
        office.read_odt,
        lambda talk: zipped(writer("".join(f"<p>{t.hms}<tab/>{t.name}</p><p>{t.text}</p>" for t in talk))),
    ),
    (
        office.read_rtf,
        lambda talk: rtf_text(
            "".join([r"{\rtf1 ", *(rf"{t.name} ({t.ms}): {t.text}\par " for t in talk), "}"])
        ).encode(),
    ),
]


@pytest.mark.parametrize(("reader", "write"), TRANSCRIPTS)
def test_random_transcripts_in_documents(reader, write):
    for talk in map(conversation, range(12)):
        [source] = parse(reader, write(talk))
        assert [(chunk.speaker, chunk.start_seconds, chunk.text) for chunk in source.chunks] == talk


@pytest.mark.parametrize(
    ("reader", "parts"),
    [(office.read_docx, word), (office.read_odt, writer), (office.read_pptx, deck), (office.read_epub, book)],
)
@pytest.mark.parametrize("cause", ["nests", "unpacks", "parts", "broken"])
def test_each_archive_has_the_same_limits(monkeypatch, reader, parts, cause):
    monkeypatch.setattr(archive, "LARGEST_UNPACKED", 100_000)
    monkeypatch.setattr(archive, "MOST_PARTS", 1 if cause == "parts" else limits.MOST_PARTS)
    depth = limits.DEEPEST_HTML + 1
    body = {"nests": "<div>" * depth + "</div>" * depth, "unpacks": " " * 100_001}.get(cause, "")
    data = zipped(parts(body) | {"more": ""})
    with pytest.raises(Unreadable, match=cause):
        parse(reader, data[:-30] if cause == "broken" else data)


def test_pdf_columns_that_are_drawn_row_by_row():
    left = [
        "The closer takes the final",
        "call and sends the follow-",
        "up on the same day, so the",
        "deal never goes cold.",
    ]
    right = [
        "The setter books the meet-",
        "ings and hands them over",
        "with notes on the budget",
        "and on who will decide.",
    ]
    rows = [f"{one}) Tj 250 0 Td ({other}) Tj -250 0 Td (" for one, other in zip(left, right, strict=True)]
    [source] = parse(pdf_format.read, pdf(rows))
    assert (
        " ".join(chunk.text for chunk in source.chunks).split()
        == (
            "The closer takes the final call and sends the follow-up on the same day, so the deal never goes cold. "
            "The setter books the meetings and hands them over with notes on the budget and on who will decide."
        ).split()
    )
