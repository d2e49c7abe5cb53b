"""The journal: what people decided, one JSON line each. It is only ever appended to.

An entry's data is checked before it is stored, and again when it is read. A copy in `logs/` follows the journal. By
that copy a journal that has lost entries is noticed, and can be restored.
"""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, get_args

from filelock import FileLock

from mega_brain_dagster.core.errors import MegaBrainError, UsageError, require_format
from mega_brain_dagster.core.files import now, sync_folder, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import ENTITY_TYPES, Level
from mega_brain_dagster.core.text import count_of, digest, words


class _Rule(NamedTuple):
    must_be: str
    holds: Callable[[Any], object]


def _list_of(must_be: str, holds: Callable[[Any], object]) -> _Rule:
    return _Rule(f"a list of {must_be}", lambda value: isinstance(value, list) and all(map(holds, value)))


def _having(**rules: _Rule) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and all(rule.holds(value.get(key)) for key, rule in rules.items())


_TEXT = _Rule("text", lambda value: isinstance(value, str))
_OPTIONAL_TEXT = _Rule("text", lambda value: isinstance(value, str | None))
_SKETCH = _Rule("hex digits", lambda value: value is None or bool(re.fullmatch("(?:[0-9a-f]{2})*", str(value))))
_NUMBER = _Rule("a whole number", lambda value: isinstance(value, int))
_NAME = _Rule("a name", lambda value: isinstance(value, str) and value.strip())
_ROLE = _Rule("a name with a letter or a digit", lambda value: isinstance(value, str) and words(value))
_TYPE = _Rule(f"one of {', '.join(ENTITY_TYPES)}", lambda value: value in ENTITY_TYPES)
_LEVEL = _Rule(f"one of {', '.join(get_args(Level))}", lambda value: value in (None, *get_args(Level)))
_OF_MENTION = ("alias", "source_id", "context", "detected_at", "domain_hint")
_ENTITY = {"entity_type": _TYPE, "name": _NAME}
_ACTIONS = _list_of("actions, each with its id, cell and key", _having(id=_TEXT, cell=_TEXT, key=_TEXT))
_ENTITIES = _list_of("entities, each with its entity_type and canonical", _having(entity_type=_TYPE, canonical=_NAME))
_TEXTS = _list_of("texts", _TEXT.holds)
_OPTIONAL_TEXTS = _Rule(_TEXTS.must_be, lambda value: value is None or _TEXTS.holds(value))
_SPEAKERS = _Rule(
    "an object of lists of texts",
    lambda value: value is None or (isinstance(value, dict) and all(map(_TEXTS.holds, value.values()))),
)
_PARTS = _list_of("objects", _having())

_RULES: Mapping[str, Mapping[str, _Rule]] = {
    "undo": {"ids": _list_of("entry numbers", _NUMBER.holds)},
    "checkpoint": {"name": _OPTIONAL_TEXT},
    **dict.fromkeys(("merge", "separate", "rename"), _ENTITY | {"other": _NAME, "speakers": _SPEAKERS}),
    "ignore": _ENTITY | {"speakers": _SPEAKERS},
    "register": {**_ENTITY, "level": _LEVEL, **dict.fromkeys(_OF_MENTION, _OPTIONAL_TEXT)},
    "approve": {"actions": _ACTIONS},
    "veto": {"actions": _ACTIONS},
    "exclude": {"text_hash": _TEXT, "sketch": _SKETCH},
    "pin": _ENTITY | {"text_hash": _TEXT, "word_count": _NUMBER, "facet": _OPTIONAL_TEXT, "source": _OPTIONAL_TEXTS},
    "import": {"entities": _ENTITIES},
    "autonomy": {"cell": _TEXT, "level": _TEXT},
    "waive": {"keys": _TEXTS},
}


def fault_of(kind: str, data: Mapping[str, Any]) -> str | None:
    """Return what is wrong with an entry's data, or None. Each of its `parts` is judged with the shared keys."""
    if not _PARTS.holds(parts := data.get("parts", [{}])):
        return f"parts must be {_PARTS.must_be}"
    for part in parts:
        given = {**data, **part}
        for key, rule in _RULES.get(kind, {}).items():
            if rule is _NAME and given["entity_type"] == "role":
                rule = _ROLE  # Nothing else is left of a role's name in its canonical form.
            if not rule.holds(value := given.get(key)):
                found = "missing" if value is None else json.dumps(value)[:60]
                return f"{key} is {found}, but it must be {rule.must_be}"
    return None


_FORMAT_VERSION = 1
UNDO = "undo"
"""The kind of entry that takes back the entries in its `data["ids"]`."""
CHECKPOINT = "checkpoint"
"""The kind of entry that only marks a place to roll back to."""
LOST = "lost"
"""The kind of entry that keeps the number of a lost one, since the logs refer to entries by number."""
INVALID = "invalid"
"""The kind under which an entry with wrong data is read."""
_SHOWN = 3


@dataclass(frozen=True, slots=True)
class JournalEntry:
    """One line of the journal: a decision, an undo or a checkpoint."""

    id: int
    """From 1, with no gaps, so that a lost line is noticed."""
    timestamp: str
    kind: str
    data: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class _Journal:
    content: bytes
    """The file, without a torn last line."""
    entries: list[JournalEntry]
    copied: list[JournalEntry]
    """The entries of the copy. Empty where the journal starts with all of its bytes."""

    @property
    def missing(self) -> list[JournalEntry]:
        """The entries of the copy that the journal lacks.

        One that was mended by hand is still known by its number and time.
        """
        held = {(entry.id, entry.timestamp) for entry in self.entries}
        return [entry for entry in self.copied if (entry.id, entry.timestamp) not in held]


def read_journal(home: Home) -> list[JournalEntry]:
    """Return every entry, oldest first.

    A torn last line was never acknowledged, and is left out; other damage is an error.

    While the journal lacks entries, those of the copy are given, so that no excluded quote returns to a reader.
    """
    journal = _read(home)
    return journal.copied if journal.missing else journal.entries


def append_entry(home: Home, kind: str, data: Mapping[str, Any]) -> JournalEntry:
    """Add an entry, and return only once it is on disk. Wrong data is refused."""
    try:
        fault = fault_of(kind, json.loads(json.dumps(data, ensure_ascii=False, allow_nan=False).encode()))
    except (TypeError, ValueError) as error:
        fault = f"it holds something other than valid text and numbers ({error})"
    if fault:
        raise UsageError(f"Nothing was stored, since {fault}.")
    with _locked(home) as journal:
        if journal.missing:
            raise MegaBrainError(_describe_loss(home, journal))
        entry = JournalEntry(len(journal.entries) + 1, now(), kind, data)
        content = _append(home, journal.content, [entry])
        # The entry is safe, so this must not fail the decision. The next refresh writes the copy.
        with suppress(OSError):
            write_file(_copy(home), content)
    return entry


def in_force(entries: Sequence[JournalEntry]) -> list[JournalEntry]:
    """Return the entries that are not undone, oldest first, without the undos themselves."""
    undone = undone_by(entries)
    return [entry for entry in entries if entry.kind not in (UNDO, LOST, INVALID) and entry.id not in undone]


def undone_by(entries: Sequence[JournalEntry]) -> dict[int, int]:
    """Return the number of the undo that takes back each undone entry.

    An undo that is itself undone takes nothing back.
    """
    undone: dict[int, int] = {}
    for entry in reversed(entries):
        if entry.kind == UNDO and entry.id not in undone:
            undone |= dict.fromkeys(entry.data["ids"], entry.id)
    return undone


def journal_warnings(home: Home) -> list[str]:
    """Return a warning for each entry that is left out for its wrong data, and is not undone."""
    entries = read_journal(home)
    undone = undone_by(entries)
    return [
        f"{home.relative(home.journal)}, entry {entry.id}: {entry.data['summary']}. "
        f"Mend its line, or drop it with `mega-brain undo {entry.id}`."
        for entry in entries
        if entry.kind == INVALID and entry.id not in undone
    ]


def missing_decisions(home: Home) -> str | None:
    """Return a message on the entries that the journal has lost and how to go on, or None if it lost none."""
    journal = _read(home)
    return _describe_loss(home, journal) if journal.missing else None


def copy_journal(home: Home) -> None:
    """Bring the copy up to date with a journal that was restored or mended. One that lacks entries is not copied."""
    if home.journal.exists():
        with _locked(home) as journal:
            if not journal.missing:
                write_file(_copy(home), journal.content)


def accept_missing_decisions(home: Home) -> None:
    """Accept a journal that has lost entries as it is. What it lost stays in `logs/`."""
    with _locked(home) as journal:
        if journal.missing:
            before = _copy(home).read_bytes()
            write_file(home.logs / f"journal-before-loss-{digest(before)[:8]}.jsonl", before)
            gaps = [
                JournalEntry(entry.id, now(), LOST, {"summary": f"Lost: {_label(entry)}"})
                for entry in journal.copied[len(journal.entries) :]
            ]
            write_file(_copy(home), _append(home, journal.content, gaps))


def _copy(home: Home) -> Path:
    return home.logs / "journal-copy.jsonl"


@contextmanager
def _locked(home: Home) -> Iterator[_Journal]:
    home.root.mkdir(parents=True, exist_ok=True)
    with FileLock(home.root / ".journal.lock"):
        yield _read(home)


def _read(home: Home) -> _Journal:
    # The copy is written last and read first, so a decision that is taken meanwhile never looks like a loss.
    copy, content = (path.read_bytes() if path.exists() else b"" for path in (_copy(home), home.journal))
    entries, whole = _parse(home, content)
    copied: list[JournalEntry] = []
    if not content.startswith(copy):
        with suppress(MegaBrainError):  # A damaged copy proves nothing, and is replaced.
            copied = _parse(home, copy)[0]
    return _Journal(content[:whole], entries, copied)


def _append(home: Home, content: bytes, entries: Sequence[JournalEntry]) -> bytes:
    """Write entries after `content`, and return the whole file. After a failure none of them stays."""
    lines = (json.dumps({"version": _FORMAT_VERSION, **asdict(entry)}, ensure_ascii=False) + "\n" for entry in entries)
    added = (b"\n" if content and not content.endswith(b"\n") else b"") + "".join(lines).encode()
    try:
        with home.journal.open("ab") as file:
            file.truncate(len(content))
            file.write(added)
            file.flush()
            os.fsync(file.fileno())
        sync_folder(home.root)
    except OSError as error:
        with suppress(OSError):
            os.truncate(home.journal, len(content))
        error.filename = str(home.journal)
        raise
    return content + added


def _parse(home: Home, content: bytes) -> tuple[list[JournalEntry], int]:
    """Return the entries in a journal's bytes, and how many of the bytes they take."""
    entries: list[JournalEntry] = []
    whole = 0
    for number, line in enumerate(content.splitlines(keepends=True), 1):
        if line.strip():
            try:
                record = json.loads(line)
                require_format(f"{home.journal}, line {number}", record["version"], _FORMAT_VERSION)
                entry = JournalEntry(record["id"], str(record["timestamp"]), str(record["kind"]), dict(record["data"]))
            except (ValueError, KeyError, TypeError):
                # After a power cut, a block that was never written reads as zeros, though a later one may be there.
                if whole + len(line) == len(content) and (not line.endswith(b"\n") or b"\0" in line):
                    break
                raise _damaged(home, number, "this is not a whole entry") from None
            if entry.id != len(entries) + 1:
                raise _damaged(home, number, f"entry {entry.id} stands where entry {len(entries) + 1} should")
            if fault := fault_of(entry.kind, entry.data):
                told = f"This {entry.kind} entry is left out, since {fault}"
                entry = replace(entry, kind=INVALID, data={"summary": told})
            entries.append(entry)
        whole += len(line)
    return entries, whole


def _label(entry: JournalEntry) -> str:
    """Describe an entry by its kind and time. Its summary is left out, since that may quote a private source."""
    return f"{entry.kind}, decided at {entry.timestamp}"


def _describe_loss(home: Home, journal: _Journal) -> str:
    missing = journal.missing
    named = [f"  Entry {entry.id}: {_label(entry)}" for entry in missing[:_SHOWN]]
    return "\n".join(
        [
            f"{home.journal} is missing {count_of(len(missing), 'decision')} that it held, so nothing was changed.",
            *named,
            *([f"  … and {len(missing) - _SHOWN:,} more"] if missing[_SHOWN:] else []),
            f"To restore the journal: {shlex.join(['cp', str(_copy(home)), str(home.journal)])}",
            "To accept it as it is: `mega-brain run --accept-missing-decisions`.",
        ]
    )


def _damaged(home: Home, line: int, cause: str) -> MegaBrainError:
    backup = _copy(home) if _copy(home).exists() else "a backup"
    return MegaBrainError(
        f"{home.journal}, line {line}: {cause}. No decision is skipped silently, so nothing is built from it. "
        f"Mend the line, or restore the file from {backup}."
    )
