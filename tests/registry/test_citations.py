"""A citation shows the words that it was made for, or says that they have changed."""

import shutil
import tarfile
from pathlib import Path

import duckdb
import pytest

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.curation import corrections
from mega_brain_dagster.curation.explanations import UnknownCitationError, show_citation
from mega_brain_dagster.registry.journal import append_entry
from mega_brain_dagster.sources import pieces
from tests.curation.deciding_support import on_registry
from tests.support import build, cli, query, snapshot

OPEN = "Open the call with a question about their goals, and then listen to the answer."
PRICE = "A closer should never discuont the first offer, because the buyer then doubts the price."
MENDED = PRICE.replace("discuont", "discount")
PAY = "Pay the closer a tenth of each deal, on the day that the money arrives."
OTHER = "The greenhouse needs fresh air whenever the sun has been on it since noon."


def note(*paragraphs, id_=None):
    return (f"---\nid: {id_}\n---\n" if id_ else "") + "\n\n".join(paragraphs)


def citations(home):
    return dict(query(home, "SELECT text, chunk_id FROM chunk_text"))


def shown(home, citation, **options):
    found = show_citation(home, citation, **options)
    return found.quote.text, [quote.text for quote in found.earlier], found.changed or ""


def test_a_mended_typo_kills_no_citation_and_changes_no_table(home, tmp_path):
    build(home, {"a.md": note(OPEN, PRICE, PAY)})
    cited = citations(home)
    build(home, {"a.md": note(OPEN, MENDED, PAY)})
    build(home, {"a.md": note(OTHER, OPEN, MENDED)})
    assert shown(home, cited[OPEN])[:2] == (OPEN, [])
    assert "same" in shown(home, cited[OPEN])[2]
    assert shown(home, cited[PRICE])[:2] == (MENDED, [PRICE])
    assert shown(home, cited[PAY])[0] == PAY
    assert all("has changed" in shown(home, cited[text])[2] for text in (PRICE, PAY))
    assert shown(home, citations(home)[OPEN]) == (OPEN, [], "")
    build(fresh := Home(tmp_path / "fresh"), {"a.md": note(OTHER, OPEN, MENDED)})
    assert snapshot(fresh) == snapshot(home)


def test_turns_inserted_above_are_told_and_an_edit_can_be_taken_back(home):
    build(home, {"a.md": note(OPEN, PAY, id_="T")})
    build(home, {"a.md": note(OPEN, OTHER, PAY, id_="T")})
    assert shown(home, "T:1") == (OPEN, [], "")
    found = show_citation(home, "T:2")
    assert (found.quote.text, [(quote.text, quote.citation) for quote in found.earlier]) == (OTHER, [(PAY, "T:3")])
    printed = cli("show", "T:2", "--around", 0).stdout
    assert "has changed" in printed
    assert PAY[:40] in printed
    build(home, {"a.md": note(OPEN, PAY, id_="T")})
    assert shown(home, "T:3")[:2] == (PAY, [])


def test_a_second_file_with_the_id_takes_no_citation(home):
    build(home, {"b.md": note(OPEN, PAY, id_="T")})
    build(home, {"a.md": note(OTHER, MENDED, id_="T")})
    assert query(home, "FROM sources WHERE source_id = 'T'") == []
    assert shown(home, "T:2")[:2] == (PAY, [])
    second = citations(home)[MENDED]
    (home.inbox / "b.md").unlink()
    build(home)
    assert shown(home, second)[:2] == (MENDED, [])
    text, earlier, changed = shown(home, "T:2")
    assert (text, earlier, "has changed" in changed) == (MENDED, [], True)


def test_a_file_that_is_renamed_and_edited_at_once_is_followed(home):
    build(home, {"a.md": note(OPEN, PRICE, PAY)})
    cited = citations(home)
    (home.inbox / "a.md").unlink()
    build(home, {"b.md": note(OPEN, MENDED, PAY), "c.md": OTHER})
    assert shown(home, cited[PAY])[:2] == (PAY, [])
    text, earlier, changed = shown(home, cited[PRICE])
    assert (text, earlier, "has changed" in changed) == (MENDED, [], True)


def test_no_words_of_a_private_or_erased_source_are_given(home):
    build(home, {"a.md": note(OPEN, PRICE, id_="T")})
    build(home, {"a.md": note(OPEN, MENDED, id_="T")})
    assert shown(home, "T:2")[1] == [PRICE]
    (home.inbox / "private").mkdir()
    (home.inbox / "a.md").rename(home.inbox / "private" / "a.md")
    build(home)
    assert shown(home, "T:2", private=True)[1] == [PRICE]
    with pytest.raises(UnknownCitationError, match="No chunk"):
        shown(home, "T:2")
    shutil.rmtree(home.inbox / "private")
    build(home, {"b.md": OTHER})
    assert "discuont" not in (home.logs / "citations.jsonl").read_text()
    with pytest.raises(UnknownCitationError, match="No chunk"):
        shown(home, "T:2", private=True)


def test_excluded_words_do_not_return_as_earlier_ones(home):
    build(home, {"a.md": note(OPEN, PAY, OTHER, id_="T")})
    append_entry(home, "exclude", {"text_hash": text_hash(PAY)})
    build(home, {"a.md": note(OPEN, OTHER, id_="T")})
    text, earlier, changed = shown(home, "T:2")
    assert (text, earlier, "has changed" in changed) == (OTHER, [], True)


def test_an_edit_is_told_though_the_old_text_is_lost(home):
    build(home, {"a.md": note(OPEN, PAY, id_="T")})
    shutil.rmtree(home.evidence)
    build(home, {"a.md": note(OTHER, OPEN, PAY, id_="T")})
    assert "has changed" in shown(home, "T:2")[2]


def test_the_citations_of_an_earlier_release_survive_another_cut(home, monkeypatch):
    with tarfile.open(Path(__file__).parents[1] / "releases" / "home-1.1.0.tar.xz") as archive:
        archive.extractall(home.root, filter="data")
    with duckdb.connect(home.registry, read_only=True) as old:
        sql = """SELECT source_id || ':' || ordinal, text FROM read_parquet(?) JOIN sources USING (source_key)
            WHERE source_id = 'SAMPLE-01' AND ordinal <= 6"""
        cited = old.execute(sql, [f"{home.evidence}/segments/*/chunks.parquet"]).fetchall()
    monkeypatch.setattr(pieces, "MOST_WORDS", 12)
    build(home)
    results = [(text, *shown(home, citation)) for citation, text in cited]
    assert any(text != now for text, now, _, _ in results)
    for text, now, earlier, changed in results:
        assert now == text or ("has changed" in changed and any(text.startswith(words) for words in earlier))


def test_a_pin_follows_a_correction_and_another_cut(home):
    long = f"{PRICE} {PAY} {OPEN}"
    build(home, {"a.md": note(OTHER, long)})
    pin = on_registry(home, corrections.pin, citations(home)[long], "closer")
    entry = append_entry(home, "pin", pin.data)
    build(home, {"a.md": note(OTHER, long.replace(PRICE, MENDED), "Hire a closer.")})
    pinned = "SELECT text FROM quotes WHERE score = 1"
    assert query(home, pinned) == [(long.replace(PRICE, MENDED),)]
    build(home, {"a.md": note(OTHER, long, id_="T")})
    as_released = {name: value for name, value in pin.data.items() if name not in ("sketch", "source")}
    append_entry(home, "undo", {"ids": [entry.id]})
    append_entry(home, "pin", as_released | {"summary": "Pin T:2 to Closer"})
    build(home, {"a.md": note(OTHER, f"{PRICE} {PAY}", OPEN, id_="T")})
    assert query(home, pinned) == [(f"{PRICE} {PAY}",)]
    build(home, {"a.md": note(OPEN, OTHER, id_="T")})
    assert "has changed" in on_registry(home, corrections.exclude, "T:2").warning


@pytest.mark.parametrize("keeps_evidence", [True, False])
def test_an_edit_is_told_though_the_registry_was_deleted(home, keeps_evidence):
    build(home, {"a.md": note(OPEN, PAY, id_="T")})
    home.registry.unlink()
    if not keeps_evidence:
        shutil.rmtree(home.evidence)
    build(home, {"a.md": note(OTHER, OPEN, PAY, id_="T")})
    text, earlier, changed = shown(home, "T:2")
    assert (text, earlier, "has changed" in changed) == (OPEN, [PAY] if keeps_evidence else [], True)
