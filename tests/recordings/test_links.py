"""`add`, against a server on loopback."""

import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.exchange.links import _captions, add_link
from tests.recordings.sounds import encoded, tune
from tests.support import build, cli, query

CAPTIONS = "WEBVTT\n\n00:01.000 --> 00:04.000\nHire a closer once you have ten demos a week.\n"
PAGE = '<html><title>{0}</title><video src="/1.wav"><track kind="captions" srclang="en" src="/{0}.vtt"></video></html>'
HOSTILE = "../../%(id)s/.. & Pricing"


def feed(*episodes):
    item = '<item><title>{}</title><guid>g{day}</guid><pubDate>{day} Mar 2025</pubDate><enclosure url="{}"/></item>'
    items = (item.format(title.replace("&", "&amp;"), url, day=day) for day, (title, url) in enumerate(episodes, 11))
    return f"<rss><channel><title>Show</title>{''.join(items)}</channel></rss>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    folder, asked = tmp_path_factory.mktemp("site"), []
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        for number in (1, 2):
            (folder / f"{number}.wav").write_bytes(encoded(tune(220 * number)))
        tag = '<p:transcript xmlns:p="https://podcastindex.org/namespace/1.0" url="{}" type="{}" language="{}"/>'.format
        offered = (("/x.mp3", "text/html", "en"), ("de.vtt", "text/vtt", "de"), ("talk.vtt", "text/vtt", "en-GB"))
        captioned = feed(("Gone", f"{url}/1.wav"), ("Told", f"{url}/2.wav"))
        captioned = captioned.replace("Told</title>", "Told</title>" + "".join(tag(*each) for each in offered))
        pages = {
            "captioned.xml": captioned.replace("Gone</title>", "Gone</title>" + tag("gone.srt", "application/srt", "")),
            "de.vtt": CAPTIONS.replace("Hire", "Nimm"),
            "feed.xml": feed(("Old", f"{url}/1.wav"), (HOSTILE, f"{url}/2.wav"), ("Closers", f"{url}/talk.html")),
            "bad.xml": feed(("Local", (folder / "1.wav").as_uri()), ("Gone", f"{url}/9.wav"), ("Text", f"{url}/x.mp3")),
            **{"talk.html": PAGE.format("talk"), "talk.vtt": CAPTIONS, "lost.html": PAGE.format("lost")},
            **{"empty.xml": feed(), "x.mp3": "Please log in."},
        }
        for name, text in pages.items():
            (folder / name).write_text(text)
        Thread(target=server.serve_forever, daemon=True).start()
        yield SimpleNamespace(url=url, asked=asked)
        server.shutdown()


def add(home, url, latest=1, *, private=False, dry_run=False):
    return list(add_link(home, url, latest=latest, private=private, dry_run=dry_run))


def test_the_latest_of_a_feed_are_saved_once_with_title_date_and_link(home, site):
    added = add(home, f"{site.url}/feed.xml", 2)
    assert [(each.title, each.outcome) for each in added] == [("Closers", "captions"), (HOSTILE, "audio")]
    assert {file.parent for file in home.root.rglob("*") if file.is_file()} == {home.inbox / "links"}
    [about] = (json.loads(file.read_text()) for file in home.inbox.glob("links/*pricing*.info.json"))
    assert (about["upload_date"], about["webpage_url"]) == ("20250312", f"{site.url}/2.wav")
    build(home)
    described = query(home, "SELECT title, date, url FROM sources WHERE status = 'indexed'")
    assert described == [("Closers", "2025-03-13", f"{site.url}/talk.html")]

    (home.inbox / "links").rename(home.inbox / "moved")
    site.asked.clear()
    assert [each.outcome for each in add(home, f"{site.url}/feed.xml", 3)] == ["present", "present", "audio"]
    assert "/2.wav" not in site.asked


def test_the_command_saves_privately_and_takes_the_audio_where_captions_are_gone(home, site):
    assert add(home, f"{site.url}/talk.html", dry_run=True)[0].outcome == "captions"
    assert not home.root.exists()
    printed = cli("add", f"{site.url}/lost.html".replace("//", "//ana:secret@"), "--private").stdout
    assert "Saved the audio" in printed
    [about] = home.inbox.glob("private/links/*.info.json")
    assert "secret" not in about.read_text()


def test_a_feeds_own_transcript_is_taken_as_its_captions(home, site):
    told, gone = add(home, f"{site.url}/captioned.xml", 2)
    assert (home.inbox / told.path).read_text() == CAPTIONS
    assert gone.outcome == "audio" and "/gone.srt" in site.asked


def test_an_episode_that_fails_stops_no_other_and_leaves_nothing(home, site):
    text, gone, local = add(home, f"{site.url}/bad.xml", 3)
    assert "no audio or video" in text.reason
    assert "404" in gone.reason
    assert "not http or https" in local.reason
    assert not any(home.inbox.iterdir())
    with pytest.raises(MegaBrainError, match="lists no episodes"):
        add(home, f"{site.url}/empty.xml")


@pytest.mark.parametrize("url", ["file:///talk.mp3", "talk.mp3", "ytsearch:sales", "http://"])
def test_only_a_web_address_is_taken(home, url):
    with pytest.raises(UsageError, match="http or https"):
        add(home, url)


def test_captions_in_the_spoken_language_come_first_and_no_machine_translation_is_taken():
    def tracks(*tags):
        return {tag: [{"ext": "vtt", "url": tag}] for tag in tags}

    info = {"language": "pt-BR", "subtitles": tracks("de", "en-US"), "automatic_captions": tracks("en", "pt-orig")}
    assert [track["url"] for track in _captions(info)] == ["pt-orig", "en-US"]
