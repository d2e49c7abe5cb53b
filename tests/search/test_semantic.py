import sys

import pytest

from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.models import ModelError
from mega_brain_dagster.search.search import search
from mega_brain_dagster.search.semantic import load_embedder, update_vectors
from mega_brain_dagster.user_memory import remember, wipe
from tests.search.tiny_models import write_embedder
from tests.support import build, configure

SENSES = ["salespeople hawkers", "wages stipend salary", "kitchen", "executives", "puppy hound", "volcanic eruption"]
WAGES = "Salespeople receive their wages monthly."
FILES = {
    "a.md": f"# Handbook\n\n{WAGES}\n\nThe kitchen is cleaned on Fridays.\n",
    "private/b.txt": "Executives are given a large salary.\n",
}


@pytest.fixture
def model(home):
    pytest.importorskip("onnxruntime", reason="the semantic extra is not installed")
    write_embedder(home.root / "model", SENSES)
    return "model"


def texts(home, words, **options):
    return [hit.quote.text for hit in search(home, words, **options)[0]]


def test_a_model_finds_a_paraphrase_and_embeds_each_text_once(home, model):
    build(home, FILES)
    assert texts(home, "hawkers stipend") == []
    configure(home, "settings.yaml", f"recall: {{embedding_model: {model}}}")
    assert texts(home, "wages") == [WAGES], "words still match before there are vectors"
    assert update_vectors(home, model) == 3
    assert texts(home, "hawkers stipend") == [WAGES]
    assert len(texts(home, "hawkers stipend", private=True)) == 2
    assert texts(home, "hawkers stipend", filters=Filters.of(since="2031")) == texts(home, "volcanic eruption") == []

    build(home, {"a.md": FILES["a.md"] + "\nParking is free.\n"})
    assert update_vectors(home, model) == 1
    for part in home.evidence.glob("vectors/*/*.npz"):
        part.write_bytes(part.read_bytes()[:-40])
    assert update_vectors(home, model) == 4
    assert texts(home, "hawkers stipend") == [WAGES]


def test_a_model_in_a_folder_serves_memory_whose_vectors_a_wipe_erases(home, model):
    configure(home, "settings.yaml", "recall: {embedding_model: model}")
    remember(home, "Our puppy sleeps in the office")
    assert texts(home, "hound") == ["Our puppy sleeps in the office"]
    assert [path.relative_to(home.root).parts[0] for path in home.root.rglob("*.npz")] == ["memory"]
    wipe(home)
    assert texts(home, "hound") == []
    assert not list(home.root.rglob("*.npz"))


def test_a_missing_folder_or_extra_is_explained(home, monkeypatch):
    pytest.importorskip("onnxruntime", reason="the semantic extra is not installed")
    with pytest.raises(ModelError, match=r"no tokenizer\.json"):
        load_embedder(home, "./nowhere")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ModelError, match=r"pip install '\.\[semantic\]'"):
        load_embedder(home, "./nowhere")
