"""`logs/citations.jsonl`: where a citation leads after a new release has read an unchanged file into other words.

Such a source gets a new id, and people have copied the old one into their notes.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.files import append_lines, read_lines
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.registry.database import NoRegistryError, Registry

_FORMAT_VERSION = 1
_INDEXED = "SELECT source_key, source_id FROM sources WHERE status = 'indexed'"
_MOST_WORDS = 20_000
"""In one changed stretch. Aligning more would be slow."""


def log_moved_citations(home: Home, draft: Path) -> None:
    """Compare the published registry with the one that is about to replace it."""
    with suppress(NoRegistryError), Registry(home, home.registry) as old, Registry(home, draft) as new:
        # An id also changes when a clash of ids ends, but then no evidence was replaced.
        if set(old.facts.segments).isdisjoint(new.facts.segments):
            append_lines(_path(home), *_moves(old, new))


def current_citation(registry: Registry, citation: str) -> str:
    """The citation itself, unless it is no chunk's and has moved."""
    if registry.value("SELECT 1 FROM chunks WHERE chunk_id = ?", [citation]):
        return citation
    lines = [line for line in read_lines(_path(registry.home)) if isinstance(line.get("version"), int)]
    require_format(_path(registry.home), max((line["version"] for line in lines), default=0), _FORMAT_VERSION)
    source_id, _, ordinal = citation.rpartition(":")
    for line in lines:
        if line.get("from") == source_id and (moved := line["ordinals"].get(ordinal)):
            source_id, ordinal = line["to"], str(moved)
    moved_to = f"{source_id}:{ordinal}"
    return moved_to if registry.value("SELECT 1 FROM chunks WHERE chunk_id = ?", [moved_to]) else citation


def _path(home: Home) -> Path:
    return home.logs / "citations.jsonl"


def _moves(old: Registry, new: Registry) -> Iterator[Row]:
    ids = {row["source_key"]: row["source_id"] for row in new.rows(_INDEXED)}
    for row in old.rows(_INDEXED):
        before, after = row["source_id"], ids.get(row["source_key"])
        if after and after != before:
            ordinals = {str(one + 1): other + 1 for one, other in _matches(_texts(old, before), _texts(new, after))}
            yield {"version": _FORMAT_VERSION, "from": before, "to": after, "ordinals": ordinals}


def _texts(registry: Registry, source_id: str) -> list[str]:
    ids = registry.column("SELECT chunk_id FROM chunks WHERE source_id = ? ORDER BY ordinal", [source_id])
    texts = registry.texts(ids)
    return [texts[chunk_id] for chunk_id in ids]


def _matches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The position of each old chunk, with that of the same chunk, or else of the first that has some of its words."""
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal":
            yield from zip(range(start, end), range(new_start, new_end), strict=True)
            continue
        ours = [(word, at) for at in range(start, end) for word in old[at].split()][:_MOST_WORDS]
        theirs = [(word, at) for at in range(new_start, new_end) for word in new[at].split()][:_MOST_WORDS]
        blocks = SequenceMatcher(None, [word for word, _ in ours], [word for word, _ in theirs]).get_matching_blocks()
        pairs = [(ours[one + at][1], theirs[other + at][1]) for one, other, size in blocks for at in range(size)]
        yield from dict(reversed(pairs)).items()
