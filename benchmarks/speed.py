"""Speed and memory, as ratios from one run: `make bench`, or `python -m benchmarks.speed [PART ...]`.

It needs the corpus, the title lists and the baseline in `../shared`, and an otherwise idle machine.
"""

import argparse
import json
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

from benchmarks import inputs
from mega_brain_dagster.build.runs import run_status
from mega_brain_dagster.build.scanning import detect
from mega_brain_dagster.detection.roles import import_titles
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.records import Chunk, Source
from mega_brain_dagster.memory.recalling import recall
from mega_brain_dagster.policy.naming import Naming
from mega_brain_dagster.policy.resolution import resolve_names
from mega_brain_dagster.policy.rules import load_policy
from mega_brain_dagster.sources.reading import read_file
from mega_brain_dagster.store.manifest import load_manifest
from mega_brain_dagster.store.registry import open_registry

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPUS = SHARED / "data" / "corpus"


@dataclass(frozen=True)
class Run:
    seconds: float
    start_up: float
    """Until the run holds the home: Python, Dagster's imports and its instance."""
    scan: float
    """In the asset `chunks`, which alone is spread over workers."""
    peak_gigabytes: float
    summary: dict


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
    seconds = cpu_seconds(lambda: [detect(SourceText.of(s.chunks), vocabulary, s.guests) for s in sources])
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


def detection(scratch: Path) -> None:
    home = Home(scratch / "titles")
    sources = [source for file in inputs.text_files(CORPUS) for source in read_file(file.read_bytes(), file.suffix)]
    base, ours = baseline_speed(), detection_speed(sources, load_vocabulary(home))
    report("Detection against the baseline", f"{ours / base:.0f} times ({ours:.1f} MB/s)", ">= 20", ours >= 20 * base)
    peer = phrase_matcher_speed(sources, load_vocabulary(home))
    report("Detection against PhraseMatcher", f"{ours / peer:.1f} times ({peer:.2f} MB/s)", ">= 5", ours >= 5 * peer)
    # Measured again, since the first pass has filled the detectors' caches.
    usual = detection_speed(sources, load_vocabulary(home))
    import_titles(home, (SHARED / "data" / "titles" / "onet-titles-en.csv").read_bytes(), dry_run=False)
    share = detection_speed(sources, load_vocabulary(home)) / usual
    report("Detection with all O*NET titles", f"{share:.2f} of the usual speed", ">= 0.5", share >= 0.5)


def run_job(home: Home) -> Run:
    started = time.perf_counter()
    command = [sys.executable, "-m", "mega_brain_dagster", "run", "--json", "--home", str(home.root)]
    with tempfile.TemporaryFile() as output:
        job = psutil.Popen(command, stdout=output)
        peak, start_up, scanning = 0, 0.0, []
        while job.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(process.memory_info().rss for process in (job, *job.children(recursive=True))))
            if (status := run_status(home)) and status.state == "running":
                start_up = start_up or time.perf_counter() - started
                scanning += [time.perf_counter()] if status.stage == "chunks" else []
            time.sleep(0.1)
        seconds = time.perf_counter() - started
        if job.returncode:
            raise subprocess.CalledProcessError(job.returncode, command)
        output.seek(0)
        return Run(seconds, start_up, scanning[-1] - scanning[0] if scanning else 0, peak / 1e9, json.load(output))


def cold_run(home: Home, name: str, target: int) -> Run:
    run, megabytes = run_job(home), inputs.size_of(home.inbox) / 1e6
    ratio = megabytes / baseline_speed() / run.seconds
    figure = f"{ratio:.1f} times ({run.seconds:.1f} s for {megabytes:.0f} MB)"
    report(f"Cold job on {name}, against the baseline", figure, f">= {target}", ratio >= target)
    with open_registry(home) as registry:
        counted = registry.value("SELECT sum(word_count) FROM chunks WHERE NOT repeated")
        share = counted / registry.value("SELECT sum(word_count) FROM sources")
        mentions = registry.value("SELECT count(*) FROM mentions")
    report("  of that time", f"{run.start_up:.1f} s start-up, {run.scan:.1f} s scan")
    report("  of that text", f"{share:.0%} counted; {mentions:,} mentions")
    return run


def warm_recall(home: Home) -> None:
    questions = ["when to hire a sales manager", "comissão do vendedor", "usage based pricing", "SDR quota ramp"]
    recall(home, "warm up")
    times = []
    for question in questions * 5:
        started = time.perf_counter()
        recall(home, question)
        times.append(1000 * (time.perf_counter() - started))
    figure = f"median {statistics.median(times):.0f} ms, most {max(times):.0f} ms"
    report("A warm recall on the corpus", figure, "< 50 ms", statistics.median(times) < 50)


def job(scratch: Path) -> None:
    shutil.copytree(CORPUS, scratch / "corpus" / "inbox")
    small = cold_run(Home(scratch / "corpus"), "the corpus", 6)
    warm_recall(Home(scratch / "corpus"))
    home = Home(scratch / "large")
    inputs.write_large_corpus(CORPUS, home.inbox, 10)
    large = cold_run(home, "ten times that", 10)
    growth = large.seconds / small.seconds
    report("Ten times the input", f"{growth:.1f} times the time", "<= 11", growth <= 11)
    report("Peak memory of all processes", f"{large.peak_gigabytes:.2f} GB", "<= 2", large.peak_gigabytes <= 2)

    episode = max(inputs.text_files(CORPUS / "en" / "changelog"), key=lambda file: file.stat().st_size)
    (home.inbox / "new.md").write_text(inputs.reworded(episode.read_text("utf-8"), "new"), "utf-8")
    again = run_job(home)
    seconds, extracted = again.seconds - again.start_up, again.summary["assets"]["chunks"]["files_extracted"]
    share = seconds / (large.seconds - large.start_up)
    figure = f"{share:.1%} of the cold run ({seconds:.1f} s); {extracted} extracted"
    report("One new file, start-up aside", figure, "<= 10%", share <= 0.1 and extracted == 1)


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
    run = run_job(home)
    report("Cold job on 20,000 small files", f"{run.seconds:.0f} s; segments: {len(load_manifest(home).segments)}")
    with dg.DagsterInstance.ephemeral() as instance:
        started = time.perf_counter()
        result = inbox_sensor(dg.build_sensor_context(instance), folder=HomeResource(path=str(home.root)))
        seconds = time.perf_counter() - started
    report(
        "An idle sensor tick on them", f"{seconds:.2f} s", "< 2 s", seconds < 2 and "up to date" in result.skip_message
    )


def main() -> None:
    parts = {part.__name__: part for part in (detection, job, names, small_files)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    chosen = parser.parse_args().parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if not CORPUS.is_dir():
        print(f"Skipped: {CORPUS} is not there.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        for name in chosen:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
