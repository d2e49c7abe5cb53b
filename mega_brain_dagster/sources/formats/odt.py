"""OpenDocument text, as LibreOffice shows it."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.errors import Unreadable
from mega_brain_dagster.sources.formats.archive import attribute, open_archive
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Join, Outline, Piece, paragraph_pieces, raised, row_piece
from mega_brain_dagster.sources.turns import find_turns

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_UNSHOWN = frozenset({"annotation", "note", "tracked-changes", "table-of-content", "ruby-text", "desc", "title"})


def read(data: bytes) -> list[Source]:
    with open_archive(data, "ODT") as archive:
        manifest = "META-INF/manifest.xml"
        if manifest in archive.names and archive.xml(manifest).find(".//encryption-data") is not None:
            raise Unreadable("The document is encrypted. Save a copy without the password.")
        content = archive.xml("content.xml")
    reader = _Reader(content)
    pieces = [piece for body in content.iterfind("body") for piece in reader.pieces(body, Join.PARAGRAPH)]
    chunks = make_chunks(find_turns(pieces, reader.notes))
    return [reader.notes.onto(Source(chunks, "odt", title=reader.outline.first))]


class _Reader:
    def __init__(self, content: Element) -> None:
        self.outline = Outline()
        self.notes = Notes()
        self._styles = {attribute(style, "name"): style.find("text-properties") for style in content.iter("style")}

    def pieces(self, parent: Element, join: Join) -> Iterator[Piece]:
        for number, child in enumerate(parent):
            if child.tag == "h":
                level = attribute(child, "outline-level")
                self.outline.enter(int(level) if level in tuple("123456789") else 1, self._text(child))
            elif child.tag == "p":
                yield from paragraph_pieces(self._text(child), join, self.outline.path)
            elif child.tag == "table-row":
                yield row_piece(map(self._text, child), number + 1, self.outline.path)
            elif child.tag not in _UNSHOWN:
                yield from [Piece("", Join.PARAGRAPH, heading=self.outline.path)] if child.tag == "table" else []
                yield from self.pieces(child, Join.ITEM if child.tag == "list" else join)

    def _text(self, element: Element) -> str:
        if element.tag in _UNSHOWN:
            return ""
        own = _CHARACTERS.get(element.tag) or (element.text or "").replace("\n", " ")
        text = own + "".join(self._text(child) + (child.tail or "").replace("\n", " ") for child in element)
        style = self._styles.get(attribute(element, "style-name"))
        if attribute(style, "display") == "none" or attribute(style, "text-line-through-style") not in ("", "none"):
            self.notes.leave_out("hidden or struck text", text)
            return ""
        text = raised(text) if attribute(style, "text-position").startswith("super") else text
        return f"\n{text}\n" if element.tag in ("p", "h") else text
