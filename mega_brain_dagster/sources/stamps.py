"""The time in a turn's header, however it is written: a clock, seconds, words, or a date with a time of day."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from mega_brain_dagster.sources.times import CLOCK, ISO_TIME, from_first, parse_instant, parse_seconds

_UNITS = (
    ("hour|hora|heure|stunde", "hours|horas|heures|stunden", 3600),
    ("minute|minuto", "minutes|minutos|minuten", 60),
    ("seconde(?= |$)|second|segundo|sekunde", "secondes|seconds|segundos|sekunden", 1),
)
# Speech may follow with no space, so "1 secondso we" must keep its "so".
_PARTS = [rf"(?:1 (?:{one})(?:s(?![^\W\d]))?|\d{{1,3}} (?:{many}|{one}))" for one, many, _ in _UNITS]
_AND = r",? (?:and |e |y |et |und )?"
_SPOKEN = "|".join(_PARTS[first] + "".join(f"(?:{_AND}{part})?" for part in _PARTS[first + 1 :]) for first in range(3))
_SPOKEN_PART = re.compile(r"(\d+) (?i:(ho|he|st)|(m)|s)")
_SHORT_UNITS = r"(?:\d{1,2} ?h ?)?\d{1,3} ?m(?:in)? ?\d{1,2} ?s\b|\d{1,5}(?:[.,]\d{1,6})? ?s\b"

_MONTH = r"(?:jan|fe[bv]|mar|a[pb]r|ma[iy]|ju[nl]|a[ug][go]|se[pt]|o[cu]t|nov|de[cz])[a-zç]{0,6}\.?"
_WEEKDAY = (
    r"(?:mon|tue|wed|thu|fri|sat|sun|seg|ter|qua|qui|sex|sáb|dom)(?:[a-zç]{0,4}day|[a-zç]{1,4}(?:-feira)?(?=,))?\.?"
)
_DATE = (
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\.?|\d{1,2}/\d{1,2}|today|yesterday|hoje|ontem"
    rf"|{_MONTH} \d{{1,2}}(?:st|nd|rd|th)?(?:,? \d{{4}})?|\d{{1,2}} (?:de )?{_MONTH}(?:,? (?:de )?\d{{4}})?"
)
_HALF = r"\s?(?:[ap]\.?\s?m\b\.?|da (?:manhã|tarde|noite|madrugada))"
_OF_DAY = rf"\d{{1,2}}[:.h]\d\d(?:[:.]\d\d)?(?:{_HALF})?(?: (?:UTC|GMT)(?:[-+][\d:]{{1,5}})?)?"
_AFTERNOON = re.compile(r"p\.?\s?m|tarde|noite", re.IGNORECASE)
_MORNING = re.compile(r"a\.?\s?m|manhã|madrugada", re.IGNORECASE)
_FIGURES = re.compile(r"(\d+)\D(\d\d)(?:[:.](\d\d))?")
_DECIMAL = r"\d{1,5}[.,]\d{1,6}(?![\d:])"
_TIMECODE = rf"{CLOCK}(?:(?<=:\d\d:\d\d)[:;]\d\d\b)?"
_UNTIL = r"(?:\s*+(?:-{1,2}>|[-–—|,→]|to|até)\s*+|\s++)"

_STAMP = re.compile(
    rf"(?P<iso>{ISO_TIME})"
    rf"|(?:{_WEEKDAY}, )?(?P<day>{_DATE}),? (?:at |às |- )?(?P<of_day>{_OF_DAY})"
    rf"|(?P<of_day_first>{_OF_DAY}), (?P<day_last>{_DATE})"
    rf"|(?P<half_day>\d{{1,2}}:\d\d(?::\d\d)?{_HALF}|\d{{1,2}}h\d\d\b)"
    rf"|(?P<clock>{_TIMECODE})(?:\s?(?P<echo>{_SPOKEN})|{_UNTIL}{_TIMECODE})?"
    rf"|(?P<spoken>{_SPOKEN})(?:\s?{CLOCK})?"
    rf"|(?P<units>{_SHORT_UNITS})(?:{_UNTIL}(?:{_SHORT_UNITS}))?"
    rf"|(?P<start>{_DECIMAL}|\d{{1,5}}(?={_UNTIL}\d))(?:{_UNTIL}(?P<stop>{_DECIMAL}|\d{{1,5}}\b))?",
    re.IGNORECASE,
)
_WORD_START = re.compile(
    r"(?<![\w:./])(?:\d|(?i:jan|fe[bv]|ma[riy]|a[pb]r|ju[nl]|a[ug]|se[pt]|o[cun]t|nov|de[cz]|tod|yes|hoj))"
)
_GOES_ON = re.compile(r"[:/.-]\d| (?:min|se[cgk]|ho)")
HINT = re.compile(r"[0-9](?:[:.,h]\d| ?(?:s\b|m\b|m\d|min|se[cgk]|ho[ur])|\s++\d)")
"""Every stamp holds this, and it is far quicker to look for."""

_LATEST_START = 6 * 3600


class Kind(StrEnum):
    CLOCK = "clock"
    """12:34, which may also be a time of day."""
    ELAPSED = "elapsed"
    """With units, or a range of seconds: surely a place in a recording."""
    NUMBER = "number"
    """12.5, which may be anything."""
    OF_DAY = "of day"


class Stamp(NamedTuple):
    kind: Kind
    seconds: float
    start: int
    end: int
    day: str = ""
    """As written, since 01/02 has two readings. An ISO time has its date in `seconds`."""


def stamp_at(text: str, position: int) -> Stamp | None:
    """The stamp that starts here, with the end time or the spoken form that may follow it."""
    match = _STAMP.match(text, position)
    if not match:
        return None
    kind, seconds, end = _value(match)
    day = match["day"] or match["day_last"] or ""
    return None if seconds is None else Stamp(kind, seconds, position, end, day)


def find_stamp(text: str, before: int) -> Stamp | None:
    """The first stamp that starts a word before this position."""
    for word in _WORD_START.finditer(text, 0, before):
        # The number in "Speaker 1 0:05" starts no range.
        if (stamp := stamp_at(text, word.start())) and not _GOES_ON.match(text, stamp.end):
            return stamp
    return None


def _value(match: re.Match[str]) -> tuple[Kind, float | None, int]:
    if match["iso"]:
        return Kind.OF_DAY, parse_instant(match["iso"]), match.end()
    if of_day := match["of_day"] or match["of_day_first"] or match["half_day"]:
        return Kind.OF_DAY, _time_of_day(of_day), match.end()
    if match["clock"]:
        seconds = parse_seconds(match["clock"])
        if not match["echo"]:
            return Kind.CLOCK, seconds, match.end()
        echoes = _spoken_seconds(match["echo"]) == seconds
        return (Kind.ELAPSED, seconds, match.end()) if echoes else (Kind.CLOCK, seconds, match.end("clock"))
    if match["spoken"]:
        return Kind.ELAPSED, _spoken_seconds(match["spoken"]), match.end()
    if match["units"]:
        return Kind.ELAPSED, parse_seconds(match["units"]), match.end()
    start, stop = parse_seconds(match["start"]), parse_seconds(match["stop"])
    if stop is None or start is None or stop < start or match["start"].isdecimal() != match["stop"].isdecimal():
        return Kind.NUMBER, None if match["start"].isdecimal() else start, match.end("start")
    return Kind.NUMBER if match["start"].isdecimal() else Kind.ELAPSED, start, match.end()


def _spoken_seconds(text: str) -> float:
    return sum(
        float(count) * (3600 if hour else 60 if minute else 1) for count, hour, minute in _SPOKEN_PART.findall(text)
    )


def _time_of_day(text: str) -> float | None:
    hour, minute, second = (float(figure or 0) for figure in _FIGURES.findall(text)[0])
    if _AFTERNOON.search(text):
        hour = hour % 12 + 12
    elif _MORNING.search(text):
        hour %= 12
    return hour * 3600 + minute * 60 + second if hour < 24 and minute < 60 else None


def elapsed(stamps: Sequence[Stamp]) -> list[float | None]:
    """Each stamp as a place in the recording. Times of day count from the first, and over several days give none."""
    seconds: list[float | None] = [stamp.seconds for stamp in stamps]
    if len({stamp.day for stamp in stamps}) > 1:
        return [None] * len(stamps)
    return from_first(seconds) if is_time_of_day(stamps[0]) else seconds


def is_time_of_day(first: Stamp) -> bool:
    """No recording starts at 10:15:07."""
    return first.kind == Kind.OF_DAY or (first.kind == Kind.CLOCK and first.seconds >= _LATEST_START)
