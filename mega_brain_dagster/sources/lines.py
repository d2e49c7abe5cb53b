"""Lines of plain text: which line ends are only wraps, and which lines are a page's header or footer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import BRANCH, Join, Piece, ends_sentence, is_outline

_BULLET = re.compile(r"(?:[-*+–]\s|[•◦▪▫‣●○■□➢✓\uf0a7\uf0b7\uf0d8\uf0fc]|\d{1,2}[.)]\s)\s*")

_RULE = re.compile(r"[-=_*~ ]{3,}")
_WIDEST_WRAP = 200
_NARROWEST_WRAP = 40
_SHORTEST_PARAGRAPH = 200

Line = tuple[str, int | None, int | None]
"""Text, line number and page."""


def numbered(text: str) -> list[Line]:
    """Split a text into lines, each with its number."""
    return [(line, number, None) for number, line in enumerate(text.split("\n"), 1)]


def unwrap(lines: Sequence[Line]) -> Iterator[Piece]:
    """Yield a piece for each line that has text, with whether it goes on from the line before or follows a break."""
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


_EDGE = 6
_LONGEST_HEADER = 120
_SHORTEST_PAGE = 10
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_NUMBERED = re.compile(r"(.{0,60}?)(?<![\d.,:])(\d{1,4})(?: ?(?:/|of|de) ?\d{1,4})?")

Key = tuple[str, int]


def join_pages(pages: Sequence[Sequence[Line]], notes: Notes) -> list[Line]:
    """Return the lines of all pages, without those that recur at their top or bottom."""
    seen: Counter[Key] = Counter()
    for number, page in enumerate(pages):
        texts = [text for text, _, _ in page if text.strip()]
        seen.update({key for text in texts[:_EDGE] + texts[-_EDGE:] for key in _keys(text, number)})
    # Two in five, because left and right pages may differ.
    recurring = {key for key, count in seen.items() if count >= max(2, len(pages) * 0.4)}
    lines: list[Line] = []
    for number, page in enumerate(pages):
        top, bottom = _margin(page, number, recurring), _margin(page[::-1], number, recurring)
        # Pages that are alike throughout are content, not headers.
        if top + bottom >= len(page) > 1:
            top = bottom = 0
        end = max(top, len(page) - bottom)
        notes.leave_out("page headers", " ".join(text for text, _, _ in (*page[:top], *page[end:])))
        lines += page[top:end]
    return lines


def _keys(text: str, page: int) -> Iterator[Key]:
    """Yield what a header would share with those of other pages: its text, or all but a number that rises with them."""
    text = text.strip()
    if len(text) <= _LONGEST_HEADER and not text.endswith(":"):
        yield text, 0
        if not text.endswith("."):
            for number in _NUMBER.finditer(text):
                yield f"{text[: number.start()]}\n{text[number.end() :]}", int(number[0]) - page


def _margin(page: Sequence[Line], number: int, recurring: set[Key]) -> int:
    dropped = 0
    for position, (text, _, _) in enumerate(page):
        if text.strip():
            if dropped == _EDGE or recurring.isdisjoint(_keys(text, number)):
                return position
            dropped += 1
    return len(page)


def without_page_margins(lines: list[Line], notes: Notes) -> list[Line]:
    """Remove the page headers from text copied out of a PDF. Form feeds, numbers or a running title show its pages."""
    cuts = [index for index, (text, _, _) in enumerate(lines) if "\f" in text] or _page_numbers(lines)
    cuts = cuts or _running_title(lines)
    return join_pages([lines[start:end] for start, end in pairwise([0, *cuts, len(lines)])], notes) if cuts else lines


def _running_title(lines: Sequence[Line]) -> list[int]:
    """Return the positions of a line that follows nearly every blank one, a page apart."""
    tops = [index for index, (above, line) in enumerate(pairwise(lines), 1) if line[0] and not above[0].strip()]
    if not 3 <= len(tops) <= len(lines) / (2 * _SHORTEST_PAGE):
        return []
    [(title, count)] = Counter(lines[index][0] for index in tops).most_common(1)
    return [index for index in tops if lines[index][0] == title] if count >= 0.8 * len(tops) else []


def _page_numbers(lines: Sequence[Line]) -> list[int]:
    """Return the positions of the longest series of lines that count up, a page apart."""
    series: dict[tuple[str, int], list[int]] = defaultdict(list)
    for index, (raw, _, _) in enumerate(lines):
        if len(raw) < 80 and (text := raw.strip())[-1:].isdecimal() and (match := _NUMBERED.fullmatch(text)):
            prefix, number = match[1], int(match[2])
            earlier = series.get((prefix, number - 1))
            if earlier and index - earlier[-1] >= _SHORTEST_PAGE:
                earlier.append(index)
                series[prefix, number] = series.pop((prefix, number - 1))
            else:
                series.setdefault((prefix, number), [index])
    longest = max(series.values(), key=len, default=[])
    # "Speaker 1" to "Speaker 3" count up as well, but they come back.
    texts = {lines[index][0] for index in longest}
    return longest if len(longest) >= 3 and sum(line[0] in texts for line in lines) < 1.5 * len(longest) else []
