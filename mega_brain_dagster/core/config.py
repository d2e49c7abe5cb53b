"""Config files: packaged defaults, a user's overrides on top, and every fault reported with its line."""

import difflib
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from mega_brain_dagster.core.config_faults import Keys, describe_fault, describe_slip
from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import ConfigError, require_format
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import fold

DEFAULTS = Path(__file__).resolve().parent.parent / "defaults"
_FORMAT_VERSION = 1
_NEAR_NAME = 0.82
_TRANSLATED = {"camadas": "layers", "camada": "layers", "configuracoes": "settings"}
# With any other, such as .bak or .old, a file is a copy that was put aside.
_TEXT_SUFFIXES = frozenset({"yaml", "yml", "yam", "ymal", "txt", "rtf", "json", "toml"})
_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _UserLoader(_LOADER):  # type: ignore[misc]
    """A YAML loader that names the line of a value that looks like a date and is none."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        """Build one value, and turn a failure to read it into an error with its line."""
        try:
            return super().construct_object(node, deep)
        except ValueError:
            problem = f"{node.value} is read as a date or a number, and is none"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None


class Settings(BaseModel):
    """The base of every config model: frozen, and strict about unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


S = TypeVar("S", bound=BaseModel)


def _fraction(value: float) -> float:
    if not 0 <= value <= 1:
        hint = f". Did you mean {value / 100:g}?" if 1 < value <= 100 else ""
        raise ValueError(f"it must lie between 0 and 1{hint}")
    return value


Fraction = Annotated[float, AfterValidator(_fraction)]


@cache
def packaged(path: Path) -> Any:
    """Load a YAML file that ships with the package. Callers share the result and must not change it."""
    return yaml.load(path.read_bytes(), _LOADER)


def load_config(model: type[S], name: str, home: Home, *, extend_lists: bool = False) -> S:
    """Load and validate the packaged file `name`, with the home's `config/<name>` on top where there is one.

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


def override(
    model: type[S],
    base: Mapping[str, Any],
    data: bytes,
    place: str,
    *,
    extend_lists: bool = False,
    example: Mapping[str, Any] | None = None,
) -> S:
    """Validate `base` with the YAML in `data` on top. `place` names that YAML in errors.

    `example` shows the known keys, for a file that has no defaults to show them.
    """
    given, lines = parse_yaml(data, place)
    merged = _merge(base, given, extend_lists)
    try:
        return model.model_validate(_without_version(merged, place))
    except ValidationError as error:
        faults = (describe_fault(fault, place, lines, example or base) for fault in error.errors())
        raise ConfigError("\n".join(dict.fromkeys(faults))) from None


def parse_yaml(data: bytes, place: str) -> tuple[dict[str, Any], dict[Keys, int]]:
    """Parse a user's YAML file, and return its mapping with the line of each key. `place` names it in errors."""
    try:
        # Text copied from a web page has no-break spaces, which YAML does not take for spaces.
        text = decode(data).replace("\u00a0", " ")
    except UnicodeError:
        raise ConfigError(f"{place} is not text. Save it as UTF-8.") from None
    if hidden := yaml.reader.Reader.NON_PRINTABLE.search(text):
        line = text.count("\n", 0, hidden.start()) + 1
        raise ConfigError(f"{place}, line {line}: it holds the invisible character U+{ord(hidden[0]):04X}. Retype it.")
    try:
        loader = _UserLoader(text)
        node = loader.get_single_node()
        lines = dict(_key_lines(node, (), place))
        given = loader.construct_document(node) if node else None
    except yaml.MarkedYAMLError as error:
        raise ConfigError(describe_slip(error, text, place)) from None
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
