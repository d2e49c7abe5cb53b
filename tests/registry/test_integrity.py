"""Each check is made to fail."""

import duckdb
import pytest

from mega_brain_dagster import validate_integrity
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.registry.database import Registry, open_registry
from tests.support import CLOSER_FILES, build


def failed():
    return {finding["check"] for finding in validate_integrity()["findings"]}


def test_a_sound_home_passes(home):
    build(home, CLOSER_FILES)
    result = validate_integrity()
    assert (result["status"], result["findings"], result["actions"]) == ("success", [], [])


@pytest.mark.parametrize(
    ("fault", "check"),
    [
        ("DELETE FROM chunks WHERE ordinal = 1", "references"),
        ("UPDATE triggers SET subject = 'NOBODY'", "references"),
        ("ALTER TABLE chunks DROP COLUMN page", "schemas"),
        ("DROP TABLE aliases", "schemas"),
        ("INSERT INTO sources FROM sources", "schemas"),
        ("UPDATE mentions SET weight = 3", "schemas"),
        ("UPDATE entities SET canonical = 'closer' WHERE canonical = 'CLOSER'", "canonical_names"),
    ],
)
def test_a_fault_in_the_tables_is_found(home, fault, check):
    build(home, CLOSER_FILES)
    with duckdb.connect(home.registry) as connection:
        connection.execute(fault)
    assert check in failed()
    assert validate_integrity()["status"] == "failure"


def test_a_fault_in_the_shared_build_alone_is_found(home):
    build(home, CLOSER_FILES | {"private/note.txt": "The ferry leaves at noon.\n"})
    assert failed() == set()
    with duckdb.connect(next(home.evidence.glob("registries/*-team.duckdb"))) as connection:
        connection.execute("DELETE FROM chunks WHERE ordinal = 1")
    assert failed() == {"references"}


def test_missing_files_are_found(home):
    build(home, CLOSER_FILES)
    (home.inbox / "one.txt").unlink()
    assert failed() == {"sources_exist"}
    next(home.evidence.glob("segments/*/chunks.parquet")).write_bytes(b"damaged")
    assert failed() == {"sources_exist", "segments_exist"}


def test_no_registry_is_a_failure_and_creates_no_home(home):
    assert failed() == {"registry_opens"}
    assert not home.root.exists()


def test_a_lack_of_memory_is_not_called_damage(home):
    build(home, CLOSER_FILES)
    with pytest.raises(MegaBrainError, match="memory ran out"), open_registry(home) as registry:
        registry.connection.execute("SET memory_limit = '20MB'")
        with registry.reading_segments():
            registry.rows("SELECT list(range::VARCHAR) FROM range(50000000)")


@pytest.mark.parametrize(
    ("system_says", "told"),
    [
        (
            "O arquivo já está sendo usado.\n\nFile is already open in \nC:\\tools\\viewer.exe (PID 7)",
            "Another program",
        ),
        ("Too many open files", "cannot be opened: Too many open files"),
    ],
)
def test_a_file_that_the_system_will_not_open_is_not_called_damaged(home, monkeypatch, system_says, told):
    def refuse(*_):
        raise duckdb.IOException(f'IO Error: Cannot open file "{home.registry}": {system_says}')

    build(home, CLOSER_FILES)
    monkeypatch.setattr(Registry, "rows", refuse)
    with pytest.raises(MegaBrainError, match=told):
        open_registry(home)
