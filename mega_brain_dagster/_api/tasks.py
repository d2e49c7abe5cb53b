"""Running a task."""

import sys
from typing import Any

from mega_brain_dagster._api.protocol import logged
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.tasks.manual import Prompt
from mega_brain_dagster.tasks.running import run_task


@logged
def execute_task(task_id: str, inputs: dict[str, Any], context: dict[str, Any] | None = None) -> dict[str, Any]:
    """Run `tasks/<task_id>.md` after its dependencies. The call is the approval of the commands that they run.

    `context` holds the outputs of earlier tasks by id, and those are not run again. The result has `task_id`, `status`
    (success, failure or skipped), `outputs`, `execution_time` in seconds and `errors`.
    """
    return run_task(Home.locate(), task_id, inputs, context, asked=True, prompt=terminal_prompt()).as_dict()


def terminal_prompt() -> Prompt | None:
    """None where nobody sits at a terminal."""

    def prompt(text: str) -> str | None:
        sys.stderr.write("".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text))
        sys.stderr.flush()
        return line.strip() if (line := sys.stdin.readline()) else None

    return prompt if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty() else None
