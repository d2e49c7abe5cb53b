"""What only a long run meets: the time left, and more rows than the memory holds."""

from types import SimpleNamespace

from mega_brain_dagster.core import database, runs
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import report_progress, run_status, running
from mega_brain_dagster.registry import duplicates as counting
from tests.support import CLOSER_PASSAGES, build, query, snapshot


def test_the_time_left_follows_the_pace_of_the_stage(home, monkeypatch):
    def at(seconds, *progress, **share):
        monkeypatch.setattr(runs, "time", SimpleNamespace(time=lambda: 1000.0 + seconds))
        report_progress(home, *progress, **share)
        return run_status(home).progress

    with running(home):
        assert at(0, "chunks") == "chunks"
        assert at(50, "chunks", 0, 1200) == "chunks, 0 of 1,200 files"
        assert at(110, "chunks", 300, 1200) == "chunks, 300 of 1,200 files, about 3 min left in this step"
        assert at(130, "chunks", 400, 1200, share=0.8).endswith("about 20 s left in this step")
        assert at(131, "search_index", 5, 1200) == "search_index, 5 of 1,200 files"


def test_what_exceeds_the_memory_goes_to_disk_and_is_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "usable_memory", lambda: 0)
    monkeypatch.setattr(database, "_MEMORY_PER_THREAD", 20_000_000)
    with database.connect() as connection:
        database.limit_memory(connection, tmp_path)
        connection.execute("CREATE TABLE large AS SELECT hash(range) AS number FROM range(5000000)")
        assert connection.execute("SELECT count(number) FROM large").fetchall() == [(5_000_000,)]
        assert list(tmp_path.glob(f"{database.SPILL_PREFIX}*/*"))
    assert not list(tmp_path.iterdir())


def test_repeats_are_the_same_when_the_fingerprints_are_taken_in_parts(home, tmp_path, monkeypatch):
    files = CLOSER_PASSAGES | {"again.txt": CLOSER_PASSAGES["two.txt"].replace("margin", "profit")}
    build(home, files)
    assert query(home, "SELECT count(*) FROM sources WHERE version_of NOTNULL") == [(2,)]
    monkeypatch.setattr(counting, "_GRAMS_AT_ONCE", 10)
    build(in_parts := Home(tmp_path / "parts"), files)
    assert snapshot(in_parts) == snapshot(home)
