import shutil
import threading
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import pytest
import uvicorn
from playwright.sync_api import sync_playwright

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.setup import SAMPLE
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.web.app import build_app
from mega_brain_dagster.web.server import address_of, listen
from mega_brain_dagster.web.site import Site
from tests.documents.conftest import ODD_FILES
from tests.support import free_port, put

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))
# Invented. One video's link is sound, and the other's duration does not fit its transcript.
VIDEO = "---\nid: {id}\ntitle: {title}\nurl: https://www.youtube.com/watch?v={id}-video\nduration: {seconds}\n---\n"
FILES = {
    "videos/kiosk.md": VIDEO.format(id="KIOSK", title="Running a kiosk", seconds=200)
    + "Ines Varela (00:00:05):\nHow do you stock a kiosk?\n\n"
    "Tomas Brandt (00:01:30):\nYou should stock umbrellas by the door, because people buy them when it rains.\n\n"
    "Ines Varela (00:02:10):\nThat makes sense to me.\n\nTomas Brandt (00:02:20):\nIt took me years to learn.\n",
    "videos/stall.md": VIDEO.format(id="STALL", title="Running a stall", seconds=60)
    + "Ines Varela (00:00:05):\nWhat sells at a stall?\n\n"
    "Tomas Brandt (00:41:30):\nPut the lemons at the front, because their colour draws a crowd to the stall.\n\n"
    "Ines Varela (00:42:10):\nI will try that.\n\nTomas Brandt (00:42:20):\nTell me how it goes.\n",
    "long.txt": "\n\n".join(f"Ledger entry {n} records {n * 7} crates from quay {n * 3}." for n in range(1, 61)),
    "picture.txt": PICTURE,
    "private/plans.md": "---\nid: HUSH\ntitle: Zanzibar plans\n---\n"
    "We will open the Zanzibar office in spring, and Odile Ferrand is going to lead it.\n",
}


class Served(NamedTuple):
    address: str
    site: Site


@contextmanager
def serving(home, *, private=False):
    """The real app on a loopback port."""
    site, listener = Site(home, private=private), listen(free_port())
    site.resume()
    server = uvicorn.Server(uvicorn.Config(build_app(site), log_level="warning", lifespan="off", ws="none"))
    thread = threading.Thread(target=server.run, args=([listener],))
    address = address_of(listener)
    thread.start()
    try:
        yield Served(address, site)
    finally:
        server.should_exit = True
        thread.join()
        site.finish()


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The sample, with odd, broken and private files. Shared, so not to be changed."""
    home = Home(tmp_path_factory.mktemp("reader"))
    put(home, {f"talks/{path.name}": path.read_bytes() for path in SAMPLE.iterdir()} | ODD_FILES | FILES)
    refresh(home)
    return home


@pytest.fixture(scope="module")
def reader(built):
    with serving(built) as served:
        yield served.address


@pytest.fixture
def brain(built, home):
    """A copy of that home, as the default one."""
    shutil.copytree(built.root, home.root)
    return home


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda home, **options: stack.enter_context(serving(home, **options))


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """Any script error, dialog, breach of the content policy or outside request fails the test."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.set_default_timeout(120_000)
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda log: log.type == "error" and "status of 4" not in log.text and faults.append(log.text))
    page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []
