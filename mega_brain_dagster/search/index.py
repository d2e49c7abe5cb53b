"""The tantivy index in `evidence/search`.

It holds the text of sources, and nothing that the registry decides: what may be shown is settled for each search.
So a source is indexed once, under a version that is a hash of its text.
"""

import json
import shutil
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tantivy

from mega_brain_dagster.foundation.errors import require_format
from mega_brain_dagster.foundation.files import write_file
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import digest
from mega_brain_dagster.search import stopwords, terms
from mega_brain_dagster.store.database import parquet_files
from mega_brain_dagster.store.items import KnowledgeItem
from mega_brain_dagster.store.registry import Registry, open_registry

_FORMAT_VERSION = 1
_ANALYZER = "terms"
_HEAP = 96_000_000
_BATCH = 4096
_STATE = "state.json"
ITEM_KEY = "item:"

Versions = Mapping[int, str]
"""From a source's key in the segments to the version of its text."""


class Entry(NamedTuple):
    """One text in an index."""

    key: str
    """For a chunk, its source's version, a colon and its ordinal."""
    text: str
    heading: str
    length: int
    """Its words, with those of the heading."""

    @property
    def searched(self) -> str:
        return f"{self.heading}\n{self.text}" if self.heading else self.text


@dataclass(frozen=True, slots=True)
class IndexUpdate:
    added: int
    removed: int
    sources: int
    chunks: int
    rebuilt: bool


@dataclass(frozen=True, slots=True)
class IndexState:
    analysis: str = ""
    checksums: dict[str, int] = field(default_factory=dict)
    versions: dict[str, dict[str, str]] = field(default_factory=dict)
    """Those of each segment. Segments never change, so their text is hashed once."""
    removed: int = 0
    """The chunks that were deleted since the index was made, and may still take room in it."""


def item_entry(item: KnowledgeItem) -> Entry:
    heading = (item.title or "") if item.kind == "adr" else ""
    return Entry(ITEM_KEY + item.id, item.text, heading, len(f"{heading} {item.text}".split()))


def length_sql(table: str) -> str:
    """`Entry.length` from the columns that the segments and the registry both have."""
    return f"({table}.word_count + coalesce(len(string_split({table}.heading, ' ')), 0))"


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder().add_text_field("terms", tokenizer_name=_ANALYZER, index_option="freq")
    for name in ("key", "source"):
        builder = builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    return builder.add_bytes_field("entry", stored=True).build()


def state_file(home: Home) -> Path:
    return home.evidence / "search" / _STATE


def vectors_stamp(home: Home) -> Path:
    """Written after each update of the vectors, which tells readers to load them again."""
    return home.evidence / "vectors" / "updated"


def load_state(home: Home) -> IndexState:
    try:
        content = json.loads(state_file(home).read_bytes())
        require_format(state_file(home), content.pop("version"), _FORMAT_VERSION)
        return IndexState(**content)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return IndexState()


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


def index_in_memory(entries: Iterable[Entry]) -> tantivy.Searcher:
    index = _ready(tantivy.Index(schema()))
    _write(index, entries)
    return index.searcher()


def held_versions(searcher: tantivy.Searcher) -> set[str]:
    return {name for name, count in searcher.terms_with_prefix("source", "", tantivy.Query.all_query()) if count}


def entry_at(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> Entry:
    key, length, heading, text = bytes(searcher.doc(address)["entry"][0]).decode().split("\0", 3)
    return Entry(key, text, heading, int(length))


def segment_versions(registry: Registry, known: Mapping[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    sql = """SELECT source_key::VARCHAR, hex(hash(source_key, bit_xor(hash(ordinal, text, heading, word_count))))
        FROM {} WHERE NOT has_secret GROUP BY source_key ORDER BY 1"""
    with registry.reading_segments():
        return {
            segment: known.get(segment) or dict(registry.connection.sql(sql.format(parquet_files([path]))).fetchall())
            for segment, path in zip(registry.facts.segments, registry.text_files, strict=True)
        }


def indexed_versions(registry: Registry, segments: Mapping[str, Mapping[str, str]]) -> dict[int, str]:
    versions = {int(key): version for segment in segments.values() for key, version in segment.items()}
    keys = registry.column("SELECT source_key FROM sources WHERE status = 'indexed'")
    return {key: versions[key] for key in keys if key in versions}


def entries_of(registry: Registry, versions: Versions) -> Iterator[Entry]:
    """The chunks of these sources, but for those that hold a secret."""
    if not versions:
        return
    with registry.reading_segments():
        result = registry.connection.execute(
            f"""SELECT source_key, ordinal, text, coalesce(heading, ''), {length_sql("c")}
            FROM {parquet_files(registry.text_files)} c
            WHERE NOT has_secret AND source_key IN ({", ".join(map(str, versions))})"""
        )
        while rows := result.fetchmany(_BATCH):
            for key, ordinal, text, heading, length in rows:
                yield Entry(f"{versions[key]}:{ordinal}", text, heading, length)


def update_index(home: Home) -> IndexUpdate:
    """Bring the index up to date with the published registry. The caller is the home's writer."""
    state, folder = load_state(home), state_file(home).parent
    with open_registry(home) as registry, open_registry(home, private=False) as team:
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
            _write(index, entries_of(registry, new), gone, threads=2 if rebuilt else 1)
    checksums = _checksums(folder) if new or gone or rebuilt else state.checksums
    saved = IndexState(_analysis(), checksums, segments, removed)
    write_file(state_file(home), json.dumps({"version": _FORMAT_VERSION, **asdict(saved)}))
    return IndexUpdate(len(new), len(gone), len(wanted), index.searcher().num_docs, rebuilt)


def _write(index: tantivy.Index, entries: Iterable[Entry], gone: Collection[str] = (), *, threads: int = 1) -> None:
    """In one commit, so that a kill leaves all of it or none."""
    writer = index.writer(_HEAP * threads, num_threads=threads)
    for version in gone:
        writer.delete_documents_by_term("source", version)
    for entry in entries:
        document = tantivy.Document()
        document.add_text("terms", terms.prepared(entry.searched))
        document.add_text("key", entry.key)
        document.add_text("source", entry.key.partition(":")[0])
        heading = entry.heading.replace("\0", " ")
        document.add_bytes("entry", f"{entry.key}\0{entry.length}\0{heading}\0{entry.text}".encode())
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    index.reload()


def _ready(index: tantivy.Index) -> tantivy.Index:
    index.register_tokenizer(_ANALYZER, terms.analyzer())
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
    code = (Path(str(file)).read_bytes() for file in (terms.__file__, stopwords.__file__, __file__))
    return digest(tantivy.tantivy.__version__, *code)
