"""The text of a PDF page, column by column. PDFium gives it as it was drawn, and some programs draw row by row."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2

_LINE = re.compile(r"[^\r\n\ufffe\x02]++[\ufffe\x02]?")
_WORD = re.compile(r"\S+")
_BREAK_MARKS = ("\ufffe", "\x02")
_FEWEST_LINES = 3
_SLACK = 3
"""Points by which the lines of a column may differ in their start."""


class _Cell(NamedTuple):
    """A part of a line, with a wide gap on either side."""

    text: str
    left: float
    right: float


def in_reading_order(page: pypdfium2.PdfTextPage) -> str:
    text: str = page.get_text_range()
    # Positions in the text are those of the page's characters only if the two are as long.
    if len(text) != page.count_chars():
        return text
    lines = [cells for line in _LINE.finditer(text) if (cells := list(_cells(page, line)))]
    starts = _column_starts(lines)
    if not starts:
        return text
    ordered: list[str] = []
    columns: list[list[_Cell]] = [[] for _ in range(len(starts) + 1)]
    for line in [*lines, None]:
        if line and not any(cell.left < start < cell.right for cell in line for start in starts):
            for cell in line:
                columns[bisect_right(starts, cell.left)].append(cell)
            continue
        # A line across the columns, such as a heading, ends those above it.
        if min(map(len, columns)) >= _FEWEST_LINES and not _are_prose(columns):
            return text
        ordered += [_hyphenated(cell.text) for column in columns for cell in column]
        ordered += [" ".join(cell.text for cell in line)] if line else []
        columns = [[] for _ in columns]
    return "".join(line if line.endswith(_BREAK_MARKS) else f"{line}\n" for line in ordered)


def _cells(page: pypdfium2.PdfTextPage, line: re.Match[str]) -> Iterator[_Cell]:
    words: list[str] = []
    left = right = 0.0
    for word in _WORD.finditer(line.string, *line.span()):
        start, bottom, _, top = page.get_charbox(word.start(), loose=True)
        if words and start - right > top - bottom:
            yield _Cell(" ".join(words), left, right)
            words = []
        left = left if words else start
        right = page.get_charbox(word.end() - 1, loose=True)[2]
        words.append(word[0])
    if words:
        yield _Cell(" ".join(words), left, right)


def _column_starts(lines: Sequence[Sequence[_Cell]]) -> list[float]:
    """The places at which many lines go on after a gap, if what stands between them is running text."""
    lefts = Counter(round(cell.left) for line in lines for cell in line[1:])
    starts: list[float] = []
    for left in sorted(lefts):
        count = sum(lefts[left + step] for step in range(_SLACK))
        if count >= max(_FEWEST_LINES, len(lines) / 4) and (not starts or left > starts[-1] + 10 * _SLACK):
            starts.append(left - 1)
    full = [line for line in lines if len(line) == len(starts) + 1]
    return starts if starts and len(full) >= _FEWEST_LINES and _are_prose(list(zip(*full, strict=True))) else []


def _are_prose(columns: Sequence[Sequence[_Cell]]) -> bool:
    """Unlike those of a table, the columns are about as wide, and their sentences run from line to line."""
    widths = [median(cell.right - cell.left for cell in column) for column in columns]
    runs_on = (sum(below.text[0].islower() for _, below in pairwise(column)) >= len(column) / 4 for column in columns)
    wordy = (median(cell.text.count(" ") for cell in column) >= 2 for column in columns)
    return min(widths) > 0.6 * max(widths) and all(runs_on) and all(wordy)


def _hyphenated(line: str) -> str:
    """With the mark that PDFium gives a hyphen at a line's end."""
    return line[:-1] + _BREAK_MARKS[0] if line.endswith("-") and line[-2:-1].isalpha() else line
