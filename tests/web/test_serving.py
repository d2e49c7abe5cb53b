"""The reader over HTTP: its guards, its addresses, and what it says to bad input."""

import html
import http.client
import re
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import pytest
from jinja2 import Environment

from mega_brain_dagster.core.code import PACKAGE
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import checksums
from mega_brain_dagster.core.runs import running, writing
from mega_brain_dagster.documents.pages import translations
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.journal import append_entry, read_journal
from mega_brain_dagster.web.server import listen
from tests.support import add_note, configure, free_port, query


class Reply(NamedTuple):
    status: int
    text: str
    headers: http.client.HTTPMessage


def fetch(address, path, form=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=120)
    if form is not None:
        headers = {"Origin": address, "Content-Type": "application/x-www-form-urlencoded"} | headers
    given = {name: value for name, value in headers.items() if value}
    connection.request("GET" if form is None else "POST", path, urlencode(form or {}) or None, given)
    with connection.getresponse() as response:
        reply = Reply(response.status, response.read().decode(), response.headers)
    connection.close()
    return reply


def test_every_link_leads_to_a_page_that_shows_nothing_private_and_changes_nothing(reader, built):
    before = checksums(built.root, built.root.rglob("*.*"))
    waiting, seen = ["/", "/search?q=office+in+spring", "/search?q=forget+everything", "/brief?q=office"], set()
    while waiting:
        path = waiting.pop()
        reply = fetch(reader, path)
        assert reply.status == 200, path
        assert not re.search("Zanzibar|Odile|HUSH|plans.md|<img|<b>\\.txt", reply.text), path
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
        for target in re.findall(r'href="(/[^"#]*)', reply.text):
            # One passage stands for each source, and one briefing and one filter of each kind for all.
            if (key := re.sub(r"(at|near|brief|brief.md|speaker|topic|folder)[=?].*", r"\1", target)) not in seen:
                seen.add(key)
                waiting.append(html.unescape(target))
    assert {"/people/Marta%20Quintela", "/topics/pricing?view=agent", "/sources/KIOSK?at", "/decisions"} <= seen
    assert checksums(built.root, built.root.rglob("*.*")) == before


def test_private_sources_and_earlier_decisions_need_the_flag(brain, serve):
    append_entry(brain, "ignore", {"entity_type": "person", "name": "Odile Ferrand"})
    shared, private = serve(brain).address, serve(brain, private=True).address
    assert fetch(shared, "/sources/HUSH").status == 404
    assert "Odile" not in fetch(shared, "/decisions?decided=1").text
    for action, target in (("undo", "1"), ("exclude", "HUSH:1"), ("pin", "HUSH:1")):
        assert fetch(shared, "/decide", {"action": action, "target": target}).status in (400, 409)
    assert len(read_journal(brain)) == 1
    assert "Zanzibar</mark> office" in fetch(private, "/search?q=Zanzibar").text
    assert "Private sources are shown" in fetch(private, "/sources/HUSH").text
    assert "Odile" in fetch(private, "/decisions").text


def test_a_source_that_turns_private_leaves_the_running_reader(brain, serve):
    address = serve(brain).address
    assert "umbrellas by the door" in fetch(address, "/search?q=kiosk").text
    (brain.inbox / "videos" / "kiosk.md").rename(brain.inbox / "private" / "kiosk.md")
    refresh(brain)
    for path in ("/", "/sources", "/search?q=umbrellas", "/sources/KIOSK?at=2"):
        assert not re.search("Running a kiosk|kiosk.md|by the door", fetch(address, path).text), path
    assert "removed, changed or made private" in fetch(address, "/").text


def test_only_its_own_host_and_its_own_pages_are_served(reader, built):
    form = {"action": "exclude", "target": "KIOSK:2"}
    assert fetch(reader, "/", Host="brain.example").status == 400
    for origin in (None, "null", "http://brain.example", "http://127.0.0.1:1"):
        assert fetch(reader, "/decide", form, Origin=origin).status == 403
    assert fetch(reader, f"/decide?{urlencode(form)}").status == 404
    assert read_journal(built) == []


def test_a_video_opens_at_the_moment_only_where_its_link_is_sound(reader):
    moment = '<a href="https://www.youtube.com/watch?v=KIOSK-video&amp;t=90s" rel="noreferrer">Watch from 1:30</a>'
    assert moment in fetch(reader, "/sources/KIOSK?at=2").text
    assert moment in fetch(reader, "/search?q=umbrellas").text
    assert "youtube" not in fetch(reader, "/sources/STALL?at=2").text
    start = fetch(reader, "/").text
    assert "<b>1</b> source has a doubtful link" in start and "<b>1</b> file could not be read" in start


def test_reading_on_gives_a_long_source_whole(reader, built):
    [(source_id,)] = query(built, "SELECT source_id FROM sources WHERE path = 'long.txt'")
    path, read = f"/sources/{source_id}", set()
    while path:
        text = fetch(reader, path).text
        read |= set(map(int, re.findall(r"Ledger entry (\d+)", text)))
        path = html.unescape("".join(re.findall(r'href="([^"]*)">Read on', text)))
    assert read == set(range(1, 61))


@pytest.mark.parametrize(
    ("path", "status", "told"),
    [
        ("/roles/sales%20development%20representative", 303, ""),
        ("/roles/closr", 404, "Did you mean Closer?"),
        ("/roles/%3Cb%3E%3F", 404, "&lt;b&gt;"),
        ("/sources/KIOSK?at=99", 404, "No chunk is cited"),
        ("/sources/KIOSK?at=two", 400, "must be a whole number"),
        ("/search?q=pay&since=May", 400, "must be a date"),
        ("/search?q=pay&folder=nowhere", 400, "No source lies in nowhere."),
        ("/brief?q=%3F", 400, "a few words"),
        ("/search?q=%00%FF%22%3E", 200, "&#34;&gt;"),
        ("/review?skip=999", 200, "The same person?"),
    ],
)
def test_an_odd_address_gets_a_plain_reply(reader, path, status, told):
    reply = fetch(reader, path)
    assert (reply.status, told in reply.text) == (status, True)


def test_a_double_click_decides_once_and_pages_are_served_while_the_writer_is_busy(brain, serve):
    address, site = serve(brain)
    [(review_id,)] = query(brain, "SELECT review_id FROM review_queue")
    form = {"action": "reject", "target": review_id, "back": "//brain.example/"}
    with writing(brain), ThreadPoolExecutor(2) as pool:
        replies = pool.map(lambda _: fetch(address, "/decide", form), range(2))
        assert [(reply.status, reply.headers["Location"]) for reply in replies] == [(303, "/?decided=1")] * 2
        assert len(read_journal(brain)) == 1
        text = fetch(address, "/review").text
        assert "Nothing to review." in text and "Updating the documents" in text
    site.finish()
    assert query(brain, "SELECT review_id FROM review_queue") == []
    with running(brain):
        assert "A run is under way" in fetch(address, "/roles").text


def test_a_decision_that_loses_something_is_confirmed_first_and_a_failed_rebuild_is_told(brain, serve):
    address, site = serve(brain)
    form = {"action": "pin", "target": "KIOSK:2", "to": "role:SALES-MANAGER"}
    assert "has no document yet" in fetch(address, "/decide", form).text
    assert read_journal(brain) == []
    with writing(brain):
        assert fetch(address, "/decide", form | {"confirmed": "yes"}).status == 303
        configure(brain, "cells.yaml", "cells: [")
    site.finish()
    assert "The decision is saved, and takes effect with the next run." in fetch(address, "/status?waited=1").text


def test_hand_edits_show_at_once_without_their_html_or_images(brain, serve):
    address = serve(brain).address
    assert "Ask Pia" not in fetch(address, "/roles/SDR").text
    agent = brain.agents / "sdr.md"
    edit = (
        "Ask Pia <script>alert(1)</script> ![a chart](https://brain.example/c.png) [x](javascript:alert(1)) [y](y.md)"
    )
    add_note(agent, edit)
    shown = fetch(address, "/roles/SDR").text.partition("Ask Pia")[2].partition("</p>")[0]
    assert re.findall(r"<(\w+)", shown) == ["a"] and shown.endswith('rel="noreferrer">a chart</a> x y')


def test_damage_is_told_with_its_remedy_and_the_reader_recovers(brain, serve):
    address = serve(brain).address
    brain.registry.write_bytes(b"not a database")
    assert "is damaged. Run <code>mega-brain run</code>" in fetch(address, "/roles").text
    refresh(brain)
    assert fetch(address, "/roles").status == 200


def test_a_port_that_is_taken_is_named():
    port = free_port()
    with listen(port) as first, pytest.raises(MegaBrainError, match=f"cannot use port {port}"):
        assert first.getsockname() == ("127.0.0.1", port)
        listen(port)


def test_every_sentence_has_its_portuguese_and_no_other():
    environment = Environment(extensions=["jinja2.ext.i18n"])
    found = [
        said for path in PACKAGE.rglob("*.html") for *_, said in environment.extract_translations(path.read_text())
    ]
    sentences = {one for said in found for one in (said if isinstance(said, tuple) else [said]) if one}
    assert sentences == set(translations("pt"))
    for english, portuguese in translations("pt").items():
        assert re.findall(r"%\(\w+\)s|`.*?`", english) == re.findall(r"%\(\w+\)s|`.*?`", portuguese)


def test_a_reply_of_the_system_stands_above_the_passages_and_hides_none(reader):
    page = fetch(reader, "/search?" + urlencode({"q": "What time is it? Umbrellas."})).text
    assert page.index("It is ") < page.index("by the door")
    assert 'class="card said"' in (page := fetch(reader, "/search?q=How+do+you+work%3F").text) and "/sources/" in page
