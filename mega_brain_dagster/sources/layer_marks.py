"""Layer marks, however they are typed. A private mark counts anywhere, and one that is in doubt counts as private.

The readers take the well-formed ones: front matter, and the fields of JSON and tables. This module finds the rest.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import OSA

from mega_brain_dagster.core.records import Layer, Source
from mega_brain_dagster.core.text import fold, words

HELD_BACK = "the source is private (L3)"
"""Stands in each warning about a mark that is in doubt."""

_PRIVATE = (
    *("private", "privado", "privada", "privados", "privadas", "privativo"),
    *("confidential", "confidencial", "confidenciais", "sigiloso", "sigilosa", "sigilosos"),
)
# These mean private only as the value of a mark: a folder may well be on personal finance.
_ALSO_PRIVATE = frozenset(
    {"l3", "secret", "secreto", "secreta", "restricted", "restrito", "restrita", "personal", "pessoal", "particular"}
)
_NAMES: dict[str, Layer] = {
    **dict.fromkeys(("l1", "1", "public", "publico", "publica"), "L1"),
    **dict.fromkeys(("l2", "2", "team", "equipe", "equipa", "time"), "L2"),
    **dict.fromkeys(("l3", "3", "private", "privado", "privada"), "L3"),
}
# Words that are one slip away from those above, and are no slip.
_OTHER_WORDS = frozenset(
    {"primate", "provado", "provada", "provados", "provadas", "primado", "later", "player", "lawyer", "chamada"}
)
LAYER_KEYS = ("layer", "camada")
_OTHER_KEYS = frozenset(
    {"visibility", "visibilidade", "access", "acesso", "privacy", "privacidade", "classification", "classificacao"}
    | {"confidentiality", "confidencialidade", "sensitivity", "sigilo", "level", "nivel", "tags", "tag", "status"}
)
_YES = frozenset({"true", "yes", "sim", "1", "y", "s", "x"})

_TOP_LINES, _HEAD_LINES, _HEAD_CHARACTERS, _LONGEST_LINE = 5, 40, 20_000, 300
_AROUND = 80
_MOST_VALUE_WORDS = 3
_WORD = re.compile(r"[^\W_]")
_KEY = re.compile("layer|camada")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]|</?[a-z][^<>\n]{0,80}>")
_DASHES = re.compile("[\u2010-\u2015\u2212]")
# A key, what joins it to its value, and the rest of the line. Any signs may stand around each.
_LINE = re.compile(r"[\W_]*+(?:(?:note|webvtt)[\W_]++)?([a-z]++)([\W_]*+)(.*)")
_INSIDE = re.compile(r"(?<![a-z])(?:layer|camada)[ \"'“”‘’*_`\\]{0,6}(?:[:=]++|/)[^\w\n]{0,8}+(\w++)(?! ?\w)")
_FIELD = re.compile(r'"(?:layer|camada)"\s*:\s*(?:"\w*"|\d)', re.IGNORECASE)


class _Mark(NamedTuple):
    layer: Layer | None
    """None where it is not understood."""
    at_top: bool = False
    """Whether it stands alone on one of the first lines."""


def layer_named(name: str) -> Layer | None:
    return _NAMES.get("".join(words(name)))


@lru_cache(maxsize=4096)
def is_private_word(word: str) -> bool:
    """Whether a folded word says private, in English or Portuguese, but for one typing slip."""
    return _is_one_of(word, _PRIVATE)


def with_marks(sources: Sequence[Source], text: str, side_text: str = "") -> list[Source]:
    """The sources of a file, with the layer of any mark that their reader did not take.

    `text` is all that the file holds, and `side_text` that of its `.info.json`.
    """
    if len(sources) > 1 and any(s.layer == "L3" for s in sources) and not any(s.warnings for s in sources):
        text = _FIELD.sub("", text)  # Each source has the layer of its own fields.
    marks = [*_marks(text), *(mark for mark in _marks(side_text) if mark.layer == "L3")]
    was_read = any(source.layer for source in sources)
    return [_marked(source, [*marks, *_in_speech(source)], was_read=was_read) for source in sources]


def looks_private(text: str) -> bool:
    """For a file that gave no source. Its layout is unknown, so a mark's two words may stand apart, as in a table."""
    if any(mark.layer in ("L3", None) for mark in _marks(text)):
        return True
    head = _plain(text[:_HEAD_CHARACTERS])
    return bool(_KEY.search(head)) and any(word == "l3" or is_private_word(word) for word in words(head))


def _marked(source: Source, marks: Sequence[_Mark], *, was_read: bool) -> Source:
    if source.layer == "L3" or not marks:
        return source
    if any(mark.layer == "L3" for mark in marks):
        return replace(source, layer="L3")
    # A field that was read, or a clear mark before all others, outweighs a later line that only looks like one.
    if was_read or (marks[0].at_top and marks[0].layer):
        clear = [mark.layer for mark in marks if mark.at_top]
        return replace(source, layer=max(filter(None, [source.layer, *clear]), default=None))
    warning = (
        f"A line near its start looks like a layer mark, but is not understood, so {HELD_BACK}. "
        "Make `layer: public`, `layer: team` or `layer: private` its first line."
    )
    return replace(source, layer="L3", warnings=(*source.warnings, warning))


def _in_speech(source: Source) -> Iterator[_Mark]:
    """A private mark as a first message or caption, whose line in the file begins with a time or a name."""
    opening = "\n".join(chunk.text[:_LONGEST_LINE] for chunk in source.chunks[:_TOP_LINES])
    if _KEY.search(opening.lower()):
        yield from (mark for mark in _marks(opening) if mark.layer == "L3")


def _marks(text: str) -> Iterator[_Mark]:
    plain = (_plain(line) for line in text[:_HEAD_CHARACTERS].splitlines())
    lines = list(islice((line for line in plain if "```" in line or _WORD.search(line)), _HEAD_LINES + 1))
    head = lines[:_HEAD_LINES]
    for number, line in enumerate(head):
        top = number < _TOP_LINES and not any("```" in above for above in head[:number])
        following = lines[number + 1] if number + 1 < len(lines) else ""
        if len(line) <= _LONGEST_LINE and (mark := _on_line(line, following, at_top=top)):
            yield mark
        elif _inside(line):
            yield _Mark("L3")
    for key in _KEY.finditer(lowered := text.lower()):
        before, after = lowered[max(key.start() - _AROUND, 0) : key.start()], lowered[key.start() : key.end() + _AROUND]
        line = _plain(before.rpartition("\n")[2] + after.partition("\n")[0])
        if _inside(line) or _is_private_line(line):
            yield _Mark("L3")
            return


def _on_line(line: str, following: str, *, at_top: bool) -> _Mark | None:
    """The mark that a line near the start is, if any. `following` is the next line, which may hold its value."""
    if not (found := _LINE.fullmatch(line)):
        return None
    key, joint, value = found[1], found[2], words(found[3])
    assigns = any(sign in joint for sign in (":", "=", " -"))
    if is_private_word(key):
        # "Confidential" alone, as on a company's every page, keeps a text from outsiders and not from the team.
        banner = at_top and not value and key.startswith("pri") and not line.endswith(".")
        return _Mark("L3") if banner or (assigns and len(value) == 1 and value[0] in _YES) else None
    if key in _OTHER_KEYS:
        short = assigns and len(value) <= (_MOST_VALUE_WORDS if key.startswith("tag") else 1)
        return _Mark("L3") if short and any(map(is_private_word, value)) else None
    if not _is_one_of(key, LAYER_KEYS):
        return None
    if not value and len(words(following)) == 1:
        value = words(following)
    if value and _says_private(value[0]) and (assigns or len(value) == 1):
        return _Mark("L3")
    if key not in LAYER_KEYS:
        return None
    layer, short = _NAMES.get("".join(value)), len(value) <= _MOST_VALUE_WORDS
    if layer and not assigns and value[0].isdecimal():
        # "Layer 2" is a heading in a text on networks.
        return _Mark(None) if layer == "L3" and at_top and not line.startswith("#") else None
    if layer:
        # A JSON field that no reader took belongs to something else than the file.
        return _Mark(layer, at_top and not line.startswith(('"', "{")))
    is_doubtful = (assigns and short) or ((assigns or short) and any(map(is_private_word, value)))
    return _Mark(None) if is_doubtful else None


def _is_private_line(line: str) -> bool:
    """Whether a line, or all that follows a speaker's name on it, is a private mark without its colon."""
    found = words(line.rpartition(": ")[2])
    return len(found) == 2 and found[0] in LAYER_KEYS and is_private_word(found[1])


def _inside(line: str) -> bool:
    """Whether a private mark stands within a line: in a title, a comment, or a field of broken JSON."""
    return any(_says_private(value) for value in _INSIDE.findall(line))


def _says_private(word: str) -> bool:
    return word in _ALSO_PRIVATE or is_private_word(word)


def _is_one_of(word: str, known: Sequence[str]) -> bool:
    return word not in _OTHER_WORDS and any(OSA.distance(word, each, score_cutoff=1) <= 1 for each in known)


def _plain(text: str) -> str:
    """Folded line by line, without tags, entities or invisible characters, and with plain dashes."""
    text = _DASHES.sub("-", _INVISIBLE.sub("", html.unescape(text)))
    return "\n".join(map(fold, text.splitlines()))
