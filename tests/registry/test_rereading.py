"""A release that reads a file in a new way keeps what people cited and decided."""

from mega_brain_dagster import pipeline as refresh
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.curation.explanations import show_citation
from mega_brain_dagster.evidence import extraction
from mega_brain_dagster.registry.journal import append_entry
from mega_brain_dagster.sources.formats import markdown
from tests.support import build, query

SCRIPT = "Open the call with a question about their goals, and then listen to the answer."
ADVICE = "A closer should never discount the first offer, because the buyer then doubts the price."
OTHER = "Pay the closer a tenth of each deal."


def test_citations_and_exclusions_survive(home, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(markdown, "is_prose", lambda *_: False)
        earlier.setattr(extraction, "extracting_code", lambda: "an earlier release")
        earlier.setattr(refresh, "code_version", lambda: "an earlier release")
        build(home, {"lesson.md": f"```\n{SCRIPT}\n```\n\n{ADVICE}\n\n{OTHER}"})
        [(cited,)] = query(home, "SELECT chunk_id FROM chunks WHERE ordinal = 2")
        append_entry(home, "exclude", {"text_hash": text_hash(ADVICE)})
    assert build(home) == ["lesson.md"]
    assert query(home, "FROM chunks WHERE chunk_id = ?", [cited]) == []
    shown = show_citation(home, cited, 2, private=False)
    assert (shown.quote.text, shown.before[0].text) == (OTHER, SCRIPT)
    assert "excluded" in shown.before[1].text
