"""What an entry of each kind must hold. It is checked before an entry is stored, and again when it is read."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, get_args

from mega_brain_dagster.core.records import ENTITY_TYPES, Level
from mega_brain_dagster.core.text import words


class _Rule(NamedTuple):
    must_be: str
    holds: Callable[[Any], object]


def _list_of(must_be: str, holds: Callable[[Any], object]) -> _Rule:
    return _Rule(f"a list of {must_be}", lambda value: isinstance(value, list) and all(map(holds, value)))


def _having(**rules: _Rule) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and all(rule.holds(value.get(key)) for key, rule in rules.items())


_TEXT = _Rule("text", lambda value: isinstance(value, str))
_OPTIONAL_TEXT = _Rule("text", lambda value: isinstance(value, str | None))
_NUMBER = _Rule("a whole number", lambda value: isinstance(value, int))
_NAME = _Rule("a name", lambda value: isinstance(value, str) and value.strip())
_ROLE = _Rule("a name with a letter or a digit", lambda value: isinstance(value, str) and words(value))
_TYPE = _Rule(f"one of {', '.join(ENTITY_TYPES)}", lambda value: value in ENTITY_TYPES)
_LEVEL = _Rule(f"one of {', '.join(get_args(Level))}", lambda value: value in (None, *get_args(Level)))
_OF_MENTION = ("alias", "source_id", "context", "detected_at", "domain_hint")
_ENTITY = {"entity_type": _TYPE, "name": _NAME}
_ACTIONS = _list_of("actions, each with its id, cell and key", _having(id=_TEXT, cell=_TEXT, key=_TEXT))
_ENTITIES = _list_of("entities, each with its entity_type and canonical", _having(entity_type=_TYPE, canonical=_NAME))
_PARTS = _list_of("objects", _having())

_RULES: Mapping[str, Mapping[str, _Rule]] = {
    "undo": {"ids": _list_of("entry numbers", _NUMBER.holds)},
    "checkpoint": {"name": _OPTIONAL_TEXT},
    **dict.fromkeys(("merge", "separate", "rename"), _ENTITY | {"other": _NAME}),
    "ignore": _ENTITY,
    "register": {**_ENTITY, "level": _LEVEL, **dict.fromkeys(_OF_MENTION, _OPTIONAL_TEXT)},
    "approve": {"actions": _ACTIONS},
    "veto": {"actions": _ACTIONS},
    "exclude": {"text_hash": _TEXT},
    "pin": _ENTITY | {"text_hash": _TEXT, "word_count": _NUMBER, "facet": _OPTIONAL_TEXT},
    "import": {"entities": _ENTITIES},
    "autonomy": {"cell": _TEXT, "level": _TEXT},
    "waive": {"keys": _list_of("texts", _TEXT.holds)},
}


def fault_of(kind: str, data: Mapping[str, Any]) -> str | None:
    """What is wrong with an entry's data. Each of its `parts` is judged with the shared keys."""
    if not _PARTS.holds(parts := data.get("parts", [{}])):
        return f"parts must be {_PARTS.must_be}"
    for part in parts:
        given = {**data, **part}
        for key, rule in _RULES.get(kind, {}).items():
            if rule is _NAME and given["entity_type"] == "role":
                rule = _ROLE  # Nothing else is left of a role's name in its canonical form.
            if not rule.holds(value := given.get(key)):
                found = "missing" if value is None else json.dumps(value)[:60]
                return f"{key} is {found}, but it must be {rule.must_be}"
    return None
