"""What the reader keeps between requests: the published contents, and the decisions that it is applying."""

import shlex
import threading
from collections.abc import Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mega_brain_dagster.answers.outline import Outline, outline_of
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_error
from mega_brain_dagster.curation.corrections import Decision
from mega_brain_dagster.curation.decisions import Applied, apply_journal, record
from mega_brain_dagster.documents.inventory import DOCUMENT_KINDS, document_files, keys_file
from mega_brain_dagster.documents.library import Contents
from mega_brain_dagster.documents.pages import Pages, ReaderLinks
from mega_brain_dagster.pipeline import journal_is_applied, refuse_newer_formats, require_layers_settled
from mega_brain_dagster.registry.changes import Comparison, changes_since_previous
from mega_brain_dagster.registry.database import Registry, history_is_private, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.gate import sharing_stamp
from mega_brain_dagster.registry.journal import JournalEntry, read_journal
from mega_brain_dagster.registry.lookup import home_language
from mega_brain_dagster.search.search import prepare_for_serving, search

TEMPLATES = Path(__file__).with_name("templates")
_MOST_SUGGESTED = 500


@dataclass(frozen=True, slots=True)
class Published:
    """What the reader has read of the published registry and its documents."""

    contents: Contents
    built_at: str
    hides_private: bool
    speakers: Sequence[str]
    """Those that the filter of a question suggests."""
    folders: Sequence[str]


class Site:
    """A running reader: its home, the contents that it has read, and the decisions that it is applying."""

    def __init__(self, home: Home, *, private: bool) -> None:
        self.home, self.private = home, private
        self.home_option = f" --home {shlex.quote(str(home.root))}"
        self.decided: dict[int, JournalEntry] = {}
        """What was decided through this reader, by id."""
        self.deciding = threading.Lock()
        """Held from drafting a decision to journalling it, so that a double click decides once."""
        self._latest_form: tuple[Mapping[str, str], JournalEntry] | None = None
        self._lock = threading.Lock()
        self._published: tuple[tuple[Hashable, Hashable], Published] | None = None
        self._changes: tuple[Published, Comparison] | None = None
        self._outline: tuple[Row, str, Outline] | None = None
        self._worker = ThreadPoolExecutor(1)
        self._applying: Future[Applied] | None = None

    def registry(self) -> Registry:
        """Open the registry.

        The caller closes it with the request, so that a run can replace the file on any system.
        """
        return open_registry(self.home, private=self.private)

    @property
    def shows_history(self) -> bool:
        """Whether the words of the journal may be shown."""
        return self.private or not history_is_private(self.home)

    def published(self) -> Published | None:
        """Return the published contents, read again if the registry, a document, the config or the inbox changed.

        While a decision is being applied, its own writes do not count: reading them half done would only slow it.
        """
        home = self.home
        if not home.registry.exists():
            return None
        with self._lock:
            given = _stamps(home.config.glob("*.yaml")), self.private or sharing_stamp(home)
            if self.is_applying and self._published and self._published[0][0] == given:
                return self._published[1]
            documents = [
                *(path for _, path in document_files(home)),
                *(keys_file(home, kind) for kind in DOCUMENT_KINDS),
            ]
            stamps = given, _stamps([home.registry, *documents])
            if not self._published or self._published[0] != stamps:
                new = self._read()
                if self._published and self._published[1].contents.sources.keys() - new.contents.sources.keys():
                    self.decided.clear()  # A source may have turned private, and a decision may name what it said.
                self._published = stamps, new
            return self._published[1]

    def changes(self, published: Published) -> Comparison:
        """Return what the latest publish changed. It is worked out once for these contents."""
        if not (known := self._changes) or known[0] is not published:
            known = self._changes = published, changes_since_previous(self.home, private=self.private)
        return known[1]

    def outline(self, registry: Registry, source: Row) -> Outline:
        """Return the outline of one of the published sources. The latest is kept, for the next page of its text."""
        exclusions = Exclusions.of(self.home).digest
        if not (known := self._outline) or known[0] is not source or known[1] != exclusions:
            known = self._outline = source, exclusions, outline_of(registry, source)
        return known[2]

    def pages(self, published: Published | None) -> Pages:
        """Return the renderer of pages over these contents, or of notices alone, in the language of the documents."""
        known = published or (self._published and self._published[1])
        language = known.contents.language if known else home_language(self.home)
        return Pages(published.contents if published else None, ReaderLinks(), TEMPLATES, language)

    def warm_up(self) -> None:
        """Start to fetch the ranking model, and load what the first page and question need. A page tells any fault."""
        with suppress(MegaBrainError, OSError):
            prepare_for_serving(self.home)
            if published := self.published():
                self.changes(published)
                search(self.home, "role", private=self.private, effort=0)

    def just_decided(self, form: Mapping[str, str]) -> JournalEntry | None:
        """Return the journal's last entry if this very form made it, as on the second click of a double click."""
        sent, entry = self._latest_form or (None, None)
        return entry if entry and sent == form and entry.id == len(read_journal(self.home)) else None

    def decide(self, decision: Decision, form: Mapping[str, str]) -> JournalEntry:
        """Journal a decision now, and apply it in the background, so that the user can go on to the next."""
        refuse_newer_formats(self.home)
        require_layers_settled(self.home)
        entry = record(self.home, decision)
        self.decided[entry.id], self._latest_form = entry, (form, entry)
        self._start_applying()
        return entry

    def resume(self) -> None:
        """Start to apply the decisions that an earlier reader or command was stopped in."""
        with suppress(MegaBrainError, OSError), self.deciding:
            # A home that cannot be shown needs a run, which is not the reader's to start.
            if read_journal(self.home) and not journal_is_applied(self.home) and self.published():
                self._start_applying()

    def _start_applying(self) -> None:
        if self._applying:
            self._applying.cancel()
        self._applying = self._worker.submit(self._apply)

    def finish(self) -> None:
        """Wait until what was decided is applied."""
        self._worker.shutdown()

    @property
    def is_applying(self) -> bool:
        return bool(self._applying and not self._applying.done())

    @property
    def failure(self) -> str | None:
        """Why the latest decision could not be applied, or None."""
        if not (applying := self._applying) or not applying.done() or applying.cancelled():
            return None
        if error := applying.exception():
            return describe_error(error)
        return next((event.detail for event in applying.result().events if event.status == "failed"), None)

    def _apply(self) -> Applied:
        try:
            return apply_journal(self.home)
        except Exception as error:
            log_error(self.home, error, during="reader")
            raise

    def _read(self) -> Published:
        with self.registry() as registry:
            contents = Contents.of(registry)
            facts = registry.facts
        paths = (source["path"].split("/")[:-1] for source in contents.sources.values())
        folders = sorted({"/".join(parts[:depth]) for parts in paths if parts for depth in (1, 2)})[:_MOST_SUGGESTED]
        speakers = sorted(list(contents.speakers)[:_MOST_SUGGESTED])
        return Published(contents, facts.built_at, facts.ceiling != "L3", speakers, folders)


def _stamps(paths: Iterable[Path]) -> Hashable:
    stamps = []
    for path in paths:
        with suppress(FileNotFoundError):
            status = path.stat()
            stamps.append((str(path), status.st_ino, status.st_size, status.st_mtime_ns))
    return tuple(stamps)
