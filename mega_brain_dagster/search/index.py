"""The tantivy index of passages, in `evidence/search`.

It holds the passages that may be quoted. A source is indexed under a version, which is a hash of its passages and of
which chunks are left out, so it is indexed again only when these change. Which sources a reader may see is settled for
each search.
"""

import shutil
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import tantivy
from tantivy import Occur, Query, Searcher

from mega_brain_dagster.core.database import parquet_files
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import checksums, load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.language import LANGUAGE_DATA, Language, guess_language
from mega_brain_dagster.language.terms import passage_terms
from mega_brain_dagster.memory.store import KnowledgeItem
from mega_brain_dagster.passages.cutter import joined_context
from mega_brain_dagster.registry.database import Registry, open_registry

_FORMAT_VERSION = 1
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
        """The key of its chunk or item."""
        return f"{self.source}:{self.place}"

    @property
    def above(self) -> str:
        return joined_context(self.context, self.lead_in)

    @property
    def terms(self) -> str:
        return passage_terms(self.speaker, self.above, self.text, self.language)

    def packed(self) -> bytes:
        return "\0".join(map(str, self)).encode()

    @classmethod
    def unpack(cls, data: bytes) -> "IndexedPassage":
        source, place, start, usefulness, language, *texts = data.decode().split("\0", len(cls._fields) - 1)
        return cls(source, place, int(start), float(usefulness), "pt" if language == "pt" else "en", *texts)


@dataclass(frozen=True, slots=True)
class IndexUpdate:
    added: int
    removed: int
    sources: int
    passages: int
    rebuilt: bool


@dataclass(frozen=True, slots=True)
class IndexState:
    analysis: str = ""
    checksums: dict[str, int] = field(default_factory=dict)
    versions: dict[str, dict[str, str]] = field(default_factory=dict)
    """Those of each segment. Segments never change, so their text is hashed once."""
    removed: int = 0
    """The passages that were deleted since the index was made, and may still take room in it."""
    stamps: dict[str, str] = field(default_factory=dict)
    """Each file's size and time. A reader need not read a whole file for its checksum while these hold."""


@dataclass(frozen=True)
class IndexPart:
    """One index, and what is in it but may not be shown."""

    searcher: Searcher
    hidden: Query | None = None

    def showing(self, query: Query, only: Query | None = None) -> Query:
        clauses = [(Occur.Must, query)]
        clauses += [(Occur.Must, Query.const_score_query(only, 0.0))] if only else []
        clauses += [(Occur.MustNot, self.hidden)] if self.hidden else []
        return Query.boolean_query(clauses)

    def count(self, query: Query) -> int:
        count: int = self.searcher.search(self.showing(query), 1).count  # type: ignore[attr-defined]
        return count

    def count_by_source(self, query: Query) -> dict[str, int]:
        request = {"sources": {"terms": {"field": "source", "size": _MOST_SOURCES}}}
        buckets = self.searcher.aggregate(self.showing(query), request)["sources"]["buckets"]
        return {bucket["key"]: bucket["doc_count"] for bucket in buckets}

    @cached_property
    def size(self) -> int:
        return self.count(Query.all_query())


def any_of(field: str, values: Collection[str]) -> Query:
    return Query.term_set_query(schema(), field, sorted(values))


def item_passage(item: KnowledgeItem) -> IndexedPassage:
    title = (item.title or "").replace("\0", " ") if item.kind == "adr" else ""
    language = guess_language(item.text)
    return IndexedPassage(ITEM_SOURCE, item.id, 0, _ITEM_USEFULNESS, language, "", title, "", item.text)


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder().add_text_field("terms", tokenizer_name="whitespace", index_option="position")
    builder = builder.add_text_field("chunk", tokenizer_name="raw", index_option="basic")
    builder = builder.add_text_field("source", tokenizer_name="raw", index_option="basic", fast=True)
    builder = builder.add_boolean_field("useful", indexed=True)
    return builder.add_bytes_field("passage", stored=True).build()


def state_file(home: Home) -> Path:
    return home.evidence / "search" / _STATE


def vectors_stamp(home: Home) -> Path:
    """Written after each update of the vectors, which tells readers to load them again."""
    return home.evidence / "vectors" / "updated"


def load_state(home: Home) -> IndexState:
    return load_versioned(state_file(home), _FORMAT_VERSION, lambda content: IndexState(**content)) or IndexState()


def open_index(home: Home, state: IndexState) -> tantivy.Index | None:
    """None where it is missing, damaged or made by other code."""
    folder = state_file(home).parent
    if state.analysis != _analysis():
        return None
    with suppress(OSError, ValueError):
        touched = [folder / name for name, stamp in _stamps(folder).items() if state.stamps.get(name) != stamp]
        # A file that is gone was merged away, or else opening fails.
        if all(state.checksums.get(name, found) == found for name, found in checksums(folder, touched).items()):
            return _ready(tantivy.Index.open(str(folder)))
    return None


def index_in_memory(passages: Iterable[IndexedPassage]) -> tantivy.Searcher:
    index = _ready(tantivy.Index(schema()))
    _write(index, ((passage, passage.terms) for passage in passages))
    return index.searcher()


def held_versions(searcher: tantivy.Searcher) -> dict[str, int]:
    """Each version in the index, with the number of its passages."""
    return {name: count for name, count in searcher.terms_with_prefix("source", "", tantivy.Query.all_query()) if count}


def passage_at(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> IndexedPassage:
    return IndexedPassage.unpack(bytes(searcher.doc(address)["passage"][0]))


def segment_versions(registry: Registry, known: Mapping[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    sql = "SELECT source_key::VARCHAR, hex(hash(source_key, bit_xor(hash(p)))) FROM ({}) p GROUP BY source_key"
    with registry.reading_segments():
        return {
            segment: known.get(segment) or dict(registry.connection.sql(sql.format(_passages_sql(path))).fetchall())
            for segment, path in zip(registry.facts.segments, registry.text_files, strict=True)
        }


def indexed_versions(registry: Registry, segments: Segments) -> dict[int, str]:
    """Those of the registry's sources that have anything to quote."""
    texts = {int(key): version for segment in segments.values() for key, version in segment.items()}
    sql = """
        SELECT source_key, coalesce('-' || hex(left_out), '') FROM sources LEFT JOIN (
            SELECT source_id, bit_xor(hash(ordinal)) AS left_out, count(*) AS hidden FROM chunks WHERE NOT quotable
            GROUP BY source_id
        ) USING (source_id)
        WHERE status = 'indexed' AND coalesce(hidden, 0) < chunk_count
    """
    return {key: texts[key] + left_out for key, left_out in registry.connection.sql(sql).fetchall() if key in texts}


def passages_of(registry: Registry, segments: Segments, versions: Versions) -> Iterator[IndexedPassage]:
    """The passages of these sources that may be quoted."""
    return (passage for passage, _ in _read(registry, segments, versions, terms="NULL"))


def _read(
    registry: Registry, segments: Segments, versions: Versions, *, terms: str = "terms"
) -> Iterator[tuple[IndexedPassage, str]]:
    """Each with the terms that its scan stored, which an earlier release may have stemmed in another way."""
    with registry.reading_segments():
        for sql in _quotable_sql(registry, segments, versions, terms):
            result = registry.connection.execute(sql)
            while rows := result.fetchmany(_BATCH):
                for key, ordinal, start, usefulness, language, *texts, stored in rows:
                    language = language or guess_language(texts[-1])
                    yield IndexedPassage(versions[key], str(ordinal), start, usefulness, language, *texts), stored


def _quotable_sql(registry: Registry, segments: Segments, versions: Versions, terms: str) -> Iterator[str]:
    """A query for each segment that holds any of these sources, so that little text is in memory at once."""
    for segment, path in zip(registry.facts.segments, registry.text_files, strict=True):
        if keys := ", ".join(key for key in segments[segment] if int(key) in versions):
            yield f"""
                FROM ({_passages_sql(path, terms)}) ANTI JOIN (
                    SELECT source_key, ordinal FROM chunks JOIN sources USING (source_id)
                    WHERE NOT quotable AND source_key IN ({keys})
                ) USING (source_key, ordinal)
                WHERE source_key IN ({keys})"""


def _passages_sql(text_file: Path, terms: str = "NULL") -> str:
    """Evidence from release 1.0.0 has no passages, so until a run its chunks stand in."""
    chunks, speaker = parquet_files([text_file]), "coalesce(person, label, '')"
    if not text_file.with_name("quotes.parquet").exists():
        return f"""SELECT source_key, ordinal, 0, 0.5::DOUBLE, NULL, {speaker}, coalesce(heading, ''), '', text, NULL
            FROM {chunks} WHERE NOT has_secret"""
    return f"""SELECT source_key, ordinal, start_offset, usefulness, language, {speaker},
            coalesce(context, ''), coalesce(lead_in, ''), text[start_offset + 1 : end_offset], {terms}
        FROM {parquet_files([text_file.with_name("passages.parquet")])} passages
        JOIN {chunks} chunks USING (source_key, ordinal)"""


def update_index(home: Home, progress: Callable[[int, int], None] = lambda done, total: None) -> IndexUpdate:
    """Bring the index up to date with the published registry, whose evidence is current. The caller is the writer.

    `progress` is told how many of the new sources are indexed.
    """
    state, folder = load_state(home), state_file(home).parent
    with open_registry(home, private=True) as registry, open_registry(home, private=False) as team:
        segments = segment_versions(registry, state.versions)
        builds = _versions_by_build(team, registry, segments)
        wanted = {version for _, versions in builds for version in versions.values()}
        index = open_index(home, replace(state, stamps={}))
        if rebuilt := index is None or state.removed > index.searcher().num_docs:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True, exist_ok=True)
            index = _ready(tantivy.Index(schema(), str(folder), reuse=False))
        assert index is not None
        held = held_versions(index.searcher())
        new, gone = wanted - held.keys(), sorted(held.keys() - wanted)
        removed = (0 if rebuilt else state.removed) + sum(held[version] for version in gone)
        if new or gone:
            found = (_read(build, segments, {k: v for k, v in own.items() if v in new}) for build, own in builds)
            _write(index, _counting(chain.from_iterable(found), lambda done: progress(done, len(new))), gone)
    stamps = _stamps(folder)
    saved = IndexState(_analysis(), checksums(folder, map(folder.joinpath, stamps)), segments, removed, stamps)
    save_versioned(state_file(home), _FORMAT_VERSION, asdict(saved))
    return IndexUpdate(len(new), len(gone), len(wanted), index.searcher().num_docs, rebuilt)


def index_is_complete(home: Home) -> bool:
    """Whether the index holds the sources, and as many passages of each, that a fresh one would."""
    expected: Counter[str] = Counter()
    with open_registry(home, private=True) as registry, open_registry(home, private=False) as team:
        segments = segment_versions(registry, {})
        for build, versions in _versions_by_build(team, registry, segments):
            for sql in _quotable_sql(build, segments, versions, "NULL"):
                counts = build.connection.sql(f"SELECT source_key, count(*) FROM ({sql}) GROUP BY ALL").fetchall()
                expected.update({versions[key]: count for key, count in counts})
    index = open_index(home, replace(load_state(home), stamps={}))
    return index is not None and held_versions(index.searcher()) == expected


def _versions_by_build(team: Registry, whole: Registry, segments: Segments) -> list[tuple[Registry, Versions]]:
    """Each version once. The team's build may keep another of two copies, and find fewer repeats in a source."""
    shared = indexed_versions(team, segments)
    own = indexed_versions(whole, segments) if whole.path != team.path else {}
    return [(team, shared), (whole, {key: version for key, version in own.items() if shared.get(key) != version})]


def _counting(
    passages: Iterable[tuple[IndexedPassage, str]], tell: Callable[[int], None]
) -> Iterator[tuple[IndexedPassage, str]]:
    sources: set[str] = set()
    for number, entry in enumerate(passages):
        if not number % _BATCH:
            tell(len(sources))
        sources.add(entry[0].source)
        yield entry


def _write(index: tantivy.Index, passages: Iterable[tuple[IndexedPassage, str]], gone: Collection[str] = ()) -> None:
    """In one commit, so that a kill leaves all of it or none."""
    writer = index.writer(_HEAP, num_threads=1)
    try:
        for version in gone:
            writer.delete_documents_by_term("source", version)
        for passage, terms in passages:
            document = tantivy.Document()
            document.add_text("terms", terms + "_ " * (_FEWEST_TERMS - terms.count(" ")))
            document.add_text("chunk", passage.chunk)
            document.add_text("source", passage.source)
            document.add_boolean("useful", passage.usefulness >= _USEFUL)
            document.add_bytes("passage", passage.packed())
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


def _stamps(folder: Path) -> dict[str, str]:
    """Of the files that never change once they are written."""
    stamps = {}
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix != ".json":
            with suppress(FileNotFoundError):
                status = path.stat()
                stamps[path.name] = f"{status.st_size}:{status.st_mtime_ns}"
    return stamps


@cache
def _analysis() -> str:
    files = [Path(__file__), LANGUAGE_DATA.with_name("terms.py"), LANGUAGE_DATA / "stopwords.yaml"]
    return digest(tantivy.tantivy.__version__, *(file.read_bytes() for file in files))
