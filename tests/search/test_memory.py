import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from mega_brain_dagster import recall
from mega_brain_dagster.core.errors import MegaBrainError, NewerFormatError, UsageError
from mega_brain_dagster.core.log import log_error, log_event
from mega_brain_dagster.memory.activity import Feedback, Question, Recalled, read_activity, record_question
from mega_brain_dagster.memory.store import Profile, load_memory, load_profile, memory_file, update_profile
from mega_brain_dagster.search.search import knowledge_items, search
from mega_brain_dagster.user_memory import Wipe, forget, give_feedback, remember, supersede, wipe
from tests.support import cli, cli_json


def texts(words, **options):
    return [result["text"] for result in recall(words, **options)]


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.root.rglob("*") if path.is_file()).lower()


def test_reading_and_dry_runs_never_create_the_home(home):
    assert recall("anything") == []
    record_question(home, "anything?", "no_evidence")
    assert load_profile(home) == Profile()
    assert remember(home, "A fact.", dry_run=True).outcome == "stored"
    assert wipe(home) == Wipe(0, 0, 0, 0, 0)
    assert not home.root.exists()


def test_a_repeat_is_stored_once_and_recall_gives_its_successor(home):
    outcomes = [remember(home, text) for text in ("commission is 10%", "Commission is 10%.", " commission  is 10%")]
    assert [result.outcome for result in outcomes] == ["stored", "known", "known"]
    assert texts("commission") == ["commission is 10%"]
    new = supersede(home, outcomes[0].item.id, "commission is 12%").item
    assert texts("commission") == texts("10%") == ["commission is 12%"]
    assert remember(home, "commission is 10%").outcome == "superseded"
    assert [(item.text, item.superseded_by) for item in knowledge_items(home)] == [
        ("commission is 10%", new.id),
        ("commission is 12%", None),
    ]
    current, old = search(home, "commission", history=True)[0]
    assert (current.item.id, old.item.status) == (new.id, "superseded")
    assert old.score < current.score
    assert not home.journal.exists()


def test_a_sign_makes_another_fact(home):
    assert remember(home, "margin > 10%").item.id != remember(home, "margin < 10%").item.id


def test_an_old_value_can_come_back(home):
    remember(home, "We meet on Monday")
    supersede(home, "monday", "We meet on Friday")
    with pytest.raises(UsageError, match="already superseded"):
        supersede(home, "We meet on Monday", "We meet on Sunday")
    supersede(home, "friday", "We meet on Monday")
    assert texts("meet") == ["We meet on Monday"]


def test_forgetting_mends_the_line_of_successors_and_leaves_no_trace(home):
    remember(home, "The office is in Quito")
    supersede(home, "quito", "The office is in Oslo")
    supersede(home, "oslo", "The office is in Lagos")
    forget(home, "The office is in Oslo")
    assert texts("quito") == texts("lagos") == ["The office is in Lagos"]
    give_feedback(home, [], helped=False, note="Lagos is wrong")
    forget(home, "lagos")
    assert texts("office") == ["The office is in Quito"]
    assert b"oslo" not in on_disk(home) and b"lagos" not in on_disk(home)


def test_bad_input_is_refused_and_changes_nothing(home):
    remember(home, "Demos are on Monday")
    remember(home, "Demos are short")
    before = memory_file(home).read_bytes()
    for message, call in {
        "nothing to remember": lambda: remember(home, " ?! "),
        "at most": lambda: remember(home, "word " * 3000),
        "holds a secret": lambda: remember(home, "use AKIA" + "Q7ZP3MXW5TRB2KDN for the bucket"),
        "2 items hold": lambda: forget(home, "demos"),
        "No knowledge item": lambda: forget(home, ""),
        "already says": lambda: supersede(home, "short", "Demos are short."),
        "Nothing has the citation": lambda: give_feedback(home, ["nope:1"], helped=True),
        "latest recall": lambda: give_feedback(home, [], helped=True),
    }.items():
        with pytest.raises(UsageError, match=message):
            call()
    assert memory_file(home).read_bytes() == before


def test_a_private_item_stays_private(home):
    item = remember(home, "Rui leaves in May", private=True).item
    remember(home, "Rui leaves in May")
    with pytest.raises(UsageError):
        supersede(home, item.id, "Rui stays", private=False)
    supersede(home, item.id, "Rui leaves in June")
    assert texts("Rui") == []
    assert texts("Rui", private=True) == ["Rui leaves in June"]


def test_writers_at_once_lose_nothing(home):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: remember(home, f"fact {number}"), range(20)))
    assert len(load_memory(home).items) == 20


def test_damaged_or_newer_memory_is_not_overwritten(home):
    remember(home, "A fact")
    for content, error in (("{broken", MegaBrainError), (json.dumps({"version": 99}), NewerFormatError)):
        memory_file(home).write_text(content)
        with pytest.raises(error, match=r"memory\.json"):
            remember(home, "Another fact")
        assert memory_file(home).read_text() == content


def test_a_wipe_says_what_it_covers_and_erases_it_everywhere(home):
    update_profile(home, name="Zuleika", age=41)
    assert update_profile(home, address="Captain") == Profile("Zuleika", 41, "Captain")
    item = remember(home, "The walrus budget doubled").item
    record_question(home, "who feeds the narwhal?", "no_evidence", subjects=["FEEDER"])
    recall("walrus")
    give_feedback(home, [], helped=True, note="pelican agreed")
    assert read_activity(home, Question)[0].status == "no_evidence"
    assert read_activity(home, Recalled)[0].citations == [item.id] == [read_activity(home, Feedback)[0].citation]
    log_error(home, ValueError("cannot answer 'Who feeds the narwhal?' for Zuleika"), during="ask")
    log_event(home, "run_started")

    assert wipe(home, dry_run=True) == Wipe(3, 1, 1, 1, 1)
    assert b"walrus" in on_disk(home)
    assert "1 remembered item, 1 question" in wipe(home).summary
    assert not [word for word in (b"zuleika", b"captain", b"walrus", b"narwhal", b"pelican") if word in on_disk(home)]
    assert b"run_started" in on_disk(home)
    assert recall("walrus") == []


def test_the_commands(home):
    first = cli_json("remember", "-", "--kind", "decision", stdin="Trials last <14> days\n")["item"]
    assert cli("supersede", "trials", "Trials last <30> days").stdout.strip().endswith(f"supersedes {first['id']}")
    assert ">Trials last &lt;30&gt; days</item>" in cli("recall", "trial", "--context", "--budget", 80).stdout
    assert [record["helped"] for record in cli_json("feedback", "--failed")] == [False]
    assert "This erases" in cli("forget", "--all", stdin="n\n", expect=1).stderr
    assert [item["status"] for item in cli_json("recall", "--list")] == ["superseded", "current"]
    assert "2 remembered items" in cli("forget", "--all", stdin="y\n").stdout
    assert "no registry yet" in cli("recall", "trial").stderr
