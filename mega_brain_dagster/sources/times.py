"""Times and durations as files write them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime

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


def parse_seconds(value: object, *, per_second: int = 1, grouped: bool = False) -> float | None:
    """The seconds in 754.9, "754,9", "12:34.9", "00:12:34,900" or "1h 2m 3s"; None for anything else.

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
    """The seconds since 1970 in an ISO time, or in a count of seconds or their thousandths or millionths since then."""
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
    """Each moment counted from the earliest. Over more than a day they are no recording, and give nothing."""
    known = [instant for instant in instants if instant is not None]
    if not known or max(known) - (first := min(known)) > _DAY:
        return [None] * len(instants)
    return [None if instant is None else round(instant - first, 3) for instant in instants]


def groups_thousands(column: Sequence[object]) -> bool:
    """Whether the "1,400" in a column is 1400: its fractions have the other sign, or its small numbers have none."""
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
    """h:mm:ss."""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"
