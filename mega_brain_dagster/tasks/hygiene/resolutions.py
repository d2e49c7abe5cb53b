"""How failures like this one were resolved before: in earlier tasks, in memory, and in the inbox's logs and records."""

import re
from collections.abc import Iterator
from contextlib import suppress

from rapidfuzz import fuzz

from mega_brain_dagster.foundation.errors import MegaBrainError
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import bare_words, words
from mega_brain_dagster.tasks.definition import Task, load_task, task_ids
from mega_brain_dagster.tasks.state import load_state

REPAIR_PREFIX = "FIX"
_SHOWN = 3
_LEAST_LIKENESS = 60
_FEWEST_WORDS = 3
_LONGEST = 500
_SEARCHED = 200
# Most errors end with the same few remedies.
_COMMAND = re.compile(r"(Run )?`mega-brain [^`]*`")
_ERROR = re.compile(r"^## Error\n\n((?:    .*\n|\n)+)", re.MULTILINE)


def repairs(home: Home) -> Iterator[Task]:
    """The minted repairs. One that cannot be read is reported by `task list`, and holds up no other."""
    for task_id in task_ids(home):
        if task_id.startswith(f"{REPAIR_PREFIX}-"):
            with suppress(MegaBrainError, OSError):
                load_state(home, task_id)
                yield load_task(home, task_id)


def error_section(error: str) -> str:
    """Indented, so that nothing in it is taken for Markdown."""
    return "## Error\n\n" + "\n".join(f"    {line}" for line in error.splitlines())


def similar_resolutions(home: Home, error: str) -> list[str]:
    """One line each, the most alike first. A remembered item is cited, and never copied."""
    from_tasks = _from_tasks(home, error)
    from_items = []
    # What failed the run may well fail a search too.
    with suppress(MegaBrainError, OSError):
        from_items = [line for line in _from_items(home, error) if not any(line in other for other in from_tasks)]
    return from_tasks + from_items[:_SHOWN]


def _from_tasks(home: Home, error: str) -> list[str]:
    found = []
    for task in repairs(home):
        state, earlier = load_state(home, task.id), _ERROR.search(task.instructions + "\n")
        if earlier and state.outcome == "success" and state.detail:
            likeness = fuzz.token_sort_ratio(bare_words(error), bare_words(earlier[1]))
            found.append((likeness, state.timestamp or "", f"{task.id} ({likeness:.0f}% alike): {state.detail}"))
    return [line for likeness, _, line in sorted(found, reverse=True)[:_SHOWN] if likeness >= _LEAST_LIKENESS]


def _from_items(home: Home, error: str) -> Iterator[str]:
    from mega_brain_dagster.search.search import knowledge_items, search

    if knowledge_items(home, private=True):
        query = _COMMAND.sub("", error)
        for hit in search(home, query, k=_SEARCHED, private=True).hits:
            if hit.item and len(hit.matched) >= min(_FEWEST_WORDS, len(words(query))):
                yield f"{hit.item.text[:_LONGEST]} ({hit.credit})" if hit.item.source_id else f"[{hit.item.id}]"
