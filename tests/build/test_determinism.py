"""The number of workers and the hash seed change no result."""

from mega_brain_dagster.build.setup import set_up_home
from mega_brain_dagster.foundation.home import Home
from tests.support import cli, configure, snapshot


def test_workers_and_the_hash_seed_change_nothing(home, tmp_path, monkeypatch):
    other = Home(tmp_path / "other")
    for place, workers in ((home, 1), (other, 2)):
        set_up_home(place, sample=True, dry_run=False)
        configure(place, "settings.yaml", f"execution: {{workers: {workers}}}")
        monkeypatch.setenv("PYTHONHASHSEED", str(workers))
        cli("run", "--home", place.root)
    assert snapshot(home) == snapshot(other)
    for written in (*home.agents.rglob("*.md"), *home.dossiers.rglob("*.md")):
        assert written.read_bytes() == (other.root / home.relative(written)).read_bytes()
