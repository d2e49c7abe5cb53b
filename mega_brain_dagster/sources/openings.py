"""The layouts in which a line can open with a time or a speaker's label."""

import re
from enum import StrEnum, auto
from typing import NamedTuple

from mega_brain_dagster.sources.labels import LONGEST_LABEL, Label, Likeness, read_label
from mega_brain_dagster.sources.pieces import Join
from mega_brain_dagster.sources.times import CLOCK, parse_seconds

_RANGE = rf"({CLOCK})(?: ?(?:-->|[-–]) ?{CLOCK})?"
_BRACKETED_TIME = re.compile(rf"[\[(]{_RANGE}[\])]:?\s*(?:[-–] )?")
_BARE_TIME = re.compile(rf"{_RANGE}(?::?\s+(?:[-–|] )?|:?$)(?![AaPp]\.?[Mm]\b)")
_TIME_AFTER_LABEL = re.compile(rf"\s*(?:[-–|•·] )?(?:[\[(]{_RANGE}[\])]:?\s*|({CLOCK})\s*(?::\s+|:?$))")
_BEFORE_TIME = " \t[(-–|•·"
_BRACKETED_LABEL = re.compile(r"\[[^\[\]]{1,60}\]\s*")
_BARE_LABEL = re.compile(r"[^ ,]++(?: (?:[^\Wa-z_][^ ,]*+|[a-z]{1,3}(?= [^\Wa-z_]))){0,5}(?: [-–—|(].*)?(?<![.,;?!])")
_CHANGE_OF_SPEAKER = ">> "


class Layout(StrEnum):
    TIMED = auto()
    """`Name (12:34):`, `Name 12:34`, `[12:34] Name: text`."""
    INLINE = auto()
    """`Name: text`."""
    OWN_LINE = auto()
    """`Name:` above the text."""
    BRACKETED = auto()
    """`[Name] text`."""
    BARE = auto()
    """`Name` or `Name - Company` above the text, with no colon."""


TEMPLATES = {
    Layout.TIMED: "NAME TIME TEXT",
    Layout.INLINE: "NAME: TEXT",
    Layout.OWN_LINE: "NAME: / TEXT",
    Layout.BRACKETED: "[NAME] TEXT",
    Layout.BARE: "NAME / TEXT",
}


class Opening(NamedTuple):
    """A label that may be a speaker's."""

    label: Label
    layout: Layout
    end: int
    seconds: float | None = None
    join: Join | None = None
    """How the turn follows one by the same speaker, where the layout tells."""


def leading_time(text: str, *, bare: bool) -> tuple[float | None, int]:
    """The time that a line starts with, and where the rest begins. Without brackets it counts only if `bare`."""
    match = _BRACKETED_TIME.match(text) or (_BARE_TIME.match(text) if bare else None)
    return (parse_seconds(match[1]), match.end()) if match else (None, 0)


def find_opening(text: str, *, timed: bool) -> Opening | None:
    """The label that a line starts with. `timed` says that a time stood before it."""
    colon = text.find(":", 1, LONGEST_LABEL)
    if colon < 0 or (text[0] == "[" and text.find("]", 0, colon - 1) > 0 and not text[colon - 1].isdigit()):
        return _without_colon(text)
    start = len(_CHANGE_OF_SPEAKER) if text.startswith(_CHANGE_OF_SPEAKER) else 0
    after = text[colon + 1 : colon + 2]
    if after.isdigit() and text[colon - 1].isdigit():
        name = text[start:colon].rstrip("0123456789").rstrip(_BEFORE_TIME)
        if name and (time := _TIME_AFTER_LABEL.match(text, start + len(name))):
            return Opening(read_label(name), Layout.TIMED, time.end(), parse_seconds(time[1] or time[2]))
        return _without_colon(text)
    if after.strip() and not after.isupper():
        return None
    layout = Layout.TIMED if timed else Layout.INLINE if after else Layout.OWN_LINE
    return Opening(read_label(text[start:colon]), layout, colon + 1)


def _without_colon(text: str) -> Opening | None:
    if text[:1] == "[" and (bracketed := _BRACKETED_LABEL.match(text)):
        label = read_label(bracketed[0])
        return Opening(label, Layout.BRACKETED, bracketed.end()) if label.likeness >= Likeness.NAME_SHAPED else None
    if len(text) < LONGEST_LABEL and text[:1].isupper() and _BARE_LABEL.fullmatch(text):
        label = read_label(text)
        if label.likeness >= Likeness.NAME_SHAPED:
            return Opening(label, Layout.BARE, len(text))
    return None
