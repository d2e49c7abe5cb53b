import pytest

from mega_brain_dagster.automation.autonomy import recommend, tune, with_setting
from mega_brain_dagster.automation.readiness import cell_report, cell_reports, demote, promote
from mega_brain_dagster.cells.actions import Action, file_action
from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.cells.gate import act, settle
from mega_brain_dagster.cells.outcomes import Outcome, rates, read_outcomes
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.curation.corrections import Decision
from mega_brain_dagster.curation.decisions import approve, decide, decline, record, undo
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.registry.policy import Bands, load_policy
from tests.support import CLOSER_FILES, build, configure

BANDS = Bands(fuzzy_threshold=0.85, auto_merge_threshold=0.95, min_occurrences_to_confirm=3, domain_boost=0.1)


def write(home, path):
    action = file_action(home, Action("agent_writer", "create_document", path, "Write"), home.root / path, "x")
    return act(home, [action], HANDLERS)[0]


def unmet(home, name="agent_writer"):
    return {criterion.name for criterion in cell_report(home, name).readiness if criterion.fault}


def test_the_packaged_contracts_agree_with_the_code_and_the_registry(home):
    build(home, CLOSER_FILES)
    for report in cell_reports(home):
        assert (len(report.readiness), report.drift) == (13, [])
        assert {c.needed_for for c in report.readiness if c.fault} == {"controlled"}, report.name


def test_no_criterion_is_met_without_evidence(home):
    declared = {"source contract", "event schemas", "evaluation gates", "rollback", "owner and runbook"}
    for report in cell_reports(home):
        assert {criterion.name for criterion in report.readiness if not criterion.fault} == declared, report.name


def test_readiness_is_computed_not_declared(home):
    build(home, CLOSER_FILES)
    (home.root / "dossiers").write_text("a file where a folder should be")
    write(home, "agents/a.md")
    write(home, "dossiers/a.md")
    (home.inbox / "one.txt").unlink()
    changes = "owner: ' ', evaluation_gates: [luck], canonical_events: [create_document], audit_outputs: [mood]"
    configure(home, "cells.yaml", f"cells: {{agent_writer: {{{changes}, source_contract: {{quotes: [colour]}}}}}}")
    report = cell_report(home, "agent_writer")
    assert (report.health, report.drift[0]) == ("failing", "The registry has no column quotes.colour.")
    assert unmet(home) == {
        *("event schemas", "schema drift", "source health", "errors and retries", "provenance"),
        *("evaluation gates", "approval", "owner and runbook", "outcome learning"),
    }


def test_a_cell_is_promoted_only_when_its_gates_pass(home):
    build(home, CLOSER_FILES)
    record(home, demote(home, "agent_writer"))
    with pytest.raises(MegaBrainError, match="outcome learning: It has 0 outcomes"):
        promote(home, "agent_writer")
    record(home, approve(home, [write(home, f"agents/{n}.md").action_id for n in range(5)]))
    settle(home, HANDLERS)
    record(home, decline(home, [write(home, "agents/no.md").action_id]))
    [row] = rates(read_outcomes(read_events(home)))
    assert (row.accepted, row.rejected, row.accept_rate) == (5, 1, 0.8333)
    with pytest.raises(MegaBrainError, match="1 of its 6 outcomes were declined"):
        promote(home, "agent_writer")
    record(home, undo(home))
    record(home, promote(home, "agent_writer"))
    assert write(home, "agents/free.md").status == "done"
    with pytest.raises(MegaBrainError, match="the most that its permissions allow"):
        promote(home, "inbox_organizer")


def resolver(count, score, answer, undone=False):
    return [Outcome("name_resolver", score, answer, undone)] * count


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (resolver(19, 0.93, "accepted"), None),
        (resolver(30, 0.85, "accepted"), None),
        (resolver(20, 0.93, "accepted") + resolver(1, 0.9, "rejected"), ("auto_merge_threshold", 0.93)),
        (resolver(40, 0.93, "accepted") + resolver(1, 0.94, "rejected"), None),
        (resolver(20, 0.87, "rejected") + resolver(1, 0.9, "accepted"), ("fuzzy_threshold", 0.88)),
        (resolver(3, 0.96, "unasked", True) + resolver(9, 0.98, "unasked"), ("auto_merge_threshold", 0.97)),
        (resolver(3, 0.96, "unasked", True) + resolver(90, 0.98, "unasked"), None),
    ],
)
def test_a_threshold_is_recommended_from_outcomes(found, expected):
    advice = recommend(found, BANDS)
    assert (advice and (advice.setting, advice.recommended)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# mine\nversion: 1\n#thresholds:\n",
        "thresholds:\n",
        "thresholds:\n    dossier_creation:\n        deep_source_chunks: 4 # mine\n",
        "thresholds:\n  entity_canonicalization:\n     fuzzy_threshold: 0.8\nagents:\n  min_quotes: 1",
        "thresholds:\n  entity_canonicalization:\n    auto_merge_threshold: 0.97 # mine\n",
        "thresholds: {entity_canonicalization: {auto_merge_threshold: 0.97}}",
    ],
)
def test_a_setting_is_changed_and_comments_stay(home, text):
    changed = with_setting(text.encode(), "auto_merge_threshold", 0.93)
    configure(home, "trigger_config.yaml", changed)
    assert load_policy(home).bands.auto_merge_threshold == 0.93
    assert changed.count("# mine") == text.count("# mine")


def test_a_layout_that_cannot_be_edited_is_left_to_the_user():
    with pytest.raises(MegaBrainError, match=r"Set thresholds\.entity_canonicalization\.fuzzy_threshold to 0\.9"):
        with_setting(b"thresholds: {dossier_creation: {deep_source_chunks: 4}}", "fuzzy_threshold", 0.9)


def test_a_recommended_threshold_is_applied_and_undone(home):
    build(home, CLOSER_FILES)
    for n in range(20):
        pair = {"entity_type": "person", "name": f"A{n}", "other": f"B{n}", "review_id": str(n), "score": 0.86}
        record(home, Decision("separate", "Keep apart", pair))
    version = load_policy(home).version
    decide(home, [tune(home)])
    assert load_policy(home).bands.fuzzy_threshold == 0.87
    decide(home, [undo(home)])
    assert load_policy(home).version == version
