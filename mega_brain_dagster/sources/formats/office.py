"""Documents as their programs show them: DOCX, ODT, PPTX, RTF and EPUB."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from striprtf.striprtf import rtf_to_text

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.formats.archive import Archive, attribute, beside, open_archive
from mega_brain_dagster.sources.formats.captions import has_cues, read_cues
from mega_brain_dagster.sources.formats.html import html_pieces
from mega_brain_dagster.sources.limits import Unreadable
from mega_brain_dagster.sources.metadata import describe
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Join, Outline, Piece, make_chunks, paragraph_pieces, raised, row_piece
from mega_brain_dagster.sources.rows import caption_chunks
from mega_brain_dagster.sources.turns import find_turns

_HEADING = re.compile(r"heading ?(\d)|title")
_WORD_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
# Tracked deletions, the second copy of each text box, readings above a word, and settings that have tab stops.
_WORD_UNSHOWN = frozenset({"del", "moveFrom", "Fallback", "rt", "pPr"})
_OFF = ("0", "false", "off")
_LONGEST_ANCESTRY = 20


def read_docx(data: bytes, notes: Notes) -> list[Source]:
    """Return the one source in a Word document, which may be a transcript that Teams saved."""
    with open_archive(data, "DOCX", notes) as archive:
        main = archive.related_part("", "officeDocument") or "word/document.xml"
        styles = archive.related_part(main, "styles") or "word/styles.xml"
        body = archive.xml(main)
        reader = _WordReader(archive.xml(styles) if styles in archive.names else Element("styles"), notes)
    blocks = [(block.tag, piece) for block in _children(body, ("p", "tbl")) for piece in reader.pieces(block)]
    pieces = [piece for _, piece in blocks]
    if has_cues(lines := [piece.text for tag, piece in blocks if tag == "p"]):
        notes.leave_out("tables beside the captions", " ".join(piece.text for tag, piece in blocks if tag == "tbl"))
        cues = [cue._replace(line=None) for cue in read_cues(lines)]
        return [notes.onto(Source(caption_chunks(cues, notes), "docx"))]
    return [
        notes.onto(Source(make_chunks(find_turns(pieces, notes)), "docx", title=reader.outline.first), reader.outline)
    ]


def _children(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """Yield the children of these kinds, also those inside content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _WORD_UNSHOWN:
            yield from _children(child, tags)


class _WordReader:
    def __init__(self, styles: Element, notes: Notes) -> None:
        self.outline = Outline()
        self.notes = notes
        self._styles = {attribute(style, "styleId"): style for style in styles.iter("style")}

    def pieces(self, block: Element) -> Iterator[Piece]:
        """Yield the pieces of a paragraph or table. A heading goes into the outline instead."""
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
        """Return a style, and those that it is based on."""
        styles: list[Element] = []
        while style_id and style_id in self._styles and len(styles) < _LONGEST_ANCESTRY:
            styles.append(self._styles[style_id])
            style_id = attribute(styles[-1].find("basedOn"))
        return styles

    def _text(self, element: Element, styles: list[Element]) -> str:
        """Return the text that Word shows for an element. `styles` are those of the paragraph around it."""
        if element.tag == "t":
            return (element.text or "").replace("\n", " ")
        if element.tag in _WORD_UNSHOWN:
            self.notes.leave_out("hidden or struck text", "".join(element.itertext()))
            return ""
        if element.tag == "p":
            styles = self._ancestry(attribute(element.find("pPr/pStyle")))
        inner = _WORD_CHARACTERS.get(element.tag) or "".join(self._text(child, styles) for child in element)
        if element.tag == "r":
            return self._as_shown(inner, [element, *self._ancestry(attribute(element.find("rPr/rStyle"))), *styles])
        return f"\n{inner}\n" if element.tag == "p" else inner

    def _as_shown(self, text: str, formats: list[Element]) -> str:
        """Return a run's text, unless it is hidden or struck. `formats` are the run and its styles, strongest first."""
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


_ODT_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_ODT_UNSHOWN = {
    **{"annotation": "comments", "note": "footnotes", "table-of-content": "table of contents"},
    **dict.fromkeys(("tracked-changes", "ruby-text", "desc", "title"), "hidden or struck text"),
}


def read_odt(data: bytes, notes: Notes) -> list[Source]:
    """Return the one source in an OpenDocument text."""
    with open_archive(data, "ODT", notes) as archive:
        manifest = "META-INF/manifest.xml"
        if manifest in archive.names and archive.xml(manifest).find(".//encryption-data") is not None:
            raise Unreadable("The document is encrypted. Save a copy without the password.")
        content = archive.xml("content.xml")
    reader = _OdtReader(content, notes)
    pieces = [piece for body in content.iterfind("body") for piece in reader.pieces(body, Join.PARAGRAPH)]
    chunks = make_chunks(find_turns(pieces, notes))
    return [notes.onto(Source(chunks, "odt", title=reader.outline.first), reader.outline)]


class _OdtReader:
    def __init__(self, content: Element, notes: Notes) -> None:
        self.outline = Outline()
        self.notes = notes
        self._styles = {attribute(style, "name"): style.find("text-properties") for style in content.iter("style")}

    def pieces(self, parent: Element, join: Join) -> Iterator[Piece]:
        """Yield the pieces of the paragraphs, lists and tables in an element. Headings go into the outline."""
        for number, child in enumerate(parent):
            if child.tag == "h":
                level = attribute(child, "outline-level")
                self.outline.enter(int(level) if level in tuple("123456789") else 1, self._text(child))
            elif child.tag == "p":
                yield from paragraph_pieces(self._text(child), join, self.outline.path)
            elif child.tag == "table-row":
                yield row_piece(map(self._text, child), number + 1, self.outline.path)
            elif child.tag in _ODT_UNSHOWN:
                self.notes.leave_out(_ODT_UNSHOWN[child.tag], " ".join(child.itertext()))
            else:
                yield from [Piece("", Join.PARAGRAPH, heading=self.outline.path)] if child.tag == "table" else []
                yield from self.pieces(child, Join.ITEM if child.tag == "list" else join)

    def _text(self, element: Element) -> str:
        if element.tag in _ODT_UNSHOWN:
            self.notes.leave_out(_ODT_UNSHOWN[element.tag], " ".join(element.itertext()))
            return ""
        own = _ODT_CHARACTERS.get(element.tag) or (element.text or "").replace("\n", " ")
        text = own + "".join(self._text(child) + (child.tail or "").replace("\n", " ") for child in element)
        style = self._styles.get(attribute(element, "style-name"))
        if attribute(style, "display") == "none" or attribute(style, "text-line-through-style") not in ("", "none"):
            self.notes.leave_out("hidden or struck text", text)
            return ""
        text = raised(text) if attribute(style, "text-position").startswith("super") else text
        return f"\n{text}\n" if element.tag in ("p", "h") else text


_SLIDE_TITLES = ("title", "ctrTitle")
_SLIDE_MARGINS = ("sldNum", "dt", "ftr", "hdr")


def read_pptx(data: bytes, notes: Notes) -> list[Source]:
    """Return the one source in a slide deck: each slide under its title, and then the speaker's notes."""
    outline = Outline()
    pieces: list[Piece] = []
    with open_archive(data, "PPTX", notes) as archive:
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
            title = " ".join(_shape_text(shape) for shape in slide.iter("sp") if _shape_kind(shape) in _SLIDE_TITLES)
            outline.enter(1, title)
            spoken = archive.related_part(name, "notesSlide")
            for part in (slide, archive.xml(spoken)) if spoken else (slide,):
                heading = outline.path if title.strip() else None
                pieces += (piece._replace(page=number) for piece in _slide_pieces(part, heading))
    return [notes.onto(Source(make_chunks(pieces), "pptx", title=outline.first), outline)]


def _shape_kind(shape: Element) -> str:
    return attribute(shape.find("nvSpPr/nvPr/ph"), "type")


def _slide_pieces(parent: Element, heading: str | None) -> Iterator[Piece]:
    """Yield the pieces of a slide. A text box is one chunk, with a line for each paragraph."""
    for child in parent:
        if child.tag == "tbl":
            for number, row in enumerate(child.iterfind("tr")):
                yield row_piece(map(_shape_text, row), number, heading)
        elif child.tag == "sp" and _shape_kind(child) not in (*_SLIDE_TITLES, *_SLIDE_MARGINS):
            yield Piece("", Join.PARAGRAPH)
            for paragraph in child.iter("p"):
                yield from paragraph_pieces(_shape_text(paragraph), Join.ITEM, heading)
        elif child.tag not in ("sp", "Fallback"):
            yield from _slide_pieces(child, heading)


def _shape_text(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    text = "".join(map(_shape_text, element))
    settings = element.find("rPr")
    if attribute(settings, "strike").endswith(("sngStrike", "dblStrike")):
        return ""
    if attribute(settings, "baseline").strip("0%").isdecimal():
        return raised(text)
    return f"{text}\n" if element.tag in ("p", "br") else text


_RTF_BULLET = re.compile(r"\s*+[•·◦▪\uf0b7]\s*+")
_RTF_HIDING = re.compile(r"\\(?:v|striked?)1?(?![a-z0-9])")
_RTF_TOKEN = re.compile(r"\\(?P<word>[a-zA-Z]++)(?P<number>-?\d++)? ?|\\[^*]|[{}]|[^\\{}]++|\\\*?")
_RTF_LINK_TARGET = re.compile(r'\("https?://[^"]*+"\)')


def read_rtf(data: bytes, notes: Notes) -> list[Source]:
    """Return the one source in a Rich Text file."""
    lines = [line for line in _rtf_text(data, notes).split("\n") if line.strip()]
    if has_cues(lines):
        chunks = caption_chunks([cue._replace(line=None) for cue in read_cues(lines)], notes)
    else:
        chunks = make_chunks(find_turns(map(_rtf_piece, lines), notes))
    return [notes.onto(Source(chunks, "rtf"))]


def _rtf_text(data: bytes, notes: Notes) -> str:
    broken = Unreadable("The document is broken, or is no RTF. Open it and save it again.")
    try:
        markup = decode(data)
        if not markup.lstrip().startswith("{\\rtf"):
            raise broken
        text: str = rtf_to_text(_rtf_as_shown(markup, notes), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, LookupError, OverflowError):
        raise broken from None
    # RTF writes an emoji as its two halves in UTF-16.
    return _RTF_LINK_TARGET.sub("", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _rtf_as_shown(markup: str, notes: Notes) -> str:
    """Return the markup without its hidden and struck text, which striprtf would keep."""
    if not _RTF_HIDING.search(markup):
        return markup
    kept, lost = [], []
    groups: list[frozenset[str]] = [frozenset()]
    for token in _RTF_TOKEN.finditer(markup):
        if token[0] == "{":
            groups.append(groups[-1])
        elif token[0] == "}":
            del groups[max(1, len(groups) - 1) :]
        elif token["word"] == "plain":
            groups[-1] = frozenset()
        elif token["word"] in ("v", "strike", "striked"):
            groups[-1] = groups[-1] - {token["word"]} if token["number"] == "0" else groups[-1] | {token["word"]}
        elif groups[-1] and token["word"] in (None, "u") and token[0] != "\\*":
            lost.append(token[0])
            continue
        kept.append(token[0])
    notes.leave_out("hidden or struck text", "".join(lost))
    return "".join(kept)


def _rtf_piece(line: str) -> Piece:
    if line.endswith("|"):
        return row_piece(line.split("|"), 1, None)
    bullet = _RTF_BULLET.match(line)
    return Piece(line[bullet.end() :], Join.ITEM) if bullet else Piece(line.strip())


_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(data: bytes, notes: Notes) -> list[Source]:
    """Return the one source in an EPUB book: its chapters in their reading order."""
    outline = Outline()
    pieces = []
    with open_archive(data, "EPUB", notes) as archive:
        main = attribute(archive.xml("META-INF/container.xml").find(".//rootfile"), "full-path")
        package = archive.xml(main)
        pages = {
            item.get("id"): beside(main, item.get("href", ""))
            for item in package.iter("item")
            if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
        }
        order = (entry.get("idref") for entry in package.iter("itemref"))
        chapters = list(dict.fromkeys(pages[key] for key in order if key in pages))
        archive.check_size(chapters)
        if not _encrypted(archive).isdisjoint(chapters):
            raise Unreadable("The book is encrypted (DRM). Add a copy that is not.")
        for name in chapters:
            with archive.open(name) as part:
                pieces += [piece._replace(line=None) for piece in html_pieces(decode(part.read()), outline, notes)]
    source = notes.onto(Source(make_chunks(find_turns(pieces, notes)), "epub", title=outline.first), outline)
    return [describe(source, {key: package.findtext(f"metadata/{key}") for key in ("title", "date")})]


def _encrypted(archive: Archive) -> set[str]:
    listed = archive.xml(_ENCRYPTION).iter("CipherReference") if _ENCRYPTION in archive.names else ()
    return {beside("", reference.get("URI", "")) for reference in listed}
