"""Scanning files in batches, in workers, so that one bad file never stops the rest. Parsing and detection share it."""

import socket
import traceback
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import pyarrow as pa

from mega_brain_dagster.core.code import PACKAGE, code_version, library_versions
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_event
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.runs import report_progress
from mega_brain_dagster.evidence.manifest import Kind
from mega_brain_dagster.evidence.segments import SCHEMAS_OF, Evidence, from_bytes, table_of, to_bytes
from mega_brain_dagster.evidence.workers import WorkerLost, Workers, note_risk, open_workers
from mega_brain_dagster.sources import limits
from mega_brain_dagster.sources.reader import Unreadable

_BATCH_BYTES = 500_000
_BATCH_FILES = 200
_FATAL = "Scanning it crashed, ran out of memory or took too long. Split it, or save it as plain text."

Part = tuple[str, Sequence[tuple[object, ...]] | pa.Table]
Rows = Iterable[Part | None]
"""What a task finds in one file: the names of evidence tables, each with rows for it. None ends a stage of the work."""
Task = Callable[[str, Any], Rows]
"""The work on one file, given its key and content. It is sent to workers, so it must be picklable."""
Keep = Callable[[Evidence, list[str]], None]


class Item(NamedTuple):
    """One file's content, as a task takes it."""

    key: str
    content: Any
    size: int


class Failure(NamedTuple):
    """Why a file gave no evidence. It is not stored as evidence, so that the next run tries the file again."""

    key: str
    reason: str
    stack_trace: str = ""


@dataclass(frozen=True, slots=True)
class Scanned:
    """The result of one batch: its tables as Arrow bytes, and the files that failed."""

    streams: dict[str, bytes]
    failures: Sequence[Failure]


def scan_batch(code: str, kind: Kind, task: Task, batch: Sequence[Item]) -> Scanned:
    """Run the task on each file of a batch. This is what a worker runs, and it needs no disk."""
    if code != code_version():
        raise MegaBrainError(
            f"A worker on {socket.gethostname()} runs other code than this run does. It has {PACKAGE} with "
            f"{library_versions()}. Install the same versions everywhere, restart the workers, and run again."
        )
    rows: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
    tables: defaultdict[str, list[pa.Table]] = defaultdict(list)
    found, failures = _run_by_stages(task, batch)
    for name, part in chain.from_iterable(found.values()):
        if isinstance(part, pa.Table):
            tables[name].append(part)
        else:
            rows[name] += part
    evidence = {
        name: pa.concat_tables([table_of(name, rows[name]), *tables[name]]).combine_chunks()
        for name in SCHEMAS_OF[kind]
    }
    return Scanned(to_bytes(evidence), failures)


def _run_by_stages(task: Task, batch: Sequence[Item]) -> tuple[dict[str, list[Part]], list[Failure]]:
    """Take all files through the task, a stage at a time. Return each file's rows by its key, and the failures."""

    def stages(item: Item) -> Iterator[Part | None]:
        yield from task(item.key, item.content)

    found: dict[str, list[Part]] = {item.key: [] for item in batch}
    failures = []
    waiting = deque((item.key, stages(item)) for item in batch)
    while waiting:
        key, parts = waiting.popleft()
        try:
            for part in parts:
                if part is None:
                    waiting.append((key, parts))
                    break
                found[key].append(part)
        except Exception as error:
            failures.append(_failure(key, error))
            del found[key]
    return found, failures


def _failure(key: str, error: Exception) -> Failure:
    """Describe why a file's scan failed, with the stack trace where the cause is unexpected."""
    if isinstance(error, Unreadable):
        return Failure(key, str(error))
    if isinstance(error, MemoryError):
        return Failure(key, "Scanning it ran out of memory. Split it, or run with more memory.")
    reason = f"Scanning it failed ({type(error).__name__}). logs/intelligence.log has the details to report."
    return Failure(key, reason, "".join(traceback.format_exception(error)))


class Scan:
    """One step's work on the files that lack its evidence: how far it is, and which files failed."""

    def __init__(self, home: Home, step: str, kind: Kind, task: Task, files: Sequence[InboxFile]) -> None:
        self.failures: dict[str, str] = {}
        """The reason for each failure, by the key of the file's content."""
        self._home, self._step = home, step
        self._work = partial(scan_batch, code_version(), kind, task)
        self._files, self._size = len(files), sum(file.size for file in files)
        self._done = self._size_done = 0

    def run(self, items: Iterable[Item], keep: Keep) -> None:
        """Scan the items, and hand `keep` each batch's evidence with the keys that it covers."""
        batches = _batches(items)
        # A worker that dies takes the whole pool with it. Its files are then tried alone, to find the one at fault.
        while lost := self._run_together(batches, keep):
            suspects = deque(item for batch in lost for item in batch)
            while suspects:
                self._run_alone(suspects, keep)
        note_risk(self._home, self._step, risky=_FATAL in self.failures.values())

    def marked(self, files: Iterable[InboxFile]) -> list[InboxFile]:
        """Return the files with those that failed marked so, each with its reason."""
        return [
            file._replace(key=None, status="failed", reason=reason)
            if (reason := self.failures.get(file.key or ""))
            else file
            for file in files
        ]

    def _run_together(self, batches: Iterable[list[Item]], keep: Keep) -> list[list[Item]]:
        """Scan batches until there are none, or until a worker is lost. Returns those that are left undone."""
        pending: dict[Future[Scanned], list[Item]] = {}
        unsent: list[list[Item]] = []
        with suppress(WorkerLost), open_workers(self._home, self._step, files=self._files, size=self._size) as workers:
            for batch in batches:
                unsent = [batch]
                pending[self._submit(workers, batch)] = batch
                unsent = []
                self._collect(workers, pending, keep, leave=2 * workers.slots - 1)
            self._collect(workers, pending, keep, leave=0)
        return [*pending.values(), *unsent]

    def _run_alone(self, suspects: deque[Item], keep: Keep) -> None:
        """Scan these files one by one, up to the first that loses the worker."""
        batch: list[Item] = []
        try:
            with open_workers(self._home, self._step, files=1, size=0, isolated=True) as workers:
                self._collect(workers, {self._submit(workers, batch): batch}, keep, leave=0)
                while suspects:
                    batch = [suspects.popleft()]
                    self._collect(workers, {self._submit(workers, batch): batch}, keep, leave=0)
        except WorkerLost:
            if not batch:
                raise MegaBrainError(
                    "The worker processes end before they scan anything, perhaps for lack of memory. "
                    "Free some, or set execution.workers to 1 in config/settings.yaml, and run again."
                ) from None
            self.failures[batch[0].key] = _FATAL

    def _submit(self, workers: Workers, batch: list[Item]) -> Future[Scanned]:
        """Send a batch to a worker, with twice the time of a parser in a child, whose limit must strike first."""
        megabytes = sum(item.size for item in batch) / limits.MEGABYTE
        seconds = 2 * (limits.BASE_SECONDS + limits.SECONDS_PER_MEGABYTE * megabytes)
        return workers.submit(partial(self._work, batch), seconds=seconds)

    def _collect(
        self,
        workers: Workers,
        pending: dict[Future[Scanned], list[Item]],
        keep: Keep,
        *,
        leave: int,
    ) -> None:
        """Take in results until only `leave` batches are under way."""
        while len(pending) > leave:
            share = self._size_done / max(self._size, self._size_done, 1)
            report_progress(self._home, self._step, self._done, self._files, share=share)
            for future in workers.finished(pending):
                scanned = workers.result(future)
                batch = pending.pop(future)
                for key, reason, stack_trace in scanned.failures:
                    self.failures[key] = reason
                    facts = {"code": "UNEXPECTED", "message": reason, "stack_trace": stack_trace}
                    log_event(self._home, "error", level="error", during=self._step, **facts)
                keep(from_bytes(scanned.streams), [item.key for item in batch if item.key not in self.failures])
                self._done += len(batch)
                self._size_done += sum(item.size for item in batch)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += item.size
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
