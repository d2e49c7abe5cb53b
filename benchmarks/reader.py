"""The CPU time of the reader's pages, and of the report, on a built home: `python -m benchmarks.reader HOME`."""

import statistics
import sys
import threading
import time
from collections.abc import Callable
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import uvicorn

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.pages import SECTIONS
from mega_brain_dagster.documents.report import render_report
from mega_brain_dagster.documents.subjects import Catalogue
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
    start = time.process_time()
    pages = site.pages(site.published())
    print(f"{(time.process_time() - start) * 1000:6.0f} ms  reading the contents, once for each run")
    assert pages.contents, "Run the home first."
    longest = max(pages.contents.sources.values(), key=lambda source: source["chunk_count"])
    paths = ["/", *(f"/{section}" for section in SECTIONS.values()), "/sources", "/review", "/decisions"]
    paths += [pages.links.source(longest["source_id"]), pages.links.source(longest["source_id"], at=1)]
    paths += [pages.links.subject(*page.subject.key) for kind in SECTIONS for page in pages.contents.ready(kind)[:1]]
    paths.append(f"/sources?topic={pages.contents.ready('theme')[0].subject.canonical}")
    for path in (*paths, f"/search?q={_QUESTION}", "/brief?q=pricing"):
        measure(path, lambda path=path: opener.open(address + path).read())
    with site.registry() as registry:
        measure("writing report.html", lambda: render_report(Catalogue(registry), site.home), 1)


if __name__ == "__main__":
    main()
