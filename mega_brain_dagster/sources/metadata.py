"""What a file declares about itself, in front matter, in its JSON object or in a yt-dlp `.info.json` beside it.

Dates are read as people write them, in English and Portuguese.
"""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any, ClassVar

import yaml
from dateutil import parser

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.records import Layer, Source
from mega_brain_dagster.core.text import bare_words, fold
from mega_brain_dagster.sources.fields import Fields, fields_of, first, key_of, names, short_text
from mega_brain_dagster.sources.layer_marks import HELD_BACK, LAYER_KEYS, layer_named
from mega_brain_dagster.sources.notes import how_to_settle
from mega_brain_dagster.sources.times import parse_seconds

_FRONT_MATTER = re.compile(r"\s{0,20}---[ \t]*\n((?:[^\n]*+\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_OPENING = re.compile(r"\s{0,20}---[ \t]*\n((?:[^\n]*+\n?){0,40}+)")
_TOML = re.compile(r"\+\+\+[ \t]*\n((?:[^\n]*+\n)*?)\+\+\+[ \t]*(?:\n|\Z)")
_ENTRY = re.compile(r"""^[ \t]{0,8}["']?(\w[\w -]{0,40}?)["']?[ \t]{0,8}[:=](.*)""", re.MULTILINE)
_LONGEST_FRONT_MATTER = 2_000_000
"""Characters. It may hold a whole transcript."""
_MOST_BRACKETS = 500
_FLAT_BRACKETS = re.compile(r"\[[\w ]*+\]|\{[\w :,.]*+\}")
# Every value stays as written: 1:02:03 is no number in base 60, and an id of 010 is not 8.
_LOADER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

# In order of preference: when it was published, when it took place, when it was written, when it was last changed.
_DATE_KEYS = (
    re.compile(r"dat[ea]|datetime"),
    re.compile(r"(?:first)?(?:published|posted|released|uploaded|aired|publicado)(?:at|on|em|time)?"),
    re.compile(r"(?:pub|release|upload|air)\w*date|date(?:pub|rel)\w+|data(?:d[ae])?(?:publicacao|lancamento)"),
    re.compile(r"(?:recorded|created|gravado|criado)(?:at|on|em)?|date(?!mod|upd)\w+|datad[aeo]\w+"),
    re.compile(r"data(?:gravacao|reuniao|evento|aula|criacao)|when|day|dia"),
    re.compile(r"(?!\w*(?:up|candi|due|end|expir|birth|next))\w+date"),
    re.compile(r"(?:last|date)?(?:updated?|modified|mod|atualizado)(?:at|on|em|date)?|year|ano"),
)
_DATE_LINE = re.compile(
    r"^[-*_> ]{0,8}(?:(?:(?:meeting|call|interview|episode|recording|publication|release|effective) )?date"
    r"|data(?: d[aeo] (?:reuni|grava|publica|aula|entrevista)\w*)?|published|recorded|publicado|gravado"
    r"|last updated|atualizado)(?: on| em)?[*_ ]{0,3}:[*_ \t]*+(.+?)[*_ ]*$",
    re.IGNORECASE | re.MULTILINE,
)
_HEAD_LINES, _LONGEST_LINK_FIELD = 30, 300
UNCLEAR_DATE = "The date "
"""Opens the warning about a date that was not read whole."""
_URL_KEYS = (
    *("videourl", "youtubeurl", "videolink", "video", "youtube", "media", "mediaurl", "webpageurl", "url", "link"),
    *("sourceurl", "source", "fonte", "episodeurl", "permalink", "canonicalurl", "recording", "recordingurl"),
    *("gravacao", "youtubelink", "sourcelink", "episodelink", "recordinglink", "originalurl", "pageurl", "href"),
    *("linkdovideo", "linkdoepisodio", "linkdaaula", "linkdagravacao", "links", "audio", "audiourl"),
)
_GUEST_KEYS = ("guests", "guest", "guestname", "convidados", "convidado", "convidada", "interviewee", "entrevistado")
_HOST_KEYS = ("host", "hosts", "interviewer", "apresentador", "apresentadora", "anfitriao", "entrevistador")
# Alone, in angle brackets, or as a Markdown link.
_LINK = re.compile(
    r"(?:<|\[[^\[\]]*\]\()?+(https?://|(?=www\.|youtu\.be/|youtube\.com/))([^\s<>\"]{1,2000})>?", re.IGNORECASE
)
_LINK_IN_TEXT = re.compile(r"(?<!\S)https?://[^\s<>\"]*[^\s<>\".,;](?=[.,;]?(?!\S))", re.IGNORECASE)
_AND = re.compile(r" (?:and|e|&|\+) ")


def split_front_matter(text: str) -> tuple[dict[str, Any], tuple[str, ...], str]:
    """Return the fields of the front matter, any warnings, and the text with blank lines in its place."""
    head = text[:_LONGEST_FRONT_MATTER]
    match = _FRONT_MATTER.match(head)
    if match and _holds_entries(match[1]):
        body = _blank_out(text, match)
        if (given := _load(match[1])) is not None and not _hides_layer(given, match[1]):
            return fields_of(given) | _empty_layer(given), (), body
        return *_salvage(match[1], "is not valid YAML. Give each key once, and quote a value that holds a colon"), body
    if match := _TOML.match(head):
        # Hugo's front matter. The few flat values that we want need no parser.
        return _entries(match[1]), (), _blank_out(text, match)
    if (match := _OPENING.match(head)) and _declares_layer(match[1]):
        return *_salvage(match[1], "is never closed. End it with a line of three dashes"), text
    return {}, (), text


def front_matter_of(text: str) -> str:
    """Return the front matter that opens a text, as written, or ""."""
    head = text[:_LONGEST_FRONT_MATTER]
    match = _FRONT_MATTER.match(head)
    found = match if match and _holds_entries(match[1]) else _TOML.match(head)
    return found[0] if found else ""


def _blank_out(text: str, match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n") + text[match.end() :]


def _entries(block: str) -> dict[str, Any]:
    return fields_of({key: value.strip().strip("\"'") for key, value in reversed(_ENTRY.findall(block))})


def _holds_entries(block: str) -> bool:
    """Tell front matter from prose between two rules."""
    lines = [line for line in block.split("\n") if line.strip() and not line.startswith("#")]
    if _declares_layer(block):
        return True
    return bool(lines) and bool(_ENTRY.match(lines[0])) and (lines[0].lstrip()[0].islower() or block[0] != "\n")


def _load(block: str) -> dict[Any, Any] | None:
    # The C parser overflows its stack on deep nesting.
    nested = _FLAT_BRACKETS.sub("", block)
    if nested.count("[") + nested.count("{") > _MOST_BRACKETS or "- " * 20 in block or "? " * 20 in block:
        return None
    try:
        given = yaml.load(block, _LOADER)
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
    return given if isinstance(given, dict) else None


def _layer_lines(block: str) -> int:
    return sum(key_of(key) in LAYER_KEYS for key, _ in _ENTRY.findall(block))


def _declares_layer(block: str) -> bool:
    return _layer_lines(block) > 0


def _hides_layer(given: dict[Any, Any], block: str) -> bool:
    """Tell whether YAML lost a layer: it lets the last of two win, and takes a badly indented one for a value."""
    return _layer_lines(block) > (first(fields_of(given) | _empty_layer(given), LAYER_KEYS) is not None)


def _empty_layer(given: dict[Any, Any]) -> dict[str, str]:
    return {"layer": ""} if any(key_of(str(key)) in LAYER_KEYS and not given[key] for key in given) else {}


def _salvage(block: str, fault: str) -> tuple[dict[str, Any], tuple[str, ...]]:
    """Read broken front matter line by line, and warn. If it names a layer, the source is private."""
    fields = _entries(block)
    if _declares_layer(block):
        return fields | {"layer": "L3"}, (f"The front matter {fault}. Until then {HELD_BACK}.",)
    return fields, (f"The front matter {fault}.",)


def describe(source: Source, fields: Fields, warnings: tuple[str, ...] = ()) -> Source:
    """Return the source with the id, title, date, link, people and layer that `fields` declare."""
    layer, layer_warnings = _layer(first(fields, LAYER_KEYS))
    guests = tuple(name for entry in names(first(fields, _GUEST_KEYS)) for name in _AND.split(entry))
    date, date_warnings = _date(fields)
    return replace(
        source,
        declared_id=source.declared_id or short_text(first(fields, ("sourceid", "id"))),
        title=short_text(first(fields, ("title", "titulo"))) or source.title,
        date=date or source.date,
        url=_url(fields) or source.url,
        guests=guests or source.guests or _billed_absentees(source, fields),
        host=next(iter(names(first(fields, _HOST_KEYS))), source.host),
        durations=_durations(fields) or source.durations,
        layer=max(filter(None, (layer, source.layer)), default=None),
        warnings=(*source.warnings, *warnings, *date_warnings, *layer_warnings),
    )


def _billed_absentees(source: Source, fields: Fields) -> tuple[str, ...]:
    """Return the listed speakers whom the title names and who have no turn, if someone unlisted speaks instead."""
    if not (listed := names(first(fields, ("speakers", "participants", "participantes")))):
        return ()
    title = bare_words(short_text(first(fields, ("title", "titulo"))) or "")
    speaking = {bare_words(label) for label in {chunk.speaker for chunk in source.chunks} if label}
    if speaking <= set(map(bare_words, listed)):
        return ()
    return tuple(
        name for name in listed if f" {bare_words(name)} " in f" {title} " and bare_words(name) not in speaking
    )


def with_date_line(source: Source, text: str) -> Source:
    """Return the source with the date of a line such as "Date: May 2019" among the first of its text."""
    head = "\n".join(text.lstrip()[:3000].split("\n")[:_HEAD_LINES])
    found = _DATE_LINE.search(head)
    if source.date or not (found and read_date(found[1])[0]):
        return source
    return describe(source, {"date": found[1]})


def with_sidecar(source: Source, sidecar: bytes) -> Source:
    """Return the source with a missing title, date or link filled from a yt-dlp `.info.json`."""
    try:
        given = json.loads(decode(sidecar))
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        warning = "The .info.json file beside it is not a JSON object, and was left out. Download it again."
        return replace(source, warnings=(*source.warnings, warning))
    fields = fields_of(given)
    # In these files `url` is a media stream that expires, not the video's page.
    fields.pop("url", None)
    return replace(
        source,
        title=source.title or short_text(fields.get("title")),
        date=source.date or _date(fields)[0],
        url=source.url or _url(fields),
        durations=source.durations if source.url else _durations({"durationseconds": fields.get("duration")}),
    )


def read_link(text: str) -> str | None:
    """Return the web address that a value is, with its scheme, or None."""
    if not ((found := _LINK.fullmatch(text.strip())) and found[0].isprintable()):
        return None
    return (found[1] or "https://") + (found[2].removesuffix(")") if found[0].startswith("[") else found[2])


def _layer(value: object) -> tuple[Layer | None, tuple[str, ...]]:
    if value is None:
        return None, ()
    name = short_text(value) or ""
    if layer := layer_named(name):
        return layer, ()
    return "L3", (f'The layer "{name}" is not known, so {HELD_BACK}. Use public, team or private.',)


def _date(fields: Fields) -> tuple[str | None, tuple[str, ...]]:
    """Return what is certain of the best date among the fields, and a warning if some of it had to be left out."""
    for key in (key for pattern in _DATE_KEYS for key in fields if pattern.fullmatch(key)):
        # "published: true" is no date.
        if (text := short_text(fields[key])) and any(map(str.isdecimal, text)):
            date, fault = read_date(text)
            if not fault:
                return date, ()
            if date or key != "data":
                kept = f"only {date} is kept" if date else "it is left out"
                return date, (f'{UNCLEAR_DATE}"{text[:60]}" {fault}, so {kept}. {how_to_settle({"date": ""})}',)
    return None, ()


def _url(fields: Fields) -> str | None:
    given = (fields[key] for key in _URL_KEYS if key in fields)
    values = (value[0] if isinstance(value, list) and len(value) == 1 else value for value in given)
    return next(filter(None, map(_link_in, values)), None)


def _link_in(value: object) -> str | None:
    """Return the web address that a value is, or the only one that it holds beside other words or fields."""
    if isinstance(value, dict):
        value = first(fields_of(value), ("url", "link", "href"))
    if not isinstance(value, str):
        return None
    held = _LINK_IN_TEXT.findall(value) if len(value) <= _LONGEST_LINK_FIELD else []
    return read_link(value) or (read_link(held[0]) if len(held) == 1 else None)


def _durations(fields: Fields) -> tuple[float, ...]:
    """Return the seconds that the declared duration may mean: 45 may be minutes, and 1:05 an hour and five."""
    exact, given = fields.get("durationseconds"), first(fields, ("duration", "duracao"))
    if not (seconds := parse_seconds(exact) or parse_seconds(given)):
        return ()
    text = str(given).strip()
    if not exact and text.replace(".", "", 1).isdecimal():
        return seconds, seconds * 60, seconds / 1000
    return (seconds, seconds * 60) if not exact and text.count(":") == 1 else (seconds,)


_LONGEST_DATE = 60
_YEARS = range(1450, 2200)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_DAY_RANGE = re.compile(r"(?<![\d:/.-])\d\d?(?: ?[-–] ?| (?:to|a|e|and) )\d\d?(?=,? (?:[a-z]{2}|\d{4}))")
"""The days of "12-14 March 2024" or "March 12-14, 2024", of which only the month is certain."""
_YEAR_FIRST = re.compile(r"\d{4}")
# "1º de maio", "segunda-feira", "14h30" and "(Pacific Time)", none of which dateutil takes.
_DATE_NOISE = re.compile(r"(?<=\d)\.?[o°]\b|-feira|\b\d\d?h\d\d\b|\([^()]*\)|^\[\[|\]\]$")
# What a reading takes from its default is not in the text. Both months have 31 days, and both years are leap years.
_DEFAULT_DATES = (datetime(2000, 1, 1), datetime(2004, 3, 2))
_MESES = "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro".split()  # noqa: SIM905
_DIAS = ("segunda", "terca", "quarta", "quinta", "sexta", "sabado", "domingo")


class _BothLanguages(parser.parserinfo):
    """The words of a date, in English and in folded Portuguese."""

    JUMP: ClassVar[Any] = [*parser.parserinfo.JUMP, "de", "do", "em", "as", "dia", "in", "the", "|"]  # type: ignore[misc]
    MONTHS: ClassVar[Any] = [(*en, pt, pt[:3]) for en, pt in zip(parser.parserinfo.MONTHS, _MESES, strict=True)]  # type: ignore[misc]
    WEEKDAYS: ClassVar[Any] = [(*en, pt, pt[:3]) for en, pt in zip(parser.parserinfo.WEEKDAYS, _DIAS, strict=True)]  # type: ignore[misc]

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Return the full year. dateutil's own rule counts from today, so evidence would change with the clock."""
        return year if century_specified or year >= 100 else year + (2000 if year < 60 else 1900)


_DATE_PARSER = parser.parser(_BothLanguages())


def read_date(text: str) -> tuple[str | None, str | None]:
    """Return what is certain of a date, as 2025-03-04, 2025-03, 2025 or None, and the fault if that is not all."""
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC).date().isoformat(), None
    plain = _DATE_NOISE.sub("", fold(text)).strip() if len(text) <= _LONGEST_DATE else ""
    plain = _DAY_RANGE.sub("", plain)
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
    # dateutil may take a stray number for the year, and the year for a time of day.
    if days[0].year not in _YEARS or ((years := _YEAR.findall(text)) and str(days[0].year) not in years):
        return None
    return _common_part(*(day.isoformat() for day in days))


def _common_part(*dates: str) -> str | None:
    """Return the year, month and day, as far as these dates agree."""
    parts = zip(*(date.split("-") for date in dates), strict=False)
    return "-".join(same[0] for same in takewhile(lambda each: len(set(each)) == 1, parts)) or None
