"""PDF with a text layer, through PDFium, column by column and without page headers."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.sources.limits import MOST_PAGES, Unreadable
from mega_brain_dagster.sources.lines import join_pages, unwrap
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import clean, make_chunks
from mega_brain_dagster.sources.turns import find_turns

# PDFium joins a line that ends in a hyphen to the next, and leaves this mark in place of the hyphen.
_BROKEN_WORD = re.compile(r"(?<!\w)(\w*+)[\ufffe\x02](\w*+)")
_COMPOUND = re.compile(r"(?<!\w)(\w++)-(?=(\w++))")
_WORD = re.compile(r"\w+")
# Parts of compounds that are hardly ever a syllable of one word.
_COMPOUND_PARTS = re.compile(
    r"(?:self|well|cross|half|full|high|long|short|best|world|follow|decision|vice|pós|pré|recém|bem|além|\d+)"
    r"-(?!(?:ish|less|ness|ing|ers?|est|ly|ed|en(?:ed|ing)?|ways?|light\w*|[dmv]i[oa]s?)$).*"
    r"|.*-(?:based|driven|facing|focused|friendly|oriented|related|owned|level|feira|chave|lhes?)"
)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)


def read(data: bytes, notes: Notes) -> list[Source]:
    """Return the one source in a PDF."""
    texts = _page_texts(data)
    empty = [number for number, text in enumerate(texts, 1) if not text.strip()]
    if len(empty) == len(texts):
        raise Unreadable(
            "The PDF has no text layer, so it is probably a scan. Run OCR on it, with OCRmyPDF for example."
        )
    pages = [
        [(clean(line), None, number) for line in text.splitlines()] for number, text in enumerate(_mend_words(texts), 1)
    ]
    chunks = make_chunks(find_turns(unwrap(join_pages(pages, notes)), notes))
    warning = f"No text was found on {count_of(len(empty), 'page')} of {len(texts)}. If they are scans, run OCR."
    return [notes.onto(Source(chunks, "pdf", warnings=(warning,) if empty else ()))]


def _page_texts(data: bytes) -> list[str]:
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MOST_PAGES:
                raise Unreadable(f"The PDF is over the limit of {MOST_PAGES:,} pages. Split it.")
            texts = []
            for page in document:
                texts.append(_in_reading_order(page.get_textpage()).translate(_LIGATURES))
                page.close()
            return texts
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("The PDF is encrypted. Save a copy without the password.") from None
        raise Unreadable("The PDF is broken, or is no PDF. Export or download it again.") from None


def _mend_words(texts: list[str]) -> list[str]:
    """Rejoin words that a line's end broke. A compound keeps its hyphen, by the document's own spelling first."""
    whole = _BROKEN_WORD.sub(" ", "\n".join(texts).lower())
    compounds, words = set(_COMPOUND.findall(whole)), set(_WORD.findall(whole))

    def mend(match: re.Match[str]) -> str:
        left, right = match.groups()
        stays = not right[:1].islower() or (left.lower(), right) in compounds
        if not stays and left.lower() + right not in words:
            before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
            stays = "-" in (before, after) or bool(_COMPOUND_PARTS.fullmatch(f"{left.lower()}-{right}"))
        return f"{left}-{right}" if stays else left + right

    return [_BROKEN_WORD.sub(mend, text) for text in texts]


_LINE = re.compile(r"[^\r\n\ufffe\x02]++[\ufffe\x02]?")
_TOKEN = re.compile(r"\S+")
_BREAK_MARKS = ("\ufffe", "\x02")
_FEWEST_LINES = 3
_SLACK = 3
"""Points by which the lines of a column may differ in their start."""


class _Cell(NamedTuple):
    """A part of a line, with a wide gap on either side."""

    text: str
    left: float
    right: float


def _in_reading_order(page: pypdfium2.PdfTextPage) -> str:
    """Return a page's text column by column. PDFium gives it as it was drawn, which may be row by row."""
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
    for word in _TOKEN.finditer(line.string, *line.span()):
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
    """Return the places at which many lines go on after a gap, if what stands between them is running text."""
    lefts = Counter(round(cell.left) for line in lines for cell in line[1:])
    starts: list[float] = []
    for left in sorted(lefts):
        count = sum(lefts[left + step] for step in range(_SLACK))
        if count >= max(_FEWEST_LINES, len(lines) / 4) and (not starts or left > starts[-1] + 10 * _SLACK):
            starts.append(left - 1)
    full = [line for line in lines if len(line) == len(starts) + 1]
    return starts if starts and len(full) >= _FEWEST_LINES and _are_prose(list(zip(*full, strict=True))) else []


def _are_prose(columns: Sequence[Sequence[_Cell]]) -> bool:
    """Tell columns of prose from a table's: they are about as wide, and their sentences run from line to line."""
    widths = [median(cell.right - cell.left for cell in column) for column in columns]
    runs_on = (sum(below.text[0].islower() for _, below in pairwise(column)) >= len(column) / 4 for column in columns)
    wordy = (median(cell.text.count(" ") for cell in column) >= 2 for column in columns)
    return min(widths) > 0.6 * max(widths) and all(runs_on) and all(wordy)


def _hyphenated(line: str) -> str:
    """Replace a hyphen at the line's end with the mark that PDFium gives one."""
    return line[:-1] + _BREAK_MARKS[0] if line.endswith("-") and line[-2:-1].isalpha() else line
