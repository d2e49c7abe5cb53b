import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.core.errors import ConfigError, NewerFormatError
from mega_brain_dagster.detection.spellings import WordScanner, spellings
from mega_brain_dagster.detection.taxonomy import format_theme
from mega_brain_dagster.detection.vocabulary import load_vocabulary, vocabulary_digest


def configured(home, text):
    home.config.mkdir(parents=True, exist_ok=True)
    (home.config / "DOMAINS-TAXONOMY.yaml").write_text(text, encoding="utf-8")
    return load_vocabulary(home).taxonomy


def test_the_packaged_taxonomy_keeps_its_codes_and_creates_no_home(home):
    taxonomy = load_vocabulary(home).taxonomy
    assert [code[:2] for code in taxonomy.themes] == [
        *(f"{number:02}" for number in (*range(1, 11), *range(21, 42))),
        "99",
    ]
    assert taxonomy.theme_of("processo-vendas").code == "02-PROCESSO-VENDAS"
    assert taxonomy.theme_of("nothing") is None
    assert len(taxonomy.domains) == 10
    assert not taxonomy.people
    assert not home.root.exists()


@pytest.mark.parametrize("name", ["02-PROCESSO-VENDAS", "02", "Processo de Vendas", "SALES PROCESS", "vendas"])
def test_a_theme_is_found_by_code_title_or_alias(home, name):
    assert load_vocabulary(home).taxonomy.lookup(name, "theme") == "processo-vendas"


def test_lookup_is_exact_and_keeps_types_apart(home):
    taxonomy = configured(home, "people:\n  Inês Prado: {aliases: Nê Prado, domains: sales}\nconcepts:\n  farm system:")
    assert taxonomy.lookup("NE PRADO", "person") == "Inês Prado"
    assert taxonomy.people["Inês Prado"].domains == ("SALES",)
    assert taxonomy.lookup("Farm-System", "concept") == "Farm System"
    assert taxonomy.lookup("Ines Prados", "person") is None
    assert taxonomy.lookup("Inês Prado", "concept") is None
    assert taxonomy.lookup("sales", "role") is None


def test_own_concepts_add_to_the_packaged_ones(home):
    packaged = set(load_vocabulary(home).taxonomy.concepts)
    assert set(configured(home, "concepts:\n  farm system:").concepts) == packaged | {"Farm System"}


def test_a_changed_file_is_noticed_and_a_revert_restores_the_digest(home):
    digests = [vocabulary_digest(home)]
    for text in ("themes:\n  Gardening: {terms: [seed]}", "themes:\n  Gardening: {terms: [soil]}", "# nothing\n"):
        configured(home, text)
        digests.append(vocabulary_digest(home))
    assert len(set(digests)) == 3
    assert digests[0] == digests[-1] == load_vocabulary(home).digest


def test_a_theme_with_the_name_of_a_packaged_one_adds_to_it(home):
    packaged = load_vocabulary(home).taxonomy
    copy = configured(home, "themes:\n  Contratação: {terms: [trial day]}")
    assert copy.themes.keys() == packaged.themes.keys()
    added = set(copy.theme_of("contratacao").terms) ^ set(packaged.theme_of("contratacao").terms)
    assert [term.text for term in added] == ["trial day"]
    assert copy.lookup("hiring", "theme") == "contratacao"


def test_a_theme_needs_only_a_name(home):
    theme = configured(home, "themes:\n  11-Gestão de Frotas:\n").theme_of("gestao-frotas")
    assert (theme.code, theme.title) == ("11-GESTAO-FROTAS", "Gestão de Frotas")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("themes:\n  Fleet:\n    term: [truck]", r"line 3: term is not a known key\. Did you mean terms\?"),
        ("themes:\n  Fleet:\n    domains: [TRUCKS]", "Fleet has the unknown domain TRUCKS. Add it under domains"),
        ("concepts: [farm system]", "line 1: .* with no dash"),
        ("themes:\n  Fleet:\n    terms: ['!!']", "line 3: .* must hold a Latin letter"),
        ("themes:\n  Fleet:\n    terms: ['truck|']", "line 3: .* must hold a Latin letter"),
        (f"themes:\n  Fleet:\n    terms: [{'van|bus|car ' * 9}]", "too many spellings"),
    ],
)
def test_a_fault_is_named_with_its_remedy(home, text, message):
    with pytest.raises(ConfigError, match=message):
        configured(home, text)


def test_the_examples_in_the_manual_load(home):
    manual = (Path(__file__).parents[2] / "docs" / "themes.md").read_text(encoding="utf-8")
    taxonomy = configured(home, "".join(re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)))
    assert taxonomy.lookup("partnerships", "theme") == "partnerships"
    assert taxonomy.people["Inês Prado"].domains == ("LOGISTICS",)


def test_a_newer_file_is_refused(home):
    with pytest.raises(NewerFormatError):
        configured(home, "version: 2")


def test_format_theme_drops_accents_and_linking_words():
    assert format_theme("Processo de Vendas") == "processo-vendas"
    assert format_theme("Cultura e Gamificação") == "cultura-gamificacao"


@given(st.text())
def test_format_theme_is_idempotent(name):
    assert format_theme(format_theme(name)) == format_theme(name)


def test_a_term_stands_for_its_inflections():
    assert {"sold the truck", "selling a truck", "sells the trucks"} <= set(spellings("sell~ the|a truck", ("en",)))
    assert {"licoes semanais", "licao semanal"} <= set(spellings("lição semanal", ("pt",)))


@given(st.text("ab -.\n", max_size=30))
def test_the_scanner_finds_whole_words_only(text):
    spaced = text.translate(str.maketrans("-.\n", "   "))
    expected = [at for at in range(len(text)) if f" {spaced} "[at : at + 4] == " ab "]
    assert WordScanner(["ab"]).scan(text).tolist() == [[0, at, at + 2] for at in expected]
