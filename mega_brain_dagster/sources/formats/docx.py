"""Word documents as Word shows them, and the transcripts that Teams saves as such."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.captions import caption_chunks
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.formats.archive import attribute, open_archive
from mega_brain_dagster.sources.formats.subtitles import has_cues, read_cues
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Join, Outline, Piece, paragraph_pieces, raised, row_piece
from mega_brain_dagster.sources.turns import find_turns

_HEADING = re.compile(r"heading ?(\d)|title")
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
# Tracked deletions, the second copy of each text box, readings above a word, and settings that have tab stops.
_UNSHOWN = frozenset({"del", "moveFrom", "Fallback", "rt", "pPr"})
_OFF = ("0", "false", "off")
_LONGEST_ANCESTRY = 20


def read(data: bytes) -> list[Source]:
    with open_archive(data, "DOCX") as archive:
        main = archive.related_part("", "officeDocument") or "word/document.xml"
        styles = archive.related_part(main, "styles") or "word/styles.xml"
        body = archive.xml(main)
        reader = _Reader(archive.xml(styles) if styles in archive.names else Element("styles"))
    notes = reader.notes
    blocks = [(block.tag, piece) for block in _children(body, ("p", "tbl")) for piece in reader.pieces(block)]
    pieces = [piece for _, piece in blocks]
    if has_cues(lines := [piece.text for tag, piece in blocks if tag == "p"]):
        notes.leave_out("tables beside the captions", " ".join(piece.text for tag, piece in blocks if tag == "tbl"))
        cues = [cue._replace(line=None) for cue in read_cues(lines)]
        return [notes.onto(Source(caption_chunks(cues, notes), "docx"))]
    return [notes.onto(Source(make_chunks(find_turns(pieces, notes)), "docx", title=reader.outline.first))]


def _children(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The children of these kinds, also those inside content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSHOWN:
            yield from _children(child, tags)


class _Reader:
    def __init__(self, styles: Element) -> None:
        self.outline = Outline()
        self.notes = Notes()
        self._styles = {attribute(style, "styleId"): style for style in styles.iter("style")}

    def pieces(self, block: Element) -> Iterator[Piece]:
        if block.tag == "tbl":
            for number, row in enumerate(_children(block, ("tr",))):
                yield row_piece((self._text(cell, []) for cell in _children(row, ("tc",))), number, self.outline.path)
            return
        style_id = attribute(block.find("pPr/pStyle"))
        styles = self._ancestry(style_id)
        # Names are English in every language; ids are not.
        names = [attribute(style.find("name")).lower() for style in styles] or [style_id.lower()]
        text = self._text(block, [])
        if names[0].startswith("toc "):
            self.notes.leave_out("table of contents", text)
        elif (level := _heading_level(block, styles, names)) is not None:
            self.outline.enter(level, text)
        else:
            listed = block.find("pPr/numPr") is not None or names[0].startswith("list")
            yield from paragraph_pieces(text, Join.ITEM if listed else Join.PARAGRAPH, self.outline.path)

    def _ancestry(self, style_id: str) -> list[Element]:
        """A style, and those that it is based on."""
        styles: list[Element] = []
        while style_id and style_id in self._styles and len(styles) < _LONGEST_ANCESTRY:
            styles.append(self._styles[style_id])
            style_id = attribute(styles[-1].find("basedOn"))
        return styles

    def _text(self, element: Element, styles: list[Element]) -> str:
        """`styles` are those of the paragraph around the element."""
        if element.tag == "t":
            return (element.text or "").replace("\n", " ")
        if element.tag in _UNSHOWN:
            return ""
        if element.tag == "p":
            styles = self._ancestry(attribute(element.find("pPr/pStyle")))
        inner = _CHARACTERS.get(element.tag) or "".join(self._text(child, styles) for child in element)
        if element.tag == "r":
            return self._as_shown(inner, [element, *self._ancestry(attribute(element.find("rPr/rStyle"))), *styles])
        return f"\n{inner}\n" if element.tag == "p" else inner

    def _as_shown(self, text: str, formats: list[Element]) -> str:
        """A run's text. `formats` are the run and its styles, the one that prevails first."""
        settings = {setting.tag: setting for holder in reversed(formats) for setting in holder.iterfind("rPr/*")}
        if any(name in settings and attribute(settings[name]) not in _OFF for name in ("vanish", "strike", "dstrike")):
            self.notes.leave_out("hidden or struck text", text)
            return ""
        return raised(text) if attribute(settings.get("vertAlign")) == "superscript" else text


def _heading_level(paragraph: Element, styles: list[Element], names: list[str]) -> int | None:
    if heading := _HEADING.fullmatch(names[0]):
        return int(heading[1] or 0)
    for holder, name in zip([paragraph, *styles], ["", *names], strict=False):
        if (level := attribute(holder.find("pPr/outlineLvl"))) in tuple("0123456789"):
            # The last level means body text.
            return None if level == "9" else int(level) + 1
        if heading := _HEADING.fullmatch(name):
            return int(heading[1] or 0)
    return None
