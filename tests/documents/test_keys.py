"""Only what has changed is rendered, and the result is that of rendering everything."""

import shutil

import pytest

from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record
from mega_brain_dagster.documents.pages import Pages
from mega_brain_dagster.documents.report import render_report, write_report
from mega_brain_dagster.documents.sandbox import Templates
from mega_brain_dagster.documents.subjects import Catalogue
from mega_brain_dagster.documents.writer import plan_documents
from mega_brain_dagster.registry.database import open_registry
from tests.support import add_note, build, configure, put, undated

MORE = (
    "Our copywriter is responsible for the weekly newsletter. The job is to keep it current, so they need to "
    "understand the product and work closely with the team.\n"
)


def counted(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given, **options: calls.append(given[1:]) or real(*given, **options))
    return calls


def test_a_new_file_renders_only_the_documents_and_pages_that_it_touches(brain, write, monkeypatch):
    write_report(brain)
    build(brain, {"more.txt": MORE})
    documents, pages = counted(monkeypatch, Templates, "render"), counted(monkeypatch, Pages, "subject")
    assert write(brain).keys() == {"agents/copywriter.md", "dossiers/index.md"}
    assert write_report(brain)
    assert [values["title"] for name, values in documents if name != "index.md"] == ["Copywriter"]
    assert [page.subject.title for page, *_ in pages] == ["Copywriter"]


def decide(home, draft, *arguments):
    with open_registry(home) as registry:
        record(home, draft(registry, *arguments))


def replace_in(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


TALK = "talks/01-first-sales-hires.md"
CHANGES = {
    "new file": lambda home: put(home, {"more.txt": MORE}),
    "moved file": lambda home: (home.inbox / TALK).rename(home.inbox / "moved.md"),
    "deleted file": lambda home: (home.inbox / "odd.md").unlink(),
    "title": lambda home: replace_in(home.inbox / TALK, "Your first sales hires", "Early hires"),
    "figure": lambda home: replace_in(home.inbox / TALK, "10% commission", "11% commission"),
    "rename": lambda home: decide(home, corrections.rename, "Marta Quintela", "Marta Reis"),
    "exclusion": lambda home: decide(home, corrections.exclude, "SAMPLE-01:9"),
    "pin": lambda home: decide(home, corrections.pin, "SAMPLE-01:6", "closer"),
    "language": lambda home: configure(home, "settings.yaml", "documents: {language: pt}"),
    "note": lambda home: add_note(home.agents / "sdr.md", "See [closers](closer.md)."),
    "deleted documents": lambda home: shutil.rmtree(home.dossiers),
    "altered report": lambda home: replace_in(home.report, "10% commission", "90% commission"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_after_a_change_the_documents_and_the_report_are_as_if_rendered_afresh(brain, write, change):
    write_report(brain)
    CHANGES[change](brain)
    build(brain)
    write(brain)
    write_report(brain)
    with open_registry(brain) as registry:
        assert [plan_documents(Catalogue(registry), brain, kind).changes for kind in ("agent", "dossier")] == [[], []]
        assert undated(brain.report.read_bytes()) == undated(render_report(Catalogue(registry), brain))
