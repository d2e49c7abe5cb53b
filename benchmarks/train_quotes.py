"""Train the usefulness and role scores of passages, and write mega_brain_dagster/quotes/models.npz.

    python -m benchmarks.train_quotes [--corpus DIR] [--dry-run]

It needs the bench extra, the shared corpus, and the multilingual reranker's word vectors, which it fetches. The labels
are in benchmarks/labels, whose README describes them. Figures are by five folds that share no source.
"""

import argparse
import csv
import re
import tempfile
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
from safetensors import safe_open
from scipy import optimize, sparse, special
from sklearn.metrics import roc_auc_score
from tokenizers import Tokenizer

from mega_brain_dagster.build.scanning import detect
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.records import Chunk, Source
from mega_brain_dagster.foundation.text import text_hash
from mega_brain_dagster.quotes import models
from mega_brain_dagster.quotes.cutting import cut_passages
from mega_brain_dagster.quotes.subjects import Filer
from mega_brain_dagster.search.model_files import MULTILINGUAL_RERANKER, Model
from mega_brain_dagster.sources.fingerprints import word_hashes
from mega_brain_dagster.sources.reading import read_file

LABELS = Path(__file__).with_name("labels")
CORPUS = Path(__file__).resolve().parents[2] / "shared" / "data" / "corpus"
BUCKETS = 1 << models.BUCKET_BITS
TARGETS = {"0a": 0, "0": 0, "1": 0.1, "2": 0.7, "3": 1}
FOLDS = 5
# How far each kind of weight may stray from 0.
SPREAD = {"words": 0.9, "pairs": 0.6, "marks": 0.25, "measures": 1.0, "vectors": 1.0}
INVENTED_WEIGHT = 0.5
WORD = re.compile(r"[a-zà-ÿ]{2,}")


def read_rows(name):
    with (LABELS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def matrices(features, rows):
    """The chosen rows of `features`: counts of words, of pairs and of marks by bucket, and the measures."""
    first, last, damping = features.first[rows], features.last[rows], features.damping[rows]
    places = np.concatenate([np.arange(*span) for span in zip(first, last, strict=True)])
    row_of, values = np.repeat(np.arange(len(rows)), last - first), np.repeat(damping, last - first)
    shape, marks = (len(rows), BUCKETS), features.marks[rows]
    counts = [sparse.csr_matrix((values, (row_of, of[places])), shape) for of in (features.words, features.pairs)]
    marked = (np.ones(marks.size), (np.repeat(np.arange(len(rows)), marks.shape[1]), marks.ravel()))
    return *counts, sparse.csr_matrix(marked, shape), sparse.csr_matrix(features.measures[rows])


def labelled_sources(corpus):
    """Each source with its name and its labels, by the hash of a passage and a role ("-" for usefulness)."""
    by_path = defaultdict(dict)
    for row in read_rows("corpus.tsv"):
        by_path[row["path"]][row["hash"], row["role"]] = row["label"]
    for path, labels in sorted(by_path.items()):
        for source in read_file((corpus / path).read_bytes(), Path(path).suffix, None):
            yield path, source, labels
    invented = read_rows("invented.tsv")
    for start in range(0, len(invented), 40):
        rows = invented[start : start + 40]
        labels = {(text_hash(row["text"])[:8], "-"): row["usefulness"] for row in rows}
        labels |= {(text_hash(row["text"])[:8], "*"): row["role"] for row in rows if row["role"] != "-"}
        yield f"invented/{start}", Source(tuple(Chunk(row["text"], "Speaker 1") for row in rows)), labels


def examples(corpus):
    """For each model, its matrices, labels and sources' names; and all the words that were read."""
    with tempfile.TemporaryDirectory() as empty:
        vocabulary = load_vocabulary(Home(Path(empty)))
    found, seen = {name: ([], [], []) for name in ("usefulness", "role")}, set()
    for path, source, labels in labelled_sources(corpus):
        text = SourceText.of(source.chunks)
        seen.update(WORD.findall(text.text.lower()))
        passages = cut_passages(text)
        hashes = [text_hash(source.chunks[p.chunk].text[p.start : p.end])[:8] for p in passages]
        mentions = detect(text, vocabulary, source.guests).mentions
        filer = Filer(text, passages, mentions, source.title, vocabulary.roles.find)
        given = {"usefulness": (filer.scorer.usefulness_features(), [labels.get((key, "-")) for key in hashes])}
        if pairs := filer.role_examples():
            keys = [(hashes[each.passage], "*" if path.startswith("invented") and each.names else role) for role, each in pairs]
            given["role"] = filer.scorer.role_features([each for _, each in pairs]), [*map(labels.get, keys)]
        for name, (features, row_labels) in given.items():
            if rows := [row for row, label in enumerate(row_labels) if label]:
                found[name][0].append(matrices(features, rows))
                found[name][1].extend(row_labels[row] for row in rows)
                found[name][2].extend([path] * len(rows))
    stacked = {
        name: ([sparse.vstack(kind, "csr") for kind in zip(*parts, strict=True)], np.array(labels), np.array(paths))
        for name, (parts, labels, paths) in found.items()
    }
    return stacked, seen


def word_vectors(seen):
    """A vector for the bucket of each word that was read or that the model knows, so that like words weigh alike."""
    model = Model.named(Home(Path.cwd()), MULTILINGUAL_RERANKER)
    tokenizer_file = model.file(["tokenizer.json"])
    settings = Tokenizer.from_file(str(tokenizer_file))
    settings.truncation = settings.padding = None
    tokenizer = settings.compile()
    glossary = (models.WEIGHTS_FILE.parents[1] / "language" / "data" / "glossary.txt").read_text("utf-8")
    listed = sorted(seen | set(WORD.findall(glossary)), key=lambda word: (-len(word), word))
    with safe_open(model.file(["model.safetensors"]), "numpy") as weights:
        table = weights.get_tensor("roberta.embeddings.word_embeddings.weight")
    vectors = np.array([table[tokenizer.encode(word).ids[1:-1]].mean(axis=0) for word in listed])
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    keep = [at for at, word in enumerate(listed) if fold_aligned(word).isalpha()]
    joined = " ".join(listed[at] for at in keep)
    by_bucket = np.zeros((BUCKETS, vectors.shape[1]), np.float32)
    by_bucket[models.bucket(word_hashes(joined, fold_aligned(joined))[1])] = vectors[keep]
    return by_bucket


def fit(parts, labels, paths, vectors):
    """Logistic regression on graded labels. Returns the weights by bucket and by measure, and the bias."""
    words, pairs, marks, measures = parts
    used = [np.unique(part.indices) for part in (words, pairs, marks)]
    hashed = [part[:, columns] * SPREAD[kind] for part, columns, kind in zip(parts, used, SPREAD, strict=False)]
    counts = sparse.hstack(hashed, "csr")
    dense = np.hstack([measures.toarray() * SPREAD["measures"], words @ vectors * SPREAD["vectors"]])
    target = np.array([TARGETS[label] for label in labels])
    weight = np.where(np.char.startswith(paths, "invented"), INVENTED_WEIGHT, 1) * np.where(labels == "0a", 2, 1)
    split = counts.shape[1]

    def loss(values):
        logit = counts @ values[:split] + dense @ values[split:-1] + values[-1]
        error = weight * (special.expit(logit) - target)
        slope = np.concatenate([counts.T @ error, error @ dense, [error.sum()]]) + np.append(values[:-1], 0)
        return weight @ (np.logaddexp(0, logit) - target * logit) + values[:-1] @ values[:-1] / 2, slope

    start = np.zeros(split + dense.shape[1] + 1)
    values = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 120}).x
    *by_kind, by_measure, by_vector, bias = np.split(values, np.cumsum([*map(len, used), measures.shape[1], vectors.shape[1]]))
    table = (vectors @ by_vector.astype(np.float32)).astype(float) * SPREAD["vectors"]
    for columns, weights, kind in zip(used, by_kind, SPREAD, strict=False):
        table[columns] += weights * SPREAD[kind]
    return table, by_measure * SPREAD["measures"], bias[0]


def out_of_fold(parts, labels, paths, vectors):
    folds, scores = np.array([zlib.crc32(path.encode()) % FOLDS for path in paths]), np.zeros(len(labels))
    for fold in range(FOLDS):
        out = folds == fold
        table, by_measure, bias = fit([part[~out] for part in parts], labels[~out], paths[~out], vectors)
        scores[out] = sum(part[out] @ table for part in parts[:3]) + parts[3][out] @ by_measure + bias
    return special.expit(scores)


def report(name, scores, labels, paths):
    good = np.isin(labels, ["2", "3"])
    for part in sorted({path.partition("/")[0] for path in paths}):
        chosen = np.char.startswith(paths, part)
        best = np.argsort(-scores[chosen])[: chosen.sum() // 10]
        print(
            f"{name:10} {part:8} n={chosen.sum():5} useful {good[chosen].mean():.2f}, of the top tenth "
            f"{good[chosen][best].mean():.2f}; AUC {roc_auc_score(good[chosen], scores[chosen]):.3f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--dry-run", action="store_true", help="measure, and write nothing")
    options = parser.parse_args()
    found, seen = examples(options.corpus)
    vectors, stored = word_vectors(seen), {"version": models.FORMAT_VERSION}
    for name, given in found.items():
        report(name, out_of_fold(*given, vectors), *given[1:])
        stored |= packed(name, *fit(*given, vectors))
    if not options.dry_run:
        np.savez_compressed(models.WEIGHTS_FILE, **stored)


def packed(name, table, by_measure, bias):
    scale = np.abs(table).max() / 127
    weights = {"words": np.round(table / scale).astype(np.int8), "scale": scale, "measures": by_measure, "bias": bias}
    return {f"{name}_{key}": value for key, value in weights.items()}


if __name__ == "__main__":
    main()
