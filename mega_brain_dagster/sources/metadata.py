"""What a file declares about itself: in front matter, in its JSON object, or in a yt-dlp `.info.json` beside it."""

import json
import re
from dataclasses import replace
from typing import Any

import yaml

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.records import Layer, Source
from mega_brain_dagster.sources.fields import Fields, fields_of, first, key_of, names, short_text
from mega_brain_dagster.sources.layer_marks import HELD_BACK, LAYER_KEYS, layer_named
from mega_brain_dagster.sources.times import clock, parse_seconds

_FRONT_MATTER = re.compile(r"\s{0,20}---[ \t]*\n((?:[^\n]*+\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_OPENING = re.compile(r"\s{0,20}---[ \t]*\n((?:[^\n]*+\n?){0,40}+)")
_TOML = re.compile(r"\+\+\+[ \t]*\n((?:[^\n]*+\n)*?)\+\+\+[ \t]*(?:\n|\Z)")
_ENTRY = re.compile(r"""^[ \t]{0,8}["']?(\w[\w -]{0,40}?)["']?[ \t]{0,8}[:=](.*)""", re.MULTILINE)
_LONGEST_FRONT_MATTER = 100_000
_MOST_BRACKETS = 500
# Every value stays as written: 1:02:03 is no number in base 60, and an id of 010 is not 8.
_LOADER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

_DATE_KEYS = ("date", "publishdate", "published", "publishedat", "uploaddate", "releasedate", "data")
_URL_KEYS = ("videourl", "youtubeurl", "videolink", "video", "youtube", "webpageurl", "url", "link", "sourceurl")
_GUEST_KEYS = ("guests", "guest", "convidados", "convidado", "convidada")
_URL = re.compile(r"https?://[^\s<>\"]{1,2000}", re.IGNORECASE)
_DATE = re.compile(r"(\d{4})[-/]?(0[1-9]|1[0-2])[-/]?([0-3]\d)(?:[T ].*)?")
_AND = re.compile(r" (?:and|e|&|\+) ")


def split_front_matter(text: str) -> tuple[dict[str, Any], tuple[str, ...], str]:
    """The fields, any warnings, and the text with blank lines in place of its front matter."""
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


def _blank_out(text: str, match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n") + text[match.end() :]


def _entries(block: str) -> dict[str, Any]:
    return fields_of({key: value.strip().strip("\"'") for key, value in reversed(_ENTRY.findall(block))})


def _holds_entries(block: str) -> bool:
    """Tells front matter from prose between two rules."""
    lines = [line for line in block.split("\n") if line.strip() and not line.startswith("#")]
    if _declares_layer(block):
        return True
    return bool(lines) and bool(_ENTRY.match(lines[0])) and (lines[0].lstrip()[0].islower() or block[0] != "\n")


def _load(block: str) -> dict[Any, Any] | None:
    # The C parser overflows its stack on deep nesting.
    if block.count("[") + block.count("{") > _MOST_BRACKETS or "- " * 20 in block or "? " * 20 in block:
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
    """YAML lets the last of two layers win, and takes a badly indented one for part of another value."""
    return _layer_lines(block) > (first(fields_of(given) | _empty_layer(given), LAYER_KEYS) is not None)


def _empty_layer(given: dict[Any, Any]) -> dict[str, str]:
    return {"layer": ""} if any(key_of(str(key)) in LAYER_KEYS and not given[key] for key in given) else {}


def _salvage(block: str, fault: str) -> tuple[dict[str, Any], tuple[str, ...]]:
    fields = _entries(block)
    if _declares_layer(block):
        return fields | {"layer": "L3"}, (f"The front matter {fault}. Until then {HELD_BACK}.",)
    return fields, (f"The front matter {fault}.",)


def describe(source: Source, fields: Fields, warnings: tuple[str, ...] = ()) -> Source:
    """The source with what `fields` declare on top."""
    layer, layer_warnings = _layer(first(fields, LAYER_KEYS))
    guests = tuple(name for entry in names(first(fields, _GUEST_KEYS)) for name in _AND.split(entry))
    described = replace(
        source,
        declared_id=source.declared_id or short_text(first(fields, ("sourceid", "id"))),
        title=short_text(first(fields, ("title", "titulo"))) or source.title,
        date=_date(fields) or source.date,
        url=_url(fields) or source.url,
        guests=guests or source.guests,
        layer=max(filter(None, (layer, source.layer)), default=None),
        warnings=(*source.warnings, *warnings, *layer_warnings),
    )
    return _check_duration(described, fields)


def with_sidecar(source: Source, sidecar: bytes) -> Source:
    """The source with its gaps filled from a yt-dlp `.info.json`."""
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
    title = short_text(fields.get("title"))
    filled = replace(source, title=source.title or title, date=source.date or _date(fields))
    return filled if source.url else _check_duration(replace(filled, url=_url(fields)), fields)


def _layer(value: object) -> tuple[Layer | None, tuple[str, ...]]:
    if value is None:
        return None, ()
    name = short_text(value) or ""
    if layer := layer_named(name):
        return layer, ()
    return "L3", (f'The layer "{name}" is not known, so {HELD_BACK}. Use public, team or private.',)


def _date(fields: Fields) -> str | None:
    """ISO 8601 where the year comes first. 01/02/2024 has two readings, so it stays as written."""
    date = short_text(first(fields, _DATE_KEYS))
    if match := _DATE.fullmatch(date or ""):
        return "-".join(match.groups())
    return date if date and len(date) <= 40 and any(map(str.isdecimal, date)) else None


def _url(fields: Fields) -> str | None:
    for key in _URL_KEYS:
        value = fields.get(key)
        if isinstance(value, str) and _URL.fullmatch(url := value.strip()) and url.isprintable():
            return url
    return None


def _check_duration(source: Source, fields: Fields) -> Source:
    """Withhold a link that seems to be another recording's."""
    duration = parse_seconds(first(fields, ("durationseconds", "duration", "duracao")))
    timed = [chunk for chunk in source.chunks if chunk.start_seconds is not None]
    if not (source.url and duration and timed):
        return source
    last = max(chunk.start_seconds or 0 for chunk in timed)
    # Times may be sparse, so the words after the last one count too, at the pace of slow speech.
    tail = sum(chunk.text.count(" ") + 1 for chunk in source.chunks if chunk.start_seconds == last) / 1.5
    slack = max(120, duration * 0.1)
    # A handful of timed lines is an excerpt, which may well stop early.
    stops_early = len(timed) >= 20 and last + tail < duration - 2 * slack
    if last <= duration + slack and not stops_early:
        return source
    warning = (
        f"The declared duration is {clock(duration)}, but the last time in the transcript is {clock(last)}. "
        "The link may be another recording's, so it is withheld. Correct the link and the duration."
    )
    return replace(source, url=None, warnings=(*source.warnings, warning))
