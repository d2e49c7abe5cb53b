"""Time the commands, Python functions, MCP tools and reader pages on built homes.

    python -m benchmarks.interfaces HOME [HOME ...] [--only commands functions tools pages]

It prints a column of seconds for each home. A command is a whole process, and those that change something run with
`--dry-run`. All else is timed on its second call, in a process that is warm.
"""

import argparse
import asyncio
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import uvicorn
from mcp import Client

import mega_brain_dagster as brain
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.documents.pages import SECTIONS
from mega_brain_dagster.mcp_server import build_server
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.web.app import build_app
from mega_brain_dagster.web.server import address_of, listen
from mega_brain_dagster.web.site import Site

QUESTION = "When should I hire my first sales rep?"
TEXT = "Ana Lima, our closer, owns the pricing page."
READING = """
    --help; status; sources; roles; people; themes; concepts; triggers; role {role}; experts {theme}; why {role};
    show {citation}; outline {source}; ask {question}; brief {theme}; recall {question}; verify {draft}; changes; gaps;
    log; review list; proposals list; cells list; cells show agent_writer; cells outcomes; task list; task show TSK-020;
    sql 'SELECT count(*) FROM chunks'; detect --text {text}; normalize person 'Ana Lima'; preview {file};
    themes suggest; whatif --set established.min_weighted_score=5; check; distill --next
"""
CHANGING = """
    init; run; export {folder}; agents install {folder}; rename {role} keeper; ignore {role};
    exclude {citation}; pin {citation} --to {role}; checkpoint now; remember {text}; proposals run;
    task sweep; cells tune
"""
Timed = Iterator[tuple[str, float]]


def seconds(work: Callable[[], object], *, warm: bool = True) -> float:
    if warm:
        work()
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def examples(home: Home) -> dict[str, str]:
    """The best-known role and theme of a home, and a quote on that role with its source."""
    with open_registry(home) as registry:
        best = "SELECT canonical FROM quotes WHERE entity_type = ? AND is_good GROUP BY 1 ORDER BY count(*) DESC, 1"
        role, theme = (registry.value(best, [kind]) for kind in ("role", "theme"))
        sql = "FROM quotes JOIN sources USING (source_id) WHERE canonical = ? ORDER BY score DESC, chunk_id LIMIT 1"
        [row] = registry.rows(sql, [role])
    found = {"role": role, "theme": theme, "citation": row["chunk_id"], "source": row["source_id"]}
    found |= {"file": str(home.inbox / row["path"]), "cited": f"“{row['text']}” [{row['chunk_id']}]"}
    return found | {"question": QUESTION, "text": TEXT}


def commands(home: Home, given: dict[str, str]) -> Timed:
    with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile(suffix=".md") as draft:
        Path(draft.name).write_text(given["cited"], "utf-8")
        values = {name: shlex.quote(value) for name, value in (given | {"folder": folder, "draft": draft.name}).items()}
        for line in (*READING.split(";"), *(f"{line.rstrip()} --dry-run" for line in CHANGING.split(";"))):
            command = [sys.executable, "-m", "mega_brain_dagster", *shlex.split(line.format_map(values))]
            started = time.perf_counter()
            code = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode
            yield line.strip() + (f" (exit code {code})" if code else ""), time.perf_counter() - started


def functions(home: Home, given: dict[str, str]) -> Timed:
    calls = {
        **{name: [QUESTION] for name in ("ask", "recall", "understand")},
        **{name: [TEXT, "new"] for name in ("detect_roles_in_text", "detect_people_in_text", "analyze_themes")},
        **{name: [] for name in ("load_registry", "check_agent_triggers", "check_dossier_triggers")},
        **{name: [] for name in ("validate_integrity", "audit_layers")},
        "brief": [given["theme"]],
        "verify": [given["cited"]],
        "normalize_entity": ["Ana Lima", "person"],
        "normalize_entities_batch": [["Ana Lima", "Rui Dias"], "person"],
    }
    for name, arguments in calls.items():
        yield f"{name}()", seconds(partial(getattr(brain, name), *arguments))


def tools(home: Home, given: dict[str, str]) -> Timed:
    calls = {
        "recall": {"query": QUESTION},
        "ask": {"question": QUESTION},
        "brief": {"topic": given["theme"]},
        "show": {"citation": given["citation"]},
        "outline": {"source": given["source"]},
        "entity": {"name": given["role"], "entity_type": "role"},
        "library": {},
        "verify": {"text": given["cited"]},
        "distill_next": {},
    }

    async def call_each() -> dict[str, float]:
        taken = {}
        async with Client(build_server()) as client:
            for name in (*calls, *calls):
                started = time.perf_counter()
                result = await client.call_tool(name, calls[name])
                assert not result.is_error, result.content
                taken[f"MCP {name}"] = time.perf_counter() - started
        return taken

    yield from asyncio.run(call_each()).items()


def pages(home: Home, given: dict[str, str]) -> Timed:
    site, listener = Site(home, private=False), listen(None)
    address, opener = address_of(listener), build_opener(ProxyHandler({}))
    server = uvicorn.Server(uvicorn.Config(build_app(site), log_level="warning"))
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()

    def fetch(path: str) -> None:
        opener.open(address + path).read()

    yield "The first page after a run", seconds(partial(fetch, "/"), warm=False)
    shown = site.pages(site.published())
    lists = ("", *SECTIONS.values(), "sources", "review", "decisions")
    paths = {f"/{name}": f"/{name}" for name in lists}
    paths["/sources/ID"] = shown.links.source(given["source"])
    paths["/sources?topic="] = f"/sources?topic={quote(given['theme'])}"
    for kind, section in SECTIONS.items():
        paths |= {f"/{section}/NAME": shown.links.subject(*page.subject.key) for page in shown.contents.ready(kind)[:1]}
    paths |= {"/search": f"/search?q={quote(QUESTION)}", "/brief": f"/brief?q={quote(given['theme'])}"}
    for name, path in paths.items():
        yield name, seconds(partial(fetch, path))
    server.should_exit = True


def main() -> None:
    parts = {part.__name__: part for part in (commands, functions, tools, pages)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("homes", nargs="+", metavar="HOME")
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    options = parser.parse_args()
    taken: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for path in options.homes:
        os.environ[HOME_VARIABLE] = path
        given = examples(home := Home.locate())
        for part in options.only:
            for name, spent in parts[part](home, given):
                taken[name][path] = spent
    for name, row in taken.items():
        print(*(f"{row[path]:7.2f}" if path in row else " " * 7 for path in options.homes), "", name)


if __name__ == "__main__":
    main()
