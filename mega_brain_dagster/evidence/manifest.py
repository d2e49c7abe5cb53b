"""The two small files that say what the inbox held, and which segments hold its evidence."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.text import digest

_FORMAT_VERSION = 1
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Listing:
    """The inbox at one moment."""

    state: str
    """A hash of the files' paths and contents, as they were read."""
    files: Sequence[InboxFile]

    @classmethod
    def of(cls, files: Sequence[InboxFile]) -> "Listing":
        return cls(digest(json.dumps([(file.path, file.key, file.status, file.reason) for file in files])), files)


@dataclass(frozen=True, slots=True)
class Segment:
    id: str
    keys: Sequence[str]
    """The file contents whose evidence it holds. A key is in one listed segment only."""
    size: int
    """The bytes of evidence in it, before compression."""


@dataclass(frozen=True, slots=True)
class Manifest:
    extractor: str
    """A hash of the vocabulary and the extracting code."""
    segments: Sequence[Segment]
    listing: Listing | None
    """The inbox that the segments cover; None while an extraction is under way."""


def load_listing(home: Home) -> Listing | None:
    return _load(home.evidence / "inbox.json", _listing)


def save_listing(home: Home, listing: Listing) -> None:
    _save(home.evidence / "inbox.json", asdict(listing))


def forget_listing(home: Home) -> None:
    (home.evidence / "inbox.json").unlink(missing_ok=True)


def load_manifest(home: Home) -> Manifest | None:
    """None if it is missing or damaged, in which case all is extracted again."""
    return _load(home.evidence / "manifest.json", _manifest)


def save_manifest(home: Home, manifest: Manifest) -> None:
    segments = [(segment.id, segment.keys, segment.size) for segment in manifest.segments]
    listing = manifest.listing and asdict(manifest.listing)
    _save(home.evidence / "manifest.json", {"extractor": manifest.extractor, "segments": segments, "listing": listing})


def _listing(content: dict[str, Any]) -> Listing:
    return Listing(content["state"], [InboxFile(*file) for file in content["files"]])


def _manifest(content: dict[str, Any]) -> Manifest:
    segments = [Segment(*segment) for segment in content["segments"]]
    return Manifest(content["extractor"], segments, content["listing"] and _listing(content["listing"]))


def _load(path: Path, parse: Callable[[dict[str, Any]], _T]) -> _T | None:
    return load_versioned(
        path, _FORMAT_VERSION, lambda content: parse(content) if content.pop("checksum") == _checksum(content) else None
    )


def _save(path: Path, content: dict[str, Any]) -> None:
    save_versioned(path, _FORMAT_VERSION, {"checksum": _checksum(content), **content})


def _checksum(content: dict[str, Any]) -> int:
    """One changed letter in a key or a path would still be valid JSON."""
    return zlib.crc32(json.dumps(content).encode())
