"""What the checks of a reply keep, and what they refuse."""

import json

import pytest

from benchmarks.corruptions import corruptions
from mega_brain_dagster.insights.checks import check_insight, unsupported
from mega_brain_dagster.insights.quotes import Transcript, Turn, Unsound
from mega_brain_dagster.insights.replies import objects_in
from tests.insights.talk import ALL, HIRING, ON_HIRING, ON_PAY, PAY, PRICE, TALK, insight
from tests.support import build, distil

AULA = "No começo, a Órbita não cobrava nada. Hoje o plano custa R$ 1.500,00 por mês, e vinte e cinco clientes pagam."
SOURCE = Transcript(
    [
        Turn(1, "When should a founder hire someone for sales, and what do they pay a product manager?", "Rui"),
        Turn(2, f"{HIRING} {PAY} It is, um, it is simple, and people", "Nora"),
        Turn(3, "Right.", "Rui"),
        Turn(4, "understand it at once. Don't cap the commission of a good closer.", "Nora"),
        Turn(5, "What did you learn about pricing, and how does a sales call go when it goes well?", "Rui"),
        Turn(6, PRICE, "Nora"),
        Turn(8, f"The rest came later. {AULA}", "Nora"),
    ]
)


@pytest.mark.parametrize(
    ("quote", "span"),
    [
        (HIRING.upper().replace(",", ""), [HIRING]),
        (HIRING.replace("ten", "10"), [HIRING]),
        (HIRING.replace("closer", "closre"), [HIRING]),
        (PRICE.replace("did not", "didn’t"), [PRICE]),
        (PRICE.replace("twenty five percent", "25%"), [PRICE]),
        (f"Nora: {HIRING}", [HIRING]),
        (
            "It is simple, and people understand it at once.",
            ["it is simple, and people", "understand it at once."],
        ),
        (AULA.replace("ã", "a").replace("Ó", "O"), [AULA]),
        ("começo, a Órbita não cobrava nada.", ["começo, a Órbita não cobrava nada."]),
    ],
)
def test_a_near_quote_gives_the_sources_own_span(quote, span):
    assert [piece.text for piece in SOURCE.find(quote)] == span


@pytest.mark.parametrize(
    ("quote", "reason"),
    [
        (PAY.replace("10%", "15%"), "figure"),
        (PAY.replace("60,000", "60"), "figure"),
        (PAY.replace("$", "€"), "figure"),
        (HIRING.replace("ten", "two"), "figure"),
        (PRICE.replace("a single", "one hundred"), "figure"),
        (PRICE.replace("did not", "did"), "negation"),
        (PAY.replace("earns", "never earns"), "negation"),
        ("cap the commission of a good closer.", "negation"),
        (AULA.replace("não ", ""), "negation"),
        (PRICE.replace("Lumen", "Globex"), "name"),
        ("Hire a closer once you have ten demos a week ... and the base is $60,000.", "together|speaker"),
        ("what do they pay a product manager? Hire a closer once you have ten demos", "together|speaker"),
        ("Don't cap the commission of a good closer. We raised the price at Lumen by", "together|speaker"),
        ("and did not lose a single customer. The rest came later. No começo, a Órbita", "together|speaker"),
        ("…", "no words"),
    ],
)
def test_an_altered_quote_is_refused(quote, reason):
    with pytest.raises(Unsound, match=reason):
        SOURCE.find(quote)


@pytest.mark.parametrize(
    ("claim", "text", "lacking"),
    [
        ("B2B teams of 250 need 1,500,000.", "b2b: two hundred and fifty people, 1.5 million", None),
        ("It costs $5 million to $10M.", "five to ten million dollars", None),
        ("Custa R$ 1500 para 25 clientes da Orbita.", AULA, None),
        ("One of two PMs works at Lumen's office.", "product managers at lumen", None),
        ("Rascunhe a proposta. Mapeie o que falta.", AULA, None),
        ("Anecdotally, Lumen Labs is quick.", "we at Lumen are quick", None),
        ("Generalists suit a CEO.", "they suit me", None),
        ("Globex cobra por mês.", AULA, "Globex"),
        ("It costs 5 million.", "5 thousand", "5 million"),
        ("It takes 20 days.", "120 or 2.0 days", "20"),
        ("It takes thirty days.", "20 days", "thirty"),
        ("Teams at Globex hire late.", "teams hire late", "Globex"),
        ("Maria hires late.", "she hires late", "Maria"),
        ("Google hires late.", "they hire late", "Google"),
        ("See https://example.com/a.", "see the example", "https://example.com/a"),
    ],
)
def test_a_claim_has_no_figure_or_name_of_its_own(claim, text, lacking):
    found = unsupported(claim, text)
    assert f" {lacking}," in found if lacking else found is None


@pytest.mark.parametrize(
    "item",
    [
        "text",
        ON_PAY | {"kind": "fact"},
        ON_PAY | {"claim": ["A closer is paid."]},
        ON_PAY | {"claim": "word " * 200},
        ON_PAY | {"claim": PAY.replace("earns", "never earns")},
        ON_PAY | {"quotes": []},
        ON_PAY | {"quotes": [None]},
        ON_PAY | {"quotes": ["closer"]},
        ON_PAY | {"steps": "First this."},
        ON_PAY | {"steps": [{"claim": "Hire at 70 demos.", "quotes": [HIRING]}]},
    ],
)
def test_a_malformed_or_unsupported_insight_is_refused(item):
    assert check_insight(ON_PAY, SOURCE, "Lumen")
    with pytest.raises(Unsound):
        check_insight(item, SOURCE, "Lumen")


def test_a_name_far_from_the_quote_counts_only_if_the_text_is_about_it():
    opening = "I met Ada once. We built Lumen, we sold Lumen, and we miss Lumen."
    source = Transcript([Turn(1, opening), Turn(2, "And so on. " * 300), Turn(3, HIRING)])
    assert check_insight(insight("Hiring came late at Lumen.", HIRING), source, "")
    with pytest.raises(Unsound, match="Ada"):
        check_insight(insight("Hiring came late for Ada.", HIRING), source, "")


def test_only_checked_fields_are_kept():
    given = insight(
        "Hire\n\x1b late.", HIRING, speaker="Rui", name="Golden Rule", credited_to="Ada", roles=[1, "closer"]
    )
    checked = check_insight(given | {"question": "Does Globex hire?"}, SOURCE, "")
    assert json.dumps(checked.as_reply()) == json.dumps(insight("Hire late.", HIRING, roles=["closer"]))


WHOLE = json.dumps({"insights": [ON_HIRING, ON_PAY]}, indent=1)


@pytest.mark.parametrize(
    ("reply", "items", "is_whole"),
    [
        (f'Here is {{"insights": []}} filled in:\n```json\n{WHOLE}\n```\nDone [1].', [ON_HIRING, ON_PAY], True),
        (json.dumps([ON_HIRING]).replace("}]", ",},]"), [ON_HIRING], True),
        (WHOLE[:-40], [ON_HIRING], False),
        (WHOLE.replace("is needed", 'is "needed"'), [ON_PAY], False),
        ('{"insights": []}', [], True),
        ("I found [nothing].", [], False),
        ('{"insights": ' + "[" * 5000, [], False),
    ],
    ids=["prose", "commas", "cut off", "damaged", "empty", "none", "deep"],
)
def test_what_can_be_read_of_a_reply_is_read(reply, items, is_whole):
    assert objects_in(reply, "insights") == (items, is_whole)


def test_all_of_500_corruptions_are_refused(home):
    build(home, {"talk.md": TALK, "aula.txt": AULA})
    distil(home, *ALL, insight("A Órbita cobra R$ 1.500 por mês.", AULA, kind="figure"))
    results = list(corruptions(home, 500))
    assert len(results) == 500
    assert [result for result in results if not result[2]] == []
