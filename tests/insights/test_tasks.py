"""What a reading task holds, and how a source is cut into tasks."""

import json
import random
from dataclasses import replace

import pytest

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record, undo
from mega_brain_dagster.insights.quotes import Turn
from mega_brain_dagster.insights.store import load_readings, save_reading
from mega_brain_dagster.insights.tasks import open_tasks, submit_reply
from mega_brain_dagster.insights.windows import SourceChunk, cut_windows
from mega_brain_dagster.registry.database import open_registry
from tests.insights.talk import HIRING, ON_HIRING, PAY, TALK
from tests.support import build, configure, distil, query

NOTES = "\n\n".join(f"Note {n} says that team {n * 7} should review its {n * 3} accounts each week." for n in range(60))


def test_a_task_holds_no_advertising_secret_or_excluded_text(home):
    secret = "AKIA" + "Q3XJ7L2MZP4WR6TB"
    more = (
        f"\nRui Melo (02:00): This episode is brought to you by Globex.\n\nNora Quill (02:10): Our key is {secret}.\n"
    )
    build(home, {"talk.md": TALK + more})
    with open_registry(home) as registry:
        record(home, corrections.exclude(registry, registry.value("SELECT chunk_id FROM chunks WHERE ordinal = 2")))
    [task] = open_tasks(home)
    text, instructions = task.prompt.rsplit("=====", 1)
    assert f"Nora Quill: {PAY}" in text
    assert not [hidden for hidden in ("Globex", secret, HIRING) if hidden in task.prompt]
    assert "Pricing" in instructions and "Closer" in instructions
    assert submit_reply(home, task.id, json.dumps([ON_HIRING]), model="m").refused

    distil(home)
    assert not list(open_tasks(home))
    record(home, undo(home))
    assert HIRING in next(open_tasks(home)).prompt
    with pytest.raises(UsageError, match="No indexed source"):
        next(open_tasks(home, ["tal"]))


def test_only_the_window_of_an_edit_is_read_again(home):
    configure(home, "settings.yaml", "distill: {task_words: 150}")
    build(home, {"notes.txt": NOTES})
    tasks = list(open_tasks(home))
    assert len(tasks) > 5 and max(task.words for task in tasks) <= 150
    assert "\n\n".join(chunk.turn.text for task in tasks for chunk in task.chunks) == NOTES
    distil(home)

    # As if a later release cut the same file into other chunks.
    first = next(iter(load_readings(home).values()))
    save_reading(home, replace(first, chunks=digest("other")))
    configure(home, "settings.yaml", "distill: {task_words: 90}")
    assert not list(open_tasks(home))
    save_reading(home, first)

    build(home, {"notes.txt": NOTES.replace("Note 20 ", "A new paragraph of some length stands here.\n\nNote 20 ")})
    [task] = open_tasks(home)
    assert "A new paragraph" in task.prompt
    assert query(home, "SELECT unread_words FROM insight_coverage") == [(8,)]


def test_an_edit_seldom_moves_the_other_cuts():
    dice, changed = random.Random(1), []

    def chunk(number):
        return SourceChunk(
            Turn(number, "Why?", f"S{number % 2}"), digest(str(dice.random())), dice.randint(5, 200), False
        )

    def windows(chunks):
        return {tuple(each.mark for each in window) for window in cut_windows(chunks, 3000)}

    for _ in range(50):
        chunks = [chunk(number) for number in range(300)]
        edited = [
            chunk(at) if at == place else each for place in [dice.randrange(300)] for at, each in enumerate(chunks)
        ]
        changed.append(len(windows(edited) - windows(chunks)))
    assert changed.count(1) >= 40
