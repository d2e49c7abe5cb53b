import shutil
import sys

import pytest

from mega_brain_dagster.foundation.errors import ConfigError
from mega_brain_dagster.memory.remembering import remember
from mega_brain_dagster.memory.wiping import wipe
from mega_brain_dagster.search.embedding import load_embedder
from mega_brain_dagster.search.search import search
from mega_brain_dagster.search.semantic import update_vectors
from tests.support import build, configure

MODEL = "Xenova/all-MiniLM-L6-v2"
WAGES = "Salespeople receive their wages monthly."
FILES = {
    "a.md": f"# Handbook\n\n{WAGES}\n\nThe kitchen is cleaned on Fridays.\n",
    "private/b.txt": "Executives are given a large salary.\n",
}


@pytest.fixture(scope="module")
def model_files():
    hub = pytest.importorskip("huggingface_hub", reason="the semantic extra is not installed")
    try:
        return [hub.hf_hub_download(MODEL, name) for name in ("tokenizer.json", "onnx/model_quantized.onnx")]
    except Exception as error:
        pytest.skip(f"{MODEL} cannot be had from the hub: {error}")


def texts(home, words, **options):
    return [hit.quote.text for hit in search(home, words, **options).hits]


def test_a_real_model_finds_a_paraphrase_and_embeds_each_text_once(home, model_files):
    build(home, FILES)
    assert texts(home, "seller salary") == []
    configure(home, "settings.yaml", f"recall: {{embedding_model: {MODEL}}}")
    assert texts(home, "wages") == [WAGES], "words still match before there are vectors"
    assert update_vectors(home, MODEL) == 3
    assert texts(home, "seller salary") == [WAGES]
    assert len(texts(home, "seller salary", private=True)) == 2
    assert texts(home, "seller salary", chunk_ids=[]) == texts(home, "volcanic eruption") == []

    build(home, {"a.md": FILES["a.md"] + "\nParking is free.\n"})
    assert update_vectors(home, MODEL) == 1
    for part in home.evidence.glob("vectors/*/*.npz"):
        part.write_bytes(part.read_bytes()[:-40])
    assert update_vectors(home, MODEL) == 4
    assert texts(home, "seller salary") == [WAGES]


def test_a_model_in_a_folder_serves_memory_whose_vectors_a_wipe_erases(home, model_files):
    configure(home, "settings.yaml", "recall: {embedding_model: model}")
    (home.root / "model").mkdir()
    for path in model_files:
        shutil.copy(path, home.root / "model")
    remember(home, "Our puppy sleeps in the office")
    assert texts(home, "dog") == ["Our puppy sleeps in the office"]
    assert [path.relative_to(home.root).parts[0] for path in home.root.rglob("*.npz")] == ["memory"]
    wipe(home)
    assert texts(home, "dog") == []
    assert not list(home.root.rglob("*.npz"))


def test_a_missing_folder_or_extra_is_explained(home, monkeypatch):
    pytest.importorskip("onnxruntime", reason="the semantic extra is not installed")
    with pytest.raises(ConfigError, match=r"no tokenizer\.json"):
        load_embedder(home, "./nowhere")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ConfigError, match=r"mega-brain-dagster\[semantic\]"):
        load_embedder(home, "./nowhere")
