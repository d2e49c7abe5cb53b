"""Floors under the accuracy of `ask` without its ranking model. Each lies a few questions below what is reached."""

import json
import re
from pathlib import Path
from statistics import mean

import yaml

from mega_brain_dagster import ask, recall
from mega_brain_dagster.search.index import update_index
from tests.support import build

QUESTIONS = yaml.safe_load((Path(__file__).with_name("invented") / "questions.yaml").read_text("utf-8"))
MEETINGS = 10


def trigrams(text):
    words = re.findall(r"[^\W_]+", text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False))


def test_invented_questions(invented):
    def missed(quotes_for):
        listed = QUESTIONS["answerable"].items()
        return [asked for asked, key in listed if not any(key in quote["text"] for quote in quotes_for(asked))]

    assert len(missed(lambda question: recall(question, k=3))) <= 4
    assert len(missed(lambda question: ask(question)["quotes"])) <= 9
    assert len([question for question in QUESTIONS["unanswerable"] if ask(question)["quotes"]]) <= 1


def test_questions_on_real_meetings(home, shared_data):
    """A quote is right where it lies in the labelled lines. Every third row is held out, so it is not read."""
    files = {path.name: path.read_text("utf-8") for path in sorted((shared_data / "meetings").glob("*.txt"))[:MEETINGS]}
    build(home, files)
    update_index(home)
    lines = (shared_data / "questions/questions-meetings.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for number, line in enumerate(lines, 1) if number % 3]

    def is_right(quote, answer):
        (first, last), said = answer["lines"], trigrams(quote["text"])
        labelled = trigrams(" ".join(files[answer["file"]].split("\n")[first - 1 : last]))
        return len(said) >= 10 and len(said & labelled) >= 0.7 * len(said)

    right = [
        any(is_right(quote, answer) for quote in ask(row["question"])["quotes"] for answer in row["answers"])
        for row in rows
        if row["answers"][0]["file"] in files
    ]
    assert len(right) >= 50
    assert mean(right) >= 0.7
