"""`insights/`: one JSON file for each reading task that a model has answered. It is the user's data.

A reading names the chunks that were read by hashes of their words, so it finds its source again after a rename or an
edit. The readings of private sources lie in `insights/private/`, which git ignores.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from mega_brain_dagster.core.database import Connection
from mega_brain_dagster.core.files import checksums, load_versioned, save_versioned, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import LAYERS, Layer
from mega_brain_dagster.core.text import digest

_FORMAT_VERSION = 1
_PRIVATE = "private"
_HOLDERS = """
    WITH wanted AS (
        SELECT number, ('0x' || unnest(string_split(marks, ' ')))::UBIGINT AS words_hash
        FROM (SELECT unnest(string_split($1, ',')) AS marks, unnest(range($2)) AS number)
    )
    SELECT number, source_key, sum(word_count)::BIGINT
    FROM (SELECT DISTINCT source_key, words_hash, word_count FROM {chunks} SEMI JOIN wanted USING (words_hash))
    JOIN wanted USING (words_hash) GROUP BY ALL ORDER BY ALL
"""


@dataclass(frozen=True, slots=True)
class Reading:
    """What a model made of one reading task."""

    task_id: str
    model: str
    date: str
    finished: bool
    """False while only a part of the reply could be read. The task is then still open."""
    path: str
    source_key: int
    layer: Layer
    about: str
    """What the task said of the source: its title, file and speakers. All four are as they were when it was read."""
    insights: Sequence[Any]
    """In the shape of a reply, with the source's own words as quotes."""
    first_word: int
    last_word: int
    """The words of the source that lie before the task's text, and before its end."""
    word_count: int
    """The words of its distinct chunks."""
    chunks: str
    """The mark of each distinct chunk that was read, with spaces between them."""
    seal: str = ""
    """What `checksum` was when the insights passed their checks."""

    @property
    def checksum(self) -> str:
        """Return a hash of the insights and of the text that they were made from."""
        return digest(json.dumps(self.insights, sort_keys=True), self.chunks)

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Reading":
        """Read the content of a file. Raises `TypeError` or `ValueError` if it is not that of a reading."""
        reading = cls(**stored)
        texts = (reading.task_id, reading.model, reading.date, reading.path, reading.about)
        counts = (reading.source_key, reading.first_word, reading.last_word, reading.word_count)
        is_typed = all(type(text) is str for text in texts) and all(type(count) is int for count in counts)
        is_marked = all(len(bytes.fromhex(mark)) == 8 for mark in reading.chunks.split(" "))
        if not (is_typed and is_marked and reading.layer in LAYERS and isinstance(reading.insights, list)):
            raise TypeError(reading.task_id)
        return reading


def chunk_mark(words_hash: int) -> str:
    """Return the mark by which a reading knows a chunk."""
    return f"{words_hash:016x}"


def private_folder(home: Home) -> Path:
    """Return the folder for what was made from private sources, after making sure that git ignores it."""
    write_file(home.insights / _PRIVATE / ".gitignore", "*\n")
    return home.insights / _PRIVATE


def stored_files(home: Home) -> dict[str, int]:
    """Return the checksum of each file in the store, by its path there."""
    return checksums(home.insights, home.insights.glob("**/[!.]*.json"))


def reading_files(home: Home, name: str = "[!.]*") -> list[Path]:
    """Return the file of each reading, or of the one with this task id."""
    return sorted([*home.insights.glob(f"{name}.json"), *home.insights.glob(f"{_PRIVATE}/{name}.json")])


def load_reading(file: Path) -> Reading | None:
    """Read one file. Returns None if it is damaged or gone, and refuses a newer format."""
    return load_versioned(file, _FORMAT_VERSION, Reading.of)


def load_readings(home: Home) -> dict[Path, Reading]:
    """Return the readings that are undamaged, by their files."""
    return {file: reading for file in reading_files(home) if (reading := load_reading(file))}


def save_reading(home: Home, reading: Reading) -> None:
    """Write a reading in place of that of the same task. The caller is `changing` the store."""
    file = (private_folder(home) if reading.layer == "L3" else home.insights) / f"{reading.task_id}.json"
    for earlier in reading_files(home, reading.task_id):
        if not load_reading(earlier):
            earlier.replace(earlier.with_suffix(".damaged"))
    save_versioned(file, _FORMAT_VERSION, asdict(reading), indent=2)
    for earlier in set(reading_files(home, reading.task_id)) - {file}:
        earlier.unlink()


@contextmanager
def changing(home: Home) -> Iterator[None]:
    """Hold the store's own lock, so that a reply never waits for a run."""
    with FileLock(home.root / ".insights.lock"):
        yield


class Match(NamedTuple):
    """A reading that applies to a source."""

    file: Path
    reading: Reading
    keeps_about: bool
    """Whether a claim may name the title and the speakers that it was read under."""


def match_readings(
    connection: Connection, chunks: str, readings: Mapping[Path, Reading], layers: Mapping[int, Layer]
) -> dict[int, list[Match]]:
    """Return the readings that apply to each source, by its key and the latest first.

    One applies to the file that was read, and to any source that has half of its words in unchanged chunks. But a claim
    may tell of any text that the model saw, so it passes to a less private source only if that has all of its text.
    `chunks` is the SQL for the evidence's chunks, and `layers` has the sources that count.
    """
    stored = sorted(readings.items(), key=lambda pair: (pair[1].date, pair[1].task_id), reverse=True)
    # For each reading, whether each source that holds it has all of its text.
    holders = [{reading.source_key: True} if reading.source_key in layers else {} for _, reading in stored]
    marks = [",".join(reading.chunks for _, reading in stored), len(stored)]
    for at, key, words in connection.execute(_HOLDERS.format(chunks=chunks), marks).fetchall() if stored else ():
        if key in layers and 2 * words >= stored[at][1].word_count:
            holders[at].setdefault(key, words >= stored[at][1].word_count)
    matches: defaultdict[int, list[Match]] = defaultdict(list)
    for (file, reading), held in zip(stored, holders, strict=True):
        was_private = reading.layer == "L3" or (file.parent.name == _PRIVATE and not any(held.values()))
        now = layers.get(reading.source_key) or max([reading.layer, *(layers[key] for key in held)])
        for key, is_whole in held.items():
            if (is_as_private := layers[key] >= ("L3" if was_private else now)) or is_whole:
                matches[key].append(Match(file, reading, is_as_private))
    return dict(sorted(matches.items()))
