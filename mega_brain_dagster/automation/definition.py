"""`tasks/<id>.md`: front matter that says how the task runs, and below it the instructions."""

import errno
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from mega_brain_dagster.automation.schemas import Schema
from mega_brain_dagster.core.config import DEFAULTS, Settings, override
from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import ConfigError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest

_PACKAGED = DEFAULTS / "tasks"
_ID = re.compile(r"[^\W_][\w.-]{0,99}")
_FRONT_MATTER = re.compile(r"\s*?^---[ \t]*$(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_UNTIL = re.compile(r"run( \S+)?|check \S+")
_WEEK_SECONDS = 7 * 24 * 3600


class FrontMatter(Settings):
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
    id: str
    path: Path
    front: FrontMatter
    instructions: str

    @property
    def is_repair(self) -> bool:
        """Whether the task's goal is that a run or a check passes again."""
        return self.front.execution_type == "Agent" and bool(self.front.until)

    @property
    def script(self) -> Path | None:
        """The script's path, beside the task's file. A copy of a packaged task finds the packaged script too."""
        if not self.front.script:
            return None
        own, packaged = self.path.parent / self.front.script, _PACKAGED / self.front.script
        return packaged if packaged.is_file() and not own.exists() else own

    @property
    def digest(self) -> str:
        """A hash of all that an approval covers: the front matter, the instructions and the script."""
        code = self.script.read_bytes() if self.script and self.script.is_file() else b""
        return digest(self.front.model_dump_json(), self.instructions, code)


def task_path(home: Home, task_id: str) -> Path:
    """Where the home keeps this task. An id is a plain name, so it cannot lead out of the folder."""
    if not isinstance(task_id, str) or not _ID.fullmatch(task_id):
        raise UsageError(f"{task_id!r} is not a task id. An id holds letters, digits, - _ and ., as in TSK-020.")
    return home.tasks / f"{task_id}.md"


def task_ids(home: Home) -> list[str]:
    files = (path for folder in (home.tasks, _PACKAGED) for path in folder.glob("*.md") if path.is_file())
    return sorted({path.stem for path in files if _ID.fullmatch(path.stem)})


def load_task(home: Home, task_id: str) -> Task:
    """The home's task, else the packaged one. Raises `FileNotFoundError`, or `ConfigError` with each fault."""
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
