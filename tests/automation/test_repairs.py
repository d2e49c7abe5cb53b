import json
import sys

import dagster as dg
import pytest

from mega_brain_dagster import MegaBrainError, execute_task
from mega_brain_dagster.automation.repairs import RunEnd, note_checks, note_run
from mega_brain_dagster.automation.task_runs import complete_task, describe_task, list_tasks
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.cells.gate import VETO, open_proposals, reference, settle
from mega_brain_dagster.checks import run_checks
from mega_brain_dagster.core.files import read_lines
from mega_brain_dagster.core.runs import request_cancel, run_stage, run_status
from mega_brain_dagster.curation.decisions import approve
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.registry.journal import append_entry
from mega_brain_dagster.resources import BrainResource
from mega_brain_dagster.resources.brain import as_failure
from mega_brain_dagster.tasks.definitions import changing_state
from mega_brain_dagster.user_memory import remember, wipe
from tests.support import CLOSER_FILES, build, cli, configure, materialize, put

MEND = "os.rename('one.txt', 'inbox/one.txt')"


def states(home):
    return {task.task_id: task.state for task in list_tasks(home) if task.task_id.startswith("FIX")}


def text_of(home, task_id):
    return (home.tasks / f"{task_id}.md").read_text("utf-8")


def fail(home, error):
    note_run(home, RunEnd(error, "chunks", frozenset(), []))


def succeed(home):
    note_run(home, RunEnd(None, None, frozenset({"chunks"}), []))


def set_delegate(home, code):
    start = "import os, sys; prompt = sys.stdin.read(); open('calls', 'a').write('x'); "
    configure(home, "settings.yaml", json.dumps({"delegate": [sys.executable, "-c", start + code]}))


def approve_all(home):
    decision = approve(home, [event.action_id for event in open_proposals(home, "delegate")])
    append_entry(home, decision.kind, decision.data)
    return settle(home, HANDLERS)


def run(*definitions):
    return dg.materialize(list(definitions), resources={"brain": BrainResource()}, raise_on_error=False)


def step(name, work):
    @dg.asset(name=name)
    def made(brain: BrainResource) -> None:
        with as_failure(), run_stage(brain.home, name):
            work(brain.home)

    return made


def crash(_home):
    raise MegaBrainError("The kettle is empty.")


@pytest.fixture
def broken(home):
    """A home that fails the check `sources_exist` until one.txt is moved back."""
    build(home, CLOSER_FILES)
    (home.inbox / "one.txt").rename(home.root / "one.txt")


def test_retries_of_a_failure_share_one_task(home):
    for size in (10, 2048):
        fail(home, f"evidence/.{size}ab3f.partial: no space for {size} bytes.")
    [first] = states(home)
    assert "no space for 10 bytes" in text_of(home, first)
    fail(home, "The journal is damaged.")
    assert list(states(home).values()) == ["open", "open"]


def test_a_failure_that_returns_gets_a_new_task_with_the_past_resolution(home):
    fail(home, "config/layers.yaml, line 3: privat is not a known key.")
    [first] = states(home)
    succeed(home)
    with changing_state(home, first) as state:
        state.end("success", "Spelled the key right.")
    fail(home, "config/layers.yaml, line 5: privat is not a known key.")
    assert states(home) == {first: "resolved", f"{first}-2": "open"}
    assert "Spelled the key right." in text_of(home, f"{first}-2")
    fail(home, "The disk is full.")
    [other] = states(home).keys() - {first, f"{first}-2"}
    assert "None is known." in text_of(home, other)


def test_a_task_that_was_undone_is_not_created_again(home):
    fail(home, "The disk is full.")
    append_entry(home, VETO, {"actions": [reference(read_events(home).events[-1])]})
    settle(home, HANDLERS)
    fail(home, "The disk is full.")
    assert not states(home)


def test_a_secret_in_the_error_stays_out_of_the_task(home):
    key = "AKIA" + "Q7ZP3M2XW9RT5KLD"
    fail(home, f"The settings are wrong.\nworkers is '{key}'.")
    [task_id] = states(home)
    assert key not in text_of(home, task_id)
    assert "The settings are wrong." in text_of(home, task_id)


def test_checking_a_home_that_was_never_built_creates_nothing(home):
    assert note_checks(home, run_checks(home)) == []
    assert not home.root.exists()


def test_a_person_resolves_a_check_only_by_mending_it(home, broken):
    [task_id] = note_checks(home, run_checks(home))
    assert note_checks(home, run_checks(home)) == [task_id]
    assert execute_task(task_id, {})["status"] == "skipped"
    with pytest.raises(MegaBrainError, match="is indexed, but gone"):
        complete_task(home, task_id, {}, inputs={})
    (home.root / "one.txt").rename(home.inbox / "one.txt")
    complete_task(home, task_id, {}, inputs={}, note="Moved the file back.")
    (home.inbox / "two.txt").unlink()
    [later] = note_checks(home, run_checks(home))
    assert "Moved the file back." in text_of(home, later)


def test_a_delegate_that_only_claims_success_is_given_up_on(home, broken):
    set_delegate(home, "print('All fixed!')")
    [task_id] = note_checks(home, run_checks(home))
    assert not (home.root / "calls").exists()
    assert [event.status for event in approve_all(home)] == ["failed"]
    note_checks(home, run_checks(home))
    settle(home, HANDLERS)
    assert (home.root / "calls").read_text() == "xxx"
    assert states(home) == {task_id: "open"}
    assert not open_proposals(home, "delegate")


def test_a_repair_draws_on_memory_and_a_wipe_leaves_no_copy(home, broken):
    remember(home, "When an inbox file is indexed but gone, look in the zanzibar drawer.")
    set_delegate(home, f"os.path.getsize('calls') == 1 and sys.exit(prompt); {MEND}; print(prompt)")
    [task_id] = note_checks(home, run_checks(home))
    assert [event.status for event in approve_all(home)] == ["done"]
    assert states(home) == {task_id: "resolved"}
    assert (home.root / "calls").read_text() == "xx"
    assert "zanzibar" in describe_task(home, task_id, private=True).detail
    assert "zanzibar" not in describe_task(home, task_id).detail
    wipe(home)
    assert [path for path in home.root.rglob("*") if path.is_file() and b"zanzibar" in path.read_bytes()] == []
    assert "(forgotten)" in describe_task(home, task_id).detail


def test_a_check_that_passes_again_withdraws_the_proposal(home, broken):
    set_delegate(home, "pass")
    [task_id] = note_checks(home, run_checks(home))
    assert len(open_proposals(home, "delegate")) == 1
    (home.root / "one.txt").rename(home.inbox / "one.txt")
    assert note_checks(home, run_checks(home)) == []
    assert states(home) == {task_id: "resolved"}
    assert not open_proposals(home, "delegate")


def test_only_a_run_of_the_failed_asset_resolves_it(home):
    assert not run(step("tea", crash)).success
    [task_id] = states(home)
    assert "The kettle is empty." in text_of(home, task_id)
    run(step("toast", id))
    assert states(home) == {task_id: "open"}
    run(step("tea", id))
    assert states(home) == {task_id: "resolved"}


@pytest.mark.parametrize("blocking", [False, True])
def test_an_asset_check_that_fails_without_raising_creates_one_task(home, blocking):
    def check(passed):
        @dg.asset_check(asset="tea", name="is_hot", blocking=blocking)
        def is_hot():
            return dg.AssetCheckResult(passed=passed, description="It is cold.")

        return is_hot

    run(step("tea", id), check(False))
    [task_id] = states(home)
    assert "until: check is_hot" in text_of(home, task_id)
    assert "It is cold." in text_of(home, task_id)
    run(step("tea", id), check(True))
    assert states(home) == {task_id: "resolved"}


def test_an_error_outside_a_stage_creates_a_task(home):
    @dg.asset
    def tea(brain: BrainResource) -> None:
        raise KeyError("sugar")

    run(tea)
    [task_id] = states(home)
    assert "sugar" in text_of(home, task_id)


def test_a_cancelled_run_creates_nothing(home):
    @dg.asset(deps=["tea"])
    def toast(brain: BrainResource) -> None:
        with as_failure(), run_stage(brain.home, "toast"):
            pass

    assert not run(step("tea", request_cancel), toast).success
    assert run_status(home).state == "cancelled"
    assert not states(home)


def test_a_failure_in_creating_the_task_does_not_hide_the_runs_error(home):
    configure(home, "cells.yaml", "cells: [")
    result = run(step("tea", crash))
    assert "The kettle is empty." in result.get_step_failure_events()[0].step_failure_data.error.message
    assert run_status(home).error == "The kettle is empty."
    assert any(line.get("during") == "hygiene" for line in read_lines(home.logs / "intelligence.log"))


def test_real_runs_share_one_task_that_the_delegate_resolves(home):
    put(home, CLOSER_FILES)
    configure(home, "trigger_config.yaml", "thresholds: {entity_canonicalization: {fuzzy_threshold: 85}}")
    set_delegate(home, "os.remove('config/trigger_config.yaml'); print('Removed the wrong threshold.')")
    cli("run", expect=1)
    [task_id] = states(home)
    assert "Did you mean 0.85?" in text_of(home, task_id)
    assert not materialize(raise_on_error=False).success
    assert [event.status for event in approve_all(home)] == ["done"]
    assert states(home) == {task_id: "resolved"}
    assert "Removed the wrong threshold." in cli("task", "show", task_id, "--private").stdout
