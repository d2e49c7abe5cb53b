"""Hand edits follow their subject from file to file, through a rename, a merge, and the undoing of either.

A renamed subject takes its whole file along. Any other edits travel as a note: a block at the end of the new file,
marked with the subject that it was written about, so that it can travel back. A file gives up its edits only once
the other file on disk holds them. So a kill, a failed write or a change that awaits approval loses nothing.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, cast

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import EntityType
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.documents.fingerprint import FINGERPRINT
from mega_brain_dagster.documents.inventory import DocumentKind, document_files, entity_type_of, read_stamp, read_text
from mega_brain_dagster.documents.notes import SHELF, Draft, edits_of, with_hand_edits
from mega_brain_dagster.documents.subjects import SubjectKey
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.journal import read_journal
from mega_brain_dagster.registry.name_forms import name_key

_NOTE = re.compile(
    r"\n?^<!-- mega-brain:note of=(\w+) -->[ \t]*\n"
    r"((?:(?!<!-- mega-brain:note ).*\n)*)<!-- mega-brain:note end -->$\n?",
    re.MULTILINE,
)
# In a note, front matter keys are only shown: they were set for another document.
_NOTED_SHELF = "```yaml earlier-front-matter\n"
# A later row wins.
_NAMES = """
    SELECT entity_type, name, canonical FROM (
        SELECT entity_type, alias AS name, canonical, 0 AS rank FROM aliases
        UNION ALL SELECT entity_type, unnest([name, other]), canonical, 1 FROM merges
        UNION ALL SELECT entity_type, canonical, canonical, 2 FROM entities
    ) WHERE entity_type <> 'concept' ORDER BY rank, name, canonical
"""


def subject_id(entity_type: str, name: str) -> str:
    """Stands for a subject in a file that must not name it, since it may turn private."""
    return digest(entity_type, name_key(name, cast(EntityType, entity_type)))[:10]


class Note(NamedTuple):
    about: str
    """A `subject_id`."""
    text: str


@dataclass(slots=True)
class _File:
    own: str = ""
    """The text without the notes."""
    about: str | None = None
    """The `subject_id` of what that was written for. None for a file that is not ours."""
    notes: list[Note] = field(default_factory=list)

    @property
    def edits(self) -> list[Note]:
        """The edits in its own text, as the note in which they would travel."""
        return [Note(self.about, text)] if self.about and (text := edits_of(self.own)) else []


class Moves:
    """Where the hand edits in a folder's documents belong, given the path of each subject that earns a document."""

    def __init__(self, registry: Registry, folder: Home, kind: DocumentKind, paths: Mapping[SubjectKey, Path]) -> None:
        self._registry = registry
        self._paths = {subject_id(*key): path for key, path in paths.items()}
        self._planned = {path: about for about, path in self._paths.items()}
        texts = {path: read_text(path) for _, path in document_files(folder, kind)}
        self._unwritable = {path for path, text in texts.items() if text is None}
        self._files = {path: _parse(folder, path, text) for path, text in texts.items() if text is not None}
        self._arriving: defaultdict[Path, list[Note]] = defaultdict(list)
        self._renamed: dict[Path, _File] = {}
        self.left: set[Path] = set()
        """The files that have given up edits."""
        for path, file in self._files.items():
            self._send(path, file)

    def content(self, path: Path, draft: Draft, existing: str) -> str:
        """The file for a draft, with the edits that stay in the existing one and those that arrive."""
        file, arriving = self._files.get(path, _File(existing)), self._arriving[path]
        own = file.own
        if not existing:
            mine = [note for note in arriving if self._planned[path] in self._names_of(note.about)]
            if renamed := self._renamed.get(path):
                own, mine = renamed.own, renamed.edits
            elif mine := mine[:1]:
                own = mine[0].text
            arriving = [note for note in arriving if note not in mine]
        return _with_notes(with_hand_edits(draft, own), [*file.notes, *arriving])

    def receives(self, path: Path) -> bool:
        """Whether edits from another file arrive here."""
        return bool(self._arriving[path]) or path in self._renamed

    def remains(self, path: Path) -> tuple[str, str | None, Sequence[Note]]:
        """Of a file that gets no draft: its own text, what that is about, and the notes that stay in it."""
        file = self._files[path]
        return file.own, file.about, file.notes

    def _send(self, path: Path, file: _File) -> None:
        if file.about and (place := self._place(file.about)) and place != path:
            if place not in self._files and self._planned[place] in self._names_of(file.about):
                self._renamed.setdefault(place, _File(file.own, file.about))
            if path in self._planned:
                # Its path now belongs to another subject.
                file.own, file.notes = "", [*file.edits, *file.notes]
            elif all(self._has_arrived(note, place) for note in file.edits):
                file.own = ""
                self.left.add(path)
        for note in list(file.notes):
            if (place := self._place(note.about)) and place != path and self._has_arrived(note, place):
                file.notes.remove(note)
                self.left.add(path)

    def _has_arrived(self, note: Note, place: Path) -> bool:
        """Whether the file at `place` holds the note's lines. If not, the note is sent there."""
        there = self._files.get(place, _File())
        held = [other.text for other in there.notes if other.about == note.about]
        if self._planned[place] in self._names_of(note.about):
            held += [there.own, edits_of(there.own)]
        if not (arrived := _lines(note.text) <= _lines(*held)) and note not in self._arriving[place]:
            self._arriving[place].append(note)
        return arrived

    def _place(self, about: str) -> Path | None:
        """The document of the entity that now holds this subject. None where that has none."""
        if about not in self._paths:
            about = next((self._holders[name] for name in self._names_of(about) if name in self._holders), about)
        path = self._paths.get(about)
        return None if path in self._unwritable else path

    def _names_of(self, about: str) -> list[str]:
        """It, and the names that renames link to it, nearest first. An undone rename leads back."""
        names = [about]
        for name in names:
            names += [other for other in self._renames[name] if other not in names]
        return names

    @cached_property
    def _holders(self) -> dict[str, str]:
        rows = self._registry.connection.execute(_NAMES).fetchall()
        return {subject_id(kind, name): subject_id(kind, canonical) for kind, name, canonical in rows}

    @cached_property
    def _renames(self) -> defaultdict[str, dict[str, None]]:
        linked: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for entry in reversed(read_journal(self._registry.home)):
            if entry.kind == "rename" and "parts" not in entry.data:
                old, new = (subject_id(entry.data["entity_type"], entry.data[key]) for key in ("name", "other"))
                linked[old][new] = linked[new][old] = None
        return linked


def loses_edits(text: str, instead: str) -> bool:
    """Whether a document has lines by hand that would be gone if it were replaced by `instead`."""
    own, notes = _without_notes(text)
    return not _lines(edits_of(own), *(note.text for note in notes)) <= _lines(instead, edits_of(instead))


def written(notes: Sequence[Note]) -> str:
    return "".join(
        f"\n<!-- mega-brain:note of={about} -->\n{text.replace(SHELF, _NOTED_SHELF)}<!-- mega-brain:note end -->\n"
        for about, text in notes
    )


def _with_notes(text: str, notes: Sequence[Note]) -> str:
    last = FINGERPRINT.search(text)
    end = last.start() - 1 if last and text[: last.start()].endswith("\n\n") else len(text)
    gap = "\n" if notes and not text[:end].endswith("\n") else ""
    return text[:end] + gap + written(notes) + text[end:]


def _without_notes(text: str) -> tuple[str, list[Note]]:
    if "mega-brain:note" not in text:  # Few files have one, and the pattern is slow.
        return text, []
    return _NOTE.sub("", text), [Note(about, own.replace(_NOTED_SHELF, SHELF)) for about, own in _NOTE.findall(text)]


def _parse(folder: Home, path: Path, text: str) -> _File:
    stamp = read_stamp(text, path)
    if not stamp:
        return _File(text)
    own, notes = _without_notes(text)
    if stamp.entity_type and stamp.subject:
        return _File(own, subject_id(stamp.entity_type, stamp.subject), notes)
    # Release 1.0.0 did not mark a retired file, whose name then tells.
    return _File(own, stamp.was or subject_id(entity_type_of(folder, path), path.stem.replace("-", " ")), notes)


def _lines(*texts: str) -> set[str]:
    lines = {line.strip() for text in texts for line in text.splitlines()}
    return lines - {"", "```", SHELF.strip()}
