"""Each thing that a run reuses is spoiled in a way that no receipt notices. The daily run finds and repairs it."""

import shutil
from dataclasses import replace

import dagster as dg
import pyarrow.parquet as pq
import pytest

from mega_brain_dagster import checks
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.sealed import seal
from mega_brain_dagster.definitions import defs
from mega_brain_dagster.documents.render import Drafter
from mega_brain_dagster.evidence.listing import look_at_inbox
from mega_brain_dagster.evidence.manifest import load_listing, save_listing
from mega_brain_dagster.pipeline import outdated_assets, refresh
from mega_brain_dagster.registry.duplicates import COUNTING
from mega_brain_dagster.search import index
from mega_brain_dagster.search.search import search
from mega_brain_dagster.verifying import verify
from tests.support import CLOSER_PASSAGES, COPYWRITER_PASSAGES, materialize, put, snapshot


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("sound"))
    put(home, CLOSER_PASSAGES | COPYWRITER_PASSAGES | {"private/pay.txt": "Our closer earns a secret bonus."})
    refresh(home)
    return home


@pytest.fixture
def built(sound, home):
    shutil.copytree(sound.root, home.root)
    return home


def outcome(home):
    hits = search(home, "closer commission", rerank=False)[0]
    return snapshot(home), (home.agents / "closer.md").read_text(), [hit.quote.text for hit in hits]


def lose_a_mention(home, _monkeypatch):
    [file] = COUNTING.folder(home).glob("*/role_mentions.parquet")
    pq.write_table(pq.read_table(file).slice(1), file)
    seal(file.parent)
    shutil.rmtree(home.evidence / "staged" / "L3" / "resolution")


def lose_passages(home, monkeypatch):
    write = index._write
    index.state_file(home).unlink()
    monkeypatch.setattr(index, "_write", lambda to, found, gone: write(to, [p for p in found if b"10%" not in p[-1]]))


def spoil_a_draft(home, monkeypatch):
    draft = Drafter._agent
    shutil.rmtree(home.evidence / "drafts")
    (home.agents / "closer.md").unlink()
    monkeypatch.setattr(Drafter, "_agent", lambda *given: replace(draft(*given), body="Stale."))


@pytest.mark.parametrize(
    ("spoil", "step"),
    [(lose_a_mention, "entity_registry"), (lose_passages, "search_index"), (spoil_a_draft, "agent_files")],
)
def test_a_difference_is_found_and_repaired(built, sound, monkeypatch, spoil, step):
    with monkeypatch.context() as patch:
        spoil(built, patch)
        refresh(built)
    assert not outdated_assets(built)
    assert outcome(built) != outcome(sound)
    differing = verify(built)
    assert list(differing) == [step]
    refresh(built, force=differing)
    assert outcome(built) == outcome(sound)


def test_the_daily_run_warns_of_an_edit_under_the_same_stamp_and_then_changes_nothing(built):
    def warnings():
        schedule = defs.resolve_schedule_def("daily_refresh")
        [request] = schedule.evaluate_tick(dg.build_schedule_context()).run_requests
        with dg.DagsterInstance.ephemeral() as instance:
            run = defs.resolve_job_def("refresh_brain").execute_in_process(request.run_config, instance=instance)
            return [entry.user_message for entry in instance.all_logs(run.run_id) if "repairs" in entry.user_message]

    put(built, {"two.txt": CLOSER_PASSAGES["two.txt"].replace("10%", "12%")})
    listing, stamps = load_listing(built), {file.path: file.stamp for file in look_at_inbox(built)}
    save_listing(built, replace(listing, files=[file._replace(stamp=stamps[file.path]) for file in listing.files]))
    assert not outdated_assets(built)
    assert ["A file in the inbox has changed" in warning for warning in warnings()] == [True]
    assert "12% commission" in (built.agents / "closer.md").read_text()
    published = built.registry.stat().st_mtime_ns
    assert warnings() == []
    assert built.registry.stat().st_mtime_ns == published


def test_only_a_document_whose_evidence_changed_is_drafted_again(built, monkeypatch):
    drafted, draft = [], Drafter._agent
    monkeypatch.setattr(Drafter, "_agent", lambda *given: drafted.append(given[-1]) or draft(*given))
    put(built, {"five.txt": "Our copywriter writes the subject line last."})
    refresh(built)
    assert drafted == ["agents/copywriter.md"]
    assert verify(built) == {}


def test_a_check_that_passed_runs_again_only_on_a_change_or_in_the_daily_run(built, monkeypatch):
    ran, check = [], checks.check_verbatim
    monkeypatch.setattr(checks, "check_verbatim", lambda *given, **more: ran.append(1) or check(*given, **more))

    def runs():
        ran.clear()
        [result] = [c for c in materialize(["agent_files"]).get_asset_check_evaluations() if "verbatim" in c.check_name]
        return len(ran), result.passed

    assert [runs(), runs()] == [(1, True), (0, True)]
    verify(built)
    assert runs() == (1, True)
    file = built.agents / "closer.md"
    file.write_text(file.read_text().replace("10% commission", "90% commission"))
    assert [runs(), runs()] == [(1, False), (1, False)]
