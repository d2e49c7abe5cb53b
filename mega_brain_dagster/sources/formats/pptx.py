"""Slide decks: each slide under its title, and then the speaker's notes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.formats.archive import attribute, open_archive
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Join, Outline, Piece, paragraph_pieces, raised, row_piece

_TITLES = ("title", "ctrTitle")
_MARGINS = ("sldNum", "dt", "ftr", "hdr")


def read(data: bytes) -> list[Source]:
    outline, notes = Outline(), Notes()
    pieces: list[Piece] = []
    with open_archive(data, "PPTX") as archive:
        main = archive.related_part("", "officeDocument") or "ppt/presentation.xml"
        parts = archive.related(main)
        links = (link for slide in archive.xml(main).iterfind("sldIdLst/sldId") for link in slide.items())
        names = [parts[value][1] for key, value in links if key.endswith("}id")]
        archive.check_size(names)
        for number, name in enumerate(names, 1):
            slide = archive.xml(name)
            if slide.get("show") in ("0", "false"):
                notes.leave_out("hidden slides", " ".join(slide.itertext()))
                continue
            title = " ".join(_text(shape) for shape in slide.iter("sp") if _kind(shape) in _TITLES)
            outline.enter(1, title)
            spoken = archive.related_part(name, "notesSlide")
            for part in (slide, archive.xml(spoken)) if spoken else (slide,):
                heading = outline.path if title.strip() else None
                pieces += (piece._replace(page=number) for piece in _pieces(part, heading))
    return [notes.onto(Source(make_chunks(pieces), "pptx", title=outline.first))]


def _kind(shape: Element) -> str:
    return attribute(shape.find("nvSpPr/nvPr/ph"), "type")


def _pieces(parent: Element, heading: str | None) -> Iterator[Piece]:
    """A text box is one chunk, with a line for each paragraph."""
    for child in parent:
        if child.tag == "tbl":
            for number, row in enumerate(child.iterfind("tr")):
                yield row_piece(map(_text, row), number, heading)
        elif child.tag == "sp" and _kind(child) not in (*_TITLES, *_MARGINS):
            yield Piece("", Join.PARAGRAPH)
            for paragraph in child.iter("p"):
                yield from paragraph_pieces(_text(paragraph), Join.ITEM, heading)
        elif child.tag not in ("sp", "Fallback"):
            yield from _pieces(child, heading)


def _text(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    text = "".join(map(_text, element))
    settings = element.find("rPr")
    if attribute(settings, "strike").endswith(("sngStrike", "dblStrike")):
        return ""
    if attribute(settings, "baseline").strip("0%").isdecimal():
        return raised(text)
    return f"{text}\n" if element.tag in ("p", "br") else text
