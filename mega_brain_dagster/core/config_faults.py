"""Messages for faults in config files: the line, the cause and the remedy, in place of the libraries' own words."""

import difflib
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import yaml
from pydantic_core import ErrorDetails

Keys = tuple[str | int, ...]

_LIST, _KEYS, _NUMBER, _WHOLE = "be a list", "hold keys with values", "be a number", "be a whole number"
# By the start of pydantic's error type.
_REQUIREMENTS = {
    **dict.fromkeys(("tuple_type", "list_type", "set_type", "frozen_set_type"), _LIST),
    **dict.fromkeys(("dict_type", "mapping_type", "model_type", "model_attributes_type"), _KEYS),
    **dict.fromkeys(("float_", "decimal_type", "decimal_parsing", "finite_number"), _NUMBER),
    **dict.fromkeys(("string_type", "invalid_key"), "be text"),
    "int_": _WHOLE,
    "bool_": "be true or false",
    "string_too_short": "not be empty",
    "too_short": "hold {min_length} or more items",
    "too_long": "hold {max_length} items at most",
    "literal_error": "be {expected}",
    "greater_than_equal": "be {ge} or more",
    "greater_than": "be more than {gt}",
    "less_than_equal": "be {le} or less",
    "less_than": "be less than {lt}",
    "string_pattern_mismatch": "match the pattern {pattern}",
}
# By what the parser says, in either of PyYAML's two parsers.
_SLIPS = (
    ("another document", "a second `---` starts another document. Remove it."),
    ("escape|hexde|hexadec", "a backslash in double quotes starts an escape. Use single quotes, or forward slashes."),
    ("quoted scalar", "a quote is opened and never closed. Close it."),
    ("flow (sequence|mapping|node)", "a bracket is never closed, or a comma is missing. Add it."),
    ("alias|anchor|tag|cannot start any token", "a value starts with a sign such as * & ! @ or %. Put it in quotes."),
    ("simple key", "a key has no colon, or no space after it. Write `key: value`."),
    (
        "mapping values are not allowed",
        "a colon stands where none can. Put a value that holds one in quotes; "
        "or else mend this line's indent, or the colon that ends the line above.",
    ),
    ("block (mapping|collection)", "the line does not fit those above it. Give it their indent, and check its quotes."),
)
_LONGEST_VALUE = 60


def describe_slip(error: yaml.MarkedYAMLError, text: str, place: str) -> str:
    """Describe a fault in the YAML syntax itself, with its line and the likely remedy."""
    said = f"{error.context} {error.problem}"
    opened = re.search("quoted scalar|flow (sequence|mapping)|simple key", said)
    mark = (error.context_mark if opened else None) or error.problem_mark
    line = min(mark.line if mark else 0, text.rstrip().count("\n"))
    if re.match(r" *\t", text.split("\n")[line]):
        cause = "the line is indented with a tab. Use spaces."
    else:
        cause = next((cause for sign, cause in _SLIPS if re.search(sign, said)), f"{error.problem}. Mend the line.")
    return f"{place}, line {line + 1}: this is not valid YAML, since {cause}"


def requirement(fault: ErrorDetails) -> str:
    """Say what a value fails to be, as in "it must be a number"."""
    if must := _must(fault):
        return f"it must {must.format_map(fault.get('ctx', {}))}"
    return fault["msg"].removeprefix("Value error, ").replace("Input should", "it must")


def describe_fault(fault: ErrorDetails, place: str, lines: Mapping[Keys, int], base: Mapping[str, Any]) -> str:
    """Describe a wrong key or value. `base` holds the defaults, and `lines` the line of each key that was given."""
    keys = tuple(key for key in fault["loc"] if key != "[key]")
    line = next((lines[keys[:depth]] for depth in range(len(keys), 0, -1) if keys[:depth] in lines), None)
    where = f"{place}, line {line}" if line else place
    name = next((key for key in reversed(keys) if isinstance(key, str)), "the file")
    if fault["type"] == "extra_forbidden":
        return f"{where}: {name} is not a known key. {_suggest(name, base, keys[:-1])}"
    if fault["type"] == "missing":
        return f"{where}: {name} is missing. Add it."
    value, problem = fault["input"], requirement(fault)
    problem += ("" if problem.endswith((".", "?")) else ".") + _remedy(fault, name, _under(base, keys))
    if fault["type"] == "invalid_key" or "[key]" in fault["loc"]:
        name = "a key"
    elif keys and isinstance(keys[-1], int):
        name = f"an item of {name}"
    if value is None:
        return f"{where}: {name} has no value, but {problem}"
    if isinstance(value, Mapping) and not _must(fault):
        return f"{where}: in {name}, {problem}"
    shown = repr(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return f"{where}: {name} is {shown[:_LONGEST_VALUE]}{'…' if shown[_LONGEST_VALUE:] else ''}, but {problem}"


def _must(fault: ErrorDetails) -> str | None:
    return next((must for start, must in _REQUIREMENTS.items() if fault["type"].startswith(start)), None)


def _remedy(fault: ErrorDetails, name: str, default: Any) -> str:
    must, value = _must(fault), fault["input"]
    if must == _LIST:
        return f" Write `{name}: [first, second]`, or each item on a line of its own after `- `."
    if must == _KEYS:
        return f" Write each as `key: value`, with a space after the colon, on an indented line below {name}."
    if must == _NUMBER and isinstance(value, str) and re.fullmatch(r"-?\d+,\d+", value):
        return f" Did you mean {value.replace(',', '.')}?"
    if must == "be text":
        return " Put it in quotes." if value is not None else " Give it one, or remove the line."
    if must and isinstance(default, int | float):
        return f" Remove the line for the default, {json.dumps(default)}."
    return ""


def _under(base: Any, keys: Sequence[str | int]) -> Any:
    for key in keys:
        base = base.get(key) if isinstance(base, Mapping) else None
    return base


def _suggest(name: str, base: Any, keys: Sequence[str | int]) -> str:
    for key in keys:
        # Under a key that the user added, the entries beside it show what is allowed.
        base = base.get(key, next(iter(base.values()), None)) if isinstance(base, Mapping) else None
    known = {str(key): value for key, value in base.items()} if isinstance(base, Mapping) else {}
    if above := next((key for key, value in known.items() if isinstance(value, Mapping) and name in value), None):
        return f"Indent it below {above}."
    if close := difflib.get_close_matches(name, known, n=1):
        return f"Did you mean {close[0]}?"
    return f"Known keys: {', '.join(known)}." if known else "Remove it."
