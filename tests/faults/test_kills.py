from tests.faults.kills import OUTSIDE, Harness


def test_runs_and_decisions_survive_kills(tmp_path):
    """`benchmarks/kills.py` does a hundred of these."""
    harness = Harness(tmp_path, seed=1)
    kills = [harness.round(kind) for kind in ("run", "decision")]
    assert any(kill.stage != OUTSIDE for kill in kills)
