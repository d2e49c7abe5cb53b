"""The names of roles and speakers that a registry knows, and where they stand in a run of words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from mega_brain_dagster.answering.wording import Phrase
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import words
from mega_brain_dagster.store.database import Row
from mega_brain_dagster.store.registry import Registry

_LONGEST_NAME = 6
# Of two entities with one name, the later row wins.
_SPELLINGS = """
    SELECT canonical, name, is_alias FROM (
        SELECT entity_type, canonical, unnest([canonical, title]) AS name, false AS is_alias FROM entities
        UNION ALL SELECT entity_type, canonical, alias, true FROM aliases
    ) JOIN entities USING (entity_type, canonical)
    WHERE entity_type = ? ORDER BY is_alias DESC, mention_count, canonical, name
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
    doubtful: frozenset[Phrase] = frozenset()
    """Single words that stood for a role in some source, and may mean something else in a question, as CRM does."""

    @classmethod
    def of(cls, registry: Registry | None) -> "Names":
        if not registry:
            return cls({}, {}, {})
        rows = [registry.rows(_SPELLINGS, [kind]) for kind in ("role", "person", "concept")]
        roles, people, concepts = map(_spellings, rows)
        titles = _with_plurals(_spellings(row for row in rows[0] if not row["is_alias"]))
        roles = _with_plurals(roles) | titles
        doubtful = frozenset(phrase for phrase in roles if len(phrase) == 1 and phrase not in titles)
        speaking = set(registry.column("SELECT DISTINCT speaker FROM chunks WHERE speaker NOTNULL"))
        speakers = {phrase: name for phrase, name in people.items() if name in speaking}
        return cls(roles, _short_names(speakers) | speakers, concepts, doubtful)

    def roles_in(self, said: Phrase) -> list[Named]:
        """For text that the detector has not read: headings, paths and remembered items."""
        return [name for name in named_in(said, self.roles) if said[name.start : name.end] not in self.doubtful]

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
        return replace(self, roles=roles, doubtful=self.doubtful.difference(surfaces, listed)), list(
            named_in(said, surfaces)
        )


def named_in(said: Phrase, names: Mapping[Phrase, str]) -> Iterator[Named]:
    """From left to right, each time the longest name."""
    at = 0
    while at < len(said):
        ends = range(min(len(said), at + _LONGEST_NAME), at, -1)
        if end := next((end for end in ends if said[at:end] in names), None):
            yield Named(at, end, names[said[at:end]])
        at = end or at + 1


def _spellings(rows: Iterable[Row]) -> dict[Phrase, str]:
    return {phrase: row["canonical"] for row in rows if (phrase := tuple(words(row["name"])))}


def _with_plurals(names: Mapping[Phrase, str]) -> dict[Phrase, str]:
    plurals = {(*phrase[:-1], f"{phrase[-1]}s"): name for phrase, name in names.items() if len(phrase[-1]) > 1}
    return {**plurals, **names}


def _short_names(speakers: Mapping[Phrase, str]) -> dict[Phrase, str]:
    """A first or last name that only one speaker has."""
    bearers: defaultdict[str, set[str]] = defaultdict(set)
    for phrase, name in speakers.items():
        for word in (phrase[0], phrase[-1]):
            bearers[word].add(name)
    return {(word,): names.pop() for word, names in bearers.items() if len(names) == 1}
