from pathlib import Path

import pytest
import yaml

from mega_brain_dagster import MegaBrainError, audit_layers, execute_task
from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.documents.dna import write_dna
from mega_brain_dagster.pipeline import refresh
from tests.support import build, put, query

SAID = {
    "L1": "I believe that pricing should follow the value, because a discount teaches the buyer to wait. When you "
    "charge for the result, your best customers pay more and they are happy to do it.",
    "L2": "I call it the Lantern Method. The Lantern Method is a way to sell in which you show the price on the first "
    "call, because buyers who cannot pay then leave early and you save weeks.",
    "L3": "As a rule of thumb, never give a discount above 10% on your pricing: that is our #1 rule.",
    "L4": "The first step in pricing is to list every discount that you gave last year.",
    "L5": "The biggest mistake in pricing is to offer a discount before the buyer asks for one.",
}
TALK = "".join(
    f"Rui Prado (00:0{n}:00):\nGo on.\n\nNadia Quill (00:0{n}:10):\n{s}\n\n" for n, s in enumerate(SAID.values())
)
SECRET = "Nadia Quill (00:01:00):\nOur biggest mistake in pricing was the discount that we hid from the board.\n"


@pytest.fixture(autouse=True)
def built(home):
    build(home, {"talk.txt": TALK, "private/board.txt": SECRET})


def test_five_layers_of_cited_shared_quotes(home):
    result = execute_task("TSK-020", {"person": "nadia quill"})
    assert result["outputs"]["layer_counts"] == dict.fromkeys(SAID, 1)
    text = Path(result["outputs"]["dna_config"]).read_text("utf-8")
    assert GENERATED_MARK in text.splitlines()[0]
    assert "board" not in text
    for key, layer in yaml.safe_load(text)["layers"].items():
        [quote] = layer["quotes"]
        assert quote["text"] in SAID[key]
        assert query(home, "SELECT text FROM chunk_text WHERE chunk_id = ?", [quote["citation"]]) == [(SAID[key],)]


def test_no_evidence_writes_no_file(home):
    with pytest.raises(MegaBrainError, match="No evidence: Rui Prado"):
        write_dna(home, "Rui Prado", most=5)
    assert not list(home.root.rglob("DNA-CONFIG.yaml"))


def test_a_file_that_was_edited_is_kept(home):
    path = write_dna(home, "Nadia Quill", most=5).path
    first = path.read_text("utf-8")
    assert write_dna(home, "Nadia Quill", most=5).kept_edits is None
    path.write_text(first + "mine: true\n", "utf-8")
    assert write_dna(home, "Nadia Quill", most=5).kept_edits.read_text("utf-8").endswith("mine: true\n")
    assert path.read_text("utf-8") == first


@pytest.mark.parametrize("place", ["private/talk.txt", "../talk.txt"])
def test_the_file_goes_when_its_source_turns_private_or_is_erased(home, place):
    path = write_dna(home, "Nadia Quill", most=5).path
    path.write_text(path.read_text("utf-8") + "mine: true\n", "utf-8")
    (home.inbox / "talk.txt").rename(home.inbox / place)
    refresh(home)
    assert not path.parent.exists() and audit_layers()["status"] == "success"
    assert [kept.read_text("utf-8").endswith("mine: true\n") for kept in home.logs.glob("edits/*.yaml")] == [True]


def test_a_run_takes_out_a_quote_that_left_its_source(home):
    path = write_dna(home, "Nadia Quill", most=5).path
    put(home, {"talk.txt": TALK.replace(SAID["L5"], "Yes.")})
    refresh(home)
    assert SAID["L5"] not in path.read_text("utf-8") and SAID["L4"] in path.read_text("utf-8")
