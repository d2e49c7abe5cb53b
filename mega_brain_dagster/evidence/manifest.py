"""The small files that say what the inbox held, and which segments hold its evidence."""

import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from mega_brain_dagster.core.files import load_derived, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.text import digest

Kind = Literal["chunks", "mentions"]
"""The two kinds of segment: what was parsed from files, and what was detected in that."""

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Listing:
    """The inbox at one moment."""

    state: str
    """A hash of the files' paths and contents, as they were read."""
    files: Sequence[InboxFile]

    @classmethod
    def of(cls, files: Sequence[InboxFile]) -> "Listing":
        """Make the listing of these files."""
        facts = [(f.path, f.key, f.status, f.reason, f.target, f.recording) for f in files]
        return cls(digest(json.dumps(facts)), files)


@dataclass(frozen=True, slots=True)
class Segment:
    """One immutable folder of evidence."""

    id: str
    keys: Sequence[str]
    """The file contents whose evidence it holds. A key is in one listed segment only."""
    size: int
    """The bytes of evidence in it, before compression."""
    parent: str = ""
    """For a segment of mentions, the id of the segment of chunks in which they were found."""


@dataclass(frozen=True, slots=True)
class Manifest:
    """The segments of one kind that are in use."""

    extractor: str
    """A hash of the code that made them and, for mentions, of the vocabulary."""
    segments: Sequence[Segment]
    listing: Listing | None = None
    """The inbox that the segments cover; None while they are being made."""
    has_failures: bool = False
    """Whether a file crashed or timed out, which another try may mend."""


def segment_folder(home: Home, segment_id: str = "") -> Path:
    """Return the folder of a segment, or with no id the folder that holds them all."""
    return home.evidence / "segments" / segment_id


def manifest_files(home: Home, kind: Kind) -> Iterator[Path]:
    """Yield a manifest's own file and every file of its segments."""
    yield _manifest_file(home, kind)
    for segment in manifest.segments if (manifest := load_manifest(home, kind)) else ():
        yield from segment_folder(home, segment.id).glob("*")


def load_listing(home: Home) -> Listing | None:
    """Read the listing that was stored last, whose stamps spare reading unchanged files."""
    return _load(home.evidence / "inbox.json", _listing)


def save_listing(home: Home, listing: Listing) -> None:
    """Store a listing for `load_listing`."""
    _save(home.evidence / "inbox.json", {"state": listing.state, "files": listing.files})


def forget_listing(home: Home) -> None:
    """Delete the stored listing, so that every file of the inbox is hashed again."""
    (home.evidence / "inbox.json").unlink(missing_ok=True)


def load_manifest(home: Home, kind: Kind = "chunks") -> Manifest | None:
    """Read a manifest. Returns None if it is missing or damaged, in which case its segments are made again."""
    return _load(_manifest_file(home, kind), _manifest)


def save_manifest(home: Home, kind: Kind, manifest: Manifest) -> None:
    """Store a manifest for `load_manifest`."""
    content = {
        "extractor": manifest.extractor,
        "segments": [(segment.id, segment.keys, segment.size, segment.parent) for segment in manifest.segments],
        "listing": manifest.listing and {"state": manifest.listing.state, "files": manifest.listing.files},
        "has_failures": manifest.has_failures,
    }
    _save(_manifest_file(home, kind), content)


def _manifest_file(home: Home, kind: Kind) -> Path:
    return home.evidence / ("manifest.json" if kind == "chunks" else "mentions.json")


def _listing(content: dict[str, Any]) -> Listing:
    return Listing(content["state"], [InboxFile(*file) for file in content["files"]])


def _manifest(content: dict[str, Any]) -> Manifest:
    segments, listing = [Segment(*segment) for segment in content["segments"]], content["listing"]
    return Manifest(content["extractor"], segments, listing and _listing(listing), content["has_failures"])


def _load(path: Path, parse: Callable[[dict[str, Any]], _T]) -> _T | None:
    return load_derived(path, lambda content: parse(content) if content.pop("checksum") == _checksum(content) else None)


def _save(path: Path, content: dict[str, Any]) -> None:
    save_derived(path, {"checksum": _checksum(content), **content})


def _checksum(content: dict[str, Any]) -> int:
    """Hash a file's content, since one changed letter in a key or a path would still be valid JSON."""
    return zlib.crc32(json.dumps(content).encode())
