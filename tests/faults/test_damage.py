"""What is derived may be deleted or damaged: readers say so or do without, and the next run mends it."""

import shutil

import duckdb
import pytest

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.pipeline import refresh, why_outdated
from mega_brain_dagster.registry.integrity import check_published
from tests.faults.commands import Command, outcome, refuse, succeed

DERIVED = {
    "segment": "evidence/segments/*/chunks.parquet",
    "manifest": "evidence/manifest.json",
    "receipts": "evidence/receipts.json",
    "listing": "evidence/inbox.json",
    "stored table": "evidence/tables/*/*/*.parquet",
    "index": "evidence/search/*.store",
    "index's own list": "evidence/search/meta.json",
    "index's state": "evidence/search/state.json",
    "registry": "registry.duckdb",
    "previous registry": "evidence/registries/previous.duckdb",
    "team registry": "evidence/registries/*-team.duckdb",
}


def delete(path):
    path.unlink()


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def garble(path):
    """Keeps both ends, so that the file still opens."""
    data = bytearray(path.read_bytes())
    for place in range(len(data) // 8, len(data) // 2, 7):
        data[place] ^= 1
    path.write_bytes(data)


def harm(home, pattern, how):
    paths = list(home.root.glob(pattern))
    assert paths
    for path in paths:
        how(path)


@pytest.mark.parametrize("name", DERIVED)
def test_one_damaged_file_is_never_misread_and_is_mended(built, sound, name):
    harm(built, DERIVED[name], garble)
    try:
        found = outcome(built)
    except MegaBrainError as error:
        assert "damaged. Run `mega-brain run`" in str(error)
    else:
        assert found | {"indexed": None} == sound | {"indexed": None}
    assert bool(why_outdated(built)) == (name != "listing")
    assert bool(refresh(built).parsed) == (name in ("segment", "manifest"))
    assert outcome(built) == sound


@pytest.mark.parametrize("how", [delete, cut, garble])
def test_commands_tell_of_damage_and_a_run_mends_all_of_it(built, sound, how):
    for pattern in (*DERIVED.values(), "evidence/status.json", "evidence/knowledge_items.json"):
        harm(built, pattern, how)
    unharmed = {}
    for line in ("roles", "recall closer", "sql 'FROM mentions'", "changes", "ignore 'Deal Closer' --dry-run"):
        done = Command(built, line).wait()
        if "mega-brain run" not in done.err and (line, how) != ("recall closer", delete):
            # DuckDB notices damage only in the blocks that a command reads.
            assert (done.code, how is delete) == (0, False)
            unharmed[line] = done.out
    assert Command(built, "check").wait().code == 1
    succeed(built, "run") if how is garble else refresh(built)
    assert outcome(built) == sound
    assert all(succeed(built, line).out == out for line, out in unharmed.items() if line != "changes")


def test_commands_tell_of_lost_text_unless_the_index_has_it(built):
    shutil.rmtree(built.evidence / "segments")
    assert "is missing or damaged. Run `mega-brain run`" in refuse(built, "sql 'FROM chunk_text'")
    assert "final call" in succeed(built, "recall closer").out
    shutil.rmtree(built.evidence / "search")
    assert "is missing or damaged. Run `mega-brain run`" in refuse(built, "recall closer")


def test_a_manifest_that_is_valid_json_but_wrong_is_not_believed(built, sound):
    for name in ("manifest.json", "inbox.json"):
        path = built.evidence / name
        path.write_text(path.read_text().replace("private/pay", "qrivate/pay"))
    assert "No such file" not in succeed(built, "ignore 'Deal Closer'", "undo").err
    assert outcome(built) == sound


def test_damage_in_any_block_of_the_registry_is_found_and_named(built):
    """Such a file may still open, and fail only in the query that reaches the block."""
    whole = built.registry.read_bytes()
    with duckdb.connect(built.registry, read_only=True) as connection:
        [(size, count)] = connection.execute("SELECT block_size, total_blocks FROM pragma_database_size()").fetchall()
        free = connection.execute("SELECT free_blocks FROM pragma_database_size()").fetchall()
    assert (count > 1, free) == (True, [(0,)])
    for place in range(len(whole) - count * size + 100, len(whole), size):
        built.registry.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        assert not all(check.passed for check in check_published(built))
        for line in ("recall closer --private", "role 'Deal Closer' --private", "sql 'FROM quotes' --private"):
            done = Command(built, line).wait()
            assert done.code == 0 or "registry.duckdb is damaged. Run `mega-brain run`" in done.err


def test_a_registry_that_another_program_holds_is_not_called_damaged(built):
    with duckdb.connect(built.registry):
        assert "Another program has" in refuse(built, "roles")
