"""The names of roles and speakers that a registry knows, and where they stand in a run of words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from mega_brain_dagster.answering.wording import Phrase
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import words
from mega_brain_dagster.store.registry import Registry

_LONGEST_NAME = 6
_SPELLINGS = """
    SELECT canonical, name FROM (
        SELECT entity_type, canonical, unnest([canonical, title]) AS name, 0 AS distance FROM entities
        UNION ALL SELECT entity_type, canonical, alias, 1 FROM aliases
    ) WHERE entity_type = ? ORDER BY distance DESC, canonical, name
"""


class Named(NamedTuple):
    start: int
    end: int
    canonical: str


@dataclass(frozen=True, slots=True)
class Names:
    roles: Mapping[Phrase, str]
    speakers: Mapping[Phrase, str]
    concepts: Mapping[Phrase, str]

    @classmethod
    def of(cls, registry: Registry | None) -> "Names":
        if not registry:
            return cls({}, {}, {})
        roles, people, concepts = (_spellings(registry, kind) for kind in ("role", "person", "concept"))
        speaking = set(registry.column("SELECT DISTINCT speaker FROM chunks WHERE speaker NOTNULL"))
        speakers = {phrase: name for phrase, name in people.items() if name in speaking}
        return cls(_with_plurals(roles), _short_names(speakers) | speakers, concepts)

    def spellings_of(self, role: str) -> list[Phrase]:
        """The shortest first."""
        return sorted((phrase for phrase, name in self.roles.items() if name == role), key=lambda p: (len(p), p))

    def with_vocabulary(self, home: Home, said: Phrase, question: str) -> tuple["Names", list[Named]]:
        """The roles that the detector finds in a question, in any language, and these names with theirs added."""
        from mega_brain_dagster.detection.roles import load_roles, role_detector
        from mega_brain_dagster.detection.source_text import SourceText
        from mega_brain_dagster.foundation.records import Chunk

        detector = role_detector(load_roles(home))
        mentions = detector.find(SourceText.of([Chunk(question)]))
        surfaces = {tuple(words(m.surface)): m.name for m in mentions if m.detection_type == "direct"}
        listed = {tuple(words(alias)): role for role in surfaces.values() for alias in detector.describe(role).aliases}
        roles = {**_with_plurals(listed), **self.roles, **surfaces}
        return replace(self, roles=roles), list(named_in(said, surfaces))


def named_in(said: Phrase, names: Mapping[Phrase, str]) -> Iterator[Named]:
    """From left to right, each time the longest name."""
    at = 0
    while at < len(said):
        ends = range(min(len(said), at + _LONGEST_NAME), at, -1)
        if end := next((end for end in ends if said[at:end] in names), None):
            yield Named(at, end, names[said[at:end]])
        at = end or at + 1


def _spellings(registry: Registry, entity_type: str) -> dict[Phrase, str]:
    rows = registry.rows(_SPELLINGS, [entity_type])
    return {phrase: row["canonical"] for row in rows if (phrase := tuple(words(row["name"])))}


def _with_plurals(names: Mapping[Phrase, str]) -> dict[Phrase, str]:
    plurals = {(*phrase[:-1], f"{phrase[-1]}s"): name for phrase, name in names.items() if len(phrase[-1]) > 1}
    singulars = {
        (*phrase[:-1], phrase[-1][:-1]): name
        for phrase, name in names.items()
        if phrase[-1].endswith("s") and len(phrase[-1]) > 2
    }
    return {**singulars, **plurals, **names}


def _short_names(speakers: Mapping[Phrase, str]) -> dict[Phrase, str]:
    """A first or last name that only one speaker has."""
    bearers: defaultdict[str, set[str]] = defaultdict(set)
    for phrase, name in speakers.items():
        for word in (phrase[0], phrase[-1]):
            bearers[word].add(name)
    return {(word,): _only(names) for word, names in bearers.items() if len(names) == 1}


def _only(names: Iterable[str]) -> str:
    [name] = names
    return name
