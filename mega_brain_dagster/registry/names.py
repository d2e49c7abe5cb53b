"""Which names are one entity. The result depends on the set of names, never on the order in which they came.

Links are made in order of authority: people's decisions (the latest first), declared aliases, the taxonomy, and
last similarity. No link may join two names that a person has separated.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from mega_brain_dagster.core.records import ENTITY_TYPES
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.concept_names import concept_key, without_head
from mega_brain_dagster.detection.names import usual_spelling
from mega_brain_dagster.registry.build import Build
from mega_brain_dagster.registry.decisions import ASK_FIRST, NameDecision
from mega_brain_dagster.registry.derived_themes import derive_themes
from mega_brain_dagster.registry.name_forms import Naming, format_name, local_name
from mega_brain_dagster.registry.policy import Bands

_REGULAR_SOURCES = 5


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


class _Declared(NamedTuple):
    """An entity that was imported or registered, as a row of the table `declared`."""

    entity_type: str
    name: str
    aliases: list[str]
    mention_count: int
    inferred: int
    emergent: int
    weighted_score: float
    sources: list[str]
    entity: str

    @classmethod
    def of(cls, entity: Mapping[str, Any]) -> "_Declared":
        """Read an entity in the shape of ENTITY-REGISTRY.json."""
        breakdown = entity.get("mention_breakdown") or {}
        return cls(
            entity_type=entity["entity_type"],
            name=format_name(entity["canonical"], entity["entity_type"]),
            aliases=entity.get("aliases") or [],
            mention_count=entity.get("mention_count") or 0,
            inferred=breakdown.get("inferred") or 0,
            emergent=breakdown.get("emergent") or 0,
            weighted_score=float(entity.get("weighted_score") or 0),
            sources=entity.get("sources") or [],
            entity=json.dumps(entity, sort_keys=True),
        )


class _Speaker(NamedTuple):
    """Someone whom a source calls by one word alone."""

    name: str
    source_key: int
    source_id: str
    path: str
    place: str


def view_mentions(build: Build) -> None:
    """Make the view `counted_mentions`, with the policy's points for each mention."""
    build.script("mentions", **build.inputs.policy.config.weights.model_dump())


def normalize_names(build: Build) -> None:
    """Make the tables that give each spelling its entity, with the merges made and the pairs left to review."""
    inputs = build.inputs
    on_names = _put_source_names(build)
    view_mentions(build)
    build.script("names")
    # The journal says nothing of an entity's layer, so what it adds is the team's and never public.
    imported, registered = (
        (inputs.decisions.imported, inputs.decisions.registered) if inputs.ceiling != "L1" else ((), ())
    )
    saved = (mention.as_entity(inputs.policy.config.weights) for mention in registered)
    declared = [_Declared.of(entity) for entity in (*imported, *saved)]
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in build.rows("FROM name_counts"):
        counts[row["entity_type"]][row["name"]] += row["mentions"]
    for entity in declared:
        counts[entity.entity_type][entity.name] += entity.mention_count
    aliases = [(entity.entity_type, alias, entity.name) for entity in declared for alias in entity.aliases]
    aliases += [("concept", *pair) for pair in _same_but_for_head(counts["concept"])]
    for derived in derive_themes(build, unasked=not any(decision.kind == ASK_FIRST for decision in on_names)):
        counts["theme"][derived.name] += derived.chunks
        aliases.append(("theme", derived.name, derived.topic))

    names, merges, review_pairs = [], [], []
    for kind in ENTITY_TYPES:
        found = resolve_names(
            counts[kind],
            Naming(kind, inputs.vocabulary),
            inputs.policy.bands,
            [decision for decision in on_names if decision.entity_type == kind],
            [(alias, name) for its_kind, alias, name in aliases if its_kind == kind],
            [(format_name(m.name, kind), m.domain_hint) for m in registered if m.entity_type == kind and m.domain_hint],
        )
        names += [(kind, *pair) for pair in found.canonical.items()]
        merges += [(kind, *merge) for merge in found.merges]
        review_pairs += [(kind, *pair) for pair in found.review_pairs]
    numbers = {entity: number for number, entity in enumerate(sorted({(kind, name) for kind, _, name in names}))}
    rows = [(kind, name, canonical, numbers[kind, canonical]) for kind, name, canonical in names]
    build.put("names", rows, entity_type=str, name=str, canonical=str, entity=int)
    build.put("name_merges", merges, entity_type=str, canonical=str, name=str, other=str, method=str, score=float)
    build.put("review_pairs", review_pairs, entity_type=str, review_id=str, name=str, candidate=str, score=float)
    build.put("declared", declared, **_Declared.__annotations__)


def _same_but_for_head(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pair the concepts whose names differ only in a word such as "method": "Lantern Framework", "Método Lantern"."""
    first: dict[str, str] = {}
    for name in sorted(names):
        yield name, first.setdefault(concept_key(without_head(name)), name)


def _put_source_names(build: Build) -> list[NameDecision]:
    """Make the table `source_names`, of the speakers whom the registry names more fully than their source does.

    These are hosts whose full name other sources give, and first names that speakers in several places have. A first
    name that the taxonomy lists, or that a decision names with no source, is one person everywhere.

    Returns the decisions on names, each with the local name of the speaker that it meant, who may be absent.
    """
    naming, decisions = Naming("person", build.inputs.vocabulary), build.inputs.decisions.on_names
    tied = {
        naming.key(name)
        for decision in decisions
        for side, name in (("name", decision.name), ("other", decision.kind != "rename" and decision.other))
        if decision.entity_type == "person" and name and side not in decision.speakers
    }
    speakers = list(_first_name_speakers(build))
    places: defaultdict[str, set[str]] = defaultdict(set)
    for speaker in speakers:
        if (key := naming.key(speaker.name)) not in tied and not naming.listed(speaker.name):
            places[key].add(speaker.place)
    local = {s: local_name(s.name, s.place) for s in speakers if len(places[naming.key(s.name)]) > 1}
    hosts = build.connection.execute(
        "SELECT DISTINCT source_key, own_name, person FROM speakers WHERE own_name <> person"
    )
    names = {(s.source_key, s.name): name for s, name in local.items()} | {row[:2]: row[2] for row in hosts.fetchall()}
    rows = [(source_key, "person", name, full_name) for (source_key, name), full_name in sorted(names.items())]
    build.put("source_names", rows, source_key=int, entity_type=str, name=str, full_name=str)
    known = {(naming.key(s.name), mark): local.get(s, s.name) for s in speakers for mark in (s.path, s.source_id)}

    def meant(name: str, marks: Sequence[str] | None) -> str:
        if not marks or naming.key(name) in tied:
            return name
        found = (known.get((naming.key(name), mark)) for mark in marks)
        return next(filter(None, found), local_name(name, marks[0]))

    return [
        d._replace(
            name=meant(d.name, d.speakers.get("name")), other=d.other and meant(d.other, d.speakers.get("other"))
        )
        for d in decisions
    ]


def _first_name_speakers(build: Build) -> Iterator[_Speaker]:
    """Yield each speaker whom a source calls by one word, with the place in which that word means one person.

    That is the source with its versions, or its folder if the name speaks in half of the sources there and in five
    at least, as the host of a show or the teacher of a course does.
    """
    sources = build.rows("SELECT source_id, path, version_of FROM counted_sources WHERE status = 'indexed'")
    folders = {source["source_id"]: f"{PurePosixPath(source['path']).parent}/" for source in sources}
    in_folder, in_file = Counter(folders.values()), Counter(source["path"] for source in sources)
    places = {s["source_id"]: s["path"] + f"#{s['source_id']}" * (in_file[s["path"]] > 1) for s in sources}
    texts = {source["source_id"]: source["version_of"] or source["source_id"] for source in sources}
    first_place = {texts[id_]: place for id_, place in sorted(places.items(), key=lambda item: item[1], reverse=True)}
    rows = build.connection.execute("""
        SELECT DISTINCT person, source_key, source_id, path FROM speakers JOIN counted_sources USING (source_key)
        WHERE status = 'indexed' AND NOT contains(person, ' ') ORDER BY ALL
    """).fetchall()
    speaks_in = Counter((name, folders[source_id]) for name, _, source_id, _ in rows)
    for name, source_key, source_id, path in rows:
        folder = folders[source_id]
        is_regular = speaks_in[name, folder] >= max(_REGULAR_SOURCES, in_folder[folder] / 2)
        yield _Speaker(name, source_key, source_id, path, folder if is_regular else first_place[texts[source_id]])


def assign_chunk_themes(build: Build) -> None:
    """Make the table `chunk_themes`: each chunk's themes, under their names after merges and renames."""
    listed = [(theme.slug, theme.code) for theme in build.inputs.vocabulary.taxonomy.themes.values()]
    build.put("listed_themes", listed, slug=str, theme_code=str)
    build.script("themes")
