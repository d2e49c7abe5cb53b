"""Text is found again after an edit, and is never taken for the same when its words differ."""

from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.registry.alignment import counterparts

PAY = "A closer earns a base salary of $48,000 and a tenth of each deal."
CALLS = "Each rep reviews two recorded calls with a manager every week."
LUNCH = "Lunch is served on the terrace when the weather allows it."


def test_chunks_are_followed_through_moves_edits_and_removals():
    new = ["Welcome.", CALLS, PAY.replace("48", "55"), "Parking is free."]
    assert counterparts([PAY, LUNCH, CALLS], new) == [(2, "revised"), None, (1, "same")]


def test_other_edges_are_told_from_other_words():
    assert counterparts([PAY, "Yes.", CALLS], [f"{PAY} Yes. {CALLS}"]) == [(0, "recut")] * 3
    assert counterparts([f"{PAY} {CALLS}"], [PAY, CALLS]) == [(0, "recut")]
    assert counterparts(["Discounts are allowed."], ["No discounts are allowed."]) == [(0, "revised")]
    assert counterparts([PAY], [PAY.replace("$", "€")]) == [(0, "revised")]


def test_a_short_reply_stays_with_its_own_question():
    assert counterparts([PAY, "Yes.", CALLS, "Yes."], [PAY, "No.", CALLS, "Yes."])[1::2] == [None, (3, "same")]


@given(*[st.lists(st.lists(st.sampled_from("abcd"), max_size=6).map(" ".join), max_size=6)] * 2)
def test_what_is_called_unchanged_is_there(old, new):
    for text, found in zip(old, counterparts(old, new), strict=True):
        if found and found.kind == "same":
            assert new[found.position] == text
