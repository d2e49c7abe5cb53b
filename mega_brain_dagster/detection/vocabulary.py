"""The vocabulary: the roles, themes and names to look for, as shipped and as a home's config adds to them.

It is parsed and compiled on first use, so importing this module and asking for a digest cost almost nothing.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from mega_brain_dagster.core.config import DEFAULTS, parse_yaml, refuse_near_names
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest

if TYPE_CHECKING:
    from mega_brain_dagster.detection.role_vocabulary import RoleVocabulary
    from mega_brain_dagster.detection.roles import RoleDetector
    from mega_brain_dagster.detection.taxonomy import Taxonomy

PATTERNS_FILE = "_ROLE_PATTERNS.yaml"
IMPORTED_FILE = "imported-titles.yaml"
TAXONOMY_FILE = "DOMAINS-TAXONOMY.yaml"
_FILES = (PATTERNS_FILE, IMPORTED_FILE, TAXONOMY_FILE)


@dataclass(frozen=True)
class Vocabulary:
    """The bytes of a home's three vocabulary files, empty where it has none. This is all that a worker is sent."""

    own_roles: bytes = field(default=b"", repr=False)
    imported_titles: bytes = field(default=b"", repr=False)
    own_taxonomy: bytes = field(default=b"", repr=False)

    @cached_property
    def digest(self) -> str:
        """Return a hash of what the shipped and the home's files say. The home's comments and layout do not count."""
        own = zip((self.own_roles, self.imported_titles, self.own_taxonomy), _FILES, strict=True)
        shipped = [(DEFAULTS / name).read_bytes() for name in (PATTERNS_FILE, TAXONOMY_FILE)]
        return digest(*shipped, *(repr(parse_yaml(data, f"config/{name}")[0]) for data, name in own))

    @property
    def role_patterns(self) -> "RoleVocabulary":
        """Return the listed roles, the imported titles and the grammar of titles."""
        from mega_brain_dagster.detection.role_vocabulary import parse_roles

        return parse_roles(self.own_roles, self.imported_titles)

    @property
    def roles(self) -> "RoleDetector":
        """Return the detector that finds, resolves and describes these roles."""
        from mega_brain_dagster.detection.roles import role_detector

        return role_detector(self.role_patterns)

    @property
    def taxonomy(self) -> "Taxonomy":
        """Return the domains and themes, and the people and concepts that are known by name."""
        from mega_brain_dagster.detection.taxonomy import parse_taxonomy

        return parse_taxonomy(self.own_taxonomy, f"config/{TAXONOMY_FILE}")

    @property
    def known_people(self) -> tuple[str, ...]:
        """Return every name and alias that the taxonomy lists as a person's."""
        return tuple(name for person, entry in self.taxonomy.people.items() for name in (person, *entry.aliases))


def load_vocabulary(home: Home) -> Vocabulary:
    """Read a home's vocabulary. Raise a `ConfigError` that names the line if one of its files has a fault."""
    vocabulary = _read(home)
    if vocabulary.own_roles or vocabulary.imported_titles:
        _ = vocabulary.role_patterns
    if vocabulary.own_taxonomy:
        _ = vocabulary.taxonomy
    return vocabulary


def vocabulary_digest(home: Home) -> str:
    """Return the digest of a home's vocabulary, without validating or compiling it."""
    return _read(home).digest


def _read(home: Home) -> Vocabulary:
    contents = []
    for name in _FILES:
        refuse_near_names(home, name)
        path = home.config / name
        try:
            contents.append(path.read_bytes() if path.exists() else b"")
        except OSError as error:
            raise ConfigError(f"{home.relative(path)} cannot be read ({error.strerror}). Mend or delete it.") from None
    return Vocabulary(*contents)
