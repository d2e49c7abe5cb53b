"""The names by which roles and themes are shown to people. Keys, file names and JSON keep the canonical ones."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.registry.database import Registry

if TYPE_CHECKING:
    from mega_brain_dagster.detection.vocabulary import Vocabulary

_ON_THEME = re.compile(r"(?<= on )[\w-]+(?=, with )")


class Titles:
    """In the language of the documents. It can be used after its registry is closed."""

    def __init__(self, registry: Registry) -> None:
        self._home = registry.home
        self.language = load_settings(registry.home).documents.language
        titles = registry.rows("SELECT entity_type, canonical, title FROM entities WHERE title <> canonical")
        self._english: dict[tuple[str, str], str] = {(r["entity_type"], r["canonical"]): r["title"] for r in titles}

    def of(self, entity_type: str, canonical: str) -> str:
        """Also of a role or theme that the registry does not hold. Any other name is its own title."""
        if entity_type not in ("role", "theme"):
            return canonical
        if self.language == "en" and (title := self._english.get((entity_type, canonical))):
            return title
        named = self._vocabulary.roles.describe if entity_type == "role" else self._vocabulary.taxonomy.theme_of
        if found := named(canonical):
            return found.title_pt if self.language == "pt" else found.title
        return self._english.get((entity_type, canonical), canonical)

    def in_reason(self, reason: str) -> str:
        """A trigger's reason, with the title of a theme in the place of its slug."""
        return _ON_THEME.sub(lambda slug: self.of("theme", slug[0]), reason)

    def in_trigger(self, row: Row) -> Row:
        """A row that has an `entity_type`, a `subject` and a `reason`, as it is shown."""
        return row | {"subject": self.of(row["entity_type"], row["subject"]), "reason": self.in_reason(row["reason"])}

    @cached_property
    def _vocabulary(self) -> "Vocabulary":
        # Imported here, since a list of English titles should not wait for the detectors.
        from mega_brain_dagster.detection.vocabulary import load_vocabulary

        return load_vocabulary(self._home)
