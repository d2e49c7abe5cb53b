"""What differs between two registries: the previous and the published, or the published and a trial of a policy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from mega_brain_dagster.core.config import override
from mega_brain_dagster.core.errors import ConfigError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.memory.store import SUPERSEDED, load_memory
from mega_brain_dagster.registry.build import stored_inputs
from mega_brain_dagster.registry.database import (
    Registry,
    history_is_private,
    open_previous,
    open_registry,
    previous_path,
)
from mega_brain_dagster.registry.knowledge_items import items_of
from mega_brain_dagster.registry.news import SourceNews, news_since
from mega_brain_dagster.registry.policy import Decay, TriggerConfig
from mega_brain_dagster.registry.publisher import trial_registry

# For each aspect: a name, the state whose change matters (null where it is absent), and what is said of it.
_ASPECTS = {
    "source": """
        SELECT path AS name, list((status, source_key) ORDER BY source_id)::VARCHAR AS state,
            string_agg(DISTINCT status, ', ' ORDER BY status) AS detail
        FROM sources GROUP BY path""",
    **{
        kind: f"""
            SELECT entity_type, subject AS name, if(tier = 'established' AND refusal IS NULL, 'ready', NULL) AS state,
                coalesce(refusal, reason) AS detail
            FROM triggers WHERE kind = '{kind}'"""
        for kind in ("agent", "dossier")
    },
    "pending": """
        SELECT entity_type, subject AS name, tier AS state, coalesce(refusal, reason) AS detail
        FROM triggers WHERE tier = 'emerging' OR refusal IS NOT NULL""",
    "review": """
        SELECT name || ' / ' || candidate AS name, 'open' AS state, 'similarity ' || score AS detail
        FROM review_queue""",
    **{
        kind: f"""
            SELECT entity_type, canonical AS name, (status, weighted_score)::VARCHAR AS state,
                weighted_score || ' points, ' || status AS detail
            FROM entities WHERE entity_type = '{kind}'"""
        for kind in ("role", "person", "theme", "concept")
    },
}


@dataclass(frozen=True, slots=True)
class Difference:
    """One source, entity, trigger or review that appears, vanishes or changes between two registries."""

    aspect: str
    name: str
    change: str
    """appears, vanishes or changes."""
    before: str | None
    after: str | None
    entity_type: str | None
    """None for a source or a review."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """All that differs between two registries, with the policy version of each."""

    policy_before: str | None
    policy_after: str
    differences: list[Difference]
    withheld: int = 0
    """How many more things have vanished. They are not named, since they may have turned private."""
    insights: Sequence[SourceNews] = ()
    """What the sources that were read or compared since add, confirm and contradict."""


def changes_since_previous(home: Home, *, private: bool = False) -> Comparison:
    """Return what the latest publish changed. After the first run, everything has appeared."""
    with open_registry(home, private=private) as published:
        if not previous_path(home).exists():
            return replace(_compare(None, published), insights=news_since(None, published))
        with open_previous(home, private=private) as previous:
            comparison = replace(_compare(previous, published), insights=news_since(previous, published))
            if private or not history_is_private(home) or _sources(previous) <= _sources(published):
                return comparison
        present = {(aspect, row["name"]) for aspect, sql in _ASPECTS.items() for row in published.rows(sql)}
    kept = [replace(found, before=None) for found in comparison.differences if (found.aspect, found.name) in present]
    return replace(comparison, differences=kept, withheld=len(comparison.differences) - len(kept))


def _sources(registry: Registry) -> set[tuple[str, int | None]]:
    return set(registry.connection.execute("SELECT path, source_key FROM sources").fetchall())


def what_if(home: Home, settings: Sequence[str], policy_file: Path | None, *, private: bool = False) -> Comparison:
    """Return what would change under a policy with these settings and this file. Nothing in the home is written."""
    with open_registry(home, private=private) as published:
        inputs = replace(stored_inputs(home), ceiling="L3" if private else "L2")
        config = inputs.policy.config
        if policy_file:
            config = override(TriggerConfig, config.model_dump(), policy_file.read_bytes(), str(policy_file))
        if settings:
            config = _with_settings(config, settings)
        with trial_registry(home, replace(inputs, policy=replace(inputs.policy, config=config))) as trial:
            found = _compare(published, trial)
        decayed = _decay_differences(published, inputs.policy.config.decay, config.decay)
        return replace(found, differences=[*found.differences, *decayed])


def _decay_differences(registry: Registry, before: Decay, after: Decay) -> Iterator[Difference]:
    """Yield the shared knowledge items that a search would weigh otherwise under the new decay."""
    if before == after:
        return
    memory = load_memory(registry.home)
    for item in (*memory.items, *items_of(registry)):
        status = SUPERSEDED if item.source_id and text_hash(item.text) in memory.overrides else item.status
        if item.layer != "L3" and before.of(status) != after.of(status):
            was, now = (f"{status}, keeps {decay.of(status):g} of its score" for decay in (before, after))
            yield Difference("item", item.id, "changes", was, now, None)


def _compare(before: Registry | None, after: Registry) -> Comparison:
    differences = []
    for aspect, sql in _ASPECTS.items():
        old, new = ({row["name"]: row for row in side.rows(sql)} if side else {} for side in (before, after))
        for name in sorted(old.keys() | new.keys()):
            was, now = old.get(name, {}), new.get(name, {})
            if was.get("state") != now.get("state"):
                change = "vanishes" if not now.get("state") else "changes" if was.get("state") else "appears"
                entity_type = (now or was).get("entity_type")
                differences.append(Difference(aspect, name, change, was.get("detail"), now.get("detail"), entity_type))
    return Comparison(before.facts.policy_version if before else None, after.facts.policy_version, differences)


def _with_settings(config: TriggerConfig, settings: Sequence[str]) -> TriggerConfig:
    """Return the config with each KEY=VALUE applied.

    A key may be cut to a unique ending, such as `established.min_sources`.
    """
    base = config.model_dump()
    keys = list(_dotted_keys(base))
    given: dict[str, Any] = {}
    for setting in settings:
        key, equals, value = (part.strip() for part in setting.partition("="))
        meant = [full for full in keys if f".{full}".endswith(f".{key}")]
        if not equals or len(meant) != 1:
            choices = "\n  ".join(meant if equals and meant else keys)
            raise UsageError(f"--set {setting}: write KEY=VALUE, where KEY is the end of one of:\n  {choices}")
        *above, last = meant[0].split(".")
        place = given
        for name in above:
            place = place.setdefault(name, {})
        try:
            place[last] = yaml.safe_load(value)
        except yaml.YAMLError:
            raise UsageError(f"--set {setting}: the value must be a number, true, false or a list as [A, B].") from None
    try:
        return override(TriggerConfig, base, yaml.safe_dump(given).encode(), "--set")
    except ConfigError as error:
        raise UsageError("\n".join(line.partition(": ")[2] for line in str(error).splitlines())) from None


def _dotted_keys(mapping: Mapping[str, Any]) -> Iterator[str]:
    for key, value in mapping.items():
        yield from (f"{key}.{inner}" for inner in _dotted_keys(value)) if isinstance(value, Mapping) else [key]
