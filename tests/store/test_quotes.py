import pytest

from mega_brain_dagster.store.quotes import link_at, quotes_about, ranked_quotes
from mega_brain_dagster.store.registry import open_registry
from tests.support import build


def test_a_cue_gives_its_speaker_its_exact_words_and_a_timed_link(home):
    cue = "WEBVTT\n\n00:12:34.900 --> 00:12:38.000\nAna: our closer takes the final call\n"
    build(home, {"talk.vtt": cue, "talk.info.json": '{"webpage_url": "https://youtu.be/abc_DEF-123"}'})
    with open_registry(home) as registry:
        (quote,) = quotes_about(registry, "role", "CLOSER")
    assert (quote.speaker, quote.text, quote.place) == ("Ana", "our closer takes the final call", "12:34")
    assert quote.url == "https://www.youtube.com/watch?v=abc_DEF-123&t=754s"


def test_quotes_are_spread_over_speakers_and_free_of_repeats(home):
    duties = ["the demo and its follow-up", "every renewal in spring", "pricing talks with large buyers"]
    lines = [f"Marta Quintela: Our closer is responsible for {duty}." for duty in (*duties, duties[0])]
    build(
        home, {"a.txt": "\n\n".join(lines), "b.txt": "Devon Ashgrove: Our closer is responsible for signing contracts."}
    )
    with open_registry(home) as registry:
        assert len({quote.speaker for quote in quotes_about(registry, "role", "CLOSER", limit=2)}) == 2
        assert len(quotes_about(registry, "role", "CLOSER", limit=9)) == 4


def test_weak_quotes_are_shown_only_for_want_of_better(home):
    notes = [
        "Our closer is responsible for the demo.",
        "Our closer owns every renewal.",
        "We met the new closer on Monday.",
    ]
    build(home, {f"{number}.txt": note for number, note in enumerate(notes)})
    with open_registry(home) as registry:
        assert set(ranked_quotes(registry, "role", ["CLOSER"], limit=1)["CLOSER"]) == {"owns"}
        assert set(ranked_quotes(registry, "role", ["CLOSER"], limit=2)["CLOSER"]) == {"owns", "general"}


@pytest.mark.parametrize("url", ["https://example.org/talk", "https://www.youtube.com/@show", "http://[", None])
def test_other_links_stay_as_they_are(url):
    assert link_at(url, 5) == url
