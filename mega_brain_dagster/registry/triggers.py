"""From an entity's figures to its tier, and to a recommendation with its reason."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.registry.policy import Bar, Policy

Tier = Literal["established", "emerging"]
_STATUS = {"established": "active", "emerging": "tracking", None: "emergent_candidate"}


@dataclass(frozen=True, slots=True)
class Figures:
    """What the evidence says of one entity."""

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

    def action(self, when_established: str) -> str:
        return when_established if self.tier == "established" else "track"


def _points(score: Decimal) -> str:
    return f"{score.normalize():,f} {'point' if score == 1 else 'points'}"


def _clears(figures: Figures, bar: Bar) -> bool:
    return figures.weighted_score >= bar.min_weighted_score and figures.source_count >= bar.min_sources


def _more(count: int, noun: str) -> str:
    return count_of(count, f"more {noun}") if count else ""


def _lacking(*parts: str) -> str:
    return f"It needs {' and '.join(part for part in parts if part)}."


def judge_entity(figures: Figures, policy: Policy) -> Verdict:
    """The tier of a role. Other entities get their status by the same rule."""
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
    """A verdict on each theme, and on each of their top voices by the theme on which they say most.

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
    """Whether a theme is covered well enough for a dossier. Any theme with a chunk is tracked."""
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


def judge_voice(theme: str, rank: int, chunks: int, policy: Policy) -> Verdict:
    """Whether a person's place among the voices on one theme earns a dossier."""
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
    """Why no agent file is written for an established role, if there is a reason. The trigger stands either way."""
    rules = policy.config.agents
    if generic:
        return "The title is generic: it does not say what the job is."
    if rules.domains and not {domain.upper() for domain in rules.domains} & set(domains):
        return f"The role lies outside the configured domains ({', '.join(rules.domains)})."
    if quotes < rules.min_quotes:
        return f"It has {count_of(quotes, 'usable quote')}, and an agent file needs {rules.min_quotes}."
    return None
