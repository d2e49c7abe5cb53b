"""How names of each entity type are written, keyed, looked up and compared."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rapidfuzz import fuzz, process

from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import bare_words, words
from mega_brain_dagster.detection.concept_names import concept_key, format_concept
from mega_brain_dagster.detection.name_similarity import name_similarity, similar_names
from mega_brain_dagster.detection.names import format_person, person_key
from mega_brain_dagster.detection.taxonomy import format_theme
from mega_brain_dagster.detection.vocabulary import Vocabulary
from mega_brain_dagster.registry.policy import Bands

_BLOCK_LETTERS = 4
_ROWS_AT_ONCE = 512
_MARKER = re.compile(r"\b(?:\w*\d\w*|\w|[ivx]{2,3})\b")
_LOCAL = re.compile(r"(\S+) \(in (.+)\)")


def local_name(first_name: str, place: str) -> str:
    """Return the name of a speaker who is known only by a first name, in one file or folder."""
    return f"{first_name} (in {place})"


def without_place(name: str) -> str:
    """Return the first name that a local name was made from. Any other name stays as it is."""
    return local[1] if (local := _LOCAL.fullmatch(name)) else name


def is_local(name: str) -> bool:
    """Return whether `local_name` made this name."""
    return bool(_LOCAL.fullmatch(name))


def format_name(name: str, entity_type: EntityType) -> str:
    """Return a name in canonical format: Title Case for people and concepts, UPPER for roles, lower for themes."""
    if entity_type == "role":
        return "-".join(words(name)).upper()
    if entity_type == "person":
        return name if is_local(name) else format_person(name)
    return format_theme(name) if entity_type == "theme" else format_concept(name)


def name_key(name: str, entity_type: EntityType) -> str:
    """Return the folded form of a name. Names with one key are an exact match."""
    if entity_type == "person":
        local = _LOCAL.fullmatch(name)
        return local_name(person_key(local[1]), local[2]) if local else person_key(name)
    return concept_key(name) if entity_type == "concept" else format_name(name, entity_type).lower()


@dataclass(frozen=True, slots=True)
class Naming:
    """The rules for writing, looking up and comparing the names of one entity type, under a vocabulary."""

    entity_type: EntityType
    vocabulary: Vocabulary

    def format(self, name: str) -> str:
        return format_name(name, self.entity_type)

    def key(self, name: str) -> str:
        return name_key(name, self.entity_type)

    def listed(self, name: str) -> str | None:
        """Return the canonical name that the taxonomy or the role vocabulary gives to this one, if any."""
        if self.entity_type == "role":
            return self.vocabulary.roles.lookup(name)
        found = None if is_local(name) else self.vocabulary.taxonomy.lookup(name, self.entity_type)
        return found and self.format(found)

    def domains(self, canonical: str) -> tuple[str, ...]:
        """Return the domains, such as SALES, under which the vocabulary lists an entity."""
        taxonomy = self.vocabulary.taxonomy
        if self.entity_type == "role":
            return tuple(self.vocabulary.roles.describe(canonical).domains)
        if self.entity_type == "theme":
            theme = taxonomy.theme_of(canonical)
            return tuple(theme.domains) if theme else ()
        entry = (taxonomy.people if self.entity_type == "person" else taxonomy.concepts).get(canonical)
        return tuple(entry.domains) if entry else ()

    def title(self, canonical: str) -> str:
        """Return an entity's name as running text shows it."""
        if self.entity_type == "role":
            return self.vocabulary.roles.describe(canonical).title
        if self.entity_type == "theme":
            theme = self.vocabulary.taxonomy.theme_of(canonical)
            return theme.title if theme else canonical.replace("-", " ").capitalize()
        return canonical

    def similarity(self, a: str, b: str) -> float:
        """Return how alike two names are, from 0 to 1."""
        if self.entity_type == "person":
            return 0.0 if is_local(a) or is_local(b) else name_similarity(a, b)
        return _phrase_similarity(bare_words(a), bare_words(b))

    def similar(self, names: Sequence[str], threshold: float) -> Iterator[tuple[int, int, float]]:
        """Yield the positions, lower first, and the similarity of each pair of names that reaches the threshold."""
        if self.entity_type == "person":
            at = [position for position, name in enumerate(names) if not is_local(name)]
            return ((at[a], at[b], score) for a, b, score in similar_names([names[n] for n in at], threshold))
        return _similar_phrases([bare_words(name) for name in names], threshold)


def _phrase_similarity(a: str, b: str) -> float:
    # "Tier 1" and "Tier 2" differ by one character, and that character is the point.
    return round(fuzz.ratio(a, b) / 100, 4) if _MARKER.findall(a) == _MARKER.findall(b) else 0.0


def _similar_phrases(phrases: Sequence[str], threshold: float) -> Iterator[tuple[int, int, float]]:
    """Yield the similar pairs among phrases that begin or end alike, since one slip cannot spoil both ends."""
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


MatchType = Literal["exact", "alias", "fuzzy", "domain_boost", "taxonomy", "new"]
_FEW_NAMES = 20


@dataclass(frozen=True, slots=True)
class Match:
    """The entity that a name was matched to, with how and how well."""

    canonical: str
    match_type: MatchType
    score: float
    needs_review: bool = False


class Matcher:
    """A set of known entities, against which `normalize_entity` matches names one by one."""

    def __init__(self, naming: Naming, bands: Bands, domain_hint: str | None = None) -> None:
        self._naming = naming
        self._bands = bands
        self._hint = domain_hint and domain_hint.upper()
        self._canonical: dict[str, str] = {}
        self._by_alias: dict[str, str] = {}
        self._aliases: defaultdict[str, set[str]] = defaultdict(set)
        self._in_domain: set[str] = set()
        self._alike: defaultdict[str, list[str]] | None = None

    def learn(self, canonical: str, aliases: Iterable[str] = (), domains: Iterable[str] = ()) -> None:
        """Add an entity, with its aliases and domains, to those that names are matched against."""
        key = self._naming.key(canonical)
        self._canonical[key] = canonical
        for alias in aliases:
            self._by_alias.setdefault(self._naming.key(alias), key)
            self._aliases[key].add(alias)
        if self._hint and self._hint in {*map(str.upper, domains), *self._naming.domains(canonical)}:
            self._in_domain.add(key)

    def expect(self, names: Sequence[str]) -> None:
        """Find the similar pairs among many names at once, so that `match` need not compare each with all the rest."""
        if len(names) > _FEW_NAMES:
            spellings = {self._naming.key(name): name for name in map(self._naming.format, names)} | self._canonical
            keys = list(spellings)
            floor = self._bands.fuzzy_threshold - (self._bands.domain_boost if self._hint else 0)
            self._alike = defaultdict(list)
            for a, b, _ in self._naming.similar(list(spellings.values()), floor):
                self._alike[keys[a]].append(keys[b])
                self._alike[keys[b]].append(keys[a])

    def match(self, name: str) -> Match:
        """Return the entity that a name means: by its key, an alias, the taxonomy or similarity, else a new one."""
        formatted = self._naming.format(name)
        key = self._naming.key(formatted)
        if key in self._canonical:
            return Match(self._canonical[key], "exact", 1.0)
        if key in self._by_alias:
            return Match(self._canonical[self._by_alias[key]], "alias", 1.0)
        if listed := self._naming.listed(name):
            listed_key = self._naming.key(listed)
            return Match(self._canonical.get(self._by_alias.get(listed_key, listed_key), listed), "taxonomy", 1.0)
        return self._fuzzy(formatted, key) or Match(formatted, "new", 0.0)

    def _fuzzy(self, name: str, key: str) -> Match | None:
        """Return the one entity that is surely this name's, else the likeliest as a match to review, else None."""
        others = self._canonical if self._alike is None else [k for k in self._alike[key] if k in self._canonical]
        scores = {other: self._naming.similarity(name, self._canonical[other]) for other in others}
        strong = [other for other, score in scores.items() if score >= self._bands.auto_merge_threshold]
        if len(strong) == 1 and self._fits_aliases(name, strong[0]):
            return Match(self._canonical[strong[0]], "fuzzy", scores[strong[0]])
        boosted = {
            other: self._bands.boosted(score) if other in self._in_domain else score for other, score in scores.items()
        }
        best = min(boosted, key=lambda other: (-boosted[other], -scores[other], other), default=None)
        if best is None or boosted[best] < self._bands.fuzzy_threshold:
            return None
        return Match(
            self._canonical[best], "domain_boost" if boosted[best] > scores[best] else "fuzzy", boosted[best], True
        )

    def _fits_aliases(self, name: str, key: str) -> bool:
        """Return whether the name is also like the entity's other spellings. If not, it would join two people."""
        similarity, floor = self._naming.similarity, self._bands.fuzzy_threshold
        spellings = (alias for alias in self._aliases[key] if similarity(alias, self._canonical[key]) >= floor)
        return all(similarity(name, alias) >= floor for alias in spellings)
