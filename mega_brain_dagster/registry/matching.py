"""Matching names one by one against entities that are already there, in the six steps of `normalize_entity`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from mega_brain_dagster.registry.naming import Naming
from mega_brain_dagster.registry.policy import Bands

MatchType = Literal["exact", "alias", "fuzzy", "domain_boost", "taxonomy", "new"]
_FEW_NAMES = 20


@dataclass(frozen=True, slots=True)
class Match:
    canonical: str
    match_type: MatchType
    score: float
    needs_review: bool = False


class Matcher:
    """Matches names against the entities that it has learnt."""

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
        key = self._naming.key(canonical)
        self._canonical[key] = canonical
        for alias in aliases:
            self._by_alias.setdefault(self._naming.key(alias), key)
            self._aliases[key].add(alias)
        if self._hint and self._hint in {*map(str.upper, domains), *self._naming.domains(canonical)}:
            self._in_domain.add(key)

    def expect(self, names: Sequence[str]) -> None:
        """Before many names, find the similar pairs by blocking, so that each is not compared with all the rest."""
        if len(names) > _FEW_NAMES:
            spellings = {self._naming.key(name): name for name in map(self._naming.format, names)} | self._canonical
            keys = list(spellings)
            floor = self._bands.fuzzy_threshold - (self._bands.domain_boost if self._hint else 0)
            self._alike = defaultdict(list)
            for a, b, _ in self._naming.similar(list(spellings.values()), floor):
                self._alike[keys[a]].append(keys[b])
                self._alike[keys[b]].append(keys[a])

    def match(self, name: str) -> Match:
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
        """Whether the name is also like the entity's other spellings. If not, it would join two people."""
        similarity, floor = self._naming.similarity, self._bands.fuzzy_threshold
        spellings = (alias for alias in self._aliases[key] if similarity(alias, self._canonical[key]) >= floor)
        return all(similarity(name, alias) >= floor for alias in spellings)
