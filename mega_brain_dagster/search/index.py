"""The tantivy index of passages, in `evidence/search`.

It holds the passages that may be quoted. A source is indexed under a version, which is a hash of its passages and of
which chunks are left out, so it is indexed again only when these change. Which sources a reader may see is settled for
each search.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import tantivy
from tantivy import Occur, Query, Searcher

from mega_brain_dagster.core.database import literal, parquet_files
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import load_derived, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.sealed import Seal
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.language import Language, guess_language
from mega_brain_dagster.language.terms import index_terms
from mega_brain_dagster.memory.store import KnowledgeItem
from mega_brain_dagster.passages.cutter import joined_context
from mega_brain_dagster.registry.database import Registry, published_builds

_HEAP = 96_000_000
_BATCH = 4096
_MOST_SOURCES = 2000
_STATE = "state.json"
ITEM_SOURCE = "item"
_ITEM_USEFULNESS = 0.6
_USEFUL = 0.38
# tantivy's BM25 favours short texts strongly, and a scrap is seldom the answer. Each is filled up to this many terms.
_FEWEST_TERMS = 25

Versions = Mapping[int, str]
"""From a source's key in the segments to the version of its text."""
Segments = Mapping[str, Mapping[str, str]]
"""For each segment, a hash of the passages of each source in it."""
Entry = tuple[str, str, str, bool, bytes]
"""One passage as it is indexed: its source's version, its chunk's key, its terms, whether it is useful, and the fields
of its `IndexedPassage`, joined by NUL."""


class IndexedPassage(NamedTuple):
    """One passage or knowledge item, as the index stores it."""

    source: str
    """The version of its source, or `ITEM_SOURCE`."""
    place: str
    """The ordinal of its chunk, or the id of the item."""
    start: int
    usefulness: float
    language: Language
    speaker: str
    context: str
    lead_in: str
    text: str

    @property
    def chunk(self) -> str:
        """Return the key of its chunk or item."""
        return f"{self.source}:{self.place}"

    @property
    def above(self) -> str:
        """Return the question or headings above it."""
        return joined_context(self.context, self.lead_in)

    @classmethod
    def unpack(cls, data: bytes) -> "IndexedPassage":
        """Read a passage from the bytes that the index stores."""
        source, place, start, usefulness, language, *texts = data.decode().split("\0", len(cls._fields) - 1)
        return cls(source, place, int(start), float(usefulness), "pt" if language == "pt" else "en", *texts)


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


def item_passage(item: KnowledgeItem) -> IndexedPassage:
    """Return a knowledge item as a passage, so that it is searched like one."""
    title = (item.title or "").replace("\0", " ") if item.kind == "adr" else ""
    language = guess_language(item.text)
    return IndexedPassage(ITEM_SOURCE, item.id, 0, _ITEM_USEFULNESS, language, "", title, "", item.text)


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


def entry_of(passage: IndexedPassage) -> Entry:
    """Return what the index takes for a knowledge item's passage. `_entries_sql` does the same for a source's."""
    terms = index_terms(f"{passage.above} {passage.text}", passage.language)
    filled = terms + "_ " * (_FEWEST_TERMS - terms.count(" "))
    return passage.source, passage.chunk, filled, passage.usefulness >= _USEFUL, "\0".join(map(str, passage)).encode()


def held_versions(searcher: tantivy.Searcher) -> dict[str, int]:
    """Return each source version in the index, with the number of its passages."""
    return {name: count for name, count in searcher.terms_with_prefix("source", "", tantivy.Query.all_query()) if count}


def passage_at(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> IndexedPassage:
    """Read the passage of one search result."""
    return IndexedPassage.unpack(bytes(searcher.doc(address)["passage"][0]))


def segment_versions(registry: Registry, known: Mapping[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """Hash the passages and the text of each source in each segment. A segment in `known` is not read again."""
    sql = """
        SELECT source_key::VARCHAR, hex(hash(source_key, passages, texts))
        FROM (SELECT source_key, bit_xor(hash(p)) AS passages FROM {} p GROUP BY 1)
        JOIN (SELECT source_key, bit_xor(hash(ordinal, text)) AS texts FROM {} GROUP BY 1) USING (source_key)
    """
    with registry.reading_segments():
        return {
            segment: known.get(segment) or dict(registry.connection.sql(sql.format(*tables)).fetchall())
            for segment, *tables in _segment_files(registry)
        }


def indexed_versions(registry: Registry, segments: Segments) -> dict[int, str]:
    """Return the version of each of the registry's sources that has anything to quote, by its key."""
    texts = {int(key): version for segment in segments.values() for key, version in segment.items()}
    sql = """
        SELECT source_key, coalesce('-' || hex(left_out), '') FROM sources LEFT JOIN (
            SELECT source_id, bit_xor(hash(ordinal)) AS left_out, count(*) AS hidden FROM chunks WHERE NOT quotable
            GROUP BY source_id
        ) USING (source_id)
        WHERE status = 'indexed' AND coalesce(hidden, 0) < chunk_count
    """
    return {key: texts[key] + left_out for key, left_out in registry.connection.sql(sql).fetchall() if key in texts}


def entries_of(registry: Registry, segments: Segments, versions: Versions) -> Iterator[Entry]:
    """Yield what the index takes for each passage of these sources that may be quoted."""
    with registry.reading_segments():
        for sql in _entries_sql(registry, segments, versions):
            result = registry.connection.execute(sql)
            while rows := result.fetchmany(_BATCH):
                yield from rows


def _entries_sql(registry: Registry, segments: Segments, versions: Versions) -> Iterator[str]:
    """Yield a query for each segment that holds any of these sources, so that little text is in memory at once.

    DuckDB puts the entries together, since Python would take longer for that than tantivy takes to index them.
    """
    for segment, passages, texts in _segment_files(registry):
        if wanted := {key: versions[key] for key in map(int, segments[segment]) if key in versions}:
            keys = ", ".join(map(str, wanted))
            yield f"""
                SELECT version, version || ':' || ordinal,
                    terms || repeat('_ ', {_FEWEST_TERMS} + 1 - len(string_split(terms, ' '))), usefulness >= {_USEFUL},
                    encode(concat_ws(
                        chr(0), version, ordinal, start_offset, usefulness::DOUBLE, language,
                        speaker, coalesce(context, ''), coalesce(lead_in, ''),
                        substr(text, start_offset + 1, end_offset - start_offset)
                    ))
                FROM {passages} passages JOIN {texts} texts USING (source_key, ordinal)
                JOIN ({versions_sql(wanted)}) USING (source_key) ANTI JOIN (
                    SELECT source_key, ordinal FROM chunks JOIN sources USING (source_id)
                    WHERE NOT quotable AND source_key IN ({keys})
                ) USING (source_key, ordinal)
                WHERE source_key IN ({keys})"""


def versions_sql(versions: Versions) -> str:
    """Return a query whose rows are these pairs of `source_key` and `version`."""
    keys, names = listed_sql(map(str, versions)), listed_sql(versions.values())
    return f"SELECT unnest({keys})::BIGINT AS source_key, unnest({names}) AS version"


def listed_sql(texts: Iterable[str]) -> str:
    """Return a list of strings as SQL. DuckDB takes far longer to bind a long list than to parse it from JSON."""
    return f"{literal(json.dumps(list(texts)))}::JSON::VARCHAR[]"


def _segment_files(registry: Registry) -> Iterator[tuple[str, str, str]]:
    """Yield each segment's id, with its passages and its chunks as tables for SQL."""
    files = zip(registry.facts.mention_segments, registry.passage_files, registry.text_files, strict=True)
    return ((segment, parquet_files([passages]), parquet_files([chunks])) for segment, passages, chunks in files)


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
    while batch := list(islice(entries, _BATCH)):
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
    return digest(tantivy.tantivy.__version__, Path(__file__).read_bytes())
