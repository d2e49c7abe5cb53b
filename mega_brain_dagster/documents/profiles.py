"""All that the registry knows of the subjects of documents, fetched for many at once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.foundation.records import EntityType
from mega_brain_dagster.store.quotes import Quote, ranked_quotes
from mega_brain_dagster.store.registry import Registry

SubjectKey = tuple[str, str]
"""An entity's type and canonical name."""

_QUOTES_PER_FACET = 5
_MOST_TIES = 12
_FOLDERS = {"role": "agents", "theme": "dossiers/themes", "person": "dossiers/people"}


@dataclass(frozen=True, slots=True)
class Subject:
    """An entity that has a trigger."""

    kind: str
    entity_type: EntityType
    canonical: str
    title: str
    slug: str
    tier: str
    reason: str
    refusal: str | None
    weighted_score: Decimal
    mention_count: int
    source_count: int
    direct_count: int
    quote_count: int
    domains: list[str]
    aliases: list[str]

    @property
    def key(self) -> SubjectKey:
        return self.entity_type, self.canonical

    @property
    def ready(self) -> bool:
        """Whether it earns a document."""
        return self.tier == "established" and not self.refusal

    @property
    def path(self) -> str:
        """Of its document, relative to the home."""
        return f"{_FOLDERS[self.entity_type]}/{self.slug}.md"


class Tie(NamedTuple):
    """A role, theme, concept, person or source that shares chunks with a subject."""

    relation: str
    other: str
    title: str
    chunks: int
    sources: int
    rank: int | None
    """Among the voices on a theme."""
    out_of: int
    """How many ties of this relation the subject has."""
    all_chunks: int
    """The chunks of all of these."""


class SourceFacts(NamedTuple):
    title: str
    path: str
    url: str | None
    date: str | None
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class Profile:
    subject: Subject
    quotes: Mapping[str, Sequence[Quote]]
    """By facet."""
    ties: Mapping[str, Sequence[Tie]]
    """By relation: an entity type, or "source"."""


class Catalogue:
    """The subjects of one registry, the strongest first, with the titles of one language."""

    def __init__(self, registry: Registry, language: str) -> None:
        self.registry = registry
        self._vocabulary = load_vocabulary(registry.home)
        titles = registry.rows("SELECT entity_type, canonical, title FROM entities WHERE title <> canonical")
        self._titles = {(row["entity_type"], row["canonical"]): row["title"] for row in titles}
        for key in self._titles:
            if language == "pt" and key[0] == "theme" and (theme := self._vocabulary.taxonomy.theme_of(key[1])):
                self._titles[key] = theme.title_pt
        rows = registry.rows("""
            SELECT t.kind, e.entity_type, e.canonical, e.slug, t.tier, t.reason, t.refusal, e.weighted_score,
                e.mention_count, e.source_count, e.direct_count, e.quote_count, coalesce(e.domains, []) AS domains,
                coalesce(a.aliases, []) AS aliases
            FROM triggers t JOIN entities e ON e.entity_type = t.entity_type AND e.canonical = t.subject
            LEFT JOIN (SELECT entity_type, canonical, list(alias ORDER BY alias) AS aliases FROM aliases GROUP BY ALL) a
                ON a.entity_type = e.entity_type AND a.canonical = e.canonical
            ORDER BY e.weighted_score DESC, e.entity_type, e.canonical
        """)
        self.subjects = [Subject(**row, title=self.title(row["entity_type"], row["canonical"])) for row in rows]
        sources = "SELECT source_id, title, path, url, date, coalesce(warnings, []) FROM sources WHERE status = ?"
        found = registry.connection.execute(sources, ["indexed"]).fetchall()
        self.sources = {source_id: SourceFacts(*facts) for source_id, *facts in found}

    def title(self, entity_type: str, canonical: str) -> str:
        if entity_type == "source":
            return self.sources[canonical].title
        return str(self._titles.get((entity_type, canonical), canonical))

    def profiles(self, subjects: Sequence[Subject]) -> list[Profile]:
        ties: defaultdict[SubjectKey, defaultdict[str, list[Tie]]] = defaultdict(lambda: defaultdict(list))
        wanted = {"types": [s.entity_type for s in subjects], "names": [s.canonical for s in subjects]}
        sql = Path(__file__).with_name("ties.sql").read_text("utf-8")
        rows = self.registry.connection.execute(sql, {**wanted, "most": _MOST_TIES}).fetchall() if subjects else []
        for entity_type, canonical, relation, other, *figures in rows:
            if relation != "role" or not self._vocabulary.roles.describe(other).generic:
                tie = Tie(relation, other, self.title(relation, other), *figures)
                ties[entity_type, canonical][relation].append(tie)
        quotes = {kind: self._quotes(kind, subjects) for kind in {subject.entity_type for subject in subjects}}
        return [Profile(s, quotes[s.entity_type].get(s.canonical, {}), dict(ties[s.key])) for s in subjects]

    def definitions(self, concepts: set[str]) -> dict[str, Quote]:
        """The best quote that explains each concept, where there is one."""
        found = ranked_quotes(self.registry, "concept", concepts, limit=1)
        return {name: facets["definition"][0] for name, facets in found.items() if "definition" in facets}

    def _quotes(self, entity_type: EntityType, subjects: Sequence[Subject]) -> dict[str, dict[str, list[Quote]]]:
        names = [subject.canonical for subject in subjects if subject.entity_type == entity_type]
        if entity_type == "person":
            return ranked_quotes(self.registry, "theme", names, limit=_QUOTES_PER_FACET, by_speaker=True)
        return ranked_quotes(self.registry, entity_type, names, limit=_QUOTES_PER_FACET)
