import os
import subprocess
import sys

import pytest

from mega_brain_dagster import MegaBrainError, execute_task
from mega_brain_dagster.automation.task_runs import complete_task, describe_task, run_task
from tests.support import cli, cli_json


@pytest.fixture(autouse=True)
def review(task):
    acceptance = {"grade": {"type": "integer", "maximum": 10}}
    task("REVIEW", body="Read the draft.", execution_type="Manual", inputs={"draft": "string"}, acceptance=acceptance)


def test_a_run_goes_on_where_it_waited_for_a_person(home, task):
    task("WRITE", "open('ran', 'a').write('x'); print(json.dumps({'draft': 'a.md'}))")
    task("REVIEW", execution_type="Manual", depends_on=["WRITE"], inputs={"draft": None}, acceptance={"ok": "boolean"})
    task("SEND", "print(json.dumps(context))", depends_on=["REVIEW"])
    result = execute_task("SEND", {})
    assert result["status"] == "skipped"
    assert "REVIEW is pending" in result["errors"][1]
    assert describe_task(home, "REVIEW").pending == [{"draft": "a.md"}]
    complete_task(home, "REVIEW", {"ok": "yes"}, inputs={})
    assert execute_task("SEND", {})["outputs"] == {"WRITE": {"draft": "a.md"}, "REVIEW": {"ok": True}}
    assert (home.root / "ran").read_text() == "x"


def test_each_set_of_inputs_is_completed_apart(home):
    for draft in "ab":
        execute_task("REVIEW", {"draft": draft})
    with pytest.raises(MegaBrainError, match="--input"):
        complete_task(home, "REVIEW", {"grade": "7"}, inputs={})
    with pytest.raises(MegaBrainError, match="maximum"):
        complete_task(home, "REVIEW", {"grade": "70"}, inputs={"draft": "b"})
    complete_task(home, "REVIEW", {"grade": "7"}, inputs={"draft": "b"})
    complete_task(home, "REVIEW", {"grade": "7"}, inputs={"draft": "a"}, dry_run=True)
    assert execute_task("REVIEW", {"draft": "a"})["status"] == "skipped"
    assert execute_task("REVIEW", {"draft": "b"})["outputs"] == {"grade": 7}
    assert run_task(home, "REVIEW", {"draft": "b"}, asked=True, again=True).outcome == "pending"


@pytest.mark.parametrize("answers", [["n"], [None], ["y", None]])
def test_a_person_who_declines_or_leaves_keeps_it_pending(home, answers):
    typed = iter(answers)
    assert run_task(home, "REVIEW", {"draft": "a"}, asked=True, prompt=lambda _: next(typed)).outcome == "pending"


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_is_prompted_until_the_answer_fits():
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\nmany\n8\n")
    command = [sys.executable, "-m", "mega_brain_dagster", "task", "run", "REVIEW", "-i", "draft=a"]
    done = subprocess.run(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, timeout=120, check=True)
    shown = os.read(keyboard, 10_000)
    os.close(keyboard)
    os.close(terminal)
    assert b"grade: 8" in done.stdout
    assert b"Read the draft." in shown
    assert b"'many' is not of type" in shown


def test_the_commands(home, task):
    task("ECHO", "print(json.dumps(inputs))", inputs={"n": "integer", "text": "string"})
    assert cli_json("task", "run", "ECHO", "-i", "n=3", "-i", "text=3=3")["outputs"] == {"n": 3, "text": "3=3"}
    assert "text is missing" in cli("task", "run", "ECHO", "-i", "n=3", "--dry-run", expect=1).stderr
    cli("task", "complete", "REVIEW", "-i", "draft=a", "-o", "grade=9")
    states = {row["task_id"]: row["state"] for row in cli_json("task", "list")}
    assert states == {"ECHO": "success", "REVIEW": "success", "TSK-020": "ready"}
