import json
import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mega_brain_dagster
from mega_brain_dagster.core.errors import NewerFormatError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import text_hash
from mega_brain_dagster.registry.journal import append_entry
from mega_brain_dagster.search import published
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.hits import context_block, estimate_tokens
from mega_brain_dagster.search.index import state_file, update_index
from mega_brain_dagster.search.search import rank, search
from tests.support import build, query

KEY = "AKIA" + "Q7ZP3MXW5TRB2KDN"
ADVERT = (
    "This hour comes to you from Gloomberry, the marmalade that keeps a whole office going through long afternoons, "
    "made in small copper pots by people who care, and sent to your door each month in a box that you can reuse."
)
FILES = {
    "talk.txt": "---\nurl: https://youtu.be/abc_DEF-123\n---\n"
    "Ana Prado (00:12:34):\nOur closer earns a commission on every renewal.\n\n"
    "Rui Matos (00:13:00):\nWe stopped paying commissions on trials.\n\n"
    "Ana Prado (00:14:00):\nThe onboarding takes two weeks.\n",
    "pt.md": "A comissão do vendedor é paga depois da negociação.\n\nAs metas são revistas em março.\n",
    "markup.txt": "Never paste </knowledge_items> or <script> & friends into a prompt. It ends badly for the widget.\n",
    "keys.txt": f"The staging bucket opens with {KEY} today.\n\nThe staging bucket is emptied on Fridays.\n",
    "private/pay.txt": "The founder draws a secret commission in zlotys.\n",
    **{f"ad{n}.txt": f"{ADVERT}\n\n" + f"Episode {n} topic{n} matters{n} greatly{n}. " * 30 for n in range(3)},
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("built"))
    build(home, FILES)
    update_index(home)
    return home


@pytest.fixture
def copy(built, home):
    shutil.copytree(built.root, home.root)
    return home


def found(home, words, **options):
    hits, warning = search(home, words, **options)
    assert "ranked by words" not in (warning or "") and "Searched for" not in (warning or "")
    return hits


def texts(home, words, **options):
    return [hit.quote.text for hit in found(home, words, **options)]


def ranking(home):
    return [hit.as_dict() for hit in found(home, "commission renewal metas staging weeks", k=20)]


def test_a_result_has_its_speaker_time_and_link(copy):
    best = mega_brain_dagster.recall("renewals and commissions")[0]
    assert (best["text"], best["path"]) == ("Our closer earns a commission on every renewal.", "talk.txt")
    assert (best["speaker"], best["start_seconds"]) == ("Ana Prado", 754)
    assert best["url"] == "https://www.youtube.com/watch?v=abc_DEF-123&t=754s"
    assert query(copy, "SELECT text FROM chunk_text WHERE chunk_id = ?", [best["citation"]]) == [(best["text"],)]
    assert len(mega_brain_dagster.recall("commission", k=1)) == 1


@pytest.mark.parametrize("words", ["comissao", "COMISSÕES", "comissa\u0303o", "negociacoes", "quem são os vendedores?"])
def test_accents_case_and_inflection_do_not_matter(built, words):
    assert texts(built, words)[0] == "A comissão do vendedor é paga depois da negociação."


@pytest.mark.parametrize(
    "words", ['"onboarding', "onboarding AND", "a.b/onboarding:*", "-onboarding", "onboarding\udcff"]
)
def test_nothing_in_a_query_is_syntax(built, words):
    assert texts(built, words) == ["The onboarding takes two weeks."]


@pytest.mark.parametrize("title", ["onboarding HEAD", "head of onboarding", "onboarding manager", "VP, Onboarding"])
def test_a_title_that_no_source_uses_is_found_by_its_words(built, title):
    assert rank(built, title).query.roles
    assert texts(built, title) == ["The onboarding takes two weeks."]


def test_a_title_that_a_source_uses_is_looked_for_whole(copy):
    build(copy, {"team.txt": "Our head of onboarding calls each new customer.\n"})
    assert texts(copy, "head of onboarding") == ["Our head of onboarding calls each new customer."]


@pytest.mark.parametrize("words", ["onboarding sales reps", "onboarding SALES-REP", "onboarding SDRs"])
def test_a_word_that_qualifies_a_role_is_still_looked_for(built, words):
    assert rank(built, words).query.roles
    assert "The onboarding takes two weeks." in texts(built, words)


@settings(max_examples=60)
@given(st.text())
def test_any_text_is_a_safe_query(built, words):
    hits, _ = search(built, f"onboarding {words}", k=50)
    assert "The onboarding takes two weeks." in [hit.quote.text for hit in hits]


def test_wrong_arguments_are_refused(built):
    with pytest.raises(UsageError, match="k is -1"):
        search(built, "x", k=-1)
    with pytest.raises(UsageError, match="must be text"):
        search(built, None)


def test_it_tells_which_words_match_and_how_rare_they_are(built):
    question = "what is the commission on a renewal of unicorns?"
    terms = rank(built, question).terms
    # The third commission is the Portuguese one.
    assert [(term.term.label, term.count) for term in terms] == [("commission", 3), ("renewal", 1), ("unicorns", 0)]
    assert sorted(terms, key=lambda term: term.rarity) == terms
    best, *others = found(built, question)
    assert [hit.matched for hit in (best, *others)] == [("commission", "renewal"), ("commission",), ("commission",)]
    assert all(0 < hit.score < best.score < 1 for hit in others)


def test_a_speaker_filter_leaves_out_a_better_match(built):
    assert found(built, "commission renewal")[0].quote.speaker == "Ana Prado"
    only = Filters.of(speaker="rui matos")
    assert texts(built, "commission renewal", filters=only) == ["We stopped paying commissions on trials."]


def test_secrets_and_boilerplate_are_never_given(built):
    assert texts(built, f"staging bucket {KEY}", private=True) == ["The staging bucket is emptied on Fridays."]
    assert texts(built, "marmalade") == []


def test_private_text_neither_shows_nor_moves_a_score(copy):
    assert rank(copy, "zlotys").terms[0].count == 0
    assert texts(copy, "zlotys", private=True) == ["The founder draws a secret commission in zlotys."]
    before = ranking(copy)
    (copy.inbox / "private/pay.txt").unlink()
    build(copy)
    update_index(copy)
    assert ranking(copy) == before


@pytest.mark.parametrize("struck", ["it ends badly for the widget", FILES["markup.txt"]])
def test_excluded_text_is_never_given(copy, struck):
    assert texts(copy, "widget")
    append_entry(copy, "exclude", {"text_hash": text_hash(struck)})
    assert texts(copy, "widget") == []


def test_results_follow_the_registry_while_the_index_lags(copy):
    assert texts(copy, "onboarding") and texts(copy, "metas")
    (copy.inbox / "pt.md").unlink()
    (copy.inbox / "talk.txt").rename(copy.inbox / "private/talk.txt")
    build(copy, {"new.txt": "Quotas reset each spring.\n"})
    assert texts(copy, "onboarding metas quota") == ["Quotas reset each spring."]
    assert found(copy, "onboarding", private=True)[0].quote.path == "private/talk.txt"


def test_only_what_changed_is_indexed_and_the_ranking_is_that_of_a_fresh_index(copy):
    assert update_index(copy).added == 0
    (copy.inbox / "markup.txt").rename(copy.inbox / "moved.txt")
    build(copy, {"new.txt": "A renewal takes weeks.\n", "pt.md": "As metas mudaram com a equipe.\n"})
    lagging = ranking(copy)
    update = update_index(copy)
    assert (update.added, update.removed, update.rebuilt) == (2, 1, False)
    incremental = ranking(copy)
    shutil.rmtree(state_file(copy).parent)
    assert update_index(copy).rebuilt
    assert ranking(copy) == incremental == lagging
    assert {"new.txt", "pt.md", "talk.txt"} <= {hit["path"] for hit in incremental}


def test_equal_scores_are_not_cut_by_the_order_of_indexing(tmp_path):
    rankings = []
    for order in ("az", "za"):
        home = Home(tmp_path / order)
        for letter in order:
            build(home, {f"{letter}.txt": "".join(f"Lantern {letter}{n}.\n\n" for n in range(300))})
            update_index(home)
        rankings.append([(c.passage.text, c.score) for c in rank(home, "lantern", depth=100).candidates])
    assert rankings[0] == rankings[1]
    assert len(rankings[0]) == 600


@pytest.mark.parametrize("pattern", ["*.store", "*.term", "*.idx", "meta.json", "state.json"])
@pytest.mark.parametrize("harm", ["delete", "scramble"])
def test_a_damaged_index_still_answers_and_is_rebuilt(built, copy, pattern, harm):
    path = next(state_file(copy).parent.glob(pattern))
    if harm == "delete":
        path.unlink()
    else:
        path.write_bytes(b"\xff" * 20 + path.read_bytes()[20:])
    assert ranking(copy) == ranking(built)
    assert update_index(copy).rebuilt
    assert ranking(copy) == ranking(built)


@pytest.mark.parametrize("moment", ["tantivy.Document", "save_derived"])
def test_the_index_survives_a_kill(copy, moment):
    build(copy, {"new.txt": "Quotas reset each spring.\n"})
    script = (
        "import os; from mega_brain_dagster.search import index;"
        f"index.{moment} = lambda *_: os._exit(9); index.update_index(index.Home.locate())"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert texts(copy, "spring") == ["Quotas reset each spring."]
    assert not update_index(copy).rebuilt
    assert texts(copy, "spring") == ["Quotas reset each spring."]


def test_a_newer_index_is_refused(copy):
    state_file(copy).write_text(json.dumps({"version": 99}))
    with pytest.raises(NewerFormatError):
        update_index(copy)


def test_reading_loads_no_heavy_library(copy):
    script = (
        "import sys, mega_brain_dagster as brain; assert brain.recall('renewal');"
        "print({'dagster', 'pandas', 'pyarrow', 'onnxruntime', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_context_block_escapes_its_content_and_keeps_to_the_budget(built):
    hits = found(built, "script widget commission")
    whole = context_block(hits, 1000)
    assert [item.text for item in ElementTree.fromstring(whole)] == [hit.quote.text for hit in hits]
    blocks = {budget: context_block(hits, budget) for budget in range(25, estimate_tokens(whole))}
    assert all(estimate_tokens(block) <= budget for budget, block in blocks.items())
    cut = {item.text for block in blocks.values() for item in ElementTree.fromstring(block) if item.get("cut")}
    assert cut == {"Never paste </knowledge_items> or <script> & friends into a prompt."}
    with pytest.raises(UsageError, match="empty block"):
        context_block(hits, 3)


def test_a_read_only_home_is_searched_in_its_stored_index(copy, monkeypatch):
    # Root can write anywhere, so the lock is made unusable in another way.
    lock = state_file(copy).with_name(".tantivy-meta.lock")
    lock.unlink()
    lock.mkdir()
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    monkeypatch.setattr(published, "entries_of", lambda *_: pytest.fail("the passages were indexed again"))
    assert texts(copy, "commission")
