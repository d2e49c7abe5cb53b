"""Erasing memory. Remembered text never enters the index on disk, and its vectors are kept inside `memory/`."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass

from mega_brain_dagster.cells.events import erase_outputs
from mega_brain_dagster.core.errors import MegaBrainError, NewerFormatError
from mega_brain_dagster.core.files import sync_folder, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import count_of, words
from mega_brain_dagster.memory.activity import Feedback, Question, Recalled, read_activity
from mega_brain_dagster.registry.remembered import Memory, changing_memory, load_memory

_OUR_OWN_FIELDS = ("version", "timestamp", "level", "event", "code", "during")


@dataclass(frozen=True, slots=True)
class Wipe:
    """What a wipe covers."""

    profile_fields: int
    items: int
    questions: int
    recalls: int
    feedback: int

    @property
    def summary(self) -> str:
        """The object of a sentence such as "This erases ..."."""
        return (
            f"your profile ({count_of(self.profile_fields, 'fact')}), {count_of(self.items, 'remembered item')}, "
            f"{count_of(self.questions, 'question')}, {count_of(self.recalls, 'search', 'searches')} and "
            f"{count_of(self.feedback, 'piece')} of feedback, from memory/, the search index, the vectors "
            "and the logs. The inbox, the registry and your decisions stay"
        )


def wipe(home: Home, *, dry_run: bool = False) -> Wipe:
    """Erase all of `memory/`, and each log line that repeats any of it."""
    if dry_run or not home.memory.is_dir():
        return _contents(home)[0]
    with changing_memory(home):
        covered, texts = _contents(home)
        # The logs go first: after a kill, memory still tells what to look for in them.
        purge_logs(home, texts)
        for entry in home.memory.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            elif entry.name != ".lock":
                entry.unlink()
        sync_folder(home.memory)
    return covered


def purge_logs(home: Home, texts: Iterable[str]) -> None:
    """Take these texts out of the logs. An error's message may hold one, and so may the output of a task."""
    path = home.logs / "intelligence.log"
    phrases = {f" {' '.join(said)} " for text in texts if (said := words(text))}

    def holds_one(text: str) -> bool:
        said = f" {' '.join(words(text))} "
        return any(phrase in said for phrase in phrases)

    if phrases and path.is_file():
        lines = path.read_bytes().splitlines(keepends=True)
        write_file(path, b"".join(line for line in lines if not holds_one(_said(line))))
    if phrases:
        erase_outputs(home, holds_one)


def _said(line: bytes) -> str:
    text = line.decode(errors="replace")
    with suppress(ValueError, AttributeError):
        text = " ".join(str(value) for key, value in json.loads(text).items() if key not in _OUR_OWN_FIELDS)
    return text


def _contents(home: Home) -> tuple[Wipe, list[str]]:
    try:
        memory = load_memory(home)
    except NewerFormatError:
        raise
    except MegaBrainError:
        memory = Memory()
    profile = [value for value in astuple(memory.profile) if value is not None]
    parts = [
        [item.text for item in memory.items],
        [record.text for record in read_activity(home, Question)],
        [record.text for record in read_activity(home, Recalled)],
        [record.text for record in read_activity(home, Feedback)],
    ]
    names = [value for value in profile if isinstance(value, str)]
    return Wipe(len(profile), *map(len, parts)), [*names, *(text for part in parts for text in part)]
