"""A question is never lost to the system's own replies."""

import pytest

from mega_brain_dagster import ask, understand
from mega_brain_dagster.core.runs import report_progress, running
from mega_brain_dagster.memory.activity import Question, read_activity
from tests.support import build, call_tool

PASSAGES = {
    "What is jobs to be done?": "Jobs to be done is a way to learn why a customer hires a product in the first place.",
    "cancellation": "Cancellation is free for thirty days, and after that the customer owes one more month.",
    "status": "Status is what people buy when they pay extra for a badge that others can see.",
    "system architecture": "Our system architecture has one queue and three workers, so that nothing is lost.",
    "thank you notes": "Send thank you notes by hand within a day, because buyers remember who wrote them.",
    "terminations": "Terminations always happen in person, and the manager brings the paperwork along.",
    "appreciation": "Appreciation works best when it names the exact thing that someone did well.",
    "progress report": "A progress report has three lines: what shipped, what slipped and what comes next.",
    "What skills do you need?": "The skills you need most are listening and writing a clear summary afterwards.",
    "How do you handle requests?": "We handle requests in the order of their arrival, and answer each within a day.",
    "brain": "The brain learns a script faster when it is said aloud every morning.",
    "What is your process?": "Our process starts with one call, and ends with a signed page a week later.",
    "arquitetura do sistema": "A arquitetura do sistema tem uma fila e três servidores, para que nada se perca.",
    "cancelamento": "O cancelamento é gratuito por trinta dias, e depois o cliente paga mais um mês.",
    "agradecimento": "O agradecimento deve chegar no mesmo dia, porque o cliente lembra de quem escreveu.",
    "beleza": "A beleza de uma proposta importa menos do que a clareza do preço que ela mostra.",
}
OTHER = "The best time to call a buyer is early, and the best tools are a phone and a short list."


@pytest.fixture
def talks(home):
    return build(home, {f"{number}.txt": text for number, text in enumerate([*PASSAGES.values(), OTHER])})


def test_what_could_be_a_topic_gets_its_passage(talks):
    found = {question: [quote["text"] for quote in ask(question)["quotes"][:1]] for question in PASSAGES}
    assert found == {question: [text] for question, text in PASSAGES.items()}


def test_what_could_be_either_gets_the_reply_too(talks):
    assert "Sources: 17" in ask("status")["answer"]
    assert ask("What is jobs to be done?")["route"] == ask("thank you notes")["route"] == "knowledge"


def test_a_whole_request_goes_to_the_system_alone_and_is_no_gap(home, talks):
    for request in (
        "What time is it?",
        "What is your status?",
        "What tools do you have?",
        "Thanks, good answer!",
        "sitrep",
    ):
        result = ask(request)
        assert (result["status"], result["quotes"]) == ("answered", []), request
        assert "knowledge" not in result["route"]
    assert read_activity(home, Question) == []


def test_a_noun_orders_nothing(home, talks):
    with running(home):
        for topic in ("cancellation", "terminations", "job interruptions", "cancelamento", "memory deletion"):
            assert not any(understand(topic)[name] for name in ("asks_cancel", "requests_memory_wipe")), topic
            ask(topic)
        report_progress(home, "chunks")


def test_over_mcp_a_reply_never_hides_the_hits(talks):
    result = call_tool("ask", question="What is your status?")
    assert "Sources: 17" in result and PASSAGES["status"] in result
    assert OTHER in call_tool("ask", question="Which tools do you offer?")
