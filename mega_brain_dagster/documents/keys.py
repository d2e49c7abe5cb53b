"""The key of each subject's evidence, which changes only when something that its documents show may have changed."""

from collections.abc import Collection
from pathlib import Path

from mega_brain_dagster.core.files import load_derived, save_derived
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.documents.insights import REPLACED
from mega_brain_dagster.documents.introductions import OPENING_CHUNKS
from mega_brain_dagster.documents.inventory import SubjectKey
from mega_brain_dagster.documents.whole_quotes import REACH
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.exclusions import Exclusions

_SQL = Path(__file__).with_name("keys.sql")
# Each chunk whose words a document may show. Its mark stays the same while its source and the words above it do.
_SHOWN = f"""
    WITH shown AS (
        SELECT source_id, context,
            unnest(if(speaker NOTNULL, range(ordinal - {REACH}, ordinal + {REACH} + 1), [ordinal])) AS ordinal
        FROM quotes JOIN chunks USING (chunk_id, source_id) WHERE is_good
        UNION SELECT other, NULL, unnest(range(1, {OPENING_CHUNKS} + 1))
        FROM ties WHERE entity_type = 'person' AND relation = 'source'
    )
    SELECT chunk_id, coalesce(list(DISTINCT context ORDER BY context) FILTER (context NOTNULL), []) AS contexts,
        hash(source_key, ordinal, contexts) AS mark
    FROM shown JOIN chunks USING (source_id, ordinal) JOIN sources USING (source_id) WHERE status = 'indexed'
    GROUP BY chunk_id, source_key, ordinal
"""
_STRUCK = """
    CREATE OR REPLACE TEMP TABLE struck_chunks AS SELECT source_id, ordinal, struck
    FROM (SELECT unnest(?::VARCHAR[]) AS chunk_id, unnest(?::VARCHAR[]) AS struck) JOIN chunks USING (chunk_id)
"""


class EvidenceKeys:
    """Hashes the quotes and ties of all subjects. The table `ties` must be there.

    An exclusion changes only the keys of subjects that may show a chunk with the excluded words.
    """

    def __init__(self, registry: Registry, ready: Collection[SubjectKey]) -> None:
        self._registry, self._exclusions = registry, Exclusions.of(registry.home)
        self._file = registry.home.evidence / "documents" / "unexcluded.json"
        self._clean: list[int] = []
        connection = registry.connection
        struck = self._struck_chunks() if self._exclusions else {}
        connection.execute(_STRUCK, [list(struck), list(struck.values())])
        sql = _SQL.read_text("utf-8").format(replaced=REPLACED, reach=REACH, opening=OPENING_CHUNKS)
        own_templates = (registry.home.config / "templates").is_dir()
        rows = connection.execute(sql, {"own_templates": own_templates, "ready": [":".join(key) for key in ready]})
        self.by_subject: dict[SubjectKey, str] = {(kind, name): key for kind, name, key in rows.fetchall()}

    def save(self) -> None:
        """Record which chunks hold no excluded words, so that the next run searches them only for new ones."""
        if self._exclusions:
            save_derived(self._file, {"exclusions": self._exclusions.keys, "clean": self._clean}, durable=False)

    def _struck_chunks(self) -> dict[str, str]:
        """Return the chunks that documents may show with excluded words in or above them, each with a hash of those."""
        stored = load_derived(self._file, lambda content: (list(content["exclusions"]), set(content["clean"])))
        searched_for, clean = stored or ([], set())
        new, rows = self._exclusions.without(searched_for), self._registry.connection.execute(_SHOWN).fetchall()
        texts = self._registry.texts(chunk_id for chunk_id, _, mark in rows if new or mark not in clean)
        struck = {}
        for chunk_id, contexts, mark in rows:
            wanted = new if mark in clean else self._exclusions
            if wanted and (wanted.cover(texts.get(chunk_id)) or any(map(wanted.cover_context, contexts))):
                hidden = [self._exclusions.cover_context(context) for context in contexts]
                struck[chunk_id] = digest(self._exclusions.blanked(texts.get(chunk_id, "")), repr(hidden))
            else:
                self._clean.append(mark)
        self._clean.sort()
        return struck
