from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.documents.fingerprint import Fingerprint
from mega_brain_dagster.documents.inventory import Stamp
from mega_brain_dagster.documents.markdown import read_quotes
from mega_brain_dagster.documents.notes import Draft, hand_edits_alone, take_apart, with_hand_edits

STAMP, RETIRED = Stamp("p1", "L2", "role", "CLOSER"), Stamp("p1", "L2", retired=True)


def draft(*quotes, description="About closers."):
    blocks = [f"> **Why?**\n>\n> Said {quote}.\n>\n> — Ana · `{quote}:1`" for quote in quotes]
    body = "\n\n".join(["# Closer", f"There are {len(quotes)} quotes.", "## Pay", *blocks, "## More", "- ask\n- show"])
    return Draft(STAMP, {"name": "closer", "description": description, "tools": "Read"}, body)


OLD, NEW = draft("alpha", "beta"), draft("gamma", "beta", "delta", description="New words.")
FILE = with_hand_edits(OLD)


def edited(old, new):
    assert old in FILE
    return with_hand_edits(NEW, FILE.replace(old, new, 1))


def front(text):
    assert text.startswith("---\n")
    return yaml.safe_load(take_apart(text)[0])


def test_an_untouched_file_becomes_the_new_one():
    assert with_hand_edits(NEW, FILE) == with_hand_edits(NEW)
    assert hand_edits_alone(FILE, RETIRED, "Retired.") is None


def test_a_paragraph_keeps_its_place():
    assert "## Pay\n\nMine,\n  on two lines.\n\n> **Why?**" in edited("## Pay\n", "## Pay\n\nMine,\n  on two lines.\n")
    assert "- ask\n- mine\n- show" in edited("- ask\n", "- ask\n- mine\n")


def test_a_paragraph_outlives_the_quote_above_it_and_splits_no_other():
    text = edited("`alpha:1`\n", "`alpha:1`\n\nMine.\n")
    assert "alpha" not in text
    assert take_apart(text)[1].replace("Mine.\n\n", "") == NEW.body != take_apart(text)[1]


def test_an_edited_line_stands_in_for_ours():
    assert take_apart(edited("## Pay", "## Money"))[1] == NEW.body.replace("## Pay", "## Money")


def test_a_deleted_quote_stays_deleted():
    text = edited("> **Why?**\n>\n> Said beta.\n>\n> — Ana · `beta:1`\n\n", "")
    assert "beta" not in with_hand_edits(draft("beta", "omega"), text)
    assert take_apart(text)[1] == draft("gamma", "delta").body.replace("2 quotes", "3 quotes")


@pytest.mark.parametrize("line", ["> Said alpha. (Doubtful)", "> (Doubtful) Said alpha.", "(Doubtful) > Said alpha."])
def test_words_added_to_a_withdrawn_line_stay_without_it(line):
    text = edited("> Said alpha.", line)
    assert "(Doubtful)" in text
    assert "alpha" not in text


def test_a_reworded_quote_stays_with_its_citation_alone():
    text = edited("Said alpha.", "Wrote alpha.")
    assert [quote[1:] for quote in read_quotes(text) if "alpha" in quote.text] == [("Wrote alpha.", "alpha:1")]
    assert "Ana · `alpha:1`" not in text
    assert with_hand_edits(draft(), text).count("`alpha:1`") == 1


def test_a_copied_quote_goes_with_its_source():
    text = edited("- show\n", "- show\n\nMy favourite:\n\n> Said alpha.\n")
    assert "My favourite:" in text
    assert "alpha" not in text


def test_front_matter_is_merged_by_key():
    assert front(edited("tools: Read\n", "model: opus\n")) == dict(NEW.front) | {"model": "opus"}
    assert front(edited('"About closers."', ">-\n  Mine,\n  folded."))["description"] == "Mine, folded."
    assert "name: closer # mine" in edited("name: closer", "name: closer # mine")


def test_front_matter_that_an_editor_spelled_anew_is_still_ours():
    assert edited('"About closers."', "About closers.") == with_hand_edits(NEW)


def test_text_above_the_front_matter_moves_below_it():
    text = with_hand_edits(NEW, "Mine.\n\n---\n\n" + FILE)
    assert front(text) == NEW.front
    assert take_apart(text)[1] == f"Mine.\n\n---\n\n{NEW.body}"


def test_text_after_the_fingerprint_stays_last():
    dossier = with_hand_edits(replace(OLD, front={"title": "Closer"}))
    assert dossier.endswith("-->\n")
    text = with_hand_edits(replace(NEW, front={"title": "Closer"}), dossier.rstrip() + "Mine.")
    assert take_apart(text)[1] == f"{NEW.body}\n\nMine."


def test_an_agent_is_given_no_bookkeeping():
    assert FILE.split("---\n")[2].strip() == OLD.body
    assert yaml.safe_load(FILE.split("---\n")[1]).keys() == {*OLD.front, "metadata"}


def test_edits_survive_in_a_file_with_its_comments_in_the_body():
    """Release 1.0.0 wrote agent files so."""
    keys, body = take_apart(FILE)
    old = f"---\n{keys}\nmodel: opus\n---\n{STAMP}\n\n{body}\n\n{Fingerprint.find(FILE)}\n"
    text = with_hand_edits(NEW, old.replace("## Pay\n", "## Pay\n\nMine.\n") + "Last.\n")
    assert front(text) == dict(NEW.front) | {"model": "opus"}
    assert text.split("---\n")[2].strip() == NEW.body.replace("## Pay\n", "## Pay\n\nMine.\n") + "\n\nLast."


@pytest.mark.parametrize("own", ["metadata:\n  owner: Ana", "metadata: {owner: Ana}"])
def test_a_persons_own_metadata_stays(own):
    typed = FILE.replace("metadata:", own) if "\n" in own else f"---\n{own}\n---\nMine.\n"
    text = with_hand_edits(NEW, with_hand_edits(OLD, typed))
    assert yaml.safe_load(text.split("---\n")[1])["metadata"]["owner"] == "Ana"
    assert "alpha" not in text


def test_front_matter_that_a_tool_wrote_anew_is_still_ours():
    _, keys, body = FILE.split("---\n")
    rewritten = f"---\n{yaml.safe_dump(yaml.safe_load(keys), width=40)}---\n{body}"
    assert with_hand_edits(NEW, rewritten) == with_hand_edits(NEW)


def test_the_mark_stays_near_the_top():
    text = edited("tools: Read\n", f"tools: Read\nnote: {'long ' * 1000}\n")
    assert GENERATED_MARK in text[:4096]
    assert with_hand_edits(NEW, text) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_another_encoding_and_line_ending(encoding):
    saved = with_hand_edits(draft("alpha", "日本")).replace("## Pay\n", "## Pay\n\nComissão.\n").replace("\n", "\r\n")
    text = with_hand_edits(draft("日本"), decode(saved.encode(encoding, "replace")))
    assert take_apart(text)[1] == draft("日本").body.replace("## Pay\n", "## Pay\n\nComissão.\n")


def test_a_file_of_the_user_is_kept_whole():
    own = "# Closer\n\nMy own prompt.\n\n## Pay\n\nTen percent."
    text = with_hand_edits(NEW, with_hand_edits(OLD, f"---\nname: mine\n---\n{own}\n"))
    assert front(text)["name"] == "mine"
    assert own in text
    assert own in hand_edits_alone(text, RETIRED, "Retired.")


def test_without_a_fingerprint_nothing_is_lost_or_doubled():
    text = with_hand_edits(OLD, FILE.replace(f" {Fingerprint.find(FILE)}", "") + "\nMine.\n")
    assert take_apart(text)[1] == f"{OLD.body}\n\nMine."


def test_a_retired_file_is_no_subagent_and_its_edits_come_back():
    mine = FILE.replace("name: closer", "name: mine").replace("## Pay\n", "## Pay\n\nMine.\n")
    retired = hand_edits_alone(mine, RETIRED, "Retired.")
    assert retired.startswith("<!--")
    assert "closer" not in retired.lower()
    back = with_hand_edits(NEW, retired)
    assert front(back) == dict(NEW.front) | {"name": "mine"}
    assert take_apart(back)[1] == f"{NEW.body}\n\nMine."


quote_lists = st.lists(st.sampled_from(["alpha", "beta", "gamma", "delta", "omega"]), unique=True)
edits = st.lists(st.tuples(st.integers(0, 60), st.sampled_from(["{}", "\n{}\n", "> {}", "- {}"])), max_size=4)


@given(st.lists(st.tuples(edits, quote_lists), min_size=1, max_size=4))
def test_any_history_keeps_each_edit_once_and_only_the_latest_quotes(history):
    text, mine = FILE, []
    for additions, quotes in history:
        lines = text.split("\n")
        for place, shape in additions:
            mine.append(f"Mine {len(mine)}.")
            lines.insert(lines.index("---", 1) + 1 + place, shape.format(mine[-1]))
        text = with_hand_edits(draft(*quotes), "\n".join(lines))
        assert [text.count(words) for words in mine] == [1] * len(mine)
        ours = [line for line in take_apart(text)[1].split("\n") if line.strip("> ") and "Mine" not in line]
        assert ours == [line for line in draft(*quotes).body.split("\n") if line.strip("> ")]
        assert with_hand_edits(draft(*quotes), text) == text
    left = hand_edits_alone(text, RETIRED, "Retired.") or ""
    assert all(words in left for words in mine)
    assert "Said" not in left
