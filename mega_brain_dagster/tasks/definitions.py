"""A task's files: `tasks/<id>.md` with the JSON Schemas of its inputs and outputs, and its state in `tasks/.state/`."""

import errno
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from filelock import FileLock
from jsonschema import Draft202012Validator, FormatChecker, SchemaError
from pydantic import BeforeValidator, Field, model_validator
from referencing import Registry
from referencing.exceptions import Unresolvable

from mega_brain_dagster.core.config import DEFAULTS, Settings, override
from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import ConfigError, MegaBrainError, UsageError
from mega_brain_dagster.core.files import load_versioned, now, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest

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
    """Return whether a value must be given: its schema has no default, and no `required: false`."""
    return "default" not in schema and schema.get("required") is not False


def faults_of(home: Home, schemas: Mapping[str, Schema], values: Mapping[str, Any], noun: str) -> Iterator[str]:
    """Yield a message for each value that is missing or wrong. `noun` is "input" or "output"."""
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
    """Convert what a person typed to the schema's type. What does not fit stays text, and fails later."""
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
    """Parse JSON, and refuse NaN and Infinity, which JSON lacks and which would pass any range."""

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


_PACKAGED = DEFAULTS / "tasks"
_ID = re.compile(r"[^\W_][\w.-]{0,99}")
_FRONT_MATTER = re.compile(r"\s*?^---[ \t]*$(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_UNTIL = re.compile(r"run( \S+)?|check \S+")
_WEEK_SECONDS = 7 * 24 * 3600


class FrontMatter(Settings):
    """The settings at the top of a task's file."""

    execution_type: Annotated[
        Literal["Script", "Hook", "Manual", "Agent"],
        BeforeValidator(lambda given: given.capitalize() if isinstance(given, str) else given),
    ]
    title: str = ""
    script: str | None = None
    command: tuple[str, ...] = ()
    inputs: dict[str, Schema] = Field(default_factory=dict)
    depends_on: tuple[str, ...] = ()
    acceptance: dict[str, Schema] = Field(default_factory=dict)
    until: str | None = None
    """What must pass before the task counts as done: `run`, `run ASSET` or `check NAME`."""
    attempts: Annotated[int, Field(ge=1, le=10)] = 1
    timeout_seconds: Annotated[float, Field(gt=0, le=_WEEK_SECONDS)] = 600

    @model_validator(mode="after")
    def _whole(self) -> Self:
        kind = self.execution_type
        rules = {
            "a Script, and no other type, has `script: FILE.py`": (kind == "Script") == bool(self.script),
            "a Hook, and no other type, has `command: [PROGRAM, ARGUMENT]`": (kind == "Hook") == bool(self.command),
            "until must be `run` or `check NAME`": self.until is None or _UNTIL.fullmatch(self.until),
            "depends_on must list task ids": all(map(_ID.fullmatch, self.depends_on)),
        }
        if broken := [rule for rule, holds in rules.items() if not holds]:
            raise ValueError("; ".join(broken))
        return self


@dataclass(frozen=True, slots=True)
class Task:
    """A task, as its file defines it."""

    id: str
    path: Path
    front: FrontMatter
    instructions: str

    @property
    def is_repair(self) -> bool:
        """Return whether the task's goal is that a run or a check passes again."""
        return self.front.execution_type == "Agent" and bool(self.front.until)

    @property
    def script(self) -> Path | None:
        """Return the script's path, beside the task's file. A copy of a packaged task finds the packaged script too."""
        if not self.front.script:
            return None
        own, packaged = self.path.parent / self.front.script, _PACKAGED / self.front.script
        return packaged if packaged.is_file() and not own.exists() else own

    @property
    def digest(self) -> str:
        """Hash all that an approval covers: the front matter, the instructions and the script."""
        code = self.script.read_bytes() if self.script and self.script.is_file() else b""
        return digest(self.front.model_dump_json(), self.instructions, code)


def task_path(home: Home, task_id: str) -> Path:
    """Return where the home keeps a task. Raise `UsageError` for an id that could lead out of the folder."""
    if not isinstance(task_id, str) or not _ID.fullmatch(task_id):
        raise UsageError(f"{task_id!r} is not a task id. An id holds letters, digits, - _ and ., as in TSK-020.")
    return home.tasks / f"{task_id}.md"


def task_ids(home: Home) -> list[str]:
    """Return the ids of the home's tasks and of the packaged ones, sorted."""
    files = (path for folder in (home.tasks, _PACKAGED) for path in folder.glob("*.md") if path.is_file())
    return sorted({path.stem for path in files if _ID.fullmatch(path.stem)})


def load_task(home: Home, task_id: str) -> Task:
    """Read the home's task, else the packaged one. Raises `FileNotFoundError`, or `ConfigError` with each fault."""
    own = task_path(home, task_id)
    path = own if own.is_file() else _PACKAGED / own.name
    if not path.is_file():
        raise FileNotFoundError(
            errno.ENOENT, f"There is no task {task_id} (`mega-brain task list` shows them)", str(own)
        )
    place = home.relative(path)
    try:
        text = decode(path.read_bytes())
    except UnicodeError:
        raise ConfigError(f"{place} is not text. Save it as UTF-8.") from None
    if not (match := _FRONT_MATTER.match(text)):
        raise ConfigError(f"{place}, line 1: a task starts with front matter between two `---` lines. Add it.")
    # The blank lines keep the line numbers in errors true, and the defaults let a mistyped key get its suggestion.
    block = "\n" * text.count("\n", 0, match.start(1)) + match[1]
    defaults = FrontMatter.model_construct().model_dump()
    return Task(task_id, path, override(FrontMatter, defaults, block.encode(), place), text[match.end() :].strip())


_FORMAT_VERSION = 1

Values = dict[str, Any]
Outcome = Literal["success", "failure", "skipped", "pending"]


@dataclass(frozen=True, slots=True)
class Request:
    """A manual task with one set of inputs."""

    inputs: Values
    outputs: Values | None = None
    """None while it is pending."""


@dataclass(slots=True)
class TaskState:
    """How a task last ended, and what people were asked for and gave."""

    outcome: Outcome | None = None
    timestamp: str | None = None
    detail: str | None = None
    """What went wrong, or what made it succeed. Never remembered text: that is cited by its id."""
    attempts: int = 0
    requests: dict[str, Request] = field(default_factory=dict)
    """By the `key_of` their inputs."""
    held: dict[str, dict[str, Values]] = field(default_factory=dict)
    """For each run that stopped at a pending task, the outputs of the tasks before that one."""

    def end(self, outcome: Outcome, detail: str | None = None) -> None:
        """Record an outcome, at the present time."""
        self.outcome, self.timestamp, self.detail = outcome, now(), detail


def key_of(value: object) -> str:
    """Hash a JSON value, whatever the order of its keys."""
    return digest(json.dumps(value, sort_keys=True))


def state_path(home: Home, task_id: str) -> Path:
    """Return the path of a task's state file."""
    return home.tasks / ".state" / f"{task_id}.json"


def load_state(home: Home, task_id: str) -> TaskState:
    """Read a task's state, or return an empty one if it has never run. Raise if the file is damaged."""
    path = state_path(home, task_id)
    state = load_versioned(path, _FORMAT_VERSION, _parse)
    if state is None and path.exists():
        raise MegaBrainError(f"{path} is damaged. Delete it, and {task_id} starts afresh.")
    return state or TaskState()


def _parse(content: dict[str, Any]) -> TaskState:
    requests = {key: Request(**request) for key, request in content.pop("requests").items()}
    return TaskState(requests=requests, **content)


@contextmanager
def changing_state(home: Home, task_id: str) -> Iterator[TaskState]:
    """Give a task's state to change under a lock, and save it afterwards."""
    path = state_path(home, task_id)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(".lock"), is_singleton=True):
        state = load_state(home, task_id)
        yield state
        save_versioned(path, _FORMAT_VERSION, asdict(state), indent=2)
