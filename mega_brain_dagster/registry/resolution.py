"""Which names are one entity. The result depends on the set of names, never on the order in which they came.

Links are made in order of authority: people's decisions (the latest first), declared aliases, the taxonomy, and
last similarity. No link may join two names that a person has separated.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.names import usual_spelling
from mega_brain_dagster.registry.decisions import ASK_FIRST, NameDecision
from mega_brain_dagster.registry.name_forms import Naming
from mega_brain_dagster.registry.policy import Bands


class Merge(NamedTuple):
    """One link between two names. `method` is human, alias, taxonomy or fuzzy."""

    canonical: str
    name: str
    other: str
    method: str
    score: float


class ReviewPair(NamedTuple):
    """Two entities that may be one. `name` is the one with fewer mentions."""

    review_id: str
    name: str
    candidate: str
    score: float


@dataclass(frozen=True, slots=True)
class Resolution:
    """The entities that a set of names comes to, with the merges made and the pairs left for review."""

    canonical: Mapping[str, str]
    """The entity of each name. Ignored names are left out."""
    merges: Sequence[Merge]
    review_pairs: Sequence[ReviewPair]


def resolve_names(
    counts: Mapping[str, int],
    naming: Naming,
    bands: Bands,
    decisions: Sequence[NameDecision] = (),
    aliases: Iterable[tuple[str, str]] = (),
    hints: Iterable[tuple[str, str]] = (),
) -> Resolution:
    """Group names into entities. `counts` gives the mentions of each name.

    `aliases` are pairs of an alias and one of those names, and `hints` of a name and the domain that it came with.
    """
    groups = _Groups(counts, naming)
    listed = {key: found for key in sorted(groups.spelling) if (found := naming.listed(groups.spelling[key]))}
    for canonical in sorted(set(listed.values())):
        groups.prefer(groups.add(canonical), canonical)
    groups.learn_renames(decisions)
    groups.decide(decisions)
    for alias, name in sorted(aliases):
        groups.link(naming.key(alias), naming.key(name), "alias")
    for key, canonical in listed.items():
        groups.link(key, naming.key(canonical), "taxonomy")
    unasked = not any(decision.kind == ASK_FIRST for decision in decisions)
    known = {naming.key(canonical) for canonical in listed.values()}
    pairs = _merge_similar(groups, known, bands, unasked=unasked)
    pairs += sorted(_boosted_pairs(groups, set(hints), known, bands), key=lambda pair: (-pair[0], pair[1:]))

    ignored = {groups.root.get(groups.key(d.name)) for d in decisions if d.kind == "ignore"}
    shown = {root: groups.shown(root) for root in groups.members if root not in ignored}
    return Resolution(
        canonical={name: shown[groups.root[key]] for name, key in groups.keys.items() if groups.root[key] in shown},
        merges=[Merge(shown[groups.root[key]], *link) for key, link in groups.links if groups.root[key] in shown],
        review_pairs=_review_pairs(groups, pairs, shown),
    )


class _Groups:
    """The keys of names, in groups that only grow. Each group is known by one of its keys, its root."""

    def __init__(self, counts: Mapping[str, int], naming: Naming) -> None:
        self.naming = naming
        self.keys = {name: naming.key(name) for name in counts}
        self.spelling: dict[str, str] = {}
        self.mentions: defaultdict[str, int] = defaultdict(int)
        self.root: dict[str, str] = {}
        self.members: dict[str, list[str]] = {}
        self.apart: defaultdict[str, set[str]] = defaultdict(set)
        self.links: list[tuple[str, tuple[str, str, str, float]]] = []
        self._preferred: dict[str, tuple[int, str]] = {}
        self._renamed: dict[str, str] = {}
        self._preferences = 0
        spellings: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for name, count in sorted(counts.items()):
            spellings[self.keys[name]][name] = count
        for key, uses in spellings.items():
            self.mentions[self.add(usual_spelling(uses), key)] = sum(uses.values())

    def add(self, name: str, key: str | None = None) -> str:
        """Add a name as a group of its own, unless its key is known. Return the key."""
        key = self.naming.key(name) if key is None else key
        if key not in self.root:
            self.spelling[key], self.root[key], self.members[key] = name, key, [key]
        return key

    def prefer(self, key: str, shown: str) -> None:
        """Show the group of `key` under this name. The latest preference in a group wins."""
        self._preferences += 1
        self._preferred[key] = (self._preferences, shown)

    def key(self, name: str) -> str:
        """Return the key of a name in a decision, which may be one that only a rename gave."""
        key = self.naming.key(name)
        return key if key in self.root else self._renamed.get(key, key)

    def learn_renames(self, decisions: Sequence[NameDecision]) -> None:
        """Note which name each new name was given to, so that later decisions may use the new one."""
        for decision in decisions:
            if decision.kind == "rename" and decision.other:
                self._renamed[self.naming.key(decision.other)] = self.key(decision.name)

    def decide(self, decisions: Sequence[NameDecision]) -> None:
        """Apply people's merges, separations and renames. Where they conflict, the latest wins."""
        paired = [(d, self.key(d.name), self.key(d.other)) for d in decisions if d.other]
        live = [(d, key, other) for d, key, other in paired if key in self.root and other in self.root]
        for decision, key, other in reversed(live):
            if decision.kind != "separate":
                self.link(key, other, "human")
            elif self.root[key] != self.root[other]:
                self.apart[key].add(other)
                self.apart[other].add(key)
        for decision, key, other in live:
            if decision.kind == "rename" and decision.other and self.root[key] == self.root[other]:
                self.prefer(other, decision.other)
            elif decision.kind == "merge" and self.root[key] == self.root[other]:
                self.prefer(other, self._preferred.get(other, (0, self.spelling[other]))[1])

    def separated(self, a: str, b: str) -> bool:
        """Return whether a person keeps apart the groups with these roots."""
        return any(self.root[other] == b for key in self.members[a] for other in self.apart.get(key, ()))

    def link(self, key: str, other: str, method: str, score: float = 1.0) -> None:
        """Join the groups of two keys, unless one is absent or a person keeps them apart."""
        a, b = self.root.get(key), self.root.get(other)
        if a is None or b is None or a == b or self.separated(a, b):
            return
        keep, gone = min(a, b), max(a, b)
        for member in self.members.pop(gone):
            self.root[member] = keep
            self.members[keep].append(member)
        self.links.append((key, (self.spelling[key], self.spelling[other], method, score)))

    def size(self, root: str) -> int:
        return sum(self.mentions[key] for key in self.members[root])

    def shown(self, root: str) -> str:
        """Return a group's name: the one that was preferred last, else the one with most mentions."""
        members = self.members[root]
        if preferred := [self._preferred[key] for key in members if key in self._preferred]:
            return max(preferred)[1]
        return self.spelling[min(members, key=lambda key: (-self.mentions[key], -len(key), key))]


_Pair = tuple[float, str, str]


def _merge_similar(groups: _Groups, listed: set[str], bands: Bands, *, unasked: bool) -> list[_Pair]:
    """Merge what is safe to merge unasked, and return all the similar pairs of keys, best first."""
    keys = sorted(groups.spelling)
    unit = dict(groups.root)
    known = {unit[key] for key in listed}
    found = groups.naming.similar([groups.spelling[key] for key in keys], bands.fuzzy_threshold)
    pairs = [
        (score, keys[a], keys[b])
        for a, b, score in found
        if not (unit[keys[a]] in known and unit[keys[b]] in known)
        and not groups.separated(unit[keys[a]], unit[keys[b]])
    ]
    pairs.sort(key=lambda pair: (-pair[0], pair[1:]))
    if not unasked:
        return pairs
    alike = {frozenset((unit[a], unit[b])) for _, a, b in pairs}
    strong = [pair for pair in pairs if pair[0] >= bands.auto_merge_threshold and unit[pair[1]] != unit[pair[2]]]
    suitors: defaultdict[str, set[str]] = defaultdict(set)
    for _, a, b in strong:
        suitors[unit[a]].add(unit[b])
        suitors[unit[b]].add(unit[a])
    # A name that fits two names which do not fit each other could be either, and would chain them.
    ambiguous = {
        name for name, others in suitors.items() if any(frozenset(two) not in alike for two in combinations(others, 2))
    }
    for score, a, b in strong:
        if unit[a] in ambiguous or unit[b] in ambiguous:
            continue
        sides = ({unit[key] for key in groups.members[groups.root[side]]} for side in (a, b))
        if all(frozenset(two) in alike for two in product(*sides)):
            groups.link(a, b, "fuzzy", score)
    return pairs


def _boosted_pairs(groups: _Groups, hints: set[tuple[str, str]], listed: set[str], bands: Bands) -> Iterator[_Pair]:
    """Yield the pairs that reach the review band only because one name was saved with a domain that the other has."""
    naming, known = groups.naming, {groups.root[key] for key in listed}
    for domain in {domain for _, domain in hints}:
        hinted = {naming.key(name) for name, its in hints if its == domain}
        keys = sorted(key for key, name in groups.spelling.items() if key in hinted or domain in naming.domains(name))
        floor = max(bands.fuzzy_threshold - bands.domain_boost, 0)
        for a, b, score in naming.similar([groups.spelling[key] for key in keys], round(floor, 4)):
            two = keys[a], keys[b]
            is_lifted = score < bands.fuzzy_threshold <= bands.boosted(score)
            if is_lifted and hinted.intersection(two) and not known.issuperset(groups.root[key] for key in two):
                yield bands.boosted(score), *two


def _review_pairs(groups: _Groups, pairs: Sequence[_Pair], shown: Mapping[str, str]) -> list[ReviewPair]:
    found: dict[frozenset[str], ReviewPair] = {}
    for score, key, other in pairs:
        a, b = groups.root[key], groups.root[other]
        if a != b and a in shown and b in shown and frozenset((a, b)) not in found and not groups.separated(a, b):
            name, candidate = sorted((a, b), key=lambda root: (groups.size(root), len(root), root))
            review_id = digest(groups.naming.entity_type, key, other)[:10]
            found[frozenset((a, b))] = ReviewPair(review_id, shown[name], shown[candidate], score)
    return list(found.values())
