"""All the language data that a home can change, as one value that can be sent to a worker."""

from dataclasses import dataclass

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.role_vocabulary import RoleVocabulary, load_roles
from mega_brain_dagster.detection.roles import RoleDetector, role_detector
from mega_brain_dagster.detection.taxonomy import Taxonomy, load_taxonomy


@dataclass(frozen=True, slots=True)
class Vocabulary:
    role_patterns: RoleVocabulary
    taxonomy: Taxonomy

    @property
    def digest(self) -> str:
        return digest(self.role_patterns.digest, self.taxonomy.digest)

    @property
    def roles(self) -> RoleDetector:
        return role_detector(self.role_patterns)

    @property
    def known_people(self) -> tuple[str, ...]:
        return tuple(name for person, entry in self.taxonomy.people.items() for name in (person, *entry.aliases))


def load_vocabulary(home: Home) -> Vocabulary:
    return Vocabulary(load_roles(home), load_taxonomy(home))
