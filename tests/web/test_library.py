"""Browsing the library: outlines, sources, people by topic, and a long review."""

import json
import re
import shutil
import sys
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from mega_brain_dagster.answers.outline import UnknownSourceError, outline
from mega_brain_dagster.answers.replies import Answer
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.runs import writing
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.search.search import search
from mega_brain_dagster.web.site import Site
from tests.support import cli, cli_json, configure, put
from tests.web.conftest import serving
from tests.web.looking import link, press
from tests.web.test_serving import fetch

ON_PRICE = [
    "You should raise your prices once a year, because pricing follows the value that {} buyers get from you.",
    "Never give a discount without getting something back, because a discount teaches {} buyers to wait for a price.",
    "The key to pricing is to ask twenty {} customers what price would feel too expensive, and to stay below it.",
    "Three pricing tiers are enough for {} buyers, because the middle price is the one that most of them choose.",
    "The biggest mistake in pricing is to copy the price of a {} rival, because their costs are not the same as yours.",
    "Publish your pricing even for {} deals, because a hidden price sends half of the buyers to someone else.",
]
ON_HIRING = [
    f"When you hire, you should interview each candidate about {thing}, because hiring on a hunch fails too often."
    for thing in ("old jobs", "a failure", "their boss", "a hard week", "side projects", "money", "travel", "books")
]
FILTERS = ("speaker", "folder", "since", "until")
SURNAMES = ["Abernathy", "Bellweather", "Castellanos", "Drummond", "Featherstone", "Gallagher", "Hollingsworth"]
SURNAMES += ["Ingledew", "Kowalczyk", "Lindqvist", "Montgomery", "Nakashima"]


def talk(name, guest, answers, facts=""):
    turns = (
        f"Noor Halvorsen (00:{n:02}:00):\nWhat is lesson {n} of {name}?\n\n{guest} (00:{n:02}:20):\n{said}\n"
        for n, said in enumerate(answers, 1)
    )
    return f"---\nid: {name}\ntitle: Lessons from {name}\n{facts}---\n" + "\n".join(turns)


FILES = {
    "show/bakery.md": talk("bakery", "Ingrid Vasko", [said.format("bread") for said in ON_PRICE], "date: 2024-01-09\n"),
    "show/studio.md": talk("studio", "Tomas Brandvold", [*ON_HIRING, ON_PRICE[0].format("film")], "date: 2025-02-03\n"),
    "show/garage.md": talk(
        "garage", "Pia Okonkwo", [s.format("motor").replace("because", "since") for s in ON_PRICE[:5]]
    ),
    "ladder.md": "---\nid: ladder\n---\nNoor Halvorsen (00:01:00):\nHow to win a fleet?\n\nPia Okonkwo (00:01:10):\n"
    "I call it the Lantern Method. The Lantern Method is a way to win a fleet one visit at a time. First you repair "
    "one van for free, because the owner needs to see the work. Then you ask for the next three vans, and\n\n"
    "Noor Halvorsen (00:01:40):\nRight.\n\nPia Okonkwo (00:01:42):\nThe mechanic writes the diary of visits, because "
    "only the person who did the work knows what the owner asked for.\n",
    "manual.md": "---\nid: manual\n---\n# Shop manual\n\nRead this first.\n\n## Mornings\n\n### Keys\n\n"
    "Let the plumber in.\n\n### Till\n\nOur SDR, or sales development representative, counts the float."
    "\n\n## Evenings\n\nSweep the floor, and send the count to Ingrid Vasko.\n",
    "notes/heads.txt": "\n\n".join(f"Our head of sales sets quota number {n}." for n in range(6)),
    "notes/leads.txt": "\n\n".join(f"We hired a head of sales, not a VP of sales, in 201{n}." for n in range(6)),
    "lecture.txt": "\n\n".join(
        f"Case {n} shows how the {thing} was built in {n * 7} days, and why that {thing} held up so well for {n} years "
        f"once crew {n * 3} had learned it."
        for part, thing in enumerate(("aqueduct", "lighthouse"))
        for n in range(part * 100, part * 100 + 30)
    ),
    "private/board.md": talk("board", "Odile Ferrand", ["We will close the Zanzibar office before the end of spring."]),
    **{
        f"notes/{n}-{given}.txt": f"{given} {surname} (00:00:05):\nThe van {n} of {given} leaves at {n + 1} o'clock.\n"
        for n, surname in enumerate(SURNAMES)
        for given in ("Robert", "Bob")
    },
    **{f"notes/more/{n}.txt": f"Shelf {n} holds {n * 3} jars of jam from farm {n * 5}." for n in range(20)},
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("library"))
    put(home, FILES)
    refresh(home)
    return home


@pytest.fixture(scope="module")
def address(library):
    with serving(library) as served:
        yield served.address


@pytest.fixture
def copy(library, home):
    shutil.copytree(library.root, home.root)
    return home


def test_a_talk_is_outlined_by_its_questions_and_a_handbook_by_its_headings(library):
    sections = outline(library, "bakery").sections
    assert [(s.title, s.place, s.citation, s.last, s.speaker) for s in sections] == [
        (f"What is lesson {n} of bakery?", f"{n}:00", f"bakery:{2 * n - 1}", f"bakery:{2 * n}", "Ingrid Vasko")
        for n in range(1, 7)
    ]
    assert [(s.level, s.title) for s in outline(library, "manual").sections] == [
        *[(0, "Read this first."), (0, "Mornings"), (1, "Keys"), (1, "Till"), (0, "Evenings")]
    ]


def test_a_long_text_without_either_is_divided_and_covered_whole(library):
    found = outline(library, "lecture")
    assert [(s.kind, s.title[:4]) for s in found.sections] == [("opening", "Case")] * 2
    assert sum(section.words for section in found.sections) == found.words
    assert "aqueduct" in found.sections[0].terms and "lighthouse" in found.sections[1].terms


@pytest.mark.parametrize("name", ["[studio:4]", "show\\studio.md", "data/inbox/show/studio.md", "STUDIO lessons"])
def test_a_source_is_found_as_people_name_it(library, name):
    assert outline(library, name).source_id == "studio"


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("lessons", "fits 3 sources"),
        ("Lessons from bakary", "bakery: Lessons"),
        ("board:1", "Private"),
        ("?", "its id"),
    ],
)
def test_a_name_that_fits_no_source_or_several_gets_the_choices_and_none_that_is_private(library, name, told):
    with pytest.raises(UnknownSourceError, match=told) as raised:
        outline(library, name)
    assert "from board" not in str(raised.value)


def test_the_command_prints_the_outline_without_what_was_excluded_or_deleted(copy):
    assert "2:00  What is lesson 2 of bakery? [bakery:3]" in cli("outline", "bakery").stdout
    assert cli_json("outline", "board", "--private")["speakers"] == ["Odile Ferrand", "Noor Halvorsen"]
    with open_registry(copy) as registry:
        record(copy, corrections.exclude(registry, "bakery:3"))
    assert "lesson 2" not in repr(outline(copy, "bakery"))
    (copy.inbox / "manual.md").unlink()
    with pytest.raises(UnknownSourceError):
        outline(copy, "manual")


def titles(address, path):
    return re.findall(r'<li><div><a href="/sources/[^"]*">([^<]*)', fetch(address, path).text)


def test_sources_are_paged_the_latest_first_and_filtered(address):
    first, second = titles(address, "/sources"), titles(address, "/sources?skip=40")
    assert first[:2] == ["Lessons from studio", "Lessons from bakery"]
    assert (len(first), len({*first, *second})) == (40, len(FILES) - 1)
    assert titles(address, "/sources?topic=pricing")[::2] == ["Lessons from bakery", "Lessons from studio"]
    assert titles(address, "/sources?speaker=Pia+Okonkwo") == titles(address, "/sources?q=OKONKWO") != []
    assert "Clear the filters" in fetch(address, "/sources?q=vasko&folder=notes").text


def test_a_line_of_the_outline_opens_the_text_there(page, address):
    page.goto(f"{address}/sources/studio")
    link(page, "What is lesson 7").click()
    expect(page.locator(".turn:target")).to_contain_text("What is lesson 7")
    expect(page.locator(".contents [aria-current]")).to_contain_text("What is lesson 7")


def test_people_on_a_topic_go_by_how_much_they_say_on_it(page, address, library):
    for start in (f"{address}/people", f"{library.report.as_uri()}#people"):
        page.goto(start)
        page.get_by_label("Topic", exact=True).select_option("Pricing")
        page.reload()
        expect(page.locator(".rows li:visible a")).to_have_text(["Ingrid Vasko", "Pia Okonkwo", "Tomas Brandvold"])


def test_a_person_has_one_count_of_sources(address):
    listed = fetch(address, "/people").text.partition("Ingrid Vasko")[2].partition("</li>")[0]
    shown = fetch(address, "/people/Ingrid%20Vasko").text
    assert "speaks in 1 source" in listed and set(re.findall(r"(\d+) sources?\b", shown)) == {"1"}


def test_a_page_gives_only_the_other_names_that_the_sources_use(address):
    pages = (fetch(address, path).text for path in ("/roles/SDR", "/roles/PLUMBER", "/topics/pricing"))
    shown = [[name.lower() for name in re.findall(r'class="names">(.*?)<', text)] for text in pages]
    assert shown == [["sales development representative"], [], []]


def test_each_title_of_a_job_leads_to_its_one_page(address):
    assert fetch(address, "/roles/vp%20of%20sales").headers["Location"] == "/roles/HEAD-OF-SALES"
    assert 'href="/roles/HEAD-OF-SALES"' in fetch(address, "/search?q=What+does+a+VP+of+sales+do%3F").text


def test_a_framework_is_listed_with_who_explains_it_and_found_from_its_source_and_a_question(address):
    assert "Explained by Pia Okonkwo" in fetch(address, "/frameworks").text
    for path in ("/", "/frameworks", "/sources/ladder", "/search?q=what+is+the+lantern+method"):
        [target] = set(re.findall(r'href="(/frameworks/[^"]*)', fetch(address, path).text))
    shown = fetch(address, target).text
    assert "one visit at a time" in shown and "agents install" not in shown


def test_an_answer_marks_its_passage_and_says_what_was_searched_for_and_what_was_filtered_out(page, address):
    page.goto(f"{address}/search?q=Should+I+give+a+disocunt%3F")
    expect(page.locator(".searched")).to_have_text("Searched for Should I give a discount?")
    page.goto(f"{address}/search?q=who+writes+the+diary+of+visits&since=2031")
    expect(page.locator("h1")).to_have_text("Nothing within these filters")
    link(page, "Ask without the filters").click()
    expect(page.locator(".thought").first).to_contain_text("I call it the Lantern Method")
    expect(page.locator(".passage").first).to_have_text(re.compile("^The mechanic writes the diary"))


def test_a_doubtful_answer_looks_doubtful(library):
    site = Site(library, private=False)
    pages, [hit] = site.pages(site.published()), search(library, "discount bread", k=1)[0]
    found = {"warning": None, "named": (), "passages": (), "mark": str, "written": None, "can_write": False}
    form = {
        "name": "search",
        "q": "x",
        "query": "",
        "filters": dict.fromkeys(FILTERS, ""),
        "speakers": (),
        "folders": (),
    }
    for verdict in ("sure", "doubtful"):
        answer = Answer("", "knowledge", hits=(replace(hit, verdict=verdict),))
        shown = pages.render("asking.html", **form, fault=None, found=found | {"answer": answer})
        assert ("may not answer" in shown, "best doubtful" in shown) == (verdict == "doubtful",) * 2


def test_the_model_writes_an_answer_only_on_a_click_and_reads_private_text_only_if_ticked(copy, serve):
    said = "Ask <b>first</b>: “Never give a discount without getting something back” [bakery:4]."
    script = f"import sys; open('prompt', 'wb').write(sys.stdin.buffer.read()); print({said!a})"
    configure(copy, "settings.yaml", json.dumps({"delegate": [sys.executable, "-c", script]}))
    address, path = serve(copy, private=True).address, "/search?q=a+discount+for+the+office+in+spring%3F"
    assert "Have your model write" in fetch(address, path).text
    assert fetch(address, path, {}, Origin="http://brain.example").status == 403
    assert not (copy.root / "prompt").exists()
    shown = fetch(address, path, {}).text
    assert "Ask &lt;b&gt;first" in shown and '[<a href="/sources/bakery?at=4#cited">1</a>]' in shown
    assert "Zanzibar" not in (copy.root / "prompt").read_text("utf-8")
    fetch(address, path, {"private": "on"})
    assert "Zanzibar" in (copy.root / "prompt").read_text("utf-8")


def test_the_review_is_filtered_and_keeps_its_place(copy, serve, page):
    address = serve(copy).address
    page.goto(f"{address}/review")
    page.get_by_label("Filter by name").fill("bob")
    press(page, "Apply")
    following = page.locator(".pair").nth(7).locator("h3").all_text_contents()
    with writing(copy):
        page.locator(".pair").nth(6).get_by_role("button", name="Different").click()
        expect(page.locator(".pair:target h3")).to_have_text(following)
        expect(page.locator(".pair:target")).to_be_in_viewport()
        expect(page.get_by_label("Filter by name")).to_have_value("bob")
        page.goto(f"{address}/review?q=nakashima&type=person")
        expect(page.locator(".pair")).to_have_count(1)
