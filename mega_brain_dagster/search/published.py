"""One published registry, made ready for searching."""

from collections.abc import Collection, Iterable
from functools import cached_property

from tantivy import Occur, Query

from mega_brain_dagster.build.knowledge_items import items_of
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import fold
from mega_brain_dagster.search import index
from mega_brain_dagster.search.exclusions import Exclusions
from mega_brain_dagster.search.ranking import Part, any_of
from mega_brain_dagster.store.database import Row, fetch_rows, literal, parquet_files
from mega_brain_dagster.store.registry import Registry, open_registry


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
        self.exclusions = Exclusions(home)
        state = index.load_state(home)
        versions = index.indexed_versions(registry, index.segment_versions(registry, state.versions))
        self._copy_chunks(registry, versions)
        origins = self._connection.execute("SELECT version, source_id, kind FROM memory.origins").fetchall()
        self.origins: dict[str, tuple[str, str]] = {version: (source_id, kind) for version, source_id, kind in origins}
        """The id and the kind of each source, by its version."""
        hidden = any_of("key", registry.column("SELECT key FROM memory.searched WHERE NOT shown"))
        self.parts: list[Part] = []
        held: set[str] = set()
        if stored := index.open_index(home, state):
            searcher = stored.searcher()
            held = index.held_versions(searcher)
            others = any_of("source", held - set(versions.values()))
            self.parts.append(Part(searcher, Query.boolean_query([(Occur.Should, hidden), (Occur.Should, others)])))
        if lacking := {key: version for key, version in versions.items() if version not in held}:
            self.parts.append(Part(index.index_in_memory(index.entries_of(registry, lacking)), hidden))
        totals = "SELECT count(*), coalesce(sum(length), 0) FROM memory.searched WHERE shown"
        self.size, self.length = self._connection.execute(totals).fetchall()[0]
        items = items_of(registry)
        shown = self.keys_of(item.citation for item in items) if items else {}
        self.items = [item for item in items if item.citation in shown and not self.exclusions.cover(item.text)]
        self.text_files = registry.text_files
        self._connection.execute("USE memory; DETACH registry")

    def places(self, citations: Iterable[str]) -> dict[str, Row]:
        """All that a quote needs but its text."""
        if not (listed := ", ".join(map(literal, citations))):
            return {}
        sql = f"FROM memory.searched JOIN memory.origins USING (source_id) WHERE citation IN ({listed})"
        return {row["citation"]: row for row in fetch_rows(self._connection, sql)}

    def keys_of(self, citations: Iterable[str]) -> dict[str, str]:
        sql = "SELECT citation, key FROM memory.searched WHERE shown AND citation IN (SELECT unnest(?::VARCHAR[]))"
        return dict(self._connection.execute(sql, [list(citations)]).fetchall())

    def spoken_by(self, speaker: str) -> dict[str, str]:
        """From citations to keys."""
        sql = "SELECT citation, key FROM memory.searched WHERE shown AND speaker IN (SELECT unnest(?::VARCHAR[]))"
        names = [name for name in self._speakers if fold(name) == fold(speaker)]
        return dict(self._connection.execute(sql, [names]).fetchall())

    def text_keys(self) -> dict[str, str]:
        """From the key of each chunk that may be shown to the hash under which its vector is stored."""
        if not self.text_files:
            return {}
        sql = f"""SELECT s.key, md5(concat_ws(chr(10), nullif(t.heading, ''), t.text))
            FROM {parquet_files(self.text_files)} t JOIN memory.origins o USING (source_key)
            JOIN memory.searched s ON s.key = o.version || ':' || t.ordinal WHERE s.shown"""
        return dict(self._connection.execute(sql).fetchall())

    @cached_property
    def _speakers(self) -> Collection[str]:
        sql = "SELECT DISTINCT speaker FROM memory.searched WHERE speaker IS NOT NULL"
        return [name for (name,) in self._connection.execute(sql).fetchall()]

    def _copy_chunks(self, registry: Registry, versions: index.Versions) -> None:
        self._connection.execute(
            """CREATE TABLE memory.origins AS
            SELECT source_id, source_key, version, path, title, url, kind, date FROM sources
            JOIN (SELECT unnest(?::BIGINT[]) AS source_key, unnest(?::VARCHAR[]) AS version) USING (source_key)
            WHERE status = 'indexed'""",
            [list(versions), list(versions.values())],
        )
        with registry.reading_segments():
            self._connection.execute(f"""
                CREATE TABLE memory.searched AS
                SELECT o.version || ':' || c.ordinal AS key, c.chunk_id AS citation, source_id, c.speaker, c.line,
                    c.page, c.speaker_part, c.start_seconds, {index.length_sql("c")} AS length,
                    c.quotable AND NOT {self.exclusions.struck_sql(registry)} AS shown
                FROM chunks c JOIN memory.origins o USING (source_id)
            """)
