"""Entities as users see and type their names: the title that is shown, and the entity that a typed name means."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from rapidfuzz import fuzz, process

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import bare_words
from mega_brain_dagster.language import Language
from mega_brain_dagster.registry.database import Registry, facts_of

if TYPE_CHECKING:
    from mega_brain_dagster.detection.vocabulary import Vocabulary

_ON_THEME = re.compile(r"(?<= on )[\w-]+(?=, with )")


class Titles:
    """The titles of roles and themes, in the language of the documents. It can be used after its registry is closed."""

    def __init__(self, registry: Registry) -> None:
        self._home = registry.home
        self.language = load_settings(registry.home).documents.language or registry.facts.language
        titles = registry.rows("SELECT entity_type, canonical, title FROM entities WHERE title <> canonical")
        self._english: dict[tuple[str, str], str] = {(r["entity_type"], r["canonical"]): r["title"] for r in titles}

    def of(self, entity_type: str, canonical: str) -> str:
        """Return the title of a role or theme, also of one that the registry lacks. Any other name is its own title."""
        if entity_type not in ("role", "theme"):
            return canonical
        if self.language == "en" and (title := self._english.get((entity_type, canonical))):
            return title
        named = self._vocabulary.roles.describe if entity_type == "role" else self._vocabulary.taxonomy.theme_of
        if found := named(canonical):
            return found.title_pt if self.language == "pt" else found.title
        return self._english.get((entity_type, canonical), canonical)

    def in_reason(self, reason: str) -> str:
        """Return a trigger's reason with the title of a theme in the place of its slug."""
        return _ON_THEME.sub(lambda slug: self.of("theme", slug[0]), reason)

    def in_trigger(self, row: Row) -> Row:
        """Return a trigger's row with titles in its `subject` and `reason`."""
        return row | {"subject": self.of(row["entity_type"], row["subject"]), "reason": self.in_reason(row["reason"])}

    @cached_property
    def _vocabulary(self) -> "Vocabulary":
        # Imported here, since a list of English titles should not wait for the detectors.
        from mega_brain_dagster.detection.vocabulary import load_vocabulary

        return load_vocabulary(self._home)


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
    """Return the row of `entities` with this name, title or alias, whatever its case, accents and hyphens.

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
    from mega_brain_dagster.registry.name_forms import Naming

    vocabulary = load_vocabulary(registry.home)
    namings = [Naming(kind, vocabulary) for kind in dict.fromkeys(row["entity_type"] for row in rows)]
    wanted = {(naming.entity_type, bare_words(naming.listed(name) or naming.format(name))) for naming in namings}
    return next((row for row, text in zip(rows, spellings, strict=True) if (row["entity_type"], text) in wanted), None)


def home_language(home: Home) -> Language:
    """Return the language of the home's documents: the one that is set, else that of most of its shared text."""
    if chosen := load_settings(home).documents.language:
        return chosen
    return (facts.language if (facts := facts_of(home, home.registry)) else None) or "en"
