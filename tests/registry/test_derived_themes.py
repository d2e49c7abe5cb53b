import pytest

from mega_brain_dagster.cells.events import read_events
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation.decisions import decide, undo
from mega_brain_dagster.curation.new_themes import add_theme, suggested_themes
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.triggers import GOOD
from tests.support import build, distil, put

ADVICE = [
    "The biggest mistake in {topic} is to start too late. You should review {topic} with {who} "
    "every week, because small faults grow.",
    "Never leave {topic} to one person. When {who} is away, you need someone else who understands "
    "{topic} and can decide.",
    "If you want to get better at {topic}, write down what went wrong. The lesson from {who} is "
    "that {topic} improves with notes.",
    "A good rule for {topic} is to keep it simple. Ask {who} what can be removed, because {topic} "
    "fails where nobody follows it.",
    "Do not spend on {topic} before you know the risk. Start with {who}, measure what {topic} "
    "costs, and only then commit.",
    "People think about {topic} only after a loss. You have to practise {topic} with {who} while "
    "things are calm, so that it holds.",
]


def talk(topic, who):
    """Six paragraphs on a topic. The other words differ with `who`, so that no source repeats another."""
    lines = (line.format(topic=topic, who=who).split() for line in ADVICE)
    return "\n\n".join(" ".join(f"{w} {who}" if at % 7 == 6 else w for at, w in enumerate(line)) for line in lines)


FILES = {
    "one.txt": talk("security", "finance"),
    "two.txt": talk("cybersecurity", "legal"),
    "bees/one.txt": talk("swarm control", "neighbours"),
    "bees/two.txt": talk("swarm control", "keepers"),
    "bees/three.txt": talk("swarm control", "farmers"),
    "names/one.txt": talk("Zephyr Cloud", "vendors"),
    "names/two.txt": talk("Zephyr Cloud", "buyers"),
    "tax.txt": talk("taxation", "auditors"),
    "private/tax.txt": talk("taxation", "lawyers"),
    **{f"tools/{n}.txt": "\n\n".join(f"The CRM, take {n}{at}." for at in range(4)) for n in range(2)},
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("themes"))
    put(home, FILES)
    refresh(home, ["dossiers"])
    return home


def derived(home, *, private=False):
    with open_registry(home, private=private) as registry:
        rows = registry.rows("FROM theme_candidates WHERE derived")
    return {row["title"]: (row["source_count"], row["chunk_count"]) for row in rows}


def dossiers(home):
    return sorted(path.stem for path in (home.root / "dossiers/themes").iterdir())


def test_what_several_shared_sources_dwell_on_is_a_theme_under_one_of_its_names(library):
    assert derived(library) == {"Swarm control": (3, 18), "Cybersecurity": (2, 12)}
    assert derived(library, private=True)["Taxation"] == (2, 12)
    assert dossiers(library) == ["cybersecurity", "swarm-control"]


def test_a_theme_with_nothing_to_say_is_refused_a_document(library):
    with open_registry(library) as registry:
        (trigger,) = registry.rows("FROM triggers WHERE subject = 'ferramentas'")
    assert (trigger["tier"], trigger["refusal"]) == ("established", "It has 0 usable quotes, and a dossier needs 3.")


def test_adding_sources_one_by_one_gives_the_themes_of_a_fresh_build(library, home):
    build(home, {path: text for path, text in FILES.items() if "two" in path})
    assert derived(home) == {}
    assert len(build(home, FILES)) == len(FILES) - 3
    for table in ("theme_candidates", "theme_assignments", "quotes"):
        with open_registry(home) as grown, open_registry(library) as fresh:
            assert grown.rows(f"FROM {table}") == fresh.rows(f"FROM {table}")


def test_a_theme_that_is_covered_at_length_keeps_its_six_best_quotes_under_the_bar(home, monkeypatch):
    monkeypatch.setitem(GOOD, "theme", 1)
    sizes = {"security": 5, "privacy": 4}
    files = {
        f"{topic}-{source}.txt": "\n\n".join(talk(topic, f"{topic[0]}{source}{part}") for part in range(parts))
        for topic, parts in sizes.items()
        for source in "ab"
    }
    build(home, files)
    with open_registry(home) as registry:
        rows = registry.rows("FROM entities WHERE entity_type = 'theme' AND canonical IN ?", [list(sizes)])
    assert {row["canonical"]: row["quote_count"] for row in rows} == {"security": 6, "privacy": 0}


def test_insights_suggest_a_theme_and_do_not_make_it(library):
    quotes = talk("taxation", "auditors").split("\n\n")[:2]
    claims = zip(("Start early.", "Share the work."), quotes, strict=True)
    distil(library, *({"kind": "principle", "claim": c, "quotes": [q], "topics": ["audits"]} for c, q in claims))
    with open_registry(library) as registry:
        (theme,) = suggested_themes(registry, limit=5)
    assert (theme.name, theme.origin, [quote.text for quote in theme.samples]) == ("Audits", "insights", quotes)
    assert "Audits" not in derived(library)


def test_undo_vetoes_a_derived_theme_for_good(library):
    def event():
        return next(e for e in read_events(library).latest.values() if e.action.summary.endswith("theme Swarm control"))

    decide(library, [undo(library, event().action_id)])
    assert (event().status, dossiers(library)) == ("undone", ["cybersecurity"])
    with open_registry(library) as registry:
        assert "Swarm control" not in [theme.name for theme in suggested_themes(registry, limit=5)]
        with pytest.raises(UsageError, match="undo it first"):
            add_theme(library, registry, "Swarm control", [], dry_run=True)
