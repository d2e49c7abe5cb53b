"""Finding the entity that a user means by a name."""

from rapidfuzz import fuzz, process

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import bare_words
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.titles import Titles

_NAMES = """
    SELECT entity_type, canonical, canonical AS name, 0 AS distance FROM entities
    UNION ALL SELECT entity_type, canonical, title, 1 FROM entities
    UNION ALL SELECT entity_type, canonical, alias, 2 FROM aliases
    UNION ALL SELECT DISTINCT 'theme', theme, theme_code, 1 FROM theme_assignments
"""
_SUGGESTION_SCORE = 75


class UnknownEntityError(MegaBrainError):
    """The registry has no entity of that name."""


def find_entity(registry: Registry, name: str, entity_type: EntityType | None = None) -> Row:
    """The row of `entities` with this name, title or alias, in any case, with or without accents and hyphens.

    Where several types have the name, a role goes before a theme, a person and a concept.
    """
    if not (wanted := bare_words(name)):
        raise UsageError(f"{name!r} is not a name: it has no letter or digit.")
    order = "distance, list_position(['role', 'theme', 'person', 'concept'], entity_type), canonical"
    rows = registry.rows(
        f"FROM ({_NAMES}) WHERE entity_type = coalesce(?, entity_type) ORDER BY {order}", [entity_type]
    )
    spellings = [bare_words(row["name"]) for row in rows]
    found = rows[spellings.index(wanted)] if wanted in spellings else _by_vocabulary(registry, name, rows, spellings)
    if not found:
        close = process.extract(wanted, spellings, scorer=fuzz.WRatio, score_cutoff=_SUGGESTION_SCORE, limit=10)
        titles, near = Titles(registry), [rows[position] for _, _, position in close]
        names = list(dict.fromkeys(titles.of(row["entity_type"], row["canonical"]) for row in near))[:3]
        remedy = (
            f"Did you mean {' or '.join(names)}?" if names else "`mega-brain roles`, `people` and `themes` list them."
        )
        raise UnknownEntityError(f"The registry has no {entity_type or 'entity'} named {name!r}. {remedy}")
    named = [found["entity_type"], found["canonical"]]
    return registry.rows("FROM entities WHERE entity_type = ? AND canonical = ?", named)[0]


def _by_vocabulary(registry: Registry, name: str, rows: list[Row], spellings: list[str]) -> Row | None:
    """Find an entity by a form that no source used, such as the Portuguese title of a role."""
    from mega_brain_dagster.detection.vocabulary import load_vocabulary
    from mega_brain_dagster.registry.naming import Naming

    vocabulary = load_vocabulary(registry.home)
    namings = [Naming(kind, vocabulary) for kind in dict.fromkeys(row["entity_type"] for row in rows)]
    wanted = {(naming.entity_type, bare_words(naming.listed(name) or naming.format(name))) for naming in namings}
    return next((row for row, text in zip(rows, spellings, strict=True) if (row["entity_type"], text) in wanted), None)
