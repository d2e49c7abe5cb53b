"""What people do in the reader, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from mega_brain_dagster.pipeline import refresh, why_outdated
from mega_brain_dagster.registry.journal import in_force, read_journal
from tests.support import CLOSER_FILES, put, query
from tests.web.looking import faults_of, link, press


def test_from_a_question_to_its_source_and_back_by_keyboard_alone(page, reader):
    page.goto(reader)
    page.keyboard.press("/")
    page.keyboard.type("When should I hire a closer?")
    page.keyboard.press("Enter")
    first = page.locator(".hit.best").first
    expect(first).to_contain_text("more than ten demos a week")
    assert {"hire", "closer"} <= {word.lower() for word in first.locator("mark").all_text_contents()}

    for _ in range(16):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent") == "Read in context":
            break
    page.keyboard.press("Enter")
    expect(page.locator("#cited")).to_contain_text("more than ten demos a week")
    expect(page.locator("#cited .who")).to_have_text("Marta Quintela 3:46")
    expect(page.locator("#cited")).to_be_in_viewport()
    expect(page.locator(".transcript")).to_contain_text("Devon Ashgrove")

    page.go_back()
    page.reload()
    expect(page.get_by_label("Your question")).to_have_value("When should I hire a closer?")
    expect(first).to_contain_text("more than ten demos a week")


def test_filters_a_briefing_and_no_evidence(page, reader):
    page.goto(f"{reader}/search?q=pricing")
    page.get_by_text("Filter by speaker").click()
    page.get_by_label("Speaker").fill("Marta Quintella Junior Smith")
    press(page, "Apply")
    expect(page.locator("main")).to_contain_text("No source has a speaker called")
    page.get_by_label("Speaker").fill("marta")
    press(page, "Apply")
    page.locator(".hit").first.wait_for()
    assert set(page.locator(".hit .credit b").all_text_contents()) == {"Marta Quintela"}

    link(page, "Briefing").click()
    expect(page.locator(".briefing h2")).to_have_text(["Marta Quintela"])
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy as Markdown")
    expect(page.locator("[data-copy]")).to_have_text("Copied")
    with page.expect_download() as saved:
        link(page, "Download").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert (saved.value.suggested_filename, saved.value.path().read_text("utf-8")) == ("pricing.md", f"{copied}\n")
    assert re.search(r"^> — Marta Quintela, .* · `SAMPLE-01:\d+`$", copied, re.M)
    link(page, "Read in context").click()
    expect(page.locator("#cited")).to_contain_text("Marta Quintela")

    page.goto(f"{reader}/search?q=What+is+the+closer%27s+pension+in+Reykjavik%3F")
    expect(page.locator("h1")).to_have_text("Your sources do not answer this")
    expect(page.locator("h2")).to_have_text("The nearest passages")
    assert page.locator(".hit").count() > page.locator(".hit.best").count() == 0


def test_documents_link_to_each_other_and_give_the_command_that_installs_them(page, reader, built):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(reader)
    page.locator(".cards").get_by_role("link", name="Closer").click()
    expect(page.locator(".standing")).to_contain_text("Agent ready")
    expect(page.locator("blockquote", has_text="a 10% commission").first).to_be_visible()
    press(page, "Copy")
    expect(page.locator(".command button")).to_have_text("Copied")
    assert (
        page.evaluate("navigator.clipboard.readText()")
        == f"mega-brain agents install . --role Closer --home {built.root}"
    )

    page.locator("article").get_by_role("link", name="Sales process", exact=True).click()
    expect(page.locator("h1")).to_have_text("Sales process")
    link(page, "Roles").click()
    page.get_by_role("link", name="Sales Manager").click()
    expect(page.locator(".standing")).to_contain_text("No agent yet")
    expect(page.locator(".standing")).to_contain_text("It needs")


def test_review_pin_exclude_and_undo(page, brain, serve):
    address = serve(brain).address
    page.goto(address)
    link(page, "pair of names to review").click()
    kept, merged = page.locator(".sides h3").all_text_contents()
    assert page.locator(".sides blockquote").count() == 2
    press(page, "Different")
    expect(page.locator("main")).to_contain_text("Nothing to review.")
    press(page, "Undo")
    expect(page.locator("[data-busy]")).to_have_count(0)
    page.reload()
    press(page, f"Same, as {kept}")
    expect(page.locator(".toast")).to_contain_text(f"Merge {merged} into {kept}")

    page.goto(f"{address}/sources/KIOSK?at=2#cited")
    page.get_by_text("Pin or exclude this passage").click()
    page.get_by_label("Where to pin it").select_option(label="Closer")
    press(page, "Pin")
    expect(page.locator(".toast")).to_contain_text("The passage is pinned.")

    page.goto(f"{address}/roles/CLOSER")
    page.locator("blockquote", has_text="more than ten demos a week").get_by_role("link", name="Read in").click()
    page.get_by_text("Pin or exclude this passage").click()
    press(page, "Exclude")
    expect(page.locator("#cited")).not_to_contain_text("ten demos")
    page.goto(f"{address}/decisions")
    excluded, pinned, _ = page.locator(".rows li").all_inner_texts()
    assert re.match(r"Excluded.*\w+ \w+.*Marta Quintela, ", excluded, re.S)
    assert re.match(r"Pinned to Closer.*stock umbrellas.*Tomas Brandt, ", pinned, re.S)
    expect(page.locator("[data-busy]")).to_have_count(0)
    page.goto(f"{address}/roles/CLOSER")
    expect(page.locator("blockquote:has(.badge)")).to_contain_text(["umbrellas"])
    page.goto(f"{address}/sources/KIOSK?near=1")
    expect(page.locator(".turn:has(.badge)")).to_contain_text(["umbrellas"])
    agent = (brain.agents / "closer.md").read_text()
    assert "umbrellas" in agent and "more than ten demos a week" not in agent
    assert query(brain, "SELECT canonical FROM aliases WHERE alias = ?", [merged]) == [(kept,)]
    assert [entry.kind for entry in in_force(read_journal(brain))] == ["merge", "pin", "exclude"]
    assert why_outdated(brain) is None


def test_an_empty_home_says_what_to_do_and_then_shows_each_new_run(page, home, serve):
    address = serve(home).address
    page.goto(address)
    expect(page.locator("main")).to_contain_text(f"mega-brain run --home {home.root}")
    assert not home.root.exists()

    put(home, {"one.txt": CLOSER_FILES["one.txt"]})
    refresh(home)
    put(home, CLOSER_FILES)
    page.reload()
    expect(page.locator("main")).to_contain_text("No agent is ready yet")
    expect(page.locator("#due")).to_contain_text("Something has changed since the last run.")
    refresh(home)
    page.reload()
    expect(page.locator(".cards")).to_contain_text("1 role agent")
    expect(page.locator(".changes li")).to_have_text(["Files added: 1 two", "New role agents: 1 Closer"])


@pytest.mark.parametrize(
    "paths",
    [
        ["/", "/roles", "/roles/COPYWRITER", "/topics/pricing", "/sources", "/review", "/people"],
        ["/search?q=copywriter+script&since=1990", "/search?q=copywriter", "/sources/SAMPLE-01?at=2", "/no/such/page"],
    ],
    ids=["browsing", "asking"],
)
def test_pages_are_accessible_and_fit_a_phone(page, reader, paths):
    faults = []
    for path in paths:
        page.goto(reader + path)
        faults += faults_of(page)
        assert page.locator("img, main script, a[href^=javascript]").count() == 0
    assert faults == []


def test_real_transcripts_and_handbooks(page, home, serve, shared_data):
    corpus = shared_data / "corpus"
    files = [
        *sorted(corpus.glob("en/changelog/founderstalk/*"))[-3:],
        *sorted(corpus.glob("en/sourcegraph-handbook/sales/**/*.md"))[:15],
    ]
    put(home, {path.relative_to(corpus).as_posix(): path.read_bytes() for path in files})
    refresh(home)
    page.goto(serve(home).address)
    page.locator(".hero .chips a").last.click()
    said = page.locator(".hit :is(.passage, .said:not(.thought))").first.text_content()
    link(page, "Read in context").click()
    expect(page.locator("#cited")).to_contain_text(said)
    link(page, "Sources").click()
    page.get_by_label("Title, speaker or file").fill("FOUNDERS talk")
    press(page, "Apply")
    expect(page.locator(".rows li:visible")).to_have_count(3)
    link(page, "People").click()
    page.locator(".rows a").first.click()
    page.locator("blockquote").first.wait_for()
    name = page.locator("h1").text_content()
    assert faults_of(page) == []
    link(page, "Read in context").click()
    expect(page.locator("#cited .who")).to_contain_text(name)
