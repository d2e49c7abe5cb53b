import shutil

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mega_brain_dagster.automation.readiness import demote
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.cells.outcomes import rates, read_outcomes
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.corrections import Decision
from mega_brain_dagster.curation.decisions import apply_journal, checkpoint, decide, record, rollback, undo
from mega_brain_dagster.curation.review import answer_reviews, review_items
from mega_brain_dagster.documents.decisions_log import history
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import facts_of
from mega_brain_dagster.registry.decisions import Decisions
from mega_brain_dagster.registry.journal import read_journal
from tests.curation.deciding_support import FILES, answer, do, logged, on_registry, people, review_id
from tests.support import add_note, build, cli, put, query, snapshot

ROBERT, BOB, ROB = "Robert Lindqvist", "Bob Lindqvist", "Rob Lindqvist"
AT_FIRST = {"Marta Kowalczyk": 5, ROBERT: 4, BOB: 3, ROB: 2}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    place = Home.locate(tmp_path_factory.mktemp("deciding"))
    put(place, FILES)
    apply_journal(place)
    return place


@pytest.fixture
def brain(built, home):
    shutil.copytree(built.root, home.root)
    return home


def test_a_rejection_survives_a_rebuild_and_a_third_name(brain):
    answer(brain, BOB, ROBERT, accept=False)
    answer(brain, ROB, ROBERT, accept=True)
    for derived in (brain.evidence, brain.logs, brain.agents):
        shutil.rmtree(derived)
    brain.registry.unlink()
    # At this threshold Bob would merge with Rob unasked, and so with Robert.
    (brain.config / "trigger_config.yaml").write_text(
        "thresholds: {entity_canonicalization: {auto_merge_threshold: 0.9}}"
    )
    build(brain)
    assert people(brain) == {"Marta Kowalczyk": 5, ROBERT: 6, BOB: 3}
    assert on_registry(brain, review_items) == []


def test_an_accepted_merge_is_undone_and_redone(brain):
    assert people(brain) == AT_FIRST
    before = snapshot(brain)
    answer(brain, BOB, ROBERT, accept=True)
    assert people(brain)[ROBERT] == 7
    decide(brain, [undo(brain)])
    assert snapshot(brain) == before
    [row] = [row for row in rates(read_outcomes(read_events(brain))) if row.band == "0.90-0.95"]
    assert (row.accepted, row.undone, row.undo_rate) == (1, 1, 1.0)
    with pytest.raises(MegaBrainError, match="no decision to undo"):
        undo(brain)
    with pytest.raises(MegaBrainError, match="`mega-brain undo 2` brings it back"):
        undo(brain, "1")
    decide(brain, [undo(brain, "2")])
    assert people(brain)[ROBERT] == 7


def test_an_automatic_merge_is_logged_once_and_its_undoing_sticks(brain):
    apply_journal(brain)
    [event] = logged(brain, "merge_names")
    assert (event.origin, event.action.fuzzy_evidence, len(event.action.sources)) == ("inferred", {"score": 0.96}, 2)
    decide(brain, [undo(brain, event.action_id)])
    assert [e.status for e in logged(brain, "merge_names")] == ["done", "undone"]
    shutil.rmtree(brain.logs)
    build(brain)
    assert (people(brain)["Marta Kowalczyk"], people(brain)["Marta Kowalcyk"]) == (3, 2)


def test_a_demoted_resolver_asks_first(brain):
    decide(brain, [demote(brain, "name_resolver")])
    assert review_id(brain, "Marta Kowalcyk", "Marta Kowalczyk")


def test_a_split_parts_a_name_from_all_the_others(brain):
    ids = [item.review_id for item in on_registry(brain, review_items)]
    decide(brain, on_registry(brain, answer_reviews, accept=ids))
    assert (people(brain)[ROBERT], len(read_journal(brain))) == (9, 2)
    do(brain, corrections.split, "rob lindqvist")
    assert people(brain)[ROB] == 2
    assert on_registry(brain, review_items) == []


def test_a_decision_on_a_renamed_entity_outlives_the_rename(brain):
    do(brain, corrections.rename, ROBERT, "roberto lund")
    do(brain, corrections.merge, BOB, "Roberto Lund")
    assert people(brain)["Roberto Lund"] == 7
    decide(brain, [undo(brain, "1")])
    assert people(brain)[ROBERT] == 7


def test_documents_and_trigger_log_follow_a_decision_at_once(brain):
    do(brain, corrections.rename, "closer", "deal finisher")
    assert (brain.agents / "deal-finisher.md").exists()
    assert not (brain.agents / "closer.md").exists()
    effects = do(brain, corrections.ignore, "deal finisher")
    assert not (brain.agents / "deal-finisher.md").exists()
    assert [(line["subject"], line["change"]) for line in effects.triggers] == [("DEAL-FINISHER", "withdrawn")]


@pytest.mark.parametrize("by_citation", [True, False])
def test_an_excluded_quote_leaves_the_documents(brain, by_citation):
    [(citation,)] = query(brain, "SELECT DISTINCT chunk_id FROM quotes WHERE text LIKE '%commission%'")
    assert "commission on each deal" in (brain.agents / "closer.md").read_text()
    do(brain, corrections.exclude, f"[{citation}]" if by_citation else "earns a 10% Commission")
    assert "commission on each deal" not in (brain.agents / "closer.md").read_text()


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (corrections.merge, ("Robert Lindquist", BOB), "Did you mean Robert Lindqvist"),
        (corrections.merge, ("Marta Kowalcyk", "Marta Kowalczyk"), "already one person"),
        (corrections.merge, (BOB, "closer"), "Only entities of one type"),
        (corrections.split, (BOB,), "nothing to split"),
        (corrections.rename, (BOB, "robert lindqvist"), "`mega-brain merge` joins"),
        (corrections.rename, (BOB, "?!"), "no letter or digit"),
        (corrections.exclude, ("talk-2024-01:99",), "not a citation"),
        (corrections.exclude, ("nobody ever said this",), "No quote holds"),
    ],
)
def test_a_wrong_decision_is_refused(built, make, arguments, message):
    with pytest.raises(MegaBrainError, match=message):
        on_registry(built, make, *arguments)


def test_contradicting_or_unknown_answers_are_refused(built):
    joined = [review_id(built, ROB, ROBERT), review_id(built, ROB, BOB)]
    with pytest.raises(UsageError, match="rejects"):
        on_registry(built, answer_reviews, accept=joined, reject=[review_id(built, BOB, ROBERT)])
    with pytest.raises(MegaBrainError, match="No open review has the id nope"):
        on_registry(built, answer_reviews, accept=[*joined, "nope"])


def test_undoing_a_document_withholds_it_until_the_veto_is_lifted(brain):
    path = brain.agents / "closer.md"
    [created] = [event for event in logged(brain, "create_document") if event.action.key == "role:CLOSER"]
    add_note(path, "Ask Lena about the bonus.")
    decide(brain, [undo(brain, created.action_id)])
    apply_journal(brain)
    assert "Ask Lena" in path.read_text()
    assert "commission" not in path.read_text()
    decide(brain, [undo(brain)])
    assert "Ask Lena" in path.read_text()
    assert "commission" in path.read_text()


def test_the_decisions_log_keeps_text_as_text(brain):
    decide(brain, [checkpoint(brain, "<script>x</script> | [[y]]\n# z")])
    text = brain.decisions_log.read_text()
    assert GENERATED_MARK in text[:200]
    assert r"Checkpoint &lt;script>x&lt;/script> \| \[\[y\]\] \# z" in text
    assert "Create agents/closer.md" in text


def test_a_torn_last_line_is_survived_and_other_damage_is_reported(home):
    home.create()
    record(home, checkpoint(home, "one"))
    with home.journal.open("ab") as file:
        file.write(b'{"version": 1, "id": 2, "kind": "mer')
    record(home, Decision("ignore", "Ignore", {"entity_type": "role", "name": "CLOSER"}))
    assert [item.id for item in history(read_events(home))] == ["2", "1"]
    first, second = home.journal.read_text().splitlines()
    home.journal.write_text(f"{first[:20]}\n{second}\n")
    with pytest.raises(MegaBrainError, match="line 1: this is not a whole entry"):
        undo(home)


def test_the_interactive_review_shows_both_sides_and_builds_once(brain):
    def publications():
        return (brain.logs / "intelligence.log").read_text().count('"published"')

    earlier = publications()
    output = cli("review", stdin="what\ny\ny\ny\n").stdout
    assert "The bread is rising." in output
    assert "talks/d.txt" in output
    assert (people(brain)[ROBERT], len(read_journal(brain)), publications()) == (9, 2, earlier + 1)


def test_the_dagster_job_answers_a_review(brain):
    from mega_brain_dagster.definitions import defs

    config = {"ops": {"record_answers": {"config": {"accept": [review_id(brain, BOB, ROBERT)]}}}}
    assert defs.resolve_job_def("review").execute_in_process(config).success
    assert people(brain)[ROBERT] == 7


_NAMES = st.sampled_from([ROBERT, BOB, ROB, "Marta Kowalczyk", "Marta Kowalcyk", "Ines Duarte", "closer"])
_STEPS = st.one_of(
    st.tuples(st.sampled_from(["merge", "rename"]), _NAMES, _NAMES),
    st.tuples(st.sampled_from(["split", "ignore"]), _NAMES),
    st.tuples(st.just("exclude"), st.sampled_from(["commission on each deal", "the price negotiation"])),
    st.tuples(st.sampled_from(["accept", "reject"])),
    st.tuples(st.just("undo"), st.sampled_from([None, "1", "2", "3"])),
    st.tuples(st.sampled_from(["checkpoint", "rollback"]), st.just("inner")),
)


def _take(home, step):
    """Decisions that do not apply to the registry of the moment are refused, and leave no trace."""
    name, *arguments = step
    try:
        if name in ("accept", "reject"):
            ids = [item.review_id for item in on_registry(home, review_items)[:1]]
            made = on_registry(home, answer_reviews, **{name: ids})
        elif on_journal := {"undo": undo, "checkpoint": checkpoint, "rollback": rollback}.get(name):
            made = [on_journal(home, *arguments)]
        else:
            made = [on_registry(home, getattr(corrections, name), *arguments)]
    except MegaBrainError:
        return
    for decision in made:
        record(home, decision)
    if Decisions.of(read_journal(home)).digest != facts_of(home, home.registry).decisions:
        refresh(home, ["entity_registry"], force=["entity_registry"])


@settings(max_examples=2)
@given(st.lists(_STEPS, max_size=2), st.lists(_STEPS, min_size=2, max_size=4))
@example([("checkpoint", "inner"), ("accept",)], [("rollback", "inner"), ("rename", BOB, "Ines Duarte")])
def test_any_decisions_then_a_rollback_restore_the_earlier_registry(built, tmp_path_factory, earlier, later):
    place = Home.locate(shutil.copytree(built.root, tmp_path_factory.mktemp("rollback") / "home"))
    for step in earlier:
        _take(place, step)
    record(place, checkpoint(place, "mark"))
    before = snapshot(place)
    for step in [*later, ("rollback", "mark")]:
        _take(place, step)
    assert snapshot(place) == before


@settings(max_examples=40)
@given(st.lists(st.one_of(st.none(), st.integers(1, 12)), max_size=12), st.integers(0, 12))
def test_a_rollback_restores_what_stood_whatever_was_undone_and_redone(tmp_path_factory, steps, mark_at):
    place, before = Home.locate(tmp_path_factory.mktemp("journal")), None
    for position, step in enumerate([*steps, None]):
        if position == min(mark_at, len(steps)):
            record(place, checkpoint(place, "mark"))
            before = Decisions.of(read_journal(place))
        try:
            ignoring = Decision("ignore", "Ignore", {"entity_type": "role", "name": f"R{position}"})
            record(place, undo(place, str(step)) if step else ignoring)
        except MegaBrainError:
            continue
    record(place, rollback(place, "mark"))
    assert Decisions.of(read_journal(place)) == before
