"""The two ways in: an assistant that fetches and submits, and the delegate."""

import json
import shutil
import sys

import pytest

from mega_brain_dagster.automation import claims, distillation
from mega_brain_dagster.automation.distillation import distill, distill_unasked, make_plan, next_task, submit
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.pipeline import why_outdated
from tests.support import build, call_tool, cli, cli_json, configure, put, query

ADVICE = {
    "talks/demos.txt": "Keep each demo short, because buyers stop listening when you show every feature.",
    "talks/renewals.txt": "Call each customer well before the renewal, so that no problem comes as a surprise.",
    "notes/trials.txt": "End every trial with a decision, since an open trial only teaches the buyer to wait.",
    "private/deal.txt": "Offer the walrus account a quiet rebate, and tell nobody else about that arrangement.",
}
# It notes each prompt, and quotes the advice in it. The file `script` holds what to do instead, one word for each call.
DELEGATE = f"""
import json, pathlib, sys, time
prompt, script = sys.stdin.read(), pathlib.Path("script")
with open("sent.jsonl", "a") as sent:
    print(json.dumps(prompt), file=sent)
act, *later = (script.read_text().split() if script.exists() else []) or ["answer"]
script.write_text(" ".join(later))
if act == "hang":
    time.sleep(60)
if act == "fail":
    sys.exit("out of credit")
if act == "lock":
    import filelock
    filelock.FileLock(".writer.lock").acquire(timeout=0)
if act == "hide":
    pathlib.Path("config/layers.yaml").write_text("private: ['/talks/', '/notes/']")
found = [{{"kind": "principle", "claim": text, "quotes": [text]}} for text in {list(ADVICE.values())} if text in prompt]
print("Sorry." if act == "babble" else json.dumps({{"insights": found}}))
"""


def reply_to(prompt):
    found = [{"kind": "principle", "claim": text, "quotes": [text]} for text in ADVICE.values() if text in prompt]
    return json.dumps({"insights": found})


def set_delegate(home, script="", **settings):
    (home.root / "script").write_text(script)
    given = {"delegate": [sys.executable, "-c", DELEGATE], "distill": {"at_once": 1, **settings}}
    configure(home, "settings.yaml", json.dumps(given))


def sent(home):
    file = home.root / "sent.jsonl"
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def run(home, *paths, **options):
    return distill(home, make_plan(home, paths, **options), tell=lambda _: None)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    build(home := Home(tmp_path_factory.mktemp("distilling")), ADVICE)
    return home.root


@pytest.fixture(autouse=True)
def built(home, template, monkeypatch):
    monkeypatch.setattr(distillation, "_PAUSE_SECONDS", 0)
    shutil.copytree(template, home.root)


def test_an_assistant_works_through_the_command_line(home):
    task = cli_json("distill", "--next", "talks/demos.txt")
    assert "The task stays open" in cli("distill", "--submit", task["id"], stdin="Sorry.", expect=1).stderr
    wrong = {"kind": "figure", "claim": "Demos are free.", "quotes": ["Every demo that we give is free of charge."]}
    reply = json.dumps({"insights": [*json.loads(reply_to(task["prompt"]))["insights"], wrong]})
    told = cli_json("distill", "--submit", task["id"], "--model", "model-a", stdin=reply)
    assert (told["kept"], [refusal["claim"] for refusal in told["refused"]]) == (1, ["Demos are free."])
    assert query(home, "FROM insights") == []
    assert cli_json("distill", "--next", "talks/demos.txt") == {"id": None, "prompt": None}
    assert query(home, "SELECT claim, model FROM insights") == [(ADVICE["talks/demos.txt"], "model-a")]
    assert why_outdated(home) is None


def test_assistants_get_different_tasks_over_mcp_and_no_private_one(home):
    *tasks, last = (call_tool("distill_next") for _ in range(4))
    assert len({task["id"] for task in tasks}) == 3 and last["id"] is None and "walrus" not in str(tasks)
    assert "No indexed source" in call_tool("distill_next", paths=["private"], fails=True)
    for task, form in zip(tasks, (str, str, json.loads), strict=True):
        assert call_tool("distill_submit", id=task["id"], reply=form(reply_to(task["prompt"])))["kept"] == 1
    assert call_tool("distill_next")["id"] is None
    assert query(home, "SELECT count(*), min(model) FROM insights") == [(3, "assistant")]


def test_words_that_were_taken_out_since_the_last_run_are_not_handed_out(home):
    put(home, {"notes/trials.txt": "Write down why each deal was lost."})
    assert "The inbox has changed" in cli("distill", "--dry-run").stderr
    prompt = next_task(home, ["notes"]).prompt
    assert "each deal was lost" in prompt and "open trial" not in prompt


def test_a_claim_ends_with_its_time_or_its_process(home):
    first, second, third = make_plan(home).tasks
    claims.claim_task(home, first.id, 60)
    claims.claim_task(home, second.id, -1)
    claims.claim_task(home, third.id, 60, "1@0.00@-5.00")
    plan = make_plan(home)
    assert (plan.tasks, plan.with_others) == ((second, third), 1)


def test_a_refused_task_is_offered_again_last_and_not_for_ever(home):
    first = next_task(home, ["talks"])
    submit(home, first.id, "Sorry.")
    assert next_task(home, ["talks"]).id != first.id
    for _ in range(2):
        assert next_task(home, ["talks"]).id == first.id
        submit(home, first.id, "Sorry.")
    assert next_task(home, ["talks"]) is None
    assert submit(home, first.id, reply_to(first.prompt)).finished


def test_nothing_is_sent_before_a_yes(home):
    assert "--next" in cli("distill", "--yes", expect=2).stderr
    set_delegate(home)
    words = sum(len(text.split()) for path, text in ADVICE.items() if not path.startswith("private"))
    assert f"{words} words go to `{sys.executable}" in cli("distill", "--dry-run").stdout
    for answer in ("", "n\n"):
        assert "Nothing was sent" in cli("distill", stdin=answer, expect=1).stderr
    assert sent(home) == []
    assert "Kept 1 insight" in cli("distill", "--limit", "1", stdin="y\n").stdout
    assert len(sent(home)) == 1


def test_the_delegate_reads_each_source_once_with_no_lock_held(home):
    set_delegate(home, "lock")
    assert run(home, "notes").insights == 1 and len(sent(home)) == 1
    set_delegate(home, at_once=2, model="model-b")
    assert (run(home).insights, run(home).insights) == (2, 0)
    assert len(sent(home)) == 3 and "walrus" not in str(sent(home)) and why_outdated(home) is None
    with pytest.raises(UsageError):
        run(home, "private")
    assert run(home, private=True).insights == 1
    assert query(home, "SELECT count(*) FROM insights WHERE model = 'model-b'") == [(3,)]


def test_a_failed_try_is_repeated(home):
    set_delegate(home, "fail answer babble answer hang answer", timeout_seconds=3)
    summary = run(home)
    assert (summary.insights, summary.failures) == (3, [])
    assert ["An earlier reply" in prompt for prompt in sent(home)] == [False, False, False, True, False, False]


def test_it_stops_after_repeated_failures_and_keeps_what_it_has(home):
    build(home, {"a.txt": "Write down why each deal was lost.", "b.txt": "Ask every buyer who else must agree."})
    set_delegate(home, "answer" + " fail" * 20)
    summary = run(home)
    assert summary.stopped and "out of credit" in summary.fault
    assert (summary.read, len(sent(home)), len(make_plan(home).tasks)) == (1, 7, 4)


def test_a_source_that_turns_private_meanwhile_is_not_sent(home):
    set_delegate(home, "hide")
    run(home)
    assert len(sent(home)) == 1


def test_sources_are_distilled_unasked_only_by_the_setting_and_never_private_ones(home):
    set_delegate(home)
    assert distill_unasked(home, tell=print) is None and sent(home) == []
    set_delegate(home, unasked=True)
    put(home, {"a.txt": "Write down why each deal was lost."})
    assert "Kept 3 insights from 4" in cli("run").stderr
    assert "walrus" not in str(sent(home))


def test_the_job_and_its_sensor(home):
    import dagster as dg

    from mega_brain_dagster.definitions import defs
    from mega_brain_dagster.resources import HomeResource
    from mega_brain_dagster.sensors.distill import distill_sensor

    def tick(cursor=None):
        return distill_sensor(dg.build_sensor_context(cursor=cursor, resources={"folder": HomeResource()}))

    job = defs.resolve_job_def("distill")
    set_delegate(home)
    assert not tick().run_requests
    assert job.execute_in_process(tags={"dagster/schedule_name": "mine"}).success and sent(home) == []
    set_delegate(home, unasked=True)
    assert (first := tick()).run_requests and not tick(first.cursor).run_requests
    assert job.execute_in_process().success
    assert query(home, "SELECT count(*) FROM insights") == [(3,)] and not tick().run_requests
