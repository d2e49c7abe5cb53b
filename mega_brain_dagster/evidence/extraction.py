"""Evidence kept in step with the inbox: each content is parsed once, and searched once for a vocabulary."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import itemgetter

import pyarrow as pa

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_event
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.sealed import is_whole
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.evidence.chunks import parse_file
from mega_brain_dagster.evidence.listing import hash_inbox, look_at_inbox
from mega_brain_dagster.evidence.manifest import (
    Kind,
    Listing,
    Manifest,
    Segment,
    load_manifest,
    save_manifest,
    segment_folder,
)
from mega_brain_dagster.evidence.mentions import detect_in_file, parsed_sources
from mega_brain_dagster.evidence.recordings import recordings_to_try
from mega_brain_dagster.evidence.scan import Item, Scan
from mega_brain_dagster.evidence.segments import Evidence, read_segment, read_table, rows_with, size_of, write_segment
from mega_brain_dagster.evidence.workers import start_workers, stop_workers
from mega_brain_dagster.sources.inbox import fetch_listed, unfetched
from mega_brain_dagster.sources.recordings import is_recording

_SEGMENT_BYTES = 32_000_000
_MOST_SMALL_SEGMENTS = 8
_MOST_DEAD_SHARE = 0.25


def parse_inbox(home: Home, listing: Listing) -> tuple[Listing, list[str]]:
    """Parse each listed content that has no chunks yet. The caller holds the writer's lock.

    Returns the inbox as it was read, since a file may change after it is listed, and the paths that were parsed.
    """
    store = _ChunkStore(home)
    files, parsed = {file.path: file for file in listing.files}, []
    claimed = {key for segment in store.segments for key in segment.keys}
    todo = [file for file in listing.files if file.key and file.key not in claimed]

    def contents() -> Iterator[Item]:
        for file in todo:
            try:
                content = fetch_listed(home, file)
            except OSError as error:
                files[file.path] = unfetched(file, error)
                continue
            key = content.key
            files[file.path] = file._replace(key=key)
            if key not in claimed:
                claimed.add(key)
                parsed.append(file.path)
                yield Item(key, content, len(content.data))

    scan = Scan(home, "chunks", "chunks", parse_file, todo)
    if todo:
        scan.run(contents(), store.add)
    # Without stamps, the manifest stays the same when a file is only touched.
    as_read = Listing.of([file._replace(stamp="") for file in files.values()])
    settled = Listing(as_read.state, scan.marked(as_read.files))
    store.compact({file.key for file in settled.files if file.key})
    save_manifest(home, "chunks", Manifest(code_version(), store.segments, settled, bool(scan.failures)))
    log_event(home, "extracted", files=len(files), extracted=len(parsed), segments=len(store.segments))
    return as_read, sorted(parsed)


def detect_mentions(home: Home, vocabulary: Vocabulary) -> list[str]:
    """Search each parsed content that this vocabulary has not searched yet. Returns the paths that were searched.

    Each segment of chunks gets one segment of mentions, which takes over what earlier ones found in its sources.
    """
    parsed, version = load_manifest(home), _detector_version(vocabulary)
    if not parsed or not parsed.listing:
        raise MegaBrainError(f"The chunks in {home.evidence} are missing. Run `mega-brain run` again.")
    earlier = _usable(home, "mentions", version)
    known = {key for segment in earlier for key in segment.keys}
    todo = {file.key: file for file in reversed(parsed.listing.files) if file.key and file.key not in known}
    task = partial(detect_in_file, vocabulary)
    scan, segments = Scan(home, "detected_roles", "mentions", task, list(todo.values())), list[Segment]()
    for chunks in parsed.segments:
        segments.append(_detect_in_segment(home, chunks, earlier, scan, todo))
        if segments[-1] not in earlier:
            # So that a killed run goes on from here.
            waiting = [old for old in earlier if old.parent not in {new.parent for new in segments}]
            save_manifest(home, "mentions", Manifest(version, [*segments, *waiting]))
    stop_workers()
    listing = Listing(parsed.listing.state, scan.marked(parsed.listing.files))
    save_manifest(home, "mentions", Manifest(version, segments, listing, bool(scan.failures)))
    return sorted(file.path for file in todo.values())


def whole_evidence(home: Home, vocabulary: Vocabulary) -> Manifest | None:
    """Return the manifest of mentions, if all its evidence is finished, undamaged and of this code and vocabulary."""
    manifest = load_manifest(home, "mentions")
    if not manifest or not manifest.listing or manifest.extractor != _detector_version(vocabulary):
        return None
    folders = (segment_folder(home, name) for segment in manifest.segments for name in (segment.id, segment.parent))
    return manifest if all(map(is_whole, folders)) else None


def plan_extraction(home: Home) -> tuple[list[str], list[str]]:
    """Return the paths that a run would scan, and those that it would forget. Nothing is written."""
    listing, earlier = hash_inbox(home), load_manifest(home)
    files = listing.files
    parsed = {key for segment in _usable(home, "chunks", code_version()) for key in segment.keys}
    searched = _usable(home, "mentions", _detector_version(load_vocabulary(home)))
    known = parsed.intersection(key for segment in searched for key in segment.keys)
    before = {file.path for file in earlier.listing.files} if earlier and earlier.listing else set()
    to_scan = [file.path for file in files if file.key and file.key not in known]
    to_scan += [file.path for file in recordings_to_try(home, listing)]
    return to_scan, sorted(before - {file.path for file in files})


def prepare_workers(home: Home) -> None:
    """Before a first run, start the workers, so that they load their code while the caller is still starting."""
    # The run itself reports a fault in the config or the inbox.
    with suppress(MegaBrainError, OSError):
        if not load_manifest(home):
            files = [file for file in look_at_inbox(home) if not (file.status or is_recording(file.path))]
            start_workers(home, _warm_up, files=len(files), size=sum(file.size for file in files))


def _warm_up() -> None:
    """Have a worker import this module, and with it the readers and detectors, and hash its code."""
    code_version()


def _detector_version(vocabulary: Vocabulary) -> str:
    return digest(code_version(), vocabulary.digest)


def _usable(home: Home, kind: Kind, extractor: str) -> list[Segment]:
    """Return the stored segments that are undamaged, if this extractor made them."""
    manifest = load_manifest(home, kind)
    segments = manifest.segments if manifest and manifest.extractor == extractor else ()
    return [segment for segment in segments if is_whole(segment_folder(home, segment.id))]


def _detect_in_segment(
    home: Home, chunks: Segment, earlier: Sequence[Segment], scan: Scan, todo: dict[str, InboxFile]
) -> Segment:
    """Return the segment of mentions for a segment of chunks. It is an earlier one where that lacks nothing."""
    own = next((segment for segment in earlier if segment.parent == chunks.id), None)
    new = todo.keys() & set(chunks.keys)
    known = set(chunks.keys).intersection(key for segment in earlier for key in segment.keys)
    if own and not new and known <= set(own.keys):
        return own
    sources = read_table(home, chunks, "sources")
    parts: list[Evidence] = []
    keys: set[str] = set()

    def keep(evidence: Evidence, scanned: list[str]) -> None:
        parts.append(evidence)
        keys.update(scanned)

    if new:
        wanted = rows_with(sources, "key", new)
        scan.run(_parsed_files(home, chunks, wanted, todo), keep)
        keys |= new - set(wanted["key"].to_pylist())  # A file that was refused has nothing to search.
    if own and not keys and known <= set(own.keys):
        return own
    for segment in earlier:
        if held := known.intersection(segment.keys) - keys:
            keep(read_segment(home, "mentions", segment, rows_with(sources, "key", held)), list(held))
    return write_segment(home, "mentions", parts, keys, parent=chunks.id)


def _parsed_files(home: Home, segment: Segment, sources: pa.Table, files: dict[str, InboxFile]) -> Iterator[Item]:
    chunks = rows_with(read_table(home, segment, "chunks"), "source_key", sources["source_key"].to_pylist())
    for key, parts in groupby(parsed_sources(sources, chunks), itemgetter(0)):
        found = [source for _, source in parts]
        letters = sum(len(chunk.text) for part in found for chunk in part.source.chunks)
        yield Item(key, found, max(letters, files[key].size))


class _ChunkStore:
    """Gathers what is parsed into segments of a good size."""

    def __init__(self, home: Home) -> None:
        self.segments = _usable(home, "chunks", code_version())
        self._home = home
        self._waiting: list[Evidence] = []
        self._keys: list[str] = []

    def add(self, evidence: Evidence, keys: list[str]) -> None:
        """Take the evidence of these contents, and write a segment once there is enough."""
        self._waiting.append(evidence)
        self._keys += keys
        if sum(map(size_of, self._waiting)) >= _SEGMENT_BYTES:
            self._flush()
            # So that a killed run goes on from here.
            save_manifest(self._home, "chunks", Manifest(code_version(), self.segments))

    def compact(self, live: set[str]) -> None:
        """Write what waits, and rewrite the segments that are largely dead, and the small ones once they are many."""
        self._flush()
        small = [segment.id for segment in self.segments if segment.size < _SEGMENT_BYTES / 4]
        crowded = set(small) if len(small) > _MOST_SMALL_SEGMENTS else set()
        for segment in list(self.segments):
            alive = live.intersection(segment.keys)
            if segment.id in crowded or len(alive) < (1 - _MOST_DEAD_SHARE) * len(segment.keys):
                self.segments.remove(segment)
                if alive:
                    sources, refusals = (
                        rows_with(read_table(self._home, segment, name), "key", alive)
                        for name in ("sources", "refusals")
                    )
                    self.add(read_segment(self._home, "chunks", segment, sources) | {"refusals": refusals}, list(alive))
        self._flush()

    def _flush(self) -> None:
        if self._keys:
            self.segments.append(write_segment(self._home, "chunks", self._waiting, self._keys))
        self._waiting, self._keys = [], []
