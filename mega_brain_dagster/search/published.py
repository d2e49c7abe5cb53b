"""A published registry as a search reads it: its sources, its index, and the place and text of each chunk."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import duckdb

from mega_brain_dagster.core.database import Row, fetch_rows, parquet_files
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.language.terms import index_terms
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.knowledge_items import items_of
from mega_brain_dagster.search.entries import (
    Versions,
    entries_of,
    indexed_versions,
    listed_sql,
    segment_versions,
    versions_sql,
)
from mega_brain_dagster.search.index import (
    IndexPart,
    any_of,
    held_versions,
    index_in_memory,
    load_state,
    open_index,
)

LONGEST_PAGE = 1500
"""Words."""
# Keys and citations are put together only for the chunks that a query asks about.
_SEARCHED = """
    CREATE VIEW memory.searched AS
    SELECT version || ':' || ordinal AS key, source_id || ':' || ordinal AS citation, *
    FROM memory.quotable JOIN memory.origins USING (source_key)
"""


@dataclass(frozen=True)
class IndexedSource:
    """What ranking and filters need to know of a source."""

    source_id: str
    kind: str
    path: str
    title: str
    date: str | None
    word_count: int
    version_of: str | None
    """Where it is one of several versions of a text, the id of the newest."""
    version_rank: int | None
    """Its place among those, from 1 for the newest."""

    @property
    def is_page(self) -> bool:
        """Tell whether it is short enough for its title to be the subject of each passage."""
        return self.word_count <= LONGEST_PAGE

    @cached_property
    def terms(self) -> str:
        """Return the terms of its title, path and year, in both languages. A handbook seldom repeats whose it is."""
        named = f"{self.title} {self.path} {(self.date or '')[:4]}"
        return f" {index_terms(named, 'en')}{index_terms(named, 'pt')}"


class Published:
    """A published registry, ready to be searched.

    It copies what it needs and lets go of the file, which a run can then replace on any system.

    What the index on disk lacks is indexed in memory, so results agree with the registry however far the index lags.
    """

    def __init__(self, home: Home, *, private: bool) -> None:
        # The connection stays open as long as the registry is kept.
        self._registry = registry = open_registry(home, private=private)
        self._connection = registry.connection
        try:
            self._load(home, registry)
        except Exception as error:
            registry.explain(error)
            raise

    def _load(self, home: Home, registry: Registry) -> None:
        self.exclusions = Exclusions.of(home)
        state = load_state(home)
        segments = segment_versions(registry, state.versions)
        versions = indexed_versions(registry, segments)
        versions = {key: version for key, version in versions.items() if key not in registry.deleted}
        self._copy_tables(versions, registry.deleted)
        listed = f"SELECT version, {', '.join(field.name for field in fields(IndexedSource))} FROM memory.origins"
        self.sources = {version: IndexedSource(*facts) for version, *facts in self._fetch(listed)}
        """By their versions."""
        self.parts: list[IndexPart] = []
        held: set[str] = set()
        if stored := open_index(home, state):
            searcher = stored.searcher()
            held = set(held_versions(searcher))
            others = held - set(versions.values())
            self.parts.append(IndexPart(searcher, any_of("source", others) if others else None))
        if lacking := {key: version for key, version in versions.items() if version not in held}:
            self.parts.append(IndexPart(index_in_memory(entries_of(registry, segments, lacking))))
        items = items_of(registry)
        shown = self.keys_of(item.citation for item in items) if items else {}
        self.items = [item for item in items if item.citation in shown and not self.exclusions.cover(item.text)]
        self._text_files = registry.text_files
        self._connection.execute("USE memory; DETACH registry")

    def places(self, citations: Collection[str]) -> dict[str, Row]:
        """Return the speaker, source and position of each of these citations."""
        # A cursor of its own, since hits are placed after the corpus was let go.
        with self._connection.cursor() as cursor:
            rows = fetch_rows(cursor, f"FROM memory.searched WHERE {_among('citation', 'source_id', citations)}")
        return {row["citation"]: row for row in rows}

    def keys_of(self, citations: Iterable[str]) -> dict[str, str]:
        """Map these citations to their chunks' keys in the index. One that may not be shown is left out."""
        wanted = _among("citation", "source_id", set(citations))
        return dict(self._fetch(f"SELECT citation, key FROM memory.searched WHERE {wanted}"))

    def spoken_by(self, speakers: Collection[str]) -> dict[str, str]:
        """Map the citation of each chunk of these speakers to its key in the index."""
        sql = "SELECT citation, key FROM memory.searched WHERE list_has_any([speaker, person], ?::VARCHAR[])"
        return dict(self._fetch(sql, list(speakers)))

    def voices(self, keys: Collection[str]) -> dict[str, tuple[str, bool]]:
        """Return, for each of these chunks that has a speaker, who that is and whether they are the host."""
        sql = f"""SELECT key, speaker, is_host FROM memory.searched
            WHERE speaker NOTNULL AND {_among("key", "version", keys)}"""
        return {key: (speaker, is_host) for key, speaker, is_host in self._fetch(sql)}

    def quotes_on(self, entities: Collection[str]) -> dict[tuple[str, int], tuple[str, float]]:
        """Return the facet and score of each passage filed under these entities, by its chunk and start."""
        sql = """SELECT version || citation[length(source_id) + 1 :] AS key, start_offset, facet, score
            FROM memory.filed JOIN memory.origins USING (source_id)
            WHERE canonical IN (SELECT unnest(?::VARCHAR[])) ORDER BY score, key, start_offset, facet"""
        return {(key, start): (facet, score) for key, start, facet, score in self._fetch(sql, list(entities))}

    def chunk_texts(self, keys: Collection[str]) -> dict[str, str]:
        """Read the whole text of these chunks, by their keys."""
        sources = "SELECT source_key FROM memory.origins WHERE version IN (SELECT unnest(?::VARCHAR[]))"
        if not (found := self._fetch(sources, list({key.partition(":")[0] for key in keys}))):
            return {}
        sql = f"""SELECT version || ':' || ordinal AS key, text
            FROM {parquet_files(self._text_files)} t JOIN memory.origins USING (source_key)
            WHERE t.source_key IN ({", ".join(str(key) for (key,) in found)})
                AND key IN (SELECT unnest(?::VARCHAR[]))"""
        return dict(self._fetch(sql, list(keys)))

    def chunks_around(self, citations: Collection[str], reach: int) -> dict[str, dict[int, Chunk]]:
        """Read the quotable chunks within `reach` of these citations, by source id and ordinal."""
        places = [citation.rpartition(":") for citation in citations]
        near = {f"{source}:{int(at) + step}" for source, _, at in places for step in range(-reach, reach + 1)}
        rows, found = self.places(near).values(), defaultdict[str, dict[int, Chunk]](dict)
        if not rows:
            return {}
        wanted = {(row["source_key"], row["ordinal"]): row for row in rows}
        sql = f"""SELECT source_key, ordinal, text, heading FROM {parquet_files(self._text_files)}
            WHERE source_key IN ({", ".join({str(key) for key, _ in wanted})})
                AND source_key || ':' || ordinal IN (SELECT unnest({listed_sql(f"{k}:{at}" for k, at in wanted)}))"""
        # A server may outlive the segments of the registry that it loaded. Its hits then stand without excerpts.
        with self._connection.cursor() as cursor, suppress(duckdb.IOException):
            for key, ordinal, text, heading in cursor.execute(sql).fetchall():
                row = wanted[key, ordinal]
                found[row["source_id"]][ordinal] = Chunk(text, row["speaker"], row["start_seconds"], heading=heading)
        return found

    def vector_keys(self) -> dict[str, str]:
        """Map the key of each chunk that may be shown to the hash under which its vector is stored."""
        if not self._text_files:
            return {}
        sql = f"""SELECT s.key, md5(concat_ws(chr(10), nullif(t.heading, ''), t.text))
            FROM {parquet_files(self._text_files)} t JOIN memory.searched s USING (source_key, ordinal)"""
        return dict(self._fetch(sql))

    @cached_property
    def wordings(self) -> Mapping[str, Sequence[str]]:
        """Map each chunk that the versions of its text word differently to the keys of all of its wordings."""
        if not any(source.version_of for source in self.sources.values()):
            return {}
        revised = self._fetch("SELECT key, revised_by FROM memory.searched WHERE revised_by NOTNULL ORDER BY key")
        keys = self.keys_of(citation for _, citation in revised)
        newer = {key: keys[citation] for key, citation in revised if citation in keys}
        by_newest: dict[str, list[str]] = {}
        for key, newest in newer.items():
            while newest in newer:
                newest = newer[newest]
            by_newest.setdefault(newest, [newest]).append(key)
        return {key: group for group in by_newest.values() for key in group}

    @cached_property
    def speakers(self) -> dict[str, bool]:
        """Return the names of all speakers, sorted, each with whether they host any source."""
        return dict(self._fetch("SELECT name, bool_or(is_host) FROM memory.speakers GROUP BY 1 ORDER BY 1"))

    @cached_property
    def names(self) -> Mapping[str, Mapping[str, list[str]]]:
        """Return the title and aliases of each entity, by type and canonical name."""
        names: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
        for entity_type, canonical, name in self._fetch("FROM memory.spellings ORDER BY ALL"):
            names[entity_type].setdefault(canonical, []).append(name)
        return names

    def _fetch(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql, parameters).fetchall()

    def _copy_tables(self, versions: Versions, deleted: Collection[int]) -> None:
        self._fetch(f"""
            CREATE TABLE memory.origins AS
            SELECT source_id, source_key, version, path, title, url, kind, date, word_count, version_of, version_rank
            FROM sources JOIN ({versions_sql(versions)}) USING (source_key)
            WHERE status = 'indexed';
            CREATE TABLE memory.quotable AS
            SELECT source_key, ordinal, speaker, speaker_part IS NOT DISTINCT FROM 'host' AS is_host, line, page,
                start_seconds, revised_by, person
            FROM chunks JOIN memory.origins USING (source_id) WHERE quotable;
            CREATE TABLE memory.speakers AS
            SELECT unnest([speaker, coalesce(person, speaker)]) AS name,
                bool_or(speaker_part IS NOT DISTINCT FROM 'host') AS is_host
            FROM chunks ANTI JOIN (FROM sources WHERE list_contains({sorted(deleted)}, source_key)) USING (source_id)
            WHERE speaker NOTNULL GROUP BY speaker, person;
            CREATE TABLE memory.filed AS
            SELECT chunk_id AS citation, source_id, start_offset, canonical, facet, score FROM quotes
            WHERE entity_type <> 'person';
            CREATE TABLE memory.spellings AS
            SELECT entity_type, canonical, title AS name FROM entities UNION FROM aliases;
            {_SEARCHED}
        """)


def _among(column: str, source_column: str, chunks: Collection[str]) -> str:
    """Return an SQL condition for these keys or citations. It names their sources too, so that others are skipped."""
    sources = {chunk.rpartition(":")[0] for chunk in chunks}
    return f"""{source_column} IN (SELECT unnest({listed_sql(sources)}))
        AND {column} IN (SELECT unnest({listed_sql(chunks)}))"""
