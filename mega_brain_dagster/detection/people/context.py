"""What the words around a possible name say about it. All offsets are in the folded text."""

import re

from mega_brain_dagster.detection.people.cues import Cues

_REACH = 28
_AFTER = re.compile(r"(,?) ([a-z][a-z']{0,16})(?: ([a-z']{1,16}))?")
_PART_OF_CODE = re.compile(r"[./_@][a-z]|[(=_+#]|'[^s]|'s[a-z]| v?\d+\.\d")
_LABEL_END = re.compile(r"(?:\*\*)?:|\s?\(\d+:\d")
_LINE_END = re.compile(r",?$", re.MULTILINE)
_SIGNS_AFTER = (
    (re.compile(r", \d\d(?:[,.]| anos| \()"), 4),  # an age
    (re.compile(r'"? ?<[\w.]{1,40}@'), 4),  # an e-mail address
    (re.compile(r" ?'s\b"), 1),
    (re.compile(r",? \d"), -2),  # a date or a model number
)
_SENTENCE_ENDS = frozenset('.!?\n:"*|#>-')

_LABEL = 3
_ADDRESS = 2
_CODE = -6


def context_points(folded: str, start: int, end: int, cues: Cues) -> int:
    """Above 0 where people are named like this, below 0 where things are."""
    if (start and folded[start - 1] in "/_#=`") or _PART_OF_CODE.match(folded, end):
        return _CODE
    return _before(folded, start, end, cues) + _after(folded, end, cues)


def opens_sentence(folded: str, start: int) -> bool:
    """Whether a capital here says nothing about the word."""
    before = folded[max(0, start - 3) : start].rstrip(" ([")
    return not before or before[-1] in _SENTENCE_ENDS


def _before(folded: str, start: int, end: int, cues: Cues) -> int:
    line = folded[max(0, start - _REACH) : start].rpartition("\n")[2]
    if not line.strip("*"):
        return _LABEL if _LABEL_END.match(folded, end) else int(bool(_LINE_END.match(folded, end)))
    words = line.rsplit(None, 2)
    if not words or line[-1] != " ":
        return 0
    word = words[-1].lstrip('"(')
    comma = word.endswith(",")
    word = word.rstrip(",")
    points = (len(words) > 1 and cues.before.get(f"{words[-2]} {word}")) or cues.before.get(word, 0)
    if not comma:
        return points
    return max(0, points) or (_ADDRESS if folded[end : end + 1] == "?" else 0)


def _after(folded: str, end: int, cues: Cues) -> int:
    following = _AFTER.match(folded, end)
    if not following:
        return next((points for pattern, points in _SIGNS_AFTER if pattern.match(folded, end)), 0)
    comma, word, second = following.groups()
    points = cues.after.get(f"{word} {second}") or cues.after.get(word, 0)
    if comma:
        return max(0, points, cues.before.get(word, 0))
    return points or int(word.endswith(cues.verb_endings))
