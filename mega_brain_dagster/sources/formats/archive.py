"""XML, and the ZIP archives of it that DOCX, PPTX, ODT and EPUB are, within the limits on size and nesting."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mega_brain_dagster.sources.limits import DEEPEST_NESTING, LARGEST_UNPACKED, MEGABYTE, MOST_PARTS, Unreadable
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.surface import archive_texts

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_UNREAD_PARTS = {
    **{"footnote": "footnotes", "endnote": "footnotes", "comment": "comments"},
    **{"header": "page headers", "footer": "page headers", "diagram": "diagrams", "chart": "diagrams"},
    **{"notesslide": "hidden slides", "htm": "pages outside the reading order"},
}
"""Why a part that no reader opened is left out, by a word in its name."""
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    LookupError,
    ValueError,
    EOFError,
    RuntimeError,
    OSError,
)


class Archive:
    """An open ZIP archive that counts what is unpacked from it."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._unpacked = 0
        self.opened: set[str] = set()
        self.names = set(archive.namelist())
        if len(self.names) > MOST_PARTS:
            raise Unreadable(f"The document is over the limit of {MOST_PARTS:,} parts. Split it.")

    def check_size(self, names: list[str]) -> None:
        """Raise `Unreadable` if these parts would unpack to too much. `zipfile` never exceeds a declared size."""
        if self._unpacked + sum(self._archive.getinfo(name).file_size for name in names) > LARGEST_UNPACKED:
            raise Unreadable(f"The document unpacks to over the limit of {LARGEST_UNPACKED // MEGABYTE} MB. Split it.")

    def open(self, name: str) -> IO[bytes]:
        """Open a part, and count its size against the limit."""
        self.check_size([name])
        self.opened.add(name)
        self._unpacked += self._archive.getinfo(name).file_size
        return self._archive.open(name)

    def xml(self, name: str) -> Element:
        """Parse a part as XML."""
        with self.open(name) as part:
            return parse_xml(part)

    def related(self, part: str) -> dict[str, tuple[str, str]]:
        """Return the kind and name of each part that this one of an Office file refers to, by id. "" is the file."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = self.xml(listing) if listing in self.names else ()
        return {
            link.get("Id", ""): (link.get("Type", "").rpartition("/")[2], beside(part, link.get("Target", "")))
            for link in links
        }

    def related_part(self, part: str, kind: str) -> str | None:
        """Return the name of the first part of this kind that a part refers to, if it exists."""
        return next((name for found, name in self.related(part).values() if found == kind and name in self.names), None)


@contextmanager
def open_archive(data: bytes, kind: str, notes: Notes) -> Iterator[Archive]:
    """Open an archive, and afterwards note the text of the parts that were not read.

    Any damage that is met while it is open, such as a missing part, is raised as `Unreadable`.
    """
    if data.startswith(_OLD_OFFICE):
        raise Unreadable(f"The document is encrypted, or is in an old format. Save it as {kind}, without a password.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield (opened := Archive(archive))
        for name, text in archive_texts(data, but=opened.opened):
            notes.leave_out(
                next((why for word, why in _UNREAD_PARTS.items() if word in name.lower()), "properties"), text
            )
    except _DAMAGE:
        raise Unreadable(f"The document is broken, or is no {kind}. Open it and save it again.") from None


def beside(part: str, link: str) -> str:
    """Return the name of the part that a link in another one points to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link))).lstrip("/")


def parse_xml(source: IO[bytes] | IO[str]) -> Element:
    """Return the tree of an XML file, with no namespaces in its tags."""
    depth = 0
    for event, element in ElementTree.iterparse(source, ("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > DEEPEST_NESTING:
            raise Unreadable(f"The document nests over the limit of {DEEPEST_NESTING} levels. Save it as text.")
        if event == "end":
            element.tag = element.tag.rpartition("}")[2]
    root: Element = element
    return root


def attribute(element: Element | None, name: str = "val") -> str:
    """Return an attribute in any namespace, or ""."""
    attributes = {} if element is None else element.attrib
    return next((value for key, value in attributes.items() if key.rpartition("}")[2] == name), "")
