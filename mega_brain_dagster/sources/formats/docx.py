"""Word documents, and the transcripts that Teams saves as such."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mega_brain_dagster.foundation.records import Source
from mega_brain_dagster.sources.captions import caption_chunks
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.errors import Unreadable
from mega_brain_dagster.sources.formats.subtitles import has_cues, read_cues
from mega_brain_dagster.sources.limits import DEEPEST_NESTING, LARGEST_UNPACKED, MEGABYTE
from mega_brain_dagster.sources.pieces import Join, Outline, Piece, clean
from mega_brain_dagster.sources.turns import find_turns

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_HEADING = re.compile(r"heading ?(\d)|title")
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# Tracked deletions, the second copy of each text box, and settings that have tab stops.
_UNSHOWN = frozenset({"del", "moveFrom", "Fallback", "pPr"})


def read(data: bytes) -> list[Source]:
    body, styles = _open(data)
    blocks = list(_blocks(body))
    lines = [line for block in blocks if block.tag == "p" for line in (*_text(block).split("\n"), "")]
    if has_cues(lines):
        cues = [cue._replace(line=None) for cue in read_cues([line for line in lines if line])]
        return [Source(caption_chunks(cues), "docx")]
    outline = Outline()
    chunks = make_chunks(find_turns(piece for block in blocks for piece in _pieces(block, styles, outline)))
    return [Source(chunks, "docx", title=outline.first)]


def _open(data: bytes) -> tuple[Element, dict[str, str]]:
    """The document, and the name of each style. Names are English in every language; ids are not."""
    if data.startswith(_OLD_OFFICE):
        raise Unreadable("The document is encrypted, or is an old .doc. Save it as DOCX, without a password.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.namelist()
            main = min(name for name in parts if re.fullmatch(r"word/document\d?\.xml", name))
            body = _parse(archive, main)
            styles = _parse(archive, "word/styles.xml") if "word/styles.xml" in parts else Element("styles")
    except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, ValueError, EOFError, RuntimeError):
        raise Unreadable("The document is broken, or is no DOCX. Open it in Word and save it again.") from None
    return body, {_value(style, "styleId"): _value(style.find("name")).lower() for style in styles.iter("style")}


def _parse(archive: zipfile.ZipFile, name: str) -> Element:
    """A part's tree, with no namespaces in its tags. `zipfile` never unpacks more than the declared size."""
    if archive.getinfo(name).file_size > LARGEST_UNPACKED:
        raise Unreadable(f"The document unpacks to over the limit of {LARGEST_UNPACKED // MEGABYTE} MB. Split it.")
    depth = 0
    with archive.open(name) as part:
        for event, element in ElementTree.iterparse(part, ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > DEEPEST_NESTING:
                raise Unreadable(f"The document nests over the limit of {DEEPEST_NESTING} levels. Save it as text.")
            if event == "end":
                element.tag = element.tag.rpartition("}")[2]
    root: Element = element
    return root


def _value(element: Element | None, name: str = "val") -> str:
    attributes = {} if element is None else element.attrib
    return next((value for key, value in attributes.items() if key.rpartition("}")[2] == name), "")


def _blocks(parent: Element) -> Iterator[Element]:
    """Paragraphs and tables, also those inside content controls."""
    for child in parent:
        if child.tag in ("p", "tbl"):
            yield child
        elif child.tag not in _UNSHOWN:
            yield from _blocks(child)


def _text(element: Element) -> str:
    if element.tag == "t":
        return (element.text or "").replace("\n", " ")
    if element.tag in _UNSHOWN:
        return ""
    inner = _CHARACTERS.get(element.tag) or "".join(map(_text, element))
    return f"\n{inner}\n" if element.tag == "p" else inner


def _pieces(block: Element, styles: dict[str, str], outline: Outline) -> Iterator[Piece]:
    if block.tag == "tbl":
        for number, row in enumerate(block.findall("tr")):
            cells = filter(None, (clean(_text(cell)) for cell in row))
            yield Piece(" | ".join(cells), Join.ITEM if number else Join.PARAGRAPH, heading=outline.path)
        return
    style_id = _value(block.find("pPr/pStyle"))
    style = styles.get(style_id, style_id.lower())
    if heading := _HEADING.fullmatch(style):
        outline.enter(int(heading[1] or 0), _text(block))
    elif not style.startswith("toc "):
        listed = block.find("pPr/numPr") is not None or style.startswith("list")
        join = Join.ITEM if listed else Join.PARAGRAPH
        for line in filter(None, map(clean, _text(block).split("\n"))):
            yield Piece(line, Join.SPACE if join == Join.LINE and line[0].islower() else join, heading=outline.path)
            join = Join.LINE
