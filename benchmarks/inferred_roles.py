"""Score inferred roles on the model-labelled sentences of `inferred_roles.tsv`.

    python -m benchmarks.inferred_roles CORPUS [--errors]

A row points to a sentence of the corpus by its file and the start of its SHA-256; `chunk`, `start` and `end` say where
it stood when it was labelled. `roles` lists the acceptable roles, or is "-" for none, or "?" for a doubtful sentence,
which is not scored. The sentences hold no title, and were drawn evenly for about 60 nouns of work, such as leads and
tickets, so work without such a noun is missed more often than the score shows.
"""

import argparse
import csv
import tempfile
from collections import Counter, defaultdict
from functools import cache
from hashlib import sha256
from pathlib import Path

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import sentence_spans
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.sources.reader import read_file

LABELS = Path(__file__).with_suffix(".tsv")


@cache
def sentences_by_hash(path: Path) -> dict[str, str]:
    texts = [chunk.text for source in read_file(path.read_bytes(), path.suffix, None) for chunk in source.chunks]
    sentences = (text[start:end] for text in texts for start, end in sentence_spans(text))
    return {sha256(sentence.encode()).hexdigest()[:10]: sentence for sentence in sentences}


def outcomes(wanted: set[str], found: set[str]) -> list[str]:
    if not wanted:
        return ["false" if found else "none"]
    return ["right"] if wanted & found else ["missed", *["false"] * bool(found)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the errors of the tuning part")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        detector = load_vocabulary(Home(Path(empty))).roles
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in csv.DictReader(LABELS.read_text("utf-8").splitlines(), delimiter="\t"):
        count = counts[f"{row['part']}, {'detections' if row['draw'] == 'detected' else 'sentences'}"]
        sentence = sentences_by_hash(arguments.corpus / row["file"]).get(row["hash"])
        if sentence is None or row["roles"] == "?":
            count["doubtful" if sentence else "no longer read so"] += 1
            continue
        found = {m.name for m in detector.find(SourceText.of([Chunk(sentence)])) if m.detection_type == "inferred"}
        results = outcomes(set(row["roles"].split()) - {"-"}, found)
        count.update(results)
        if arguments.errors and row["part"] == "tuning" and results[0] in ("false", "missed"):
            print(*results, row["roles"].split()[0], sorted(found), sentence)
    for name, count in counts.items():
        precision = count["right"] / max(1, count["right"] + count["false"])
        recall = count["right"] / max(1, count["right"] + count["missed"])
        # Sentences drawn from the detections say nothing of recall.
        print(f"{name}: P {precision:.2f}", f"R {recall:.2f}" if name.endswith("sentences") else "", dict(count))


if __name__ == "__main__":
    main()
