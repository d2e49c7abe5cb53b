"""Typos, whole thoughts, verdicts and the ways to search, on invented sources."""

import shutil

import pytest

from mega_brain_dagster import ask, brief, recall
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.registry.journal import append_entry
from mega_brain_dagster.search.filters import SpeakerNames
from mega_brain_dagster.search.hits import verdict_of
from mega_brain_dagster.search.index import update_index
from mega_brain_dagster.search.search import search
from tests.support import build

STEPS = [
    "To run a win-loss review, first call the buyer within a week, while they still remember why they chose.",
    "Second, ask what nearly stopped them, and write the win-loss review down in their own words.",
    "Third, sort the reasons into price, product and trust, and count each pile.",
    "Finally, read the biggest pile aloud to the whole team, and pick one thing to change.",
]
KEY = "AKIA" + "Q7ZP3MXW5TRB2KDN"
TURNS = [
    ("Tom Reis", "Welcome to the show. My guest today knows all about cohort retention curves."),
    ("Tom Reis", "How do you learn from a lost deal?"),
    ("Ana Prado", STEPS[0]),
    ("Tom Reis", "Right."),
    ("Ana Prado", STEPS[1]),
    ("Tom Reis", "Okay, and then?"),
    ("Ana Prado", STEPS[2]),
    ("Tom Reis", "Where does that leave you?"),
    ("Ana Prado", STEPS[3]),
    ("Tom Reis", "What about planning?"),
    ("Ana Prado", "Prioritize your roadmap by the revenue at risk. We run ours on Zentrix, as Rui Lemkin taught us."),
    ("Tom Reis", "Whom do you reward?"),
    (
        "Ana Prado",
        "Give an early employee real equity, since an early employee bears risk. We began in 2019.",
    ),
    ("Tom Reis", "How do you recruit?"),
    (
        "Ana Prado",
        "Hire an operator who has done the job before, and hire slowly, because a bad hire is bread gone stale.",
    ),
    ("Tom Reis", "What makes a good sabbatical policy? Should a sabbatical policy be written?"),
]
WEATHER = "The weather was fine on day {0}, and we walked along river {0} to a mill that has stood there for ages."
FILES = {
    "show/one.txt": "".join(f"{who} (00:{n:02}:00):\n{said}\n\n" for n, (who, said) in enumerate(TURNS)),
    "show/two.txt": "Rui Lemkin (00:00:05):\nA roadmap is a list of bets. Keep the roadmap short.\n\n"
    "Bia Luz (00:01:00):\nOur sales team never sees the roadmap, since buyers take each date for a promise.\n\n"
    "Rui Lemkin (00:02:00):\nReview the roadmap with your board. A stale roadmap misleads, so date the roadmap.\n",
    "long.md": "# Negotiating office leases\n\n"
    + "".join(f"{WEATHER.format(n)}\n\n" for n in range(80))
    + "## Terms\n\nWhen negotiating leases, ask for a break clause, because you will outgrow the office.\n",
    "sheet.md": "# Exercise\n\nMy positioning statement is ________ because our positioning statement says ________.\n",
    "keys.md": f"# Staging\n\nThe staging bucket is emptied on Fridays.\n\nIt opens with {KEY} today.\n\nAsk first.\n",
    "private/board.txt": "The Quillfeather merger closes in spring.\n",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home.locate(tmp_path_factory.mktemp("cases"))
    build(home, FILES)
    update_index(home)
    return home


@pytest.fixture
def brain(built, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(built.root))
    return built


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("How do I priortize my roadmpa?", "How do I prioritize my roadmap?"),
        ("How shuold I prioritize my roadmap?", "How should I prioritize my roadmap?"),
        ("Is the roadmap run on Zentryx?", "Is the roadmap run on Zentrix?"),
    ],
)
def test_a_typo_is_corrected_and_the_answer_says_so(brain, typed, meant):
    result, clean = ask(typed), ask(meant)
    assert (result["searched_for"], clean["searched_for"]) == (meant, None)
    assert result["answer"].startswith(f"Searched for “{meant}”.")
    assert result["quotes"] == clean["quotes"] and "revenue at risk" in result["quotes"][0]["text"]
    assert meant in search(brain, typed)[1] and meant in brief(typed)["warning"]


@pytest.mark.parametrize("question", ["What is the beard of a river?", "Who is Anna?", "What is Quillfeathr?"])
def test_a_real_word_stays_and_a_private_one_is_never_suggested(brain, question):
    assert ask(question)["searched_for"] is None


def test_a_private_word_is_suggested_to_its_owner(brain):
    assert ask("What is Quillfeathr?", private=True)["searched_for"] == "What is Quillfeather?"


def test_a_method_told_over_four_turns_is_one_hit_in_order(brain):
    result = ask("How do I run a win-loss review?")
    [quote] = [quote for quote in result["quotes"] if "win-loss" in quote["excerpt"]]
    assert quote["excerpt"].split("\n\n") == STEPS
    assert quote["excerpt"][slice(*quote["passage_span"])] == quote["text"] and quote["text"] in STEPS
    assert f"**{quote['text']}**" in result["answer"] and STEPS[3] in result["answer"]


def test_an_excerpt_stops_at_a_secret(brain):
    assert recall("staging bucket")[0]["excerpt"] == "The staging bucket is emptied on Fridays."


def test_excluded_words_are_in_no_excerpt_and_correct_no_typo(built, home):
    shutil.copytree(built.root, home.root)
    for text in (STEPS[2], TURNS[10][1]):
        append_entry(home, "exclude", {"text_hash": text_hash(text)})
    assert recall("call the buyer within a week")[0]["excerpt"].split("\n\n") == STEPS[:2]
    assert ask("What is Zentryx?")["searched_for"] is None


@pytest.mark.parametrize(
    "question",
    [
        "How much equity for an early employee?",
        "How long is the break clause?",
        "Who invented the break clause?",
        "How do I bake sourdough bread?",
        "How do I hire a crane operator?",
        "cohort retention curves",
        "What makes a good sabbatical policy?",
        "positioning statement",
    ],
)
def test_what_does_not_answer_is_only_the_nearest(brain, question):
    result = ask(question)
    assert (result["status"], result["verdict"], result["quotes"]) == ("no_evidence", "no_evidence", [])
    assert result["closest"]
    assert {hit["verdict"] for hit in recall(question)} == {"no_evidence"}


def test_the_same_passage_answers_where_no_figure_is_wanted(brain):
    assert "real equity" in ask("Should an early employee get equity?")["quotes"][0]["text"]


def test_a_title_does_not_make_its_passages_answers(brain):
    assert ["break clause" in quote["text"] for quote in ask("negotiating office leases")["quotes"]] == [True]


def test_a_doubtful_answer_says_so_and_recall_agrees(brain):
    questions = {
        "How do I prioritize my roadmap?": "sure",
        "Should the roadmap be short and colourful?": "doubtful",
    }
    for question, verdict in questions.items():
        result = ask(question)
        assert result["verdict"] == verdict_of(search(brain, question)[0]) == verdict
        assert ("Doubtful: " in result["answer"]) == (verdict == "doubtful")


def test_filters_that_leave_nothing_say_how_to_clear_them(brain):
    for function in (ask, brief):
        result = function("roadmap", speaker="Bia Luz", since="2031")
        assert result["status"] == "no_evidence" and "Nothing within these filters" in result["answer"]
        assert "speaker" in result["answer"] and "since" in result["answer"]


def test_a_misspelled_last_name_gets_a_suggestion(brain):
    with pytest.raises(UsageError, match="Did you mean Rui Lemkin"):
        ask("roadmap", speaker="Lempkin")


def test_a_host_is_found_by_either_name_unless_two_share_it():
    names = SpeakerNames(
        {"Tom": True, "Tom Reis": True, "Ana": False, "Ana Prado": False}, {"Tom Reis": [], "Ana Prado": []}
    )
    assert set(names.meant_by("tom")) == set(names.meant_by("Tom Reis")) == {"Tom", "Tom Reis"}
    assert names.meant_by("Ana Prado") == ["Ana Prado"]
    two = SpeakerNames({"Tom": True, "Tom Reis": True, "Tom Vale": True}, {"Tom Reis": [], "Tom Vale": []})
    assert two.meant_by("Tom Reis") == ["Tom Reis"]


def test_a_phrase_in_quotes_is_required_word_for_word(brain):
    hits, warning = search(brain, 'roadmap "list of bets"')
    assert (["list of bets" in hit.quote.text for hit in hits], warning) == ([True], None)
    hits, warning = search(brain, '"list with bets"')
    assert hits and "word for word" in warning


def test_several_wordings_each_bring_their_best(brain):
    hits, _ = search(brain, ["staging bucket", "break clause"], k=2)
    assert {hit.quote.path for hit in hits} == {"keys.md", "long.md"}
    with pytest.raises(UsageError, match="1 to 8 wordings"):
        search(brain, [])


def test_spreading_hears_each_voice_first(brain):
    def voices(**options):
        return [hit.quote.speaker for hit in search(brain, "stale short roadmap", k=3, **options)[0]]

    assert len(set(voices())) == 2
    assert len(set(voices(spread=True))) == 3
