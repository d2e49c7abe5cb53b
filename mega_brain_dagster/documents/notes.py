"""A document as a file: generated text, with the user's words in one notes block and in their front matter keys.

The stamp holds a checksum of the generated text, so an edit elsewhere is noticed, and the file is saved aside.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, cast

from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import GENERATED_MARK, EntityType
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.documents.first_format import LINE_HASHES, read_edits
from mega_brain_dagster.documents.front_matter import (
    GENERATED_KEYS,
    Entry,
    Front,
    entries_of,
    merge_entries,
    parse_entries,
    split_front,
    user_keys,
    write_front,
)
from mega_brain_dagster.documents.inventory import MARK_REACH, STAMP, Stamp, SubjectKey, read_stamp, read_text
from mega_brain_dagster.documents.markdown import is_credit
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.journal import read_journal
from mega_brain_dagster.registry.name_forms import name_key

NOTES_START = "<!-- mega-brain:notes (write your own between this line and the next mark; each run keeps them) -->"
NOTES_END = "<!-- mega-brain:notes end -->"
NO_NOTES = f"{NOTES_START}\n\n{NOTES_END}"
CARRIED_MARK = "<!-- mega-brain:note of="

_BLOCK = re.compile(
    r"<!--\s+mega-brain:notes\s(?!\s*end\b)[^<>]*>(.*?)(?:<!--\s+mega-brain:notes\s+end\s+-->|\Z)", re.S
)
_CARRIED = re.compile(rf"{CARRIED_MARK}(\w+) -->((?:(?!{CARRIED_MARK}).)*?)<!-- mega-brain:note end -->\n*", re.S)
_MARKS = re.compile(r"<!--\s+mega-brain:notes?\s[^<>]*>\n?")
_EARLY_MARK = Entry(None, f"# {GENERATED_MARK}")
_METADATA = "metadata"
_METADATA_BLOCK = re.compile(rf"{_METADATA}:\s*?(?:$|\n( +)\w)")
# A tool that writes the front matter anew may quote the value, and fold it over several lines.
_TUCKED = re.compile(r"""^ +mega-brain:[\s'">|-]*(?:<!--[^<>]*-->\s*?)+['"]? *\n""", re.MULTILINE)
_TUCKED_KEY = re.compile(r"mega-brain:\s")  # Many times quicker to look for.
_EMPTY_METADATA = re.compile(rf"^{_METADATA}: *\n(?! )", re.MULTILINE)
# Keys that were set for another document stand in a code block, where no tool takes them for this one's.
_SHELF = re.compile(r"^```yaml (?:earlier-)?front-matter\n(.*?)^```$\n{0,2}", re.MULTILINE | re.DOTALL)
# A later row wins.
_HOLDERS = """
    SELECT entity_type, name, coalesce(job, canonical) FROM (
        SELECT entity_type, alias AS name, canonical, 0 AS rank FROM aliases
        UNION ALL SELECT entity_type, unnest([name, other]), canonical, 1 FROM merges
        UNION ALL SELECT entity_type, canonical, canonical, 2 FROM entities
    ) LEFT JOIN jobs ON entity_type = 'role' AND role = canonical
    ORDER BY rank, name, canonical
"""


@dataclass(frozen=True, slots=True)
class Draft:
    """A document as it is generated, without the user's words."""

    stamp: Stamp
    front: Front
    body: str


class Carried(NamedTuple):
    """Notes that were written on another subject, or on one that has no document now."""

    about: str
    """A hash of that subject's name, since the name may turn private."""
    text: str


@dataclass(frozen=True, slots=True)
class Notes:
    """All the user's words in one document."""

    keys: Sequence[Entry] = ()
    text: str = ""
    carried: Sequence[Carried] = ()

    def __bool__(self) -> bool:
        return bool(self.keys or self.text or self.carried)

    def packed(self, about: str | None) -> "Notes":
        """Return these notes with the keys and the text as one carried note, or as text alone without `about`."""
        text = _paragraphs(_shelved(self.keys), self.text)
        if about and text:
            return Notes().carrying(Carried(about, text), *self.carried)
        return Notes((), text, self.carried)

    def carrying(self, *notes: Carried) -> "Notes":
        """Return these notes with more carried ones. None is added twice."""
        return replace(self, carried=tuple(dict.fromkeys((*self.carried, *notes))))

    def adopting(self, text: str) -> "Notes":
        """Return these notes with a packed text as their own. A key that is already set is added as text only."""
        keys, text = _unshelved(text)
        new, taken = [key for key in keys if key not in self.keys], {key.key for key in self.keys} - {None}
        parts = _shelved([key for key in new if key.key in taken]), text
        unseen = (part for part in parts if f"\n{part}\n" not in f"\n{self.text}\n")
        free = [key for key in new if key.key not in taken]
        return replace(self, keys=(*self.keys, *free), text=_paragraphs(self.text, *unseen))

    def without(self, note: Carried) -> "Notes":
        """Return these notes without a carried one."""
        return replace(self, carried=tuple(other for other in self.carried if other != note))


@dataclass(frozen=True, slots=True)
class DocumentFile:
    """A file in the place of a document, taken apart."""

    stamp: Stamp | None
    front: Sequence[Entry]
    body: str
    """What stands outside the notes block."""
    notes: Notes
    edited: bool
    """Whether the body is not as it was generated, so that a rewrite would lose something."""


def parse_document(text: str) -> DocumentFile:
    """Take a document's file apart. Of format 1, and of a user's own file, the user's lines become the notes."""
    stamp, hashes = read_stamp(text, "A document"), LINE_HASHES.search(text) if "mega-brain:lines" in text else None
    text = _without_stamp(text)
    carried = tuple(Carried(about, _trimmed(words)) for about, words in _CARRIED.findall(text))
    text = _CARRIED.sub("", text)
    own = _trimmed(_MARKS.sub("", "\n".join(blocks := _BLOCK.findall(text))))
    text = _MARKS.sub("", _BLOCK.sub("", text))
    ours = stamp.key_hashes if stamp else ()
    entries, body = split_front(text, lambda entry: bool(ours) and entry.hash in ours)
    if stamp and stamp.checksum:
        keys, edited = [entry for entry in entries if entry.hash not in ours], _checksum(body) != stamp.checksum
    elif stamp or hashes:
        keys, lines, edited = read_edits(text, hashes)
        own = _paragraphs(lines, own)
    elif blocks or any(map(is_credit, body.split("\n"))):  # It is generated, and has lost its stamp.
        keys, edited = user_keys(entries), True
    else:
        keys, own, edited = entries, _trimmed(body), bool(text.strip())
    notes = Notes(tuple(key for key in keys if key != _EARLY_MARK), own, carried)
    if stamp and stamp.retired:
        notes = replace(notes, text="").adopting(own)
    return DocumentFile(stamp, [entry for entry in entries if entry.key in GENERATED_KEYS], body.strip(), notes, edited)


def edited_elsewhere(existing: str) -> bool:
    """Tell whether a file was edited outside its notes block, and so must be saved aside before it is rewritten."""
    return bool(existing) and parse_document(existing).edited


def with_notes(draft: Draft, existing: str = "", sieve: Callable[[Notes], Notes] = lambda notes: notes) -> str:
    """Return the file for a draft, with the notes and the keys that the user wrote in the existing file.

    `sieve` returns those of the notes that are to be kept.
    """
    notes, front = Notes(), entries_of(draft.front)
    if existing:
        found, about = parse_document(existing), _subject_of(draft.stamp)
        was_about = _subject_of(found.stamp)
        notes = found.notes.packed(was_about) if was_about not in (None, about) else found.notes
        for note in [note for note in notes.carried if note.about == about]:
            notes = notes.without(note).adopting(note.text)
    stamp = replace(draft.stamp, checksum=_checksum(draft.body), key_hashes=tuple(entry.hash for entry in front))
    return _compose(stamp, front, draft.body, sieve(notes))


def notes_alone(
    existing: str, stamp: Stamp, notice: str, sieve: Callable[[Notes], Notes] = lambda notes: notes
) -> str | None:
    """Return what is left of a retired document: a notice and the user's notes. None if there are no notes."""
    found = parse_document(existing)
    if not (notes := sieve(found.notes)):
        return None
    stamp = replace(stamp, checksum=_checksum(notice), key_hashes=(), was=None)
    return _compose(stamp, (), notice, notes.packed(_subject_of(found.stamp)))


def take_apart(text: str) -> tuple[str, str]:
    """Return the YAML of a document's front matter, and its body with the notes. Our comments are left out."""
    entries, body = split_front(_MARKS.sub("", _without_stamp(text)))
    return "\n".join(entry.text for entry in entries), body.strip()


def save_aside(home: Home, path: Path) -> Path:
    """Copy a file into `logs/edits`, and return the copy. It may quote what turns private, so git ignores it."""
    folder, content = home.logs / "edits", path.read_bytes()
    write_file(folder / ".gitignore", "*\n")
    write_file(copy := folder / f"{path.parent.name}-{path.stem}-{digest(content)[:8]}{path.suffix}", content)
    return copy


def saved_warning(home: Home, path: Path, copy: Path) -> str:
    """Return the warning that tells the user where `save_aside` put their version of a file."""
    return (
        f"{home.relative(path)} was edited outside its notes block, where the text is generated. "
        f"That version is saved as {home.relative(copy)}. See that the notes block holds all that you want to keep."
    )


def move_notes(registry: Registry, senders: Iterable[Path], documents: Mapping[SubjectKey, Path]) -> set[Path]:
    """Move the notes that `senders` carry to the documents of their subjects, and return the files that changed.

    A renamed subject gets its notes as its own. After a merge, or in the file of a job with several titles, they stay
    marked, so that they can go back.
    Each note is written to its new file before the old one gives it up, and is never added twice. So a kill at any
    moment loses nothing, and the next run finishes the move.
    """
    leaving = [(path, note) for path in senders if (file := _intact(path)) for note in file.notes.carried]
    if not leaving:
        return set()
    paths = {_subject_id(*key): path for key, path in documents.items()}
    rows, renames = registry.connection.execute(_HOLDERS).fetchall(), _renames(registry.home)
    holders = {_subject_id(kind, name): _subject_id(kind, canonical) for kind, name, canonical in rows}
    changed = set()
    for origin, note in leaving:
        names = _names_of(note.about, renames)
        holder = note.about if note.about in paths else next((holders[n] for n in names if n in holders), "")
        place = paths.get(holder)
        if not place or (place == origin and holder not in names) or not (there := _intact(place)):
            continue
        _put_notes(place, there, there.notes.adopting(note.text) if holder in names else there.notes.carrying(note))
        if here := _intact(origin):
            _put_notes(origin, here, here.notes.without(note))
        changed |= {place, origin}
    return changed


def _intact(path: Path) -> DocumentFile | None:
    """Return the document at `path`, if it is in the present format and unedited outside its notes."""
    file = parse_document(read_text(path) or "") if path.is_file() else None
    return file if file and file.stamp and file.stamp.checksum and not file.edited else None


def _put_notes(path: Path, file: DocumentFile, notes: Notes) -> None:
    assert file.stamp
    if file.stamp.retired and not notes:
        path.unlink()
    else:
        write_file(
            path, _compose(file.stamp, file.front, file.body, notes.packed(None) if file.stamp.retired else notes)
        )


def _renames(home: Home) -> defaultdict[str, list[str]]:
    """Link the two names of each rename, both ways and the latest first. One that was undone leads back."""
    linked = defaultdict(list)
    for entry in reversed(read_journal(home)):
        if entry.kind == "rename" and "parts" not in entry.data:
            old, new = (_subject_id(entry.data["entity_type"], entry.data[key]) for key in ("name", "other"))
            linked[old].append(new)
            linked[new].append(old)
    return linked


def _names_of(about: str, renames: Mapping[str, list[str]]) -> list[str]:
    """Return a subject's id and all that renames link to it, the nearest first."""
    names = [about]
    for name in names:
        names += [other for other in dict.fromkeys(renames[name]) if other not in names]
    return names


def _subject_id(entity_type: str, name: str) -> str:
    return digest(entity_type, name_key(name, cast(EntityType, entity_type)))[:10]


def _subject_of(stamp: Stamp | None) -> str | None:
    if stamp and stamp.entity_type and stamp.subject:
        return _subject_id(stamp.entity_type, stamp.subject)
    return stamp.was if stamp else None


def _compose(stamp: Stamp, generated: Sequence[Entry], body: str, notes: Notes) -> str:
    front = merge_entries(generated, notes.keys)
    if len(write_front(front)) + len(str(stamp)) > MARK_REACH:
        front.insert(0, _EARLY_MARK)
    carried = (f"{CARRIED_MARK}{about} -->\n{text}\n<!-- mega-brain:note end -->" for about, text in notes.carried)
    text = _paragraphs(body, NOTES_START, notes.text, *carried, NOTES_END) + "\n"
    if any(entry.key == "name" for entry in generated) and (tucked := _with_stamp(front, stamp)):
        return f"{write_front(tucked)}\n{text}"
    return f"{write_front(front)}{stamp}\n\n{text}"


def _with_stamp(front: list[Entry], stamp: Stamp) -> list[Entry] | None:
    """Put the stamp under `metadata`, so that it is no part of an agent's prompt.

    Return None where the user's own `metadata` is in a form that takes no further line.
    """
    own = next((entry for entry in front if entry.key == _METADATA), Entry(_METADATA, f"{_METADATA}:"))
    if not (block := _METADATA_BLOCK.match(own.text)):
        return None
    line = f"{block[1] or '  '}mega-brain: {stamp}"
    return [*(entry for entry in front if entry is not own), own._replace(text=f"{own.text}\n{line}")]


def _without_stamp(text: str) -> str:
    if _TUCKED_KEY.search(text) and (match := _TUCKED.search(text)):
        text = _EMPTY_METADATA.sub("", text[: match.start()] + text[match.end() :], count=1)
    return STAMP.sub("", LINE_HASHES.sub("", text))


def _checksum(body: str) -> str:
    """Hash a body, apart from empty lines and the spaces at a line's end, which editors change unasked."""
    return digest("\n".join(filter(None, map(str.rstrip, body.strip().split("\n")))))


def _shelved(keys: Sequence[Entry]) -> str:
    return "\n".join(["```yaml front-matter", *(key.text for key in keys), "```"]) if keys else ""


def _unshelved(text: str) -> tuple[list[Entry], str]:
    shelf = _SHELF.match(text)
    return (parse_entries(shelf[1]), text[shelf.end() :]) if shelf else ([], text)


def _trimmed(text: str) -> str:
    return text.rstrip().lstrip("\n")


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
