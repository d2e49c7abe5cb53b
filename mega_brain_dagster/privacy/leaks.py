"""The audits of text: private words in a shared file, and words that a private and a less private source share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.config import DEFAULTS
from mega_brain_dagster.core.database import parquet_files
from mega_brain_dagster.core.home import DNA_FILE, Home
from mega_brain_dagster.core.records import LAYER_NAMES, Layer
from mega_brain_dagster.core.text import count_of, digest
from mega_brain_dagster.memory.store import load_memory, memory_file
from mega_brain_dagster.privacy.overlap import Overlap, TextIndex, TextPart, absent_from, batches, shown_text
from mega_brain_dagster.privacy.scope import (
    DERIVED,
    MEMORY,
    DoesNotApply,
    Finding,
    LayeredSource,
    Scope,
    cached,
    keep,
    place_of,
    text_of,
)

NOTE_FOLDERS = ("notes", "knowledge")
"""Where a home may hold notes that are written by hand and are no evidence."""

_LEAK_RUN, _LEAK_SENTENCE = 8, 6
# Two sources have stock phrases in common, spoken ones above all, so more must match.
_SHARED_RUN, _SHARED_SENTENCE = 12, 8
_ROWS_AT_ONCE = 4096
_NAMED_PLACES = 3
_REMEDY = "Run `mega-brain run`; what stays was put there by hand, so take it out."
_DNA_REMEDY = "Run `mega-brain run` and then the task TSK-020 for this person, or delete the file."

Hit = tuple[int, Overlap]
"""A line, and what was found on it."""


class _Shared(NamedTuple):
    private_path: str
    private_line: int | None
    layer: str
    path: str
    line: int | None
    key: str


def no_private_text(scope: Scope) -> Iterator[Finding]:
    """No agent file, dossier, note, report or tracked file holds words that only a private source has."""
    if not (index := index_above(scope, "L2")):
        return
    hits = {scope.home.relative(path): search(index, text_of(path)) for path in _shared_files(scope)}
    with suppress(DoesNotApply):
        repository = scope.repository
        # The other audits answer for these.
        theirs = tuple(repository.prefix + place for place in ("inbox/", MEMORY, *DERIVED))
        version = digest(code_version(), index.digest)
        for path, found in repository.scan(
            "private_text", version, lambda text: search(index, text), skip=lambda path: path.startswith(theirs)
        ):
            hits[repository.shown(path)] = hits.get(repository.shown(path)) or found
    for path, line, overlap in only_above(scope, "L2", hits):
        origin = place_of(*scope.place(overlap.origin.path, overlap.origin.line))
        fault = f"It holds words that only {origin} has, which is private."
        remedy = _DNA_REMEDY if Path(path).name == DNA_FILE else _REMEDY
        yield Finding(path, line, fault, remedy, (digest(path, overlap.key),))


def no_shared_text(scope: Scope) -> Iterator[Finding]:
    """No passage of a private inbox file stands in a less private one."""
    if not (scope.registry and scope.private_files):
        return
    version = digest(code_version(), scope.registry.facts.content, scope.rules.model_dump_json())
    if (rows := cached(scope.home, "shared_text", version)) is None:
        keep(scope.home, "shared_text", version, rows := list(_shared_passages(scope)))
    groups: defaultdict[tuple[str, str, bool], list[_Shared]] = defaultdict(list)
    for shared in map(_Shared._make, rows):
        groups[shared.private_path, shared.layer, shared.key in scope.waived].append(shared)
    for (path, layer, _), passages in sorted(groups.items()):
        keys = tuple(sorted({passage.key for passage in passages}))
        places = list({p.path: place_of(p.path, p.line) for p in reversed(passages)}.values())[::-1]
        more = f"; and {count_of(len(places) - _NAMED_PLACES, 'more file')}" if len(places) > _NAMED_PLACES else ""
        fault = (
            f"It is private, but shares {count_of(len(keys), 'passage')} with the {LAYER_NAMES[layer]} layer: "
            f"{'; '.join(places[:_NAMED_PLACES])}{more}."
        )
        yield Finding(
            *scope.place(path, passages[0].private_line), fault, "Make those private, or take the text out.", keys
        )


def index_above(scope: Scope, ceiling: Layer) -> TextIndex:
    """The words of the sources and remembered items that are more private than `ceiling`."""
    sources = [source for source in scope.sources if source.layer > ceiling]
    place = scope.home.relative(memory_file(scope.home))
    remembered = [TextPart(item.text, place) for item in load_memory(scope.home).items if item.layer > ceiling]
    return TextIndex(piece for pieces in (_pieces(scope, sources), remembered) for piece in pieces)


def search(index: TextIndex, text: str) -> list[Hit]:
    text, hits, line, counted = shown_text(text), [], 1, 0
    for overlap in index.find(text, run=_LEAK_RUN, sentence=_LEAK_SENTENCE):
        line += text.count("\n", counted, overlap.offset)
        counted = overlap.offset
        hits.append((line, overlap))
    return hits


def only_above(scope: Scope, ceiling: Layer, hits: Mapping[str, Sequence[Hit]]) -> Iterator[tuple[str, int, Overlap]]:
    """The hits that neither a source up to `ceiling` nor our own templates account for. One for each line."""
    if not (found := [overlap.hashes for of_file in hits.values() for _, overlap in of_file]):
        return
    private = absent_from(_own_words(), np.concatenate(found))
    private = absent_from(_pieces(scope, [source for source in scope.sources if source.layer <= ceiling]), private)
    unexplained = set(private.tolist())
    for path, of_file in sorted(hits.items()):
        lines: defaultdict[int, list[Overlap]] = defaultdict(list)
        for line, overlap in of_file:
            if not unexplained.isdisjoint(overlap.hashes.tolist()):
                lines[line].append(overlap)
        for line, overlaps in lines.items():
            yield path, line, overlaps[0]._replace(hashes=np.concatenate([overlap.hashes for overlap in overlaps]))


def files_in(home: Home, folders: Iterable[Path]) -> Iterator[Path]:
    """The files in these folders, without the hidden ones, which are an editor's own."""
    for path in (path for folder in folders for path in sorted(folder.rglob("*"))):
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(home.root).parts):
            yield path


def _shared_files(scope: Scope) -> Iterator[Path]:
    home = scope.home
    yield from files_in(home, (home.agents, home.dossiers, *(home.root / name for name in NOTE_FOLDERS)))
    yield from (path for path in sorted(home.root.glob("[!.]*")) if path.is_file() and path.name not in DERIVED)


def _shared_passages(scope: Scope) -> Iterator[_Shared]:
    index = TextIndex(_pieces(scope, [source for source in scope.sources if source.layer == "L3"], labels=False))
    for layer in ("L1", "L2") if index else ():
        for batch in batches(_pieces(scope, [s for s in scope.sources if s.layer == layer], labels=False)):
            for overlap in index.find(batch.text, run=_SHARED_RUN, sentence=_SHARED_SENTENCE, spoken_too=False):
                origin, piece = overlap.origin, batch.piece_at(overlap.offset)
                yield _Shared(origin.path, origin.line, layer, piece.path, piece.line, digest(layer, overlap.key))


def _pieces(scope: Scope, sources: Sequence[LayeredSource], *, labels: bool = True) -> Iterator[TextPart]:
    """The chunks of these sources, by path. With `labels`, their titles, paths and headings too."""
    paths = {source.key: f"inbox/{source.path}" for source in reversed(sources) if source.key is not None}
    if labels:
        yield from (TextPart(f"{s.title}\n\n{s.path}", f"inbox/{s.path}") for s in sources)
    if not (scope.registry and paths):
        return
    result = (
        scope.registry.with_text()
        .connection.cursor()
        .execute(
            f"""SELECT path, text, line, label IS NOT NULL, heading FROM {parquet_files(scope.registry.text_files)}
        JOIN (SELECT unnest(?::BIGINT[]) AS source_key, unnest(?) AS path) USING (source_key)
        ORDER BY path, source_key, ordinal""",
            [list(paths), list(paths.values())],
        )
    )
    above = None
    while rows := result.fetchmany(_ROWS_AT_ONCE):
        for path, text, line, spoken, heading in rows:
            if labels and heading and heading != above:
                yield TextPart(above := heading, path, line)
            yield TextPart(text, path, line, spoken)


def _own_words() -> Iterator[TextPart]:
    """The words of our own templates. A private note that quotes a document holds these too."""
    for folder in ("templates", "report"):
        for path in sorted((DEFAULTS.parent / "documents" / folder).glob("*.*")):
            yield TextPart(text_of(path), path.name)
