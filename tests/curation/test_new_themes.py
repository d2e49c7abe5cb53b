import json

import pytest
import yaml
from typer.testing import CliRunner

from mega_brain_dagster.cli import build_app
from mega_brain_dagster.core.errors import ConfigError, UsageError
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from tests.support import build

TALKS = {
    "north.txt": [
        "I read about swarm control in May.",
        "With swarm control, the apiary is calm.",
        "Go in swarm control!",
    ],
    "south.txt": ["Ask about swarm control at the apiary.", "Much of swarm control is luck.", "More on swarm control."],
    "private/diary.txt": ["I dream of moth farming.", "Money is in moth farming.", "Books on moth farming are rare."],
    "private/plans.txt": ["We bet on moth farming.", "Sheds for moth farming are dear.", "I tire of moth farming."],
}


def themes(*arguments):
    result = CliRunner().invoke(build_app(), ["themes", *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


@pytest.fixture
def file(home):
    home.config.mkdir(parents=True)
    return home.config / "DOMAINS-TAXONOMY.yaml"


def test_a_suggestion_is_cited_accepted_found_by_the_next_run_and_not_suggested_again(home, file):
    texts = {path: "\n\n".join(f"{text} Note {n}." for n, text in enumerate(talk)) for path, talk in TALKS.items()}
    build(home, texts)
    (theme,) = themes("suggest", "--json")
    assert (theme["name"], theme["terms"][0], theme["sources"], theme["chunks"]) == (
        "Swarm control",
        "swarm control",
        2,
        6,
    )
    assert len(theme["samples"]) == 3
    assert all(quote["text"] in texts[quote["path"]] and quote["citation"] for quote in theme["samples"])
    assert "Moth farming" in themes("suggest", "--private")
    with pytest.raises(UsageError, match="No source says 'Moth farming'"):
        themes("add", "Moth farming")
    printed = yaml.safe_load(themes("suggest"))

    preview = themes("add", "swarm control", "--dry-run", "--json")
    assert not file.exists()
    assert themes("add", "swarm control", "--json") == preview
    assert yaml.safe_load(file.read_text()) == printed

    build(home)
    (row,) = (row for row in themes("--json") if row["theme_code"] == "SWARM-CONTROL")
    assert (row["source_count"], row["chunk_count"]) == (preview["sources"], preview["chunks"]) == (2, 6)
    assert themes("suggest", "--json") == []


def test_an_own_theme_needs_no_run_and_adding_it_twice_changes_nothing(home):
    added = themes("add", "Gestão de frotas: no #1", "caminhão, troca de óleo;", "no", "1:1", "Caminhão", "--json")
    assert (added["code"], added["created"], added["chunks"]) == ("GESTAO-FROTAS-NO-1", True, None)
    theme = load_vocabulary(home).taxonomy.themes[added["code"]]
    assert theme.title == "Gestão de frotas: no #1"
    strengths = {term.text.lower(): term.strength for term in theme.terms}
    assert [strengths[term] for term in ("troca de óleo", "caminhão", "no", "1:1")] == ["strong", *["specific"] * 3]
    assert themes("add", theme.title, "caminhao", "--json")["added"] == {}


LAYOUTS = [
    "",
    "# mine",
    "themes: # mine\npeople:\n  Ana Lee:\n",
    "themes: {}  # mine\n",
    "themes: ~\n# mine\n",
    "version: 1\r\n# mine\r\nconcepts:\r\n    Slow Lane:\r\n",
    "themes:\n    bees:   # mine\n\n# ours\npeople: {}\n",
    "themes:\n  Bees:\n    terms: wax # mine\n  Moths: {terms: [lamp]}\n",
    "themes:\n  Bees:\n    terms:\n    - wax # mine\n    # ours\n    against:\n      - spelling\n",
    "themes:\n  Bees:\n    terms: [\n      wax, # mine\n    ]\n    strong_terms:\n",
    "\ufeff---\n{themes: {Bees: {terms: [], title: Abelhões}}} # mine",
]


@pytest.mark.parametrize("text", LAYOUTS)
def test_the_users_entries_and_comments_stay_in_any_layout(home, file, text):
    file.write_bytes(text.encode())
    before = load_vocabulary(home).taxonomy
    themes("add", "Bees", "hive", "queen bee")
    themes("add", "precificação", "toll")
    after = load_vocabulary(home).taxonomy
    assert {"hive", "queen bee"} <= {term.text for term in after.themes["BEES"].terms}
    assert "toll" in {term.text for term in after.themes["07-PRICING"].terms}
    assert all(set(theme.terms) <= set(after.themes[code].terms) for code, theme in before.themes.items())
    assert (after.people, after.concepts) == (before.people, before.concepts)
    written = iter(file.read_bytes().decode())
    assert all(character in written for character in text.strip("\ufeff").replace("~", ""))


@pytest.mark.parametrize(
    ("text", "arguments", "error", "message"),
    [
        ("", ["Bees"], UsageError, "Give the theme's terms"),
        ("", ["!!", "hive"], UsageError, "The name '!!' cannot be matched"),
        ("", ["Bees", "蜂"], UsageError, "must hold a Latin letter"),
        ("", ["Bees " * 20, "hive"], UsageError, "at most 80"),
        ("themes: [", ["Bees", "hive"], ConfigError, "not valid YAML"),
        ("themes:\n  Bees: &a {terms: [wax]}\n  Moths: *a\n", ["Bees", "hive"], ConfigError, "cannot be edited safely"),
    ],
)
def test_a_refusal_names_the_cause_and_leaves_the_file(file, text, arguments, error, message):
    file.write_text(text)
    with pytest.raises(error, match=message):
        themes("add", *arguments)
    assert file.read_text() == text
