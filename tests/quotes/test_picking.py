from dataclasses import replace

from mega_brain_dagster.quotes.picking import PINNED, pick
from mega_brain_dagster.store.quotes import Quote


def said(text, score, speaker="Marta"):
    return replace(Quote(text, speaker, "a.txt", "a", 1, None, None, None, "a:1", "a"), score=score, facet="owns")


def test_quotes_are_spread_over_speakers_and_free_of_repeats():
    duties = ["the demo and its follow-up", "every renewal in spring", "pricing talks with large buyers"]
    quotes = [said(f"Our closer is responsible for {duty}.", 0.9) for duty in (*duties, duties[0])]
    quotes.append(said("Our closer is responsible for signing contracts.", 0.9, "Devon"))
    assert {quote.speaker for quote in pick(quotes, limit=2)} == {"Marta", "Devon"}
    assert len(pick(quotes, limit=9)) == 4


def test_weak_quotes_are_shown_only_for_want_of_better():
    sound, weak = [said(f"Sound {number}.", 0.95) for number in range(20)], said("Weak.", 0.01, "Devon")
    assert pick([*sound, weak], limit=30) == sound
    assert pick([sound[0], weak], limit=30) == [sound[0], weak]


def test_a_pin_comes_first_and_the_room_is_kept():
    quotes = [said("A pinned one.", PINNED), said("One that is far too long.", 0.99), said("Short one.", 0.9)]
    assert pick(quotes, limit=9, room=5, size=lambda quote: len(quote.text.split())) == [quotes[0], quotes[2]]
