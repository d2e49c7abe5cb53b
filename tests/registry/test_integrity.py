"""Each check is made to fail."""

import duckdb
import pytest

from mega_brain_dagster import validate_integrity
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
