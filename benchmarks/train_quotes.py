"""Train the usefulness, role and theme scores of passages, and write mega_brain_dagster/passages/models.npz.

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

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Chunk, Source
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.evidence.mentions import detect, named_themes
from mega_brain_dagster.passages import models
from mega_brain_dagster.passages.cutter import cut_passages
from mega_brain_dagster.passages.quotes import Filer
from mega_brain_dagster.search.models import MULTILINGUAL_RERANKER, Model
from mega_brain_dagster.sources.fingerprints import word_hashes
from mega_brain_dagster.sources.reader import read_file

LABELS = Path(__file__).with_name("labels")
CORPUS = Path(__file__).resolve().parents[2] / "shared" / "data" / "corpus"
BUCKETS = 1 << models.BUCKET_BITS
TARGETS = {"0a": 0, "0": 0, "1": 0.1, "2": 0.7, "3": 1}
FOLDS = 5
# How far each kind of weight may stray from 0.
SPREAD = {"words": 1.5, "pairs": 1.3, "near_words": 1.2, "near_pairs": 1.2, "marks": 1.0, "measures": 1.0}
SPREAD["theme_words"] = 2.0
VECTOR_SPREAD = 0.8
INVENTED_WEIGHT = 0.5
WORD = re.compile(r"[a-zà-ÿ]{2,}")


def read_rows(name):
    with (LABELS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def matrices(features, rows):
    """The chosen rows of `features`: each bag as counts by bucket, and the measures."""
    found = {"measures": sparse.csr_matrix(features.measures[rows])}
    for name, bag in features.bags.items():
        first, last = bag.first[rows], bag.last[rows]
        places = np.concatenate([np.arange(*span) for span in zip(first, last, strict=True)])
        row_of, values = np.repeat(np.arange(len(rows)), last - first), np.repeat(bag.damping[rows], last - first)
        found[name] = sparse.csr_matrix((values, (row_of, bag.buckets[places])), (len(rows), BUCKETS))
    return found


def labelled_sources(corpus):
    """Each source with its name and its labels, by the hash of a passage and a role or theme ("-" for usefulness)."""
    by_path = defaultdict(dict)
    for row in read_rows("corpus.tsv"):
        by_path[row["path"]][row["hash"], row["subject"]] = row["label"]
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
    found, seen = {name: ([], [], []) for name in ("usefulness", "role", "theme")}, set()
    for path, source, labels in labelled_sources(corpus):
        text = SourceText.of(source.chunks)
        seen.update(WORD.findall(text.text.lower()))
        passages = cut_passages(text)
        hashes = [text_hash(source.chunks[p.chunk].text[p.start : p.end])[:8] for p in passages]
        detected = detect(text, vocabulary, source)
        filer = Filer(text, passages, detected.mentions, source.title, vocabulary.roles.find)
        given = {"usefulness": (filer.scorer.usefulness_features(), [labels.get((key, "-")) for key in hashes])}
        if pairs := filer.role_examples(range(len(passages))):
            keys = [
                (hashes[each.passage], "*" if path.startswith("invented") and each.names else role)
                for role, each in pairs
            ]
            given["role"] = filer.scorer.role_features([each for _, each in pairs]), [*map(labels.get, keys)]
        if listed := filer.theme_examples(range(len(passages)), named_themes(detected.themes, vocabulary.taxonomy)):
            keys = [(hashes[each.passage], each.theme) for each in listed]
            given["theme"] = filer.scorer.theme_features(listed), [*map(labels.get, keys)]
        for name, (features, row_labels) in given.items():
            if rows := [row for row, label in enumerate(row_labels) if label]:
                found[name][0].append(matrices(features, rows))
                found[name][1].extend(row_labels[row] for row in rows)
                found[name][2].extend([path] * len(rows))
    stacked = {
        name: (
            {kind: sparse.vstack([part[kind] for part in parts], "csr") for kind in parts[0]},
            np.array(labels),
            np.array(paths),
        )
        for name, (parts, labels, paths) in found.items()
    }
    return stacked, seen


def word_vectors(seen):
    """A vector for the bucket of each word that was read or that the model knows, so that like words weigh alike."""
    model = Model.named(Home(Path.cwd()), MULTILINGUAL_RERANKER)
    tokenizer_file = model.file(["tokenizer.json"])
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    tokenizer.no_truncation()
    tokenizer.no_padding()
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


def fit(parts, labels, paths, priors):
    """Logistic regression on graded labels. Returns the weights of each kind of feature, and the bias.

    `priors` gives, for some bags, a few numbers on each bucket. Their weights are folded into the bag's own.
    """
    used = {kind: np.unique(part.indices) for kind, part in parts.items()}
    own = sparse.hstack([part[:, used[kind]] * SPREAD[kind] for kind, part in parts.items()], "csr")
    priors = {kind: prior for kind, prior in priors.items() if kind in parts}
    dense = np.hstack([parts[kind].astype(np.float32) @ prior for kind, prior in priors.items()]).astype(float)
    target = np.array([TARGETS[label] for label in labels])
    weight = np.where(np.char.startswith(paths, "invented"), INVENTED_WEIGHT, 1) * np.where(labels == "0a", 2, 1)
    split = own.shape[1]

    def loss(values):
        logit = own @ values[:split] + dense @ values[split:-1] + values[-1]
        error = weight * (special.expit(logit) - target)
        slope = np.concatenate([own.T @ error, error @ dense, [error.sum()]]) + np.append(values[:-1], 0)
        return weight @ (np.logaddexp(0, logit) - target * logit) + values[:-1] @ values[:-1] / 2, slope

    start = np.zeros(split + dense.shape[1] + 1)
    values = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
    pieces = iter(np.split(values, np.cumsum([*map(len, used.values()), *(p.shape[1] for p in priors.values())])))
    tables = {kind: np.zeros(part.shape[1]) for kind, part in parts.items()}
    for kind, columns in used.items():
        tables[kind][columns] = next(pieces) * SPREAD[kind]
    for kind, prior in priors.items():
        tables[kind] += prior @ next(pieces).astype(np.float32)
    return tables, values[-1]


def fit_all(found, vectors, fold=None):
    """The models, without the sources of one fold. The role's builds on what usefulness learned of each word."""

    def fitted(name, priors):
        parts, labels, paths = found[name]
        kept = folds_of(paths) != fold
        return fit({kind: part[kept] for kind, part in parts.items()}, labels[kept], paths[kept], priors)

    like = vectors * VECTOR_SPREAD
    usefulness = fitted("usefulness", {"words": like})
    words, pairs = (usefulness[0][kind][:, None].astype(np.float32) for kind in ("words", "pairs"))
    role = fitted("role", {"words": np.hstack([like / 2, words]), "pairs": pairs, "near_words": like})
    return {"usefulness": usefulness, "role": role, "theme": fitted("theme", {"words": like / 2})}


def folds_of(paths):
    return np.array([zlib.crc32(path.encode()) % FOLDS for path in paths])


def out_of_fold(found, vectors):
    scores = {name: np.zeros(len(labels)) for name, (_, labels, _) in found.items()}
    for fold in range(FOLDS):
        for name, (tables, bias) in fit_all(found, vectors, fold).items():
            parts, _, paths = found[name]
            out = folds_of(paths) == fold
            scores[name][out] = special.expit(sum(parts[kind][out] @ tables[kind] for kind in parts) + bias)
    return scores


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
    vectors = word_vectors(seen)
    for name, scores in out_of_fold(found, vectors).items():
        report(name, scores, *found[name][1:])
    if not options.dry_run:
        save(fit_all(found, vectors))


def save(fitted):
    stored = {"version": models.FORMAT_VERSION}
    for name, (tables, bias) in fitted.items():
        bags = {kind: table for kind, table in tables.items() if kind != "measures"}
        scale = max(np.abs(table).max() for table in bags.values()) / 127
        weights = {kind: np.round(table / scale).astype(np.int8) for kind, table in bags.items()}
        weights |= {"scale": scale, "measures": tables["measures"], "bias": bias}
        stored |= {f"{name}.{key}": value for key, value in weights.items()}
    np.savez_compressed(models.WEIGHTS_FILE, **stored)


if __name__ == "__main__":
    main()
