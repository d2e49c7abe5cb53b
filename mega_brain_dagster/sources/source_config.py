"""`config/sources.yaml`: what the user settles about files, by path pattern, without editing them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, RootModel

from mega_brain_dagster.core.config import Settings, override, refuse_near_names
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import fold
from mega_brain_dagster.sources.pieces import clean

_FILE = "sources.yaml"


def _pattern(pattern: str) -> str:
    from mega_brain_dagster.core.path_patterns import pattern_readings

    if pattern in _Entry.model_fields:
        raise ValueError('it must be indented below the pattern of a path, such as "/calls/*.txt":')
    if not pattern.strip() or pattern.startswith("!") or not pattern_readings(pattern):
        raise ValueError('it must be a pattern as in .gitignore, without "!", such as "/calls/*.txt"')
    return pattern


def _date(given: object) -> str:
    from mega_brain_dagster.sources.metadata import read_date

    date, fault = read_date(str(given)) if given else ("", None)
    if fault or date is None:
        raise ValueError("it must be a date with one reading. Write it as 2025-03-04")
    return date


def _link(given: str) -> str:
    from mega_brain_dagster.sources.metadata import read_link

    if (link := read_link(given) if given else "") is None:
        raise ValueError("it must be a web address. Copy it from the browser, with its https://")
    return link


_Text = Annotated[str, AfterValidator(clean)]


class _Entry(Settings):
    speaker: _Text = ""
    host: _Text = ""
    labels: dict[_Text, Annotated[_Text, BeforeValidator(lambda name: "" if name is None else name)]] = {}  # noqa: RUF012
    title: _Text = ""
    date: Annotated[str, BeforeValidator(_date)] = ""
    link: Annotated[str, AfterValidator(_link)] = ""


class _Entries(RootModel[dict[Annotated[str, AfterValidator(_pattern)], _Entry]]):
    pass


@dataclass(frozen=True, slots=True)
class SourceConfig:
    """The patterns in the order written, each with the keys that it gives."""

    entries: Sequence[tuple[str, dict[str, Any]]] = ()

    def entry_for(self, path: str) -> str:
        """Return what all matching patterns settle about a file, as JSON, or "". A later pattern wins, key by key."""
        merged: dict[str, Any] = {}
        for pattern, given in self.entries:
            if _matches(pattern, path):
                labels = merged.get("labels", {}) | given.get("labels", {})
                merged |= given | ({"labels": labels} if labels else {})
        return json.dumps(merged, sort_keys=True) if merged else ""

    def unmatched(self, paths: Sequence[str]) -> list[str]:
        """Return the patterns that match none of these paths."""
        return [pattern for pattern, _ in self.entries if not any(_matches(pattern, path) for path in paths)]


def load_source_config(home: Home) -> SourceConfig:
    """Read `config/sources.yaml`, if there is one. Raises `ConfigError` with the line of each fault."""
    refuse_near_names(home, _FILE)
    if not (path := home.config / _FILE).exists():
        return SourceConfig()
    example = {"": dict.fromkeys(_Entry.model_fields, "")}
    given = override(_Entries, {}, path.read_bytes(), home.relative(path), example=example).root
    return SourceConfig([(pattern, entry.model_dump(exclude_unset=True)) for pattern, entry in given.items()])


def _matches(pattern: str, path: str) -> bool:
    from mega_brain_dagster.core.path_patterns import path_spec

    return path_spec((pattern,)).match_file(fold(path))
