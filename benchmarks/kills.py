"""Kill runs and decisions at random moments, and check the home after each: `python -m benchmarks.kills`."""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from tests.faults.kills import KINDS, Harness

_WEIGHTS = (55, 33, 6, 6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    kills = []
    with tempfile.TemporaryDirectory() as folder:
        harness = Harness(Path(folder), options.seed)
        for kind in random.Random(options.seed).choices(KINDS, _WEIGHTS, k=options.rounds):
            kills.append(harness.round(kind))
            print(f"{len(kills):>3}  {kind}: {kills[-1].stage}", flush=True)
    print(f"\nAll {len(kills)} kills were survived.")
    print(f"{sum(kill.acknowledged for kill in kills)} decisions were acknowledged just before a kill, and kept.\n")
    for (kind, stage), count in sorted(Counter((kill.kind, kill.stage) for kill in kills).items()):
        print(f"{count:>3}  {kind}: {stage}")


if __name__ == "__main__":
    main()
