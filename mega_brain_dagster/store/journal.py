"""The journal: what people decided, one JSON line each. It is only ever appended to."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from filelock import FileLock

from mega_brain_dagster.foundation.errors import MegaBrainError, require_format
from mega_brain_dagster.foundation.files import now, sync_folder
from mega_brain_dagster.foundation.home import Home

_FORMAT_VERSION = 1
UNDO = "undo"
"""The kind of entry that takes back the entries in its `data["ids"]`."""
CHECKPOINT = "checkpoint"
"""The kind of entry that only marks a place to roll back to."""
_NEEDS = {
    UNDO: ("ids",),
    **dict.fromkeys(("merge", "separate", "rename"), ("entity_type", "name", "other")),
    **dict.fromkeys(("ignore", "register"), ("entity_type", "name")),
    **dict.fromkeys(("approve", "veto"), ("actions",)),
    "exclude": ("text_hash",),
    "pin": ("entity_type", "name", "text_hash", "word_count"),
    "import": ("entities",),
    "autonomy": ("cell", "level"),
}


@dataclass(frozen=True, slots=True)
class JournalEntry:
    id: int
    """From 1, with no gaps, so that a lost line is noticed."""
    timestamp: str
    kind: str
    data: Mapping[str, Any]


def read_journal(home: Home) -> list[JournalEntry]:
    """Every entry, oldest first. A torn last line was never acknowledged, and is left out; other damage is an error."""
    return _parse(home, home.journal.read_bytes() if home.journal.exists() else b"")[0]


def append_entry(home: Home, kind: str, data: Mapping[str, Any]) -> JournalEntry:
    """Add an entry, and return only once it is on disk."""
    home.root.mkdir(parents=True, exist_ok=True)
    with FileLock(home.root / ".journal.lock"), home.journal.open("a+b") as file:
        file.seek(0)
        content = file.read()
        entries, whole = _parse(home, content)
        entry = JournalEntry(len(entries) + 1, now(), kind, data)
        line = json.dumps({"version": _FORMAT_VERSION, **asdict(entry)}, ensure_ascii=False) + "\n"
        file.truncate(whole)
        file.write((b"\n" if whole and content[whole - 1] != ord("\n") else b"") + line.encode())
        file.flush()
        os.fsync(file.fileno())
    sync_folder(home.root)
    return entry


def in_force(entries: Sequence[JournalEntry]) -> list[JournalEntry]:
    """The entries that stand, oldest first, without the undos."""
    undone = undone_by(entries)
    return [entry for entry in entries if entry.kind != UNDO and entry.id not in undone]


def undone_by(entries: Sequence[JournalEntry]) -> dict[int, int]:
    """For each entry that is taken back, the undo that does so. An undo that is itself undone takes nothing back."""
    undone: dict[int, int] = {}
    for entry in reversed(entries):
        if entry.kind == UNDO and entry.id not in undone:
            undone |= dict.fromkeys(entry.data["ids"], entry.id)
    return undone


def _parse(home: Home, content: bytes) -> tuple[list[JournalEntry], int]:
    """The entries, and how many bytes they take."""
    entries: list[JournalEntry] = []
    whole = 0
    for number, line in enumerate(content.splitlines(keepends=True), 1):
        if line.strip():
            try:
                record = json.loads(line)
                require_format(f"{home.journal}, line {number}", record["version"], _FORMAT_VERSION)
                entry = JournalEntry(record["id"], record["timestamp"], record["kind"], dict(record["data"]))
            except (ValueError, KeyError, TypeError):
                if whole + len(line) == len(content) and not line.endswith(b"\n"):
                    break
                raise _damaged(home, number, "this is not a whole entry") from None
            if entry.id != len(entries) + 1:
                raise _damaged(home, number, f"entry {entry.id} stands where entry {len(entries) + 1} should")
            if lacking := [key for key in _NEEDS.get(str(entry.kind), ()) if not _has(entry.data, key)]:
                raise _damaged(home, number, f"this {entry.kind} entry lacks its {lacking[0]}")
            entries.append(entry)
        whole += len(line)
    return entries, whole


def _has(data: Mapping[str, Any], key: str) -> bool:
    parts = data.get("parts", [{}])
    return key in data or (isinstance(parts, list) and all(isinstance(part, dict) and key in part for part in parts))


def _damaged(home: Home, line: int, cause: str) -> MegaBrainError:
    return MegaBrainError(
        f"{home.journal}, line {line}: {cause}. No decision is skipped silently, so nothing is built from it. "
        "Mend the line, or restore the file from a backup."
    )
