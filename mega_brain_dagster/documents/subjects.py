"""The subjects of documents: their figures, quotes and ties, and the key that tells when any of these has changed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType, Layer
from mega_brain_dagster.core.text import count_of, digest, words
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.documents.insights import Distilled, Shortlist
from mega_brain_dagster.documents.introductions import Person, introductions
from mega_brain_dagster.documents.inventory import AGENT_FOLDERS, DocumentKind, SubjectKey
from mega_brain_dagster.documents.keys import EvidenceKeys
from mega_brain_dagster.documents.whole_quotes import WholeQuotes
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.lookup import Titles
from mega_brain_dagster.registry.named_methods import NamedMethod, named_methods
from mega_brain_dagster.registry.picks import candidate_quotes
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.quotes import Quote
from mega_brain_dagster.registry.triggers import refuse_agent

_TIES = Path(__file__).with_name("ties.sql")
_MOST_TIES = 12
_SOUND_DEFINITION = 0.65
_FOLDERS = {"role": "agents", "theme": "dossiers/themes", "person": "dossiers/people", "concept": "dossiers/frameworks"}
# A role that shares the file of another title is no subject of its own.
_SUBJECTS = """
    WITH titles AS (
        SELECT job AS canonical, 'role' AS entity_type, any_value(j.quote_count) AS quotes,
            list(role ORDER BY mention_count DESC, role) FILTER (role <> job) AS titles
        FROM jobs j JOIN entities ON entity_type = 'role' AND canonical = role GROUP BY job
    ),
    good AS (SELECT entity_type, canonical, count(DISTINCT text_hash) AS good FROM quotes WHERE is_good GROUP BY ALL),
    read AS (
        SELECT entity_type, canonical, sum(found)::BIGINT AS insights, count_if(found >= $deep) AS deep FROM (
            SELECT entity_type, coalesce(job, canonical) AS canonical, source_id, count(DISTINCT insight_id) AS found
            FROM insight_subjects JOIN insights USING (insight_id)
            LEFT JOIN jobs ON entity_type = 'role' AND role = canonical GROUP BY 1, 2, 3
        ) GROUP BY ALL
    )
    SELECT if(entity_type = 'role', 'agent', 'dossier') AS kind, entity_type, canonical, e.slug, t.tier,
        coalesce(t.reason, e.reason) AS reason, t.refusal, e.weighted_score, e.mention_count, e.source_count,
        e.direct_count, coalesce(quotes, e.quote_count) AS quote_count, coalesce(e.domains, []) AS domains,
        coalesce(aliases, []) AS aliases, coalesce(titles, []) AS titles, coalesce(quotes, good, 0) AS good_count,
        coalesce(insights, 0) AS insight_count, coalesce(deep, 0) AS deep
    FROM entities e
    LEFT JOIN (SELECT *, subject AS canonical FROM triggers) t USING (entity_type, canonical)
    LEFT JOIN (
        SELECT entity_type, canonical, list(alias ORDER BY alias) AS aliases
        FROM (FROM aliases UNION SELECT 'theme', theme, unnest(keywords) FROM theme_assignments) GROUP BY ALL
    ) USING (entity_type, canonical)
    LEFT JOIN titles USING (entity_type, canonical) LEFT JOIN good USING (entity_type, canonical)
    LEFT JOIN read USING (entity_type, canonical)
    WHERE if(entity_type = 'role', quotes NOTNULL, t.tier NOTNULL OR entity_type = 'theme')
    ORDER BY e.weighted_score DESC, entity_type, canonical
"""
# A person is known for the themes on which they speak at length and are worth quoting, by the worth of those quotes.
_KNOWN_FOR = """
    CREATE OR REPLACE TEMP VIEW known_for AS
    SELECT voices.*, row_number() OVER (PARTITION BY person ORDER BY worth DESC, theme) AS place
    FROM voices JOIN (
        SELECT person, canonical AS theme, sum(score::DECIMAL(4, 3)) AS worth
        FROM quotes JOIN chunks USING (chunk_id) WHERE entity_type = 'theme' GROUP BY ALL
    ) USING (person, theme)
    WHERE chunk_count >= {deep} AND worth >= 1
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
    """A role, a theme, a person or framework that has a trigger, or a method that insights name."""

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
    """Its spellings in the sources. A theme's are the terms by which it was found."""
    titles: list[str]
    """The other roles that share its agent file, the commonest first."""
    good_count: int
    """Its quotes that are good enough for a document."""
    insight_count: int
    ready: bool
    """Whether it earns a document."""

    @property
    def key(self) -> SubjectKey:
        """Return its entity type and canonical name."""
        return self.entity_type, self.canonical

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
    about: Mapping[Quote, str]
    """The role, theme or person under which each quote is filed."""
    ties: Mapping[str, Sequence[Tie]]
    """By relation: an entity type, or "source"."""
    distilled: Distilled
    introduction: Quote | None
    """The words with which a source introduces a person."""


class Catalogue:
    """The subjects of one registry, the strongest first, with their titles in the configured language."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self._profiles: dict[SubjectKey, Profile] = {}
        self.titles, self.whole = Titles(registry), WholeQuotes(registry)
        self.language = self.titles.language
        self._vocabulary = load_vocabulary(registry.home)
        self._policy = load_policy(registry.home)
        self._describe_role = cache(self._vocabulary.roles.describe)
        deep = self._policy.dossiers.deep_source_chunks
        self.subjects = [self._subject(row) for row in registry.rows(_SUBJECTS, {"deep": deep})]
        known = {subject.key for subject in self.subjects}
        self.subjects += [_of_method(m) for m in named_methods(registry) if ("concept", m.canonical) not in known]
        registry.connection.execute(_KNOWN_FOR.format(deep=deep))
        sources = "SELECT source_id, title, path, url, coalesce(warnings, []) FROM sources WHERE status = 'indexed'"
        found = registry.connection.execute(sources).fetchall()
        self.sources = {source_id: SourceFacts(*facts) for source_id, *facts in found}
        has_private = registry.value("SELECT 1 FROM sources WHERE layer = 'L3' LIMIT 1")
        self.layer: Layer = "L3" if has_private else min(registry.facts.ceiling, "L2")

    def _subject(self, row: Row) -> Subject:
        """Make a subject. Insights fire no trigger, but they can stand in for the passages that a document needs."""
        kind, insights, deep = row["entity_type"], row["insight_count"], row.pop("deep")
        ready = row["tier"] == "established" and not row["refusal"]
        if kind == "role" and row["refusal"] and insights:
            role = self._describe_role(row["canonical"])
            ready = not refuse_agent(quotes=insights, generic=role.generic, domains=role.domains, policy=self._policy)
        elif kind == "theme" and not ready:
            bar = self._policy.dossiers.theme
            ready = insights >= bar.min_chunks and deep >= bar.min_deep_sources
        row |= {"refusal": None} if ready else {}
        return Subject(**row, title=self.title(kind, row["canonical"]), ready=ready)

    def title(self, entity_type: str, canonical: str) -> str:
        """Return the title of an entity or, for the type "source", of a source."""
        return self.sources[canonical].title if entity_type == "source" else self.titles.of(entity_type, canonical)

    def path(self, subject: Subject, kind: DocumentKind) -> str | None:
        """Return the path of a subject's agent file or dossier in the home, or None if it earns none."""
        if subject.ready and subject.kind == kind:
            return subject.path
        if (
            subject.ready
            and kind == "agent"
            and subject.entity_type in AGENT_FOLDERS
            and not self.why_no_agent(subject)
        ):
            return f"{AGENT_FOLDERS[subject.entity_type]}/{subject.slug}.md"
        return None

    def why_no_agent(self, subject: Subject) -> str:
        """Say all that keeps a person or theme from an agent file beside its dossier. Say nothing if nothing does."""
        rules, is_person, lacks = self._policy.config.agents, subject.entity_type == "person", []
        if is_person and " " not in subject.canonical.partition(" (in ")[0]:
            lacks.append("The sources give only a first name. `mega-brain rename` or `merge` gives the full one.")
        least = rules.min_expert_quotes if is_person else max(rules.min_quotes, 1)
        if max(subject.quote_count, subject.insight_count) < least:
            lacks.append(f"It has {count_of(subject.quote_count, 'usable quote')}, and an agent file needs {least}.")
        elif not (subject.good_count or subject.insight_count):
            lacks.append("None of its quotes is good enough for an agent file.")
        return " ".join(lacks)

    def other_names(self, subject: Subject) -> list[str]:
        """Return a subject's other names, without mere spellings and plurals.

        A role or theme has only the listed names that the sources use. The other titles of a role's job come first.
        """
        listed: Sequence[str] = subject.aliases
        # The registry has every spelling in the sources, such as "new SDRs", and the vocabulary has unused names.
        used = set(map(_stem, subject.aliases)) - {_stem(subject.title)}
        if subject.entity_type == "role":
            known = self._describe_role(subject.canonical).aliases if used else ()
            listed = [*(self.title("role", role) for role in subject.titles), *(n for n in known if _stem(n) in used)]
        elif subject.entity_type == "theme":
            theme = self._vocabulary.taxonomy.theme_of(subject.canonical)
            known = (theme.title, theme.title_pt, *theme.aliases) if theme else ()
            listed = [name for name in known if _stem(name) in used]
        names: dict[str, str] = {}
        for name in (subject.title, *listed):
            names.setdefault(_stem(name), name)
        return list(names.values())[1:]

    def key(self, subject: Subject) -> str:
        """Return a hash of all that a subject's documents and page are made from, without fetching any of that."""
        evidence, insights = (
            self.evidence_keys.by_subject.get(subject.key, ""),
            self.shortlist.keys.get(subject.key, ""),
        )
        return digest(self.settings_key, repr(subject), evidence, insights)

    @cached_property
    def shortlist(self) -> Shortlist:
        """The insights that documents show."""
        return Shortlist(self.registry)

    @cached_property
    def evidence_keys(self) -> EvidenceKeys:
        """Hash each entity's quotes and each ready subject's ties. The ties stay in a table, for `profiles`."""
        ready = [subject for subject in self.subjects if subject.ready]
        self.registry.connection.execute(_TIES.read_text("utf-8"), _named(ready) | {"most": _MOST_TIES})
        return EvidenceKeys(self.registry, [subject.key for subject in ready])

    @cached_property
    def settings_key(self) -> str:
        """Return a hash of what shapes every document and page: code, vocabulary, language and policy."""
        shaping = self._vocabulary.digest, self.language, self.layer, self.registry.facts.policy_version
        return digest(code_version(), *shaping)

    def quotes(self, subjects: Sequence[Subject]) -> dict[SubjectKey, dict[Quote, str]]:
        """Fetch the good quotes of these subjects, the best first, each with the name under which it is filed."""
        found: dict[SubjectKey, dict[Quote, str]] = {subject.key: {} for subject in subjects}
        for kind in {subject.entity_type for subject in subjects}:
            names = {s.key: [s.canonical, *s.titles] for s in subjects if s.entity_type == kind}
            quotes = candidate_quotes(self.registry, kind, [*chain(*names.values())], only_good=True)
            for key, own in names.items():
                filed = [(quote, name) for name in own for quote in quotes[name]]
                for quote, name in sorted(filed, key=lambda pair: -(pair[0].score or 0)):
                    found[key].setdefault(quote, name)
        return found

    def profiles(self, subjects: Sequence[Subject]) -> list[Profile]:
        """Fetch the quotes and ties of these ready subjects. Those of each are fetched once, for both its documents."""
        if missing := [subject for subject in subjects if subject.key not in self._profiles]:
            self._profiles |= {profile.subject.key: profile for profile in self._fetch_profiles(missing)}
        return [self._profiles[subject.key] for subject in subjects]

    def _fetch_profiles(self, subjects: Sequence[Subject]) -> list[Profile]:
        ties: defaultdict[SubjectKey, defaultdict[str, list[Tie]]] = defaultdict(lambda: defaultdict(list))
        rows = self.registry.connection.execute(_TIES_OF, _named(subjects)).fetchall() if self.evidence_keys else []
        for entity_type, canonical, relation, other, *figures in rows:
            if relation != "role" or not self._describe_role(other).generic:
                tie = Tie(relation, other, self.title(relation, other), *figures)
                ties[entity_type, canonical][relation].append(tie)
        quotes, distilled = self.quotes(subjects), self.shortlist.of([subject.key for subject in subjects])
        people = {
            s.key: Person(s.canonical, s.aliases, [tie.other for tie in ties[s.key].get("source", ())])
            for s in subjects
            if s.entity_type == "person"
        }
        introduced = introductions(self.registry, people, self._vocabulary.roles.find)
        return [
            Profile(s, list(quotes[s.key]), quotes[s.key], dict(ties[s.key]), distilled[s.key], introduced.get(s.key))
            for s in subjects
        ]

    def definitions(self, profiles: Sequence[Profile]) -> dict[SubjectKey, dict[str, Quote]]:
        """Return, by subject, the frameworks tied to it, each with the quote that explains it.

        The quote must be from a passage on the theme, or be the person's own words. Any other is left out.
        """
        concepts = {tie.other for profile in profiles for tie in profile.ties.get("concept", ())}
        concepts &= {subject.canonical for subject in self.subjects if subject.entity_type == "concept"}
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


def _of_method(method: NamedMethod) -> Subject:
    """Make the subject of a framework that only insights explain. It has no trigger, and no figures but theirs."""
    return Subject(
        kind="dossier",
        entity_type="concept",
        canonical=method.canonical,
        title=method.canonical,
        slug=method.slug,
        tier=None,
        reason="An insight names it, and tells it in steps.",
        refusal=None,
        weighted_score=Decimal(0),
        mention_count=0,
        source_count=method.source_count,
        direct_count=0,
        quote_count=method.quote_count,
        domains=[],
        aliases=[],
        titles=[],
        good_count=0,
        insight_count=len(method.insight_ids),
        ready=True,
    )


def _named(subjects: Sequence[Subject]) -> dict[str, object]:
    return {"types": [s.entity_type for s in subjects], "names": [s.canonical for s in subjects]}


@lru_cache(maxsize=8192)
def _stem(name: str) -> str:
    return "".join(word.removesuffix("s") for word in words(name))
