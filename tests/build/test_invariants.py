"""However the inbox came to be as it is, the registry is that of a fresh build."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from mega_brain_dagster.build.setup import set_up_home
from mega_brain_dagster.foundation.home import Home
from tests.support import build, cli, configure, put, snapshot

LONG = (
    "Our account executive walks each buyer through the price list, explains which discount applies to an annual "
    "contract, and then writes down every objection so that the sales manager can read it on the following morning."
)
PARAGRAPHS = [
    "Hire a closer once you have ten demos a week.",
    "João Silva: Our closer earns a 10% commission.",
    "JOAO SILVA: The biggest mistake in pricing is a discount.",
    "João P. Silva: Our launch captain handles the webinar.",
    "Nora T. Quillfeather: O gerente de vendas define as metas.",
    "Nora Quillfeather: We spent May running paid ads.",
    LONG,
    LONG.replace("morning", "evening"),
]
PATHS = st.sampled_from(["a.txt", "b.md", "x/a.txt", "private/c.txt", "public/d.txt"])
TEXTS = st.lists(st.sampled_from(PARAGRAPHS), max_size=4).map("\n\n".join)
STEPS = st.one_of(
    st.tuples(st.just("write"), PATHS, TEXTS),
    st.tuples(st.just("rename"), PATHS, PATHS),
    st.tuples(st.just("delete"), PATHS, st.none()),
)


@settings(max_examples=12)
@given(
    st.dictionaries(PATHS, TEXTS, min_size=2), st.lists(st.lists(STEPS, min_size=1, max_size=3), min_size=1, max_size=3)
)
def test_incremental_equals_fresh(first, rounds):
    with tempfile.TemporaryDirectory() as folder:
        home, fresh = Home(Path(folder, "home")), Home(Path(folder, "fresh"))
        build(home, first)
        for steps in rounds:
            for verb, path, other in steps:
                file = home.inbox / path
                if verb == "write":
                    put(home, {path: other})
                elif verb == "rename" and file.exists():
                    (home.inbox / other).parent.mkdir(exist_ok=True)
                    file.replace(home.inbox / other)
                else:
                    file.unlink(missing_ok=True)
            build(home)
        shutil.copytree(home.inbox, fresh.inbox)
        build(fresh)
        assert snapshot(home) == snapshot(fresh)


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
