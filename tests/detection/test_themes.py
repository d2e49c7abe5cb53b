import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.taxonomy import load_taxonomy
from mega_brain_dagster.detection.themes import suggest_themes, suggestions_yaml, theme_detector
from mega_brain_dagster.foundation.records import Chunk, ThemeHit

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
    return theme_detector(load_taxonomy(home)).find(source)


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
        ("Talk to users before you decide what to build.", ["25"]),
        ("Um bom líder escuta.", ["09", "26"]),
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
    assert theme_detector(load_taxonomy(home)).named_in(question) == expected


def test_an_own_theme_is_found_even_inside_a_longer_packaged_term(home):
    configure(home, "themes:\n  11-ALLIANCES:\n    terms: [partner, parceria]")
    assert numbers(home, "Two channel partners") == ["02", "11"]
    assert find(home, "Novas PARCERIAS") == [ThemeHit(0, "11-ALLIANCES", 0.5, ("parcerias",))]


def test_a_user_adds_and_removes_terms_of_a_packaged_theme(home):
    configure(home, "themes:\n  07-PRICING:\n    terms: [toll]\n    exclude: [coupon]\n    against: [bridge]")
    texts = ("tolls", "a coupon", "a discount", "the bridge toll")
    assert [numbers(home, text) for text in texts] == [["07"], [], ["07"], []]


def corpus():
    bees = ["the queen bee needs a clean hive", "a queen bee leaves the hive", "each hive has one queen bee"]
    return [
        *((f"bees-{source}", f"On day {source}{day}, {text}.") for source in range(3) for day, text in enumerate(bees)),
        *(
            (f"talk-{source}", f"At {source}{day} Rita Moss set the sales process.")
            for source in range(9)
            for day in "123"
        ),
    ]


def test_suggestions_pass_over_names_and_known_themes(home):
    (suggestion,) = suggest_themes(corpus(), load_taxonomy(home), limit=1)
    assert (suggestion.name, suggestion.terms[:2]) == ("Queen bee", ("queen bee", "hive"))
    assert (suggestion.sources, suggestion.chunks) == (3, 9)
    terms = {term for found in suggest_themes(corpus(), load_taxonomy(home), limit=20) for term in found.terms}
    assert not terms & {"rita moss", "Rita Moss", "sales process"}


def test_suggestions_depend_neither_on_order_nor_on_copies(home):
    shuffled = corpus() * 2
    random.Random(1).shuffle(shuffled)
    taxonomy = load_taxonomy(home)
    assert suggest_themes(shuffled, taxonomy, limit=5) == suggest_themes(corpus(), taxonomy, limit=5)


def test_a_pasted_suggestion_becomes_a_theme_and_is_not_suggested_again(home):
    configure(home, suggestions_yaml(suggest_themes(corpus(), load_taxonomy(home), limit=1)))
    assert [hit.theme_code for hit in find(home, "Two queen bees")] == ["QUEEN-BEE"]
    assert "Queen bee" not in [found.name for found in suggest_themes(corpus(), load_taxonomy(home), limit=5)]


@pytest.mark.parametrize("texts", [[], [("a", "")], [("a", "!")], [("a", "one lonely sentence")]])
def test_too_little_text_suggests_nothing(home, texts):
    assert suggest_themes(texts, load_taxonomy(home), limit=5) == []
