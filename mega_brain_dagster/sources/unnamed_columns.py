"""Rows with no header, or with keys that mean nothing to us: the values tell the speaker, the time and the text."""

from collections.abc import Sequence
from itertools import pairwise

from mega_brain_dagster.sources.labels import LONGEST_LABEL, Likeness, read_label
from mega_brain_dagster.sources.pieces import ends_sentence
from mega_brain_dagster.sources.rows import Row
from mega_brain_dagster.sources.times import parse_instant, parse_seconds


def conversation_rows(table: Sequence[Sequence[object]], lines: Sequence[int | None]) -> list[Row]:
    """The rows with their fields named, if they are alike, and a few people take turns at sentences in them."""
    if len(table) < 3 or len({len(cells) for cells in table}) > 1:
        return []
    columns = list(zip(*table, strict=True))
    worded = [[str(cell) for cell in column] for column in columns if all(isinstance(cell, str) for cell in column)]
    texts = max(worded, key=lambda column: sum(cell.count(" ") for cell in column), default=[])
    speakers = next((column for column in worded if column is not texts and _take_turns(column)), None)
    if not speakers or sum(ends_sentence(text) or text.count(" ") > 5 for text in texts) <= len(texts) / 2:
        return []
    times = [column for column in columns if _rise(column)]
    return [
        Row(
            text,
            {"speaker": name, **{key: column[at] for key, column in zip(("start", "end"), times, strict=False)}},
            line,
        )
        for at, (text, name, line) in enumerate(zip(texts, speakers, lines, strict=True))
    ]


def _take_turns(names: Sequence[str]) -> bool:
    if not 1 < len(set(names)) <= (len(names) + 1) / 2:
        return False
    shaped = sum(read_label(name[:LONGEST_LABEL]).likeness >= Likeness.NAME_SHAPED for name in names)
    return shaped >= 0.7 * len(names) and sum(one != other for one, other in pairwise(names)) >= len(set(names))


def _rise(column: Sequence[object]) -> bool:
    """Whether these are times, and not the rows' numbers."""
    times = [time for cell in column if (time := parse_instant(cell) or parse_seconds(cell)) is not None]
    steps = {later - earlier for earlier, later in pairwise(times)}
    return len(times) == len(column) and min(steps) >= 0 and not steps <= {0, 1}
