"""Train the weights of the ranking and of `no_evidence`, and write mega_brain_dagster/search/weights.json.

    python -m benchmarks.train_ranking HOME

HOME was built from the shared corpus. The questions are those of benchmarks/labels/questions.tsv, and two of each
three rows of the shared English and Portuguese sets. Every third row is held out, and never read here.
"""

import argparse
import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import optimize, special

from mega_brain_dagster.answering.support import CONSIDERED, Support
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import text_hash
from mega_brain_dagster.search import ranking
from mega_brain_dagster.search.search import rank

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data" / "questions"
SHARED_WEIGHT = 2
# Where the questions say little of a weight, it stays near this.
FIRST = {
    **{"bm25": 2, "near": 2, "held": 2, "terms_held": 1, "above": 0, "in_name": 0, "source": 3, "together": 1},
    **{"in_a_row": 0.5, "beside": 0.5, "names_lacking": -1, "roles_lacking": -1, "usefulness": 1.5, "host": -0.5},
    **{"length": 1, "asks": -0.5, "form": 1, "named_speaker": 1.5, "filed": 1, "facet": 2, "other_language": 0},
}
RERANKED = {"reranker": 2, "first": 1.5, "usefulness": 0, "host": 0, "source": 0, "other_language": 0}
ANSWERS = {
    **{"bias": 0, "score": 0, "essential": 1, "in_source": 1, "unknown": -2, "rarest_lacking": -1, "terms": 0},
    **{"names_lacking": -1, "roles_lacking": -1, "form_lacking": -1, "asks_figure": 0, "passed_over": -1},
}
UNANSWERABLE_SHARE = 0.3
SMALL_INBOX_GAIN = 2.0
"""In a small inbox few passages can fit by chance. Set on the invented questions of the tests."""


@dataclass
class Question:
    text: str
    keys: list[str]
    passage: str | None
    weight: float

    @property
    def is_answerable(self):
        return bool(self.keys or self.passage)

    def is_answered_by(self, text):
        if self.passage:
            return text_hash(text)[:8] == self.passage
        return any(2 * len(trigrams(key) & trigrams(text)) >= len(trigrams(key)) for key in self.keys)


def trigrams(text):
    found = re.findall(r"[^\W_]+", text.casefold())
    return set(zip(found, found[1:], found[2:], strict=False))


def questions():
    with (Path(__file__).with_name("labels") / "questions.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        found = [Question(row["question"], [], row["hash"] or None, 1) for row in rows]
    for name in ("questions-en.jsonl", "questions-pt.jsonl"):
        lines = (SHARED / name).read_text("utf-8").splitlines()
        for row in (json.loads(line) for number, line in enumerate(lines, 1) if number % 3):
            found.append(Question(row["question"], [answer["key"] for answer in row["answers"]], None, SHARED_WEIGHT))
    return found


def fitted(prior, loss, spread):
    start = np.array(list(prior.values()), float)

    def penalised(values):
        value, slope = loss(values)
        return value + ((values - start) ** 2).sum() / (2 * spread**2), slope + (values - start) / spread**2

    best = optimize.minimize(penalised, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(prior, best, strict=True)}


def fit_order(asked, prior, spread=1.0):
    """The weights under which a right passage is most likely to come first. `asked` pairs questions with candidates."""
    lists = []
    for question, candidates in asked:
        right = np.array([question.is_answered_by(c.passage.text) for c in candidates], bool)
        if right.any():
            lists.append(
                (np.array([[c.measures[name] for name in prior] for c in candidates], float), right, question.weight)
            )

    def loss(values):
        total, slope = 0.0, np.zeros(len(values))
        for rows, right, weight in lists:
            scores = rows @ values
            total += weight * (special.logsumexp(scores) - special.logsumexp(scores[right]))
            slope += weight * (special.softmax(scores) @ rows - special.softmax(scores[right]) @ rows[right])
        return total, slope

    return fitted(prior, loss, spread)


def fit_answers(asked, prior):
    """Logistic regression of right answers against unanswerable questions. A miss may be either, and is left out."""
    rows, labels = [], []
    for question, ranked in asked:
        support = Support(ranked)
        candidates = support.fitting()
        is_right = any(question.is_answered_by(candidate.passage.text) for candidate in candidates[:3])
        if candidates and (is_right or not question.is_answerable):
            measures = support.measures(candidates)
            rows.append([measures[name] for name in prior])
            labels.append(is_right)
    rows, labels = np.array(rows, float), np.array(labels)
    shares = np.where(labels, (1 - UNANSWERABLE_SHARE) / labels.mean(), UNANSWERABLE_SHARE / (1 - labels.mean()))

    def loss(values):
        logit = rows @ values
        return shares @ (np.logaddexp(0, logit) - labels * logit), (shares * (special.expit(logit) - labels)) @ rows

    return fitted(prior, loss, 1.5) | {"smallness": SMALL_INBOX_GAIN}


def store(**weights):
    stored = json.loads(ranking.WEIGHTS_FILE.read_bytes()) | weights
    ranking.WEIGHTS_FILE.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
    ranking.weights.cache_clear()


def rescore(ranked, name):
    judged = [candidate for candidate in ranked.candidates if name == "first" or "reranker" in candidate.measures]
    for candidate in judged:
        candidate.score = ranking.weighted(name, candidate.measures)
    ranked.candidates[: len(judged)] = ranking.best_first(judged)


def report(name, asked):
    for label, weight in (("own", 1), ("shared", SHARED_WEIGHT)):
        chosen = [(q, r.candidates) for q, r in asked if q.weight == weight and q.is_answerable]
        places = np.array(
            [next((at for at, c in enumerate(cs) if q.is_answered_by(c.passage.text)), 999) for q, cs in chosen]
        )
        print(
            f"{name:13} {label:7} n={len(places):3}",
            *(f"@{k} {(places < k).mean():.2f}" for k in (3, 10, CONSIDERED, 300)),
        )


def train_first(home, listed):
    """Returns the questions from which the later stage can learn."""
    asked = [(question, rank(home, question.text, rerank=False, own_words=True)) for question in listed]
    store(first=fit_order([(question, ranked.candidates) for question, ranked in asked], FIRST))
    for _, ranked in asked:
        rescore(ranked, "first")
    report("first", asked)
    store(first_answers=fit_answers(asked, ANSWERS))
    return [
        question
        for question, ranked in asked
        if question.weight == SHARED_WEIGHT
        or not question.is_answerable
        or any(question.is_answered_by(candidate.passage.text) for candidate in ranked.candidates[:CONSIDERED])
    ]


def train_reranked(home, listed):
    asked = [(question, rank(home, question.text, own_words=True)) for question in listed]
    for name in ("english", "multilingual"):
        own = [(question, ranked) for question, ranked in asked if ranked.scored_by == name]
        judged = [(question, [c for c in ranked.candidates if "reranker" in c.measures]) for question, ranked in own]
        store(**{name: fit_order(judged, RERANKED)})
        for _, ranked in own:
            rescore(ranked, name)
        report(name, own)
        store(**{f"{name}_answers": fit_answers(own, ANSWERS | {"best_reranker": 1})})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    home = Home.locate(parser.parse_args().home)
    train_reranked(home, train_first(home, questions()))


if __name__ == "__main__":
    main()
