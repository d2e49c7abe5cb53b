"""The two small files that say what the inbox held, and which segments hold its evidence."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mega_brain_dagster.foundation.errors import require_format
from mega_brain_dagster.foundation.files import write_file
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.records import InboxFile

_FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Listing:
    """The inbox at one moment."""

    state: str
    """A hash of the names, sizes and times of the inbox and config files, which is cheap to compare."""
    files: Sequence[InboxFile]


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
    content = _load(home.evidence / "inbox.json")
    try:
        return _listing(content)
    except (KeyError, TypeError):
        return None


def save_listing(home: Home, listing: Listing) -> None:
    _save(home.evidence / "inbox.json", _plain(listing))


def load_manifest(home: Home) -> Manifest | None:
    """None where it is missing or damaged, in which case all is extracted again."""
    content = _load(home.evidence / "manifest.json")
    try:
        segments = [Segment(*segment) for segment in content["segments"]]
        return Manifest(content["extractor"], segments, content["listing"] and _listing(content["listing"]))
    except (KeyError, TypeError):
        return None


def save_manifest(home: Home, manifest: Manifest) -> None:
    segments = [(segment.id, segment.keys, segment.size) for segment in manifest.segments]
    listing = manifest.listing and _plain(manifest.listing)
    _save(home.evidence / "manifest.json", {"extractor": manifest.extractor, "segments": segments, "listing": listing})


def _listing(content: dict[str, Any]) -> Listing:
    return Listing(content["state"], [InboxFile(*file) for file in content["files"]])


def _plain(listing: Listing) -> dict[str, Any]:
    return {"state": listing.state, "files": listing.files}


def _load(path: Path) -> dict[str, Any]:
    try:
        content = dict(json.loads(path.read_bytes()))
        require_format(path, content.pop("version"), _FORMAT_VERSION)
        return content if content.pop("checksum") == _checksum(content) else {}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def _save(path: Path, content: dict[str, Any]) -> None:
    write_file(path, json.dumps({"version": _FORMAT_VERSION, "checksum": _checksum(content), **content}))


def _checksum(content: dict[str, Any]) -> int:
    """One changed letter in a key or a path would still be valid JSON."""
    return zlib.crc32(json.dumps(content).encode())
