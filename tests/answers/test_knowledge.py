import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mega_brain_dagster import ask, recall
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.memory.activity import Question, read_activity
from mega_brain_dagster.user_memory import remember, supersede
from tests.support import build, query

FILLER = "The kitchen was repainted in spring. The plants by the window need water. Lunch is served on the terrace. "
FILES = {
    "talk.txt": "Ana Prado (00:00:05):\nHire a VP of sales once two reps hit their quota. Our VP of sales owns the "
    "forecast.\n\nBruno Teles (00:01:10):\nOur SDRs earn a $48,000 base salary. The VP of sales approves the 5% "
    "commission of each SDR.\n\nAna Prado (00:02:00):\nRaise your pricing every year, because a low price signals a "
    "weak product.\n\nBruno Teles (00:03:00):\nOur pricing has three tiers, and no discount on the lowest price.\n",
    "orbit/leave.md": f"# Leave\n\n{FILLER * 4}Parental leave lasts 14 weeks. {FILLER * 4}\n",
    "lumen/leave.md": "# Leave\n\nAsk the office about parental leave before you plan anything.\n",
    "notes.txt": "Our closer is responsible for the price negotiation.\n\nWe get closer to users with weekly surveys."
    "\n\nWear a dress if you like, for nobody here minds what anyone wears while they write code.\n",
    "books.md": "# Bookkeeper\n\n## Responsibilities\n\n- Files the receipts each Friday\n\n## Desk\n\nBy the door.\n",
    "sdr.md": "# SDR\n\n## Compensation\n\nAn SDR should earn a base salary of $48,000 in the first year, because an "
    "SDR who fears for the rent books weak meetings. Pay each SDR monthly, and review the salary every spring.\n",
    "notas.txt": "A comissão do corretor é paga no dia 5 de cada mês.\n",
    "private/board.txt": "Our treasurer earns a $210,000 salary at Quillfeather.\n",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home.locate(tmp_path_factory.mktemp("asked"))
    build(home, FILES)
    return home


@pytest.fixture
def brain(built, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(built.root))
    return built


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("When should I hire a VP of sales?", "once two reps"),
        ("when do I hire a vice president of sales", "once two reps"),
        ("Quando devo contratar um vice-presidente de vendas?", "once two reps"),
        ("What do I pay an SDR?", "$48,000"),
        ("How much does a sales development representative make?", "$48,000"),
        ("Quanto ganha um SDR?", "$48,000"),
        ("What does a closer do?", "price negotiation"),
        ("O que faz um closer?", "price negotiation"),
        ("What does a bookkeeper do?", "Files the receipts"),
        ("What does a Senior Bookkeeper do?", "Files the receipts"),
        ("Who owns the forecast?", "owns the forecast"),
        ("How do we get closer to users?", "weekly surveys"),
        ("How long is parental leave at Orbit?", "14 weeks"),
        ("Quanto tempo dura a licença parental?", "14 weeks"),
        ("quando e paga a comissao do corretor", "dia 5"),
        ("What does Ana Prado say about pricing?", "every year"),
        ("O que o Bruno diz sobre precificação?", "three tiers"),
        ('"parental" AND leave/weeks...', "14 weeks"),
    ],
)
def test_the_first_quote_answers(brain, question, said):
    result = ask(question)
    assert result["status"] == "answered", result["answer"]
    assert said in result["quotes"][0]["text"]
    for quote in result["quotes"]:
        [(text,)] = query(brain, "SELECT text FROM chunk_text WHERE chunk_id = ?", [quote["citation"]])
        assert quote["text"] in text
        assert f"[{quote['citation']}]" in result["answer"]


def test_a_speaker_is_not_said_to_be_absent(brain):
    result = ask("Who is Bruno Teles?")
    assert "never mention" not in result["answer"]
    assert any(line.startswith("Bruno Teles: ") for line in result["covered"])


@pytest.mark.parametrize(
    "question",
    [
        "What do I pay a VP of sales?",
        "What is the commission of a VP of sales?",
        "Quanto ganha um closer?",
        "What is the SDR commission at Tesla?",
        "What is the bonus of an SDR?",
        "When should I hire a closer?",
        "How long is parental leave at Lumen?",
        "What is the dress code?",
        "What does Ana Prado say about parental leave?",
        "What does Ana Nunes say about pricing?",
        "Which surveys does a closer use?",
        "What does a pricing director do?",
        "Should a pricing director raise the price every year?",
    ],
)
def test_a_near_miss_is_no_evidence(brain, question):
    assert recall(question), "search alone would have given something"
    result = ask(question)
    assert (result["status"], result["quotes"]) == ("no_evidence", [])
    assert result["covered"]
    assert all(line in result["answer"] for line in result["covered"])


def test_no_evidence_says_whose_pay_is_known_and_which_word_is_not(brain):
    assert "On pay: SDR" in ask("What do I pay a VP of sales?")["covered"]
    assert "never mention “Tesla”" in ask("What is the SDR commission at Tesla?")["answer"]


def test_a_quote_is_one_passage_and_shaped_like_a_recall(brain):
    [quote] = ask("How long is parental leave?")["quotes"]
    assert "Parental leave lasts 14 weeks." in quote["text"]
    assert len(quote["text"].split()) <= 110
    assert quote.keys() == recall("parental leave")[0].keys()


def test_who_speaks_on_a_theme(brain):
    result = ask("quem fala sobre preço?")
    assert sorted(quote["speaker"] for quote in result["quotes"]) == ["Ana Prado", "Bruno Teles"]
    assert result["answer"].startswith("Sobre isso")


def test_private_material_needs_the_keyword(brain):
    shared = ask("What does a treasurer earn?")
    assert shared["status"] == "no_evidence"
    assert "Treasurer" not in str(shared["covered"])
    assert "never mention" in ask("What is Quillfeather?")["answer"]
    assert "$210,000" in ask("What does a treasurer earn?", private=True)["answer"]


def test_questions_are_recorded_with_their_status(brain):
    ask("What is the salary of a closer?")
    ask("What time is it?")
    last = read_activity(brain, Question)[-1]
    assert (last.text, last.status, last.facet) == ("What is the salary of a closer?", "no_evidence", "pay")
    assert "CLOSER" in last.subjects


def test_a_superseded_memory_gives_way(home):
    for _ in range(3):
        remember(home, "commission is 10%")
    supersede(home, "commission is 10%", "commission is 12%")
    for question in ("What is the commission?", "Qual é a comissão?"):
        assert [quote["text"] for quote in ask(question)["quotes"]] == ["commission is 12%"]


def test_a_remembered_role_needs_no_registry(home):
    remember(home, "An account executive earns $90k.")
    assert ask("What do I pay an account executive?")["status"] == "answered"
    assert ask("What do I pay an SDR?")["status"] == "no_evidence"


def test_asking_creates_no_home(home):
    assert "mega-brain run" in ask("What does an SDR do?")["answer"]
    for text in ("status", "cancel", "hello", "what is my name", "wipe your memory", "what tools do you have", ""):
        assert ask(text)["answer"]
    assert not home.root.exists()


def test_a_home_whose_memory_cannot_be_written_still_answers(home):
    build(home, {"a.txt": "Invoices go out on Fridays.\n"})
    home.memory.write_text("a file in the folder's place stops even root from writing")
    assert ask("When do invoices go out?")["status"] == "answered"


def test_any_text_is_a_safe_question(brain):
    pieces = ["SDR", "pay", "who talks", "Ana", "say", "how much", "'", "%", "?", "\ud800", "{x}", "preço", "o", "1:1"]

    @settings(max_examples=40)
    @given(st.lists(st.sampled_from(pieces) | st.text(max_size=6), max_size=7).map(" ".join))
    def check(question):
        result = ask(question, side_effects=False)
        assert result["status"] == "answered" or not result["quotes"]

    check()
