"""Plain lines to pieces: which line ends are only wraps, and which are real breaks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from mega_brain_dagster.sources.pieces import BRANCH, Join, Piece, ends_sentence, is_outline

_BULLET = re.compile(r"(?:[-*+–]\s|[•◦▪▫‣●○■□➢✓\uf0a7\uf0b7\uf0d8\uf0fc]|\d{1,2}[.)]\s)\s*")

_RULE = re.compile(r"[-=_*~ ]{3,}")
_WIDEST_WRAP = 200
_NARROWEST_WRAP = 40
_SHORTEST_PARAGRAPH = 200

Line = tuple[str, int | None, int | None]
"""Text, line number and page."""


def numbered(text: str) -> list[Line]:
    return [(line, number, None) for number, line in enumerate(text.split("\n"), 1)]


def unwrap(lines: Sequence[Line]) -> Iterator[Piece]:
    """One piece for each line that has text."""
    width = _wrap_width(text for text, _, _ in lines)
    outlined = _outlined(lines)
    before, blank, held, in_list = "", False, 0, False
    for index, (raw, number, page) in enumerate(lines):
        text = (BRANCH.sub("", raw, 1) if index in outlined else raw).strip()
        if not text or _RULE.fullmatch(text):
            blank = True
            continue
        bullet = _BULLET.match(text)
        # A wrapped line can start with a dash or a number too.
        if bullet and not (blank or in_list or text[0] not in "-–0123456789" or _may_list(before, width)):
            bullet = None
        if bullet:
            join = Join.PARAGRAPH if blank and not in_list and not before.endswith(":") else Join.ITEM
        else:
            join = Join.LINE if index in outlined and not blank and before else _join(before, text, blank, width, held)
        yield Piece(text[bullet.end() :] if bullet else text, join, number, page=page)
        held = len(text) if join == Join.PARAGRAPH else held + len(text)
        in_list = bool(bullet) or (in_list and join == Join.SPACE)
        before, blank = text, False


def _outlined(lines: Sequence[Line]) -> set[int]:
    """Return the positions of the lines that belong to a tree or a mind map."""
    outlined: set[int] = set()
    for _, group in groupby(range(len(lines)), key=lambda index: bool(lines[index][0].strip())):
        block = list(group)
        if is_outline([lines[index][0] for index in block]):
            outlined.update(block)
    return outlined


def _may_list(before: str, width: int) -> bool:
    return len(before) < max(60, width * 0.8) or before.endswith((".", ":", ";", "?", "!"))


def _wrap_width(lines: Iterable[str]) -> int:
    lengths = sorted(len(line) for line in lines if line) or [0]
    return max(_NARROWEST_WRAP, lengths[len(lengths) * 4 // 5])


def _join(before: str, text: str, blank: bool, width: int, held: int) -> Join:
    if not before:
        return Join.PARAGRAPH
    ended = ends_sentence(before) or before[-1] == ":"
    goes_on = text[0].islower() and not ended
    if blank:
        # A page break, or double spacing, leaves a blank line in the middle of a sentence.
        return Join.SPACE if goes_on and len(before) > width * 0.6 else Join.PARAGRAPH
    if goes_on:
        return Join.SPACE
    # A line that stops although the next word had room was ended on purpose.
    room = width - len(before) - len(text[:40].partition(" ")[0])
    if ended and (room > width * 0.15 or len(before) > _WIDEST_WRAP):
        return Join.PARAGRAPH if held >= _SHORTEST_PARAGRAPH and before[-1] != ":" else Join.LINE
    last = before[-4:].rpartition(" ")[2]
    dangles = before[-1] == "," or (len(last) < 4 and last.isalpha() and last.islower())
    runs_on = dangles or (width == _NARROWEST_WRAP and " " in before and not before.istitle())
    return Join.LINE if room > width * 0.5 and not runs_on else Join.SPACE
