import pytest
import yaml

from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.setup import set_up_home
from mega_brain_dagster.documents.render import words_of
from mega_brain_dagster.pipeline import refresh
from tests.support import CLOSER_PASSAGES, build, cli, configure, put

# Invented.
PORTUGUESE = {
    "aula.txt": "O processo de vendas começa com a qualificação do cliente. Você precisa entender o problema dele "
    "antes de mostrar o produto, porque uma proposta feita cedo demais quase nunca vira contrato.\n"
}


def language(home):
    return load_settings(home).documents.language


def test_the_first_sources_set_the_language_of_headings_and_titles(home):
    set_up_home(home, sample=True, dry_run=False)
    as_init_wrote = (home.config / "settings.yaml").read_text("utf-8")
    build(home)
    assert (home.config / "settings.yaml").read_text("utf-8") == as_init_wrote
    one_chunk = "{deep_source_chunks: 1, theme: {min_deep_sources: 1, min_chunks: 1}}"
    configure(home, "trigger_config.yaml", f"thresholds: {{dossier_creation: {one_chunk}}}")
    put(home, PORTUGUESE)
    refresh(home)
    written = (home.config / "settings.yaml").read_text("utf-8")
    assert (
        written == as_init_wrote.replace("#documents:\n#  language: en", "documents:\n  language: pt") != as_init_wrote
    )
    dossier = (home.dossiers / "themes/processo-vendas.md").read_text("utf-8")
    assert "\n# Processo de vendas\n" in dossier
    assert f"## {words_of('pt')['main_sources']}" in dossier
    assert "Processo de vendas" in cli("triggers").stdout
    assert "All is up to date" in cli("status").stdout


def test_later_sources_change_nothing(home):
    build(home, PORTUGUESE | {f"private/{name}": text for name, text in CLOSER_PASSAGES.items()})
    assert language(home) == "pt"
    build(home, {"more.txt": "The garden needs rain, and the roses are late this year. " * 20})
    assert language(home) == "pt"


@pytest.mark.parametrize(
    ("own", "expected"), [("documents: {language: en}\n", "en"), ("# Mine\nexecution:\n  workers: 1", "pt")]
)
def test_the_users_settings_stay(home, own, expected):
    configure(home, "settings.yaml", own)
    build(home, PORTUGUESE)
    written = (home.config / "settings.yaml").read_text("utf-8")
    assert written.startswith(own)
    assert yaml.safe_load(written) == yaml.safe_load(own) | {"documents": {"language": expected}}
