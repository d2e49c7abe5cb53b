"""Times as files write them: clocks, seconds, words, dates with a time of day, and the stamps of turns."""

import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
"""A pattern for m:ss and h:mm:ss, with an optional fraction."""
ISO_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[-+]\d\d:?\d\d)?(?! ?[AaPp][Mm]\b)"

_ISO_TIME = re.compile(ISO_TIME)
_EPOCH = re.compile(r"\d{10,16}(?:\.\d{1,9})?")
_DAY = 24 * 3600
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):(\d{1,2})(?:[.,](\d{1,9})|[:;]\d\d)?")
_NUMBER = r"(\d{1,9}(?:[.,]\d{1,20})?)"
_UNITS = re.compile(
    rf"(?:pt)?(?:{_NUMBER} ?h[a-z]*,? ?)?(?:{_NUMBER} ?m(?:in[a-z]*)?,? ?)?(?:{_NUMBER} ?(?:s[a-z]*)?)?", re.IGNORECASE
)
_GROUPED = re.compile(r"\d{1,3}(?P<sign>[.,' ])\d{3}(?:(?P=sign)\d{3})?(?P<fraction>(?!(?P=sign))[.,]\d+)?")
_EXPONENT = re.compile(r"\d(?:[.,]\d{1,20})?[eE][-+]?\d{1,2}")
_LONGEST = 10**7
"""Seconds. A larger number is a date, not a place in a recording."""

_UNIT_WORDS = (
    ("hour|hora|heure|stunde", "hours|horas|heures|stunden", 3600),
    ("minute|minuto", "minutes|minutos|minuten", 60),
    ("seconde(?= |$)|second|segundo|sekunde", "secondes|seconds|segundos|sekunden", 1),
)
# Speech may follow with no space, so "1 secondso we" must keep its "so".
_PARTS = [rf"(?:1 (?:{one})(?:s(?![^\W\d]))?|\d{{1,3}} (?:{many}|{one}))" for one, many, _ in _UNIT_WORDS]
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
    """The way in which a stamp is written, which tells how far to trust it."""

    CLOCK = "clock"
    """12:34, which may also be a time of day."""
    ELAPSED = "elapsed"
    """With units, or a range of seconds: surely a place in a recording."""
    NUMBER = "number"
    """12.5, which may be anything."""
    OF_DAY = "of day"


class Stamp(NamedTuple):
    """A time in a line, with its span there."""

    kind: Kind
    seconds: float
    start: int
    end: int
    day: str = ""
    """As written, since 01/02 has two readings. An ISO time has its date in `seconds`."""


def parse_seconds(value: object, *, per_second: int = 1, grouped: bool = False) -> float | None:
    """Return the seconds in 754.9, "754,9", "12:34.9", "00:12:34,900" or "1h 2m 3s"; None for anything else.

    A plain number counts units of which `per_second` make a second. The sign in "1,400" is a decimal one, as
    in SRT, unless the number is known to be `grouped` in thousands.
    """
    if isinstance(value, str):
        value = unicodedata.normalize("NFKC", value[:100])
        per_second = 1 if ":" in value else per_second
        value = _from_text(_without_grouping(value.strip().strip("[]()"), whole=grouped or per_second > 1))
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < _LONGEST * per_second:
        return None
    return round(value / per_second, 3)


def parse_instant(value: object) -> float | None:
    """Return the seconds since 1970 in an ISO time, or in a count of seconds, milliseconds or microseconds."""
    if isinstance(value, str) and _ISO_TIME.fullmatch(value):
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            return None
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if isinstance(value, str) and _EPOCH.fullmatch(value):
        value = float(value)
    if not isinstance(value, int | float):
        return None
    return next((value / scale for scale in (1, 10**3, 10**6) if 10**9 * scale <= value < 4 * 10**9 * scale), None)


def from_first(instants: Sequence[float | None]) -> list[float | None]:
    """Count each moment from the earliest. Over more than a day they are no recording, and all give None."""
    known = [instant for instant in instants if instant is not None]
    if not known or max(known) - (first := min(known)) > _DAY:
        return [None] * len(instants)
    return [None if instant is None else round(instant - first, 3) for instant in instants]


def groups_thousands(column: Sequence[object]) -> bool:
    """Return whether "1,400" is 1400 in a column: its fractions have the other sign, or its small numbers none."""
    texts = [value for value in column if isinstance(value, str) and ":" not in value]
    signs = {match["sign"] for text in texts if (match := _GROUPED.fullmatch(text)) and not match["fraction"]}
    others = [text for text in texts if not _GROUPED.fullmatch(text)]
    if len(signs) != 1 or any(sign in text for text in others for sign in signs):
        return False
    return any(text != "0" for text in others)


def _without_grouping(text: str, *, whole: bool) -> str:
    grouped = _GROUPED.fullmatch(text)
    if grouped and (whole or grouped["fraction"] or grouped["sign"] not in ".,"):
        return text.replace(grouped["sign"], "")
    return text


def _from_text(text: str) -> float:
    if _EXPONENT.fullmatch(text):
        return float(text.replace(",", "."))
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds, fraction = clock.groups("0")
        return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")
    if (units := _UNITS.fullmatch(text)) and any(units.groups()):
        hour, minute, second = (float(part.replace(",", ".")) for part in units.groups("0"))
        return hour * 3600 + minute * 60 + second
    return math.nan


def clock(seconds: float) -> str:
    """Format seconds as h:mm:ss."""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"


def stamp_at(text: str, position: int) -> Stamp | None:
    """Return the stamp that starts here, with the end time or the spoken form that may follow it."""
    match = _STAMP.match(text, position)
    if not match:
        return None
    kind, seconds, end = _value(match)
    day = match["day"] or match["day_last"] or ""
    return None if seconds is None else Stamp(kind, seconds, position, end, day)


def find_stamp(text: str, before: int) -> Stamp | None:
    """Return the first stamp that starts a word before this position.

    A bare number counts only where no other stamp follows, since it may be part of a name or a phone number.
    """
    number = None
    for word in _WORD_START.finditer(text, 0, before):
        # The number in "Speaker 1 0:05" starts no range.
        if (stamp := stamp_at(text, word.start())) and not _GOES_ON.match(text, stamp.end):
            if stamp.kind != Kind.NUMBER:
                return stamp
            number = number or stamp
    return number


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
    """Return each stamp as a place in the recording.

    Times of day count from the first, and over several days give None.
    """
    seconds: list[float | None] = [stamp.seconds for stamp in stamps]
    if len({stamp.day for stamp in stamps}) > 1:
        return [None] * len(stamps)
    return from_first(seconds) if is_time_of_day(stamps[0]) else seconds


def is_time_of_day(first: Stamp) -> bool:
    """Return whether a file's first stamp is a time of day. No recording starts at 10:15:07."""
    return first.kind == Kind.OF_DAY or (first.kind == Kind.CLOCK and first.seconds >= _LATEST_START)


def keep_time(stamps: Sequence[Stamp]) -> bool:
    """Return whether the times run forward, and are not the round hours of an agenda."""
    falls = sum(after.seconds < before.seconds and after.day == before.day for before, after in pairwise(stamps))
    step = 5 if stamps[0].kind == Kind.CLOCK and stamps[0].seconds < 1500 else 300
    is_agenda = stamps[0].seconds >= 300 and not stamps[0].day and all(stamp.seconds % step == 0 for stamp in stamps)
    # "30 seconds" and "200s" are lengths and ranges. A recording's times are round only if they start at zero.
    are_round = stamps[0].kind == Kind.ELAPSED and all(stamp.seconds and not stamp.seconds % 10 for stamp in stamps)
    stands_still = stamps[0].kind != Kind.OF_DAY and len({stamp.seconds for stamp in stamps}) < len(stamps) / 4
    return falls <= (len(stamps) + 1) // 5 and not (is_agenda or are_round or stands_still)
