"""What a person or the delegate is told of a task."""

import json
import re
from collections.abc import Sequence

from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.store.memory import MEMORY_PREFIX, load_memory
from mega_brain_dagster.tasks.definition import Task
from mega_brain_dagster.tasks.state import Values

_CITED = re.compile(rf"\[({MEMORY_PREFIX}\w+)\]")


def with_memories(home: Home, text: str) -> str:
    """Files only cite remembered items, so that forgetting one leaves no copy. Their words are filled in here."""
    if not _CITED.search(text):
        return text
    items = {item.id: item.text for item in load_memory(home).items}
    return _CITED.sub(lambda cited: f"{items.get(cited[1], '(forgotten)')} {cited[0]}", text)


def briefing(home: Home, task: Task, inputs: Values, context: Values, faults: Sequence[str] = ()) -> str:
    parts = [f"# {task.id} {task.front.title}".strip(), with_memories(home, task.instructions)]
    for heading, values in (("Inputs", inputs), ("Outputs of earlier tasks", context)):
        if values:
            parts.append(f"## {heading}\n\n{_json(values)}")
    if faults:
        parts.append("## What fails now\n\n" + "\n".join(faults))
    return "\n\n".join(filter(None, parts))


def delegate_prompt(home: Home, task: Task, inputs: Values, context: Values, faults: Sequence[str]) -> str:
    prompt = briefing(home, task, inputs, context, faults)
    if task.front.acceptance:
        wanted = _json(task.front.acceptance)
        return f"{prompt}\n\n## Your answer\n\nEnd with one JSON object whose keys meet these schemas:\n\n{wanted}\n"
    return f"{prompt}\n"


def _json(values: Values) -> str:
    return json.dumps(values, indent=2, ensure_ascii=False)
