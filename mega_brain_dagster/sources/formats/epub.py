"""EPUB books: the chapters in their reading order."""

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.errors import Unreadable
from mega_brain_dagster.sources.formats.archive import Archive, attribute, beside, open_archive
from mega_brain_dagster.sources.formats.html import html_pieces
from mega_brain_dagster.sources.metadata import describe
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Outline
from mega_brain_dagster.sources.turns import find_turns

_ENCRYPTION = "META-INF/encryption.xml"


def read(data: bytes) -> list[Source]:
    outline, notes = Outline(), Notes()
    pieces = []
    with open_archive(data, "EPUB") as archive:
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
    source = notes.onto(Source(make_chunks(find_turns(pieces, notes)), "epub", title=outline.first))
    return [describe(source, {key: package.findtext(f"metadata/{key}") for key in ("title", "date")})]


def _encrypted(archive: Archive) -> set[str]:
    listed = archive.xml(_ENCRYPTION).iter("CipherReference") if _ENCRYPTION in archive.names else ()
    return {beside("", reference.get("URI", "")) for reference in listed}
