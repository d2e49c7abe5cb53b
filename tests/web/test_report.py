"""`report.html`, opened offline."""

import re

from playwright.sync_api import expect

from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.documents.report import write_report
from mega_brain_dagster.registry.database import open_registry
from tests.support import add_note, build, configure, undated
from tests.web.conftest import PICTURE
from tests.web.looking import faults_of, link


def test_the_report_is_rewritten_only_when_it_changes_and_holds_nothing_of_this_home(brain):
    assert not write_report(brain)
    text = brain.report.read_text("utf-8")
    assert GENERATED_MARK in text[:4096]
    assert str(brain.root.parent.parent) not in text and "Zanzibar" not in text
    agent = brain.agents / "closer.md"
    add_note(agent, "Ask Pia before any offer.")
    assert write_report(brain)
    assert "Ask Pia before any offer." in brain.report.read_text("utf-8")


def test_documents_search_and_back(page, built):
    page.context.set_offline(True)
    page.goto(f"{built.report.as_uri()}#role%3ASDR")
    expect(page.locator("h1")).to_have_text("SDR")
    page.locator(".contents a").last.click()
    assert page.url.endswith("#role%3ASDR") and page.evaluate("scrollY") > 0
    page.locator("article").get_by_role("link", name="Sales process", exact=True).click()
    expect(page.locator("h1")).to_have_text("Sales process")
    link(page, "Roles").click()
    link(page, "Closer").click()
    expect(page.locator("article")).to_contain_text("a 10% commission")
    faults = faults_of(page)

    page.keyboard.press("/")
    page.keyboard.type("Qual e a COMISSAO do closer?")
    page.keyboard.press("Enter")
    first = page.locator("main blockquote").first
    expect(first.locator("mark", has_text="comissão").first).to_be_visible()
    expect(page.locator(".chips a").first).to_have_text("Closer")
    first.locator("a.open").click()
    expect(page.locator(".title")).to_be_visible()
    page.go_back()
    expect(page.locator("main [name=q]")).to_have_value("Qual e a COMISSAO do closer?")
    faults += faults_of(page)

    page.fill("main [name=q]", "(zebra[")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing in this report matches.")).to_be_visible()
    page.goto(f"{built.report.as_uri()}#role:COPYWRITER")
    expect(page.locator("article")).to_contain_text("the <script> tag")
    assert page.locator("img, main script, a[href^=javascript]").count() == 0

    page.goto(f"{built.report.as_uri()}#no%such")
    expect(page.locator(".cards")).to_contain_text("roles")
    assert faults == []


def test_the_report_holds_only_what_a_recipient_can_use(built):
    text = re.sub(r"<(style|script)>.*?</\1>|<!--.*?-->", "", built.report.read_text("utf-8"), flags=re.S)
    assert not re.findall(r"mega-brain|[Ii]nbox|Review|picture\.txt|It needs|withheld|agents/", text)
    with open_registry(built) as registry:
        assert f'A snapshot of <time class="made">{(day := registry.facts.built_at[:10])}</time>.' in text
    assert day.encode() not in undated(built.report.read_bytes())
    assert 'href="https://www.youtube.com/watch?v=KIOSK-video"' in text


def test_an_inbox_with_nothing_to_read_gives_a_hint_and_the_reason_in_the_language_of_the_home(page, home, serve):
    configure(home, "settings.yaml", "documents: {language: pt}")
    build(home, {"picture.txt": PICTURE})
    write_report(home)
    page.goto(home.report.as_uri())
    expect(page.locator("main")).to_have_text("Ainda não há o que ler")
    page.goto(serve(home).address)
    expect(page.locator("main")).to_contain_text("Ponha fontes na inbox.")
    link(page, "1 arquivo não pôde ser lido").click()
    expect(page.locator(".rows")).to_contain_text("picture.txt")
