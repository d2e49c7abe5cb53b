"""Where triggers fire: the policy judges each entity's figures, and recommends an agent file or a dossier.

The steps of a build come first: `add_up_evidence`, `fire_agent_triggers`, `fire_dossier_triggers` and `judge_entities`.
The rules that they apply follow, as functions of plain figures.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, partial
from typing import Literal

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.records import ENTITY_TYPES, EntityType
from mega_brain_dagster.core.text import count_of, digest, slugify
from mega_brain_dagster.registry.build import Build
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.frameworks import find_frameworks
from mega_brain_dagster.registry.jobs import join_titles
from mega_brain_dagster.registry.name_forms import Naming
from mega_brain_dagster.registry.names import view_mentions
from mega_brain_dagster.registry.pins import put_pins
from mega_brain_dagster.registry.policy import Bar, Policy

Tier = Literal["established", "emerging"]
GOOD = {"role": 0.45, "theme": 0.58, "person": 0.55, "concept": 0}
"""The least score of a quote that a document shows. Few passages are on a role, so its bar is lower."""
GOOD_ON_FACET = 0.35
"""The same for a role's quote that a strong cue puts under a facet, such as pay: the cue is evidence too."""
SHORT_NOTE_WORDS, SHORT_TALK_WORDS, SEVERAL_QUOTES = 330, 1000, 12
_STATUS = {"established": "active", "emerging": "tracking", None: "emergent_candidate"}
_TIER_CHANGE_IMPACT, _DOCUMENT_IMPACT = 100, 1000
_QUOTES_OF_THEME = 3
# An index stands beside the documents under these names.
_RESERVED_SLUGS = {"index", "readme"}
_TRIGGER_COLUMNS = dict.fromkeys(
    ("kind", "entity_type", "subject", "tier", "action", "reason", "needs", "refusal", "policy_version"), str
)


@dataclass(frozen=True, slots=True)
class Figures:
    """The points, sources and mentions of one entity, which the policy judges."""

    weighted_score: Decimal
    source_count: int
    mention_count: int
    indirect: bool
    """A role that no source names directly."""
    unconfirmed: bool
    """An emergent role or a concept, which stays a candidate until it has enough mentions."""

    @classmethod
    def of(
        cls, entity_type: str, *, weighted_score: Decimal, source_count: int, direct: int, inferred: int, emergent: int
    ) -> "Figures":
        """Make the figures of an entity from its counts of direct, inferred and emergent mentions."""
        indirect = not direct and bool(inferred or emergent)
        unconfirmed = entity_type == "concept" or (indirect and not inferred)
        return cls(weighted_score, source_count, direct + inferred + emergent, indirect, unconfirmed)


@dataclass(frozen=True, slots=True)
class Coverage:
    """A theme's chunks: in all, by source, and by who speaks. Voices with as many chunks are in their order of rank."""

    name: str
    chunks: int
    by_source: Mapping[str, int]
    by_voice: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Verdict:
    """What the policy makes of some figures. `needs` is what still lacks for the established tier."""

    tier: Tier | None
    reason: str
    needs: dict[str, float]

    @property
    def status(self) -> str:
        return _STATUS[self.tier]

    def lacking(self, refusal: str | None) -> "Verdict":
        """Return the verdict with all that is missing: under the bar, also what would refuse the document above it."""
        return replace(self, reason=f"{self.reason} {refusal}") if refusal and self.tier != "established" else self

    def action(self, when_established: str) -> str:
        """Return the recommended action: this one for the established tier, and otherwise to keep tracking."""
        return when_established if self.tier == "established" else "track"


def add_up_evidence(build: Build) -> None:
    """Make the tables that the policy judges: mentions, quotes and voices by entity, and each entity's figures."""
    excluded = Exclusions.of(build.home, build.inputs.decisions).quote_hashes(build.connection)
    build.put("excluded_quotes", [(quote,) for quote in excluded], text_hash=str)
    put_pins(build)
    view_mentions(build)
    short = {"short_note": SHORT_NOTE_WORDS, "short_talk": SHORT_TALK_WORDS, "several": SEVERAL_QUOTES}
    build.script("figures", bars=json.dumps(GOOD), on_facet=GOOD_ON_FACET, **short)
    find_frameworks(build)


def fire_agent_triggers(build: Build) -> None:
    """Make the tables `agent_triggers`, with a row for each role that is established or emerging, and `role_jobs`."""
    policy, triggers, jobs = build.inputs.policy, [], []
    roles = {role["canonical"]: role for role in build.rows("FROM figures WHERE entity_type = 'role'")}
    judge = cache(partial(judge_entity, policy=policy))
    verdicts = {name: judge(_figures(role)) for name, role in roles.items()}
    established = {name for name, verdict in verdicts.items() if verdict.tier == "established"}
    mentions = {name: role["mention_count"] for name, role in roles.items()}
    for job, titles in join_titles(mentions, established, policy.config.agents).items():
        info = build.inputs.vocabulary.roles.describe(job)
        quotes = len({quote for name in titles for quote in roles[name]["good_quotes"]})
        refusal = refuse_agent(quotes=quotes, generic=info.generic, domains=info.domains, policy=policy)
        for name in titles:
            verdict = verdicts[name].lacking(refusal)
            jobs.append((name, job, quotes, verdict.reason))
            if verdict.tier:
                triggers.append(_trigger("agent", "role", name, verdict, policy, refusal))
    build.put("agent_triggers", sorted(triggers), **_TRIGGER_COLUMNS)
    build.put("role_jobs", sorted(jobs), role=str, job=str, quote_count=int, reason=str)


def fire_dossier_triggers(build: Build) -> None:
    """Make the table `dossier_triggers`: a row for each framework, and each theme and person that has a tier."""
    policy = build.inputs.policy
    people = build.rows("FROM figures WHERE entity_type = 'person' AND len(good_quotes) > 0 ORDER BY canonical")
    verdicts = judge_dossiers(_coverage(build), policy, {row["canonical"]: row["quote_count"] for row in people})
    quoted = {row["canonical"]: row["quote_count"] for row in build.rows("FROM figures WHERE entity_type = 'theme'")}
    triggers = [
        _trigger("dossier", kind, name, verdict, policy, refuse_theme(quoted[name]) if kind == "theme" else None)
        for kind, name, verdict in verdicts
        if verdict.tier
    ]
    for row in build.rows("FROM explained ORDER BY canonical"):
        verdict = Verdict("established", f"It is explained in {count_of(row['explaining_sources'], 'source')}.", {})
        triggers.append(_trigger("dossier", "concept", row["canonical"], verdict, policy))
    build.put("dossier_triggers", triggers, **_TRIGGER_COLUMNS)


def judge_entities(build: Build) -> None:
    """Make the tables `judged`, with each entity's status and title, and `impacts`, which orders the reviews."""
    policy = build.inputs.policy
    namings = {kind: Naming(kind, build.inputs.vocabulary) for kind in ENTITY_TYPES}
    entities = build.rows("FROM figures ORDER BY entity_type, canonical")
    judged, reasons = [], {row["role"]: row["reason"] for row in build.rows("FROM role_jobs")}
    derived = {("theme", row["name"]): row["title"] for row in build.rows("FROM topic_names WHERE derived")}
    # Most entities have a mention or two, and so have the same figures as many others.
    judge = cache(partial(judge_entity, policy=policy))
    for entity, slug in zip(entities, _slugs(entities), strict=True):
        kind, name = entity["entity_type"], entity["canonical"]
        verdict, domains = judge(_figures(entity)), namings[kind].domains(name)
        title = derived.get((kind, name)) or namings[kind].title(name)
        reason = reasons[name] if kind == "role" else verdict.reason
        judged.append((kind, name, title, slug, verdict.status, reason, domains))
    texts = ("entity_type", "canonical", "title", "slug", "status", "reason")
    build.put("judged", judged, **dict.fromkeys(texts, str), domains=list)

    by_name = {(entity["entity_type"], entity["canonical"]): entity for entity in entities}
    ready = "FROM (FROM agent_triggers UNION ALL FROM dossier_triggers) WHERE tier = 'established' AND refusal IS NULL"
    written = {(trigger["entity_type"], trigger["subject"]) for trigger in build.rows(ready)}
    impacts = [(pair["review_id"], _impact(pair, by_name, written, policy)) for pair in build.rows("FROM review_pairs")]
    build.put("impacts", impacts, review_id=str, impact=float)


def _points(score: Decimal) -> str:
    return f"{score.normalize():,f} {'point' if score == 1 else 'points'}"


def _clears(figures: Figures, bar: Bar) -> bool:
    return figures.weighted_score >= bar.min_weighted_score and figures.source_count >= bar.min_sources


def _more(count: int, noun: str) -> str:
    return count_of(count, f"more {noun}") if count else ""


def _lacking(*parts: str) -> str:
    return f"It needs {' and '.join(part for part in parts if part)}."


def judge_entity(figures: Figures, policy: Policy) -> Verdict:
    """Return the tier of a role, with the reason and what it lacks.

    Other entities get their status by the same rule.
    """
    bar = policy.tiers.emerging.promotion_rules if figures.indirect else policy.tiers.established
    points = max(bar.min_weighted_score - figures.weighted_score, Decimal(0))
    sources = max(bar.min_sources - figures.source_count, 0)
    mentions = max(policy.bands.min_occurrences_to_confirm - figures.mention_count, 0) if figures.unconfirmed else 0
    needs = {"weighted_score": float(points), "sources": sources} | ({"mentions": mentions} if mentions else {})
    reason = (
        f"{_points(figures.weighted_score)} from {count_of(figures.source_count, 'source')}; "
        f"{'with no direct mention, ' if figures.indirect else ''}"
        f"the bar is {_points(bar.min_weighted_score)} and {count_of(bar.min_sources, 'source')}."
    )
    if not (points or sources or mentions):
        return Verdict("established", reason, needs)
    more_points = _points(points).replace(" ", " more ") if points else ""
    lacking = _lacking(more_points, _more(sources, "source"), _more(mentions, "mention"))
    emerging = not mentions and _clears(figures, policy.tiers.emerging)
    return Verdict("emerging" if emerging else None, f"{reason} {lacking}", needs)


def judge_dossiers(
    themes: Iterable[Coverage], policy: Policy, quotes: Mapping[str, int] | None = None
) -> Iterator[tuple[EntityType, str, Verdict]]:
    """Yield a verdict on each theme, and on each of their top voices by the theme on which they say most.

    `quotes` counts each person's usable quotes, enough of which earn a dossier too.
    """
    best: dict[str, tuple[int, int, str]] = {}
    for theme in themes:
        deep = sum(chunks >= policy.dossiers.deep_source_chunks for chunks in theme.by_source.values())
        yield "theme", theme.name, _judge_theme(theme.chunks, deep, policy)
        voices = sorted(theme.by_voice.items(), key=lambda voice: -voice[1])
        for rank, (person, chunks) in enumerate(voices[: policy.dossiers.person.top_voices], 1):
            best[person] = min(best.get(person, (1, 0, "")), (-chunks, rank, theme.name))
    verdicts = {person: judge_voice(name, rank, -negated, policy) for person, (negated, rank, name) in best.items()}
    least = policy.dossiers.person.min_own_quotes
    for person, count in (quotes or {}).items():
        if count >= least and (person not in verdicts or verdicts[person].tier != "established"):
            reason = f"{count_of(count, 'usable quote')}; the bar is {least}."
            verdicts[person] = Verdict("established", reason, {"chunks": 0, "places": 0})
    yield from (("person", person, verdict) for person, verdict in verdicts.items())


def _judge_theme(chunks: int, deep_sources: int, policy: Policy) -> Verdict:
    """Judge whether a theme is covered well enough for a dossier. Any theme with a chunk is tracked."""
    rule = policy.dossiers.theme
    more_chunks, more_sources = max(rule.min_chunks - chunks, 0), max(rule.min_deep_sources - deep_sources, 0)
    needs: dict[str, float] = {"chunks": more_chunks, "deep_sources": more_sources}
    reason = (
        f"{count_of(chunks, 'chunk')} and {count_of(deep_sources, 'deep source')} "
        f"({policy.dossiers.deep_source_chunks} or more chunks each); "
        f"the bar is {rule.min_chunks} and {rule.min_deep_sources}."
    )
    if not (more_chunks or more_sources):
        return Verdict("established", reason, needs)
    lacking = _lacking(_more(more_chunks, "chunk"), _more(more_sources, "deep source"))
    return Verdict("emerging" if chunks else None, f"{reason} {lacking}", needs)


def refuse_theme(quotes: int) -> str | None:
    """Return why an established theme gets no documents: the sources use its words, and say too little about it."""
    lacks = f"It has {count_of(quotes, 'usable quote')}, and a dossier needs {_QUOTES_OF_THEME}."
    return lacks if quotes < _QUOTES_OF_THEME else None


def judge_voice(theme: str, rank: int, chunks: int, policy: Policy) -> Verdict:
    """Judge whether a person's place among the voices on one theme earns a dossier."""
    rule = policy.dossiers.person
    more_chunks, places = max(rule.min_chunks - chunks, 0), max(rank - rule.top_voices, 0)
    needs: dict[str, float] = {"chunks": more_chunks, "places": places}
    reason = (
        f"Voice {rank} on {theme}, with {count_of(chunks, 'chunk')}; "
        f"the bar is the top {rule.top_voices} and {count_of(rule.min_chunks, 'chunk')}."
    )
    if not (more_chunks or places):
        return Verdict("established", reason, needs)
    lacking = _lacking(_more(more_chunks, "chunk"), f"to rise {count_of(places, 'place')}" if places else "")
    return Verdict(None if places else "emerging", f"{reason} {lacking}", needs)


def refuse_agent(*, quotes: int, generic: bool, domains: tuple[str, ...], policy: Policy) -> str | None:
    """Return why an established role gets no agent file, or None if it gets one. The trigger stands either way."""
    rules = policy.config.agents
    if generic:
        return "The title is generic: it does not say what the job is."
    if rules.domains and not {domain.upper() for domain in rules.domains} & set(domains):
        return f"The role lies outside the configured domains ({', '.join(rules.domains)})."
    if quotes < rules.min_quotes:
        return f"It has {count_of(quotes, 'usable quote')}, and an agent file needs {rules.min_quotes}."
    return None


def _figures(*entities: Row) -> Figures:
    """Return the figures of one entity, or of several if they were one."""
    kind = entities[0]["entity_type"]
    return Figures.of(
        kind,
        weighted_score=sum((entity["weighted_score"] for entity in entities), Decimal(0)),
        source_count=len({source for entity in entities for source in entity["sources"]}),
        direct=sum(entity["direct_count"] for entity in entities),
        inferred=sum(entity["inferred_count"] for entity in entities),
        emergent=sum(entity["emergent_count"] for entity in entities),
    )


def _slugs(entities: Sequence[Row]) -> Iterator[str]:
    """Yield a file name for each entity. One that is taken or reserved gets a hash of the entity's name."""
    taken = set()
    for entity in entities:
        slug = slugify(entity["canonical"])
        if slug in _RESERVED_SLUGS or (entity["entity_type"], slug) in taken:
            slug = f"{slug[:55].rstrip('-')}-{digest(entity['canonical'])[:8]}"
        taken.add((entity["entity_type"], slug))
        yield slug


def _trigger(
    kind: str, entity_type: str, subject: str, verdict: Verdict, policy: Policy, refusal: str | None = None
) -> tuple[object, ...]:
    refusal = refusal if verdict.tier == "established" else None
    decided = verdict.tier, verdict.action(f"create_{kind}"), verdict.reason, json.dumps(verdict.needs), refusal
    return (kind, entity_type, subject, *decided, policy.version)


def _coverage(build: Build) -> Iterator[Coverage]:
    voices: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for voice in build.rows("FROM theme_voices ORDER BY theme, rank"):
        voices[voice["theme"]][voice["person"]] = voice["chunk_count"]
    for theme in build.rows("FROM theme_coverage"):
        yield Coverage(theme["theme"], theme["chunks"], theme["by_source"], voices[theme["theme"]])


def _impact(
    pair: Row, entities: Mapping[tuple[str, str], Row], written: Collection[tuple[object, object]], policy: Policy
) -> float:
    """Return how much merging a pair would change: the points moved, and more for a tier or a document.

    `written` holds the subjects that earn a document.
    """
    kind = pair["entity_type"]
    sides = [entities[kind, pair[side]] for side in ("name", "candidate")]
    merged = judge_entity(_figures(*sides), policy).tier
    changes_tier = merged not in {judge_entity(_figures(side), policy).tier for side in sides}
    quotes = [side["quote_count"] for side in sides]
    # A document changes where the other side brings it quotes, or where only the two together earn one.
    gains = any((kind, side["canonical"]) in written and other for side, other in zip(sides, quotes[::-1], strict=True))
    if kind == "person":
        earns = max(quotes) < policy.dossiers.person.min_own_quotes <= sum(quotes)
    else:
        earns = (
            kind == "role"
            and changes_tier
            and merged == "established"
            and sum(quotes) >= policy.config.agents.min_quotes
        )
    points = min(min(side["weighted_score"] for side in sides), _DOCUMENT_IMPACT - _TIER_CHANGE_IMPACT - 1)
    return float(points + _TIER_CHANGE_IMPACT * changes_tier + _DOCUMENT_IMPACT * bool(gains or earns))
