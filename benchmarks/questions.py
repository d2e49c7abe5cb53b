"""Score `ask` on questions.yaml, and time it, in a home that was built from the shared corpus.

    python benchmarks/questions.py HOME [--verbose]

The questions are noted in that home's memory, as all questions are. Exits 1 where a target is missed.
"""

import argparse
import os
import re
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

import yaml

from mega_brain_dagster import ask, understand
from mega_brain_dagster.foundation.home import HOME_VARIABLE, Home
from mega_brain_dagster.foundation.text import fold

TARGET = 17
COLD_SAMPLE = 5


def is_right(quote, case):
    said = fold(f"{quote['context'] or ''} {quote['text']}")
    return (
        case.get("path", "") in (quote["path"] or "")
        and case.get("speaker", quote["speaker"]) == quote["speaker"]
        and all(re.search(term, said) for term in case.get("terms", ()))
    )


def report(question, result, right, verbose):
    if verbose:
        print(f"{'right' if right else 'WRONG'}  {result['status']:<11}  {question}")
        for quote in result["quotes"]:
            print(f"         {quote['path']}: {quote['text']!r}")
    return right


def cold(*arguments):
    """The wall and CPU seconds of a new process."""

    def cpu():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    started, spent = time.perf_counter(), cpu()
    subprocess.run([sys.executable, "-m", "mega_brain_dagster", *arguments], check=True, capture_output=True)
    return time.perf_counter() - started, cpu() - spent


def time_it(questions):
    understood = []
    for question in questions:
        started = time.process_time()
        understand(question)
        understood.append(1000 * (time.process_time() - started))
    print(f"understand, warm: median {statistics.median(understood):.2f} ms, most {max(understood):.2f} ms of CPU")
    runs = [(cold("ask", question), cold("--version")) for question in questions[::COLD_SAMPLE]]
    for name, times in zip(("ask", "--version"), zip(*runs, strict=True), strict=True):
        wall, cpu = zip(*times, strict=True)
        print(
            f"mega-brain {name}, cold: median {statistics.median(wall):.2f} s, most {max(wall):.2f} s; "
            f"CPU median {statistics.median(cpu):.2f} s, most {max(cpu):.2f} s"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--verbose", action="store_true", help="show each question with its quotes")
    options = parser.parse_args()
    if not Home.locate(options.home).registry.exists():
        parser.error(f"{options.home} has no registry. Put the corpus in its inbox, and run `mega-brain run`.")
    os.environ[HOME_VARIABLE] = str(options.home)
    cases = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    answered = refused = 0
    for case in cases["answerable"]:
        result = ask(case["question"])
        right = any(is_right(quote, case) for quote in result["quotes"][:3])
        answered += report(case["question"], result, right, options.verbose)
    for question in cases["unanswerable"]:
        result = ask(question)
        refused += report(question, result, result["status"] == "no_evidence", options.verbose)
    print(f"A right quote in the top three: {answered} of {len(cases['answerable'])} (target {TARGET})")
    print(f"no_evidence: {refused} of {len(cases['unanswerable'])} (target {TARGET})", flush=True)
    time_it([case["question"] for case in cases["answerable"]] + cases["unanswerable"])
    return int(min(answered, refused) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
