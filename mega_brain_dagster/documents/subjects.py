"""The subjects of documents: their figures, quotes and ties, and the key that tells when any of these has changed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType, Layer
from mega_brain_dagster.core.text import digest, words
from mega_brain_dagster.detection.taxonomy import Theme
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.documents.insights import REPLACED, Distilled, Shortlist
from mega_brain_dagster.documents.inventory import AGENT_FOLDERS, DocumentKind, SubjectKey
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.lookup import Titles
from mega_brain_dagster.registry.picks import candidate_quotes
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.quotes import PLACE, Quote

_TIES = Path(__file__).with_name("ties.sql")
_MOST_TIES = 12
_SOUND_DEFINITION = 0.65
_FOLDERS = {"role": "agents", "theme": "dossiers/themes", "person": "dossiers/people", "concept": "dossiers/frameworks"}
_SUBJECTS = """
    SELECT if(e.entity_type = 'role', 'agent', 'dossier') AS kind, e.entity_type, e.canonical, e.slug, t.tier,
        coalesce(t.reason, e.reason) AS reason, t.refusal, e.weighted_score, e.mention_count, e.source_count,
        e.direct_count, e.quote_count, coalesce(e.domains, []) AS domains, coalesce(a.aliases, []) AS aliases
    FROM entities e LEFT JOIN triggers t ON e.entity_type = t.entity_type AND e.canonical = t.subject
    LEFT JOIN (
        SELECT entity_type, canonical, list(alias ORDER BY alias) AS aliases FROM aliases GROUP BY ALL
    ) a ON a.entity_type = e.entity_type AND a.canonical = e.canonical
    WHERE t.tier NOTNULL OR e.entity_type IN ('role', 'theme')
    ORDER BY e.weighted_score DESC, e.entity_type, e.canonical
"""
# A sum of hashes is the same in any order of the rows. A concept's quote also counts with the themes of its chunk.
_QUOTE_KEYS = f"""
    CREATE OR REPLACE TEMP TABLE quoted AS SELECT entity_type, canonical, sum(hash(quote)) AS quotes FROM (
        SELECT q.* EXCLUDE (source_id), {PLACE}, c.person, s.warnings, a.themes, f AS framework,
            {REPLACED} AS is_replaced
        FROM quotes q JOIN chunks c USING (chunk_id) JOIN sources s ON s.source_id = c.source_id
        LEFT JOIN (SELECT chunk_id, sum(hash(theme)) AS themes FROM theme_assignments GROUP BY ALL) a
            ON a.chunk_id = q.chunk_id AND q.entity_type = 'concept'
        LEFT JOIN frameworks f ON f.canonical = q.canonical AND q.entity_type = 'concept'
    ) quote GROUP BY ALL
"""
# A tie counts with all that a document shows of the other end: its title, its link, or the quotes that define it.
# A person's rank on a theme moves with almost any new source, and only a home's own template can show it.
_EVIDENCE_KEYS = """
    WITH tied AS (
        SELECT entity_type, canonical, sum(hash(tie)) AS ties FROM (
            SELECT t.* REPLACE (if(t.entity_type <> 'person' OR $own_templates, t.rank, NULL) AS rank),
                e.title, e.slug, g.tier, g.refusal IS NULL, d.quotes, (s.title, s.path, s.url, s.warnings)
            FROM ties t
            LEFT JOIN entities e ON e.entity_type = t.relation AND e.canonical = t.other
            LEFT JOIN triggers g ON g.entity_type = t.relation AND g.subject = t.other
            LEFT JOIN quoted d ON t.relation = 'concept' AND d.entity_type = 'concept' AND d.canonical = t.other
            LEFT JOIN sources s ON t.relation = 'source' AND s.source_id = t.other AND s.status = 'indexed'
        ) tie GROUP BY ALL
    )
    SELECT entity_type, canonical, format('{}/{}', coalesce(quotes, 0)::VARCHAR, coalesce(ties, 0)::VARCHAR)
    FROM quoted FULL JOIN tied USING (entity_type, canonical)
"""
_SUBJECTS_OF_CHUNKS = """
    FROM (SELECT 'theme', theme, chunk_id FROM theme_assignments UNION SELECT 'person', person, chunk_id FROM chunks)
    WHERE chunk_id IN (SELECT unnest(?::VARCHAR[]))
"""
_TIES_OF = """
    SELECT * EXCLUDE (place) FROM ties
    SEMI JOIN (SELECT unnest($types::VARCHAR[]) AS entity_type, unnest($names::VARCHAR[]) AS canonical)
        USING (entity_type, canonical)
    ORDER BY entity_type, canonical, relation, place
"""


@dataclass(frozen=True, slots=True)
class Subject:
    """A role, a theme, or a person or framework that has a trigger."""

    kind: DocumentKind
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
        """Return its entity type and canonical name."""
        return self.entity_type, self.canonical

    @property
    def ready(self) -> bool:
        """Tell whether it earns a document: it is established, and its trigger is not refused."""
        return self.tier == "established" and not self.refusal

    @property
    def path(self) -> str:
        """Return the path of its main document in the home: a role's agent file, or else its dossier."""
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
    """What a document shows of a source."""

    title: str
    path: str
    url: str | None
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class Profile:
    """A subject with the evidence that its documents are made from."""

    subject: Subject
    quotes: Sequence[Quote]
    """Best first, for a document to pick from."""
    ties: Mapping[str, Sequence[Tie]]
    """By relation: an entity type, or "source"."""
    distilled: Distilled


class Catalogue:
    """The subjects of one registry, the strongest first, with their titles in the configured language."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self._profiles: dict[SubjectKey, Profile] = {}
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
        self.layer: Layer = "L3" if has_private else min(registry.facts.ceiling, "L2")

    def title(self, entity_type: str, canonical: str) -> str:
        """Return the title of an entity or, for the type "source", of a source."""
        return self.sources[canonical].title if entity_type == "source" else self.titles.of(entity_type, canonical)

    def path(self, subject: Subject, kind: DocumentKind) -> str | None:
        """Return the path of a subject's agent file or dossier in the home, or None if it earns none."""
        if subject.ready and subject.kind == kind:
            return subject.path
        least = self._agents.min_expert_quotes if subject.entity_type == "person" else max(self._agents.min_quotes, 1)
        if subject.ready and kind == "agent" and subject.entity_type in AGENT_FOLDERS and subject.quote_count >= least:
            return f"{AGENT_FOLDERS[subject.entity_type]}/{subject.slug}.md"
        return None

    def other_names(self, subject: Subject) -> list[str]:
        """Return a subject's other names, without mere spellings and plurals. A role's are those that sources use."""
        listed: Sequence[str] = subject.aliases
        if subject.entity_type == "role":
            # The registry has every spelling in the sources, such as "new SDRs", and the vocabulary has unused names.
            used = set(map(_stem, subject.aliases))
            known = self._describe_role(subject.canonical).aliases if used - {_stem(subject.title)} else ()
            listed = [name for name in known if _stem(name) in used]
        elif subject.entity_type == "theme" and (theme := self._theme(subject.canonical)):
            listed = (theme.title, theme.title_pt, *theme.aliases)
        names: dict[str, str] = {}
        for name in (subject.title, *listed):
            names.setdefault(_stem(name), name)
        return list(names.values())[1:]

    def key(self, subject: Subject) -> str:
        """Return a hash of all that a subject's documents and page are made from, without fetching any of that."""
        evidence, insights = self._evidence_keys.get(subject.key, ""), self.shortlist.keys.get(subject.key, "")
        return digest(self.settings_key, repr(subject), evidence, insights)

    @cached_property
    def shortlist(self) -> Shortlist:
        """The insights that documents show."""
        return Shortlist(self.registry)

    @cached_property
    def _evidence_keys(self) -> dict[SubjectKey, str]:
        """Hash each entity's quotes and each ready subject's ties. The ties stay in a table, for `profiles`."""
        connection, ready = self.registry.connection, [subject for subject in self.subjects if subject.ready]
        connection.execute(_TIES.read_text("utf-8"), _named(ready) | {"most": _MOST_TIES})
        connection.execute(_QUOTE_KEYS)
        own_templates = (self.registry.home.config / "templates").is_dir()
        rows = connection.execute(_EVIDENCE_KEYS, {"own_templates": own_templates}).fetchall()
        return {(kind, name): key for kind, name, key in rows}

    @cached_property
    def settings_key(self) -> str:
        """Return a hash of what shapes every document and page: code, vocabulary, language, policy and exclusions."""
        shaping = self._vocabulary.digest, self.language, self.layer, self.registry.facts.policy_version
        return digest(code_version(), *shaping, Exclusions.of(self.registry.home).digest)

    def quotes(self, subjects: Sequence[Subject]) -> dict[SubjectKey, list[Quote]]:
        """Fetch the candidate quotes of these subjects, the best first."""
        return {
            (kind, name): quotes
            for kind in {subject.entity_type for subject in subjects}
            for name, quotes in candidate_quotes(
                self.registry, kind, [subject.canonical for subject in subjects if subject.entity_type == kind]
            ).items()
        }

    def profiles(self, subjects: Sequence[Subject]) -> list[Profile]:
        """Fetch the quotes and ties of these ready subjects. Those of each are fetched once, for both its documents."""
        if missing := [subject for subject in subjects if subject.key not in self._profiles]:
            self._profiles |= {profile.subject.key: profile for profile in self._fetch_profiles(missing)}
        return [self._profiles[subject.key] for subject in subjects]

    def _fetch_profiles(self, subjects: Sequence[Subject]) -> list[Profile]:
        ties: defaultdict[SubjectKey, defaultdict[str, list[Tie]]] = defaultdict(lambda: defaultdict(list))
        rows = self.registry.connection.execute(_TIES_OF, _named(subjects)).fetchall() if self._evidence_keys else []
        for entity_type, canonical, relation, other, *figures in rows:
            if relation != "role" or not self._describe_role(other).generic:
                tie = Tie(relation, other, self.title(relation, other), *figures)
                ties[entity_type, canonical][relation].append(tie)
        quotes, distilled = self.quotes(subjects), self.shortlist.of([subject.key for subject in subjects])
        return [Profile(s, quotes[s.key], dict(ties[s.key]), distilled[s.key]) for s in subjects]

    def definitions(self, profiles: Sequence[Profile]) -> dict[SubjectKey, dict[str, Quote]]:
        """Return, by subject, the concepts tied to it, each with the quote that explains it.

        The quote must be from a passage on the theme, or be the person's own words. A concept without one is left out.
        """
        concepts = {tie.other for profile in profiles for tie in profile.ties.get("concept", ())}
        if not concepts:
            return {}
        quotes = candidate_quotes(self.registry, "concept", concepts)
        cited = sorted({quote.citation for some in quotes.values() for quote in some})
        belongs = set(self.registry.connection.execute(_SUBJECTS_OF_CHUNKS, [cited]).fetchall())
        explained: dict[SubjectKey, dict[str, Quote]] = {profile.subject.key: {} for profile in profiles}
        for profile in profiles:
            used = set[str]()
            for tie in profile.ties.get("concept", ()):
                for quote in (each for each in quotes.get(tie.other, ()) if (each.score or 0) >= _SOUND_DEFINITION):
                    if quote.citation not in used and (*profile.subject.key, quote.citation) in belongs:
                        used.add(quote.citation)
                        explained[profile.subject.key][tie.title] = quote
                        break
        return explained

    def _theme(self, canonical: str) -> Theme | None:
        return self._vocabulary.taxonomy.theme_of(canonical)


@contextmanager
def shared_registry(home: Home, registry: Registry | None) -> Iterator[Registry]:
    """Yield the shared (L2) registry: the one that a run has open, or else one that is opened for this use."""
    if registry is None:
        with open_registry(home) as opened:
            yield opened
        return
    try:
        yield registry
    except Exception as error:
        registry.explain(error)
        raise


def _named(subjects: Sequence[Subject]) -> dict[str, object]:
    return {"types": [s.entity_type for s in subjects], "names": [s.canonical for s in subjects]}


@lru_cache(maxsize=8192)
def _stem(name: str) -> str:
    return "".join(word.removesuffix("s") for word in words(name))
