"""One published registry, made ready for searching."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mega_brain_dagster.core.database import Row, fetch_rows, literal, parquet_files
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.language.terms import index_terms
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.knowledge_items import items_of
from mega_brain_dagster.search import index
from mega_brain_dagster.search.candidates import IndexPart, any_of

# Keys and citations are put together only for the chunks that a query asks about.
_SEARCHED = """
    CREATE VIEW memory.searched AS
    SELECT version || ':' || ordinal AS key, source_id || ':' || ordinal AS citation, *
    FROM memory.quotable JOIN memory.origins USING (source_key)
"""


@dataclass(frozen=True)
class IndexedSource:
    source_id: str
    kind: str
    path: str
    title: str
    date: str | None
    word_count: int

    @cached_property
    def terms(self) -> str:
        """Those of its title, path and date, in both languages. A handbook seldom repeats whose it is."""
        named = f"{self.title} {self.path} {(self.date or '')[:4]}"
        return f" {index_terms(named, 'en')}{index_terms(named, 'pt')}"


class Published:
    """Copies what it needs and lets go of the registry file, which a run can then replace on any system.

    What the index on disk lacks is indexed in memory, so results agree with the registry however far the index lags.
    """

    def __init__(self, home: Home, *, private: bool) -> None:
        registry = open_registry(home, private=private)
        self._connection = registry.connection
        try:
            self._load(home, registry)
        except Exception as error:
            registry.explain(error)
            raise

    def _load(self, home: Home, registry: Registry) -> None:
        self.exclusions = Exclusions.of(home)
        state = index.load_state(home)
        segments = index.segment_versions(registry, state.versions)
        versions = index.indexed_versions(registry, segments)
        self._copy_tables(versions)
        listed = "SELECT version, source_id, kind, path, title, date, word_count FROM memory.origins"
        self.sources = {version: IndexedSource(*facts) for version, *facts in self._fetch(listed)}
        """By their versions."""
        self.parts: list[IndexPart] = []
        held: set[str] = set()
        if stored := index.open_index(home, state):
            searcher = stored.searcher()
            held = set(index.held_versions(searcher))
            others = held - set(versions.values())
            self.parts.append(IndexPart(searcher, any_of("source", others) if others else None))
        if lacking := {key: version for key, version in versions.items() if version not in held}:
            self.parts.append(IndexPart(index.index_in_memory(index.passages_of(registry, segments, lacking))))
        items = items_of(registry)
        shown = self.keys_of(item.citation for item in items) if items else {}
        self.items = [item for item in items if item.citation in shown and not self.exclusions.cover(item.text)]
        self._text_files = registry.text_files
        self._connection.execute("USE memory; DETACH registry")

    def places(self, citations: Collection[str]) -> dict[str, Row]:
        """All that a quote needs but its text."""
        # A cursor of its own, since hits are placed after the corpus was let go.
        with self._connection.cursor() as cursor:
            rows = fetch_rows(cursor, f"FROM memory.searched WHERE {_among('citation', 'source_id', citations)}")
        return {row["citation"]: row for row in rows}

    def keys_of(self, citations: Iterable[str]) -> dict[str, str]:
        """From the citation of each chunk that may be shown to its key in the index."""
        wanted = _among("citation", "source_id", set(citations))
        return dict(self._fetch(f"SELECT citation, key FROM memory.searched WHERE {wanted}"))

    def spoken_by(self, speakers: Collection[str]) -> dict[str, str]:
        """From the citation of each of their chunks to its key."""
        sql = "SELECT citation, key FROM memory.searched WHERE speaker IN (SELECT unnest(?::VARCHAR[]))"
        return dict(self._fetch(sql, list(speakers)))

    def voices(self, keys: Collection[str]) -> dict[str, tuple[str, bool]]:
        """For each of these chunks that has a speaker, who that is and whether they are the host."""
        sql = f"""SELECT key, speaker, is_host FROM memory.searched
            WHERE speaker NOTNULL AND {_among("key", "version", keys)}"""
        return {key: (speaker, is_host) for key, speaker, is_host in self._fetch(sql)}

    def quotes_on(self, entities: Collection[str]) -> dict[tuple[str, int], tuple[str, float]]:
        """The facet and score of each passage that the registry files under these entities, by its chunk and start."""
        sql = """SELECT version || citation[length(source_id) + 1 :] AS key, start_offset, facet, score
            FROM memory.filed JOIN memory.origins USING (source_id)
            WHERE canonical IN (SELECT unnest(?::VARCHAR[])) ORDER BY score, key, start_offset, facet"""
        return {(key, start): (facet, score) for key, start, facet, score in self._fetch(sql, list(entities))}

    def chunk_texts(self, keys: Collection[str]) -> dict[str, str]:
        sources = "SELECT source_key FROM memory.origins WHERE version IN (SELECT unnest(?::VARCHAR[]))"
        if not (found := self._fetch(sources, list({key.partition(":")[0] for key in keys}))):
            return {}
        sql = f"""SELECT version || ':' || ordinal AS key, text
            FROM {parquet_files(self._text_files)} t JOIN memory.origins USING (source_key)
            WHERE t.source_key IN ({", ".join(str(key) for (key,) in found)})
                AND key IN (SELECT unnest(?::VARCHAR[]))"""
        return dict(self._fetch(sql, list(keys)))

    def vector_keys(self) -> dict[str, str]:
        """From the key of each chunk that may be shown to the hash under which its vector is stored."""
        if not self._text_files:
            return {}
        sql = f"""SELECT s.key, md5(concat_ws(chr(10), nullif(t.heading, ''), t.text))
            FROM {parquet_files(self._text_files)} t JOIN memory.searched s USING (source_key, ordinal)"""
        return dict(self._fetch(sql))

    @cached_property
    def speakers(self) -> list[str]:
        return [name for (name,) in self._fetch("FROM memory.speakers ORDER BY 1")]

    @cached_property
    def names(self) -> Mapping[str, Mapping[str, list[str]]]:
        """For each type and entity, its title and aliases."""
        names: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
        for entity_type, canonical, name in self._fetch("FROM memory.spellings ORDER BY ALL"):
            names[entity_type].setdefault(canonical, []).append(name)
        return names

    def _fetch(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql, parameters).fetchall()

    def _copy_tables(self, versions: index.Versions) -> None:
        self._fetch(f"""
            CREATE TABLE memory.origins AS
            SELECT source_id, source_key, version, path, title, url, kind, date, word_count FROM sources JOIN (
                SELECT unnest({_listed(map(str, versions))})::BIGINT AS source_key,
                    unnest({_listed(versions.values())}) AS version
            ) USING (source_key)
            WHERE status = 'indexed';
            CREATE TABLE memory.quotable AS
            SELECT source_key, ordinal, speaker, speaker_part IS NOT DISTINCT FROM 'host' AS is_host, line, page,
                start_seconds
            FROM chunks JOIN memory.origins USING (source_id) WHERE quotable;
            CREATE TABLE memory.speakers AS SELECT DISTINCT speaker FROM chunks WHERE speaker NOTNULL;
            CREATE TABLE memory.filed AS
            SELECT chunk_id AS citation, source_id, start_offset, canonical, facet, score FROM quotes
            WHERE entity_type <> 'person';
            CREATE TABLE memory.spellings AS
            SELECT entity_type, canonical, title AS name FROM entities UNION FROM aliases;
            {_SEARCHED}
        """)


def _among(column: str, source_column: str, chunks: Collection[str]) -> str:
    """The condition for these keys or citations. Naming their sources spares the chunks of all others."""
    sources = {chunk.rpartition(":")[0] for chunk in chunks}
    return f"{source_column} IN (SELECT unnest({_listed(sources)})) AND {column} IN (SELECT unnest({_listed(chunks)}))"


def _listed(texts: Iterable[str]) -> str:
    """A list of strings as SQL. DuckDB takes far longer to bind a long list than to parse it from JSON."""
    return f"{literal(json.dumps(list(texts)))}::JSON::VARCHAR[]"
