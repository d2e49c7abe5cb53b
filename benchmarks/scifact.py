"""Recall quality: nDCG@10 on the SciFact claims, with the abstracts as the inbox.

    python benchmarks/scifact.py [--model Xenova/all-MiniLM-L6-v2] [--home DIR]

Embedding the abstracts takes minutes; give --home to keep the vectors for the next time. Exits 1 below the target.
SciFact (Wadden et al., EMNLP 2020) was labelled by its own expert annotators.
"""

import argparse
import json
import math
import os
import statistics
import sys
import tempfile
from pathlib import Path

import mega_brain_dagster
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.search.index import update_index

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
TARGETS = {"default": 0.705, "hybrid": 0.72}
RANKS = 10
# An abstract may be several chunks, and counts where its first one stands.
CHUNKS = 30


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def build(home: Home, abstracts: list[dict]) -> None:
    home.create()
    for abstract in abstracts:
        path = home.inbox / f"{abstract['id']}.md"
        if not path.exists():
            path.write_text(f"# {abstract['title']}\n\n{abstract['text']}\n", "utf-8")
    with writing(home):
        refresh(home, ["entity_registry"])
        update_index(home)


def ndcg(claim: dict) -> float:
    hits = mega_brain_dagster.recall(claim["text"], k=CHUNKS)
    ranked = list(dict.fromkeys(Path(hit["path"]).stem for hit in hits))[:RANKS]
    gain = sum(1 / math.log2(rank + 2) for rank, found in enumerate(ranked) if found in claim["relevant"])
    return gain / sum(1 / math.log2(rank + 2) for rank in range(min(RANKS, len(claim["relevant"]))))


def measure(home: Home, claims: list[dict], model: str | None) -> bool:
    write_file(home.config / "settings.yaml", json.dumps({"recall": {"embedding_model": model}}))
    if model:
        from mega_brain_dagster.search.semantic import update_vectors

        with writing(home):
            update_vectors(home, model)
    name, score = "hybrid" if model else "default", statistics.mean(map(ndcg, claims))
    print(f"{name:8} nDCG@10 {score:.3f} on {len(claims)} claims (target {TARGETS[name]})", flush=True)
    return score >= TARGETS[name]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=SHARED, help="the folder that holds scifact/ and gold/")
    parser.add_argument("--model", help="measure hybrid search too, with this embedding model")
    parser.add_argument("--home", type=Path, help="a folder for this benchmark alone, which is kept")
    options = parser.parse_args()
    if not (options.data / "scifact").is_dir():
        print(f"Skipped: there is no {options.data / 'scifact'}.")
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        os.environ[HOME_VARIABLE] = str(options.home or scratch)
        home, claims = Home.locate(), read(options.data / "gold" / "scifact-queries.jsonl")
        build(home, read(options.data / "scifact" / "corpus.jsonl"))
        met = [measure(home, claims, model) for model in dict.fromkeys([None, options.model])]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
