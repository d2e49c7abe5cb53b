from mega_brain_dagster.core.setup import set_up_home
from mega_brain_dagster.documents.render import words_of
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.lookup import home_language
from tests.support import CLOSER_PASSAGES, build, cli, configure, put

# Invented.
PORTUGUESE = {
    "aula.txt": "O processo de vendas começa com a qualificação do cliente. Você precisa entender o problema dele "
    "antes de mostrar o produto, porque uma proposta feita cedo demais quase nunca vira contrato.\n\n"
    "No processo de vendas, você deve tratar cada objeção como uma pergunta, porque o cliente que reclama ainda quer "
    "fechar a venda.\n\nUm bom processo de vendas termina cada reunião com o próximo passo marcado, porque uma "
    "negociação sem data esfria e o fechamento nunca chega.\n"
}


def test_the_language_of_the_shared_sources_is_that_of_headings_and_titles(home):
    set_up_home(home, sample=True, dry_run=False)
    as_init_wrote = (home.config / "settings.yaml").read_text("utf-8")
    build(home)
    assert home_language(home) == "en"
    one_chunk = "{deep_source_chunks: 1, theme: {min_deep_sources: 1, min_chunks: 1}}"
    configure(home, "trigger_config.yaml", f"thresholds: {{dossier_creation: {one_chunk}}}")
    put(home, PORTUGUESE)
    refresh(home)
    assert (home.config / "settings.yaml").read_text("utf-8") == as_init_wrote
    dossier = (home.dossiers / "themes/processo-vendas.md").read_text("utf-8")
    assert "\n# Processo de vendas\n" in dossier
    assert f"## {words_of('pt')['main_sources']}" in dossier
    assert "Processo de vendas" in cli("triggers").stdout
    assert "All is up to date" in cli("status").stdout


def test_private_sources_have_no_say(home):
    build(home, PORTUGUESE | {f"private/{name}": text for name, text in CLOSER_PASSAGES.items()})
    assert home_language(home) == "pt"


def test_the_setting_wins(home):
    configure(home, "settings.yaml", "documents: {language: en}\n")
    build(home, PORTUGUESE)
    assert home_language(home) == "en"
