"""The audits of text: private words in a shared file, and words that a private and a less private source share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.config import DEFAULTS
from mega_brain_dagster.core.database import parquet_files
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import LAYER_NAMES, Layer
from mega_brain_dagster.core.text import count_of, digest
from mega_brain_dagster.memory.store import load_memory, memory_file
from mega_brain_dagster.privacy.overlap import Hashes, Overlap, TextIndex, TextPart, absent_from, batches, shown_text
from mega_brain_dagster.privacy.scope import (
    DERIVED,
    MEMORY,
    CleanFiles,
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

Hit = tuple[int, Overlap]
"""A line, and what was found on it."""


class _Shared(NamedTuple):
    """A passage that stands both in a private source and in a less private one, with both places."""

    private_path: str
    private_line: int | None
    layer: str
    path: str
    line: int | None
    key: str


class PrivateWords:
    """The words of the sources and remembered items above a layer, for which other texts are searched."""

    def __init__(self, scope: Scope, ceiling: Layer = "L2") -> None:
        self._private = [source for source in scope.sources if source.layer > ceiling]
        self._shared = [source for source in scope.sources if source.layer <= ceiling]
        place, items = scope.home.relative(memory_file(scope.home)), load_memory(scope.home).items
        self._private_items = [TextPart(item.text, place) for item in items if item.layer > ceiling]
        self._shared_items = [TextPart(item.text, place) for item in items if item.layer <= ceiling]
        self._index: TextIndex | None = None
        self.witnesses: set[int] = set()
        """The keys of the shared sources that were found to have some of the same words."""

    def __bool__(self) -> bool:
        return bool(self._private or self._private_items)

    @property
    def version(self) -> str:
        """A hash of what is searched for."""
        return digest(code_version(), repr((self._private, self._private_items, self._shared_items)))

    @property
    def shared_keys(self) -> set[int]:
        """The keys of the sources that are not above the layer."""
        return {source.key for source in self._shared if source.key is not None}

    def hits(self, scope: Scope, text: str) -> list[Hit]:
        """Return where a text has private words in a row. The index is built for the first text."""
        if self._index is None:
            self._index = TextIndex(chain(_pieces(scope, self._private), self._private_items))
        text, hits, line, counted = shown_text(text), [], 1, 0
        for overlap in self._index.find(text, run=_LEAK_RUN, sentence=_LEAK_SENTENCE) if self._index else ():
            line += text.count("\n", counted, overlap.offset)
            counted = overlap.offset
            hits.append((line, overlap))
        return hits

    def findings(self, scope: Scope, hits: Mapping[str, Sequence[Hit]]) -> Iterator[Finding]:
        """Yield a finding for each line with a hit that no shared source or item, nor our templates, account for."""
        if not (found := [overlap.hashes for of_file in hits.values() for _, overlap in of_file]):
            return
        unexplained = set(self._unexplained(scope, np.concatenate(found)).tolist())
        for path, of_file in sorted(hits.items()):
            lines: defaultdict[int, list[Overlap]] = defaultdict(list)
            for line, overlap in of_file:
                if not unexplained.isdisjoint(overlap.hashes.tolist()):
                    lines[line].append(overlap)
            for line, overlaps in lines.items():
                whole = overlaps[0]._replace(hashes=np.concatenate([overlap.hashes for overlap in overlaps]))
                origin = place_of(*scope.place(whole.origin.path, whole.origin.line))
                fault = f"It holds words that only {origin} has, which is private."
                yield Finding(path, line, fault, _REMEDY, (digest(path, whole.key),))

    def _unexplained(self, scope: Scope, grams: Hashes) -> Hashes:
        """Keep those of these hashed runs of words that stand in no shared text, and so can only be private.

        The shared sources that held such runs before are searched first, since they mostly hold them all.
        """
        grams, _ = absent_from(chain(_own_words(), self._shared_items), grams)
        known = set(self.witnesses)
        for is_known in (True, False):
            sources = [source for source in self._shared if (source.key in known) == is_known]
            grams, holders = absent_from(_pieces(scope, sources), grams)
            self.witnesses |= {s.key for s in sources if s.key is not None and f"inbox/{s.path}" in holders}
        return grams


def no_private_text(scope: Scope) -> Iterator[Finding]:
    """No agent file, dossier, note, report or tracked file holds words that only a private source has."""
    if not (private := PrivateWords(scope)):
        return
    files = CleanFiles(scope.home, "private_files", private.version, private.shared_keys)
    private.witnesses |= files.witnesses
    hits = {place: private.hits(scope, text) for place, text in files.changed(_shared_files(scope)).items()}
    with suppress(DoesNotApply):
        repository = scope.repository
        # The other audits answer for these.
        theirs = tuple(repository.prefix + place for place in ("inbox/", MEMORY, *DERIVED))
        for path, found in repository.scan(
            "private_text", private.version, partial(private.hits, scope), skip=lambda path: path.startswith(theirs)
        ):
            hits[repository.shown(path)] = hits.get(repository.shown(path)) or found
    findings = list(private.findings(scope, hits))
    files.keep({finding.path for finding in findings}, private.witnesses)
    yield from findings


def no_shared_text(scope: Scope) -> Iterator[Finding]:
    """No passage of a private inbox file stands in a less private one."""
    if not (scope.registry and scope.private_files):
        return
    groups: defaultdict[tuple[str, str, bool], list[_Shared]] = defaultdict(list)
    for shared in _shared_passages(scope):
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


def files_in(home: Home, folders: Iterable[Path]) -> Iterator[Path]:
    """Yield the files below these folders, without hidden ones, which are an editor's own."""
    for path in (path for folder in folders for path in sorted(folder.rglob("*"))):
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(home.root).parts):
            yield path


def _shared_files(scope: Scope) -> Iterator[Path]:
    """Yield the files of the home that others may be given: documents, notes, and those at its top."""
    home = scope.home
    yield from files_in(home, (home.agents, home.dossiers, *(home.root / name for name in NOTE_FOLDERS)))
    yield from (path for path in sorted(home.root.glob("[!.]*")) if path.is_file() and path.name not in DERIVED)


def _shared_passages(scope: Scope) -> list[_Shared]:
    """Return the passages that less private sources share with private ones. Only new sources are searched."""
    private = [source for source in scope.sources if source.layer == "L3"]
    others = {repr(source): source for source in scope.sources if source.layer != "L3"}
    version = digest(code_version(), repr(private))
    stored = cached(scope.home, "shared_text", version) or {}
    searched, found = set(stored.get("sources", ())), [_Shared(*row) for row in stored.get("found", ())]
    # A file is searched whole, since a passage is filed under its path.
    kept = {s.path for s in others.values()} - {s.path for name, s in others.items() if name not in searched}
    found = [shared for shared in found if shared.path.removeprefix("inbox/") in kept]
    if new := [source for source in others.values() if source.path not in kept]:
        index = TextIndex(_pieces(scope, private, labels=False))
        for layer in ("L1", "L2") if index else ():
            for batch in batches(_pieces(scope, [source for source in new if source.layer == layer], labels=False)):
                for overlap in index.find(batch.text, run=_SHARED_RUN, sentence=_SHARED_SENTENCE, spoken_too=False):
                    origin, piece, key = overlap.origin, batch.piece_at(overlap.offset), digest(layer, overlap.key)
                    found.append(_Shared(origin.path, origin.line, layer, piece.path, piece.line, key))
    keep(scope.home, "shared_text", version, {"sources": list(others), "found": found})
    return sorted(found, key=lambda shared: (shared.path, shared.line or 0))


def _pieces(scope: Scope, sources: Sequence[LayeredSource], *, labels: bool = True) -> Iterator[TextPart]:
    """Yield the chunks of these sources, by path. With `labels`, yield their titles, paths and headings too."""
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
        WHERE source_key IN ({", ".join(map(str, paths))}) ORDER BY path, source_key, ordinal""",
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
    """Yield the text of our own templates. A private note that quotes a document holds these words too."""
    for folder in ("templates", "html"):
        for path in sorted((DEFAULTS.parent / "documents" / folder).rglob("*.*")):
            yield TextPart(text_of(path), path.name)
