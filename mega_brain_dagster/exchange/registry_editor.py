"""Keeping an ENTITY-REGISTRY dict up to date in memory, by the same policy as a build."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import Any

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.files import now
from mega_brain_dagster.core.records import EntityType, Level
from mega_brain_dagster.core.text import words
from mega_brain_dagster.detection.vocabulary import Vocabulary
from mega_brain_dagster.exchange.registry_dict import HISTORY_LENGTH, SECTIONS, Entity, new_entity
from mega_brain_dagster.registry.decisions import history_item
from mega_brain_dagster.registry.matching import Match, Matcher
from mega_brain_dagster.registry.naming import Naming
from mega_brain_dagster.registry.policy import Policy
from mega_brain_dagster.registry.triggers import Coverage, Figures, Verdict, judge_dossiers, judge_entity, refuse_agent


@dataclass(frozen=True, slots=True)
class RegistryEditor:
    """Counts mentions in a caller's registry dict, whose entities may lack any key."""

    registry: dict[str, Any]
    policy: Policy
    vocabulary: Vocabulary

    def entities(self, entity_type: EntityType) -> dict[str, Entity]:
        section: dict[str, Entity] = self.registry.get(SECTIONS[entity_type]) or {}
        return section

    def canonicals(self, entity_type: EntityType, names: set[str]) -> dict[str, str]:
        """The entity under which each detected name is counted. A name that is in doubt stays apart."""
        if names <= self.entities(entity_type).keys():
            return {name: name for name in names}
        matcher = self._matcher(entity_type, None)
        matches = {name: matcher.match(name) for name in names}
        return {name: name if match.needs_review else match.canonical for name, match in matches.items()}

    def count(
        self,
        entity_type: EntityType,
        canonical: str,
        source_id: str | None,
        *,
        level: Level = "direct",
        alias: str | None = None,
        context: str | None = None,
    ) -> Entity:
        """Add one mention, and the entity if it is new."""
        kind, weight = "direct" if level == "strong" else level, self.policy.config.weights.points(entity_type, level)
        section = self.registry[SECTIONS[entity_type]] = self.entities(entity_type)
        entity = section.setdefault(canonical, {})
        entity.update(new_entity(canonical) | entity)
        entity["mention_count"] += 1
        entity["mention_breakdown"][kind] = entity["mention_breakdown"].get(kind, 0) + 1
        entity["weighted_score"] = float(Decimal(str(entity["weighted_score"])) + Decimal(str(weight)))
        if source_id and source_id not in entity["sources"]:
            entity["sources"].append(source_id)
        if alias and alias != canonical and alias not in entity["aliases"]:
            entity["aliases"].append(alias)
        if context is not None:
            if len(history := entity["detection_history"]) >= HISTORY_LENGTH:
                del history[0]
            history.append(history_item(kind, weight, now(), source_id, context))
        entity["status"] = self.verdict(entity_type, entity).status
        return entity

    def normalize(
        self, names: Sequence[str], entity_type: EntityType, source_id: str | None, domain_hint: str | None
    ) -> list[tuple[Match, bool]]:
        """Match and count each name in turn. Gives each match, and whether its entity was created."""
        naming = Naming(entity_type, self.vocabulary)
        if wrong := [name for name in names if not (isinstance(name, str) and naming.key(name))]:
            raise UsageError(f"{wrong[0]!r} is not a name: it must be text with a letter or digit.")
        domain_hint = self.domain(domain_hint)
        matcher = self._matcher(entity_type, domain_hint)
        matcher.expect(names)
        results = []
        for name in names:
            match = self._respelled(entity_type, matcher.match(name), naming.format(name))
            created = match.canonical not in self.entities(entity_type)
            if not match.needs_review:
                known = match.match_type == "alias" or naming.key(name) == naming.key(match.canonical)
                aliases = [] if known else [" ".join(name.split())]
                entity = self.count(entity_type, match.canonical, source_id, alias=next(iter(aliases), None))
                if created:
                    hinted = [domain_hint] if domain_hint else []
                    entity["domain_ids"] = list(naming.domains(match.canonical)) or hinted
                matcher.learn(match.canonical, aliases, entity.get("domain_ids") or ())
            results.append((match, created))
        return results

    def domain(self, hint: str | None) -> str | None:
        """The id of the hinted domain. Raises `UsageError` for one that neither the vocabulary nor an entity has."""
        if not hint:
            return None
        domain, listed = "-".join(words(str(hint))).upper(), self.vocabulary.taxonomy.domains
        entities = (entity for kind in SECTIONS for entity in self.entities(kind).values())
        known = chain(
            listed,
            (domain for role in self.vocabulary.role_patterns.patterns.roles.values() for domain in role.domains),
            (domain for entity in entities for domain in entity.get("domain_ids") or ()),
        )
        if found := next((name for name in known if "-".join(words(name)).upper() == domain), None):
            return found.upper()
        raise UsageError(
            f"domain_hint is {hint!r}, but it must be one of {', '.join(listed)}. "
            "Add a domain of your own under `domains` in config/DOMAINS-TAXONOMY.yaml."
        )

    def refusal(self, role: str, entity: Mapping[str, Any]) -> str | None:
        """Why the role would get no agent file. An entity with no `quote_count` is not refused for its quotes."""
        quotes, info = entity.get("quote_count"), self.vocabulary.roles.describe(role)
        return refuse_agent(
            quotes=self.policy.config.agents.min_quotes if quotes is None else quotes,
            generic=info.generic,
            domains=tuple(info.domains),
            policy=self.policy,
        )

    def verdict(self, entity_type: EntityType, entity: Mapping[str, Any]) -> Verdict:
        breakdown = entity.get("mention_breakdown") or {}
        inferred, emergent = breakdown.get("inferred", 0), breakdown.get("emergent", 0)
        figures = Figures.of(
            entity_type,
            weighted_score=Decimal(str(entity.get("weighted_score") or 0)),
            source_count=len(set(entity.get("sources") or ())),
            direct=breakdown.get("direct", max(entity.get("mention_count", 0) - inferred - emergent, 0)),
            inferred=inferred,
            emergent=emergent,
        )
        return judge_entity(figures, self.policy)

    def dossier_verdicts(self) -> Iterator[tuple[EntityType, str, Verdict]]:
        """The verdict on each theme and person, from each theme's `chunks_by_source` and `chunks_by_voice`."""
        coverage = [
            Coverage(theme, e.get("mention_count", 0), e.get("chunks_by_source") or {}, e.get("chunks_by_voice") or {})
            for theme, e in self.entities("theme").items()
        ]
        return judge_dossiers(coverage, self.policy)

    def _matcher(self, entity_type: EntityType, domain_hint: str | None) -> Matcher:
        matcher = Matcher(Naming(entity_type, self.vocabulary), self.policy.bands, domain_hint)
        for canonical, entity in sorted(self.entities(entity_type).items()):
            matcher.learn(canonical, entity.get("aliases") or (), entity.get("domain_ids") or ())
        return matcher

    def _respelled(self, entity_type: EntityType, match: Match, formatted: str) -> Match:
        """A spelling with accents replaces one without, whichever came first."""
        if match.match_type != "exact" or formatted.isascii() or not match.canonical.isascii():
            return match
        section = self.entities(entity_type)
        section[formatted] = section.pop(match.canonical) | {"canonical": formatted}
        return Match(formatted, "exact", 1.0)
