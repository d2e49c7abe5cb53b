"""Playing a quote's recording in the reader."""

import io
import wave

import pytest
from playwright.sync_api import expect

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.decisions import record
from mega_brain_dagster.pipeline import refresh
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.sources.recordings import Heard, hash_recording, save_transcript
from tests.support import configure, put, query
from tests.web.conftest import serving
from tests.web.looking import link
from tests.web.test_serving import fetch

SAID = "You should raise your prices once a year, because pricing follows the value that your buyers get."
CAPTIONS = "WEBVTT\n\n00:00:02.000 --> 00:00:05.000\nThe {} keeps its spare keys under the {} flower pot.\n"


def silence(seconds):
    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000 * seconds))
    return data.getvalue()


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("heard"))
    put(
        home, {"talk.wav": silence(300), "private/plan.wav": silence(9), "shop.wav": silence(8), "mill.wav": silence(7)}
    )
    put(home, {"shop.vtt": CAPTIONS.format("shop", "blue"), "mill.vtt": CAPTIONS.format("mill", "second")})
    put(home, {"shop.md": "We went round the shop on Monday.", "memo.md": "We talked about plans for an hour."})
    put(home, {"memo.wav": silence(6), "private/call.wav": silence(6), "private/call.md": "Zanzibar will close."})
    configure(home, "layers.yaml", "private: [private/, mill.wav]")
    for path, said in (("talk.wav", SAID), ("private/plan.wav", "We will close the Zanzibar office in the spring.")):
        save_transcript(home, path, hash_recording(home.inbox / path), [Heard(61.5, 65, said)])
    refresh(home)
    with serving(home) as served:
        yield home, served.address, dict(query(home, "SELECT path, source_id FROM sources"))


def test_a_quote_plays_its_recording_from_its_time(heard, page):
    _, address, ids = heard
    assert f'href="/recordings/{ids["talk.wav"]}#t=61"' in fetch(address, "/brief?q=raise+prices").text
    page.goto(f"{address}/search?q=raise+prices")
    expect(page.locator(".hit .credit").first).to_contain_text("machine-transcribed")
    link(page, "Play from 1:01").click()
    expect(page.locator("audio")).to_have_js_property("paused", False)
    assert page.locator("audio").evaluate("player => player.currentTime") >= 61


def test_only_a_shared_recording_is_served_by_its_source_and_in_ranges(heard):
    home, address, ids = heard
    part = fetch(address, f"/recordings/{ids['shop.vtt']}", Range="bytes=8-11")
    assert (part.status, part.text) == (206, "WAVE")
    for name in (ids["private/plan.wav"], ids["mill.vtt"], ids["memo.md"], "talk.wav", "../inbox/talk.wav"):
        assert fetch(address, f"/recordings/{name}").status == 404
    assert "Play from" not in fetch(address, f"/sources/{ids['mill.vtt']}").text
    with open_registry(home) as registry:
        record(home, corrections.exclude(registry, f"{ids['shop.vtt']}:1"))
    for path in ("shop.vtt", "shop.md"):
        assert "holds an excluded passage" in fetch(address, f"/recordings/{ids[path]}").text
