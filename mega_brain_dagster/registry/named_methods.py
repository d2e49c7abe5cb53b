"""The methods that insights name and tell in steps. Each gets a framework's page, though it may be no entity."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.text import digest, slugify
from mega_brain_dagster.detection.concept_names import concept_key, format_concept, without_head
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.journal import read_journal

_FEWEST_STEPS = 3
_NAMED = """
    SELECT insight_id, name, source_id, person, ordered, max(step) AS steps, list(text) AS quotes
    FROM insights JOIN insight_quotes USING (insight_id)
    WHERE name NOTNULL AND kind IN ('method', 'definition', 'principle') GROUP BY ALL ORDER BY steps DESC, insight_id
"""
# A later row wins.
_CONCEPTS = """
    SELECT name, canonical, slug FROM (
        SELECT entity_type, alias AS name, canonical FROM aliases
        UNION ALL SELECT entity_type, canonical, canonical FROM entities
    ) JOIN entities USING (entity_type, canonical)
    WHERE entity_type = 'concept' ORDER BY name = canonical, mention_count, canonical, name
"""


class NamedMethod(NamedTuple):
    """A method, with the insights that have its name."""

    canonical: str
    """The name of its concept if it is one, and else its commonest spelling."""
    slug: str
    insight_ids: Sequence[str]
    source_count: int
    quote_count: int
    source_id: str
    """Where it is told in most steps."""
    explained_by: str | None


def named_methods(registry: Registry, without: Exclusions | None = None) -> list[NamedMethod]:
    """Return the methods that insights name, with their spellings joined. One that a person ignores is left out.

    An insight with a quote that is covered by `without` does not count.
    """
    by_key: defaultdict[str, list[Row]] = defaultdict(list)
    for row in registry.rows(_NAMED):
        if not (without and any(map(without.cover, row["quotes"]))):
            by_key[_key(row["name"])].append(row)
    if not (told := {key: best for key, rows in by_key.items() if (best := next(filter(_is_method, rows), None))}):
        return []
    decisions = Decisions.of(read_journal(registry.home)).on_names
    ignored = {_key(each.name) for each in decisions if (each.kind, each.entity_type) == ("ignore", "concept")}
    concepts = {_key(row["name"]): (row["canonical"], row["slug"]) for row in registry.rows(_CONCEPTS)}
    taken = set(registry.column("SELECT slug FROM entities WHERE entity_type = 'concept'"))
    methods = []
    for key in sorted(told.keys() - ignored):
        rows, best = by_key[key], told[key]
        canonical, slug = concepts.get(key) or _name_and_slug((row["name"] for row in rows), taken)
        taken.add(slug)
        ids, sources = [row["insight_id"] for row in rows], {row["source_id"] for row in rows}
        quotes = sum(len(row["quotes"]) for row in rows)
        methods.append(NamedMethod(canonical, slug, ids, len(sources), quotes, best["source_id"], best["person"]))
    return methods


def _key(name: str) -> str:
    return concept_key(without_head(name))


def _is_method(insight: Row) -> bool:
    """Tell a method from a list under a label: its steps have an order, or its name has a word such as "method"."""
    name = insight["name"]
    is_everyday_word = name.isalpha() and name.islower()
    is_shown = insight["ordered"] or without_head(name) != name
    return bool(insight["steps"] >= _FEWEST_STEPS and is_shown and not is_everyday_word)


def _name_and_slug(spellings: Iterable[str], taken: set[str]) -> tuple[str, str]:
    """Return the commonest of these spellings, and a file name for it that is not taken."""
    name = Counter(map(format_concept, spellings)).most_common(1)[0][0]
    slug = slugify(name)
    return name, f"{slug[:55].rstrip('-')}-{digest(name)[:8]}" if slug in taken else slug
