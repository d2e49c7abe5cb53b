"""The tantivy index of passages, in `evidence/search`.

It holds the text of sources, and nothing that the registry decides: what may be shown is settled for each search.
So a source is indexed once, under a version that is a hash of its passages.
"""

import shutil
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tantivy

from mega_brain_dagster.foundation.files import load_versioned, save_versioned
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import digest
from mega_brain_dagster.language import LANGUAGE_DATA, Language
from mega_brain_dagster.language.guessing import guess_language
from mega_brain_dagster.quotes.cutting import joined_context
from mega_brain_dagster.search.terms import index_terms
from mega_brain_dagster.store.database import parquet_files
from mega_brain_dagster.store.items import KnowledgeItem
from mega_brain_dagster.store.registry import Registry, open_registry

_FORMAT_VERSION = 1
_HEAP = 96_000_000
_BATCH = 4096
_STATE = "state.json"
ITEM_SOURCE = "item"
_ITEM_USEFULNESS = 0.6
_USEFUL = 0.38
# tantivy's BM25 favours short texts strongly, and a scrap is seldom the answer. Each is filled up to this many terms.
_FEWEST_TERMS = 25

Versions = Mapping[int, str]
"""From a source's key in the segments to the version of its text."""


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
        # A file that is gone was merged away, or else opening fails.
        if all(state.checksums.get(name, checksum) == checksum for name, checksum in _checksums(folder).items()):
            return _ready(tantivy.Index.open(str(folder)))
    return None


def index_in_memory(passages: Iterable[IndexedPassage]) -> tantivy.Searcher:
    index = _ready(tantivy.Index(schema()))
    _write(index, passages)
    return index.searcher()


def held_versions(searcher: tantivy.Searcher) -> set[str]:
    return {name for name, count in searcher.terms_with_prefix("source", "", tantivy.Query.all_query()) if count}


def passage_at(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> IndexedPassage:
    return IndexedPassage.unpack(bytes(searcher.doc(address)["passage"][0]))


def segment_versions(registry: Registry, known: Mapping[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    sql = "SELECT source_key::VARCHAR, hex(hash(source_key, bit_xor(hash(p)))) FROM ({}) p GROUP BY source_key"
    with registry.reading_segments():
        return {
            segment: known.get(segment) or dict(registry.connection.sql(sql.format(_passages_sql([path]))).fetchall())
            for segment, path in zip(registry.facts.segments, registry.text_files, strict=True)
        }


def indexed_versions(registry: Registry, segments: Mapping[str, Mapping[str, str]]) -> dict[int, str]:
    versions = {int(key): version for segment in segments.values() for key, version in segment.items()}
    keys = registry.column("SELECT source_key FROM sources WHERE status = 'indexed'")
    return {key: versions[key] for key in keys if key in versions}


def passages_of(registry: Registry, versions: Versions) -> Iterator[IndexedPassage]:
    """The passages of these sources."""
    if not versions:
        return
    with registry.reading_segments():
        sql = f"FROM ({_passages_sql(registry.text_files)}) WHERE source_key IN ({', '.join(map(str, versions))})"
        result = registry.connection.execute(sql)
        while rows := result.fetchmany(_BATCH):
            for key, ordinal, start, usefulness, language, *texts in rows:
                language = language or guess_language(texts[-1])
                yield IndexedPassage(versions[key], str(ordinal), start, usefulness, language, *texts)


def _passages_sql(text_files: Collection[Path]) -> str:
    """Evidence from release 1.0.0 has no passages, so until a run its chunks stand in."""
    chunks, speaker = parquet_files(text_files), "coalesce(person, label, '')"
    if not all(path.with_name("quotes.parquet").exists() for path in text_files):
        return f"""SELECT source_key, ordinal, 0, 0.5::DOUBLE, NULL, {speaker}, coalesce(heading, ''), '', text
            FROM {chunks} WHERE NOT has_secret"""
    return f"""SELECT source_key, ordinal, start_offset, usefulness, language, {speaker},
            coalesce(context, ''), coalesce(lead_in, ''), text[start_offset + 1 : end_offset]
        FROM {parquet_files(path.with_name("passages.parquet") for path in text_files)} passages
        JOIN {chunks} chunks USING (source_key, ordinal)"""


def update_index(home: Home) -> IndexUpdate:
    """Bring the index up to date with the published registry. The caller is the home's writer."""
    state, folder = load_state(home), state_file(home).parent
    with open_registry(home, private=True) as registry, open_registry(home, private=False) as team:
        segments = segment_versions(registry, state.versions)
        # Of two copies the team's build keeps the shared one, where the whole build may keep the private one.
        wanted = indexed_versions(team, segments) | indexed_versions(registry, segments)
        index = open_index(home, state)
        if rebuilt := index is None or state.removed > index.searcher().num_docs:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True, exist_ok=True)
            index = _ready(tantivy.Index(schema(), str(folder), reuse=False))
        assert index is not None
        held = held_versions(index.searcher())
        new = {key: version for key, version in wanted.items() if version not in held}
        gone = sorted(held - set(wanted.values()))
        removed = (0 if rebuilt else state.removed) + sum(index.searcher().doc_freq("source", name) for name in gone)
        if new or gone:
            _write(index, passages_of(registry, new), gone)
    checksums = _checksums(folder) if new or gone or rebuilt else state.checksums
    saved = IndexState(_analysis(), checksums, segments, removed)
    save_versioned(state_file(home), _FORMAT_VERSION, asdict(saved))
    return IndexUpdate(len(new), len(gone), len(wanted), index.searcher().num_docs, rebuilt)


def _write(index: tantivy.Index, passages: Iterable[IndexedPassage], gone: Collection[str] = ()) -> None:
    """In one commit, so that a kill leaves all of it or none."""
    writer = index.writer(_HEAP, num_threads=1)
    for version in gone:
        writer.delete_documents_by_term("source", version)
    for passage in passages:
        terms = index_terms(f"{passage.speaker} {passage.above} {passage.text}", passage.language)
        document = tantivy.Document()
        document.add_text("terms", terms + "_ " * (_FEWEST_TERMS - terms.count(" ")))
        document.add_text("chunk", passage.chunk)
        document.add_text("source", passage.source)
        document.add_boolean("useful", passage.usefulness >= _USEFUL)
        document.add_bytes("passage", passage.packed())
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    index.reload()


def _ready(index: tantivy.Index) -> tantivy.Index:
    # The default would leave a thread that watches the folder.
    index.config_reader("manual")
    return index


def _checksums(folder: Path) -> dict[str, int]:
    """Of the files that never change once they are written."""
    checksums = {}
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix != ".json":
            with suppress(FileNotFoundError), path.open("rb") as file:
                checksum = 0
                while block := file.read(1 << 20):
                    checksum = zlib.crc32(block, checksum)
                checksums[path.name] = checksum
    return checksums


@cache
def _analysis() -> str:
    files = [Path(__file__), Path(__file__).with_name("terms.py"), LANGUAGE_DATA / "stopwords.yaml"]
    files.append(LANGUAGE_DATA.with_name("stemming.py"))
    return digest(tantivy.tantivy.__version__, *(file.read_bytes() for file in files))
