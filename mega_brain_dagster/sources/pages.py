"""Page headers, footers and numbers: repeated on every page, and no part of what is said."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mega_brain_dagster.sources.lines import Line
from mega_brain_dagster.sources.notes import Notes

_EDGE = 6
_LONGEST_HEADER = 120
_SHORTEST_PAGE = 10
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_NUMBERED = re.compile(r"(.{0,60}?)(?<![\d.,:])(\d{1,4})(?: ?(?:/|of|de) ?\d{1,4})?")

Key = tuple[str, int]


def join_pages(pages: Sequence[Sequence[Line]], notes: Notes) -> list[Line]:
    """The lines of all pages, without those that recur at their top or bottom."""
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
    """What a header has in common from page to page: its text, but for a number that rises with the pages."""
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
    """Text that was copied out of a PDF still has its pages, shown by form feeds, numbers or a running title."""
    cuts = [index for index, (text, _, _) in enumerate(lines) if "\f" in text] or _page_numbers(lines)
    cuts = cuts or _running_title(lines)
    return join_pages([lines[start:end] for start, end in pairwise([0, *cuts, len(lines)])], notes) if cuts else lines


def _running_title(lines: Sequence[Line]) -> list[int]:
    """The positions of a line that follows nearly every blank one, a page apart."""
    tops = [index for index, (above, line) in enumerate(pairwise(lines), 1) if line[0] and not above[0].strip()]
    if not 3 <= len(tops) <= len(lines) / (2 * _SHORTEST_PAGE):
        return []
    [(title, count)] = Counter(lines[index][0] for index in tops).most_common(1)
    return [index for index in tops if lines[index][0] == title] if count >= 0.8 * len(tops) else []


def _page_numbers(lines: Sequence[Line]) -> list[int]:
    """The positions of the longest series of lines that count up, a page apart."""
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
