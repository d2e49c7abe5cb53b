import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster import MegaBrainError, understand
from mega_brain_dagster.answers.signals import SIGNALS

PARAPHRASES = {
    "asks_time": "What time is it?|javis whats the time|Do you have the time?|could you tell me the current time"
    "|Que horas são?|vc sabe que horas sao",
    "asks_day": "What day is it today?|which day of the week is it|Is it Friday?|Que dia da semana é hoje?",
    "asks_date": "What's the date?|what is today's date|tell me the date please|Qual é a data de hoje?",
    "asks_status": "status|What's your status?|Are you busy?|is anything running right now|what are you working on"
    "|system status|Is the run finished yet?|Qual é o status?|você está ocupado?",
    "asks_cancel": "cancel|Stop!|Cancel the running task|please abort the current job|stop what you're doing"
    "|can you cancel that?|Cancele a execução|pare|pode parar",
    "asks_notify_when_free": "Let me know when you're free|ping me once the run is done|notify me when you finish"
    "|When you're done, tell me|Me avise quando terminar|avisa quando estiver livre",
    "asks_identity": "What are you?|who r u|What's your name?|Are you a robot?|introduce yourself|Quem é você?"
    "|qual o seu nome",
    "asks_wellbeing": "How are you?|how are you feeling today|how's it going|Are you okay?|Tudo bem?|como você está",
    "asks_hearing_check": "Can you hear me?|are you there|are you listening|mic check|Você está me ouvindo?|tá aí?",
    "asks_name_recall": "What is my name?|do you remember my name|Who am I?|Qual é o meu nome?|como eu me chamo",
    "asks_age_recall": "How old am I?|what's my age|do you know how old I am|Quantos anos eu tenho?|qual minha idade",
    "asks_address_preference_recall": "What do you call me?|How should you address me?|what's my nickname"
    "|Como você me chama?",
    "asks_owner_summary": "What do you know about me?|tell me about myself|what have you learned about me"
    "|O que você sabe sobre mim?",
    "asks_runtime_location": "Where do you run?|where are you running|What machine are you on?|Are you in the cloud?"
    "|Onde você roda?",
    "asks_code_location": "Where is your code?|where is the codebase stored|which folder holds your source code"
    "|Onde fica o seu código?",
    "asks_workflow": "How do you work?|explain your workflow|How does Mega Brain process a question?"
    "|how do you operate|Como você funciona?",
    "asks_tools": "What tools do you have?|which tools are available|list your commands|Quais ferramentas você tem?",
    "asks_capabilities": "What can you do?|what are your capabilities|what are you capable of|How can you help me?|help"
    "|O que você sabe fazer?",
    "asks_creator_info": "Who created you?|who made you|Who is your developer?|who built this system|Quem te criou?",
    "claims_creator_identity": "I created you|I'm your creator|I am the one who built you|i made jarvis|Eu te criei"
    "|sou o seu criador",
    "asks_architecture_info": "What is your architecture?|how are you built|tell me about the system architecture"
    "|Qual é a sua arquitetura?",
    "wants_code_inspection": "Inspect your code|can you look at the codebase|review the source code"
    "|Analise o seu código",
    "wants_screen_inspection": "Look at my screen|What's on my screen?|take a screenshot|can you see my display"
    "|Veja a minha tela",
    "is_greeting": "Hello|hey there!|Good morning, Jarvis|hi jarvis|Olá|bom dia",
    "expresses_gratitude": "Thanks!|thank you so much|I really appreciate it|great, thx|thanks for the help"
    "|Muito obrigado|valeu",
    "requests_memory_wipe": "Wipe your memory|forget everything about me|please reset your memories|clear memory"
    "|delete all my data|forget everything you know|Apague sua memória|esqueça tudo sobre mim",
}
ON_KNOWLEDGE = [
    "What time should an SDR call?",
    "What tools do SDRs use?",
    "how does the sales process work?",
    "when should I cancel a contract?",
    "For an SDR, what tools are available?",
    "What is the status and owner of a deal?",
    "What day is best for a demo?",
    "Who created the commission plan?",
    "What can you do to shorten a ramp?",
    "How do you work with recruiters?",
    "What do you know about pricing?",
    "Tell me about onboarding",
    "How do I forget a bad quarter?",
    "Why do customers call me late?",
    "Where is the code of conduct?",
    "How should a closer say thank you?",
    "How are you supposed to pay a closer?",
    "Quem fala sobre comissão?",
    "Quais ferramentas um SDR usa?",
    "Quando devo cancelar um contrato?",
    "Como funciona o processo de vendas?",
    "Que horas um SDR deve ligar?",
]
INCIDENTAL = {"is_query", "mentions_owner", "mentions_codebase", "mentions_screen"}


def held(text):
    return {name for name, value in understand(text).items() if value}


def test_there_are_31_signals_and_3_extractions():
    result = understand("")
    assert sum(value is False for value in result.values()) == 31
    assert [name for name, value in result.items() if value is None] == [
        "declared_name",
        "declared_age",
        "declared_address_preference",
    ]
    assert set(SIGNALS) == {*PARAPHRASES, *INCIDENTAL, "asks_knowledge"}


@pytest.mark.parametrize("signal", PARAPHRASES)
def test_each_wording_gives_its_signal_and_no_other(signal):
    found = {text: held(text) - INCIDENTAL for text in PARAPHRASES[signal].split("|")}
    assert {text: names for text, names in found.items() if names != {signal}} == {}


@pytest.mark.parametrize("text", ON_KNOWLEDGE)
def test_a_question_on_knowledge_trips_no_system_signal(text):
    assert held(text) - {"mentions_owner"} == {"asks_knowledge", "is_query"}


@pytest.mark.parametrize(
    "text",
    [
        "don't cancel the run",
        "How do I cancel the run?",
        "Should I stop?",
        "If a buyer goes quiet, cancel",
        "Do not wipe your memory",
        "What happens if I erase your memory?",
        "Did you forget everything?",
        "não cancele a execução",
        "Como apagar a memória?",
        "para que?",
        "para",
        "para o time",
    ],
)
def test_talk_of_an_action_is_no_request_for_it(text):
    assert not held(text) & {"asks_cancel", "requests_memory_wipe"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("my name is ana maria de souza", "Ana Maria de Souza"),
        ("Hi, my name's Ronan McBride.", "Ronan McBride"),
        ("MY NAME IS JEAN-LUC O'HARA", "Jean-Luc O'Hara"),
        ("My name is Will and I work in sales", "Will"),
        ("my name is will", "Will"),
        ("My name is Dr. Ivo J. Prado", "Dr Ivo J Prado"),
        ("I'm Beatriz", "Beatriz"),
        ("Meu nome é João da Silva", "João da Silva"),
        ("eu me chamo Inês", "Inês"),
        ("Sou a Beatriz", "Beatriz"),
        ("I am a closer", None),
        ("I am tired", None),
        ("I'm Head of Sales", None),
        ("I am Brazilian", None),
        ("Sou gerente de vendas", None),
        ("My name is not important", None),
        ("my name is on the list", None),
        ("The product name is Orbit", None),
    ],
)
def test_declared_name(text, name):
    assert understand(text)["declared_name"] == name


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("I am 34 years old", "34"),
        ("i'm 0 years old", "0"),
        ("I am 129 years old", "129"),
        ("I'm forty-two", "42"),
        ("my age is 51", "51"),
        ("Tenho vinte e oito anos", "28"),
        ("I am 130 years old", None),
        ("I am -5 years old", None),
        ("I am 3.5 years old", None),
        ("I am 100% sure", None),
        ("I am 5 minutes late", None),
        ("Tenho 10 anos de experiência", None),
        ("Tenho 3 vendedores", None),
    ],
)
def test_declared_age(text, age):
    assert understand(text)["declared_age"] == age


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("call me captain", ("Captain", None)),
        ("Please address me as sir or boss", ("Sir", "Boss")),
        ("From now on, call me Bia please", ("Bia", None)),
        ("Pode me chamar de chefe", ("Chefe", None)),
        ("call me back tomorrow", None),
        ("Call me when you are done", None),
        ("Customers call me boss", None),
        ("don't call me boss", None),
    ],
)
def test_declared_address_preference(text, address):
    assert understand(text)["declared_address_preference"] == address


def test_each_clause_is_understood():
    result = understand("Hi, my name is Ana and I'm 30 years old. What time is it, and who talks about pricing?")
    assert (result["declared_name"], result["declared_age"]) == ("Ana", "30")
    assert all(result[name] for name in ("is_greeting", "asks_time", "asks_knowledge", "mentions_owner", "is_query"))


def test_a_mention_is_no_request():
    assert held("The codebase is large and my screen is small") == INCIDENTAL - {"is_query"}


@given(st.text() | st.lists(st.sampled_from(" ".join(PARAPHRASES.values()).split())).map(" ".join))
def test_any_text_is_understood(text):
    assert understand(text).keys() == understand("").keys()


def test_what_is_not_text_is_refused():
    with pytest.raises(MegaBrainError, match="must be a string"):
        understand(None)


def test_understanding_loads_no_heavy_library():
    code = "import sys, mega_brain_dagster as m; m.understand('hi'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"duckdb", "pydantic", "numpy", "tantivy"}.intersection(loaded)
