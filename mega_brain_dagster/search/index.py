"""The tantivy index of passages and insights, in `evidence/search`.

Which of its sources a reader may see is settled for each search.
"""

import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path

import tantivy
from tantivy import Occur, Query, Searcher

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import load_derived, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.sealed import Seal
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.registry.database import Registry, published_builds
from mega_brain_dagster.search.entries import (
    BATCH,
    Entry,
    IndexedPassage,
    Segments,
    Versions,
    entries_of,
    indexed_versions,
    segment_versions,
)

_HEAP = 96_000_000
_MOST_SOURCES = 2000
_STATE = "state.json"


@dataclass(frozen=True, slots=True)
class IndexUpdate:
    """What an update of the index did, in sources, and what the index then holds."""

    added: int
    removed: int
    sources: int
    passages: int
    rebuilt: bool


@dataclass(frozen=True, slots=True)
class IndexState:
    """What `state.json` says of the stored index."""

    analysis: str = ""
    seal: Seal = field(default_factory=lambda: Seal({}, {}))
    versions: dict[str, dict[str, str]] = field(default_factory=dict)
    """Those of each segment. Segments never change, so their text is hashed once."""
    removed: int = 0
    """The passages that were deleted since the index was made, and may still take room in it."""


@dataclass(frozen=True)
class IndexPart:
    """One index, and what is in it but may not be shown."""

    searcher: Searcher
    hidden: Query | None = None

    def showing(self, query: Query, only: Query | None = None) -> Query:
        """Narrow a query to what may be shown, and to what the filter `only` lets through."""
        clauses = [(Occur.Must, query)]
        clauses += [(Occur.Must, Query.const_score_query(only, 0.0))] if only else []
        clauses += [(Occur.MustNot, self.hidden)] if self.hidden else []
        return Query.boolean_query(clauses)

    def count(self, query: Query) -> int:
        """Count the visible passages that match."""
        count: int = self.searcher.search(self.showing(query), 1).count  # type: ignore[attr-defined]
        return count

    def count_by_source(self, query: Query) -> dict[str, int]:
        """Count the visible passages that match, for each of the sources that have most."""
        request = {"sources": {"terms": {"field": "source", "size": _MOST_SOURCES}}}
        buckets = self.searcher.aggregate(self.showing(query), request)["sources"]["buckets"]
        return {bucket["key"]: bucket["doc_count"] for bucket in buckets}

    @cached_property
    def size(self) -> int:
        """Count all visible passages."""
        return self.count(Query.all_query())


def any_of(field: str, values: Collection[str]) -> Query:
    """Return a query for the passages whose field has one of these values."""
    return Query.term_set_query(schema(), field, sorted(values))


@cache
def schema() -> tantivy.Schema:
    """Return the fields of the index."""
    builder = tantivy.SchemaBuilder().add_text_field("terms", tokenizer_name="whitespace", index_option="position")
    builder = builder.add_text_field("chunk", tokenizer_name="raw", index_option="basic")
    builder = builder.add_text_field("source", tokenizer_name="raw", index_option="basic", fast=True)
    builder = builder.add_boolean_field("useful", indexed=True)
    return builder.add_bytes_field("passage", stored=True).build()


def state_file(home: Home) -> Path:
    """Return the path of the index's state, which lies in its folder."""
    return home.evidence / "search" / _STATE


def vectors_stamp(home: Home) -> Path:
    """Return the file that is written after each update of the vectors, so that readers load them again."""
    return home.evidence / "vectors" / "updated"


def load_state(home: Home) -> IndexState:
    """Read the stored index's state. Return an empty one if it is missing or damaged."""
    stored = load_derived(state_file(home), lambda content: IndexState(seal=Seal(**content.pop("seal")), **content))
    return stored or IndexState()


def open_index(home: Home, state: IndexState) -> tantivy.Index | None:
    """Open the stored index. Return None if it is missing, damaged or made by other code."""
    folder = state_file(home).parent
    if state.analysis != _analysis():
        return None
    with suppress(OSError, ValueError):
        found = _seal(folder, state.seal).checksums
        # A file that is gone was merged away, or else opening fails.
        if all(state.seal.checksums.get(name, crc) == crc for name, crc in found.items()):
            return _ready(tantivy.Index.open(str(folder))) if _may_lock(folder) else _open_elsewhere(folder)
    return None


def _may_lock(folder: Path) -> bool:
    """Return whether tantivy can write its lock file there, which it does even to read."""
    lock = folder / ".tantivy-meta.lock"
    return os.access(lock if lock.exists() else folder, os.W_OK)


def _open_elsewhere(folder: Path) -> tantivy.Index:
    """Open a read-only index through links in a temporary folder. Its files stay mapped once that is gone."""
    with tempfile.TemporaryDirectory(prefix="mega-brain-", ignore_cleanup_errors=True) as links:
        for path in folder.glob("[!.]*"):
            Path(links, path.name).symlink_to(path)
        return _ready(tantivy.Index.open(links))


def index_in_memory(entries: Iterable[Entry]) -> tantivy.Searcher:
    """Index these entries without touching the disk."""
    index = _ready(tantivy.Index(schema()))
    _write(index, entries)
    return index.searcher()


def held_versions(searcher: tantivy.Searcher) -> dict[str, int]:
    """Return each source version in the index, with the number of its passages."""
    return {name: count for name, count in searcher.terms_with_prefix("source", "", tantivy.Query.all_query()) if count}


def passage_at(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> IndexedPassage:
    """Read the passage of one search result."""
    return IndexedPassage.unpack(bytes(searcher.doc(address)["passage"][0]))


def update_index(home: Home, progress: Callable[[int, int], None] = lambda done, total: None) -> IndexUpdate:
    """Bring the index up to date with the published registry, whose evidence is current. The caller is the writer.

    `progress` is told how many of the new sources are indexed.
    """
    state, folder = load_state(home), state_file(home).parent
    with published_builds(home) as registries:
        segments = segment_versions(registries[-1], state.versions)
        builds = _versions_by_build(registries, segments)
        wanted = {version for _, versions in builds for version in versions.values()}
        index = open_index(home, state)
        if rebuilt := index is None or state.removed > index.searcher().num_docs:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True, exist_ok=True)
            index = _ready(tantivy.Index(schema(), str(folder), reuse=False))
        assert index is not None
        held = held_versions(index.searcher())
        new, gone = wanted - held.keys(), sorted(held.keys() - wanted)
        removed = (0 if rebuilt else state.removed) + sum(held[version] for version in gone)
        if new or gone:
            found = (entries_of(build, segments, {k: v for k, v in own.items() if v in new}) for build, own in builds)
            _write(index, _with_progress(chain.from_iterable(found), lambda done: progress(done, len(new))), gone)
    save_derived(state_file(home), asdict(IndexState(_analysis(), _seal(folder, state.seal), segments, removed)))
    return IndexUpdate(len(new), len(gone), len(wanted), index.searcher().num_docs, rebuilt)


def _versions_by_build(registries: Sequence[Registry], segments: Segments) -> list[tuple[Registry, Versions]]:
    """Pair each build with the versions that no build before it has.

    The team's build may keep another of two copies, and find fewer repeats in a source.
    """
    paired, seen = list[tuple[Registry, Versions]](), set[str]()
    for registry in registries:
        versions = {
            key: version for key, version in indexed_versions(registry, segments).items() if version not in seen
        }
        paired.append((registry, versions))
        seen.update(versions.values())
    return paired


def _with_progress(entries: Iterator[Entry], tell: Callable[[int], None]) -> Iterator[Entry]:
    """Pass the entries on, and after each batch tell how many sources were seen."""
    sources: set[str] = set()
    while batch := list(islice(entries, BATCH)):
        tell(len(sources))
        sources.update(entry[0] for entry in batch)
        yield from batch


def _write(index: tantivy.Index, entries: Iterable[Entry], gone: Collection[str] = ()) -> None:
    """Add entries and delete the versions in `gone`, in one commit, so that a kill leaves all of it or none."""
    writer = index.writer(_HEAP, num_threads=1)
    try:
        for version in gone:
            writer.delete_documents_by_term("source", version)
        for source, chunk, terms, is_useful, packed in entries:
            document = tantivy.Document()
            document.add_text("terms", terms)
            document.add_text("chunk", chunk)
            document.add_text("source", source)
            if is_useful:
                document.add_boolean("useful", True)
            document.add_bytes("passage", packed)
            writer.add_document(document)
        writer.commit()
    finally:
        # This also gives up the index's lock, which a cancelled run would keep for as long as its error lives.
        try:
            writer.wait_merging_threads()
        except ValueError as error:
            # tantivy does not say why a thread of its own failed.
            raise MegaBrainError(
                "The search index could not be written. Free some space if the disk is full, then try again."
            ) from error
    index.reload()


def _ready(index: tantivy.Index) -> tantivy.Index:
    # The default would leave a thread that watches the folder.
    index.config_reader("manual")
    return index


def _seal(folder: Path, earlier: Seal) -> Seal:
    """Seal the index's files that never change once they are written."""
    return Seal.of(folder, (path for path in folder.glob("[!.]*") if path.suffix != ".json"), earlier)


@cache
def _analysis() -> str:
    """Hash the code that lays the index out. The terms come from the evidence, and are part of each version."""
    code = (Path(__file__).with_name(f"{module}.py").read_bytes() for module in ("index", "entries", "insights"))
    return digest(tantivy.tantivy.__version__, *code)
