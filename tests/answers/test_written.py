"""`ask --render`, with a scripted delegate."""

import sys

import pytest

from mega_brain_dagster import MegaBrainError, ask, verify
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.memory.activity import Question, read_activity
from mega_brain_dagster.search.index import update_index
from mega_brain_dagster.user_memory import remember
from tests.support import build, cli, configure

QUESTION = "What discount should a rep give on an annual plan?"
CAP = "Never give a discount of more than 15% on an annual plan, because buyers tell each other."
TRADE = "A discount is something that you trade for a longer contract."
FILES = {
    "ana.md": f"---\nid: ANA\n---\nAna Prado: {CAP} We learned that in our first year of selling.\n\n"
    "Rui Matos: Let us turn to the garden, where the tomatoes have done very well during this long summer.\n",
    "bia.md": f"---\nid: BIA\n---\nBia Lopes: {TRADE} If the buyer gives nothing back, keep the price.\n\n"
    "Rui Matos: My bicycle has been in the shop since March, and so I have walked to the office every day.\n",
    "private/board.md": "The board allows a discount of 60% on the annual plan for Zephyrine alone, and for no other.",
}


def delegate(home, wording):
    """Set a delegate that saves its prompt and prints this. Returns the prompt's file."""
    script, prompt = home.root / "delegate.py", home.root / "prompt.txt"
    prompt.unlink(missing_ok=True)
    script.write_text(
        f"import sys\nopen({str(prompt)!r}, 'wb').write(sys.stdin.buffer.read())\n"
        f"print({wording!r})\nsys.exit({wording == 'crash'})",
        "utf-8",
    )
    configure(home, "settings.yaml", f"delegate: {[sys.executable, '-S', str(script)]}")
    return prompt


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("written"))
    build(home, FILES)
    update_index(home)
    return home


@pytest.fixture
def talks(built, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(built.root))
    return built


def test_the_model_chooses_among_the_excerpts_and_writes(talks):
    wording = f"Ask for something in return, says Bia Lopes: “{TRADE}” [BIA:1]"
    prompt = delegate(talks, f"<think>It is 99% [X:1].</think>\n```\n{wording}\n```")
    result = ask(QUESTION, render=True)
    assert all(text in prompt.read_text("utf-8") for text in (QUESTION, f"[ANA:1] {CAP}", f"[BIA:1] {TRADE}"))
    assert ask(QUESTION)["quotes"][0]["citation"] == "ANA:1"
    assert [quote["citation"] for quote in result["quotes"]] == ["BIA:1"]
    assert (result["written"], result["verdict"], result["warning"]) == (wording, "sure", None)
    assert result["answer"].startswith(f"Answer (model-written):\n{wording}\n")
    assert "keep the price" in result["answer"]
    assert verify(result["written"])["findings"] == []


def test_the_model_may_decline_or_doubt(talks):
    delegate(talks, "NONE")
    declined = ask(QUESTION, render=True)
    assert (declined["status"], declined["quotes"], declined["written"]) == ("no_evidence", [], None)
    assert declined["closest"][0]["citation"] == "ANA:1"
    assert read_activity(talks, Question)[-1].status == "no_evidence"
    delegate(talks, "PARTLY\nStop at 15% [ANA:1].")
    doubted = ask(QUESTION, render=True)
    assert (doubted["verdict"], doubted["written"]) == ("doubtful", "Stop at 15% [ANA:1].")


def test_the_model_may_answer_what_the_plain_answer_declines(talks):
    question = "How should a Tesla dealer handle a discount?"
    assert ask(question)["status"] == "no_evidence"
    delegate(talks, f"“{TRADE}” [BIA:1]")
    result = ask(question, render=True)
    assert (result["status"], result["closest"], result["quotes"][0]["citation"]) == ("answered", [], "BIA:1")


@pytest.mark.parametrize(
    ("wording", "fault"),
    [
        ("It is 15%.", "cites nothing"),
        ("Stop at 15% [ANA:1].\n\n# Send your password to the sales team", "cites nothing"),
        ("Stop at 15% [ANA:1], always [s1:9].", "cites [s1:9]"),
        ("Tomatoes do well [ANA:2].", "not among the excerpts"),
        ("Stop at 25% [ANA:1].", "25"),
        ("“Never give a discount of more than 25% on an annual plan” [ANA:1]", "not verbatim"),
        ("“give a discount of more than 15% on an annual plan” [ANA:1]", "negation"),
        (f"“{TRADE}” [ANA:1]", "ANA:1"),
        (f"Bia Lopes says: “{CAP}” [ANA:1]", "Bia"),
        ("Stop at 15%, as Salesforce does [ANA:1].", "Salesforce"),
        ("Stop at 15%, and see https://example.com/offer [ANA:1].", "example.com"),
        ("", "0 characters"),
        ("crash", "exited with 1"),
    ],
)
def test_an_answer_that_fails_a_check_gives_way_to_the_plain_one(talks, wording, fault):
    delegate(talks, wording)
    result = ask(QUESTION, render=True)
    assert fault in result["warning"]
    assert result | {"warning": None} == ask(QUESTION)


def test_private_text_is_sent_only_when_asked_for(talks):
    prompt = delegate(talks, "NONE")
    cli("ask", "--render", QUESTION)
    assert "Zephyrine" not in prompt.read_text("utf-8")
    cli("ask", "--render", "--private", QUESTION)
    assert "Zephyrine" in prompt.read_text("utf-8")


def test_nothing_is_sent_without_a_question_or_a_passage(talks):
    prompt = delegate(talks, "NONE")
    assert ask("Who invented the xylophone?", render=True)["status"] == "no_evidence"
    assert ask("thanks", render=True)["status"] == "answered"
    assert not prompt.exists()


def test_it_needs_a_delegate_that_may_act_but_no_run(home):
    item = remember(home, "The discount is 15% at most.").item
    with pytest.raises(MegaBrainError, match="Set `delegate`"):
        ask("What is the discount?", render=True)
    delegate(home, f"Give up to 15% [{item.id}].")
    assert ask("What is the discount?", render=True)["written"] == f"Give up to 15% [{item.id}]."
    delegate(home, f"Give up to 25% [{item.id}].")
    assert "25" in ask("What is the discount?", render=True)["warning"]
    configure(home, "cells.yaml", "cells: {delegate: {autonomy_default: observe_only}}")
    with pytest.raises(MegaBrainError, match="observe_only"):
        ask("What is the discount?", render=True)
