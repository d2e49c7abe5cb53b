"""Writes themes into `config/DOMAINS-TAXONOMY.yaml`. Text is only inserted, so comments and layout stay."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import yaml

from mega_brain_dagster.core.config import parse_yaml
from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.detection.taxonomy import TAXONOMY_FILE

_PLACE = f"config/{TAXONOMY_FILE}"
_NULL = "tag:yaml.org,2002:null"


def theme_entry(title: str, strong: Sequence[str], terms: Sequence[str], weak: Sequence[str]) -> dict[str, Any]:
    """An entry of the taxonomy file, without its empty keys."""
    entry = {"title": title, "strong_terms": list(strong), "terms": list(terms), "weak_terms": list(weak)}
    return {key: value for key, value in entry.items() if value}


def theme_yaml(code: str, entry: Mapping[str, Any]) -> str:
    """The lines of an entry, to stand under `themes:`."""
    return _block({code: dict(entry)}, 2).rstrip()


def with_theme(data: bytes, code: str, entry: Mapping[str, Any]) -> bytes:
    """The file with this entry under `themes`. An entry that it has already gets the terms added to its lists."""
    expected = parse_yaml(data, _PLACE)[0]
    text = decode(data).replace("\u00a0", " ")
    text += "\n" if text and not text.endswith("\n") else ""
    for key, value in entry.items():
        addition = {"themes": {code: {key: value}}}
        expected = _merged(expected, addition)
        root = yaml.compose(text, yaml.SafeLoader)
        text = _inserted(text, root, addition) if isinstance(root, yaml.MappingNode) else text + _block(addition, 0)
    with suppress(ConfigError):
        if parse_yaml(text.encode(), _PLACE)[0] == expected:
            return text.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode()
    lines = theme_yaml(code, entry)
    raise ConfigError(f"{_PLACE} has a layout that cannot be edited safely. Add this under `themes:` there:\n{lines}")


def _merged(given: Any, addition: Any) -> Any:
    if given is None:
        return addition
    if isinstance(addition, dict):
        return given | {key: _merged(given.get(key), value) for key, value in addition.items()}
    return [*(given if isinstance(given, list) else [given]), *addition]


def _inserted(text: str, mapping: yaml.MappingNode, addition: Mapping[str, Any]) -> str:
    """The text with one key's value added to this mapping of it."""
    ((key, value),) = addition.items()
    name, node = next((pair for pair in mapping.value if pair[0].value == key), (None, None))
    if name is None or node is None:
        return _appended(text, mapping, addition)
    if isinstance(node, yaml.MappingNode):
        return _inserted(text, node, value)
    if isinstance(node, yaml.SequenceNode):
        return _appended(text, node, value)
    start, end = node.start_mark.index, node.end_mark.index
    if node.tag != _NULL:
        return f"{text[:start]}{_flow([yaml.safe_load(text[start:end]), *value])}{text[end:]}"
    if mapping.flow_style or not isinstance(value, dict):
        return f"{text[:start]} {_flow(value)}{text[end:]}"
    line_end = text.index("\n", end) + 1
    return text[:start] + text[end:line_end] + _block(value, name.start_mark.column + 2) + text[line_end:]


def _appended(text: str, node: yaml.CollectionNode, items: Any) -> str:
    """The text with these entries or items after the last ones of a mapping or list."""
    if node.flow_style:
        at = _last_end(node) if node.value else node.start_mark.index + 1
        return f"{text[:at]}{', ' if node.value else ''}{_flow(items)[1:-1]}{text[at:]}"
    at = text.index("\n", _last_end(node) - 1) + 1
    return text[:at] + _block(items, node.start_mark.column) + text[at:]


def _last_end(node: yaml.CollectionNode) -> int:
    """Where the last value ends. A block's own end lies after the comments that follow it."""
    last = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return (
        _last_end(last) if isinstance(last, yaml.CollectionNode) and not last.flow_style else int(last.end_mark.index)
    )


def _flow(value: object) -> str:
    return yaml.safe_dump(value, allow_unicode=True, default_flow_style=True, sort_keys=False, width=10**6).strip()


def _block(value: Any, indent: int) -> str:
    """Whole lines: one for each item of a list, and one for each key of a mapping."""
    if isinstance(value, list):
        return "".join(f"{' ' * indent}- {_flow([item])[1:-1]}\n" for item in value)
    lines = []
    for key, inner in value.items():
        rest = f"\n{_block(inner, indent + 2)}" if isinstance(inner, dict) else f" {_flow([inner])[1:-1]}\n"
        lines.append(f"{' ' * indent}{_flow([key])[1:-1]}:{rest}")
    return "".join(lines)
