"""Insights in the reader and in the report, in a real browser."""

from playwright.sync_api import expect

from tests.documents.conftest import distilled, podcast  # noqa: F401
from tests.documents.distilled import MARKUP
from tests.web.looking import faults_of, link


def test_a_source_opens_on_its_outline_with_its_insights_and_an_answer_has_its_claim(page, serve, distilled):  # noqa: F811
    address = serve(distilled).address
    page.goto(address)
    expect(page.locator(".halves")).to_contain_text("Fair Price")
    expect(page.locator(".changes")).to_contain_text("adds 3, confirms 1, contradicts 1")
    page.goto(f"{address}/sources")
    page.get_by_role("link", name="1", exact=True).click()
    expect(page.locator(".claim", has_text="biggest")).to_have_text(f"{MARKUP} model-written")
    expect(page.locator(".method > li")).to_contain_text(["Ask customers.", "Stay below."])
    expect(page.locator("main")).to_contain_text("A model has read all of it.")
    assert faults_of(page) == []
    page.locator(".inset", has_text="$55").get_by_role("link", name="Read in context").click()
    expect(page.locator("#cited")).to_contain_text("from $40 to $55")
    link(page, "Outline").click()
    link(page, "Full text").click()
    expect(page.locator(".transcript")).to_contain_text("Three pricing tiers")

    for name in ("search", "brief"):
        page.goto(f"{address}/{name}?q=pricing research for a new product")
        expect(page.locator(".claim").first).to_contain_text("Find the price of a new product by research.")
        expect(page.locator("ol > li")).to_contain_text(["Ask customers.", "Stay below."])


def test_the_report_finds_a_claim_and_a_figure(page, distilled):  # noqa: F811
    page.goto(f"{distilled.report.as_uri()}#search?q=seat rival")
    expect(page.locator("[data-quotes] .claim + blockquote")).to_contain_text("copying a competitor's price")
    expect(page.locator("[data-quotes] .figures tbody tr")).to_contain_text(["cost 2% of deals"])
    link(page, "Pricing").click()
    expect(page.locator("h3").first).to_have_text("How firm is a price?")
    assert faults_of(page) == []
