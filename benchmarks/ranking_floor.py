"""Fetch the default English ranking model, and hold `ask` to a floor of accuracy on invented text.

    python benchmarks/ranking_floor.py

The tests never reach the hub, so this is what shows that the pinned model can still be fetched, converted and used.
It exits 1 below the floor, and where the model adds nothing to the ranking by words.
"""

import os
import sys
import tempfile
from pathlib import Path

import yaml

from mega_brain_dagster import ask
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.search.index import update_index

CASES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
FEWEST_RIGHT, FEWEST_DECLINED, LEAST_GAIN = 6, 3, 3
"""The floor lies a little below what is reached, since int8 scores differ from one processor to another."""


def build(home: Home) -> None:
    home.create()
    for number, text in enumerate(sorted(text for texts in CASES["answerable"].values() for text in texts)):
        (home.inbox / f"{number}.txt").write_text(text, "utf-8")
    with writing(home):
        refresh(home, ["entity_registry"])
        update_index(home)


def first_quote(question: str) -> str | None:
    result = ask(question)
    if result["warning"]:
        sys.exit(result["warning"])
    return next((quote["text"] for quote in result["quotes"]), None)


def measure(home: Home, reranker: str) -> tuple[int, int]:
    """Return how many questions get the right quote first, and how many of the unanswerable are declined."""
    (home.config / "settings.yaml").write_text(f"recall: {{reranker: {reranker}}}", "utf-8")
    right = sum(first_quote(question) == texts[0] for question, texts in CASES["answerable"].items())
    declined = sum(first_quote(question) is None for question in CASES["unanswerable"])
    answerable, unanswerable = len(CASES["answerable"]), len(CASES["unanswerable"])
    print(f"reranker {reranker}: {right} of {answerable} right, {declined} of {unanswerable} declined")
    return right, declined


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ[HOME_VARIABLE] = scratch
        build(home := Home.locate())
        by_words, _ = measure(home, "off")
        right, declined = measure(home, "auto")
    if right < (floor := max(FEWEST_RIGHT, by_words + LEAST_GAIN)) or declined < FEWEST_DECLINED:
        sys.exit(f"The ranking model is below its floor of {floor} right and {FEWEST_DECLINED} declined.")


if __name__ == "__main__":
    main()
