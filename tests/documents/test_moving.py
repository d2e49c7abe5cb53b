"""Notes follow their subject."""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
import yaml

from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.cells.gate import settle
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.corrections import Decision
from mega_brain_dagster.curation.decisions import record, undo
from mega_brain_dagster.curation.handlers import HANDLERS
from mega_brain_dagster.documents import writer
from mega_brain_dagster.documents.notes import take_apart
from mega_brain_dagster.documents.writer import plan_documents
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from tests.support import CLOSER_PASSAGES, COPYWRITER_PASSAGES, add_note, put

ON_CLOSER, ON_COPYWRITER = "Ask Rita before any discount.", "Drafts are due on Fridays."


@pytest.fixture(scope="module")
def edited_home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("edited"))
    put(home, CLOSER_PASSAGES | COPYWRITER_PASSAGES)
    refresh(home, ["agent_files"])
    for name, note, model in (("closer", ON_CLOSER, "small"), ("copywriter", ON_COPYWRITER, "large")):
        path = home.agents / f"{name}.md"
        add_note(path, note)
        path.write_text(path.read_text().replace("\nmetadata:", f"\nmodel: {model}\nmetadata:", 1))
    return home


@pytest.fixture
def edited(edited_home, home):
    shutil.copytree(edited_home.root, home.root)
    return home


def agents(home):
    return {path.stem: path.read_text() for path in home.agents.glob("*.md")}


def where(home, note):
    return [name for name, text in agents(home).items() for _ in range(text.count(note))]


def model(home, name):
    return yaml.safe_load(take_apart(agents(home)[name])[0]).get("model")


def apply(home, decision):
    record(home, decision)
    settle(home, HANDLERS)
    refresh(home, ["agent_files"])
    assert not writer.write_documents(home, "agent").written


def decide(home, draft, *names):
    with open_registry(home) as registry:
        decision = draft(registry, *names, "role")
    apply(home, decision)


def test_a_rename_and_its_undo_move_the_edits(edited):
    before = agents(edited)
    decide(edited, corrections.rename, "closer", "Deal Maker")
    assert set(agents(edited)) == {"deal-maker", "copywriter"}
    assert where(edited, ON_CLOSER) == ["deal-maker"]
    assert model(edited, "deal-maker") == "small"
    apply(edited, undo(edited))
    assert agents(edited) == before


def test_a_merge_joins_the_edits_and_its_undo_parts_them_even_after_a_rename(edited):
    decide(edited, corrections.merge, "copywriter", "closer")
    assert (where(edited, ON_CLOSER), where(edited, ON_COPYWRITER)) == (["closer"], ["closer"])
    assert (set(agents(edited)), model(edited, "closer")) == ({"closer"}, "small")
    path = edited.agents / "closer.md"
    path.write_text(path.read_text().replace(ON_COPYWRITER, f"{ON_COPYWRITER}\nOr on Mondays."))
    decide(edited, corrections.rename, "closer", "Deal Maker")
    apply(edited, undo(edited, "1"))
    assert where(edited, ON_CLOSER) == ["deal-maker"]
    assert where(edited, ON_COPYWRITER) == where(edited, "Or on Mondays.") == ["copywriter"]
    assert (model(edited, "deal-maker"), model(edited, "copywriter")) == ("small", "large")
    assert "mega-brain:note of" not in "".join(agents(edited).values())


def test_the_edits_of_a_retired_document_find_their_subject_under_its_new_name(edited):
    decide(edited, corrections.ignore, "closer")
    path = edited.agents / "closer.md"
    assert ON_CLOSER in path.read_text() and "final call" not in path.read_text()
    record(edited, Decision("rename", "Rename", {"entity_type": "role", "name": "CLOSER", "other": "DEAL-MAKER"}))
    apply(edited, undo(edited, "1"))
    assert (where(edited, ON_CLOSER), model(edited, "deal-maker")) == (["deal-maker"], "small")
    assert not path.exists()


@pytest.mark.parametrize("moment", range(5))
def test_a_stop_at_any_write_of_a_merge_neither_loses_nor_doubles_a_note(edited, monkeypatch, moment):
    writes = count()

    def stopping(real):
        def call(path, *arguments, **options):
            place = arguments[0] if arguments else path
            if place.parent == edited.agents and place.suffix == ".md" and next(writes) == moment:
                raise KeyboardInterrupt
            return real(path, *arguments, **options)

        return call

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(Path, "replace", stopping(Path.replace))
        patch.setattr(Path, "unlink", stopping(Path.unlink))
        decide(edited, corrections.merge, "copywriter", "closer")
    assert next(writes) == min(moment + 1, 4)
    assert where(edited, ON_COPYWRITER)
    refresh(edited, ["agent_files"])
    assert (where(edited, ON_CLOSER), where(edited, ON_COPYWRITER)) == (["closer"], ["closer"])
    assert set(agents(edited)) == {"closer"}


def test_undoing_the_creation_of_a_document_that_took_in_notes_does_not_lose_them(edited):
    def latest(summary):
        return next(e.action_id for e in reversed(read_events(edited).events) if e.action.summary == summary)

    decide(edited, corrections.merge, "copywriter", "closer")
    decide(edited, corrections.rename, "closer", "Deal Maker")
    record(edited, undo(edited, latest("Create agents/deal-maker.md")))
    settle(edited, HANDLERS)
    refresh(edited, ["agent_files"])
    assert where(edited, ON_CLOSER) == where(edited, ON_COPYWRITER) == ["deal-maker"]
    assert "final call" not in agents(edited)["deal-maker"]


@pytest.mark.parametrize("decision", [(corrections.ignore, "closer"), (corrections.merge, "copywriter", "closer")])
def test_a_note_that_is_saved_during_a_run_is_not_overwritten(edited, monkeypatch, decision):
    def plan_then_save(*arguments, **options):
        plan = plan_documents(*arguments, **options)
        add_note(edited.agents / "closer.md", "Saved just now.")
        return plan

    with monkeypatch.context() as patch, pytest.raises(MegaBrainError, match=r"closer\.md has changed"):
        patch.setattr(writer, "plan_documents", plan_then_save)
        decide(edited, *decision)
    refresh(edited, ["agent_files"])
    assert where(edited, "Saved just now.") == ["closer"]
