"""Speed and memory, as ratios from one run: `python -m benchmarks.speed [PART ...] [--megabytes N ...]`.

It needs an otherwise idle machine. Where `../shared` is absent, it runs on invented text, and leaves out the
comparisons with the baseline and the title lists that are kept there.
"""

import argparse
import runpy
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from benchmarks import inputs
from benchmarks.job import CHECKOUT, Side, compare_with_release
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Chunk, Source
from mega_brain_dagster.detection.imported_titles import import_titles
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.evidence.manifest import load_manifest
from mega_brain_dagster.evidence.mentions import detect
from mega_brain_dagster.registry.name_forms import Naming
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.resolution import resolve_names
from mega_brain_dagster.sources.reader import read_file

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPUS = SHARED / "data" / "corpus"


def report(measure: str, figure: str, target: str = "", holds: bool | None = None) -> None:
    verdict = "" if holds is None else "met" if holds else "MISSED"
    print(f"{measure:<52} {figure:<44} {target:<14} {verdict}", flush=True)


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


@cache
def baseline_speed() -> float:
    baseline = runpy.run_path(str(SHARED / "tools" / "baseline.py"))
    speed = baseline["megabytes_per_second"](baseline["sample_paragraphs"](CORPUS))
    report("Baseline matching, one core", f"{speed:.2f} MB/s")
    return speed


def detection_speed(sources: Sequence[Source], vocabulary: Vocabulary) -> float:
    detect(SourceText.of([Chunk("Ana Lima, our closer, calls it the Ladder.")]), vocabulary)  # Compiles the vocabulary.
    seconds = cpu_seconds(lambda: [detect(SourceText.of(s.chunks), vocabulary, s) for s in sources])
    return sum(len(chunk.text.encode()) for source in sources for chunk in source.chunks) / 1e6 / seconds


def phrase_matcher_speed(sources: Sequence[Source], vocabulary: Vocabulary) -> float:
    import spacy
    from spacy.matcher import PhraseMatcher

    roles = map(vocabulary.roles.describe, vocabulary.roles.roles())
    phrases = {name for role in roles for name in (role.title, *role.aliases)} | set(vocabulary.taxonomy.concepts)
    phrases |= {term.text for theme in vocabulary.taxonomy.themes.values() for term in theme.terms}
    language = spacy.blank("en")
    matcher = PhraseMatcher(language.vocab, attr="LOWER")
    matcher.add("vocabulary", list(language.tokenizer.pipe(sorted(phrases))))
    texts = [chunk.text for source in sources for chunk in source.chunks]
    seconds = cpu_seconds(lambda: [matcher(document) for document in language.tokenizer.pipe(texts)])
    return sum(len(text.encode()) for text in texts) / 1e6 / seconds


def detection(scratch: Path, corpus: Path) -> None:
    home = Home(scratch / "titles")
    sources = [source for file in inputs.text_files(corpus) for source in read_file(file.read_bytes(), file.suffix)]
    ours, peer = (measure(sources, load_vocabulary(home)) for measure in (detection_speed, phrase_matcher_speed))
    report("Detection against PhraseMatcher", f"{ours / peer:.1f} times ({peer:.2f} MB/s)", ">= 5", ours >= 5 * peer)
    if corpus != CORPUS:
        return
    base = baseline_speed()
    report("Detection against the baseline", f"{ours / base:.0f} times ({ours:.1f} MB/s)", ">= 20", ours >= 20 * base)
    # Measured again, since the first pass has filled the detectors' caches.
    usual = detection_speed(sources, load_vocabulary(home))
    import_titles(home, (SHARED / "data" / "titles" / "onet-titles-en.csv").read_bytes(), dry_run=False)
    share = detection_speed(sources, load_vocabulary(home)) / usual
    report("Detection with all O*NET titles", f"{share:.2f} of the usual speed", ">= 0.5", share >= 0.5)


def names(scratch: Path) -> None:
    home = Home(scratch / "names")
    naming, bands = Naming("person", load_vocabulary(home)), load_policy(home).bands

    def resolving(count: int) -> float:
        counts = dict.fromkeys(inputs.distinct_names(count), 1)
        return cpu_seconds(lambda: resolve_names(counts, naming, bands))

    resolving(10)  # Loads the word lists.
    few, many = resolving(10_000), resolving(100_000)
    figure = f"{many / few:.1f} times that of 10,000 ({many:.0f} s)"
    report("Resolving 100,000 names", figure, "<= 15, < 60 s", many <= 15 * few and many < 60)


def small_files(scratch: Path) -> None:
    import dagster as dg

    from mega_brain_dagster.resources import HomeResource
    from mega_brain_dagster.sensors.inbox import inbox_sensor

    home = Home(scratch / "small")
    inputs.write_small_files(home.inbox, 20_000)
    run = Side(CHECKOUT, home.root).run("run")
    report("Cold job on 20,000 small files", f"{run.seconds:.0f} s; segments: {len(load_manifest(home).segments)}")
    with dg.DagsterInstance.ephemeral() as instance:
        started = time.perf_counter()
        result = inbox_sensor(dg.build_sensor_context(instance), folder=HomeResource(path=str(home.root)))
        seconds = time.perf_counter() - started
    report(
        "An idle sensor tick on them", f"{seconds:.2f} s", "< 2 s", seconds < 2 and "up to date" in result.skip_message
    )


def main() -> None:
    parts = {"detection": detection, "job": compare_with_release, "names": names, "small_files": small_files}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--megabytes", nargs="*", type=int, default=[205], metavar="N", help="the large inboxes of job")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        corpus = CORPUS if CORPUS.is_dir() else Path(scratch, "invented")
        if corpus != CORPUS:
            print(f"{CORPUS} is not there, so this runs on invented text.")
            inputs.write_invented_corpus(corpus, 20_000_000)
        parts["detection"] = partial(detection, corpus=corpus)
        parts["job"] = partial(compare_with_release, corpus=corpus, sizes=arguments.megabytes)
        for name in arguments.parts or parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
