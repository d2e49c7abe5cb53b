import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.detection.passages.cues import language
from mega_brain_dagster.detection.passages.facets import ROLE_FACETS, THEME_FACETS
from mega_brain_dagster.detection.passages.finder import find_passages
from mega_brain_dagster.detection.roles import load_roles, role_detector
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.records import Chunk, Mention, Speaker, ThemeHit
from mega_brain_dagster.foundation.text import sentence_spans

# Makes a source long, so that the leniency for short ones does not apply.
PADDING = [Chunk("The weather was mild and nothing else happened that afternoon in the garden.")] * 30


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    detector = role_detector(load_roles(Home(tmp_path_factory.mktemp("home"))))

    def find(*chunks, long=True, themes=(), mentions=(), speakers=(), title=None):
        """Each passage with its text."""
        chunks = [Chunk(chunk) if isinstance(chunk, str) else chunk for chunk in chunks] + PADDING * long
        source = SourceText.of(chunks)
        mentions = [*detector.find(source), *mentions]
        found = find_passages(source, mentions, themes, speakers, title=title, find_roles=detector.find)
        return [(passage, chunks[passage.chunk].text[passage.start : passage.end]) for passage in found]

    return find


def facets(found):
    return {(passage.name, passage.facet) for passage, _ in found}


@pytest.mark.parametrize(
    ("sentence", "role", "facet"),
    [
        ("The SDR is responsible for booking qualified meetings.", "SDR", "owns"),
        ("Our closer handles the final call.", "CLOSER", "owns"),
        ("Our BDR team books the meetings.", "BDR", "owns"),
        ("A sales manager's job is to coach people every week.", "SALES-MANAGER", "owns"),
        ("The job of a CTO is to keep the architecture simple.", "CTO", "owns"),
        ("As a product manager, you own the roadmap and the backlog.", "PRODUCT-MANAGER", "owns"),
        ("The SDR qualifies leads and hands them over.", "SDR", "owns"),
        ("Hire a closer once you have ten demos a week.", "CLOSER", "hiring"),
        ("Don't hire a sales manager until you have five people selling.", "SALES-MANAGER", "hiring"),
        ("You should hire your first SDR when the calendar stops filling itself.", "SDR", "hiring"),
        ("Once you pass a million in revenue, hire a CFO.", "CFO", "hiring"),
        ("The right time to hire a CTO is before the second product.", "CTO", "hiring"),
        ("The closer earns a 10% commission.", "CLOSER", "pay"),
        ("We pay our SDRs $50 for each meeting that takes place.", "SDR", "pay"),
        ("An account executive's base salary is half of the total.", "ACCOUNT-EXECUTIVE", "pay"),
        ("Our closers get 10% of every deal that they sign.", "CLOSER", "pay"),
        ("A good sales manager makes $150k a year.", "SALES-MANAGER", "pay"),
        ("SDRs are measured on meetings held, not meetings booked.", "SDR", "metrics"),
        ("Each SDR should make 60 calls a day.", "SDR", "metrics"),
        ("The quota for an account executive is five times the pay.", "ACCOUNT-EXECUTIVE", "metrics"),
        ("A closer should close at least 30% of qualified calls.", "CLOSER", "metrics"),
        ("The biggest mistake SDRs make is pitching on the first call.", "SDR", "mistakes"),
        ("A common mistake is hiring a sales manager too early.", "SALES-MANAGER", "mistakes"),
        ("A closer should never offer a discount first.", "CLOSER", "rules"),
        ("As a rule of thumb, a sales manager can coach eight people.", "SALES-MANAGER", "rules"),
        ("You need a CFO when the board asks for a forecast.", "CFO", "hiring"),
        ("Never let your SDR pick the leads.", "SDR", "rules"),
        ("A recruiter is the first person that a candidate meets.", "RECRUITER", "general"),
        ("O closer conduz a reunião final.", "CLOSER", "owns"),
        ("O SDR é responsável por qualificar os leads.", "SDR", "owns"),
        ("O papel do gerente de vendas é treinar o time toda semana.", "SALES-MANAGER", "owns"),
        ("Contrate um closer quando tiver dez reuniões por semana.", "CLOSER", "hiring"),
        ("A comissão do closer é 10% sobre cada venda.", "CLOSER", "pay"),
        ("O SDR ganha R$ 3 mil por mês.", "SDR", "pay"),
        ("A meta do SDR é marcar vinte reuniões por mês.", "SDR", "metrics"),
        ("O maior erro do closer é falar mais do que ouvir.", "CLOSER", "mistakes"),
        ("O closer nunca deve dar desconto na primeira conversa.", "CLOSER", "rules"),
    ],
)
def test_a_statement_about_a_role_goes_under_its_facet(find, sentence, role, facet):
    found = find(sentence)
    assert facets(found) == {(role, facet)}
    assert found[0][1] == sentence


@pytest.mark.parametrize(
    ("sentence", "facet", "role"),
    [
        ("The sales manager should hire an SDR once the calendar is empty.", "hiring", "SDR"),
        ("The sales manager pays each SDR a 10% commission.", "pay", "SDR"),
        ("The BDR/SDR manager is responsible for coaching.", "owns", "SDR-MANAGER"),
        ("The recruiter is responsible for sourcing a product manager.", "owns", "RECRUITER"),
    ],
)
def test_a_facet_goes_only_to_the_role_that_it_is_about(find, sentence, facet, role):
    assert {name for name, found in facets(find(sentence)) if found == facet} == {role}


@pytest.mark.parametrize(
    "sentence", ["SDRs report directly to the sales manager.", "O SDR se reporta ao gerente de vendas."]
)
def test_a_reporting_line_names_the_superior(find, sentence):
    assert [(passage.name, passage.related) for passage, _ in find(sentence) if passage.related] == [
        ("SDR", "SALES-MANAGER")
    ]


def test_roles_that_share_a_subject_share_the_passage(find):
    assert facets(find("SDRs and BDRs are responsible for the first call.")) == {("SDR", "owns"), ("BDR", "owns")}


@pytest.mark.parametrize(
    "sentence",
    [
        "What is the SDR responsible for?",
        "I'm the CTO and my job is to keep things running.",
        "We had lunch with a sales manager near the station.",
        "The SDR is responsible for the list at https://example.com/list today.",
        "The SDR owns the form, so click the green button.",
        "However, the SDR is responsible for the first call.",
        "The SDR is responsible for the following:",
        "The closer should take this action before noon.",
    ],
)
def test_what_cannot_stand_alone_or_says_nothing_is_not_quoted(find, sentence):
    assert find(sentence) == []


def test_a_passing_mention_is_quoted_only_from_a_note(find):
    sentence = "We met the new closer on Monday."
    assert facets(find(sentence, long=False)) == {("CLOSER", "general")}
    assert find(sentence) == []
    assert find("Sales Manager Interview Guide", long=False) == []


def test_a_passage_takes_in_what_it_leans_on_and_what_completes_it(find):
    wanted = (
        "Founders tend to keep every deal to themselves. "
        "However, the closer owns the final call. This keeps the founder free for the product."
    )
    assert [text for _, text in find(f"Lunch is at noon today. {wanted} Parking is free on Fridays.")] == [wanted]


def test_the_question_is_the_context_and_a_guest_outranks_the_host(find):
    answer = "The SDR is responsible for the first call."
    (guest, _), (host, _) = find(
        Chunk("Thanks for coming. Who takes the first call?", speaker="Ana"),
        Chunk(answer, speaker="Bo"),
        Chunk(answer, speaker="Ana"),
        speakers=[Speaker("Ana", "Ana", "host"), Speaker("Bo", "Bo", "guest")],
    )
    assert (guest.context, host.context) == ("Who takes the first call?", None)
    assert guest.score > host.score


def test_captions_without_punctuation_give_passages(find):
    ramble = "we spent the whole of that spring going back and forth over the numbers with everyone in the room "
    claim = "so the SDR is responsible for booking qualified meetings with people who can sign"
    assert [text for _, text in find(f"{ramble * 3}{claim} but {ramble * 3}".strip())] == [claim]


DUTIES = "Qualify inbound leads within a day\nBook meetings for the rest of the team"


@pytest.mark.parametrize(
    ("heading", "title", "context"),
    [
        ("Sales > SDR > Responsibilities", None, "SDR > Responsibilities"),
        ("Sales > SDR responsibilities", None, "SDR responsibilities"),
        ("Responsabilidades do SDR", None, "Responsabilidades do SDR"),
        ("Responsibilities", "SDR Handbook", "SDR Handbook > Responsibilities"),
    ],
)
def test_headings_name_the_role_and_the_facet_of_a_list(find, heading, title, context):
    [(passage, text)] = find(Chunk(DUTIES, heading=heading), title=title)
    assert (passage.name, passage.facet, passage.context, text) == ("SDR", "owns", context, DUTIES)


def test_a_heading_names_an_ambiguous_role_without_a_determiner(find):
    assert facets(find(Chunk(DUTIES, heading="Closer > Responsibilities"))) == {("CLOSER", "owns")}


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("Resources for sales managers > Hiring", "Write the job post before you open the search. " * 3),
        ("SDR > Onboarding buddy > Responsibilities", DUTIES),
        ("SDR > Metrics", "Lunch is served in the kitchen."),
        ("SDR > Responsibilities", "Lead Routing\nBooking Guide\nTeam Calendar"),
    ],
)
def test_a_heading_does_not_claim_text_on_something_else(find, heading, text):
    assert find(Chunk(text.strip(), heading=heading)) == []


def test_a_lead_in_is_quoted_with_its_list_or_is_its_context(find):
    lead_in = "The SDR is responsible for:"
    assert [text for _, text in find(f"{lead_in}\n{DUTIES}")] == [f"{lead_in}\n{DUTIES}"]
    assert [(passage.context, text) for passage, text in find(lead_in, DUTIES)] == [(lead_in, DUTIES)]


@pytest.mark.parametrize(
    ("text", "facet"),
    [
        ("Pricing decides who becomes a customer.", "general"),
        ("Our pricing starts at $40 a seat.", "figures"),
        ("The biggest mistake in pricing is copying a rival.", "mistakes"),
        ("Never change pricing in the middle of a trial.", "rules"),
        ("First, write down your pricing. Then test it on five buyers.", "steps"),
        ("We believe pricing must follow value.", "principles"),
        ("O maior erro de pricing é copiar o concorrente.", "mistakes"),
        ("O primeiro passo do pricing é ouvir o cliente. Depois, teste dois valores.", "steps"),
    ],
)
def test_a_sentence_on_a_theme_goes_under_its_facet(find, text, facet):
    found = find(f"Lunch is at noon today. {text}", themes=[ThemeHit(0, "P", 0.6, ("pricing",))], long=False)
    assert [(passage.facet, quoted) for passage, quoted in found] == [(facet, text)]


def test_a_hit_gives_one_general_passage_the_one_with_most_terms(find):
    best = "A discount teaches buyers that your pricing is soft."
    hit = ThemeHit(0, "P", 0.8, ("pricing", "discount"))
    assert [text for _, text in find(f"Pricing came up on Monday. {best}", themes=[hit])] == [best]


def test_one_voice_gives_general_passages_from_its_most_confident_hits(find):
    chunks = [Chunk("Pricing decides who becomes a customer.", speaker=speaker) for speaker in "AAAAAAAB"]
    hits = [ThemeHit(chunk, "P", 0.6 + chunk % 7 / 20, ("pricing",)) for chunk in range(8)]
    assert [passage.chunk for passage, _ in find(*chunks, themes=hits)] == [2, 3, 4, 5, 6, 7]


def test_a_declared_theme_needs_no_term(find):
    chunk = Chunk("Charge more than feels comfortable.", themes=("pricing",))
    assert facets(find(chunk, themes=[ThemeHit(0, "P", 1.0, ("pricing",))])) == {("P", "general")}


@pytest.mark.parametrize(
    ("text", "is_definition"),
    [
        ("The Ladder Method is a way to raise prices in small steps.", True),
        ("We raise prices in small steps each spring. I call it the Ladder Method.", True),
        ("I call it the Ladder Method.", False),
        ("We talked about the Ladder Method over lunch.", False),
    ],
)
def test_a_concept_is_quoted_where_it_is_explained(find, text, is_definition):
    start = text.index("Ladder")
    mention = Mention(0, start, start + 13, "concept", "Ladder Method", "Ladder Method", "direct", 1.0)
    assert [quoted for _, quoted in find(text, mentions=[mention])] == [text] * is_definition


def test_every_pattern_that_the_language_files_name_compiles():
    for facet in set(ROLE_FACETS) - {"general"}:
        assert isinstance(language()[f"heading_{facet}"], re.Pattern)
        assert isinstance(language()[f"body_{facet}"], re.Pattern)


PIECES = st.sampled_from(
    [
        *("The SDR owns the first call.", "SDRs report to the sales manager.", "They call twice a day.", "Why?"),
        *("The closer is responsible for:", "Our pricing is $5.", "First, set pricing.", "the CTO", "\n", "\n- "),
        *("O closer conduz a reunião.", "…", '"', "1.", "価格", "🙂", "\x01", "hire a closer"),
    ]
)
CHUNKS = st.builds(
    Chunk,
    st.lists(PIECES, max_size=9).map(lambda pieces: " ".join(pieces).replace(" \n ", "\n").strip()),
    speaker=st.sampled_from([None, "Ana", "Bo"]),
    heading=st.sampled_from([None, "SDR > Responsibilities", "Closer pay"]),
)


@given(st.lists(CHUNKS, max_size=4))
def test_passages_are_short_verbatim_and_apart_whatever_the_text(find, chunks):
    hits = [ThemeHit(chunk, "P", 0.7, ("pricing",)) for chunk in range(len(chunks))]
    found = find(*chunks, themes=hits, long=False)
    assert found == find(*chunks, themes=hits[::-1], long=False)
    ends = {}
    for passage, text in found:
        assert 0 <= passage.start < passage.end <= len(chunks[passage.chunk].text)
        sentences = [text[start:end].removeprefix("- ") for start, end in sentence_spans(text)]
        short = [len(sentence.split()) <= 8 and not sentence.endswith((".", "!")) for sentence in sentences]
        assert 1 <= len(sentences) - sum(map(all, pairwise(short))) <= 4
        assert 0 < passage.score <= 1
        assert (
            passage.facet
            in {"role": ROLE_FACETS, "theme": THEME_FACETS, "concept": ("definition",)}[passage.entity_type]
        )
        assert ends.get((passage.chunk, passage.name), 0) <= passage.start
        ends[passage.chunk, passage.name] = passage.end


@pytest.mark.parametrize(
    ("sentence", "role", "facet"),
    [
        ("My job as CEO is to keep the company funded.", "CEO", "owns"),
        ("O gerente de vendas responde pela previsão.", "SALES-MANAGER", "owns"),
        ("We hired our first SDR at ten customers.", "SDR", "hiring"),
        ("The company pays the closer a 10% commission.", "CLOSER", "pay"),
        ("We pay the closer a 10% commission.", "CLOSER", "pay"),
        ("The board decided that the SDR earns $50,000.", "SDR", "pay"),
        ("The SDR answers to the sales manager.", "SDR", "reporting"),
        ("Hiring a VP of sales too early is a mistake.", "VP-OF-SALES", "mistakes"),
        ("Contratar um gerente de vendas cedo demais é um erro.", "SALES-MANAGER", "mistakes"),
        ("The hardest part of being a founder is saying no.", "FOUNDER", "general"),
    ],
)
def test_everyday_wording_gives_one_quote_under_its_role(find, sentence, role, facet):
    assert facets(find(sentence)) == {(role, facet)}


def test_a_run_of_very_short_items_is_one_passage(find):
    ramp = "\n".join(f"Month {month}: {month * 15}% of quota" for month in range(1, 7))
    assert [text for _, text in find(Chunk(ramp, heading="SDR > Quota"))] == [ramp]


def test_what_a_role_does_not_own_ranks_below_what_it_does(find):
    (denied, _), (owned, _) = find("SDRs are not responsible for renewals of any kind.", "SDRs own the first call.")
    assert denied.score < owned.score


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("SDRs do the cold outreach.", {("SDR", "owns")}),
        ("SDRs do the same every spring.", set()),
        ("The SDR or the recruiter books the room.", set()),
        ("Give the SDR a bonus for each meeting.", {("SDR", "pay")}),
        ("Give the SDR a list of bonus questions.", set()),
        ("Dê ao SDR um bônus por reunião.", {("SDR", "pay")}),
        ("We pay the SDR 10%.", {("SDR", "pay")}),
        ("The VP of sales decides that the SDR earns $50,000.", {("SDR", "pay")}),
        ("The VP of sales decides the territories.", {("VP-OF-SALES", "owns")}),
        ("In short, SDRs, BDRs and support staff are paid monthly.", {("SDR", "pay"), ("BDR", "pay")}),
    ],
)
def test_a_sentence_counts_only_for_the_roles_that_it_speaks_of(find, sentence, expected):
    assert facets(find(sentence)) == expected


def test_a_table_of_contents_with_acronyms_is_not_quoted(find):
    contents = "SDR Onboarding\nUsing the CRM\nSDR Responsibilities and Tools\nSDR and AE Meetings"
    assert find(Chunk(contents, heading="SDR Responsibilities")) == []


def test_an_interview_process_is_quoted_from_its_start_and_never_as_one_step(find):
    call = (
        "A first call with the team lead, who asks about your last two jobs and explains how the rest of the day works."
    )
    steps = f"{call}\nA mock cold call of ten minutes.\nAn offer within the week."
    assert [text for _, text in find(Chunk(steps, heading="SDR interview process"))] == [steps]
    broken = f"Click the link to apply.\n{call}\nLearn more in the guide."
    assert find(Chunk(broken, heading="SDR interview process")) == []


def test_a_duty_under_the_heading_of_a_tool_ranks_lower(find):
    duty = "The SDR is responsible for the first call."
    (plain, _), (narrow, _) = find(Chunk(duty, heading="First calls"), Chunk(duty, heading="Calls in HubSpot"))
    assert narrow.score < plain.score


@pytest.mark.parametrize(
    "weaker",
    [
        "Our margin rose in the spring of that long year.",
        "Each discount is subject to review in the spring.",
        "If the buyer is a school, the discount is doubled.",
    ],
)
def test_weak_terms_small_print_and_special_cases_rank_lower_on_a_theme(find, weaker):
    hits = [ThemeHit(chunk, "07-PRICING", 0.9, ("discount", "margin")) for chunk in (0, 1)]
    (plain, _), (weak, _) = find("Each discount trains buyers to wait for the next.", weaker, themes=hits, long=False)
    assert weak.score < 0.85 * plain.score


def test_naming_a_tool_costs_nothing_where_it_is_the_theme(find):
    hits = [ThemeHit(0, "T", 0.9, ("hubspot",)), ThemeHit(1, "T", 0.9, ("rolodex",))]
    chunks = [f"We keep every one of our contacts in {name}." for name in ("HubSpot", "Rolodex")]
    (tool, _), (other, _) = find(*chunks, themes=hits)
    assert tool.score == other.score


def test_a_list_under_a_pay_heading_must_open_on_pay(find):
    targets = "Book ten meetings a week\nHold eight of them\nLog each one before the bonus run"
    assert find(Chunk(targets, heading="SDR pay and quota")) == []
