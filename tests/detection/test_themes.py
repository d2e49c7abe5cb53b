import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.core.records import Chunk, ThemeHit
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.detection.vocabulary import load_vocabulary

FILLER = "The rain kept falling on the old roof all night. "
KEYWORDS = {
    "01": "roles, team, structure, hierarchy",
    "02": "sales, closing, objection, pitch",
    "03": "hire, onboard, recruit, interview",
    "04": "commission, compensation, OTE, bonus",
    "05": "KPI, metrics, conversion, CAC, LTV",
    "06": "lead, qualify, pipeline, MQL, SQL",
    "07": "pricing, price, discount, value",
    "08": "tools, software, CRM, tech stack",
    "09": "management, leadership, meetings",
    "10": "culture, motivation, gamification",
    "99": "other, miscellaneous",
}


def find(home, *chunks):
    source = SourceText.of([Chunk(chunk) if isinstance(chunk, str) else chunk for chunk in chunks])
    return theme_detector(load_vocabulary(home).taxonomy).find(source)


def numbers(home, *chunks):
    return [hit.theme_code[:2] for hit in find(home, *chunks)]


def configure(home, text):
    home.config.mkdir(parents=True, exist_ok=True)
    (home.config / "DOMAINS-TAXONOMY.yaml").write_text(text, encoding="utf-8")


@pytest.mark.parametrize(("number", "keywords"), KEYWORDS.items())
def test_every_basic_keyword_is_a_term(home, number, keywords):
    best = find(home, keywords)[0]
    assert (best.theme_code[:2], best.keywords) == (number, tuple(keywords.lower().split(", ")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sales closing objection", ["02"]),
        ("how do we price and discount?", ["07"]),
        ("A comissão do closer é 10%", ["04"]),
        ("Abrimos duas vagas e entrevistamos seis candidatas.", ["03"]),
        ("Half of them cancelled their subscription.", ["21"]),
        ("Perdemos clientes todo mês.", ["21"]),
        ("We position ourselves against the spreadsheet makers.", ["22", "08"]),
        ("Qual é o nosso diferencial competitivo?", ["22"]),
        ("It spread by word of mouth.", ["23"]),
        ("Fechamos uma rodada com um investidor anjo.", ["24"]),
        ("Read the term sheet twice.", ["24"]),
        ("Talk to users before you decide what to build.", ["25", "35"]),
        ("Um bom líder escuta.", ["09", "26"]),
        ("AI is everywhere.", ["32"]),
        ("A IA escreve o rascunho.", ["32"]),
        ("E aí eu ia para casa.", []),
        ("She got promoted twice.", ["33"]),
        ("Rodamos um teste A/B.", ["34"]),
        ("A margem subiu 1,1 ponto, inclusive no varejo.", []),
        ("Log retention is ninety days.", []),
        ("A captação de depósitos e o crescimento da carteira no trimestre.", []),
        ("I wrote a SQL query for the data pipeline", []),
        ("That is not a big deal, and it leads to a better package manager.", []),
        ("A receita de comissões e as tarifas de cartões subiram.", []),
        ("Our team had a goal and a role.", []),
        ("A priceless wholesalesman", []),
        ("", []),
    ],
)
def test_short_texts(home, text, expected):
    assert numbers(home, text) == expected


def test_confidence_is_a_half_at_the_needed_points_and_grows_with_more(home):
    confidences = [find(home, text)[0].confidence for text in ("price", "price, coupon", "price, coupon, paywall")]
    assert confidences == [0.5, 0.75, 0.88]


def test_a_passing_word_gives_no_theme_to_a_long_chunk_or_in_a_long_source(home):
    assert numbers(home, f"{FILLER * 8}We saw the price.") == []
    assert numbers(home, f"{FILLER * 8}We saw the price and the discount.") == ["07"]
    assert numbers(home, "We saw the price.") == ["07"]
    assert numbers(home, "We saw the price.", *[FILLER * 10] * 11) == []


def test_a_heading_supports_a_chunk_but_cannot_stand_for_it(home):
    text = f"{FILLER * 5}Send each candidate a note."
    assert numbers(home, text) == []
    assert numbers(home, Chunk(text, heading="Handbook > Hiring")) == ["03"]
    assert numbers(home, Chunk(FILLER, heading="Handbook > Hiring"), "A fine price") == ["07"]


def test_a_phrase_does_not_cross_a_sentence_or_a_chunk(home):
    assert numbers(home, "the tech stack") == ["08"]
    assert numbers(home, "the tech. Stack them") == []
    assert numbers(home, "the tech", "stack them") == []


def test_declared_themes_are_certain_and_unknown_ones_are_secondary(home):
    chunk = Chunk("A fine price", themes=("Precificação", "Beekeeping", " ", "Sailing"))
    assert find(home, "Nothing", chunk) == [
        ThemeHit(1, "07-PRICING", 1.0, ("Precificação",)),
        ThemeHit(1, "99-SECUNDARIO", 1.0, ("Beekeeping", "Sailing")),
    ]


PIECES = st.sampled_from(["sales", "team", "price", "hiring", "SQL", "query", "comissão", "é", "😀", "the", "."])


@given(st.lists(st.lists(PIECES, min_size=1, max_size=9).map(" ".join), max_size=6))
def test_chunks_are_scored_apart_and_best_first(home, texts):
    alone = [hit._replace(chunk=at) for at, text in enumerate(texts) for hit in find(home, text)]
    assert find(home, *texts) == alone == sorted(alone, key=lambda hit: (hit.chunk, -hit.confidence))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("quem fala sobre comissão?", ["04-COMISSIONAMENTO"]),
        ("what does Ana say about pricing?", ["07-PRICING"]),
        ("what about management?", ["09-GESTAO"]),
        ("o que dizem sobre gestão?", ["09-GESTAO"]),
        ("who is on the team?", []),
    ],
)
def test_a_question_names_a_theme_with_one_term(home, question, expected):
    assert theme_detector(load_vocabulary(home).taxonomy).named_in(question) == expected


def test_an_own_theme_is_found_even_inside_a_longer_packaged_term(home):
    configure(home, "themes:\n  11-ALLIANCES:\n    terms: [partner, parceria]")
    assert numbers(home, "Two channel partners") == ["02", "11"]
    assert find(home, "Novas PARCERIAS") == [ThemeHit(0, "11-ALLIANCES", 0.5, ("parcerias",))]


def test_one_strong_term_gives_an_own_theme_in_a_long_source_and_one_plain_term_does_not(home):
    configure(home, "themes:\n  11-BEES: {strong_terms: [queen bee], terms: [hive], weak_terms: [wax]}")
    texts = ("A queen bee.", "A hive.", "A hive of wax.", "Wax, wax, wax, wax.")
    assert [numbers(home, FILLER * 20 + text, *[FILLER * 20] * 5) for text in texts] == [["11"], [], ["11"], []]


def test_a_user_adds_and_removes_terms_of_a_packaged_theme(home):
    configure(home, "themes:\n  07-PRICING:\n    terms: [toll]\n    exclude: [coupon]\n    against: [bridge]")
    texts = ("tolls", "a coupon", "a discount", "the bridge toll")
    assert [numbers(home, text) for text in texts] == [["07"], [], ["07"], []]
