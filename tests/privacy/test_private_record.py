"""Once private, private until a person says otherwise."""

import shutil

import pytest

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.registry.private_record import record_path
from tests.privacy.running import REVIEW, printed
from tests.support import CLOSER_PASSAGES, build, cli, configure, put, query, snapshot

EDITED = REVIEW.replace("spring", "autumn").replace("ninety", "eighty").replace("summer", "winter")
MARKED = "Rui leaves us in May."


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("record"))
    configure(home, "layers.yaml", "private: [one-on-ones/]")
    build(home, CLOSER_PASSAGES | {"one-on-ones/bia.txt": REVIEW, "rui.md": f"---\nlayer: private\n---\n{MARKED}"})
    return home


@pytest.fixture
def home(published, tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(shutil.copytree(published.root, tmp_path / "home")))
    return Home.locate()


def lose_rules(home):
    (home.config / "layers.yaml").unlink()


def rename(home):
    (home.inbox / "one-on-ones").rename(home.inbox / "reviews")


def replace_with(files):
    return lambda home: (shutil.rmtree(home.inbox / "one-on-ones"), build(home), put(home, files))


def shared(home):
    return {path for (path,) in query(home, "SELECT path FROM sources", private=False)}


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lose_rules, "one-on-ones/bia.txt"),
        (lambda home: configure(home, "layers.yaml", ""), "one-on-ones/bia.txt"),
        (rename, "reviews/bia.txt"),
        (lambda home: put(home, {"rui.md": "Quite other words, and no mark."}), "rui.md"),
        (lambda home: put(home, {"public/rui.txt": MARKED}), "public/rui.txt"),
        (replace_with({"back.md": EDITED}), "back.md"),
        (replace_with({"all.txt": "\n\n".join([*CLOSER_PASSAGES.values(), REVIEW])}), "all.txt"),
    ],
)
def test_a_run_that_would_share_a_private_source_stops_and_names_it(home, change, named):
    change(home)
    before = snapshot(home)
    for _ in range(2):
        with pytest.raises(MegaBrainError, match=r"run --accept-shared-sources`\.\n") as stop:
            build(home)
    assert str(stop.value).splitlines()[1:] == [f"  inbox/{named}"]
    assert snapshot(home) == before
    assert named not in printed("run", "--dry-run")


def test_only_the_flag_confirms_and_once_is_enough(home):
    rename(home)
    assert "inbox/reviews/bia.txt" in cli("run", expect=1).stderr
    told = printed("status") + printed("status", "--json") + printed("task", "list", "--json")
    assert "--accept-shared-sources" in told and "bia" not in told
    cli("run", "--accept-shared-sources")
    build(home, {"reviews/bia.txt": EDITED})
    assert "reviews/bia.txt" in shared(home) and "rui.md" not in shared(home)


def test_a_decision_stops_before_it_is_recorded(home):
    lose_rules(home)
    assert "--accept-shared-sources" in printed("ignore", "closer")
    assert not home.journal.exists()


def test_the_record_outlives_all_that_is_derived(home):
    shutil.rmtree(home.evidence)
    home.registry.unlink()
    rename(home)
    with pytest.raises(MegaBrainError, match=r"reviews/bia\.txt"):
        build(home)


def test_a_home_without_a_record_gets_one_from_its_registry(home):
    shutil.rmtree(home.logs)
    shutil.rmtree(home.inbox / "one-on-ones")
    with pytest.raises(MegaBrainError, match=r"back\.md"):
        build(home, {"back.md": EDITED})


def test_changes_that_share_nothing_stop_nothing(home):
    (home.inbox / "one-on-ones").rename(home.inbox / "private")
    lose_rules(home)
    (home.inbox / "rui.md").unlink()
    build(home, {"private/bia.txt": EDITED, "new.txt": "Demos take an hour.", "copy.txt": REVIEW})
    assert shared(home) == {*CLOSER_PASSAGES, "new.txt"}


def test_a_damaged_record_stops_the_run_and_says_how_to_go_on(home):
    record_path(home).write_bytes(b"damaged")
    with pytest.raises(MegaBrainError, match="Restore it, or delete it"):
        build(home, {"new.txt": "Demos take an hour."})


def test_the_evidence_alone_starts_the_record_again(home):
    shutil.rmtree(home.logs)
    home.registry.unlink()
    lose_rules(home)
    with pytest.raises(MegaBrainError, match=r"one-on-ones/bia\.txt"):
        build(home)


def test_feedback_names_no_citation_that_has_turned_private(home):
    cited = query(home, "SELECT source_id FROM sources WHERE path = 'two.txt'")[0][0]
    assert cited in printed("recall", "closer") and cited in printed("feedback", "--helped", "--dry-run")
    configure(home, "layers.yaml", "private: [one-on-ones/, two.txt]")
    build(home)
    assert cited not in printed("feedback", "--helped") and cited in printed("feedback", "--helped", "--private")
