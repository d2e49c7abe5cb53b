"""What one registry and its documents hold, as the pages list it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.inventory import DocumentKind, live_documents
from mega_brain_dagster.documents.profiles import Catalogue, Subject, SubjectKey
from mega_brain_dagster.registry.overview import list_sources

_CHUNK = re.compile(r"\bchunk(?=s?\b)")
_MOST_VOICES = 3
_REPORTING = """
    SELECT canonical, related FROM quotes WHERE entity_type = 'role' AND related <> canonical
    GROUP BY ALL ORDER BY count(DISTINCT text_hash) DESC, canonical, related
"""


@dataclass(frozen=True, slots=True)
class SubjectPage:
    """A role, person or theme that has a page."""

    subject: Subject
    documents: Mapping[DocumentKind, Path]
    """Those that are on disk."""
    other_names: Sequence[str]
    reason: str
    related: Sequence[SubjectKey]
    """A theme's leading voices, a person's main themes, or the roles to which a role is said to report."""

    @property
    def main_kind(self) -> DocumentKind:
        """The document that its page opens on."""
        return "dossier" if "dossier" in self.documents else "agent"


class Contents:
    """It is a copy, and stays usable after the registry is closed. The documents are those in `folder`."""

    def __init__(self, catalogue: Catalogue, folder: Home) -> None:
        self.folder, self.language, self.title = folder, catalogue.language, catalogue.titles.of
        on_disk: defaultdict[SubjectKey, dict[DocumentKind, Path]] = defaultdict(dict)
        for document in live_documents(folder):
            on_disk[document.entity_type, document.subject][document.kind] = document.path
        related = _related(catalogue)
        self.subjects = {
            subject.key: SubjectPage(
                subject,
                on_disk[subject.key],
                catalogue.other_names(subject),
                _CHUNK.sub("passage", catalogue.titles.in_reason(subject.reason)),
                related[subject.key][:_MOST_VOICES],
            )
            for subject in catalogue.subjects
        }
        self.by_path = {
            folder.relative(path): (page, kind)
            for page in self.subjects.values()
            for kind, path in page.documents.items()
        }
        sources = list_sources(catalogue.registry)
        self.sources = {source["source_id"]: source for source in sources if source["status"] == "indexed"}
        self.unread = [source for source in sources if source["status"] in ("failed", "skipped")]
        self.copies = [source for source in sources if source["status"] == "duplicate"]
        doubtful = [source for source in self.sources.values() if source["warnings"]]
        self.doubtful_links = [source for source in doubtful if _link_is_withheld(source)]
        self.doubtful = [source for source in doubtful if not _link_is_withheld(source)]
        self.to_review: int = catalogue.registry.value("SELECT count(*) FROM review_queue")

    def ready(self, entity_type: str) -> list[SubjectPage]:
        """Those that have a document, the most quoted first."""
        found = (page for page in self._of(entity_type) if page.documents)
        return sorted(found, key=lambda page: -page.subject.quote_count)

    def not_ready(self, entity_type: str) -> list[SubjectPage]:
        """Those that have none, the best evidenced first."""
        return [page for page in self._of(entity_type) if not page.documents]

    def _of(self, entity_type: str) -> list[SubjectPage]:
        return [page for page in self.subjects.values() if page.subject.entity_type == entity_type]


def _related(catalogue: Catalogue) -> defaultdict[SubjectKey, list[SubjectKey]]:
    related: defaultdict[SubjectKey, list[SubjectKey]] = defaultdict(list)
    known = {subject.key for subject in catalogue.subjects}
    for one, other, sql in (
        ("role", "role", _REPORTING),
        ("theme", "person", "SELECT theme, person FROM voices ORDER BY theme, rank"),
        ("person", "theme", "SELECT person, theme FROM voices ORDER BY person, chunk_count DESC, theme"),
    ):
        for name, other_name in catalogue.registry.connection.execute(sql).fetchall():
            if (other, other_name) in known:
                related[one, name].append((other, other_name))
    return related


def _link_is_withheld(source: Row) -> bool:
    return not source["url"] and any("link" in warning and "withheld" in warning for warning in source["warnings"])
