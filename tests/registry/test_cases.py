"""What a run does with the inbox."""

import json
import shutil
from decimal import Decimal

import duckdb
import pytest

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.core.setup import set_up_home
from mega_brain_dagster.evidence.manifest import load_manifest
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.history import read_trigger_log
from tests.support import CLOSER_FILES, build, configure, put, query, snapshot

PNG = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256))


def statuses(home):
    return dict(query(home, "SELECT path, status FROM sources"))


def closer(home):
    return query(home, "SELECT weighted_score, source_count, status FROM entities WHERE canonical = 'CLOSER'")


def logged(home):
    return [line for line in read_trigger_log(home) if (line["kind"], line["subject"]) == ("agent", "CLOSER")]


def test_the_score_is_the_exact_sum_of_the_weights(home):
    files = {f"{n}.txt": f"In week {n} we hire a copywriter." for n in range(5)}
    files |= {f"i{n}.txt": f"Day {n} went to writing sales page copy." for n in range(3)}
    build(home, files)
    assert query(
        home, "SELECT weighted_score, direct_count, inferred_count FROM entities WHERE entity_type = 'role'"
    ) == [(Decimal("12.1"), 5, 3)]


def test_deleting_one_of_two_files_withdraws_the_trigger_with_a_reason(home, tmp_path):
    build(home, CLOSER_FILES)
    assert [(line["change"], line["action"]) for line in logged(home)] == [("raised", "create_agent")]

    (home.inbox / "two.txt").unlink()
    build(home)
    _, line = logged(home)
    assert line["change"] == "withdrawn"
    assert "1 more source" in line["reason"]
    fresh = Home(tmp_path / "fresh")
    build(fresh, {"one.txt": CLOSER_FILES["one.txt"]})
    assert snapshot(home) == snapshot(fresh)

    (home.inbox / "one.txt").unlink()
    build(home)
    assert "No counted source" in logged(home)[-1]["reason"]
    assert all(json.loads(line)["policy_version"] for line in (home.logs / "triggers.jsonl").read_text().splitlines())


def test_an_edit_and_its_revert_are_picked_up_and_a_rename_extracts_nothing(home):
    build(home, {"a.txt": "Hire a closer."})
    first = snapshot(home)
    assert build(home, {"a.txt": "Hire a setter."}) == ["a.txt"]
    assert closer(home) == []
    build(home, {"a.txt": "Hire a closer."})
    assert snapshot(home) == first
    (home.inbox / "a.txt").rename(home.inbox / "b.txt")
    assert build(home) == []
    assert statuses(home) == {"b.txt": "indexed"}


def test_one_new_file_among_200_is_the_only_one_extracted(home):
    assert len(build(home, {f"n{n}.txt": f"Note {n}: hire a closer." for n in range(200)})) == 200
    assert build(home, {"new.txt": "Our SDR books meetings."}) == ["new.txt"]
    assert build(home) == []


def test_a_policy_change_reads_nothing_and_a_vocabulary_change_searches_all(home):
    build(home, CLOSER_FILES)
    before = query(home, "SELECT DISTINCT policy_version FROM triggers")
    configure(home, "trigger_config.yaml", "thresholds: {agent_creation_cargo: {established: {min_sources: 3}}}")
    assert build(home) == []
    assert closer(home)[0][2] == "tracking"
    assert query(home, "SELECT DISTINCT policy_version FROM triggers") != before
    configure(home, "DOMAINS-TAXONOMY.yaml", "people:\n  Zed Quill: {aliases: [Zq]}\n")
    changes = refresh(home, ["entity_registry"])
    assert (changes.parsed, changes.searched) == ([], ["one.txt", "two.txt"])


def test_a_copy_never_supplies_the_second_source(home):
    talk = "\n\n".join(f"In month {n}, hire a closer." for n in range(6))
    build(home, {"talk.txt": talk, "talk (1).txt": talk, "a/ep1.txt": "One thing.", "b/ep1.txt": "Another thing."})
    assert statuses(home) == {"talk.txt": "indexed", "a/ep1.txt": "indexed", "b/ep1.txt": "indexed"} | {
        "talk (1).txt": "duplicate"
    }
    assert closer(home) == [(12, 1, "tracking")]


def test_bad_files_are_listed_with_reasons_and_stop_nothing(home):
    own = f"<!-- {GENERATED_MARK} format=1 -->\n# Pricing\n\nHire a closer.\n"
    bad = {"blank.txt": " \n", "picture.txt": PNG, "pricing.md": own, "talk.mp3": b"ID3", "shape.json": '{"a": 1}'}
    bad |= {".hidden.txt": "x", "~$memo.docx": "x", "talk.txt.part": "x"}
    build(home, {"good.txt": "Hire a closer.", **bad})
    unread = dict(query(home, "SELECT path, reason FROM sources WHERE status IN ('skipped', 'failed')"))
    assert unread.keys() == bad.keys()
    assert all(reason.count(". ") >= 1 for reason in unread.values()), "a cause, then a remedy"
    assert closer(home) == [(2, 1, "emergent_candidate")]


def test_an_empty_inbox_gives_an_empty_registry(home):
    build(home)
    assert not any(snapshot(home).values())
    assert query(home, "FROM chunk_text") == []


def test_a_reader_keeps_its_whole_state_through_a_run(home):
    build(home, CLOSER_FILES)
    with open_registry(home) as reader:
        (home.inbox / "two.txt").unlink()
        build(home)
        assert reader.with_text().value("SELECT count(DISTINCT source_id) FROM chunk_text") == 2
        assert len(statuses(home)) == 1


def test_other_tools_can_read_the_registry_and_its_comments(home):
    build(home, CLOSER_FILES)
    with duckdb.connect(home.registry, read_only=True) as connection:
        uncommented = (
            "SELECT count(*) FROM duckdb_columns() WHERE schema_name = 'main' AND NOT internal AND comment IS NULL"
        )
        assert connection.execute(uncommented).fetchone() == (0,)
        assert connection.execute("SELECT count(*) FROM sources").fetchone() == (2,)


def test_a_clash_of_declared_ids_gets_a_suffix_and_a_warning(home):
    def chunks(text):
        return json.dumps({"source_id": "CG001", "chunks": [text]})

    build(home, {"a.json": chunks("Hire a closer."), "b.json": chunks("Hire a setter.")})
    (first, second) = query(home, "SELECT source_id, warnings FROM sources ORDER BY path")
    assert [first[0][:6], second[0][:6]] == ["CG001~"] * 2
    assert "b.json" in first[1][0]
    assert "a.json" in second[1][0]


def test_declared_people_and_themes_become_entities(home):
    chunk = {"texto": "Um trecho.", "people": ["alex quillon"], "themes": ["Processo de Vendas", "Farm Work"]}
    build(home, {"a.json": json.dumps([chunk])})
    assert set(query(home, "SELECT entity_type, canonical FROM entities")) == {
        ("person", "Alex Quillon"),
        ("theme", "processo-vendas"),
        ("theme", "farm-work"),
    }


def test_the_sample_shows_each_feature_and_steps_aside_for_real_material(home):
    set_up_home(home, sample=True, dry_run=False)
    build(home)
    triggers = query(home, "SELECT kind, tier, count(*) FROM triggers WHERE refusal IS NULL GROUP BY ALL")
    counts = {(kind, tier): count for kind, tier, count in triggers}
    assert counts["agent", "established"] >= 2
    assert counts["dossier", "established"] >= 1
    assert counts["agent", "emerging"] >= 1
    assert query(home, "SELECT name, candidate FROM review_queue") == [("João P. Moreira", "João Moreira")]

    build(home, {"sample/mine.txt": "Hire a copywriter."})
    assert query(home, "SELECT canonical FROM entities WHERE entity_type = 'role'") == [("COPYWRITER",)]
    assert query(home, "SELECT count(*) FROM sources WHERE status = 'skipped' AND reason LIKE '%sample%'") == [(4,)]


def test_links_are_followed_only_out_of_the_inbox_and_only_when_asked(home, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "far.txt").write_text("Hire a closer.")
    put(home, {"private/secret.txt": "Hire a setter."})
    (home.inbox / "away").symlink_to(tmp_path / "out")
    (home.inbox / "loop").symlink_to(home.inbox)
    (home.inbox / "lifted.txt").symlink_to(home.inbox / "private" / "secret.txt")
    (tmp_path / "out" / "again").symlink_to(tmp_path / "out")
    build(home)
    assert [path for path, status in statuses(home).items() if status == "skipped"] == ["away", "lifted.txt", "loop"]
    configure(home, "settings.yaml", "inbox: {follow_links: true}")
    build(home)
    assert statuses(home)["away/far.txt"] == "indexed"
    assert {statuses(home)[path] for path in ("away/again", "loop", "lifted.txt")} == {"skipped"}


def test_a_side_file_gives_the_title_and_its_edit_is_noticed(home):
    build(
        home, {"talk.en.srt": "1\n00:00:01,000 --> 00:00:03,000\nHire a closer.\n", "talk.info.json": '{"title": "A"}'}
    )
    build(home, {"talk.info.json": '{"title": "B"}'})
    assert query(home, "SELECT title FROM sources WHERE status = 'indexed'") == [("B",)]


@pytest.mark.parametrize(
    "private",
    [{"private/a.txt": "{}"}, {"Private/deep/a.txt": "{}"}, {"public/a.md": "---\nlayer: L3\n---\n{}"}],
    ids=["folder", "any case", "front matter"],
)
def test_the_team_build_knows_nothing_private(home, private):
    build(home, {name: text.format(CLOSER_FILES["one.txt"]) for name, text in private.items()} | {"b.txt": "Our SDR."})
    assert closer(home)
    assert query(home, "SELECT path FROM sources", private=False) == [("b.txt",)]
    assert query(home, "SELECT canonical FROM entities WHERE entity_type = 'role'", private=False) == [("SDR",)]
    assert query(home, "SELECT text FROM chunk_text", private=False) == [("Our SDR.",)]


def test_small_segments_are_compacted_and_dead_ones_removed(home):
    for n in range(12):
        put(home, {f"{n}.txt": f"Note {n}: hire a closer."})
        refresh(home, ["chunks"])
    build(home)
    assert len(load_manifest(home).segments) < 9
    assert closer(home) == [(24, 12, "active")]
    shutil.rmtree(home.inbox)
    home.inbox.mkdir()
    build(home)
    assert list((home.evidence / "segments").iterdir()), "The previous registry still needs them."
    refresh(home, ["entity_registry"], force=["entity_registry"])
    assert list((home.evidence / "segments").iterdir()) == []


def test_an_acronym_that_one_source_redefines_stays_the_alias_of_its_usual_role(home):
    build(home, {"a.txt": "A Channel Sales Manager (CSM) signs resellers.", "b.txt": "Our CSM calls. Each CSM writes."})
    assert query(home, "SELECT canonical FROM aliases WHERE alias = 'csm'") == [("CUSTOMER-SUCCESS-MANAGER",)]
