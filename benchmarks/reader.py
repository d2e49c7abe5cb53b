"""The CPU time of the reader's pages, and of the report, on a built home: `python -m benchmarks.reader HOME`."""

import statistics
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import uvicorn

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.report import render_report
from mega_brain_dagster.web.app import build_app
from mega_brain_dagster.web.server import address_of, listen
from mega_brain_dagster.web.site import Site

_TIMES = 5
_QUESTION = quote("When should I hire my first sales rep?")


def measure(name: str, work: Callable[[], object], times: int = _TIMES) -> None:
    """The median, after a first time that loads what it needs."""
    work()
    taken = []
    for _ in range(times):
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    print(f"{statistics.median(taken) * 1000:6.0f} ms  {name}")


def main() -> None:
    site, listener = Site(Home.locate(sys.argv[1]), private=False), listen(None)
    address, opener = address_of(listener), build_opener(ProxyHandler({}))
    server = uvicorn.Server(uvicorn.Config(build_app(site), log_level="warning"))
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    pages = site.pages(site.published())
    assert pages.contents, "Run the home first."
    longest = max(pages.contents.sources.values(), key=lambda source: source["chunk_count"])
    paths = ["/", "/roles", "/people", "/topics", "/sources", "/review", pages.links.source(longest["source_id"], at=1)]
    paths += [pages.links.subject(*pages.contents.ready(kind)[0].subject.key) for kind in ("role", "person", "theme")]
    for path in (*paths, f"/search?q={_QUESTION}", "/brief?q=pricing"):
        measure(path, lambda path=path: opener.open(address + path).read())
    with site.registry() as registry:
        measure("writing report.html", partial(render_report, registry, site.home), 3)


if __name__ == "__main__":
    main()
