"""A three-way merge of a document's body, in which the common ancestor is known only by the hashes of its lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from mega_brain_dagster.documents.fingerprint import line_hash
from mega_brain_dagster.documents.markdown import bare_credit

_STRUCTURE = re.compile(r"#|\W*$")
_OPENING = re.compile(r"(?:> |- )+")

_Key = tuple[str, int]
"""A line's hash, and how many lines before it have the same."""


class Line(NamedTuple):
    """A line that says something, with the empty ones above it."""

    gap: str
    text: str
    hash: str

    @property
    def opens_block(self) -> bool:
        return any(not line.strip() for line in self.gap.splitlines())


class _Edit(NamedTuple):
    """Lines that a person wrote, below the first `place` generated ones."""

    place: int
    lines: list[Line]
    replaces: bool


def split_lines(text: str) -> list[Line]:
    lines, gap = [], ""
    for line in text.split("\n"):
        if line.strip() in ("", ">"):
            gap += line + "\n"
        else:
            lines.append(Line(gap, line, line_hash(line)))
            gap = ""
    return lines


def join_lines(lines: Iterable[Line]) -> str:
    return "".join(f"{line.gap}{line.text}\n" for line in lines).lstrip("\n")


def merge_lines(base: Sequence[str], found: Sequence[Line], new: Sequence[Line]) -> list[Line]:
    """`new`, with the lines that a person added to, changed in or deleted from `base` on the way to `found`."""
    base_keys = _keys(base)
    places = {key: index for index, key in enumerate(_keys(line.hash for line in new))}
    withdrawn = set(base) - {line.hash for line in new}
    # A generated line that was moved or copied is still ours, and goes when we no longer write it.
    # A second heading or rule says nothing of a source, though, and may well be the person's own.
    surplus = Counter(line.hash for line in found) - Counter(base)
    stale = withdrawn - {line.hash for line in found if surplus[line.hash] and _STRUCTURE.match(line.text)}
    deleted: set[int | None] = set()
    gaps: dict[int | None, str] = {}
    added: dict[int, list[Line]] = defaultdict(list)
    matcher = SequenceMatcher(None, base, [line.hash for line in found], autojunk=False)
    for verb, start, end, first, last in matcher.get_opcodes():
        if verb == "equal":
            continue
        deleted.update(places.get(key) for key in base_keys[start:end])
        replaced = withdrawn.intersection(base[start:end])
        lines = [_addition(line, replaced) for line in _without(found[first:last], stale)]
        if replaced and lines and lines[-1] == found[last - 1] and lines[-1].text.startswith(">"):
            lines += _citation(found[last:], withdrawn)
        if lines:
            edit = _Edit(end, lines, replaces=start < end)
            place, exact = _place(edit, base_keys, places, new)
            added[place] += lines if exact else [_apart(lines[0]), *lines[1:]]
            if exact and end and last < len(found) and places.get(base_keys[end]) == place:
                gaps[place] = found[last].gap
            elif not place:
                gaps[place] = "\n"
    return list(_weave(new, added, deleted, gaps))


def _keys(hashes: Iterable[str]) -> list[_Key]:
    seen: Counter[str] = Counter()
    keys = []
    for hashed in hashes:
        keys.append((hashed, seen[hashed]))
        seen[hashed] += 1
    return keys


def _without(lines: Iterable[Line], stale: set[str]) -> Iterator[Line]:
    apart = False
    for line in lines:
        if line.hash in stale:
            apart |= line.opens_block
        else:
            yield _apart(line) if apart else line
            apart = False


def _addition(line: Line, withdrawn: set[str]) -> Line:
    """Of a withdrawn line to which words were added at one end, these words alone."""
    text = line.text
    opening = _OPENING.match(text)
    margin = opening[0] if opening else ""
    for cut in range(len(margin) + 1, len(text)) if withdrawn else ():
        if line_hash(text[:cut]) in withdrawn:
            return line._replace(text=text[cut:].strip(), gap="\n")
        if line_hash(margin + text[cut:]) in withdrawn or line_hash(text[cut:]) in withdrawn:
            return line._replace(text=text[:cut].rstrip(), gap="\n")
    return line


def _citation(below: Sequence[Line], withdrawn: set[str]) -> list[Line]:
    """A reworded quote outlives ours. It keeps its citation, so that the verbatim check goes on naming it."""
    for line in takewhile(lambda line: not line.opens_block, below):
        if line.hash in withdrawn and (credit := bare_credit(line.text)):
            return [line._replace(text=credit)]
    return []


def _apart(line: Line) -> Line:
    return line if line.opens_block else line._replace(gap="\n")


def _place(edit: _Edit, base: Sequence[_Key], places: dict[_Key, int], new: Sequence[Line]) -> tuple[int, bool]:
    """How many lines of `new` go above an edit, and whether it keeps the neighbour that it had."""
    if edit.place == len(base) and not edit.replaces:
        return len(new), False
    if not edit.place:
        return 0, True
    above = next((index for index in reversed(range(edit.place)) if base[index] in places), None)
    if above is None:
        # All above it is new, as the title is after a rename, so it goes by the nearest line below.
        return next((places[key] for key in base[edit.place :] if key in places), 0), False
    place = places[base[above]] + 1
    exact = above == edit.place - 1
    if not exact and edit.place < len(base) and not edit.lines[0].opens_block and base[edit.place] in places:
        below = places[base[edit.place]]
        if not new[below].opens_block:
            return below, True
    if not exact or (edit.lines[0].opens_block and not edit.replaces):
        # A paragraph must not land inside a table, a list or a quote.
        while 0 < place < len(new) and not new[place].opens_block:
            place += 1
    return place, exact


def _weave(
    new: Sequence[Line], added: dict[int, list[Line]], deleted: set[int | None], gaps: dict[int | None, str]
) -> Iterator[Line]:
    apart = False
    for index in range(len(new) + 1):
        for line in added.get(index, ()):
            yield line
            apart = False
        if index == len(new):
            return
        line = new[index]._replace(gap=gaps.get(index, new[index].gap))
        if index in deleted:
            apart |= line.opens_block
        else:
            yield _apart(line) if apart else line
            apart = False
