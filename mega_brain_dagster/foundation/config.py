"""Config files: packaged defaults, a user's overrides on top, and every fault reported with its line."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from mega_brain_dagster.foundation.decoding import decode
from mega_brain_dagster.foundation.errors import ConfigError, require_format
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import fold

DEFAULTS = Path(__file__).resolve().parent.parent / "defaults"
_FORMAT_VERSION = 1
_NEAR_NAME = 0.82
_TRANSLATED = {"camadas": "layers", "camada": "layers", "configuracoes": "settings"}
# With any other, such as .bak or .old, a file is a copy that was put aside.
_TEXT_SUFFIXES = frozenset({"yaml", "yml", "yam", "ymal", "txt", "rtf", "json", "toml"})
_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

Keys = tuple[str | int, ...]


class Settings(BaseModel):
    """The base of every config model: frozen, and strict about unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


S = TypeVar("S", bound=Settings)


def _fraction(value: float) -> float:
    if not 0 <= value <= 1:
        hint = f". Did you mean {value / 100:g}?" if 1 < value <= 100 else ""
        raise ValueError(f"it must lie between 0 and 1{hint}")
    return value


Fraction = Annotated[float, AfterValidator(_fraction)]


@cache
def packaged(path: Path) -> Any:
    """A YAML file that ships with the package. Callers share the result and must not change it."""
    return yaml.load(path.read_bytes(), _LOADER)


def load_config(model: type[S], name: str, home: Home, *, extend_lists: bool = False) -> S:
    """The packaged file `name`, with `config/<name>` of the home on top where there is one.

    Mappings merge key by key. A list replaces the default one, or is added to it with `extend_lists`.
    """
    defaults, path = packaged(DEFAULTS / name), home.config / name
    refuse_near_names(home, name)
    if not path.exists():
        return model.model_validate(_without_version(defaults, name))
    return override(model, defaults, path.read_bytes(), home.relative(path), extend_lists=extend_lists)


def refuse_near_names(home: Home, name: str) -> None:
    """Raise if `config/` has a file that seems meant as this one, such as `layers.yml`. It would go unread."""
    right = home.config / name
    for path in sorted(home.config.glob("[!.]*")):
        stem, *suffixes = fold(path.name).split(".")
        meant = _TRANSLATED.get(letters := re.sub("[^a-z]", "", stem), letters)
        near = difflib.SequenceMatcher(None, meant, re.sub("[^a-z]", "", fold(right.stem))).ratio() >= _NEAR_NAME
        if near and _TEXT_SUFFIXES.issuperset(suffixes) and path.is_file() and not _is_same(path, right):
            remedy = (
                f"Move what it says into config/{name}, and delete it" if right.exists() else f"Rename it to {name}"
            )
            raise ConfigError(f"{home.relative(path)} is not read under that name. {remedy}.")


def _is_same(path: Path, other: Path) -> bool:
    return other.exists() and path.samefile(other)


def override(model: type[S], base: Mapping[str, Any], data: bytes, place: str, *, extend_lists: bool = False) -> S:
    """Validate `base` with the YAML in `data` on top. `place` names that YAML in errors."""
    given, lines = parse_yaml(data, place)
    merged = _merge(base, given, extend_lists)
    try:
        return model.model_validate(_without_version(merged, place))
    except ValidationError as error:
        faults = (_describe(fault, place, lines, base) for fault in error.errors())
        raise ConfigError("\n".join(dict.fromkeys(faults))) from None


def parse_yaml(data: bytes, place: str) -> tuple[dict[str, Any], dict[Keys, int]]:
    """A user's YAML mapping, and the line of each key in it."""
    try:
        # Text copied from a web page has no-break spaces, which YAML does not take for spaces.
        loader = _LOADER(decode(data).replace("\u00a0", " "))
        node = loader.get_single_node()
        lines = dict(_key_lines(node, (), place))
        given = loader.construct_document(node) if node else None
    except UnicodeError:
        raise ConfigError(f"{place} is not text. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        remedy = "Indent with spaces, not tabs, and put quotes around a value that holds a colon or starts with a sign."
        raise ConfigError(f"{place}, line {line}: this is not valid YAML ({error.problem}). {remedy}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ConfigError(f"{place} is not valid YAML ({error}). Mend or delete it.") from None
    if not isinstance(given, dict | None):
        raise ConfigError(f"{place}, line 1: the file must hold `key: value` lines.")
    return given or {}, lines


def _key_lines(node: yaml.Node | None, keys: Keys, place: str) -> Iterator[tuple[Keys, int]]:
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in seen:
                raise ConfigError(f"{place}, line {line}: {name} is given twice. Keep one.")
            seen.add(name)
            yield (*keys, name), line
            yield from _key_lines(value, (*keys, name), place)


def _without_version(content: Mapping[str, Any], place: str) -> dict[str, Any]:
    version = content.get("version", _FORMAT_VERSION)
    if not str(version).split(".")[0].isdecimal():
        raise ConfigError(f"{place}: version is {version!r}, but it must be a number. Use {_FORMAT_VERSION}.")
    require_format(place, int(str(version).split(".")[0]), _FORMAT_VERSION)
    return {key: value for key, value in content.items() if key != "version"}


def _merge(base: Any, given: Any, extend_lists: bool) -> Any:
    if isinstance(base, Mapping) and isinstance(given, Mapping | None):
        return {**base, **{key: _merge(base.get(key), value, extend_lists) for key, value in (given or {}).items()}}
    if extend_lists and isinstance(base, list) and isinstance(given, list | None):
        return base + [item for item in given or () if item not in base]
    return given


def _describe(fault: ErrorDetails, place: str, lines: Mapping[Keys, int], base: Mapping[str, Any]) -> str:
    keys = fault["loc"]
    line = next((lines[keys[:depth]] for depth in range(len(keys), 0, -1) if keys[:depth] in lines), None)
    where = f"{place}, line {line}" if line else place
    name = next((key for key in reversed(keys) if isinstance(key, str)), "the file")
    if fault["type"] == "extra_forbidden":
        return f"{where}: {name} is not a known key. {_suggest(name, base, keys[:-1])}"
    if fault["type"] == "missing":
        return f"{where}: {name} is missing. Add it."
    problem = fault["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    stop = "" if problem.endswith((".", "?")) else "."
    if fault["input"] is None:
        return f"{where}: {name} has no value, but {problem}{stop}"
    if isinstance(fault["input"], Mapping):
        return f"{where}: in {name}, {problem}{stop}"
    return f"{where}: {name} is {fault['input']!r}, but {problem}{stop}"


def _suggest(name: str, base: Any, keys: Sequence[str | int]) -> str:
    for key in keys:
        # Under a key that the user added, the entries beside it show what is allowed.
        base = base.get(key, next(iter(base.values()), None)) if isinstance(base, Mapping) else None
    known = [str(key) for key in base] if isinstance(base, Mapping) else []
    if close := difflib.get_close_matches(name, known, n=1):
        return f"Did you mean {close[0]}?"
    return f"Known keys: {', '.join(known)}." if known else "Remove it."
