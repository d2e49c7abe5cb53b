from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import load_vocabulary


@pytest.mark.parametrize(
    "text",
    [
        "get closer to users",
        "a closer look",
        "That is a closer call than before",
        "The closer the deadline, the worse",
        "close the deal",
        "at 3 PM",
        "from 10:30 AM on",
        "see you at five PM",
        "SE VOCÊ QUISER",
        "package manager",
        "get your reps in",
        "ten reps at the gym",
        "It takes a lot of reps.",
        "Faça isso SE o cliente pedir desconto",
        "Isso só vale para todos SE a meta for batida",
        "I call it SDR, and it helps me think.",
        "Try the SDR framework on any hard choice.",
        "SDR, which stands for stop, doubt and rethink, helps. Then do an SDR again.",
        "Stop, doubt, rethink, or SDR, is my habit.",
        "our software handles the billing",
        "our team handles it",
        "our guy handles it",
        "our migration is responsible for the outage",
        "nosso sistema cuida da cobrança",
        "we bought fifty sales leads",
        "this product leads to growth",
        "founder mode",
        "Nina Carpenter met Doctor Lima",
        "developer tools",
        "developer tools that work",
        "a developer first company",
        "a founder-led team",
        "we are developer first",
        "Coaches the team",
        "Closer ties help",
        "our closer look at it",
        "She engineers a way out",
        "off the top of my head",
        "the head of it",
        "o banco é líder em crédito",
        "o comitê executivo aprovou",
        "abra um chamado no suporte técnico",
        "see https://example.com/jobs/sales-manager/ or ask @ceo",
        "open manager.py",
        "we got more qualified leads",
        "I never write code",
        "the AI writes code",
        "we write code samples",
        "it all runs on rented infrastructure",
        "customers run the product at home",
        "how does security work here",
        "o custo do marketing subiu",
        "Acme's own marketing is dull",
        "we have training and a support model",
        "",
    ],
)
def test_no_role(names, text):
    assert names(text) == []


@pytest.mark.parametrize(
    ("text", "surface", "name", "level", "weight"),
    [
        ("hire a closer", "closer", "CLOSER", "direct", 2.0),
        ("our BDR team", "BDR", "BDR", "direct", 2.0),
        ("The SDR is responsible for outreach", "SDR", "SDR", "direct", 2.0),
        ("vamos contratar uma vendedora", "vendedora", "SALES-REP", "direct", 2.0),
        ("o time de closers", "closers", "CLOSER", "direct", 2.0),
        ("sales manager", "sales manager", "SALES-MANAGER", "direct", 1.0),
        ("customer success", "customer success", "CUSTOMER-SUCCESS", "direct", 1.0),
        ("our closer handles the final call", "closer", "CLOSER", "direct", 1.0),
        ("We close the deal once our closer joins", "closer", "CLOSER", "direct", 1.0),
        ("We get closer to yes once our closer joins", "closer", "CLOSER", "direct", 1.0),
        ("A comissão do closer é 10%", "closer", "CLOSER", "direct", 1.0),
        ("Hire an SDR first.", "SDR", "SDR", "direct", 2.0),
        ("The SDR first calls the buyer", "SDR", "SDR", "direct", 1.0),
        ("Our CTO led the project", "CTO", "CTO", "direct", 1.0),
        ("The engineer builds features", "engineer", "ENGINEER", "direct", 1.0),
        ("The sales manager plans each week", "sales manager", "SALES-MANAGER", "direct", 1.0),
        ("The sales manager coaches the team", "sales manager", "SALES-MANAGER", "direct", 1.0),
        ("give engineers the tools", "engineers", "ENGINEER", "direct", 1.0),
        ("Closer handles the final call", "Closer", "CLOSER", "direct", 1.0),
        ("The closer commission is 8%", "closer", "CLOSER", "direct", 1.0),
        ("Our closer Bia is away", "closer", "CLOSER", "direct", 1.0),
        ("then our sdr calls", "sdr", "SDR", "direct", 1.0),
        ("writing sales page copy", "writing sales page copy", "COPYWRITER", "inferred", 0.7),
        ("running paid ads", "running paid ads", "PAID-MEDIA-SPECIALIST", "inferred", 0.7),
        ("she ran all our paid ads", "ran all our paid ads", "PAID-MEDIA-SPECIALIST", "inferred", 0.7),
        ("handling customer support", "handling customer support", "CUSTOMER-SUCCESS", "inferred", 0.7),
        ("whoever books the meetings hands them over", "books the meetings", "SDR", "inferred", 0.7),
        ("she was in charge of product", "charge of product", "PRODUCT-MANAGER", "inferred", 0.7),
        ("he closed a lot of big federal deals", "closed a lot of big federal deals", "SALES-REP", "inferred", 0.7),
        ("hire someone to do the marketing", "do the marketing", "MARKETER", "inferred", 0.7),
        ("Bia did most of the design", "did most of the design", "DESIGNER", "inferred", 0.7),
        ("they qualify and route the leads", "qualify and route the leads", "SDR", "inferred", 0.7),
        ("the tickets that we answer", "tickets that we answer", "SUPPORT-AGENT", "inferred", 0.7),
        ("quem cuida da prospecção", "cuida da prospecção", "BDR", "inferred", 0.7),
        ("ela roda o tráfego pago", "roda o tráfego pago", "PAID-MEDIA-SPECIALIST", "inferred", 0.7),
        ("our launch captain handles the webinar", "launch captain", "LAUNCH-CAPTAIN", "emergent", 0.5),
        ("the dealmaker is responsible for terms", "dealmaker", "DEALMAKER", "emergent", 0.5),
        ("nosso capitão de festas cuida da agenda", "capitão de festas", "CAPITAO-DE-FESTAS", "emergent", 0.5),
        ("we hired a great falconer", "falconer", "FALCONER", "emergent", 0.5),
        ("ask our head of beekeeping", "head of beekeeping", "HEAD-OF-BEEKEEPING", "emergent", 0.5),
        ("she is a Tokenomics Analyst", "Tokenomics Analyst", "TOKENOMICS-ANALYST", "emergent", 0.5),
        ("Chief Happiness Officer", "Chief Happiness Officer", "CHIEF-HAPPINESS-OFFICER", "emergent", 0.5),
    ],
)
def test_levels_and_weights(find, text, surface, name, level, weight):
    assert [(m.surface, m.name, m.detection_type, m.weight) for m in find(text)] == [(surface, name, level, weight)]


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("SALES-MANAGER", ["gerentes de vendas", "Sales Managers", "manager of sales", "gestora comercial"]),
        ("SALES-MANAGER", ["Manager, Sales", "regional sales manager", "gerente da área de vendas", "SALES MANAGER"]),
        ("VP-OF-SALES", ["VP of Sales", "VP, Sales", "vice president of sales", "VP Sales", "sales VP"]),
        ("VP-OF-SALES", ["vice-presidentes de vendas", "VP - Sales"]),
        ("SVP-OF-SALES", ["SVP of sales", "Senior Vice President, Sales"]),
        ("HEAD-OF-SALES", ["Head of Sales", "heads of sales", "head de vendas", "head comercial"]),
        ("ACCOUNT-EXECUTIVE", ["AE", "AEs", "enterprise account executives", "executiva de contas"]),
        ("CEO", ["CEO", "Chief Executive Officer", "diretora-presidente"]),
        ("SDR-MANAGER", ["SDR manager", "sales development managers"]),
        ("PRODUCT-MANAGER", ["product manager", "gerente de produto"]),
        ("PROJECT-MANAGER", ["project manager", "gerente de projetos"]),
        ("PRODUCT-MARKETING-MANAGER", ["PMM", "gerente de marketing de produto"]),
        ("FINANCE-SUPERVISOR", ["supervisores financeiros", "finance supervisors"]),
        ("IT-DIRECTOR", ["IT director", "director of IT", "diretora de TI"]),
        ("TEAM-LEAD", ["team leads", "líderes de equipe"]),
    ],
)
def test_spellings_of_one_role(find, detector, name, spellings):
    for spelling in spellings:
        assert [(m.surface, m.name) for m in find(f"Bia met: {spelling}.")] == [(spelling, name)]
        assert detector.lookup(spelling.lower()) == name


@pytest.mark.parametrize(
    ("text", "name", "seniority"),
    [
        ("Sr. Product Manager", "PRODUCT-MANAGER", "senior"),
        ("Staff Backend Engineer", "BACKEND-ENGINEER", "staff"),
        ("lead designer", "DESIGNER", "lead"),
        ("Data Analyst II", "DATA-ANALYST", "II"),
        ("gerente sênior de vendas", "SALES-MANAGER", "senior"),
        ("desenvolvedora front-end pleno", "FRONTEND-ENGINEER", "mid-level"),
        ("chief risk officer", "CHIEF-RISK-OFFICER", None),
    ],
)
def test_seniority_is_kept_apart(find, text, name, seniority):
    assert [(m.surface, m.name, m.detail) for m in find(text)] == [(text, name, seniority)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sales, marketing and product managers", ["SALES-MANAGER", "MARKETING-MANAGER", "PRODUCT-MANAGER"]),
        ("VPs of sales and marketing", ["VP-OF-SALES", "VP-OF-MARKETING"]),
        ("gerentes de vendas e de marketing", ["SALES-MANAGER", "MARKETING-MANAGER"]),
        ("co-founder/CEO", ["FOUNDER", "CEO"]),
        ("SDR, closer e gerente", ["SDR", "CLOSER", "MANAGER"]),
        ("a manager of software engineers", ["MANAGER", "SOFTWARE-ENGINEER"]),
        ("o head comercial sênior saiu", ["HEAD-OF-SALES"]),
        ("we support engineers", ["ENGINEER"]),
        ("our support engineers", ["SUPPORT-ENGINEER"]),
        ("is it developers only?", ["DEVELOPER"]),
        ("a Google engineer and a clever engineer", ["ENGINEER", "ENGINEER"]),
    ],
)
def test_neighbouring_words(names, text, expected):
    assert names(text) == expected


@pytest.mark.parametrize("text", ["Obrigada, Sr. Presidente", "Look in usr. Managers can"])
def test_sr_is_not_always_senior(find, text):
    assert [(m.surface, m.detail) for m in find(text)] == [(text.split(". ")[1].split()[0], None)]


def test_a_title_crosses_no_line_or_chunk(names):
    assert names("sales\nmanager") == names("sales", "manager") == ["MANAGER"]


def test_a_source_teaches_an_acronym_to_itself_alone(names):
    assert names("The BOM signs.", "Our Business Operations Manager (BOM) and other BOMs") == (
        ["BUSINESS-OPERATIONS-MANAGER"] * 4
    )
    assert names("The BOM signs.") == []


def test_a_defined_acronym_shows_where_an_unknown_title_starts(find):
    mentions = find("Ask Revenue Integrity Manager (RIM) first. The RIM signs.")
    assert [(m.name, m.detection_type) for m in mentions] == [("REVENUE-INTEGRITY-MANAGER", "emergent")] * 3


def test_a_source_can_give_an_acronym_another_meaning(names):
    assert names("We use software defined radio (SDR). The SDR is cheap.") == []
    assert names("The PO signs.") == ["PRODUCT-OWNER"]
    assert names("Send a purchase order.", "The PO signs.") == []
    assert names("The product owner sends a purchase order.", "The PO signs.") == ["PRODUCT-OWNER"] * 2


def test_an_acronym_is_the_role_that_the_source_keeps_naming_with_its_initials(names):
    often, use = "Support engineers rotate. Each support engineer has a queue.", "Then the SE replies."
    assert names(often, use) == ["SUPPORT-ENGINEER"] * 3
    assert names("Support engineers rotate.", use)[-1] == "SALES-ENGINEER"
    assert names(often, "A sales engineer joins.", use)[-1] == "SALES-ENGINEER"


def test_a_long_source_must_show_that_an_acronym_is_the_job(names):
    filler = "We walked along the river and thought about the week. " * 40
    assert names(filler, "So I went through SDR again.", filler) == []
    for use in ("So the SDR gets the leads.", "Two SDRs came.", "Each SDR calls.", "We hired an SDR."):
        assert names(filler, use, filler) == ["SDR"], use


def test_an_acronym_that_is_a_word_needs_an_article(names):
    assert names("O vendedor chama o SE para a demo, SE ela for longa.") == ["SALES-REP", "SALES-ENGINEER"]


def test_a_rep_is_a_salesperson_only_amid_sales(names):
    assert names("Ten reps missed their quota.") == ["SALES-REP"]
    assert names("Ask our rep about the leave.") == ["REP"]


def test_the_work_of_a_role_does_not_redefine_its_acronym(names):
    assert names("Customer success management (CSM) matters. Ask your CSM.")[-1] == "CUSTOMER-SUCCESS-MANAGER"


@pytest.mark.parametrize(
    ("text", "name", "level", "detail"),
    [
        ("the SA manager", "SA-MANAGER", "direct", None),
        ("a CSM Director", "CSM-DIRECTOR", "direct", None),
        ("the BDR manager", "SDR-MANAGER", "direct", None),
        ("the Whatever Director", "DIRECTOR", "direct", None),
        ("a database guy", "DATABASE-SPECIALIST", "emergent", None),
        ("my first sales hire", "SALES-REP", "direct", None),
        ("she is a DevRel", "DEVELOPER-ADVOCATE", "direct", None),
    ],
)
def test_a_loose_title_is_emergent_and_a_rank_over_an_acronym_is_its_own_role(find, text, name, level, detail):
    assert [(m.name, m.detection_type, m.detail) for m in find(text)] == [(name, level, detail)]


def test_a_title_or_heading_counts_once(detector):
    paths = ["Sales Manager", "Sales Manager > Pay", "Sales Manager > Working with Recruiters", "Sales Manager"]
    source = SourceText.of([Chunk("It pays well.", heading=path) for path in paths])
    mentions = detector.find(source, title="Sales Managers")
    assert [(m.chunk, m.end, m.name, m.weight) for m in mentions] == [
        (0, 0, "SALES-MANAGER", 1),
        (2, 0, "RECRUITER", 1),
    ]
    assert detector.find(SourceText.of([]), title="Sales Manager") == []


def test_each_shipped_role_is_inferred_from_its_activities_in_both_languages(home, find):
    for role, entry in load_vocabulary(home).role_patterns.patterns.roles.items():
        if not entry.generic:
            assert entry.domains and entry.activities and entry.activities_pt, role
        for activities in filter(None, (entry.activities, entry.activities_pt)):
            verbs, _, things = activities[0].partition(" ")
            text = f"we {verbs.split('/')[0]} {things.split('/')[0]}"
            assert [(m.name, m.weight) for m in find(text)] == [(role, 0.7)], text


PIECES = [
    *("our", "the", "a", "de", "da", "e", "and", "of", "for", "hire", "handles", "senior", "Sr.", "sales", "vendas"),
    *("product", "IT", "it", "manager", "Managers", "VP", "head", "gerentes", "closer", "SDR", "PM", "Chief"),
    *("Officer", "Launch", "Captain", "lead", "leads", "running", "paid ads", "(SM)", "(PM)", *",./-'&3éİß😀"),
]
texts = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", "", "\n", ", "])), max_size=14).map(
    lambda parts: "".join(piece + gap for piece, gap in parts).strip()
)


@settings(max_examples=500)
@given(chunks=st.lists(texts, min_size=1, max_size=3))
def test_mentions_are_ordered_apart_and_verbatim(find, chunks):
    mentions = find(*chunks)
    for mention in mentions:
        assert chunks[mention.chunk][mention.start : mention.end] == mention.surface == mention.surface.strip() != ""
        assert mention.name.isascii() and mention.name.isupper() and all(map(str.isalnum, mention.name.split("-")))
    assert all((a.chunk, a.end) <= (b.chunk, b.start) for a, b in pairwise(mentions))
