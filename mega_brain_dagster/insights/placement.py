"""The work of the asset `insights`: each stored reading is checked again, and placed in the sources as they are now.

What is found depends only on a source's own evidence, so it is kept for each source, and serves under every ceiling.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.files import load_derived, remove_drafts, save_derived
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType, Layer
from mega_brain_dagster.core.text import count_of, digest, text_hash
from mega_brain_dagster.insights import store
from mega_brain_dagster.insights.checks import Checked, check_insight, find_insight
from mega_brain_dagster.insights.positions import comparison_files, follow_insights, position_rows
from mega_brain_dagster.insights.quotes import Piece, Transcript, Turn, Unsound
from mega_brain_dagster.insights.store import Match, Reading, chunk_mark
from mega_brain_dagster.insights.windows import SourceChunk, read_chunks, withheld_chunks
from mega_brain_dagster.registry.build import Build
from mega_brain_dagster.registry.database import NoRegistryError, Registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.insights import PLACED_TABLES
from mega_brain_dagster.registry.name_forms import Naming

Tables = dict[str, list[list[Any]]]
"""The rows of each of `PLACED_TABLES`, and as "unsound" the task id of each insight that fails on unchanged text."""

_SOURCES_AT_ONCE = 100
_FEWEST_ON_A_DRIVE = 3
_SOURCES = "SELECT source_key, path, layer, title FROM counted_sources ORDER BY layer, path"
_CHUNKS = """
    SELECT source_key, ordinal, text, coalesce(p.person, label), heading, words_hash, word_count, has_secret, context
    FROM (FROM evidence_chunks WHERE source_key IN ({keys})) LEFT JOIN evidence_speakers p USING (source_key, label)
    LEFT JOIN (
        SELECT source_key, ordinal, arg_min(context, start_offset) AS context FROM evidence_passages
        WHERE source_key IN ({keys}) GROUP BY ALL
    ) USING (source_key, ordinal)
    ORDER BY source_key, ordinal
"""


@dataclass(slots=True)
class Placement:
    """What the latest run made of the store. It is kept, so that unchanged sources are not checked again."""

    sources: dict[str, Tables] = field(default_factory=dict)
    """By a hash of all that they depend on."""
    held: list[str] = field(default_factory=list)
    """The task ids of the readings that have had a source here."""
    damaged: list[str] = field(default_factory=list)
    """The files in the store that cannot be read."""
    positions: list[list[Any]] = field(default_factory=list)
    """The rows of the comparisons, which belong to no one source."""
    waiting: list[str] = field(default_factory=list)
    """The files in the store whose sources are not in the inbox."""

    @classmethod
    def load(cls, home: Home) -> "Placement":
        return load_derived(_cache_file(home), lambda content: cls(**content)) or cls()

    @property
    def findings(self) -> Iterator[str]:
        """Yield what is wrong in the store. No finding names a source, or gives any of its words."""
        for file in self.damaged:
            yield f"{file} is damaged, and is not used. Restore it, or delete it."
        for file in self.waiting:
            yield f"{file} was made from a source that is not in the inbox. Put that back, or delete this file."
        for task_id, count in sorted(Counter(task_id for (task_id,) in self.rows("unsound")).items()):
            yield (
                f"{task_id}.json in insights/ has {count_of(count, 'insight')} that the source does not support, which "
                "is not used. Mend the file, or delete it to have that text read again."
            )

    def rows(self, table: str) -> list[list[Any]]:
        if table == "placed_positions":
            return self.positions
        return [row for tables in self.sources.values() for row in tables[table]]


def place_readings(build: Build, checksums: dict[str, int], *, may_empty: bool) -> Placement:
    """Place the stored insights in the sources of the whole build, and have the store follow those sources.

    `checksums` are those of the store's files, and are kept true. `may_empty` is a person's word that the sources of
    an empty inbox are gone for good.
    """
    home, earlier = build.home, Placement.load(build.home)
    files = {file: store.load_reading(file) for file in store.reading_files(home)}
    readings = {file: reading for file, reading in files.items() if reading}
    placement = Placement(damaged=[home.relative(file) for file in files if file not in readings])
    layers: dict[int, Layer] = {}
    kept: dict[Path, set[Layer]] = {}
    if readings:
        sources = build.rows(_SOURCES)
        by_key = {source["source_key"]: source for source in reversed(sources) if source["source_key"] is not None}
        layers = {key: source["layer"] for key, source in by_key.items()}
        matches = store.match_readings(build.connection, "evidence_chunks", readings, layers)
        placement.sources = _placed(build, by_key, matches, checksums, earlier)

        found = _layers_of(readings, matches, layers, {source["path"]: source["layer"] for source in sources})
        lost = [reading for file, reading in readings.items() if not found[file]]
        # One whose source was never here, as in a fresh clone, waits for it.
        known = {*earlier.held, *_published(home, lost)}
        erased = known if may_empty else known - _maybe_unmounted(home, lost, is_empty=not layers)
        kept = {file: found[file] for file, reading in readings.items() if found[file] or reading.task_id not in erased}
        _follow_sources(home, readings, kept, {match.file for own in matches.values() for match in own}, checksums)
        placement.held = sorted(readings[f].task_id for f in kept if kept[f] or readings[f].task_id in known)
        placement.waiting = [home.relative(file) for file in kept if not kept[file]]
    if comparison_files(home):
        _place_comparisons(home, placement, layers, [r for f, r in readings.items() if f not in kept], checksums)
    if placement != earlier:
        save_derived(_cache_file(home), {name: getattr(placement, name) for name in Placement.__slots__}, durable=False)
    return placement


def put_placed(build: Build, placement: Placement) -> None:
    """Make the tables from which the registry takes its insights. Roles and topics get their listed names."""
    namings = {kind: Naming(kind, build.inputs.vocabulary) for kind in ("role", "theme", "concept")}

    @cache
    def listed(kind: EntityType, name: str) -> str:
        return namings[kind].listed(name) or namings[kind].format(name)

    for table, columns in PLACED_TABLES.items():
        rows = placement.rows(table)
        if table == "placed_subjects":
            rows = [[*row, listed(*row[2:])] for row in rows]
        build.put(table, rows, **columns)


def _place_comparisons(
    home: Home, placement: Placement, layers: Mapping[int, Layer], erased: Sequence[Reading], checksums: dict[str, int]
) -> None:
    """Add the stored comparisons to a placement, after they have followed its insights and the erased readings."""
    placed = sorted(((layers[key], one) for key, one, *_ in placement.rows("placed_insights")), reverse=True)
    layer_of = {one: layer for layer, one in placed}
    gone = {_insight_id(item) for reading in erased for item in reading.insights if isinstance(item, dict)}
    with store.changing(home):
        for file, comparison in follow_insights(home, layer_of, gone - layer_of.keys(), checksums):
            if comparison:
                placement.positions += position_rows(comparison)
            else:
                placement.damaged.append(home.relative(file))


def _insight_id(item: Mapping[str, Any]) -> str:
    """Return the id of an insight that is in the shape of a reply."""
    statement = {key: item.get(key) for key in ("claim", "quotes")}
    return f"i{text_hash(json.dumps(statement, ensure_ascii=False))[:11]}"


def _cache_file(home: Home) -> Path:
    return home.evidence / "insights.json"


def _layers_of(
    readings: Mapping[Path, Reading],
    matches: Mapping[int, Sequence[Match]],
    layers: Mapping[int, Layer],
    at_path: Mapping[str, Layer],
) -> dict[Path, set[Layer]]:
    """Return the layers of each reading's sources: those that its file has become, and those now at its path."""
    became: defaultdict[int, set[Layer]] = defaultdict(set)
    for key, own in matches.items():
        for match in own:
            became[match.reading.source_key].add(layers[key])
    return {
        file: became[reading.source_key] | ({at_path[reading.path]} if reading.path in at_path else set())
        for file, reading in readings.items()
    }


def _maybe_unmounted(home: Home, lost: Sequence[Reading], *, is_empty: bool) -> set[str]:
    """Return the task ids of the readings whose sources left an empty inbox, or with others an empty folder.

    That is what a drive leaves when it is not mounted.
    """
    by_folder: defaultdict[Path, list[Reading]] = defaultdict(list)
    for reading in lost:
        by_folder[next(filter(Path.is_dir, (home.inbox / reading.path).parents))].append(reading)
    return {
        reading.task_id
        for folder, own in by_folder.items()
        if is_empty or (len({reading.path for reading in own}) >= _FEWEST_ON_A_DRIVE and not any(folder.iterdir()))
        for reading in own
    }


def _published(home: Home, readings: Sequence[Reading]) -> list[str]:
    """Return the task ids of those of these readings whose sources the published registry has."""
    if readings:
        with suppress(NoRegistryError), Registry(home, home.registry, any_release=True) as registry:
            marks = {*registry.column("SELECT source_key FROM sources"), *registry.column("SELECT path FROM sources")}
            return [reading.task_id for reading in readings if not marks.isdisjoint((reading.source_key, reading.path))]
    return []


def _follow_sources(
    home: Home,
    readings: Mapping[Path, Reading],
    layers: Mapping[Path, Collection[Layer]],
    matched: Collection[Path],
    checksums: dict[str, int],
) -> None:
    """Delete each reading that `layers` lacks, and move the others to the folder for the layers of their sources."""
    with store.changing(home):
        remove_drafts(home.insights, below=True)
        for file, reading in readings.items():
            name = file.relative_to(home.insights).as_posix()
            if file not in layers:
                file.unlink(missing_ok=True)
                checksums.pop(name, None)
                continue
            # One that was read while private names its private path, and one that applies to no source stays put.
            is_private = "L3" in (reading.layer, *layers[file]) or (file not in matched and "/" in name)
            target = (store.private_folder(home) if is_private else home.insights) / file.name
            if target != file and file.exists():
                file.replace(target)
                checksums[target.relative_to(home.insights).as_posix()] = checksums.pop(name, 0)


def _placed(
    build: Build,
    sources: Mapping[int, Row],
    matches: Mapping[int, Sequence[Match]],
    checksums: Mapping[str, int],
    earlier: Placement,
) -> dict[str, Tables]:
    """Return the rows of each source that has readings. Only those whose inputs have changed are worked out."""
    exclusions = Exclusions.of(build.home, build.inputs.decisions)
    shaping = digest(code_version(), build.inputs.vocabulary.digest, exclusions.digest)
    abouts, inputs = {}, {}
    for key, own in matches.items():
        present = f"{sources[key]['title']}\n{sources[key]['path']}"
        abouts[key] = [(match.reading, match.reading.about if match.keeps_about else present) for match in own]
        versions = [checksums.get(build.home.relative(match.file).partition("/")[2]) for match in own]
        inputs[key] = digest(shaping, repr([key, versions]), *(about for _, about in abouts[key]))
    placed = {name: earlier.sources[name] for name in inputs.values() if name in earlier.sources}
    due = [key for key, name in inputs.items() if name not in placed]
    for start in range(0, len(due), _SOURCES_AT_ONCE):
        chunks: defaultdict[int, list[SourceChunk]] = defaultdict(list)
        contexts: defaultdict[int, dict[int, str]] = defaultdict(dict)
        sql = _CHUNKS.format(keys=", ".join(map(str, due[start : start + _SOURCES_AT_ONCE])))
        for key, *turn, words_hash, words, has_secret, context in build.connection.execute(sql).fetchall():
            chunks[key].append(SourceChunk(Turn(*turn), chunk_mark(words_hash), words, has_secret))
            if context and not exclusions.cover_context(context):
                contexts[key][turn[0]] = context
        placed |= {
            inputs[key]: _source_rows(key, own, contexts[key], abouts[key], exclusions) for key, own in chunks.items()
        }
    return {name: placed[name] for name in inputs.values() if name in placed}


def _source_rows(
    key: int,
    chunks: Sequence[SourceChunk],
    contexts: Mapping[int, str],
    readings: Sequence[tuple[Reading, str]],
    exclusions: Exclusions,
) -> Tables:
    """Return the rows of one source: its insights that stand, and its chunks that are still to be read."""
    tables: Tables = {name: [] for name in (*PLACED_TABLES, "unsound")}
    taken: list[Piece] = []
    ids = set()
    for reading, about in readings:
        sound, failed = _checked(reading, about, chunks, exclusions)
        tables["unsound"] += [[reading.task_id]] * failed
        # Where a window was read again after an edit, the later reading speaks for the words that both quote.
        found = [c for c in sound if not _overlap(c.statement.pieces, taken)]
        taken += [piece for checked in found for piece in checked.statement.pieces]
        for checked in found:
            claim, pieces = checked.statement.claim, checked.statement.pieces
            if (insight_id := _insight_id(checked.statement.as_reply())) in ids:
                continue
            ids.add(insight_id)
            main = max(pieces, key=lambda piece: piece.end - piece.start)
            told = checked.name, checked.question, checked.credited_to, checked.ordered, reading.model, reading.date
            tables["placed_insights"].append(
                [key, insight_id, main.turn.ordinal, main.start, checked.kind, claim, *told]
            )
            for step, statement in enumerate((checked.statement, *checked.steps)):
                tables["placed_steps"] += [[key, insight_id, step, statement.claim]] if step else []
                tables["placed_quotes"] += [
                    [key, insight_id, step, at, p.turn.ordinal, p.start, p.end, p.text, contexts.get(p.turn.ordinal)]
                    for at, p in enumerate(statement.pieces, 1)
                ]
            subjects = {"role": checked.roles, "theme": checked.topics, "concept": filter(None, [checked.name])}
            tables["placed_subjects"] += [[key, insight_id, kind, name] for kind in subjects for name in subjects[kind]]
    read, withheld = read_chunks(chunks, key, [reading for reading, _ in readings]), withheld_chunks(chunks, exclusions)
    tables["placed_readings"].append([key, sum(chunk.words for chunk in chunks if chunk.turn.ordinal in read)])
    tables["unread_chunks"] += [
        [key, c.turn.ordinal, c.words] for c in chunks if c.turn.ordinal not in read and c.turn.ordinal not in withheld
    ]
    return tables


def _checked(
    reading: Reading, about: str, chunks: Sequence[SourceChunk], exclusions: Exclusions
) -> tuple[list[Checked], int]:
    """Return the insights of a reading that pass the checks, and how many fail although their text is unchanged.

    Where the text has changed, those that fail lie dormant.
    """
    marks = set(reading.chunks.split())
    shown = [chunk for chunk in chunks if not chunk.has_secret]
    scopes = [own := [chunk for chunk in shown if chunk.mark in marks]]
    if not marks.issubset(chunk.mark for chunk in own):
        scopes.append(shown)
    sources = [Transcript([c.turn._replace(text=exclusions.blanked(c.turn.text)) for c in scope]) for scope in scopes]
    is_unchanged = len(sources) == 1 and sources[0].turns == [chunk.turn for chunk in own]
    # Claims that were checked against this very text, and that nobody has edited since, need only their places.
    is_sealed = is_unchanged and about == reading.about and reading.seal == reading.checksum
    known = "\n".join([about, *{chunk.turn.speaker or "" for chunk in own}])
    check = find_insight if is_sealed else partial(check_insight, about=known)
    sound = []
    for item in reading.insights:
        for source in sources:
            with suppress(Unsound):
                sound.append(check(item, source, near=False))
                break
    return sound, len(reading.insights) - len(sound) if is_unchanged else 0


def _overlap(pieces: Sequence[Piece], others: Sequence[Piece]) -> bool:
    return any(a.turn.ordinal == b.turn.ordinal and a.start < b.end and b.start < a.end for a in pieces for b in others)
