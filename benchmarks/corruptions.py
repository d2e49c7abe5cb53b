"""Corrupt the insights that a home has stored, and count how many of the corruptions the checks refuse.

python -m benchmarks.corruptions HOME [COUNT]
"""

import copy
import random
import re
import sys
from collections import Counter
from pathlib import Path

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import bare_words
from mega_brain_dagster.insights.checks import check_insight
from mega_brain_dagster.insights.quotes import Transcript, Unsound
from mega_brain_dagster.insights.store import load_readings
from mega_brain_dagster.insights.tasks import find_task

NAMES = ("Salesforce", "Toyota", "Henrietta", "Warren Buffett", "Petrobras", "Lisbon", "IKEA", "Joaquim Teles")
NUMBER = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)*")
NEGATION = re.compile(r"\b(?:not|never|não|nunca) |(?<=\w)n['’]t\b")
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}")


def figure(said, text, _others, dice):
    """Change one number: in a quote to any other, and in a claim to one that the task's text lacks."""
    place = dice.choice(["claim", "quote"])
    if found := list(NUMBER.finditer(said[place])):
        old, new = dice.choice(found), str(dice.randrange(13, 990))
        if new != old[0] and (place == "quote" or new not in text):
            return {place: replaced(old, new)}
    return None


def negation(said, _text, _others, dice):
    """Drop a negation from a quote, or put one in."""
    quote = said["quote"]
    if found := list(NEGATION.finditer(quote)):
        return {"quote": replaced(dice.choice(found), "")}
    spaces = list(re.finditer(" ", quote))
    return spaces and {"quote": replaced(dice.choice(spaces), dice.choice([" not ", " never ", " não "]))}


def name(said, text, _others, dice):
    """Put a name that the task's text lacks in the place of another, or credit the claim to it."""
    new, place = dice.choice(NAMES), dice.choice(["claim", "quote"])
    if new.split()[-1].lower() in text.lower():
        return None
    if found := list(NAME.finditer(said[place])):
        return {place: replaced(dice.choice(found), new)}
    return {"claim": dice.choice([f"At {new}, {said['claim']}", f"{new} finds: {said['claim']}"])}


def splice(said, text, _others, dice):
    """Join the start of a quote to words from elsewhere in the same text."""
    own, other = said["quote"].split(), text.split()
    start = dice.randrange(len(other))
    tail = other[start : start + dice.randint(6, 20)]
    if len(own) < 10 or len(tail) < 6 or bare_words(" ".join(tail[:3])) in bare_words(said["quote"]):
        return None
    return {"quote": " ".join(own[: len(own) // 2]) + dice.choice([" ", " ... "]) + " ".join(tail)}


def foreign(_said, text, others, dice):
    """Put the quote of another source in its place."""
    quote = dice.choice(others)
    return bare_words(quote) not in bare_words(text) and {"quote": quote}


KINDS = (figure, negation, name, splice, foreign)


def replaced(match, new):
    return match.string[: match.start()] + new + match.string[match.end() :]


def corruptions(home, count=500, seed=0):
    """Yield the kind of each corruption, what it changed, and whether it was refused. The kinds take turns."""
    dice, sound = random.Random(seed), []
    for reading in sorted(load_readings(home).values(), key=lambda reading: reading.task_id):
        task = find_task(home, reading.task_id)
        source = Transcript([chunk.turn for chunk in task.chunks])
        sound += [(item, source, task.about) for item in reading.insights if not refuses(item, source, task.about)]
    quotes = [item["quotes"][0] for item, _, _ in sound]
    for number in range(count):
        corrupt = KINDS[number % len(KINDS)]
        for _ in range(10_000):
            item, source, about = dice.choice(sound)
            item = copy.deepcopy(item)
            part = dice.choice([item, *item.get("steps", ())])
            said = {"claim": part["claim"], "quote": part["quotes"][0]}
            if change := corrupt(said, f"{about}\n{source.text}", quotes, dice):
                break
        else:
            raise SystemExit(f"No stored insight can be given the corruption {corrupt.__name__}.")
        part["claim"], part["quotes"][0] = (said | change).values()
        yield corrupt.__name__, change, refuses(item, source, about)


def refuses(item, source, about):
    try:
        check_insight(item, source, about)
    except Unsound:
        return True
    return False


if __name__ == "__main__":
    results = list(corruptions(Home(Path(sys.argv[1]).resolve()), *map(int, sys.argv[2:])))
    for kind, change, is_refused in results:
        if not is_refused:
            print("Kept:", kind, change)
    print(f"Refused, of {len(results)}:", dict(Counter(kind for kind, _, is_refused in results if is_refused)))
