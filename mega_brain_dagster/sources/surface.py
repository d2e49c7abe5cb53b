"""All the text in a file, with no regard for its structure. Layer marks and lost words are looked for in this."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.sources.limits import LARGEST_UNPACKED, MOST_PAGES

_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html|head|body|meta|p\b|div|h\d|tt\b)", re.IGNORECASE)
_PROPERTY = re.compile(r"""<[\w:-]{1,30}\s[^<>]{0,200}?\bname=["']([^"'<>]{1,40})["'][^<>]{0,200}>""")
_CONTENT = re.compile(r"""\bcontent=["']([^"']*)""")
_UNSHOWN = re.compile(r"<(script|style)\b(?:[^<]++|<(?!/\1))*+", re.IGNORECASE)
_BREAK = re.compile(
    r"</(?:\w+:)?(?:p|h\d?|div|li|tr|title|subject|keywords?|description|property|user-defined)>"
    r"|<(?:\w+:)?(?:br|cr|line-break)\b[^<>]*>|<!--|-->"
)
_GAP = re.compile(r"</t[dh]>|<(?:\w+:)?(?:tab|s)\b[^<>]*>")
_TAG = re.compile(r"<[^<>]*>")
_TEXT_PART = re.compile(
    r"(?!.*(?:styles|theme|font|settings|numbering|layout|master|\]))(?:.*)\.(?:xml|x?html?|opf)", re.IGNORECASE
)
# The main text goes first, and then what stands above each page.
_FIRST_PARTS = ("word/header", "word/document", "content.xml", "ppt/slides/slide1.")
_RTF_BYTE = re.compile(r"\\'([0-9a-f]{2})")
_RTF_BREAK = re.compile(r"\\(?:par|line|row|page|pard)\b ?|\\\n")
_RTF_WORD = re.compile(r"\\[a-zA-Z]+-?\d* ?|[{}\n]")


def surface_text(data: bytes, text: str | None = None) -> str:
    """Return all of a file's text, with page headers, comments, hidden text and properties.

    Of a damaged file, return what is left. `text` is the decoded file, where the caller has it already.
    """
    if data.startswith(b"PK\x03\x04"):
        return "\n".join(part for _, part in archive_texts(data))
    if data.startswith(b"%PDF-"):
        return "\n".join(_pages(data))
    try:
        text = decode(data) if text is None else text
    except UnicodeError:
        text = data.decode("cp1252", "replace")
    # UTF-16 without a byte order mark is not read, but its layer still counts.
    text = text.replace("\0", "")
    if text[:200].lstrip().startswith("{\\rtf"):
        text = _RTF_BYTE.sub(lambda found: bytes.fromhex(found[1]).decode("cp1252", "replace"), text)
        return "\n".join(_RTF_WORD.sub("", line.replace("\\~", " ")) for line in _RTF_BREAK.split(text))
    return _without_tags(text) if _MARKUP.match(text) else text


def _without_tags(markup: str) -> str:
    text = _PROPERTY.sub(_property, _UNSHOWN.sub("", markup))
    return _TAG.sub("", _GAP.sub(" ", _BREAK.sub("\n", text)))


def _property(tag: re.Match[str]) -> str:
    """Return a document property or a `<meta>` as a line. Other named tags, such as bookmarks, hold no text."""
    if not re.match(r"<(?:meta|property)\b", tag[0]):
        return ""
    content = _CONTENT.search(tag[0])
    return f"\n{tag[1]}: {content[1]}\n" if content else f"\n{tag[1]}: "


def archive_texts(data: bytes, but: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each part of a ZIP archive that may hold any, `but` those named."""
    damage = (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError, OSError)
    with suppress(*damage), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [
            part for part in archive.infolist() if _TEXT_PART.fullmatch(part.filename) and part.filename not in but
        ]
        if sum(part.file_size for part in parts) <= LARGEST_UNPACKED:
            for part in sorted(parts, key=lambda part: not part.filename.startswith(_FIRST_PARTS)):
                with suppress(*damage):
                    yield part.filename, _without_tags(archive.read(part).decode("utf-8", "replace"))


def _pages(data: bytes) -> Iterator[str]:
    """Yield the text of each page, and then the properties."""
    import pypdfium2

    with suppress(pypdfium2.PdfiumError), pypdfium2.PdfDocument(data) as document:
        for number in range(min(len(document), MOST_PAGES)):
            yield document[number].get_textpage().get_text_range().replace("\ufffe", "")
        yield from document.get_metadata_dict(skip_empty=True).values()
