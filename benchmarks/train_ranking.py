"""Train the weights of the ranking and of `no_evidence`, and write mega_brain_dagster/search/weights.json.

    python -m benchmarks.train_ranking HOME

HOME was built from the shared corpus. The questions are those of benchmarks/labels, and two of each three rows of the
shared English and Portuguese sets. Every third row is held out, and never read here.
"""

import argparse
import csv
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy import optimize, special

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.search import ranking
from mega_brain_dagster.search.search import QUICK, rank
from mega_brain_dagster.search.verdicts import CONSIDERED, LEADING

LABELS = Path(__file__).with_name("labels")
SHARED = Path(__file__).resolve().parents[2] / "shared" / "data" / "questions"
SET_WEIGHTS = {"own": 1, "advice": 2, "shared": 3}
PARTLY_USEFUL = 0.1
# Where the questions say little of a weight, it stays near this.
FIRST = {
    **{
        "held": 5,
        "repeated": 4,
        "in_a_row": 1,
        "in_heading": 1,
        "source": 3,
        "beside": 1,
        "named": 3,
        "usefulness": 1.5,
    },
    **{"general_usefulness": 2, "host": -1, "form": 3, "filed": 1, "facet": 3, "other_language": 0},
}
RERANKED = {"reranker": 2, "first": 1.5, "general_usefulness": 1, "length": 0.5}
# A weight keeps the sign that it has here, since the style of the training questions could turn it.
ANSWERS = {
    "bias": 0,
    "score": 0.1,
    "essential": 1,
    "in_source": 1,
    "unknown": -2,
    "rarest_lacking": -1,
    "terms": 0,
    "wants_fact": 0,
}
UNANSWERABLE_SHARES = {"first": 0.45, "english": 0.35, "multilingual": 0.48}
"""Words alone mislead more often, so they are trained to be more wary."""
SMALL_INBOX_GAIN = 4.0
"""In a small inbox few passages can fit by chance. Set on the invented questions of the tests."""


@dataclass
class Question:
    text: str
    set: str
    keys: list[str] = field(default_factory=list)
    gains: dict[str, float] = field(default_factory=dict)
    """By the hash of a passage."""

    @property
    def is_answerable(self):
        return bool(self.keys or self.gains)

    def gain(self, candidate):
        """1 for a right passage."""
        text = candidate.passage.text
        if self.gains:
            return self.gains.get(text_hash(text)[:8], 0.0)
        return float(any(2 * len(trigrams(key) & trigrams(text)) >= len(trigrams(key)) for key in self.keys))


def trigrams(text):
    found = re.findall(r"[^\W_]+", text.casefold())
    return set(zip(found, found[1:], found[2:], strict=False))


def read_rows(name):
    with (LABELS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def questions():
    found = [
        Question(row["question"], "own", gains=dict.fromkeys(row["hash"].split(), 1.0))
        for row in read_rows("questions.tsv")
    ]
    for row in read_rows("advice.tsv"):
        gains = dict.fromkeys(row["partly"].split(), PARTLY_USEFUL) | dict.fromkeys(row["useful"].split(), 1.0)
        found.append(Question(row["question"], "advice", gains=gains))
    for name in ("questions-en.jsonl", "questions-pt.jsonl"):
        lines = (SHARED / name).read_text("utf-8").splitlines()
        for row in (json.loads(line) for number, line in enumerate(lines, 1) if number % 3):
            found.append(Question(row["question"], "shared", [answer["key"] for answer in row["answers"]]))
    return found


def fitted(prior, loss, spread, bounds=None):
    start = np.array(list(prior.values()), float)

    def penalised(values):
        value, slope = loss(values)
        return value + ((values - start) ** 2).sum() / (2 * spread**2), slope + (values - start) / spread**2

    best = optimize.minimize(penalised, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(weight), 3) for name, weight in zip(prior, best, strict=True)}


def fit_order(asked, prior):
    """The weights under which the right passages are most likely to come first."""
    lists = []
    for question, candidates in asked:
        gains = np.array([question.gain(candidate) for candidate in candidates])
        if gains.max(initial=0) == 1:
            rows = np.array([[c.measures.get(name, 0) for name in prior] for c in candidates], float)
            lists.append((rows, gains / gains.sum(), SET_WEIGHTS[question.set]))

    def loss(values):
        total, slope = 0.0, np.zeros(len(values))
        for rows, shares, weight in lists:
            scores = rows @ values
            total += weight * (special.logsumexp(scores) - shares @ scores)
            slope += weight * (special.softmax(scores) - shares) @ rows
        return total, slope

    return fitted(prior, loss, 1.0)


def fit_answers(asked, prior, unanswerable_share):
    """Logistic regression of right answers against unanswerable questions. A miss may be either, and is left out."""
    rows, labels = [], []
    for question, ranked in asked:
        candidates = list(filter(ranked.judge.fits, ranked.candidates[:CONSIDERED]))
        is_right = any(question.gain(candidate) == 1 for candidate in candidates[:LEADING])
        if candidates and (is_right or not question.is_answerable):
            best = max(candidates[:LEADING], key=lambda candidate: candidate.measures.get("reranker", 0))
            measures = ranked.judge.measures(best)
            rows.append([measures[name] for name in prior])
            labels.append(is_right)
    rows, labels = np.array(rows, float), np.array(labels)
    shares = np.where(labels, (1 - unanswerable_share) / labels.mean(), unanswerable_share / (1 - labels.mean()))

    def loss(values):
        logit = rows @ values
        return shares @ (np.logaddexp(0, logit) - labels * logit), (shares * (special.expit(logit) - labels)) @ rows

    bounds = [(0 if weight > 0 else None, 0 if weight < 0 else None) for weight in prior.values()]
    return fitted(prior, loss, 1.5, bounds) | {"smallness": SMALL_INBOX_GAIN}


def store(**weights):
    stored = json.loads(ranking.WEIGHTS_FILE.read_bytes()) | weights
    ranking.WEIGHTS_FILE.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
    ranking.weights.cache_clear()


def judged(ranked):
    return [c for c in ranked.candidates if ranked.scored_by == "first" or "reranker" in c.measures]


def report(name, asked):
    for label in SET_WEIGHTS:
        chosen = [(q, r.candidates) for q, r in asked if q.set == label and q.is_answerable]
        places = np.array([next((at for at, c in enumerate(cs) if q.gain(c) == 1), 999) for q, cs in chosen])
        shares = (f"@{k} {(places < k).mean():.2f}" for k in (1, 3, 10, CONSIDERED, 998))
        print(f"{name:13} {label:7} n={len(places):3}", *shares)


def train(name, asked):
    """Fit one stage's order and then, in that order, its confidence."""
    order, answers = (FIRST, ANSWERS) if name == "first" else (RERANKED, ANSWERS | {"reranker": 1})
    store(**{name: fit_order([(question, judged(ranked)) for question, ranked in asked], order)})
    for _, ranked in asked:
        for candidate in (candidates := judged(ranked)):
            candidate.score = ranking.weighted(name, candidate.measures)
        ranked.candidates[: len(candidates)] = ranking.best_first(candidates)
    report(name, asked)
    store(**{f"{name}_answers": fit_answers(asked, answers, UNANSWERABLE_SHARES[name])})


def is_instructive(question, ranked):
    """Whether the reranked stage can learn from it."""
    reached = any(question.gain(candidate) for candidate in ranked.candidates[:CONSIDERED])
    return reached or question.set != "own" or not question.is_answerable


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    home = Home.locate(parser.parse_args().home)
    asked = [(question, rank(home, question.text, effort=0)) for question in questions()]
    train("first", asked)
    asked = [
        (q, rank(home, q.text, effort=1 if q.set == "shared" else QUICK))
        for q, ranked in asked
        if is_instructive(q, ranked)
    ]
    for name in ("english", "multilingual"):
        train(name, [(question, ranked) for question, ranked in asked if ranked.scored_by == name])


if __name__ == "__main__":
    main()
