"""The number of workers and the hash seed change no result."""

import os
import subprocess
import sys

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.setup import set_up_home
from mega_brain_dagster.pipeline import refresh
from tests.support import configure, snapshot

_REFRESH = "import sys; from mega_brain_dagster.pipeline import Home, refresh; refresh(Home.locate(sys.argv[1]))"


def test_workers_and_the_hash_seed_change_nothing(home, tmp_path, monkeypatch):
    other = Home(tmp_path / "other")
    for place, workers in ((home, 1), (other, 2)):
        set_up_home(place, sample=True, dry_run=False)
        configure(place, "settings.yaml", f"execution: {{workers: {workers}}}")
    refresh(home)
    monkeypatch.setenv("PYTHONHASHSEED", "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1")
    subprocess.run([sys.executable, "-c", _REFRESH, other.root], check=True)
    assert snapshot(home) == snapshot(other)
    for written in (*home.agents.rglob("*.md"), *home.dossiers.rglob("*.md")):
        assert written.read_bytes() == (other.root / home.relative(written)).read_bytes()
