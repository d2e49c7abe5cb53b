"""The sample's insights, which ship in the package and in the checkout's own home."""

from pathlib import Path

import pytest

from mega_brain_dagster.automation.distillation import make_plan
from mega_brain_dagster.checks import check_insights
from mega_brain_dagster.core.setup import SAMPLE_INSIGHTS, set_up_home
from tests.support import build, query

FILES = sorted(file.relative_to(SAMPLE_INSIGHTS) for file in SAMPLE_INSIGHTS.rglob("*.json"))


def test_the_sample_is_wholly_read_and_compared(home):
    set_up_home(home, sample=True, dry_run=False)
    build(home)
    assert check_insights(home).passed and make_plan(home).tasks == ()
    assert query(home, "SELECT count(*), count(DISTINCT source_id) FROM insights") == [(31, 4)]
    assert query(home, "SELECT count(DISTINCT question_id), bool_or(disputed) FROM positions") == [(8, True)]

    build(home, {"mine.txt": "Write down why each deal was lost."})
    assert query(home, "SELECT 1 FROM insights UNION ALL SELECT 1 FROM positions") == []
    assert all((home.insights / name).exists() for name in FILES)


def test_the_checkout_has_the_same_files():
    folder = Path(__file__).resolve().parents[2] / "data" / "insights"
    if not (folder.parent / "inbox" / "sample").is_dir():
        pytest.skip("the sample was deleted from this checkout's inbox")
    assert FILES and all((folder / name).read_bytes() == (SAMPLE_INSIGHTS / name).read_bytes() for name in FILES)
