import pytest

from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.quotes import chunk_quotes, link_at
from tests.support import build


def test_a_cue_gives_its_speaker_its_exact_words_and_a_timed_link(home):
    cue = "WEBVTT\n\n00:12:34.900 --> 00:12:38.000\nAna: our closer takes the final call\n"
    build(home, {"talk.vtt": cue, "talk.info.json": '{"webpage_url": "https://youtu.be/abc_DEF-123"}'})
    with open_registry(home) as registry:
        (quote,) = chunk_quotes(registry, registry.column("SELECT chunk_id FROM chunks")).values()
    assert (quote.speaker, quote.text, quote.place) == ("Ana", "our closer takes the final call", "12:34")
    assert quote.url == "https://www.youtube.com/watch?v=abc_DEF-123&t=754s"


@pytest.mark.parametrize("url", ["https://example.org/talk", "https://www.youtube.com/@show", "http://[", None])
def test_other_links_stay_as_they_are(url):
    assert link_at(url, 5) == url
