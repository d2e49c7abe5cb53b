"""`logs/citations.jsonl`: what became of the words behind citations that were given out earlier.

Each publish adds a line for each source that changed its words, its chunks or its id, or that is gone. The log is
history: no table or document depends on it. It holds words only for as long as their file is in the inbox.
`logs/cited-sources.json` lists the sources as they were last published, for when the registry has been deleted.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from mega_brain_dagster.core.database import Row, parquet_files
from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.files import checksums, load_versioned, read_lines, save_versioned, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.registry.alignment import counterparts
from mega_brain_dagster.registry.database import NoRegistryError, Registry

_FORMAT_VERSION, _LIST_VERSION = 2, 1
_SOURCES = """
    SELECT s.source_id, s.source_key AS key, s.path, s.layer, s.chunk_count, s.status = 'indexed' AS indexed,
        coalesce(original.source_key, s.source_key) AS counted_key
    FROM sources s LEFT JOIN sources original ON original.source_id = s.duplicate_of
    WHERE s.source_key NOTNULL ORDER BY s.status DESC, s.path, s.source_id
"""
_SOURCES_AT_ONCE = 500


class Trail(NamedTuple):
    """Where the words that a citation stood for at one time are now."""

    source_id: str | None
    """None if their source is gone, or is not in this registry."""
    ordinal: int | None
    """None if they were removed from it."""
    changed: bool
    """Whether that chunk has other words, or other edges."""
    words: str | None
    """What they were, if they changed and may still be shown."""
    speaker: str | None

    @property
    def citation(self) -> str | None:
        return f"{self.source_id}:{self.ordinal}" if self.ordinal else None


@dataclass(frozen=True, slots=True)
class _Change:
    """One line of the log: a source as it was published, and where its chunks went."""

    source_id: str
    key: int
    chunk_count: int
    private: bool
    successor: int | None = None
    """The key of the source that took its place. None if only its id changed, or if it is gone."""
    same_file: bool = False
    """Whether the successor is an edit or a new reading of the same file. If not, no words are kept."""
    runs: list[list[int]] = field(default_factory=list)
    """The chunks that are unchanged: a first ordinal, its new one, and how many follow in a row."""
    changed: dict[str, Row] = field(default_factory=dict)
    """By ordinal, each other chunk's `text`, its `speaker`, and the ordinal of its counterpart as `to`."""
    replaces: str | None = None
    """For a new reading of the same bytes, a hash of the segments with the old one."""


class _Published(NamedTuple):
    """The sources of a published registry, and the segments that hold their text."""

    sources: list[Row]
    segments: list[str]
    registry: Registry | None = None
    """None if it was deleted or is damaged."""


def follow_citation(registry: Registry, citation: str) -> list[Trail]:
    """Return what became of the words of a citation, for each source that it has led to, the latest first.

    The earlier words of a source that was private are given only from the whole registry.
    """
    lines = _read(registry.home)
    source_id, _, number = citation.rpartition(":")
    if not (lines and number.isdecimal()):
        return []
    ids = {row["key"]: row["source_id"] for row in registry.rows(_SOURCES) if row["indexed"]}
    changes = [change for change in _changes(lines) if change.replaces != digest(*registry.facts.segments)]
    if not (source_id in ids.values() or any(change.source_id == source_id for change in changes)):
        source_id, number = _renumbered(lines, source_id, number)
        if source_id in ids.values():
            return [Trail(source_id, int(number), False, None, None)]
    private = registry.facts.ceiling == "L3"
    trails = [
        _follow(changes[at:], int(number), ids, private=private)
        for at, change in enumerate(changes)
        if change.source_id == source_id and 1 <= int(number) <= change.chunk_count
    ]
    return list(dict.fromkeys(reversed(trails)))


def _follow(changes: Sequence[_Change], ordinal: int, ids: Mapping[int, str], *, private: bool) -> Trail:
    """Follow a chunk of the first change's source through all of them, to the last state that is in the registry."""
    key, may_show = changes[0].key, True
    trail = Trail(ids.get(key), ordinal, False, None, None)
    found = trail if trail.source_id else Trail(None, None, True, None, None)
    for change in changes:
        if change.key != key or change.successor is None:
            continue
        key, may_show = change.successor, may_show and change.same_file and (private or not change.private)
        at = trail.ordinal or 0
        if moved := next((new + at - old for old, new, count in change.runs if old <= at < old + count), None):
            trail = trail._replace(ordinal=moved)
        else:
            chunk = change.changed.get(str(at), {})
            if not trail.changed:
                trail = trail._replace(changed=True, words=chunk.get("text"), speaker=chunk.get("speaker"))
            trail = trail._replace(ordinal=chunk.get("to"))
        if key in ids:
            found = trail._replace(source_id=ids[key], words=trail.words if may_show else None)
    return found


def _renumbered(lines: Iterable[Row], source_id: str, number: str) -> tuple[str, str]:
    """Apply the lines that release 1.1.0 wrote, which say where it put the chunks of release 1.0.0."""
    for line in lines:
        if line.get("from") == source_id and (moved := line.get("ordinals", {}).get(number)):
            source_id, number = line["to"], str(moved)
    return source_id, number


def log_moved_citations(new: Registry) -> None:
    """Log how the sources differ between the published registry and this draft, and forget erased files' words."""
    home, lines = new.home, _read(new.home)
    changes = logged = _changes(lines)
    after = new.rows(_SOURCES)
    try:
        with Registry(home, home.registry, any_release=True) as old:
            changes = _updated(logged, _Published(old.rows(_SOURCES), list(old.facts.segments), old), new, after)
    except NoRegistryError:
        if listed := load_versioned(_list_path(home), _LIST_VERSION, lambda stored: _Published(**stored)):
            changes = _updated(logged, listed, new, after)
    changes = _without_erased_words(changes, new.column("SELECT source_key FROM sources"))
    if changes != logged:
        records = [line for line in lines if "from" in line]
        records += [{"version": _FORMAT_VERSION, **asdict(change)} for change in changes]
        write_file(_path(home), "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))
    save_versioned(_list_path(home), _LIST_VERSION, {"sources": after, "segments": new.facts.segments}, durable=False)


def _updated(logged: Sequence[_Change], old: _Published, new: Registry, after: Sequence[Row]) -> list[_Change]:
    """Return the logged changes, followed by those between the old sources and the new ones."""
    # A run that was killed before its swap has logged this new reading already.
    return [change for change in logged if change.replaces != digest(*old.segments)] + _compare(old, new, after)


def _without_erased_words(changes: Sequence[_Change], present: Collection[int]) -> list[_Change]:
    """Return the changes, with words only in those that lead by edits of one file to a source that is present."""
    alive, kept = set(present), []
    for change in reversed(changes):
        if change.same_file and change.successor in alive:
            alive.add(change.key)
            kept.append(change)
        else:
            places = {ordinal: {"to": chunk["to"]} for ordinal, chunk in change.changed.items() if chunk.get("to")}
            kept.append(replace(change, changed=places))
    return kept[::-1]


def _compare(old: _Published, new: Registry, after: Sequence[Row]) -> list[_Change]:
    """Return a change for each source of the old registry whose citations the new one would read otherwise."""
    before = old.sources
    present = {row["key"]: row for row in reversed(after)}
    files = [file for file in _text_files(new.home, old) if file in new.text_files or _is_undamaged(file)]
    reread, changes, pairs = _reread(old, new, files), [], []
    reread.update(row["key"] for row in before if present.get(row["key"], row)["chunk_count"] != row["chunk_count"])
    gone = [row for row in before if row["indexed"] and row["key"] not in present]
    known = {row["key"] for row in before}
    successors = _successors(files, new, gone, [row for row in after if row["key"] not in known])
    for source in (row for row in before if row["indexed"]):
        now = present.get(source["key"]) or successors.get(source["key"])
        change = _Change(source["source_id"], source["key"], source["chunk_count"], source["layer"] == "L3")
        if now and (now["counted_key"] != source["key"] or source["key"] in reread):
            same_file = now["key"] == source["key"] or now["path"] == source["path"]
            replaces = digest(*old.segments) if now["counted_key"] == source["key"] else None
            pairs.append(replace(change, successor=now["counted_key"], same_file=same_file, replaces=replaces))
        elif not now or now["source_id"] != source["source_id"]:
            changes.append(change)
    # New readings go first, since the other changes lead to chunks as they are read now.
    pairs.sort(key=lambda change: not change.replaces)
    for start in range(0, len(pairs), _SOURCES_AT_ONCE):
        changes += _aligned(old.registry, files, new, pairs[start : start + _SOURCES_AT_ONCE])
    return changes


def _reread(old: _Published, new: Registry, old_files: Sequence[Path]) -> set[int]:
    """Return the keys of the old sources that the new segments do not hold in the same chunks, as after an upgrade."""
    sides = _text_files(new.home, old), new.text_files
    dropped, added = ([file for file in one if file not in other] for one, other in (sides, sides[::-1]))
    whole = [file for file in dropped if file in old_files]
    keys: set[int] = set()
    if whole and added:
        sql = "SELECT source_key, bit_xor(hash(ordinal, text)) FROM {} GROUP BY ALL"
        keys.update(new.column(f"{sql.format(parquet_files(whole))} EXCEPT {sql.format(parquet_files(added))}"))
    if whole != dropped and old.registry:
        # The old text is lost, and the lengths of its chunks are all that is left to compare.
        sql = """SELECT source_key, bit_xor(hash(ordinal, c.word_count))
            FROM chunks c JOIN sources USING (source_id) GROUP BY ALL"""
        was, now = (set(registry.connection.execute(sql).fetchall()) for registry in (old.registry, new))
        keys.update(key for key, _ in was - now)
    return keys


def _successors(
    old_files: Sequence[Path], new: Registry, gone: Sequence[Row], arrived: Sequence[Row]
) -> dict[int, Row]:
    """Return the new source that continues each one that is gone: the one with half of its text, or with its file."""
    if not (gone and arrived):
        return {}
    at_path: defaultdict[str, list[Row]] = defaultdict(list)
    for row in arrived:
        at_path[row["path"]].append(row)
    leaving: defaultdict[str, list[Row]] = defaultdict(list)
    for row in gone:
        leaving[row["path"]].append(row)
    found = {rows[0]["key"]: at_path[path][0] for path, rows in leaving.items() if len(rows) == len(at_path[path]) == 1}
    by_id, by_key = ({row[name]: row for row in arrived} for name in ("source_id", "key"))
    rest = [row for row in gone if row["key"] not in found]
    if rest and old_files:
        sql = f"""
            WITH was AS ({_hashed_chunks(old_files, rest)}), now AS ({_hashed_chunks(new.text_files, arrived)}),
            sizes AS (SELECT source_key, sum(size) AS size FROM was GROUP BY ALL),
            shared AS (
                SELECT was.source_key, now.source_key AS successor, sum(was.size) AS size
                FROM was
                JOIN (SELECT text_hash, min(source_key) AS source_key FROM now GROUP BY ALL) now USING (text_hash)
                GROUP BY ALL
            )
            SELECT source_key, arg_max(successor, (shared.size, successor)) FROM shared JOIN sizes USING (source_key)
            WHERE 2 * shared.size >= sizes.size GROUP BY ALL
        """
        found |= {key: by_key[successor] for key, successor in new.connection.execute(sql).fetchall()}
    return {row["key"]: by_id[row["source_id"]] for row in rest if row["source_id"] in by_id} | found


def _aligned(
    old: Registry | None, old_files: Sequence[Path], new: Registry, changes: Sequence[_Change]
) -> Iterator[_Change]:
    """Yield each change with the place of each old chunk in its successor. If none is left, the source was erased."""
    was = _chunks(new, old_files, [change.key for change in changes])
    now = _chunks(new, new.text_files, [change.successor for change in changes if change.successor])
    sql = f"""SELECT source_key, list(speaker ORDER BY ordinal) FROM chunks JOIN sources USING (source_id)
        WHERE {_among(change.key for change in changes)} GROUP BY ALL"""
    speakers = dict(old.connection.execute(sql).fetchall()) if old else {}
    for change in changes:
        chunks, runs, changed = was[change.key], list[list[int]](), {}
        found = counterparts([text for text, _ in chunks], [text for text, _ in now[change.successor or 0]])
        for ordinal, ((text, has_secret), counterpart) in enumerate(zip(chunks, found, strict=True), 1):
            to = counterpart.position + 1 if counterpart else None
            if not (to and counterpart and counterpart.kind == "same"):
                speaker = speakers[change.key][ordinal - 1] if old else None
                changed[str(ordinal)] = {"to": to} | ({} if has_secret else {"text": text, "speaker": speaker})
            elif runs and [ordinal, to] == [start + runs[-1][2] for start in runs[-1][:2]]:
                runs[-1][2] += 1
            else:
                runs.append([ordinal, to, 1])
        yield replace(change, runs=runs, changed=changed, same_file=change.same_file and any(found))


def _chunks(registry: Registry, files: Sequence[Path], keys: Sequence[int]) -> Mapping[int, list[tuple[str, bool]]]:
    """Return the text of each chunk of these sources and whether it holds a secret, by source key and in order."""
    chunks: defaultdict[int, list[tuple[str, bool]]] = defaultdict(list)
    if files:
        sql = f"SELECT source_key, text, has_secret FROM {parquet_files(files)} WHERE {_among(keys)} ORDER BY ordinal"
        for key, text, has_secret in registry.connection.execute(sql).fetchall():
            chunks[key].append((text, has_secret))
    return chunks


def _hashed_chunks(files: Sequence[Path], sources: Iterable[Row]) -> str:
    keys = _among(source["key"] for source in sources)
    return f"SELECT source_key, hash(text) AS text_hash, length(text) AS size FROM {parquet_files(files)} WHERE {keys}"


def _among(keys: Iterable[int]) -> str:
    return f"source_key IN ({', '.join(map(str, keys))})"


def _is_undamaged(file: Path) -> bool:
    """Return whether a segment's file has the checksum of its seal, whichever release sealed it."""
    try:
        seal = json.loads(file.with_name("checksums.json").read_bytes())
        return checksums(file.parent, [file]) == {file.name: seal.get("checksums", seal)[file.name]}
    except (OSError, ValueError, KeyError, AttributeError, TypeError):
        return False


def _text_files(home: Home, published: _Published) -> list[Path]:
    return [home.evidence / "segments" / segment / "chunks.parquet" for segment in published.segments]


def _read(home: Home) -> list[Row]:
    lines = [line for line in read_lines(_path(home)) if isinstance(line.get("version"), int)]
    require_format(_path(home), max((line["version"] for line in lines), default=0), _FORMAT_VERSION)
    return lines


def _changes(lines: Iterable[Row]) -> list[_Change]:
    """Return the changes among these lines. Damaged ones are skipped, since history is not input."""
    names = set(_Change.__slots__)
    return [_Change(**{name: line[name] for name in names}) for line in lines if line.keys() >= names]


def _path(home: Home) -> Path:
    return home.logs / "citations.jsonl"


def _list_path(home: Home) -> Path:
    return home.logs / "cited-sources.json"
