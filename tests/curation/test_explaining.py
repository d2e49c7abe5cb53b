import pytest

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import apply_journal, decide, undo
from mega_brain_dagster.curation.explanations import explain_entity, show_citation
from mega_brain_dagster.user_memory import remember
from tests.curation.deciding_support import do, logged, on_registry
from tests.support import CLOSER_PASSAGES, build, configure, query


def standing(home):
    return on_registry(home, explain_entity, "closer").decision


def test_an_excluded_quote_is_shown_neither_when_cited_nor_as_context(home):
    build(home, CLOSER_PASSAGES)
    [(cited,)] = query(home, "SELECT chunk_id FROM chunk_text WHERE text LIKE '%commission%'")
    neighbour = show_citation(home, cited).after[0]
    do(home, corrections.exclude, "earns a 10% commission")
    assert "excluded" in show_citation(home, cited).quote.text
    beside = show_citation(home, neighbour.citation)
    assert beside.quote == neighbour
    assert "commission" not in beside.before[0].text
    decide(home, [undo(home, None)])
    assert "commission" in show_citation(home, cited).quote.text


def test_a_remembered_item_is_shown_within_its_layer_and_needs_no_registry(home):
    shared, secret = remember(home, "Demos last an hour").item, remember(home, "We sell in May", private=True).item
    assert show_citation(home, f"[{shared.id}]").quote.text == shared.text
    assert show_citation(home, secret.id, private=True).quote.text == secret.text
    with pytest.raises(MegaBrainError, match="No knowledge item"):
        show_citation(home, secret.id)


def test_why_names_the_veto_that_holds_a_document_back(home):
    build(home, CLOSER_PASSAGES)
    apply_journal(home)
    assert (standing(home).document, standing(home).held_back) == ("agents/closer.md", None)
    created = next(e for e in logged(home, "create_document") if e.action.key == "role:CLOSER")
    [veto] = decide(home, [undo(home, created.action_id)]).entries
    assert standing(home).document is None
    assert f"mega-brain undo {veto.id}" in standing(home).held_back


@pytest.mark.parametrize(
    ("level", "remedy"),
    [("observe_only", "cells promote"), ("recommend_only", "cells promote"), ("human_approval", "proposals approve")],
)
def test_why_names_the_level_that_holds_a_document_back(home, level, remedy):
    configure(home, "cells.yaml", f"cells: {{agent_writer: {{autonomy_default: {level}}}}}")
    build(home, CLOSER_PASSAGES)
    apply_journal(home)
    assert remedy in standing(home).held_back


def test_why_names_the_veto_that_holds_a_retirement_back(home):
    build(home, CLOSER_PASSAGES)
    apply_journal(home)
    configure(home, "trigger_config.yaml", "agents: {min_quotes: 99}")
    apply_journal(home)
    retired = next(e for e in logged(home, "retire_document") if e.action.params["path"] == "agents/closer.md")
    [veto] = decide(home, [undo(home, retired.action_id)]).entries
    assert (home.agents / "closer.md").exists()
    assert f"mega-brain undo {veto.id}" in standing(home).held_back


def test_why_names_the_decision_that_ignores_an_entity(home):
    build(home, CLOSER_PASSAGES)
    do(home, corrections.ignore, "closer")
    with pytest.raises(MegaBrainError, match="Decision 1 ignores closer"):
        standing(home)
