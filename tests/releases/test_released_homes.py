"""What users stored with a release opens, whole, in every later one."""

import tarfile
from pathlib import Path

import pytest

import mega_brain_dagster as brain
from mega_brain_dagster.core.config import DEFAULTS
from mega_brain_dagster.core.setup import SAMPLE
from tests.releases.make_home import HAND_EDIT, HEARD, INSIGHT
from tests.support import build, cli, materialize, query

CHECKOUT = Path(__file__).parents[2]


def holds_what_was_stored(home, release):
    registry = brain.load_registry()
    assert "João P. Moreira" in registry["persons"]["João Moreira"]["aliases"]
    assert registry["persons"]["Nora Quillfeather"]["sources"] == ["CG001"]
    assert registry["concepts"].keys() == {"Trade Rule", "Farm System"}
    assert {"COPYWRITER", "RECRUITER"} <= brain.load_registry(private=True)["roles"].keys()
    assert query(home, "FROM entities WHERE canonical = 'RECRUITER'", private=False) == []
    assert brain.normalize_entity("lighthouse keeper", "role", {})["match_type"] == "taxonomy"
    assert "12%" in brain.recall("referral fee")[0]["text"]
    assert "one queue" in brain.recall("queue")[0]["text"]
    assert "Robin" in brain.ask("What is my name?")["answer"]
    assert HAND_EDIT in (home.agents / "closer.md").read_text()
    assert "Our SDRs report to" not in (home.agents / "sdr.md").read_text()
    assert brain.validate_integrity()["status"] == "success"
    if release != "1.0.0":
        assert "SAMPLE-01:6" in (home.agents / "closer.md").read_text()
        assert brain.normalize_entity("Lighthouses", "theme", {})["match_type"] == "taxonomy"
    if not release.startswith("1."):
        [heard] = brain.recall("support tickets", folder="calls", k=1)
        assert (heard["text"], heard["speaker"], heard["transcribed"]) == (HEARD, "Irene Costa", True)
        assert query(home, "SELECT claim FROM insights") == [(INSIGHT["claim"],)]


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0", "2.0.0"])
def test_a_released_home_opens_runs_and_rolls_back(home, release):
    with tarfile.open(Path(__file__).with_name(f"home-{release}.tar.xz")) as archive:
        archive.extractall(home.root, filter="data")
    if release.startswith("1."):
        assert "Run `mega-brain run`" in cli("roles", expect=1).stderr
    assert materialize().success
    holds_what_was_stored(home, release)
    assert "CALL" in cli("task", "list").stdout
    cli("rollback", "start")
    assert "Fair Trade Rule" in brain.load_registry()["concepts"]


def test_a_released_home_keeps_its_private_source_and_its_exclusion_through_changes(home):
    with tarfile.open(Path(__file__).with_name("home-1.1.0.tar.xz")) as archive:
        archive.extractall(home.root, filter="data")
    (home.inbox / "private/plan.txt").rename(home.inbox / "plan.md")
    [path] = [path for path in home.inbox.rglob("*.md") if "Our SDRs report to" in path.read_text("utf-8")]
    path.write_text(path.read_text("utf-8").replace("Our SDRs report to", "The SDRs report to"), "utf-8")
    with pytest.raises(brain.MegaBrainError, match=r"inbox/plan\.md"):
        build(home)
    (home.inbox / "plan.md").unlink()
    build(home)
    assert query(home, "FROM chunk_text WHERE contains(text, 'The SDRs report to')")
    assert not query(home, "FROM quotes WHERE contains(text, 'The SDRs report to')")


def test_the_checkout_has_the_packaged_sample_and_dagster_settings():
    assert (CHECKOUT / "dagster.yaml").read_bytes() == (DEFAULTS / "dagster.yaml").read_bytes()
    sample = CHECKOUT / "data" / "inbox" / "sample"
    if not sample.is_dir():
        pytest.skip("the sample was deleted from this checkout's inbox")
    assert all((sample / file.name).read_bytes() == file.read_bytes() for file in SAMPLE.iterdir())
