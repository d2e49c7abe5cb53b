"""A task starts with what memory holds on it, and a recurring gap becomes a task. Neither keeps erased words."""

import json
import sys

import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.automation.gaps import sweep
from mega_brain_dagster.automation.task_runs import complete_task, describe_task, run_task
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.memory import activity
from mega_brain_dagster.memory.activity import record_question
from mega_brain_dagster.user_memory import forget, remember, supersede, wipe
from tests.support import cli, configure

ECHO = [sys.executable, "-c", "import sys; print(sys.stdin.read(), 'Done.')"]


def holding(home, word):
    return [path.name for path in home.root.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]


@pytest.fixture
def rule(home):
    old = remember(home, "Invoices leave on Fridays.").item
    remember(home, "Laptops are leased.")
    remember(home, "The invoices of the yacht are late.", private=True)
    return supersede(home, old.id, "Invoices leave on Mondays.").item


@pytest.mark.parametrize("kind", ["Agent", "Script", "Manual"])
def test_a_task_starts_with_the_shared_items_that_bear_on_it(home, task, rule, kind):
    configure(home, "settings.yaml", json.dumps({"delegate": ECHO}))
    code = "print(given['knowledge_items'])" if kind == "Script" else None
    task("SEND", code, body="Send them.", execution_type=kind, inputs={"what": "string"})
    shown = []
    result = run_task(home, "SEND", {"what": "the invoices"}, asked=True, prompt=shown.append)
    given = shown[0] if shown else result.outputs["text"]
    assert given.startswith("<knowledge_items>") and f'citation="{rule.id}"' in given and "Mondays" in given
    assert not any(word in given for word in ("Fridays", "Laptops", "yacht"))
    events = len(read_events(home).events)
    forget(home, rule.id)
    assert (holding(home, "Mondays"), len(read_events(home).events)) == ([], events)


def test_a_task_with_nothing_known_or_a_damaged_memory_starts_bare(home, task, rule):
    task("WATER", "print(json.dumps({'known': given['knowledge_items']}))", body="Water the plants.")
    assert brain.execute_task("WATER", {})["outputs"] == {"known": None}
    (home.memory / "memory.json").write_text("{")
    assert brain.execute_task("WATER", {})["outputs"] == {"known": None}


def test_a_check_that_does_not_apply_completes_no_task(home, task):
    task("AUDIT", "pass", until="check no_private_text")
    assert "does not apply" in brain.execute_task("AUDIT", {})["errors"][0]


def test_a_recurring_gap_gets_one_task_which_ends_with_the_answer(home):
    configure(home, "settings.yaml", "recall: {reranker: off}")
    remember(home, "Laptops are leased.")
    for times in range(3):
        assert sweep(home) == [], times
        assert brain.ask("Who waters the orchids?")["status"] == "no_evidence"
        record_question(home, "Who is leaving?", "no_evidence", private=True)
    [flag] = sweep(home, dry_run=True)
    assert (flag.failed, list(home.tasks.glob("*.md"))) == (3, [])
    assert "Who waters the orchids?" in " ".join(cli("task", "sweep").stdout.split())
    assert (sweep(home), [path.stem for path in home.tasks.glob("*.md")]) == ([flag], [flag.task_id])
    assert "Who waters the orchids?" in describe_task(home, flag.task_id).title
    assert holding(home, "orchids") == ["questions.jsonl"]
    record_question(home, "who waters the orchids", "answered")
    assert (sweep(home), describe_task(home, flag.task_id).state) == ([], "success")
    wipe(home)
    assert "(forgotten)" in describe_task(home, flag.task_id).title


def test_after_a_gap_is_completed_only_later_questions_count(home, monkeypatch):
    configure(home, "trigger_config.yaml", "sweep: {min_unanswered: 1}")
    record_question(home, "Any good venues?", "no_evidence")
    [flag] = sweep(home)
    complete_task(home, flag.task_id, {}, inputs={})
    assert sweep(home) == []
    monkeypatch.setattr(activity, "now", lambda: "2999-01-01T00:00:00Z")
    record_question(home, "Any good venues?", "no_evidence")
    assert [(again.task_id, again.failed) for again in sweep(home)] == [(f"{flag.task_id}-2", 1)]


def test_forgetting_reaches_what_a_failed_or_waiting_task_printed(home):
    item = remember(home, "The zanzibar drawer holds the spare keys.").item
    home.tasks.mkdir()
    for name, code in (("ECHO", "print(input())"), ("FAIL", "raise SystemExit(input())")):
        front = f"title: spare keys\nexecution_type: Hook\ncommand: {json.dumps([sys.executable, '-c', code])}"
        (home.tasks / f"{name}.md").write_text(f"---\n{front}\n---\n")
    (home.tasks / "WAIT.md").write_text("---\nexecution_type: Manual\ndepends_on: [ECHO]\n---\n")
    assert [run_task(home, name, {}, asked=True).outcome for name in ("FAIL", "WAIT")] == ["failure", "pending"]

    def holders():
        return {path.stem for path in home.root.rglob("*") if path.is_file() and b"zanzibar" in path.read_bytes()}

    assert {"FAIL", "WAIT"} <= holders()
    forget(home, item.id)
    assert holders() == set()
    assert describe_task(home, "FAIL").state == "failure"
