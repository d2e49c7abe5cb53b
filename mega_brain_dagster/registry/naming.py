"""How names of each entity type are written, keyed, looked up and compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import bare_words, words
from mega_brain_dagster.detection.concept_names import concept_key, format_concept
from mega_brain_dagster.detection.name_similarity import name_similarity, similar_names
from mega_brain_dagster.detection.names import format_person, person_key
from mega_brain_dagster.detection.taxonomy import format_theme
from mega_brain_dagster.detection.vocabulary import Vocabulary

_BLOCK_LETTERS = 4
_ROWS_AT_ONCE = 512
_MARKER = re.compile(r"\b(?:\w*\d\w*|\w|[ivx]{2,3})\b")


def format_name(name: str, entity_type: EntityType) -> str:
    """The canonical format: Title Case for people and concepts, UPPER-CASE for roles, lower-case for themes."""
    if entity_type == "role":
        return "-".join(words(name)).upper()
    if entity_type == "person":
        return format_person(name)
    return format_theme(name) if entity_type == "theme" else format_concept(name)


def name_key(name: str, entity_type: EntityType) -> str:
    """The folded form of a name. Names with one key are an exact match."""
    if entity_type == "person":
        return person_key(name)
    return concept_key(name) if entity_type == "concept" else format_name(name, entity_type).lower()


@dataclass(frozen=True, slots=True)
class Naming:
    """The names of one entity type, in the light of the vocabulary."""

    entity_type: EntityType
    vocabulary: Vocabulary

    def format(self, name: str) -> str:
        return format_name(name, self.entity_type)

    def key(self, name: str) -> str:
        return name_key(name, self.entity_type)

    def listed(self, name: str) -> str | None:
        """The canonical name that the taxonomy or the role vocabulary gives to this one."""
        if self.entity_type == "role":
            return self.vocabulary.roles.lookup(name)
        found = self.vocabulary.taxonomy.lookup(name, self.entity_type)
        return found and self.format(found)

    def domains(self, canonical: str) -> tuple[str, ...]:
        taxonomy = self.vocabulary.taxonomy
        if self.entity_type == "role":
            return tuple(self.vocabulary.roles.describe(canonical).domains)
        if self.entity_type == "theme":
            theme = taxonomy.theme_of(canonical)
            return tuple(theme.domains) if theme else ()
        entry = (taxonomy.people if self.entity_type == "person" else taxonomy.concepts).get(canonical)
        return tuple(entry.domains) if entry else ()

    def title(self, canonical: str) -> str:
        """The name as running text shows it."""
        if self.entity_type == "role":
            return self.vocabulary.roles.describe(canonical).title
        if self.entity_type == "theme":
            theme = self.vocabulary.taxonomy.theme_of(canonical)
            return theme.title if theme else canonical.replace("-", " ").capitalize()
        return canonical

    def similarity(self, a: str, b: str) -> float:
        if self.entity_type == "person":
            return name_similarity(a, b)
        return _phrase_similarity(bare_words(a), bare_words(b))

    def similar(self, names: Sequence[str], threshold: float) -> Iterator[tuple[int, int, float]]:
        """The pairs of positions, lower first, whose similarity reaches the threshold."""
        if self.entity_type == "person":
            return similar_names(names, threshold)
        return _similar_phrases([bare_words(name) for name in names], threshold)


def _phrase_similarity(a: str, b: str) -> float:
    # "Tier 1" and "Tier 2" differ by one character, and that character is the point.
    return round(fuzz.ratio(a, b) / 100, 4) if _MARKER.findall(a) == _MARKER.findall(b) else 0.0


def _similar_phrases(phrases: Sequence[str], threshold: float) -> Iterator[tuple[int, int, float]]:
    """The similar pairs among phrases that begin or end alike, since one slip cannot spoil both ends."""
    blocks: defaultdict[tuple[bool, str], list[int]] = defaultdict(list)
    for position, phrase in enumerate(phrases):
        blocks[False, phrase[:_BLOCK_LETTERS]].append(position)
        blocks[True, phrase[-_BLOCK_LETTERS:]].append(position)
    pairs = set()
    for block in blocks.values():
        texts = [phrases[position] for position in block]
        for first in range(0, len(block) - 1, _ROWS_AT_ONCE):
            rows = texts[first : first + _ROWS_AT_ONCE]
            scores = process.cdist(rows, texts[first:], scorer=fuzz.ratio, score_cutoff=max(threshold * 100 - 1, 0))
            found = zip(*scores.nonzero(), strict=True)
            pairs |= {(block[first + row], block[first + column]) for row, column in found if row < column}
    for a, b in sorted(pairs):
        if (score := _phrase_similarity(phrases[a], phrases[b])) >= threshold:
            yield a, b, score
