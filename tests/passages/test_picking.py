from mega_brain_dagster.registry.picks import PINNED, Repeats, pick
from mega_brain_dagster.registry.quotes import Quote

LONG = "Keep selling the product yourself until ten strangers have paid for it and you can say why each of them did"


def quote(text, score, speaker="Ana", facet="owns"):
    return Quote(text, speaker, "a.txt", "A", None, None, 1, None, "s:1", "s", facet=facet, score=score)


def picked(quotes, **options):
    return [each.text for each in pick(quotes, **options)]


def test_a_repeat_is_left_out_but_a_sentence_that_differs_in_what_matters_is_not():
    repeats = Repeats()
    assert repeats.admit(LONG)
    for same in (LONG.upper(), f"As I said, {LONG}, really.", LONG[:44], LONG.replace("ten", "twelve")):
        assert not repeats.admit(same)
    assert repeats.admit("Our closer earns a commission of 10%.")
    assert repeats.admit("Our closer earns a commission of 12%.")
    assert picked([quote(LONG, 0.9), quote(LONG, 0.9, "Rui"), quote("other", 0.5)], limit=9) == [LONG, "other"]


def test_of_nearly_equal_quotes_another_voice_or_facet_goes_first():
    best, second = quote("one", 0.8), quote("two", 0.8)
    assert picked([best, second, quote("three", 0.799, speaker="Rui")], limit=2) == ["one", "three"]
    assert picked([best, second, quote("three", 0.78, facet="pay")], limit=2) == ["one", "three"]
    assert picked([best, second, quote("three", 0.5, "Rui", "pay")], limit=2) == ["one", "two"]


def test_a_pinned_quote_goes_before_any_spread():
    quotes = [quote("one", PINNED), quote("two", PINNED), quote("three", 0.99, "Rui", "pay")]
    assert picked(quotes, limit=2) == ["one", "two"]


def test_what_does_not_fit_makes_room_for_a_shorter_quote():
    quotes = [quote("a b c", 0.9), quote(LONG, 0.8), quote("d e", 0.7), quote("f", 0.6)]
    assert picked(quotes, limit=9, room=5, size=lambda each: len(each.text.split())) == ["a b c", "d e"]
