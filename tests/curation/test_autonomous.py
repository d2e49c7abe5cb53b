import os
import shutil

import pytest

from mega_brain_dagster import autonomous_process
from mega_brain_dagster.automation.autonomy import process
from mega_brain_dagster.cells.gate import open_proposals, settle
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation.decisions import approve, checkpoint, decide, record, rollback, undo
from mega_brain_dagster.curation.handlers import HANDLERS
from tests.curation.deciding_support import FILES, talk
from tests.support import configure, put, query

CAPTIONS = "WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n<v Ines Duarte>{}\n"
LOOSE = {
    "show.en.vtt": CAPTIONS.format("The harbour is quiet in winter."),
    "show.pt.vtt": CAPTIONS.format("O porto fica calmo no inverno."),
    "show.info.json": '{"title": "Harbours"}',
    "private/diary.txt": talk("Otto Brandvold", "The attic is dusty.", "I found the old maps."),
    "prices.txt": "Never give a discount off the list price before the buyer asks for pricing.\n\n"
    "Good pricing follows value, so raise your prices and review each discount yearly.\n",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    place = Home.locate(tmp_path_factory.mktemp("processing"))
    put(place, LOOSE | {"filed/talk.txt": FILES["talks/a.txt"]})
    process(place)
    return place


@pytest.fixture
def brain(built, home):
    shutil.copytree(built.root, home.root)
    return home


def files(home):
    return {path.relative_to(home.inbox).as_posix() for path in home.inbox.rglob("*") if path.is_file()}


def move_of(home, path):
    return next(event.action_id for event in open_proposals(home) if event.action.key == path)


def test_autonomous_process_acts_where_it_may_and_proposes_the_rest(home):
    assert autonomous_process()["status"] == "failure"
    assert not home.root.exists()
    put(home, FILES | LOOSE)
    result = autonomous_process()
    by_status = {(action["kind"], action["status"]) for action in result["actions"]}
    assert by_status == {("merge_names", "done"), ("create_document", "done"), ("move_file", "waiting")}
    assert (result["status"], len(result["findings"]), files(home)) == ("success", 2, {*FILES, *LOOSE})
    log = (home.logs / "events.jsonl").read_bytes()
    assert {action["origin"] for action in autonomous_process(dry_run=True)["actions"]} == {"simulated"}
    assert {action["status"] for action in autonomous_process()["actions"]} == {"waiting"}
    assert (home.logs / "events.jsonl").read_bytes() == log


def test_approved_moves_keep_layer_and_side_files_and_roll_back(brain):
    before = files(brain)
    record(brain, checkpoint(brain))
    decide(brain, [approve(brain, [event.action_id for event in open_proposals(brain)])])
    moved = {f"people/ines-duarte/show.{suffix}" for suffix in ("en.vtt", "pt.vtt", "info.json")}
    moved |= {"private/people/otto-brandvold/diary.txt", "themes/pricing/prices.txt", "filed/talk.txt"}
    assert files(brain) == moved
    assert query(brain, "SELECT path FROM sources WHERE layer = 'L3'") == [("private/people/otto-brandvold/diary.txt",)]
    decide(brain, [rollback(brain)])
    assert files(brain) == before
    assert not (brain.inbox / "people").exists()
    record(brain, undo(brain))
    settle(brain, HANDLERS)
    assert files(brain) == moved


def test_an_undone_move_is_not_proposed_again(brain):
    before, move = files(brain), move_of(brain, "prices.txt")
    record(brain, approve(brain, [move]))
    settle(brain, HANDLERS)
    put(brain, {"prices.txt": "A new file under the old name."})
    with pytest.raises(MegaBrainError, match="never overwritten"):
        undo(brain, move, private=True)
    (brain.inbox / "prices.txt").unlink()
    record(brain, undo(brain, move))
    process(brain)
    assert files(brain) == before
    assert {event.action.key for event in open_proposals(brain)} == {"show.en.vtt", "private/diary.txt"}


def _link_elsewhere(home):
    (home.root / "elsewhere").mkdir()
    (home.inbox / "people").symlink_to(home.root / "elsewhere")


@pytest.mark.parametrize(
    ("plant", "gate"),
    [
        (lambda home: put(home, {"people/ines-duarte/show.info.json": "{}"}), "never_overwrites"),
        (lambda home: configure(home, "layers.yaml", "public: [/people/]"), "same_layer"),
        (lambda home: configure(home, "layers.yaml", "private: [/show.pt.vtt]"), "same_layer"),
        (lambda home: put(home, {"show.en.vtt": "Other words."}), "unchanged_since_proposed"),
        (_link_elsewhere, "inside_inbox"),
    ],
)
def test_a_gate_stops_a_move_even_after_its_approval(brain, plant, gate):
    record(brain, approve(brain, [move_of(brain, "show.en.vtt")]))
    plant(brain)
    before = files(brain)
    [event] = settle(brain, HANDLERS)
    assert (event.status, files(brain)) == ("refused", before)
    assert gate in event.detail


def test_a_move_that_was_cut_short_is_finished(brain):
    record(brain, approve(brain, [move_of(brain, "show.en.vtt")]))
    folder = brain.inbox / "people" / "ines-duarte"
    folder.mkdir(parents=True)
    (brain.inbox / "show.en.vtt").rename(folder / "show.en.vtt")
    os.link(brain.inbox / "show.pt.vtt", folder / "show.pt.vtt")
    assert [event.status for event in settle(brain, HANDLERS)] == ["done"]
    assert (len(list(folder.iterdir())), list(brain.inbox.glob("show*"))) == (3, [])


def test_a_move_whose_event_was_lost_can_still_be_undone(brain):
    before = files(brain)
    record(brain, approve(brain, [move_of(brain, "prices.txt")]))
    log = (brain.logs / "events.jsonl").read_bytes()
    settle(brain, HANDLERS)
    (brain.logs / "events.jsonl").write_bytes(log)
    settle(brain, HANDLERS)
    record(brain, undo(brain))
    settle(brain, HANDLERS)
    assert files(brain) == before
