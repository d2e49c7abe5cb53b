"""The registry as the ENTITY-REGISTRY dict of the Python API, and the editor that counts mentions in such a dict."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import Any

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.files import now
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType, Level
from mega_brain_dagster.core.text import excerpt, fold, words
from mega_brain_dagster.detection.vocabulary import Vocabulary
from mega_brain_dagster.documents.inventory import live_documents, read_stamp, read_text
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.decisions import SAVED_HISTORY, history_item
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.history import read_first_seen
from mega_brain_dagster.registry.jobs import job_key
from mega_brain_dagster.registry.journal import in_force, read_journal
from mega_brain_dagster.registry.name_forms import Match, Matcher, Naming
from mega_brain_dagster.registry.policy import Policy, load_policy
from mega_brain_dagster.registry.triggers import Coverage, Figures, Verdict, judge_dossiers, judge_entity, refuse_agent

Entity = dict[str, Any]
SECTIONS: dict[EntityType, str] = {"role": "roles", "person": "persons", "theme": "themes", "concept": "concepts"}
HISTORY_LENGTH = 20
"""An entity's `detection_history` holds this many mentions at most. The table `mentions` holds all."""
GIVEN_TYPE = "entity_type_as_given"
"""The journal uses the key `entity_type` itself, so an imported entity's own is kept under this one."""
_SUMMED = ("mention_count", "weighted_score", "direct", "inferred", "emergent")

_ENTITIES = """
    WITH named AS (SELECT entity_type, canonical, list(alias ORDER BY alias) AS aliases FROM aliases GROUP BY ALL),
    seen AS (
        SELECT entity_type, canonical, list(source_id ORDER BY source_id) AS sources FROM (
            SELECT entity_type, canonical, source_id FROM mentions
            UNION SELECT entity_type, canonical, unnest(sources) FROM imports
        ) GROUP BY ALL
    )
    FROM entities LEFT JOIN named USING (entity_type, canonical) LEFT JOIN seen USING (entity_type, canonical)
    ORDER BY entity_type, canonical
"""
_HISTORY = f"""
    WITH latest AS (
        SELECT m.*, c.quotable, s.source_key
        FROM mentions m JOIN chunks c USING (chunk_id) JOIN sources s ON s.source_id = m.source_id
        WHERE entity_type = 'role'
        QUALIFY row_number() OVER (
            PARTITION BY canonical ORDER BY m.source_id DESC, c.ordinal DESC, start_offset DESC
        ) <= {HISTORY_LENGTH}
    )
    SELECT latest.*, t.text FROM latest JOIN chunk_text t USING (chunk_id)
    ORDER BY latest.source_id, ordinal, start_offset
"""


def new_entity(canonical: str) -> Entity:
    """Return an entity that has no mention yet."""
    return {
        "canonical": canonical,
        "aliases": [],
        "mention_count": 0,
        "mention_breakdown": {"direct": 0, "inferred": 0, "emergent": 0},
        "weighted_score": 0.0,
        "sources": [],
        "has_agent": False,
        "status": "emergent_candidate",
        "detection_history": [],
    }


def registry_dict(registry: Registry) -> dict[str, dict[str, Entity]]:
    """Return the registry as a dict. An imported entity keeps the keys that the registry does not compute."""
    given: defaultdict[tuple[str, str], Entity] = defaultdict(dict)
    saved: defaultdict[str, list[Entity]] = defaultdict(list)
    for row in registry.rows("FROM imports"):
        key, entity = (row["entity_type"], row["canonical"]), json.loads(row["entity"])
        # A detection that adds no mention is one that the inbox has too.
        saved[row["canonical"]] += entity.pop(SAVED_HISTORY, [])[: row["mention_count"]]
        given[key] = combined(given[key], entity)
    history: defaultdict[str, list[Entity]] = defaultdict(list)
    for role, item in _history(registry):
        history[role].append(item)

    result: dict[str, dict[str, Entity]] = {section: {} for section in SECTIONS.values()}
    for row in registry.rows(_ENTITIES):
        name, is_role = row["canonical"], row["entity_type"] == "role"
        imported = {key: value for key, value in given[row["entity_type"], name].items() if key != "entity_type"}
        if GIVEN_TYPE in imported:
            imported["entity_type"] = imported.pop(GIVEN_TYPE)
        breakdown = {level: row[f"{level}_count"] for level in ("direct", "inferred", "emergent")}
        own = [item for item in (*history[name], *saved[name]) if is_role and not _is_among(item, imported)]
        own = sorted(own, key=lambda item: item["timestamp"] or "")[-HISTORY_LENGTH:]
        result[SECTIONS[row["entity_type"]]][name] = imported | {
            "canonical": name,
            "aliases": _joined(imported.get("aliases"), row["aliases"]),
            "mention_count": row["mention_count"],
            "mention_breakdown": (imported.get("mention_breakdown") or {}) | breakdown,
            "weighted_score": float(row["weighted_score"]),
            "sources": _joined(imported.get("sources"), row["sources"]),
            **({"quote_count": row["quote_count"]} if is_role else {}),
            "has_agent": bool(imported.get("has_agent")),
            "status": row["status"],
            "domain_ids": _joined(imported.get("domain_ids"), row["domains"]),
            "detection_history": [*(imported.get("detection_history") or ()), *own],
        }
    _add_coverage(registry, result["themes"])
    _add_artifacts(registry, result)
    return result


def combined(one: Entity, other: Entity) -> Entity:
    """Join two given entities into one. Figures add up and lists join; of two other values, the first stays."""
    result = dict(one)
    for key, value in other.items():
        held = result.get(key)
        if held is None:
            result[key] = value
        elif isinstance(held, list) and isinstance(value, list):
            result[key] = held + (value if key == "detection_history" else [v for v in value if v not in held])
        elif isinstance(held, dict) and isinstance(value, dict):
            result[key] = combined(held, value)
        elif key in _SUMMED and isinstance(held, int | float) and isinstance(value, int | float):
            result[key] = type(held + value)(Decimal(str(held)) + Decimal(str(value)))
        elif key == "has_agent":
            result[key] = held or value
    return result


def standing_imports(registry: Registry) -> list[Mapping[str, Any]]:
    """Return the data of the journal's imports, oldest first. A public build has none."""
    entries = in_force(read_journal(registry.home)) if registry.facts.ceiling != "L1" else []
    return [entry.data for entry in entries if entry.kind == "import"]


def mark_agents(home: Home, roles: dict[str, Entity]) -> None:
    """Set `has_agent` where the role has an agent file. That is the state of the disk, and no part of a build."""
    rules = load_policy(home).config.agents
    written = {job_key(each.subject, rules) for each in live_documents(home, "agent") if each.entity_type == "role"}
    for name, role in roles.items():
        artifacts = role.get("artifacts")
        paths = (home.root / str(path) for path in artifacts) if isinstance(artifacts, list) else ()
        found = (path for path in paths if path.is_relative_to(home.agents) and path.is_file())
        if job_key(name, rules) in written or any(not read_stamp(read_text(path) or "", path) for path in found):
            role["has_agent"] = True


def _joined(given: Iterable[str] | None, own: Iterable[str] | None) -> list[str]:
    """Join two lists in order, without repeats."""
    return list(dict.fromkeys([*(given or ()), *(own or ())]))


def _add_artifacts(registry: Registry, sections: Mapping[str, dict[str, Entity]]) -> None:
    """Add to each entity the files that the latest bootstrap found for it. They are never evidence."""
    if not (found := next((d["artifacts"] for d in reversed(standing_imports(registry)) if "artifacts" in d), None)):
        return
    names = """
        SELECT entity_type, alias, canonical FROM aliases
        UNION ALL SELECT entity_type, unnest([name, other]), canonical FROM merges
        UNION ALL SELECT entity_type, entity ->> 'canonical', canonical FROM imports
        UNION ALL SELECT entity_type, canonical, canonical FROM entities
    """
    rows = registry.connection.execute(f"FROM ({names}) t(kind, name, canonical) ORDER BY name = canonical, 1, 2, 3")
    canonicals = {(kind, fold(name)): canonical for kind, name, canonical in rows.fetchall()}
    paths: defaultdict[tuple[EntityType, str], set[str]] = defaultdict(set)
    for artifact in found:
        if canonical := canonicals.get((artifact["entity_type"], fold(artifact["name"]))):
            paths[artifact["entity_type"], canonical].update(artifact["paths"])
    for (kind, canonical), files in paths.items():
        sections[SECTIONS[kind]][canonical] |= {"artifact_count": len(files), "artifacts": sorted(files)}


def _add_coverage(registry: Registry, themes: dict[str, Entity]) -> None:
    """Add to each theme its chunk counts by source and by speaker, which the dossier rules need."""
    coverage = {
        "chunks_by_source": "SELECT theme, source_id, count(*) FROM theme_assignments GROUP BY ALL ORDER BY ALL",
        "chunks_by_voice": "SELECT theme, person, chunk_count FROM voices ORDER BY theme, rank",
    }
    for key, sql in coverage.items():
        for theme, name, chunks in registry.connection.execute(sql).fetchall():
            themes[theme][key] = counts = themes[theme].get(key) or {}
            counts[name] = chunks


def _history(registry: Registry) -> Iterator[tuple[str, Entity]]:
    """Yield the latest mentions of each role. One has only its own words as context where no more may be shown."""
    first_seen, exclusions = read_first_seen(registry.home), Exclusions.of(registry.home)
    for row in registry.with_text().rows(_HISTORY):
        context = excerpt(row["text"], row["start_offset"], row["end_offset"])
        start = row["text"].find(context)
        is_shown = row["quotable"] and row["source_key"] not in registry.deleted
        if not is_shown or exclusions.cover(row["text"], (start, start + len(context))):
            context = row["surface"]
        weight, seen = float(row["weight"]), first_seen.get(row["source_key"], registry.facts.built_at)
        yield row["canonical"], history_item(row["detection_type"], weight, seen, row["source_id"], context)


def _is_among(item: Entity, imported: Entity) -> bool:
    """Tell whether an imported entity's history already holds this detection."""
    earlier = imported.get("detection_history") or ()
    return any((other.get("source"), other.get("context")) == (item["source"], item["context"]) for other in earlier)


@dataclass(frozen=True, slots=True)
class RegistryEditor:
    """Counts mentions in a caller's registry dict, whose entities may lack any key."""

    registry: dict[str, Any]
    policy: Policy
    vocabulary: Vocabulary

    def entities(self, entity_type: EntityType) -> dict[str, Entity]:
        """Return the dict's entities of one type, by canonical name."""
        section: dict[str, Entity] = self.registry.get(SECTIONS[entity_type]) or {}
        return section

    def canonicals(self, entity_type: EntityType, names: set[str]) -> dict[str, str]:
        """Return the entity under which each detected name is counted. A name in doubt stays apart."""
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
        """Match and count each name in turn. Return each match, and whether its entity was created."""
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
        """Return the id of the hinted domain. Raise `UsageError` if no vocabulary or entity has it."""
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
        """Say why the role would get no agent file, or return None. Quotes count only where they are given."""
        rules, info = self.policy.config.agents, self.vocabulary.roles.describe(role)
        titles = [each for name, each in self.entities("role").items() if job_key(name, rules) == job_key(role, rules)]
        given = sum(each.get("quote_count") or 0 for each in titles)
        return refuse_agent(
            quotes=rules.min_quotes if entity.get("quote_count") is None else given,
            generic=info.generic,
            domains=tuple(info.domains),
            policy=self.policy,
        )

    def verdict(self, entity_type: EntityType, entity: Mapping[str, Any]) -> Verdict:
        """Judge an entity's figures by the policy, as a build would."""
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
        """Judge each theme and person for a dossier, by the themes' chunk counts."""
        coverage = [
            Coverage(theme, e.get("mention_count", 0), e.get("chunks_by_source") or {}, e.get("chunks_by_voice") or {})
            for theme, e in self.entities("theme").items()
        ]
        return judge_dossiers(coverage, self.policy)

    def _matcher(self, entity_type: EntityType, domain_hint: str | None) -> Matcher:
        """Return a matcher that knows the dict's names and aliases of one type."""
        matcher = Matcher(Naming(entity_type, self.vocabulary), self.policy.bands, domain_hint)
        for canonical, entity in sorted(self.entities(entity_type).items()):
            matcher.learn(canonical, entity.get("aliases") or (), entity.get("domain_ids") or ())
        return matcher

    def _respelled(self, entity_type: EntityType, match: Match, formatted: str) -> Match:
        """Rename an entity that has no accents when the same name comes with them, and return the match."""
        if match.match_type != "exact" or formatted.isascii() or not match.canonical.isascii():
            return match
        section = self.entities(entity_type)
        section[formatted] = section.pop(match.canonical) | {"canonical": formatted}
        return Match(formatted, "exact", 1.0)
