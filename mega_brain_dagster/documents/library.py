"""The library, as the reader and the MCP server list it: its documents, sources, speakers and themes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from rapidfuzz import process

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.inventory import (
    DOCUMENT_KINDS,
    DocumentKind,
    SubjectKey,
    live_documents,
    may_name_private_sources,
    read_text,
)
from mega_brain_dagster.documents.markdown import name_source
from mega_brain_dagster.documents.notes import parse_document
from mega_brain_dagster.documents.render import words_of
from mega_brain_dagster.documents.subjects import Catalogue, Subject
from mega_brain_dagster.privacy.screen import Screen
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.lookup import Titles
from mega_brain_dagster.registry.picks import PINNED
from mega_brain_dagster.registry.queries import list_sources
from mega_brain_dagster.sources.recordings import recordings_by_path

_CHUNK = re.compile(r"\bchunk(?=s?\b)")
_MOST_VOICES, _MOST_THEMES = 3, 3
# A file that has left the inbox since the last run is not listed.
_PRESENT = """
    WITH present AS (FROM sources WHERE status = 'indexed' AND source_key NOT IN (SELECT unnest(?::BIGINT[])))
"""
# A theme is one of a source's own if it fills a good share of what the source says on any theme.
_SOURCES = f"""{_PRESENT},
    spoken AS (
        SELECT source_id, list(speaker ORDER BY is_host, said DESC, speaker) AS speakers FROM (
            SELECT source_id, person AS speaker, sum(word_count) AS said, bool_or(speaker_part = 'host') IS TRUE is_host
            FROM chunks WHERE person NOTNULL AND NOT repeated GROUP BY ALL
        ) GROUP BY ALL
    ),
    about AS (
        SELECT source_id, list(theme ORDER BY passages DESC, theme)[:{_MOST_THEMES}] AS themes FROM (
            SELECT source_id, theme, count(*) AS passages FROM theme_assignments GROUP BY source_id, theme
            QUALIFY 6 * passages >= sum(passages) OVER (PARTITION BY source_id)
        ) GROUP BY ALL
    )
    SELECT source_id, title, path, date, url, coalesce(speakers, []) AS speakers, coalesce(themes, []) AS themes,
        word_count, chunk_count, coalesce(insight_count, 0) AS insights
    FROM present LEFT JOIN spoken USING (source_id) LEFT JOIN about USING (source_id)
    LEFT JOIN insight_coverage USING (source_id) ORDER BY date DESC NULLS LAST, path, source_id
"""
_SPEAKERS = f"""{_PRESENT}
    SELECT person AS speaker, 2 * count_if(speaker_part = 'host') > count(*) AS is_host,
        count(DISTINCT source_id) AS sources, sum(word_count)::BIGINT AS words,
        (SELECT coalesce(list(theme ORDER BY chunk_count DESC, theme)[:{_MOST_THEMES}], []) FROM voices v
            WHERE v.person = c.person) AS themes
    FROM chunks c SEMI JOIN present USING (source_id) WHERE person NOTNULL AND NOT repeated
    GROUP BY person ORDER BY words DESC, speaker
"""
_THEMES = f"""
    SELECT canonical AS theme, mention_count AS passages, source_count AS sources,
        (SELECT coalesce(list(person ORDER BY rank), []) FROM voices WHERE theme = canonical AND rank <= {_MOST_VOICES})
            AS voices
    FROM entities WHERE entity_type = 'theme' AND mention_count > 0 ORDER BY passages DESC, canonical
"""
_FRAMEWORKS = "SELECT f.*, source_id FROM frameworks f JOIN chunks USING (chunk_id) ORDER BY canonical"


def library_sources(registry: Registry) -> list[Row]:
    """Return the sources, the latest first, each with its speakers and its main themes. Guests come before hosts."""
    return registry.rows(_SOURCES, [sorted(registry.deleted)])


def library_speakers(registry: Registry) -> list[Row]:
    """Return the people who speak, the one who says the most first, each with their main themes."""
    return registry.rows(_SPEAKERS, [sorted(registry.deleted)])


def library_themes(registry: Registry) -> list[Row]:
    """Return the themes, the best covered first, each with its title and its leading voices."""
    titles = Titles(registry)
    return [row | {"title": titles.of("theme", row["theme"])} for row in registry.rows(_THEMES)]


def library_documents(registry: Registry) -> list[Row]:
    """Return the agent files and dossiers that may be shown, the best evidenced first, with their paths in the home."""
    return [
        {"path": path, "kind": kind, "entity_type": subject.entity_type}
        | {"title": subject.title, "quotes": subject.quote_count}
        for path, (subject, kind) in Documents.of(registry).by_path.items()
    ]


def read_document(registry: Registry, path: str) -> str:
    """Return one of `library_documents` as Markdown, with the user's notes, and without what may not leave."""
    documents = Documents.of(registry)
    if path not in documents.by_path:
        near = process.extractOne(path, list(documents.by_path))
        raise MegaBrainError(f"The library has no document at {path!r}.{f' The nearest is {near[0]}.' if near else ''}")
    return documents.markdown(registry.home.root / path, whole=True)


@dataclass(frozen=True, slots=True)
class SubjectPage:
    """A role, person, theme or framework that has a page."""

    subject: Subject
    documents: Mapping[DocumentKind, Path]
    """Those that are on disk."""
    other_names: Sequence[str]
    reason: str
    related: Mapping[SubjectKey, int]
    """A theme's voices or a person's themes, with their passages, the most first."""
    why_no_agent: str
    """What a person or theme that earns a dossier lacks for an agent file, if anything."""
    has_text: bool
    """Whether it has a document, a quote or an insight."""

    @property
    def main_kind(self) -> DocumentKind:
        """Return the kind of document that the page opens on: the dossier, if there is one."""
        return "dossier" if "dossier" in self.documents else "agent"


class Documents:
    """The agent files and dossiers in `folder` that may be shown. It reads no chunk, and so is quick to make."""

    def __init__(self, catalogue: Catalogue, folder: Home, without: Collection[DocumentKind] = ()) -> None:
        self.folder, self.language = folder, catalogue.language
        self._screen = Screen(catalogue.registry.home, catalogue.layer)
        self._on_disk: defaultdict[SubjectKey, dict[DocumentKind, Path]] = defaultdict(dict)
        for document in live_documents(folder):
            if document.kind not in without:
                self._on_disk[document.entity_type, document.subject][document.kind] = document.path
        self.by_path = {
            folder.relative(path): (subject, kind)
            for subject in catalogue.subjects
            for kind, path in self._on_disk[subject.key].items()
        }

    @classmethod
    def of(cls, registry: Registry) -> Self:
        """Make it from a published registry, without the documents that may name a private source."""
        is_whole = registry.facts.team_registry
        stale = [kind for kind in DOCUMENT_KINDS if not is_whole and may_name_private_sources(registry, kind)]
        return cls(Catalogue(registry), registry.home, without=stale)

    def markdown(self, path: Path, *, whole: bool, trim: Callable[[str], str] = str) -> str:
        """Return a document as a page shows it, with the user's notes under a heading, and nothing that may not leave.

        The user's words are always screened. With `whole` the generated text is too, as it may predate the registry.
        `trim` is applied to the generated text alone.
        """
        file, place, words = parse_document(read_text(path) or ""), self.folder.relative(path), words_of(self.language)
        body = self._screen.cleaned(file.body, place) if whole or file.edited else file.body
        # That sentence tells how to look up a citation in a terminal.
        body = trim(body.replace(words["dossier_intro"], "", 1))
        if not (file.stamp and file.stamp.checksum):  # The edits of format 1 still stand in the body.
            return body
        notes = self._screen.cleaned("\n\n".join([file.notes.text, *(note.text for note in file.notes.carried)]), place)
        return f"{body}\n\n## {words['notes']}\n\n{notes}" if notes.strip() else body


class Contents(Documents):
    """The subjects and sources of one registry, with the documents in `folder`, as the pages list them.

    It is a copy, and stays usable after the registry is closed.
    """

    def __init__(self, catalogue: Catalogue, folder: Home, without: Collection[DocumentKind] = ()) -> None:
        super().__init__(catalogue, folder, without)
        self.title, on_disk = catalogue.titles.of, self._on_disk
        related, sql = _related(catalogue), "SELECT DISTINCT entity_type, canonical FROM insight_subjects"
        with_insights = set(catalogue.registry.connection.execute(sql).fetchall())
        self.subjects = {
            subject.key: SubjectPage(
                subject,
                on_disk[subject.key],
                catalogue.other_names(subject),
                _CHUNK.sub("passage", catalogue.titles.in_reason(subject.reason)),
                related[subject.key],
                catalogue.why_no_agent(subject) if subject.ready and subject.entity_type in ("person", "theme") else "",
                bool(on_disk[subject.key] or subject.good_count or subject.key in with_insights),
            )
            for subject in catalogue.subjects
        }
        self.jobs = {title: subject.canonical for subject in catalogue.subjects for title in subject.titles}
        """By each role that shares another's page, that other role."""
        self.types = {entity_type for (entity_type, _), page in self.subjects.items() if page.has_text}
        sources = list_sources(catalogue.registry)
        self.sources = {source["source_id"]: source for source in library_sources(catalogue.registry)}
        self.unread = [source for source in sources if source["status"] in ("failed", "skipped")]
        heard = recordings_by_path([source["path"] for source in sources])
        self.recordings = {id_: heard[row["path"]] for id_, row in self.sources.items() if row["path"] in heard}
        """By source, the inbox path of its recording. That is in this registry too, and so is not private."""
        self.copies = [source for source in sources if source["status"] == "duplicate"]
        doubtful = [source for source in sources if source["source_id"] in self.sources and source["warnings"]]
        self.doubtful_links = [source for source in doubtful if _link_is_withheld(source)]
        self.doubtful = [source for source in doubtful if not _link_is_withheld(source)]
        self.speakers = {speaker["speaker"]: speaker for speaker in library_speakers(catalogue.registry)}
        self.frameworks = {name: method._asdict() for name, method in catalogue.shortlist.methods.items()}
        """By name, who explains each and in which source, and whom a quote credits with it."""
        self.frameworks |= {row["canonical"]: row for row in catalogue.registry.rows(_FRAMEWORKS)}
        pins = "SELECT entity_type, canonical, chunk_id FROM quotes WHERE score = ?"
        self.pins: defaultdict[str, list[SubjectKey]] = defaultdict(list)
        """By citation, the subjects to which a passage is pinned."""
        for entity_type, canonical, citation in catalogue.registry.connection.execute(pins, [PINNED]).fetchall():
            self.pins[citation].append((entity_type, canonical))
        self.recommended = catalogue.shortlist.most_recommended
        self.to_review: int = catalogue.registry.value("SELECT count(*) FROM review_queue")

    @cached_property
    def source_named(self) -> dict[str, Row]:
        """The sources, by the Markdown with which a document lists each."""
        return {name_source(row["title"], row["path"], row["url"]): row for row in self.sources.values()}

    def recording(self, source_id: str) -> Path | None:
        """Return the file of a source's recording. A link is never returned, since it may lead to a private file."""
        file = self.folder.inbox / self.recordings[source_id] if source_id in self.recordings else None
        return file if file and file.is_file() and not file.is_symlink() else None

    def linked_page(self, origin: str, target: str) -> tuple[SubjectKey, bool] | None:
        """Return the subject that a link in the file `origin` leads to, and whether it leads to its second document."""
        subject, kind = self.by_path.get(resolved(origin, target), (None, None))
        return (subject.key, kind != self.subjects[subject.key].main_kind) if subject else None

    def ready(self, entity_type: str) -> list[SubjectPage]:
        """Return the pages of this type that have a document, the most quoted first."""
        found = (page for page in self._of(entity_type) if page.documents)
        return sorted(found, key=lambda page: -page.subject.quote_count)

    def not_ready(self, entity_type: str) -> list[SubjectPage]:
        """Return the pages of this type that have no document, the best evidenced first."""
        return [page for page in self._of(entity_type) if not page.documents]

    def _of(self, entity_type: str) -> list[SubjectPage]:
        return [page for page in self.subjects.values() if page.subject.entity_type == entity_type]


def resolved(origin: str, target: str) -> str:
    """Return the path in the home that a link in the file `origin` leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), target))


def _related(catalogue: Catalogue) -> defaultdict[SubjectKey, dict[SubjectKey, int]]:
    """Return the voices of each theme and the themes of each person, among the subjects, with their passages."""
    related: defaultdict[SubjectKey, dict[SubjectKey, int]] = defaultdict(dict)
    known = {subject.key for subject in catalogue.subjects}
    sql = "SELECT theme, person, chunk_count FROM voices ORDER BY chunk_count DESC, rank, theme"
    for theme, person, passages in catalogue.registry.connection.execute(sql).fetchall():
        if ("theme", theme) in known and ("person", person) in known:
            related["theme", theme]["person", person] = related["person", person]["theme", theme] = passages
    return related


def _link_is_withheld(source: Row) -> bool:
    return not source["url"] and any("link" in warning and "withheld" in warning for warning in source["warnings"])
