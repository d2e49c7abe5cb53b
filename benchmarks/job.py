"""Whole commands of this checkout against those of release 1.1.0, in alternating runs on the same inputs."""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from benchmarks import inputs
from tests.support import free_port

CHECKOUT = Path(__file__).resolve().parents[1]
RELEASE = "487e5425133d91d2b7c31085af4fb8ff443187a3"
QUESTIONS = (
    "When should we hire a sales manager?",
    "How does usage based pricing work?",
    "How long is the ramp of an SDR?",
    "What makes a good product manager?",
    "How do you keep customers from churning?",
)
# How many times as fast as the release each measure is to be.
TARGETS = {"cold": 2, "no change": 5, "one new file": 3, "a decision in the reader": 4, "ask": 1 / 1.05}
_CITATION = re.compile(r"s[0-9a-f]{8}:\d+")


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_gigabytes: float
    """Of all its processes together."""
    summary: dict


@dataclass(frozen=True)
class Side:
    """One version of the code, with a home of its own."""

    code: Path
    home: Path

    def start(self, *arguments: str, **options: object) -> psutil.Popen:
        command = [sys.executable, "-P", "-m", "mega_brain_dagster", *arguments, "--home", str(self.home)]
        return psutil.Popen(command, env=os.environ | {"PYTHONPATH": str(self.code)}, **options)

    def run(self, *arguments: str) -> Run:
        with tempfile.TemporaryFile() as output:
            started, peak = time.perf_counter(), 0
            job = self.start(*arguments, "--json", stdout=output, stderr=subprocess.DEVNULL)
            while job.returncode is None:
                with suppress(psutil.Error):
                    peak = max(peak, sum(each.memory_info().rss for each in (job, *job.children(recursive=True))))
                with suppress(psutil.TimeoutExpired):
                    job.wait(0.2)
            seconds = time.perf_counter() - started
            if job.returncode:
                raise subprocess.CalledProcessError(job.returncode, arguments)
            output.seek(0)
            return Run(seconds, peak / 1e9, json.load(output))

    @contextmanager
    def reader(self) -> Iterator[str]:
        port = free_port()
        server, address = self.start("read", "--port", str(port), stderr=subprocess.DEVNULL), f"http://127.0.0.1:{port}"
        try:
            while not _answers(f"{address}/search?q=pricing"):
                time.sleep(0.2)
            yield address
        finally:
            server.terminate()
            server.wait()

    def decide(self, address: str) -> float:
        """Exclude a quote in the reader, and return the seconds until the documents and the report follow."""
        document, report = self.home / "agents" / "product-manager.md", self.home / "report.html"
        citation = _CITATION.findall(document.read_text("utf-8"))[-1]
        written, form = report.stat().st_mtime_ns, {"action": "exclude", "target": citation, "confirmed": "yes"}
        started = time.perf_counter()
        request = Request(f"{address}/decide", urlencode(form).encode(), {"Origin": address})
        build_opener(ProxyHandler({})).open(request).read()
        while report.stat().st_mtime_ns == written:
            time.sleep(0.02)
        seconds = time.perf_counter() - started
        assert not re.search(rf"{citation}\b", document.read_text("utf-8"))
        time.sleep(2)  # For the reader to load the new registry.
        return seconds


def _answers(address: str) -> bool:
    with suppress(OSError):
        return bool(build_opener(ProxyHandler({})).open(address).read())
    return False


def unpack_release(folder: Path) -> Path:
    archive = subprocess.run(
        ["git", "archive", RELEASE, "mega_brain_dagster"], cwd=CHECKOUT, capture_output=True, check=True
    )
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
    # That release needs a later version than this checkout may have.
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", str(folder)]
    subprocess.run([*pip, "tokenizers>=1,<2"], check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", str(folder)], check=True)
    return folder


def measure(sides: Sequence[Side], inbox: Path, episode: Path, rounds: int, *, interactive: bool) -> list[dict]:
    """Return each side's median seconds for each measure, and its peak memory. The sides take turns."""
    taken: list[dict[str, list[float]]] = [defaultdict(list) for _ in sides]
    for turn in range(rounds):
        for side, found in zip(sides, taken, strict=True):
            shutil.rmtree(side.home, ignore_errors=True)
            shutil.copytree(inbox, side.home / "inbox", copy_function=shutil.copyfile)
            time.sleep(2)  # A file younger than this is hashed again by the next run.
            cold = side.run("run")
            found["cold"].append(cold.seconds)
            found["memory"].append(cold.peak_gigabytes)
            found["no change"].append(side.run("run").seconds)
            new = inputs.reworded(episode.read_text("utf-8"), f"new {turn}")
            (side.home / "inbox" / "new.md").write_text(new, "utf-8")
            one_more = side.run("run")
            assert one_more.summary["assets"]["chunks"]["files_extracted"] == 1
            found["one new file"].append(one_more.seconds)
    if interactive:
        for side in sides:
            side.run("ask", "Who sets the price?")  # Fetches the ranking model.
        for question in QUESTIONS:
            for side, found in zip(sides, taken, strict=True):
                found["ask"].append(side.run("ask", question).seconds)
        for side, found in zip(sides, taken, strict=True):
            with side.reader() as address:
                found["a decision in the reader"] += [side.decide(address) for _ in range(rounds)]
    return [{name: statistics.median(values) for name, values in found.items()} for found in taken]


def compare_with_release(scratch: Path, corpus: Path, sizes: Sequence[int], rounds: int = 3) -> None:
    """Print the times of both versions on the corpus and, in one round each, on larger inboxes."""
    sides = [Side(unpack_release(scratch / "release"), scratch / "then"), Side(CHECKOUT, scratch / "now")]
    episode = max(corpus.rglob("*.md"), key=lambda file: file.stat().st_size)
    for megabytes in (0, *sizes):
        inbox = scratch / f"{megabytes}-megabytes" if megabytes else corpus
        if megabytes:
            inputs.write_large_corpus(corpus, inbox, megabytes * 10**6)
        then, now = measure(sides, inbox, episode, 1 if megabytes else rounds, interactive=not megabytes)
        print(f"{inputs.size_of(inbox) / 1e6:.0f} MB")
        for name in (name for name in TARGETS if name in now):
            ratio, target = then[name] / now[name], TARGETS[name]
            verdict = (
                f">= {target:.2f}  {'met' if ratio >= target else 'MISSED'}" if name == "cold" or not megabytes else ""
            )
            times = f"{then[name]:6.2f} s, now {now[name]:6.2f} s"
            print(f"  {name:<26} {times}  {ratio:5.2f} times  {verdict}", flush=True)
        print(f"  {'peak memory':<26} {then['memory']:6.2f} GB, now {now['memory']:.2f} GB")
        before, after = (side["one new file"] / side["cold"] for side in (then, now))
        print(f"  {'one new file, of cold':<26} {before:6.0%}, now {after:.0%}")
