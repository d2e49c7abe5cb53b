import shutil

import pytest

from mega_brain_dagster.documents.report import write_report
from mega_brain_dagster.foundation.records import GENERATED_MARK
from tests.support import build

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("there is no chromium on PATH to open the report in")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def open_report(browser):
    """Opens a home's report offline. Any error, dialog or request for another file fails the test."""
    page, faults = browser.new_page(offline=True, viewport={"width": 1360, "height": 860}), []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: "report.html" in request.url or faults.append(request.url))

    def open_report(home):
        write_report(home)
        page.goto(home.report.as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []


def test_the_report_is_rewritten_only_when_it_changes(brain):
    assert write_report(brain)
    assert not write_report(brain)
    assert GENERATED_MARK in brain.report.read_text("utf-8")[:4096]


def test_charts_search_and_the_way_from_a_role_to_its_quotes(brain, open_report):
    page = open_report(brain)
    reader = page.locator("#reader")
    for chart, label in {"thresholds": "Closer", "by-source": "Pricing", "by-person": "Marta Quintela"}.items():
        assert label in page.locator(f"#{chart} svg text").all_text_contents()
    assert "Sales Manager" in page.locator("#reporting .node-label").all_text_contents()

    page.click("#browse >> text=Closer")
    assert "a 10% commission" in reader.inner_text()
    assert reader.get_by_text("Open the document").get_attribute("href") == "agents/closer.md"

    page.locator("#thresholds").scroll_into_view_if_needed()
    point = page.locator("#thresholds .scatterlayer .trace").last.locator(".point").first.bounding_box()
    page.mouse.move(point["x"] + 4, point["y"] + 4)
    page.wait_for_selector("#thresholds .hovertext")
    page.mouse.click(point["x"] + 4, point["y"] + 4)
    reader.locator("h2", has_text="SDR").wait_for()

    page.fill("#search", "OBJECOES closer")
    assert "objeções" in reader.locator("mark").all_text_contents()
    page.fill("#search", "(zebra[")
    assert "Nothing in this report matches" in reader.inner_text()

    page.fill("#search", "copywriter")
    reader.locator(".chips a").first.click()
    assert "the <script> tag" in reader.inner_text()
    assert "odd <b>" in page.locator("#by-source svg text").all_text_contents()
    assert page.locator("img, a[href^=javascript]").count() == 0


def test_an_inbox_with_nothing_to_read_gives_a_hint_and_the_reason(home, open_report, write):
    build(home, {"picture.txt": b"\x89PNG\0\0"})
    assert "Add sources to the inbox" in write(home)["dossiers/index.md"].content
    page = open_report(home)
    assert "Add sources to the inbox" in page.inner_text("#reader")
    assert "picture.txt" in page.inner_text("#warnings")
