"""A task's inputs and acceptance criteria: one JSON Schema for each name."""

import json
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from jsonschema import Draft202012Validator, FormatChecker, SchemaError
from pydantic import BeforeValidator
from referencing import Registry
from referencing.exceptions import Unresolvable

from mega_brain_dagster.core.home import Home

_LONGEST_FAULT = 300


def _schema(given: Any) -> Any:
    """Check and complete a schema. A type's name is short for one, and `required: false` is our one addition."""
    schema = {"type": given} if isinstance(given, str) else {} if given is None else given
    if not isinstance(schema, dict):
        raise ValueError("it must be the name of a type or a JSON Schema")
    schema = json.loads(json.dumps(schema, default=str))  # YAML reads dates, which JSON lacks.
    try:
        Draft202012Validator.check_schema(_standard(schema))
    except SchemaError as error:
        if list(error.path)[-1:] == ["type"]:
            raise ValueError("its type must be string, integer, number, boolean, array, object or null") from None
        raise ValueError(f"it is not a JSON Schema: {error.message}") from None
    return schema


Schema = Annotated[dict[str, Any], BeforeValidator(_schema)]


def is_required(schema: Schema) -> bool:
    return "default" not in schema and schema.get("required") is not False


def faults_of(home: Home, schemas: Mapping[str, Schema], values: Mapping[str, Any], noun: str) -> Iterator[str]:
    """A message for each value that is missing or wrong. `noun` is "input" or "output"."""
    formats = FormatChecker()
    formats.checks("file")(lambda path: not isinstance(path, str) or _is_file(home, path))
    for name, schema in schemas.items():
        if name not in values:
            if is_required(schema):
                about = f" ({schema['description'].rstrip('.')})" if "description" in schema else ""
                yield f"the {noun} {name} is missing{about}."
            continue
        # With an empty registry, a reference to another document is never fetched.
        validator = Draft202012Validator(_standard(schema), format_checker=formats, registry=Registry())
        try:
            for error in validator.iter_errors(values[name]):
                place = "".join(f"[{key!r}]" for key in error.absolute_path)
                yield f"the {noun} {name}{place} is wrong: {error.message[-_LONGEST_FAULT:]}."
        except Unresolvable as error:
            yield f"the schema of the {noun} {name} refers to {error.ref}, which is not in it. Write that part out."


def from_text(schema: Schema, text: str) -> Any:
    """What a person typed, as the type that the schema asks for. What does not fit stays text, and fails later."""
    types = schema.get("type")
    if types == "boolean":
        return {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False}.get(text.lower(), text)
    if "string" in (types or ()) or (not types and text in schema.get("enum", [text])):
        return text
    try:
        return parse_json(text)
    except ValueError:
        return text


def parse_json(text: str) -> Any:
    """As `json.loads`, without the NaN and Infinity that JSON lacks and that would pass any range."""

    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def _standard(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if not (key == "required" and isinstance(value, bool))}


def _is_file(home: Home, path: str) -> bool:
    try:
        return (home.root / path).is_file()
    except OSError:
        return False
