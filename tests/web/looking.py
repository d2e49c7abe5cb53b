"""What the tests of the reader and of the report look at on a page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=120_000)


def faults_of(page):
    """What axe finds, light and wide and then dark and narrow, and whether the page scrolls sideways."""
    faults = []
    for scheme, width, options in (("light", 1280, {}), ("dark", 375, {"runOnly": ["color-contrast", "target-size"]})):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        if not page.evaluate("!!window.axe"):
            page.evaluate(Axe().axe_script)
        found = page.evaluate("async (o) => (await axe.run({...o, resultTypes: ['violations']})).violations", options)
        faults += [(page.url, scheme, fault["id"], fault["nodes"][0]["html"][:150]) for fault in found]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((page.url, width, "too wide"))
    return faults


def link(page, name):
    return page.get_by_role("link", name=name).first


def press(page, name):
    page.get_by_role("button", name=name).first.click()
