import json
import sys
import time

import psutil
import pytest

from mega_brain_dagster import execute_task
from mega_brain_dagster.automation.task_runs import list_tasks, run_task
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.cells.gate import open_proposals, settle
from mega_brain_dagster.core.files import read_lines
from mega_brain_dagster.curation.decisions import approve
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.registry.journal import append_entry
from tests.support import configure

TOUCH = "open('ran', 'a').write(given['task_id'])\n"


def approve_all(home):
    decision = approve(home, [event.action_id for event in open_proposals(home)])
    append_entry(home, decision.kind, decision.data)


def test_a_script_gets_its_inputs_and_gives_its_outputs(home, task):
    code = "print('working')\nprint(json.dumps({'sum': inputs['a'] + inputs['b']}, indent=2))"
    task("ADD", code, inputs={"a": "integer", "b": {"type": "integer", "default": 5}}, acceptance={"sum": "integer"})
    result = execute_task("ADD", {"a": 2})
    assert result.pop("execution_time") > 0
    assert result == {"task_id": "ADD", "status": "success", "outputs": {"sum": 7}, "errors": []}
    assert [(event.status, event.origin) for event in read_events(home).events] == [("done", "human")]


def test_a_hook_gets_inputs_as_text_that_no_shell_has_read(home, task):
    show = "import os, sys, json; print(os.environ['TASK_SAID'] + json.load(sys.stdin)['inputs']['said'], os.getcwd())"
    task("H", execution_type="hook", command=[sys.executable, "-c", show], inputs={"said": "string"})
    said = "$(touch x); `touch x` 'é' \"%PATH%\" > x"
    assert execute_task("H", {"said": said})["outputs"] == {"text": f"{said}{said} {home.root}"}
    assert not (home.root / "x").exists()


def test_all_faults_of_the_inputs_come_together_before_anything_runs(home, task):
    task("FIRST", TOUCH, acceptance={"made": "string"})
    inputs = {"name": "string", "size": {"type": "integer", "minimum": 1}, "tags": {"items": {"type": "string"}}}
    task("T", TOUCH, depends_on=["FIRST"], inputs=inputs | {"spare": {"required": False}, "made": "string"})
    result = execute_task("T", {"size": 0, "tags": ["a", 2], "colour": "red"})
    assert result["status"] == "failure"
    assert len(result["errors"]) == 4
    for fault, part in zip(result["errors"], ("no input colour", "name is missing", "minimum", "tags[1]"), strict=True):
        assert part in fault
    assert not (home.root / "ran").exists()


@pytest.mark.parametrize("inputs", [None, ["a"], {"a": object()}, {"a": float("nan")}])
def test_inputs_that_are_not_json_are_refused(task, inputs):
    task("T", "", inputs={"a": None})
    assert "The inputs" in execute_task("T", inputs)["errors"][0]


def test_a_schema_that_refers_to_another_file_is_not_followed(home, task):
    task("T", "", inputs={"a": {"$ref": (home.root / "other.json").as_uri()}})
    (home.root / "other.json").write_text("{}")
    assert "which is not in it" in execute_task("T", {"a": 1})["errors"][0]


def test_dependencies_run_once_in_order_and_pass_their_outputs_on(home, task):
    task("A", TOUCH + "print(json.dumps({'n': 2}))")
    task("B", TOUCH + "print(json.dumps({'b': inputs['n'] * 10}))", depends_on=["A"], inputs={"n": "integer"})
    task("C", TOUCH, depends_on=["A"])
    task("D", TOUCH + "print(json.dumps(context))", depends_on=["B", "C"])
    assert execute_task("D", {})["outputs"] == {"A": {"n": 2}, "B": {"b": 20}, "C": {}}
    assert (home.root / "ran").read_text() == "ABCD"
    assert execute_task("B", {}, {"A": {"n": 7}})["outputs"] == {"b": 70}
    assert (home.root / "ran").read_text() == "ABCDB"


def test_a_cycle_is_named(task):
    for name, other in ("AB", "BC", "CD", "DB"):
        task(name, "", depends_on=[other])
    assert "B -> C -> D -> B" in execute_task("A", {})["errors"][0]


def test_a_failed_dependency_stops_the_task(home, task):
    task("A", "sys.exit('no disk')")
    task("B", TOUCH, depends_on=["A"])
    result = execute_task("B", {})
    assert result["status"] == "failure"
    assert result["errors"] == ["B did not run, since it depends on A.", "A: A.py exited with 1. no disk"]
    assert not (home.root / "ran").exists()


def test_outputs_must_meet_the_acceptance_criteria(home, task):
    acceptance = {"rows": {"type": "integer", "minimum": 1}, "file": {"type": "string", "format": "file"}}
    task("T", "print(json.dumps({'rows': inputs['n'], 'file': 'out.csv'}))", inputs={"n": None}, acceptance=acceptance)
    [error] = execute_task("T", {"n": 0})["errors"]
    assert "rows is wrong" in error
    assert "file is wrong" in error
    (home.root / "out.csv").touch()
    assert execute_task("T", {"n": 1})["status"] == "success"


def test_the_time_limit_ends_the_whole_tree(home, task):
    code = """
        import subprocess, time
        wait = [sys.executable, '-c', 'import time; time.sleep(300)']
        orphan = f'import subprocess as s; print(s.Popen({wait}, start_new_session=True, stdout=s.DEVNULL).pid)'
        pids = [os.getpid(), subprocess.Popen(wait).pid, int(subprocess.check_output([sys.executable, '-c', orphan]))]
        open('pids', 'w').write(json.dumps(pids))
        time.sleep(300)
    """
    task("T", code, timeout_seconds=3)
    assert "time limit of 3 s" in execute_task("T", {})["errors"][0]

    def alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    pids = json.loads((home.root / "pids").read_text())
    for _ in range(100):
        time.sleep(0.1 * any(map(alive, pids)))
    assert not any(map(alive, pids))


def test_a_program_that_is_not_there_is_named(task):
    task("T", execution_type="Hook", command=["no-such-program-here"])
    assert "no-such-program-here cannot be started" in execute_task("T", {})["errors"][0]


def test_a_missing_task_follows_the_error_protocol(home):
    home.create()
    result = execute_task("TSK-999", {})
    assert (result["status"], result["outputs"], result["errors"]) == ("failure", {}, [result["error"]])
    [logged] = [line for line in read_lines(home.logs / "intelligence.log") if line["event"] == "error"]
    assert logged["code"] == "FILE_NOT_FOUND"
    assert "Traceback" in logged["stack_trace"]


def test_an_id_cannot_leave_the_folder(home, task):
    task("T", TOUCH)
    (home.root / "T.md").write_text((home.tasks / "T.md").read_text().replace("T.py", "tasks/T.py"))
    for task_id in ("../T", str(home.root / "T"), "..\\T", "", "T\n", 7):
        assert "is not a task id" in execute_task(task_id, {})["errors"][0]
    assert not (home.root / "ran").exists()


def test_a_wrong_file_gives_each_fault_with_its_line_and_hides_no_other_task(home, task):
    task("BAD", execution_type="Manual", dependson=["A"], inputs={"a": "strnig"}, timeout_seconds=0)
    task("NEW", execution_type="Manual", version=2)
    (home.tasks / "PLAIN.md").write_text("Only text.")
    errors = "\n".join(execute_task("BAD", {})["errors"])
    assert "tasks/BAD.md, line 3: dependson is not a known key. Did you mean depends_on?" in errors
    assert "line 6: a is 'strnig', but its type must be" in errors
    assert "line 7: timeout_seconds" in errors
    assert "Upgrade" in execute_task("NEW", {})["errors"][0]
    states = {listed.task_id: listed.state for listed in list_tasks(home)}
    assert states == {"BAD": "invalid", "NEW": "invalid", "PLAIN": "invalid", "TSK-020": "ready"}


def test_the_homes_task_wins_over_the_packaged_one(task):
    task("TSK-020", "print('mine')")
    assert execute_task("TSK-020", {})["outputs"] == {"text": "mine"}


def test_an_agent_task_is_skipped_without_a_delegate_and_prompts_it_with_one(home, task):
    task("T", body="Name a colour.", execution_type="Agent", inputs={"mood": "string"}, acceptance={"asked": "string"})
    result = execute_task("T", {"mood": "calm"})
    assert result["status"] == "skipped"
    assert "`delegate`" in result["errors"][0]
    answer = "import json, sys; print('Sure.\\n```json\\n' + json.dumps({'asked': sys.stdin.read()}) + '\\n```')"
    configure(home, "settings.yaml", json.dumps({"delegate": [sys.executable, "-c", answer]}))
    prompt = execute_task("T", {"mood": "calm"})["outputs"]["asked"]
    assert all(part in prompt for part in ("Name a colour.", '"mood": "calm"', '"asked"'))


def test_what_starts_by_itself_waits_for_approval(home, task):
    task("T", TOUCH)
    result = run_task(home, "T", {}, asked=False)
    assert result.outcome == "skipped"
    assert "proposals approve" in result.errors[0]
    assert not (home.root / "ran").exists()
    approve_all(home)
    settle(home, HANDLERS)
    settle(home, HANDLERS)
    assert (home.root / "ran").read_text() == "T"


def test_an_approval_does_not_cover_a_changed_script(home, task):
    task("T", "pass")
    run_task(home, "T", {}, asked=False)
    approve_all(home)
    task("T", TOUCH)
    assert [event.status for event in settle(home, HANDLERS)] == ["refused"]
    assert not (home.root / "ran").exists()


def test_a_cell_that_only_observes_runs_nothing(home, task):
    task("T", TOUCH)
    configure(home, "cells.yaml", "cells: {task_runner: {autonomy_default: observe_only}}")
    assert execute_task("T", {})["status"] == "skipped"
    assert not (home.root / "ran").exists()


def test_dagster_launches_a_task_and_a_schedule_needs_approval(home, task):
    from mega_brain_dagster.definitions import defs

    task("T", TOUCH + "sys.exit(inputs['code'])", inputs={"code": "integer"})

    def launch(code, **options):
        config = {"ops": {"task": {"config": {"task_id": "T", "inputs": {"code": code}}}}}
        return defs.resolve_job_def("run_task").execute_in_process(config, raise_on_error=False, **options).success

    assert launch(0, tags={"dagster/schedule_name": "nightly"})
    assert not (home.root / "ran").exists()
    assert launch(0)
    assert not launch(1)
    assert (home.root / "ran").read_text() == "TT"
