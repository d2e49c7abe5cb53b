"""`insights/`: one JSON file for each reading task that a model has answered. It is the user's data.

A reading names the chunks that were read by hashes of their words, so it finds its source again after a rename or an
edit. The readings of private sources lie in `insights/private/`, which git ignores.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from mega_brain_dagster.core.database import Connection
from mega_brain_dagster.core.files import checksums, load_versioned, save_versioned, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import LAYERS, Layer

_FORMAT_VERSION = 1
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
    write_file(home.insights / "private" / ".gitignore", "*\n")
    return home.insights / "private"


def stored_files(home: Home) -> dict[str, int]:
    """Return the checksum of each file in the store, by its path there."""
    return checksums(home.insights, home.insights.glob("**/[!.]*.json"))


def reading_files(home: Home, name: str = "[!.]*") -> list[Path]:
    """Return the file of each reading, or of the one with this task id."""
    return sorted([*home.insights.glob(f"{name}.json"), *home.insights.glob(f"private/{name}.json")])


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


def holders(
    connection: Connection, chunks: str, readings: Sequence[Reading], layers: Mapping[int, Layer]
) -> list[dict[int, bool]]:
    """Return the keys of the sources that hold each reading's text, each with whether it holds all of that.

    A source holds it if it is the file that was read, or has half of its words in unchanged chunks. `chunks` is the
    SQL for the evidence's chunks, and `layers` has the sources that count.
    """
    found: list[dict[int, bool]] = [{r.source_key: True} if r.source_key in layers else {} for r in readings]
    marks = [",".join(reading.chunks for reading in readings), len(readings)]
    for at, key, words in connection.execute(_HOLDERS.format(chunks=chunks), marks).fetchall() if readings else ():
        if key in layers and 2 * words >= readings[at].word_count:
            found[at].setdefault(key, words >= readings[at].word_count)
    return found


def readings_by_source(
    readings: Sequence[Reading], held: Iterable[Mapping[int, bool]], layers: Mapping[int, Layer]
) -> dict[int, list[tuple[Reading, bool]]]:
    """Return the readings that apply to each source, the latest first, each with whether its `about` may be used.

    A claim may tell of any text that the model saw. So a reading passes from a more private source to a less private
    one only if that has all of its text, and then without the title and the speakers that it was read under.
    """
    found: defaultdict[int, list[tuple[Reading, bool]]] = defaultdict(list)
    for reading, keys in sorted(zip(readings, held, strict=True), key=lambda pair: (pair[0].date, pair[0].task_id)):
        origin = layers.get(reading.source_key) or max([reading.layer, *map(layers.__getitem__, keys)])
        for key, is_whole in keys.items():
            if (is_open := origin <= layers[key] and (reading.layer != "L3" or layers[key] == "L3")) or is_whole:
                found[key].insert(0, (reading, is_open))
    return found
