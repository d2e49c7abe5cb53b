import random
import re

import pytest

from mega_brain_dagster import brief
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.documents.markdown import read_quotes
from tests.support import build


def headings(result):
    return re.findall(r"^## (.*)", result["answer"], re.M)


def table(result):
    rows = [line for line in result["answer"].splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in rows]


def test_a_briefing_cites_each_quote_under_its_voice_and_leaves_the_host_out(invented):
    result = brief("pricing")
    assert result["status"] == "answered" and result["answer"].startswith("# pricing\n")
    assert sorted(headings(result)) == ["Ana Prado", "Rui Matos"]
    written = [(block.text, block.citation) for block in read_quotes(result["answer"])]
    assert written == [(quote["text"], quote["citation"]) for quote in result["quotes"]]
    for section in result["answer"].split("\n## ")[1:]:
        assert set(re.findall(r"^> — ([^,]+),", section, re.M)) == {section.partition("\n")[0]}


def test_a_topic_outside_the_taxonomy_is_briefed_from_a_page(invented):
    result = brief("laptops")
    assert headings(result) == ["Benefits"]
    assert "every three years" in result["quotes"][0]["text"]


def test_speakers_stand_side_by_side_in_the_order_given(invented):
    head, _, first, *_ = table(brief("pricing", speaker=["rui", "Ana Prado"]))
    assert head == ["Rui Matos", "Ana Prado"]
    assert "Keep your pricing simple" in first[0] and "Raise your prices" in first[1]


def test_a_speaker_who_says_nothing_on_it_keeps_a_column(invented):
    result = brief("churn", speaker=["Ana Prado", "Rui Matos"])
    _, _, (silent, spoken) = table(result)
    assert silent and "“" not in silent and "cut churn" in spoken
    assert {quote["speaker"] for quote in result["quotes"]} == {"Rui Matos"}


def test_a_briefing_keeps_to_a_page_and_hears_every_voice_and_keeps_text_as_text(home):
    advice = "you should charge customers more because value grows when buyers pay early and churn falls"

    def turns(name, count):
        return "".join(
            f"{name} (00:{n:02}:00):\nRaise your pricing | <b>slowly</b>, because "
            + " ".join(random.Random(f"{name}{n}").choices(advice.split(), k=50))
            + ".\n\n"
            for n in range(count)
        )

    build(home, {"a.txt": turns("Ana Prado", 30), "b.txt": turns("Rui Matos", 2)})
    result = brief("pricing")
    assert 5 <= len(result["quotes"]) <= 9
    assert sum(len(quote["text"].split()) for quote in result["quotes"]) <= 700
    assert sorted(headings(result)) == ["Ana Prado", "Rui Matos"]
    compared = brief("pricing", speaker=["Ana Prado", "Rui Matos"])
    assert {len(row) for row in table(compared)} == {2}
    assert not re.search(r"(?<!\\)<b>", result["answer"] + compared["answer"])


def test_a_topic_that_nobody_speaks_of_is_no_evidence(invented):
    for result in (brief("walruses"), brief("walruses", speaker=["Ana Prado", "Rui Matos"])):
        assert (result["status"], result["quotes"], table(result)) == ("no_evidence", [], [])


def test_bad_requests_are_refused_and_no_home_is_made(home):
    for topic in (" ?", None):
        with pytest.raises(UsageError, match="topic is"):
            brief(topic)
    with pytest.raises(UsageError, match="at most 6 speakers"):
        brief("pricing", speaker=list("abcdefg"))
    assert "mega-brain run" in brief("pricing")["answer"]
    assert not home.root.exists()
