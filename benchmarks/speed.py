"""Speed and memory, as ratios from one run: `python -m benchmarks.speed [PART ...] [--megabytes N ...]`.

It needs the corpus, the title lists and the baseline in `../shared`, and an otherwise idle machine.
"""

import argparse
import json
import resource
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import psutil

from benchmarks import inputs
from mega_brain_dagster.answers.router import respond
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Chunk, Source
from mega_brain_dagster.core.runs import run_status
from mega_brain_dagster.detection.imported_titles import import_titles
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.vocabulary import Vocabulary, load_vocabulary
from mega_brain_dagster.evidence.manifest import load_manifest
from mega_brain_dagster.evidence.mentions import detect
from mega_brain_dagster.registry.name_forms import Naming
from mega_brain_dagster.registry.names import resolve_names
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.sources.reader import read_file

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPUS = SHARED / "data" / "corpus"
# A gigabyte may take six times as long as 205 MB.
ALLOWED_GROWTH = 6 * 205 / 1000
MEMORY_CAP = 4 * 10**9
QUESTIONS = (
    "When should we hire a sales manager?",
    "How does usage based pricing work?",
    "How long is the ramp of an SDR?",
    "What makes a good product manager?",
    "How do you keep customers from churning?",
)


@dataclass(frozen=True)
class Run:
    seconds: float
    start_up: float
    """Until the run holds the home: Python, Dagster's imports and its instance."""
    scan: float
    """In the asset `chunks`, which alone is spread over workers."""
    peak_gigabytes: float
    summary: dict

    @property
    def work(self) -> float:
        return self.seconds - self.start_up


@dataclass(frozen=True)
class Figures:
    """Of one inbox."""

    megabytes: float
    cold: Run
    idle: Run
    written: int
    """The files that the run with no change wrote."""
    one_more: Run
    cold_ask: Run
    warm_ask: float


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


def run_command(home: Home, *arguments: str) -> Run:
    """Each of its processes is capped, as by `ulimit -v`."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "mega_brain_dagster", *arguments, "--json", "--home", str(home.root)]
    with tempfile.TemporaryFile() as output:
        cap = partial(resource.setrlimit, resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        job = psutil.Popen(command, stdout=output, preexec_fn=cap)
        peak, start_up, scanning = 0, 0.0, []
        while job.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(process.memory_info().rss for process in (job, *job.children(recursive=True))))
            if (status := run_status(home)) and status.state == "running":
                start_up = start_up or time.perf_counter() - started
                scanning += [time.perf_counter()] if status.stage == "chunks" else []
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        if job.returncode:
            raise subprocess.CalledProcessError(job.returncode, command)
        output.seek(0)
        return Run(seconds, start_up, scanning[-1] - scanning[0] if scanning else 0, peak / 1e9, json.load(output))


def measure(home: Home) -> Figures:
    """Run the job cold, with no change and with one new file, and then ask."""
    megabytes = inputs.size_of(home.inbox) / 1e6
    cold = run_command(home, "run")
    before = written_files(home)
    idle = run_command(home, "run")
    written = len(written_files(home).items() - before.items())
    episode = max(inputs.text_files(CORPUS / "en" / "changelog"), key=lambda file: file.stat().st_size)
    (home.inbox / "new.md").write_text(inputs.reworded(episode.read_text("utf-8"), "new"), "utf-8")
    one_more = run_command(home, "run")
    assert one_more.summary["assets"]["chunks"]["files_extracted"] == 1

    respond(home, "Who sets the price?")  # Fetches and loads the ranking model.
    warm = statistics.median(timeit.timeit(partial(respond, home, question), number=1) for question in QUESTIONS)
    asked = sorted((run_command(home, "ask", question) for question in QUESTIONS), key=lambda run: run.seconds)
    return Figures(megabytes, cold, idle, written, one_more, asked[len(asked) // 2], warm)


def written_files(home: Home) -> dict[Path, int]:
    """The time of each file that is neither a lock, a log nor the status of a run."""
    files = (path for path in inputs.text_files(home.root) if not path.is_relative_to(home.logs))
    return {path: path.stat().st_mtime_ns for path in files if path.suffix != ".lock" and path.name != "status.json"}


def report_seconds(found: Figures) -> None:
    cold, asked = found.cold, found.cold_ask
    print(f"{found.megabytes:.0f} MB")
    report("  cold job", f"{cold.seconds:.1f} s; {cold.start_up:.1f} s start-up, {cold.scan:.1f} s scan")
    report("  peak memory of all its processes", f"{cold.peak_gigabytes:.2f} GB", "<= 4", cold.peak_gigabytes <= 4)
    report("  one new file, start-up aside", f"{found.one_more.work:.1f} s")
    report("  no change, start-up aside", f"{found.idle.work:.1f} s")
    report("  files written with no change", str(found.written), "0", not found.written)
    report("  ask, in a new process", f"{asked.seconds:.2f} s, {asked.peak_gigabytes:.2f} GB")
    report("  ask, warm", f"{found.warm_ask:.2f} s")


def report_ratios(large: Figures, corpus: Figures) -> None:
    def at_most(measure: str, ratio: float, target: float, form: str = "{:.1f} times") -> None:
        report(f"  {measure}", form.format(ratio), f"<= {form.format(target)}", ratio <= target)

    at_most("one new file, of the cold job", large.one_more.work / large.cold.work, 0.05, "{:.1%}")
    at_most("one new file, against the corpus", large.one_more.work / corpus.one_more.work, 3)
    at_most("no change, of the cold job", large.idle.work / large.cold.work, 0.01, "{:.1%}")
    speed, share = large.megabytes / baseline_speed() / large.cold.seconds, large.cold.scan / large.cold.seconds
    report("  cold job, against the baseline's matching", f"{speed:.1f} times as fast", ">= 18", speed >= 18)
    report("  the workers' share of the cold job", f"{share:.0%}", ">= 75%", share >= 0.75)
    at_most("ask in a new process, against the corpus", large.cold_ask.seconds / corpus.cold_ask.seconds, 2)
    at_most("warm ask, against the corpus", large.warm_ask / corpus.warm_ask, 2)


def job(scratch: Path, sizes: Sequence[int]) -> None:
    baseline_speed()
    shutil.copytree(CORPUS, scratch / "corpus" / "inbox")
    report_seconds(corpus := measure(Home(scratch / "corpus")))
    first = None
    for megabytes in sizes:
        home = Home(scratch / f"{megabytes}-megabytes")
        inputs.write_large_corpus(CORPUS, home.inbox, megabytes * 10**6)
        report_seconds(large := measure(home))
        report_ratios(large, corpus)
        if first:
            growth = large.cold.seconds / first.cold.seconds
            allowed = ALLOWED_GROWTH * large.megabytes / first.megabytes
            against = f"  cold job, against {first.megabytes:.0f} MB"
            report(against, f"{growth:.1f} times", f"<= {allowed:.1f} times", growth <= allowed)
        first = first or large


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
    run = run_command(home, "run")
    report("Cold job on 20,000 small files", f"{run.seconds:.0f} s; segments: {len(load_manifest(home).segments)}")
    with dg.DagsterInstance.ephemeral() as instance:
        started = time.perf_counter()
        result = inbox_sensor(dg.build_sensor_context(instance), folder=HomeResource(path=str(home.root)))
        seconds = time.perf_counter() - started
    report(
        "An idle sensor tick on them", f"{seconds:.2f} s", "< 2 s", seconds < 2 and "up to date" in result.skip_message
    )


def main() -> None:
    parts = {"detection": detection, "job": job, "names": names, "small_files": small_files}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--megabytes", nargs="+", type=int, default=[205], metavar="N", help="the large inboxes of job")
    arguments = parser.parse_args()
    chosen, parts["job"] = arguments.parts or list(parts), partial(job, sizes=arguments.megabytes)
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
