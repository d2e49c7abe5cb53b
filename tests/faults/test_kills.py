"""`benchmarks/kills.py` does many more of these."""

import errno
import random
from pathlib import Path

import pytest

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.curation.decisions import apply_journal, record
from mega_brain_dagster.pipeline import refresh
from tests.faults.commands import FILES
from tests.faults.kills import Harness
from tests.faults.moments import FAULTS, STORY, Story
from tests.support import COPYWRITER_PASSAGES, add_note, put


def test_runs_and_decisions_survive_kills(tmp_path):
    harness = Harness(tmp_path, seed=1)
    assert harness.round("run", after="entity_registry").stage == "entity_registry"
    harness.round("decision", after="entity_registry")


def test_a_merge_with_hand_edits_survives_each_kind_of_fault(tmp_path):
    story, chance = Story(tmp_path, ["merge"]), random.Random(1)
    for fault in FAULTS:
        moments = [moment for moment in story.moments if moment.fault == fault]
        assert story.survive(chance.choice(moments[:-5])) is not None
    # The first sync is the journal's own: the decision must be neither acknowledged nor left behind.
    assert story.survive(next(moment for moment in story.moments if moment.fault == "failed fsync")) is False


def test_a_hand_edit_whose_move_failed_once_ends_in_one_file(home, monkeypatch):
    put(home, FILES | COPYWRITER_PASSAGES)
    refresh(home)
    old, new, edit = home.agents / "copywriter.md", home.agents / "closer.md", "Drafts are due on Fridays."
    add_note(old, edit)
    faults, replace = [OSError(errno.EIO, "Input/output error")], Path.replace

    def fail_once(draft, path):
        if path == new and faults:
            raise faults.pop()
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", fail_once)
    record(home, STORY["merge"](home))
    with pytest.raises(MegaBrainError, match=r"closer\.md failed"):
        apply_journal(home)
    refresh(home)
    assert new.read_text().count(edit) == 1
    assert not old.exists()
