"""The steps of a build that give each spelling of a name its entity, and each chunk its themes."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from mega_brain_dagster.core.records import ENTITY_TYPES
from mega_brain_dagster.detection.concept_names import concept_key, without_head
from mega_brain_dagster.registry.build import Build
from mega_brain_dagster.registry.decisions import ASK_FIRST, NameDecision
from mega_brain_dagster.registry.derived_themes import derive_themes
from mega_brain_dagster.registry.name_forms import Naming, format_name, local_name
from mega_brain_dagster.registry.resolution import resolve_names

_REGULAR_SOURCES = 5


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
