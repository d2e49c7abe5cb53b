"""`benchmarks/kills.py` does many more of these."""

import random

from tests.faults.kills import OUTSIDE, Harness
from tests.faults.moments import FAULTS, Story


def test_runs_and_decisions_survive_kills(tmp_path):
    harness = Harness(tmp_path, seed=1)
    kills = [harness.round(kind) for kind in ("run", "decision")]
    assert any(kill.stage != OUTSIDE for kill in kills)


def test_a_merge_with_hand_edits_survives_each_kind_of_fault(tmp_path):
    story, chance = Story(tmp_path, ["merge"]), random.Random(1)
    for fault in FAULTS:
        moments = [moment for moment in story.moments if moment.fault == fault]
        assert story.survive(chance.choice(moments[:-5])) is not None
    # The first sync is the journal's own: the decision must be neither acknowledged nor left behind.
    assert story.survive(next(moment for moment in story.moments if moment.fault == "failed fsync")) is False
