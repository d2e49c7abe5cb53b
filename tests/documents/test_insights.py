"""What insights do to the documents."""

import html
import re
import shutil

import pytest

from mega_brain_dagster.curation import corrections
from mega_brain_dagster.documents import render
from mega_brain_dagster.documents.checks import check_verbatim
from mega_brain_dagster.documents.markdown import read_quotes
from mega_brain_dagster.documents.report import render_report
from mega_brain_dagster.documents.subjects import Catalogue
from mega_brain_dagster.documents.writer import plan_documents
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from tests.curation.deciding_support import do
from tests.documents.distilled import MARKUP, STEPS, read
from tests.documents.test_keys import replace_in
from tests.insights.talk import insight
from tests.support import build, configure, query

THEME, TOPIC = "dossiers/themes/pricing.md", "agents/topics/pricing.md"


@pytest.fixture
def copy(distilled, home):
    shutil.copytree(distilled.root, home.root)
    return home


def sections(home, path):
    return dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", (home.root / path).read_text("utf-8"), re.MULTILINE))


def paths_quoted(home, text):
    paths = dict(query(home, "SELECT source_id, path FROM sources"))
    return {paths[quote.citation.rpartition(":")[0]] for quote in read_quotes(text)}


@pytest.mark.parametrize("path", [THEME, TOPIC])
def test_a_document_leads_with_marked_claims_above_their_quotes(distilled, path):
    found = sections(distilled, path)
    assert [heading for heading in found if heading != "How to answer"][:8] == [
        *("Principles", "Methods", "Where voices disagree", "Where voices agree"),
        *("Figures", "Mistakes", "Recommendations", "More quotes"),
    ]
    assert re.match(r"\n\*\*Publish your prices.\*\* \*\(model-written\)\*\n> .*\n>\n> You should", found["Principles"])
    assert re.search(
        rf"\n1. Ask customers.\n   > {STEPS[0]}\n.*\n2. Stay below.\n   > {STEPS[1]}", found["Methods"], re.S
    )
    assert "cost 2% of deals. | Ingrid Vasko | undated | “We moved our price" in found["Figures"]
    assert found["Recommendations"].count("Recommended in 2 sources, by Ingrid Vasko and Tomas Brandvold.") == 1
    assert re.findall(r"held by (.*)\)", found["Where voices disagree"]) == ["Ingrid Vasko", "Tomas Brandvold"]
    assert "Never give a free" not in found["Principles"], "its quote stands under a position already"
    assert paths_quoted(distilled, found["More quotes"]) - {"talk.txt"} == {"show/2.txt"}, "these two are unread"
    assert "A model has read 4 of 6 sources, and found 10 insights" in (distilled.root / path).read_text("utf-8")


def test_a_person_has_only_their_own_insights_and_the_index_has_the_tally(distilled):
    for path in ("dossiers/people/ingrid-vasko.md", "agents/experts/ingrid-vasko.md"):
        principles = sections(distilled, path)["Principles"]
        assert "Raise prices yearly." in principles and "Publish" not in principles
    assert "| Fair Price | 2 | Ingrid Vasko and Tomas Brandvold |" in (distilled.dossiers / "index.md").read_text()


def test_a_claim_stays_text_in_the_report(distilled):
    assert f'<p class="claim"><b>{html.escape(MARKUP, quote=False)}</b>' in distilled.report.read_text("utf-8")


@pytest.mark.parametrize("words", ["just below that point", "lost only 2%", "care more about", "even when deals"])
def test_check_finds_a_changed_quote_of_a_step_a_figure_or_a_claim(copy, words):
    assert not check_verbatim(copy).findings
    replace_in(copy.root / THEME, words, "something else")
    (finding,) = check_verbatim(copy).findings
    assert "not verbatim" in finding


def test_an_agent_file_keeps_its_word_limit(distilled, monkeypatch):
    monkeypatch.setattr(render, "_MOST_AGENT_WORDS", 750)
    with open_registry(distilled) as registry:
        changes = plan_documents(Catalogue(registry), distilled, "agent").changes
    (text,) = (change.content for change in changes if change.path == distilled.root / TOPIC)
    assert 600 < len(text.split()) <= 750 and "*(model-written)*" in text


def test_a_template_without_insights_keeps_all_its_quotes(copy, write):
    configure(copy, "settings.yaml", "documents: {language: pt}")
    (copy.config / "templates").mkdir()
    configure(
        copy, "templates/theme.md", "No insights.{% for f in facets %}\n\n\n{{ f.quotes|join('\n\n') }}{% endfor %}"
    )
    build(copy)
    write(copy)
    assert paths_quoted(copy, (copy.root / THEME).read_text("utf-8")) >= {"show/1.txt", "show/2.txt", "show/3.txt"}
    assert "**Publish your prices.** *(escrito por um modelo)*" in sections(copy, TOPIC)["Princípios"]


def test_only_the_documents_that_an_insight_touches_are_rendered_and_all_are_as_if_afresh(copy, monkeypatch):
    rendered, real = [], render.Renderer.render
    monkeypatch.setattr(render.Renderer, "render", lambda *given: rendered.extend(given[2]) or real(*given))
    renewals = insight("A closer owns early renewals.", "Our closer is responsible for each renewal in the first year.")
    read(copy, ["closers-2.txt"], [renewals], roles=["closer"])
    assert "agents/closer.md" in (paths := {target.path for target in rendered}) and not paths & {THEME, TOPIC}
    assert "A closer owns early renewals." in sections(copy, "agents/closer.md")["Principles"]

    (copy.inbox / "show/3.txt").rename(copy.inbox / "show/third.txt")
    ((citation,),) = query(copy, "SELECT chunk_id FROM insights WHERE kind = 'figure'")
    do(copy, corrections.exclude, citation)
    refresh(copy)
    assert "$55" not in copy.report.read_text("utf-8")
    with open_registry(copy) as registry:
        assert [plan_documents(Catalogue(registry), copy, kind).changes for kind in ("agent", "dossier")] == [[], []]
        assert copy.report.read_bytes() == render_report(Catalogue(registry), copy)


def test_a_pinned_passage_of_a_source_that_was_read_is_still_shown(copy):
    ((citation,),) = query(copy, "SELECT DISTINCT chunk_id FROM quotes WHERE text LIKE 'Three pricing tiers%'")
    do(copy, corrections.pin, citation, "pricing")
    assert next(read_quotes(sections(copy, THEME)["More quotes"])).citation == citation


def test_a_person_with_a_local_name_has_their_own_definition(home):
    said = (
        "What I call the farm system is a way of hiring in which you train juniors for a year before they sell. The "
        "farm system means that you should always have someone ready, because good people leave without warning."
    )
    talk = (
        "Ana Lima (00:01):\nHow do you hire?\n\nDavid (00:10):\n{}\n\nAna Lima (01:00):\nWhy?\n\nDavid (01:10):\n{}\n"
    )
    configure(home, "trigger_config.yaml", "thresholds: {dossier_creation: {person: {min_own_quotes: 1}}}")
    build(home, {"a.txt": talk.format(said, "The farm system works."), "b.txt": talk.format("Slowly.", "It is hard.")})
    with open_registry(home) as registry:
        catalogue = Catalogue(registry)
        (david,) = (subject for subject in catalogue.subjects if subject.canonical == "David (in a.txt)")
        assert list(catalogue.definitions(catalogue.profiles([david]))[david.key]) == ["Farm System"]
