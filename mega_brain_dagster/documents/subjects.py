"""All that the registry knows of the subjects of documents, fetched for many at once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import words
from mega_brain_dagster.detection.taxonomy import Theme
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.documents.inventory import AGENT_FOLDERS, DocumentKind
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.lookup import Titles
from mega_brain_dagster.registry.picks import candidate_quotes
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.quotes import Quote

SubjectKey = tuple[str, str]
"""An entity's type and canonical name."""

_MOST_TIES = 12
_SOUND_DEFINITION = 0.65
_FOLDERS = {"role": "agents", "theme": "dossiers/themes", "person": "dossiers/people"}
_SUBJECTS = """
    SELECT if(e.entity_type = 'role', 'agent', 'dossier') AS kind, e.entity_type, e.canonical, e.slug, t.tier,
        coalesce(t.reason, e.reason) AS reason, t.refusal, e.weighted_score, e.mention_count, e.source_count,
        e.direct_count, e.quote_count, coalesce(e.domains, []) AS domains, coalesce(a.aliases, []) AS aliases
    FROM entities e LEFT JOIN triggers t ON e.entity_type = t.entity_type AND e.canonical = t.subject
    LEFT JOIN (
        SELECT canonical, list(alias ORDER BY alias) AS aliases FROM aliases WHERE entity_type = 'person' GROUP BY ALL
    ) a ON e.entity_type = 'person' AND a.canonical = e.canonical
    WHERE t.tier NOTNULL OR e.entity_type IN ('role', 'theme')
    ORDER BY e.weighted_score DESC, e.entity_type, e.canonical
"""


@dataclass(frozen=True, slots=True)
class Subject:
    """A role, a theme, or a person who has a trigger."""

    kind: str
    entity_type: EntityType
    canonical: str
    title: str
    slug: str
    tier: str | None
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
        """Of its main document, relative to the home."""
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
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class Profile:
    subject: Subject
    quotes: Sequence[Quote]
    """Best first, for a document to pick from."""
    ties: Mapping[str, Sequence[Tie]]
    """By relation: an entity type, or "source"."""


_latest: dict[tuple[str, ...], Sequence[Profile]] = {}


class Catalogue:
    """The subjects of one registry, the strongest first, with their titles in the configured language."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.titles = Titles(registry)
        self.language = self.titles.language
        self._vocabulary = load_vocabulary(registry.home)
        self._agents = load_policy(registry.home).config.agents
        self._describe_role = cache(self._vocabulary.roles.describe)
        self.subjects = [
            Subject(**row, title=self.title(row["entity_type"], row["canonical"])) for row in registry.rows(_SUBJECTS)
        ]
        sources = "SELECT source_id, title, path, url, coalesce(warnings, []) FROM sources WHERE status = 'indexed'"
        found = registry.connection.execute(sources).fetchall()
        self.sources = {source_id: SourceFacts(*facts) for source_id, *facts in found}
        has_private = registry.value("SELECT 1 FROM sources WHERE layer = 'L3' LIMIT 1")
        self.layer = "L3" if has_private else min(registry.facts.ceiling, "L2")

    def title(self, entity_type: str, canonical: str) -> str:
        return self.sources[canonical].title if entity_type == "source" else self.titles.of(entity_type, canonical)

    def path(self, subject: Subject, kind: DocumentKind) -> str | None:
        """Of the subject's agent file or dossier, if it earns one."""
        if subject.ready and subject.kind == kind:
            return subject.path
        least = self._agents.min_expert_quotes if subject.entity_type == "person" else max(self._agents.min_quotes, 1)
        if subject.ready and kind == "agent" and subject.quote_count >= least:
            return f"{AGENT_FOLDERS[subject.entity_type]}/{subject.slug}.md"
        return None

    def other_names(self, subject: Subject) -> list[str]:
        """Its names that are more than another spelling or the plural of one before them."""
        # The aliases of a role in the registry are all its spellings in the sources, such as "new SDRs".
        listed: Sequence[str] = subject.aliases
        if subject.entity_type == "role":
            listed = self._describe_role(subject.canonical).aliases
        elif subject.entity_type == "theme" and (theme := self._theme(subject.canonical)):
            listed = (theme.title, theme.title_pt, *theme.aliases)
        names: dict[str, str] = {}
        for name in (subject.title, *listed):
            names.setdefault("".join(word.removesuffix("s") for word in words(name)), name)
        return list(names.values())[1:]

    def profiles(self) -> Sequence[Profile]:
        """One for each subject. A run asks three times: for the agent files, the dossiers and the report."""
        key = str(self.registry.path), repr(self.registry.facts), self.language, self._vocabulary.digest
        if (profiles := _latest.get(key)) is None:
            _latest.clear()
            profiles = _latest[key] = self._fetch_profiles(self.subjects)
        return profiles

    def _fetch_profiles(self, subjects: Sequence[Subject]) -> list[Profile]:
        ties: defaultdict[SubjectKey, defaultdict[str, list[Tie]]] = defaultdict(lambda: defaultdict(list))
        wanted = {"types": [s.entity_type for s in subjects], "names": [s.canonical for s in subjects]}
        sql = Path(__file__).with_name("ties.sql").read_text("utf-8")
        rows = self.registry.connection.execute(sql, {**wanted, "most": _MOST_TIES}).fetchall() if subjects else []
        for entity_type, canonical, relation, other, *figures in rows:
            if relation != "role" or not self._describe_role(other).generic:
                tie = Tie(relation, other, self.title(relation, other), *figures)
                ties[entity_type, canonical][relation].append(tie)
        quotes = {
            kind: candidate_quotes(self.registry, kind, [s.canonical for s in subjects if s.entity_type == kind])
            for kind in {subject.entity_type for subject in subjects}
        }
        return [Profile(s, quotes[s.entity_type][s.canonical], dict(ties[s.key])) for s in subjects]

    def definitions(self, profiles: Sequence[Profile]) -> dict[SubjectKey, dict[str, Quote]]:
        """For each theme, the concepts that a passage on it explains; for each person, those that they explain."""
        concepts = {tie.other for profile in profiles for tie in profile.ties.get("concept", ())}
        quotes = candidate_quotes(self.registry, "concept", concepts)
        cited = sorted({quote.citation for some in quotes.values() for quote in some})
        on_themes = "SELECT theme, chunk_id FROM theme_assignments WHERE chunk_id IN (SELECT unnest(?::VARCHAR[]))"
        on_theme = set(self.registry.connection.execute(on_themes, [cited]).fetchall())
        explained: dict[SubjectKey, dict[str, Quote]] = {profile.subject.key: {} for profile in profiles}
        for profile in profiles:
            name, used = profile.subject.canonical, set[str]()
            for tie in profile.ties.get("concept", ()):
                for quote in (each for each in quotes.get(tie.other, ()) if (each.score or 0) >= _SOUND_DEFINITION):
                    if quote.citation not in used and (quote.speaker == name or (name, quote.citation) in on_theme):
                        used.add(quote.citation)
                        explained[profile.subject.key][tie.title] = quote
                        break
        return explained

    def _theme(self, canonical: str) -> Theme | None:
        return self._vocabulary.taxonomy.theme_of(canonical)
