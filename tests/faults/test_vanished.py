"""Input that has vanished is not a deletion, and a journal that has lost entries is not a change of mind."""

import json
import shlex
import shutil
import subprocess

import pytest

from mega_brain_dagster import pipeline
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.setup import set_up_home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import checkpoint, decide, record, undo
from mega_brain_dagster.pipeline import refresh, why_outdated
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.integrity import check_published
from mega_brain_dagster.registry.journal import accept_missing_decisions, in_force, missing_decisions, read_journal
from tests.faults.commands import refuse, stored, succeed
from tests.support import add_note, build, configure, put, query

SOURCES = "SELECT count(*) FROM sources"


def notes(count, folder=""):
    return {f"{folder}{number}.txt": f"The van number {number} leaves at noon." for number in range(count)}


def test_a_missing_inbox_changes_nothing_until_a_flag_confirms_it(built, tmp_path):
    agent = built.agents / "deal-closer.md"
    add_note(agent, "Ask Rita first.")
    built.inbox.rename(tmp_path / "unmounted")
    before = stored(built)
    for line in ("run", "ignore 'Deal Closer'", "run"):
        told = refuse(built, line)
        assert f"The inbox {built.inbox} is missing, but it held 3 sources" in told
    assert "--accept-missing-sources" in why_outdated(built)
    assert check_published(built)[0].findings == (told.strip(),)
    assert stored(built) == before
    set_up_home(built, sample=False, dry_run=False)
    assert not built.inbox.exists()

    assert "1 document retired" in succeed(built, "run --accept-missing-sources").out
    assert query(built, SOURCES) == [(0,)]
    [agent] = built.agents.glob("retired-*.md")  # This home has a private source, which the name might give away.
    assert "Ask Rita first." in agent.read_text() and "final call" not in agent.read_text()
    assert built.inbox.is_dir() and why_outdated(built) is None


@pytest.mark.parametrize("gone", [["registry.duckdb"], ["registry.duckdb", "evidence", "logs"]])
def test_a_missing_inbox_is_noticed_without_the_derived_files_too(built, gone):
    shutil.rmtree(built.inbox)
    built.inbox.symlink_to(built.root / "unmounted")
    for path in map(built.root.joinpath, gone):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    with pytest.raises(MegaBrainError, match="is missing, but it held"):
        refresh(built)
    assert "final call" in (built.agents / "deal-closer.md").read_text()


def test_an_empty_inbox_is_doubted_from_twenty_sources(home):
    assert build(home) == []
    home.inbox.rmdir()
    build(home)
    build(home, notes(20))
    for path in home.inbox.iterdir():
        path.unlink()
    put(home, {".DS_Store": b"\0"})
    with pytest.raises(MegaBrainError, match="is empty of files that can be read, but it held 20 sources"):
        build(home)
    build(home, notes(19))
    for path in home.inbox.iterdir():
        path.unlink()
    build(home)
    assert query(home, SOURCES) == [(0,)]


def test_a_linked_folder_that_is_gone_is_no_deletion_but_a_removed_link_is(home, tmp_path):
    configure(home, "settings.yaml", "inbox: {follow_links: true}")
    put(home, notes(2, "talks/") | {"own.txt": "The shop opens at nine."})
    (home.inbox / "talks").rename(tmp_path / "drive")
    (home.inbox / "talks").symlink_to(tmp_path / "drive")
    build(home)
    shutil.rmtree(tmp_path / "drive")
    with pytest.raises(MegaBrainError, match="talks cannot be opened, but it held 2 sources"):
        build(home)
    (home.inbox / "talks").unlink()
    build(home)
    assert query(home, SOURCES) == [(1,)]


def test_an_inbox_that_vanishes_after_the_refresh_began_is_noticed(built):
    with pipeline.start_run(built) as run:
        shutil.rmtree(built.inbox)
        with pytest.raises(MegaBrainError, match="is missing"):
            run.update("entity_registry")
    assert query(built, SOURCES) == [(3,)]


def test_a_shortened_journal_stops_all_writing_until_it_is_restored_or_accepted(built):
    quote, agent = "Our closer handles the final call with the buyer.", built.agents / "deal-closer.md"
    with open_registry(built) as registry:
        decide(built, [corrections.exclude(registry, quote)])
    first, _ = built.journal.read_text().splitlines(keepends=True)
    built.journal.write_text(first)
    before = stored(built)
    for line in ("run", "checkpoint later"):
        told = refuse(built, line)
        assert "is missing 1 decision" in told and "Entry 2: exclude" in told
    assert not check_published(built)[0].passed
    assert in_force(read_journal(built))[-1].kind == "exclude"
    assert stored(built) == before

    subprocess.run(shlex.split(told.partition("To restore the journal: ")[2].splitlines()[0]), check=True)
    assert why_outdated(built) is None and quote not in agent.read_text()

    built.journal.write_text(first)
    succeed(built, "run --accept-missing-decisions")
    assert quote in agent.read_text()
    [kept] = built.logs.glob("journal-before-loss-*.jsonl")
    assert '"exclude"' in kept.read_text()
    assert undo(built).data == {"ids": [1]}


@pytest.mark.parametrize(
    ("harm", "count"),
    [
        (lambda path: path.unlink(), "3 decisions"),
        (lambda path: path.write_text(""), "3 decisions"),
        (lambda path: path.write_bytes(path.read_bytes()[:-20]), "1 decision"),
        (lambda path: path.write_text(path.read_text().replace('"timestamp": "2', '"timestamp": "1')), "3 decisions"),
    ],
    ids=["deleted", "emptied", "cut in a line", "replaced by another"],
)
def test_each_way_of_losing_entries_is_noticed_and_no_number_is_used_twice(home, harm, count):
    home.create()
    for name in ("one", "two", "three"):
        record(home, checkpoint(home, name))
    harm(home.journal)
    with pytest.raises(MegaBrainError, match=f"is missing {count}"):
        record(home, checkpoint(home, "four"))
    accept_missing_decisions(home)
    assert record(home, checkpoint(home, "four")).id == 4


def test_a_journal_that_is_mended_or_saved_anew_has_lost_nothing(home):
    home.create()
    record(home, checkpoint(home, "onne"))
    entry = json.loads(home.journal.read_text().replace("onne", "one"))
    home.journal.write_bytes(json.dumps(entry, separators=(",", ":")).encode() + b"\r\n")
    assert missing_decisions(home) is None
    assert in_force(read_journal(home))[0].data["name"] == "one"
