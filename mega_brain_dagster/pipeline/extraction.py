"""The second stage: scan each content that has no evidence yet, and keep the segments in order."""

import pickle
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.log import log_event
from mega_brain_dagster.foundation.records import InboxFile
from mega_brain_dagster.foundation.settings import load_settings
from mega_brain_dagster.foundation.text import digest
from mega_brain_dagster.pipeline.executors import open_executor
from mega_brain_dagster.pipeline.listing import hash_inbox, list_inbox
from mega_brain_dagster.pipeline.runs import report_progress
from mega_brain_dagster.pipeline.scanning import Scanned, scan_files
from mega_brain_dagster.sources.inbox import Content, fetch, unfetched
from mega_brain_dagster.store.manifest import Listing, Manifest, Segment, load_listing, load_manifest, save_manifest
from mega_brain_dagster.store.sealed import is_whole
from mega_brain_dagster.store.segments import Evidence, from_bytes, read_segment, segment_folder, size_of, write_segment

_BATCH_BYTES = 500_000
_BATCH_FILES = 200
_SEGMENT_BYTES = 48_000_000
_MOST_SMALL_SEGMENTS = 8
_MOST_DEAD_SHARE = 0.25
_PACKAGE = Path(__file__).resolve().parent.parent
_EXTRACTING = ("foundation", "sources", "detection", "defaults/language", "pipeline/scanning.py", "store/segments.py")
# Their word lists, patterns or parsers shape the evidence too.
_EXTRACTING_LIBRARIES = ("detect-secrets", "faker", "mimesis", "nicknames", "pypdfium2", "pyspellchecker")


@dataclass(frozen=True, slots=True)
class Extraction:
    manifest: Manifest
    extracted: Sequence[str]
    """The paths that were scanned this time."""


@dataclass(frozen=True, slots=True)
class ExtractionPlan:
    to_extract: Sequence[str]
    to_drop: Sequence[str]


@cache
def code_digest(*parts: str) -> str:
    """A hash of these files and folders of the package, so that no one must remember to raise a version."""
    files = [path for part in parts for path in (_PACKAGE / part, *sorted((_PACKAGE / part).rglob("*")))]
    return digest(*(path.read_bytes() for path in files if path.suffix in (".py", ".sql", ".yaml", ".txt")))


def extractor_version(vocabulary: Vocabulary) -> str:
    return digest(code_digest(*_EXTRACTING), _library_versions(), vocabulary.digest)


@cache
def _library_versions() -> str:
    return " ".join(map(version, _EXTRACTING_LIBRARIES))


def current_evidence(home: Home) -> Manifest:
    """The evidence as the latest extraction left it. Where that is unfinished, damaged or outdated, it is made anew."""
    return whole_evidence(home) or extract_evidence(home).manifest


def whole_evidence(home: Home) -> Manifest | None:
    manifest = load_manifest(home)
    if manifest and manifest.listing and len(_usable(home, manifest, load_vocabulary(home))) == len(manifest.segments):
        return manifest
    return None


def extract_evidence(home: Home) -> Extraction:
    """Give evidence to each file of the stored listing. The caller is the home's writer."""
    listing = load_listing(home) or list_inbox(home)
    vocabulary = load_vocabulary(home)
    earlier = load_manifest(home)
    store = _Store(home, extractor_version(vocabulary), _usable(home, earlier, vocabulary) if earlier else [])
    work = _Work(home, listing, store)
    work.scan(vocabulary)
    files = work.settled()
    store.compact({file.key for file in files if file.key})
    manifest = Manifest(store.extractor, store.segments, replace(listing, files=files))
    save_manifest(home, manifest)
    log_event(home, "extracted", files=len(files), extracted=len(work.extracted), segments=len(store.segments))
    return Extraction(manifest, sorted(work.extracted))


def plan_extraction(home: Home) -> ExtractionPlan:
    """What a run would scan and what it would forget. Nothing is written."""
    files, earlier = hash_inbox(home).files, load_manifest(home)
    known = (
        {key for segment in _usable(home, earlier, load_vocabulary(home)) for key in segment.keys} if earlier else ()
    )
    before = {file.path for file in earlier.listing.files} if earlier and earlier.listing else set()
    return ExtractionPlan(
        [file.path for file in files if file.key and file.key not in known],
        sorted(before - {file.path for file in files}),
    )


def _usable(home: Home, manifest: Manifest, vocabulary: Vocabulary) -> list[Segment]:
    if manifest.extractor != extractor_version(vocabulary):
        return []
    return [segment for segment in manifest.segments if is_whole(segment_folder(home, segment.id))]


class _Store:
    """Gathers evidence into segments of a good size."""

    def __init__(self, home: Home, extractor: str, segments: list[Segment]) -> None:
        self.home = home
        self.extractor = extractor
        self.segments = segments
        self._waiting: list[Evidence] = []
        self._size = 0

    def add(self, evidence: Evidence) -> bool:
        """Returns whether a segment was written."""
        self._waiting.append(evidence)
        self._size += size_of(evidence)
        if full := self._size >= _SEGMENT_BYTES:
            self.flush()
        return full

    def flush(self) -> None:
        if any(table.num_rows for evidence in self._waiting for table in evidence.values()):
            self.segments.append(write_segment(self.home, self._waiting))
        self._waiting, self._size = [], 0

    def compact(self, live: set[str]) -> None:
        """Rewrite the segments in which too much is dead, and the small ones once there are many."""
        small = [segment.id for segment in self.segments if segment.size < _SEGMENT_BYTES / 4]
        crowded = set(small) if len(small) > _MOST_SMALL_SEGMENTS else set()
        for segment in list(self.segments):
            alive = live.intersection(segment.keys)
            if segment.id in crowded or len(alive) < (1 - _MOST_DEAD_SHARE) * len(segment.keys):
                self.segments.remove(segment)
                if alive:
                    self.add(read_segment(self.home, segment, alive))
        self.flush()


_Batch = list[tuple[str, Content]]


class _Work:
    """The files of one extraction, as they turn out when they are read."""

    def __init__(self, home: Home, listing: Listing, store: _Store) -> None:
        self.home = home
        self.store = store
        self.files = {file.path: file for file in listing.files}
        self.claimed = {key for segment in store.segments for key in segment.keys}
        self.todo = [file for file in listing.files if file.key and file.key not in self.claimed]
        self.extracted: list[str] = []
        self.setbacks: dict[str, str] = {}
        self.done = 0

    def scan(self, vocabulary: Vocabulary) -> None:
        if not self.todo:
            return
        pickled = pickle.dumps(vocabulary)
        batches = self._batches()
        # A worker that dies takes the whole pool with it. Its files are then tried alone, to find the one at fault.
        while lost := self._run(pickled, batches):
            suspects = deque([file] for batch in lost for file in batch)
            while fatal := self._run(pickled, (suspects.popleft() for _ in range(len(suspects))), alone=True):
                self.setbacks[fatal[0][0][0]] = "Scanning it ended the worker, perhaps for lack of memory. Split it."
        self.store.flush()

    def settled(self) -> list[InboxFile]:
        return [
            file._replace(key=None, status="failed", reason=self.setbacks[file.key])
            if file.key in self.setbacks and file.key
            else file
            for file in self.files.values()
        ]

    def _batches(self) -> Iterator[_Batch]:
        batch: _Batch = []
        size = 0
        for file in self.todo:
            try:
                content = fetch(self.home.inbox, file.path)
            except OSError as error:
                self.files[file.path] = unfetched(file, error)
                continue
            # The file may have changed since it was listed; what counts is what is scanned.
            key = content.key
            self.files[file.path] = file._replace(key=key)
            if key not in self.claimed:
                self.claimed.add(key)
                self.extracted.append(file.path)
                batch.append((key, content))
                size += len(content.data)
            if size >= _BATCH_BYTES or len(batch) >= _BATCH_FILES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _run(self, pickled: bytes, batches: Iterable[_Batch], *, alone: bool = False) -> list[_Batch]:
        """Scan batches until there are none, or until the pool breaks. Returns those that were lost."""
        settings = load_settings(self.home).execution
        size = sum(file.size for file in self.todo)
        flying: dict[Future[Scanned], _Batch] = {}
        with open_executor(settings, files=len(self.todo), size=size) as (executor, workers):
            for batch in batches:
                try:
                    flying[executor.submit(scan_files, pickled, batch)] = batch
                except BrokenExecutor:
                    return [batch, *flying.values()]
                if not self._land(flying, leave=0 if alone else 2 * workers - 1):
                    return list(flying.values())
            self._land(flying, leave=0)
        return list(flying.values())

    def _land(self, flying: dict[Future[Scanned], _Batch], *, leave: int) -> bool:
        """Store results until only `leave` are in flight. False where a worker has died."""
        while len(flying) > leave:
            report_progress(self.home, "chunks", self.done, len(self.todo))
            for future in wait(flying, timeout=1, return_when=FIRST_COMPLETED).done:
                error = future.exception()
                # Dask's KilledWorker is named, not imported, since Dask is an extra.
                if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":
                    return False
                self._keep(future.result())
                self.done += len(flying.pop(future))
        return True

    def _keep(self, scanned: Scanned) -> None:
        for setback in scanned.setbacks:
            self.setbacks[setback.key] = setback.reason
            facts = {"code": "UNEXPECTED", "message": setback.reason, "stack_trace": setback.stack_trace}
            log_event(self.home, "error", level="error", during="chunks", **facts)
        if self.store.add(from_bytes(scanned.streams)):
            # So that a killed run goes on from here.
            save_manifest(self.home, Manifest(self.store.extractor, self.store.segments, None))
