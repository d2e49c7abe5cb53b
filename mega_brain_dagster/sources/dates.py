"""Dates as people write them, in English and Portuguese."""

import re
from datetime import UTC, datetime
from itertools import takewhile
from typing import ClassVar

from dateutil import parser

from mega_brain_dagster.core.text import fold

_LONGEST_DATE = 60
_YEARS = range(1450, 2200)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_YEAR_FIRST = re.compile(r"\d{4}")
# "1º de maio", "segunda-feira", "14h30" and "(Pacific Time)", none of which dateutil takes.
_DATE_NOISE = re.compile(r"(?<=\d)\.?[o°]\b|-feira|\b\d\d?h\d\d\b|\([^()]*\)|^\[\[|\]\]$")
# What a reading takes from its default is not in the text. Both months have 31 days, and both years are leap years.
_DEFAULT_DATES = (datetime(2000, 1, 1), datetime(2004, 3, 2))
_MESES = "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro".split()  # noqa: SIM905
_DIAS = ("segunda", "terca", "quarta", "quinta", "sexta", "sabado", "domingo")


class _BothLanguages(parser.parserinfo):
    JUMP: ClassVar = [*parser.parserinfo.JUMP, "de", "do", "em", "as", "dia", "in", "the", "|"]  # type: ignore[misc]
    MONTHS: ClassVar = [  # type: ignore[misc]
        (*names, mes, mes[:3]) for names, mes in zip(parser.parserinfo.MONTHS, _MESES, strict=True)
    ]
    WEEKDAYS: ClassVar = [  # type: ignore[misc]
        (*names, dia, dia[:3]) for names, dia in zip(parser.parserinfo.WEEKDAYS, _DIAS, strict=True)
    ]

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Return the full year. dateutil's own rule counts from today, so evidence would change with the clock."""
        return year if century_specified or year >= 100 else year + (2000 if year < 60 else 1900)


_DATE_PARSER = parser.parser(_BothLanguages())


def read_date(text: str) -> tuple[str | None, str | None]:
    """Return what is certain of a date, as 2025-03-04, 2025-03, 2025 or None, and the fault if that is not all."""
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC).date().isoformat(), None
    plain = _DATE_NOISE.sub("", fold(text)).strip() if len(text) <= _LONGEST_DATE else ""
    orders = (False,) if _YEAR_FIRST.match(plain) else (False, True)
    if not (readings := {reading for day_first in orders if (reading := _date_reading(plain, day_first=day_first))}):
        years = set(_YEAR.findall(text[:_LONGEST_DATE]))
        return (years.pop() if len(years) == 1 else None), "is not understood"
    if len(readings) == 1:
        return readings.pop(), None
    return _common_part(*readings), "can be read with the day first or with the month first"


def _date_reading(text: str, *, day_first: bool) -> str | None:
    # Upper case, since only then does dateutil know a time zone by its shape.
    try:
        days = [
            _DATE_PARSER.parse(text.upper(), default, ignoretz=True, dayfirst=day_first).date()
            for default in _DEFAULT_DATES
        ]
    except (ValueError, ArithmeticError):
        return None
    return _common_part(*(day.isoformat() for day in days)) if days[0].year in _YEARS else None


def _common_part(*dates: str) -> str | None:
    """Return the year, month and day, as far as these dates agree."""
    parts = zip(*(date.split("-") for date in dates), strict=False)
    return "-".join(same[0] for same in takewhile(lambda each: len(set(each)) == 1, parts)) or None
