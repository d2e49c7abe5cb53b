"""Kill runs and decisions, fail their writes, and check the home after each: `python -m benchmarks.kills`."""

import argparse
import os
import random
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from tests.faults.kills import KINDS, Harness
from tests.faults.moments import FAULTS, Story


def inject_faults(folder: Path, count: int, seed: int) -> int:
    """Faults at exact moments, none twice, and as many of each kind as it has. Returns how many were not survived."""
    story, chance = Story(folder), random.Random(seed)
    by_fault = [[moment for moment in story.moments if moment.fault == fault] for fault in FAULTS]
    print(f"At each of the story's {len(by_fault[0])} moments, all hand edits and decisions were on disk.", flush=True)
    turns = [(turn, moment) for some in by_fault for turn, moment in enumerate(chance.sample(some, len(some)))]
    tried, acknowledged, failed = Counter(), 0, 0
    for _, moment in sorted(turns):
        if tried.total() == count:
            break
        try:
            told = story.survive(moment)
        except Exception:
            failed, told = failed + 1, False
            print(f"NOT SURVIVED: {moment}\n{traceback.format_exc()}", flush=True)
        if told is not None:
            tried[moment.fault] += 1
            acknowledged += told
            print(f"{tried.total():>4}  {moment.step}: {moment.fault} at call {moment.call}", flush=True)
    print(f"\n{tried.total() - failed} of {tried.total()} faults were survived, of {len(turns)} that the story allows.")
    print(f"{acknowledged} came after a decision was acknowledged.")
    print(*(f"{number:>4}  {fault}" for fault, number in tried.items()), sep="\n")
    return failed


def kill_commands(folder: Path, count: int, seed: int) -> None:
    """Kills of whole commands, with Dagster and workers, after a random time."""
    harness, kills = Harness(folder, seed), []
    for number in range(count):
        kills.append(harness.round(KINDS[number % len(KINDS)]))
        print(f"{len(kills):>4}  {kills[-1].kind}: {kills[-1].stage}", flush=True)
    print(f"\nAll {len(kills)} kills of commands were survived.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moments", type=int, default=1000, help="Faults at exact moments.")
    parser.add_argument("--rounds", type=int, default=20, help="Kills of whole commands.")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ["MEGA_BRAIN_NO_RERANKER"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        failed = options.moments and inject_faults(Path(folder, "moments"), options.moments, options.seed)
        if options.rounds:
            kill_commands(Path(folder, "commands"), options.rounds, options.seed)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
