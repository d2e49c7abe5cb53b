"""Scan each content that has no evidence yet, and keep the segments in order."""

import pickle
import socket
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version

from mega_brain_dagster.core.code import PACKAGE, code_digest
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_event
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.runs import report_progress
from mega_brain_dagster.core.sealed import is_whole
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.evidence.listing import hash_inbox, list_inbox, look_at_inbox
from mega_brain_dagster.evidence.manifest import Listing, Manifest, Segment, load_listing, load_manifest, save_manifest
from mega_brain_dagster.evidence.scan import Scanned, scan_files
from mega_brain_dagster.evidence.segments import (
    Evidence,
    from_bytes,
    read_segment,
    segment_folder,
    size_of,
    write_segment,
)
from mega_brain_dagster.evidence.workers import WorkerLost, Workers, note_risk, open_workers, starting_workers
from mega_brain_dagster.sources import limits
from mega_brain_dagster.sources.inbox import Content, fetch, unfetched

_BATCH_BYTES = 500_000
_BATCH_FILES = 200
_SEGMENT_BYTES = 48_000_000
_MOST_SMALL_SEGMENTS = 8
_MOST_DEAD_SHARE = 0.25
_EXTRACTING = ("core", "sources", "detection", "language", "passages", "evidence/scan.py", "evidence/segments.py")
# Their word lists, patterns or parsers shape the evidence too.
_EXTRACTING_LIBRARIES = (
    "charset-normalizer",
    "cmarkgfm",
    "detect-secrets",
    "lxml",
    "nicknames",
    "pypdfium2",
    "python-dateutil",
    "striprtf",
)
_FATAL = "Scanning it crashed, ran out of memory or took too long. Split it, or save it as plain text."

_Batch = list[tuple[str, Content]]
# Scanning these loads the word lists of both languages.
_FIRST_TEXTS = [
    (text, Content(text.encode(), ".md", None))
    for text in ("Ana Lima: Our closer sets the price of the plan.", "Ana Lima: O closer não define o preço do plano.")
]


@dataclass(frozen=True, slots=True)
class Extraction:
    manifest: Manifest
    extracted: Sequence[str]
    """The paths that were scanned this time."""


@dataclass(frozen=True, slots=True)
class ExtractionPlan:
    to_extract: Sequence[str]
    to_drop: Sequence[str]


def extractor_version(vocabulary: Vocabulary) -> str:
    return digest(extracting_code(), vocabulary.digest)


@cache
def extracting_code() -> str:
    return digest(code_digest(*_EXTRACTING), *map(version, _EXTRACTING_LIBRARIES))


def scan_with(code: str, pickled_vocabulary: bytes, batch: _Batch) -> Scanned:
    """Scan a batch in a worker, after checking that the worker runs the same code as the run."""
    if code != extracting_code():
        libraries = ", ".join(f"{name} {version(name)}" for name in _EXTRACTING_LIBRARIES)
        raise MegaBrainError(
            f"A worker on {socket.gethostname()} runs other code than this run does. It has {PACKAGE} with "
            f"{libraries}. Install the same versions everywhere, restart the workers, and run again."
        )
    return scan_files(pickled_vocabulary, batch)


@contextmanager
def expecting_extraction(home: Home) -> Iterator[None]:
    """Before a first run, have the workers load the detectors while the caller is still starting."""
    with ExitStack() as stack:
        # The run itself reports a fault in the config or the inbox.
        with suppress(MegaBrainError, OSError):
            if not load_manifest(home):
                files = [file for file in look_at_inbox(home) if not file.status]
                task = partial(scan_files, pickle.dumps(load_vocabulary(home)), _FIRST_TEXTS)
                stack.enter_context(starting_workers(home, task, files=len(files), size=sum(f.size for f in files)))
        yield


def current_evidence(home: Home) -> Manifest:
    """The evidence as the latest extraction left it. Where that is unfinished, damaged or outdated, it is made anew."""
    return whole_evidence(home) or extract_evidence(home).manifest


def whole_evidence(home: Home) -> Manifest | None:
    manifest = load_manifest(home)
    if manifest and manifest.listing and len(_usable(home, manifest, load_vocabulary(home))) == len(manifest.segments):
        return manifest
    return None


def extract_evidence(home: Home) -> Extraction:
    """Scan each file of the stored listing that has no evidence yet. The caller holds the writer's lock."""
    listing = load_listing(home) or list_inbox(home)
    vocabulary = load_vocabulary(home)
    earlier = load_manifest(home)
    store = _SegmentWriter(home, extractor_version(vocabulary), _usable(home, earlier, vocabulary) if earlier else [])
    work = _Scan(home, listing, store)
    work.scan(vocabulary)
    files = work.settled()
    store.compact({file.key for file in files if file.key})
    manifest = Manifest(store.extractor, store.segments, Listing(Listing.of(list(work.files.values())).state, files))
    save_manifest(home, manifest)
    log_event(home, "extracted", files=len(files), extracted=len(work.extracted), segments=len(store.segments))
    return Extraction(manifest, sorted(work.extracted))


def has_failed_scans(home: Home) -> bool:
    """Whether a file's scan crashed or timed out, which another try may mend."""
    manifest = load_manifest(home)
    return bool(manifest and manifest.listing and manifest.listing.state != Listing.of(manifest.listing.files).state)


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


class _SegmentWriter:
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


class _Scan:
    """The state of one extraction: which files are left, and how each turned out."""

    def __init__(self, home: Home, listing: Listing, store: _SegmentWriter) -> None:
        self.home = home
        self.store = store
        self.files = {file.path: file for file in listing.files}
        self.claimed = {key for segment in store.segments for key in segment.keys}
        self.todo = [file for file in listing.files if file.key and file.key not in self.claimed]
        self.extracted: list[str] = []
        self.failures: dict[str, str] = {}
        self.done = self.bytes_done = 0
        self.bytes_to_do = sum(file.size for file in self.todo)

    def scan(self, vocabulary: Vocabulary) -> None:
        if not self.todo:
            return
        pickled = pickle.dumps(vocabulary)
        batches = self._batches()
        # A worker that dies takes the whole pool with it. Its files are then tried alone, to find the one at fault.
        while lost := self._run(pickled, batches):
            suspects = deque(file for batch in lost for file in batch)
            while suspects:
                self._run_alone(pickled, suspects)
        note_risk(self.home, risky=_FATAL in self.failures.values())
        self.store.flush()

    def settled(self) -> list[InboxFile]:
        """The files for the manifest. Without stamps, it stays the same when a file is only touched."""
        return [
            file._replace(key=None, status="failed", reason=self.failures[file.key])
            if file.key in self.failures and file.key
            else file
            for file in (file._replace(stamp="") for file in self.files.values())
        ]

    def _batches(self) -> Iterator[_Batch]:
        batch: _Batch = []
        size = 0
        for file in self.todo:
            try:
                content = fetch(self.home.inbox, file.path, file.entry)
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

    def _run(self, pickled: bytes, batches: Iterable[_Batch]) -> list[_Batch]:
        """Scan batches until there are none, or until a worker is lost. Returns those that are left undone."""
        pending: dict[Future[Scanned], _Batch] = {}
        unsent: list[_Batch] = []
        with open_workers(self.home, files=len(self.todo), size=self.bytes_to_do) as workers, suppress(WorkerLost):
            for batch in batches:
                unsent = [batch]
                pending[_submit(workers, pickled, batch)] = batch
                unsent = []
                self._collect(workers, pending, leave=2 * workers.slots - 1)
            self._collect(workers, pending, leave=0)
        return [*pending.values(), *unsent]

    def _run_alone(self, pickled: bytes, suspects: deque[tuple[str, Content]]) -> None:
        """Scan these files one by one, up to the first that loses the worker."""
        with open_workers(self.home, files=1, size=0, isolated=True) as workers:
            try:
                self._collect(workers, {_submit(workers, pickled, []): []}, leave=0)
            except WorkerLost:
                raise MegaBrainError(
                    "The worker processes end before they scan anything, perhaps for lack of memory. "
                    "Free some, or set execution.workers to 1 in config/settings.yaml, and run again."
                ) from None
            try:
                while suspects:
                    batch = [suspects.popleft()]
                    self._collect(workers, {_submit(workers, pickled, batch): batch}, leave=0)
            except WorkerLost:
                self.failures[batch[0][0]] = _FATAL

    def _collect(self, workers: Workers, pending: dict[Future[Scanned], _Batch], *, leave: int) -> None:
        """Store results until only `leave` are in flight."""
        while len(pending) > leave:
            share = self.bytes_done / max(self.bytes_to_do, self.bytes_done, 1)
            report_progress(self.home, "chunks", self.done, len(self.todo), share=share)
            for future in workers.finished(pending):
                self._keep(workers.result(future))
                batch = pending.pop(future)
                self.done += len(batch)
                self.bytes_done += sum(len(content.data) for _, content in batch)

    def _keep(self, scanned: Scanned) -> None:
        for failure in scanned.failures:
            self.failures[failure.key] = failure.reason
            facts = {"code": "UNEXPECTED", "message": failure.reason, "stack_trace": failure.stack_trace}
            log_event(self.home, "error", level="error", during="chunks", **facts)
        if self.store.add(from_bytes(scanned.streams)):
            # So that a killed run goes on from here.
            save_manifest(self.home, Manifest(self.store.extractor, self.store.segments, None))


def _submit(workers: Workers, pickled: bytes, batch: _Batch) -> Future[Scanned]:
    """Send a batch to a worker, with twice the time of a parser in a child, whose limit must strike first."""
    megabytes = sum(len(content.data) for _, content in batch) / limits.MEGABYTE
    seconds = 2 * (limits.BASE_SECONDS + limits.SECONDS_PER_MEGABYTE * megabytes)
    return workers.submit(partial(scan_with, extracting_code(), pickled, batch), seconds=seconds)
