"""Stored insights follow their sources, and nothing is paid for twice."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from mega_brain_dagster.checks import check_insights, differing_tables
from mega_brain_dagster.core.errors import MegaBrainError, NewerFormatError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record, undo
from mega_brain_dagster.insights.store import reading_files
from mega_brain_dagster.insights.tasks import open_tasks, submit_reply
from mega_brain_dagster.pipeline import outdated_assets, start_run
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.insights import read_insights
from tests.insights.talk import ALL, HIRING, METHOD, ON_HIRING, ON_PAY, PAY, STEPS, TALK, insight
from tests.support import CLOSER_PASSAGES, build, distil, put, query, snapshot

CLAIMS = [item["claim"] for item in ALL]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("insights"))
    build(home, {"talk.md": TALK, "two.txt": CLOSER_PASSAGES["two.txt"]})
    return home


@pytest.fixture
def unread(built, tmp_path):
    return Home(shutil.copytree(built.root, tmp_path / "unread"))


@pytest.fixture(scope="module")
def distilled(built, tmp_path_factory):
    home = Home(shutil.copytree(built.root, tmp_path_factory.mktemp("read") / "home"))
    distil(home, *ALL)
    return home


@pytest.fixture
def home(distilled, tmp_path):
    return Home(shutil.copytree(distilled.root, tmp_path / "home"))


def claims(home, *, private=False):
    with open_registry(home, private=private) as registry:
        return [found.claim for found in read_insights(registry)]


def stored(home):
    return "".join(file.read_text("utf-8") for file in reading_files(home))


def reply(*insights):
    return json.dumps({"insights": insights})


def test_the_registry_has_each_insight_with_its_place_and_subjects(distilled):
    with open_registry(distilled) as registry:
        hiring, _, price, method = read_insights(registry)
        assert read_insights(registry, subjects=[("role", "CLOSER")]) == [hiring]
        assert read_insights(registry, ids=[method.insight_id]) == [method]
        assert read_insights(registry, ids=[]) == read_insights(registry, source_id="none") == []
    [quote] = hiring.quotes
    assert (quote.text, quote.speaker, quote.start_seconds, quote.path) == (HIRING, "Nora Quill", 9, "talk.md")
    assert quote.context == "When should a founder hire someone to close deals?"
    assert (hiring.model, hiring.subjects) == ("scripted", (("person", "Nora Quill"), ("role", "CLOSER")))
    assert "theme" in dict(price.subjects)
    assert [step.quotes[0].text for step in method.steps] == STEPS
    assert (method.name, method.credited_to, method.ordered) == ("Quiet Close", "Ada Brook", True)
    assert query(distilled, "SELECT unread_words, insight_count FROM insight_coverage ORDER BY 2") == [(0, 0), (0, 4)]
    assert differing_tables(distilled) == []


def test_insights_earn_nothing(built, distilled):
    before, after = snapshot(built), snapshot(distilled)
    assert all(name.startswith("insight") for name in before if before[name] != after[name])


def test_a_reply_is_noticed_and_outdates_no_names(unread):
    [task] = open_tasks(unread, ["talk.md"])
    assert submit_reply(unread, task.id, reply(*ALL), model="m", dry_run=True).kept == 4
    assert not unread.insights.exists()
    submit_reply(unread, task.id, reply(*ALL), model="m")
    assert next(iter(outdated_assets(unread))) == "insights"
    assert [task.path for task in open_tasks(unread)] == ["two.txt"]


def test_a_bad_reply_loses_nothing_and_can_be_sent_again(unread):
    [task] = open_tasks(unread, ["talk.md"])
    unsound = reply(insight("A closer gets 30%.", PAY))
    for bad in ("Sorry, I cannot.", unsound, reply(ON_HIRING, ON_PAY)[:-30]):
        outcome = submit_reply(unread, task.id, bad, model="m")
        assert outcome.fault and not outcome.finished
        assert task.id in [task.id for task in open_tasks(unread)]
    assert outcome.kept == 1
    with ThreadPoolExecutor() as pool:
        assert all(o.finished for o in pool.map(lambda i: submit_reply(unread, task, reply(i), model="m"), ALL[1:]))
    submit_reply(unread, task.id, unsound, model="m")
    submit_reply(unread, task.id, reply(METHOD), model="m")
    build(unread)
    assert claims(unread) == CLAIMS
    with pytest.raises(MegaBrainError, match="No reading task"):
        submit_reply(unread, "../../config/settings", reply(), model="m")


def test_they_outlive_a_rebuild_a_rename_and_an_edit(home):
    ids = query(home, "SELECT insight_id FROM insights")
    shutil.rmtree(home.evidence)
    home.registry.unlink()
    (home.inbox / "talk.md").unlink()
    build(home, {"2024/nora.md": TALK.replace("title:", "date: 2024-03-04\ntitle:")})
    assert query(home, "SELECT insight_id FROM insights") == ids
    assert not list(open_tasks(home))

    build(home, {"2024/nora.md": TALK.replace("10% commission", "12% commission")})
    assert claims(home) == [claim for claim in CLAIMS if claim != ON_PAY["claim"]]
    distil(home, insight("Hire a closer at ten demos a week.", HIRING))
    assert claims(home) == ["Hire a closer at ten demos a week.", *CLAIMS[2:]]
    build(home, {"2024/nora.md": TALK})
    assert ON_PAY["claim"] in claims(home)
    assert check_insights(home).passed


def test_they_follow_their_source_into_the_private_layer_and_back(home):
    def seen_by_git():
        listed = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard", "insights"], cwd=home.root)
        return "".join((home.root / name).read_text("utf-8") for name in listed.decode().split())

    subprocess.run(["git", "init", "-q"], cwd=home.root, check=True)
    assert HIRING in seen_by_git()
    build(home, {"talk.md": TALK.replace("title:", "layer: private\ntitle:")})
    assert (claims(home), claims(home, private=True)) == ([], CLAIMS)
    assert HIRING not in seen_by_git()
    assert "entity_registry" not in outdated_assets(home)

    put(home, {"talk.md": TALK})

    with start_run(home, ["shared_sources"]) as run:
        run.update("entity_registry")
    assert claims(home) == CLAIMS
    assert HIRING in seen_by_git()


def test_a_shared_excerpt_gets_no_claim_that_was_made_from_private_text(unread):
    (unread.inbox / "talk.md").unlink()
    build(
        unread,
        {"private/talk.md": TALK, "public/part.md": TALK.partition("Rui Melo (01:10)")[0] + "\nRui Melo (01:10): Bye."},
    )
    assert {task.path for task in open_tasks(unread)} == {"public/part.md", "two.txt"}
    [task] = open_tasks(unread, ["private"], private=True)
    submit_reply(unread, task.id, reply(*ALL), model="m")
    assert reading_files(unread)[0].parent.name == "private"
    build(unread)
    assert claims(unread) == []
    assert METHOD["claim"] in claims(unread, private=True)
    (unread.inbox / "private" / "talk.md").unlink()
    build(unread)
    assert reading_files(unread) == []


def test_exclude_and_undo(home):
    with open_registry(home) as registry:
        record(home, corrections.exclude(registry, "name the price and stay quiet"))
    assert METHOD["claim"] not in claims(home)
    build(home)
    assert query(home, "FROM insight_steps") == []
    assert CLAIMS[:2] == claims(home)[:2]
    assert check_insights(home).passed
    record(home, undo(home))
    build(home)
    assert claims(home) == CLAIMS


def test_they_go_with_their_source_but_not_with_a_drive(home, tmp_path):
    before = stored(home)
    home.inbox.rename(tmp_path / "drive")
    with pytest.raises(MegaBrainError, match="missing"):
        build(home)
    home.inbox.mkdir()
    build(home)
    assert (claims(home), stored(home)) == ([], before)

    shutil.copy(tmp_path / "drive" / "two.txt", home.inbox)
    build(home)
    assert len(reading_files(home)) == 1
    assert HIRING not in stored(home) + (home.evidence / "insights.json").read_text("utf-8")
    assert "entity_registry" not in outdated_assets(home)


def test_they_stay_while_a_folder_is_an_empty_mount_point(home):
    build(home, {f"drive/{n}.txt": f"Team {n} reviews its {n * 9} accounts each week." for n in range(3)})
    distil(home)
    shutil.rmtree(home.inbox / "drive")
    (home.inbox / "drive").mkdir()
    build(home)
    assert len(reading_files(home)) == 5
    assert len(check_insights(home).findings) == 3


def test_readings_that_arrive_before_their_sources_wait(distilled, tmp_path):
    home = Home(tmp_path / "clone")
    shutil.copytree(distilled.insights, home.insights)
    build(home, {"two.txt": CLOSER_PASSAGES["two.txt"]})
    build(home, {"talk.md": TALK})
    assert claims(home) == CLAIMS


def test_what_is_stored_is_checked_again(home):
    talk, other = sorted(reading_files(home), key=lambda file: HIRING not in file.read_text("utf-8"))
    talk.write_text(talk.read_text("utf-8").replace("$60k", "$90k"), "utf-8")
    other.write_text("{", "utf-8")
    build(home)
    assert claims(home) == [claim for claim in CLAIMS if claim != ON_PAY["claim"]]
    damaged, unsound = check_insights(home).findings
    assert other.name in damaged and talk.name in unsound
    assert [task.path for task in open_tasks(home)] == ["two.txt"]

    other.write_text('{"version": 99}', "utf-8")
    with pytest.raises(NewerFormatError):
        build(home)
