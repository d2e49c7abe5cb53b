"""The cross-encoder, with a tiny model and a mock of the hub. Its weights are random, so its order means nothing."""

import asyncio
import json
import math
import os
import socket
import subprocess
import sys
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import ctranslate2
import numpy as np
import pytest
from mcp import Client, StdioServerParameters

from mega_brain_dagster import ask
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import words
from mega_brain_dagster.search.models import ENGLISH_RERANKER, MULTILINGUAL_RERANKER, Model
from mega_brain_dagster.search.reranker import converted_folder, load_cross_encoder
from mega_brain_dagster.search.search import rank
from tests.search.tiny_models import HEADS, LAYERS, write_cross_encoder, write_embedder
from tests.support import CLOSER_FILES, build, cli, cli_json, configure, put

QUESTION = "What commission does a closer earn?"
TEXTS = [text for file in CLOSER_FILES.values() for text in file.strip().split("\n\n")]
WORDS = sorted(set(words(" ".join([QUESTION, *TEXTS]))))
FILES = ["config.json", "model.safetensors", "tokenizer.json"]


class Hub(ThreadingHTTPServer):
    """Serves the folders in `models` as the hub's `resolve` route does. A download waits until `open` is set."""

    def __init__(self, models):
        super().__init__(("127.0.0.1", 0), _Resolving)
        self.models, self.requests, self.asked, self.open = models, [], threading.Event(), threading.Event()
        self.open.set()

    def downloads(self):
        return [request[1:] for request in self.requests if request[0] == "GET"]


class _Resolving(BaseHTTPRequestHandler):
    def do_HEAD(self):
        model, _, rest = self.path[1:].partition("/resolve/")
        revision, _, name = rest.partition("/")
        self.server.requests.append((self.command, model, revision, name))
        self.server.asked.set()
        folder = self.server.models.get(model)
        data = (folder / name).read_bytes() if folder and (folder / name).is_file() else None
        self.send_response(404 if data is None else 200)
        if data is None:
            self.send_header("X-Error-Code", "EntryNotFound" if folder else "RepoNotFound")
        self.send_header("X-Repo-Commit", revision if len(revision) == 40 else "c" * 40)
        self.send_header("ETag", f'"{sha256(data or b"").hexdigest()}"')
        self.send_header("Content-Length", str(len(data or b"")))
        self.end_headers()
        return data

    def do_GET(self):
        self.server.open.wait(120)
        self.wfile.write(self.do_HEAD() or b"")

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv("MEGA_BRAIN_NO_RERANKER")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def use_hub(monkeypatch):
    """The hub's client reads its address as it is imported, so this holds for new processes."""

    def use(port):
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")

    return use


@pytest.fixture
def hub(tmp_path, use_hub):
    write_cross_encoder(tmp_path / "english", WORDS)
    write_cross_encoder(tmp_path / "multilingual", WORDS, kind="xlm-roberta")
    with Hub({ENGLISH_RERANKER: tmp_path / "english", MULTILINGUAL_RERANKER: tmp_path / "multilingual"}) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        use_hub(server.server_port)
        yield server
        server.open.set()
        server.shutdown()


def plain_score(kind, ids, weights, question, text):
    """The forward pass as the BERT paper gives it, in full precision. RoBERTa counts positions from 2."""
    first, second = ([ids.get(word, ids["[UNK]"]) for word in said.split()] for said in (question, text))
    tokens = [ids["[CLS]"], *first, ids["[SEP]"], *second, ids["[SEP]"]]
    types = [0] * (len(first) + 2) + [1] * (len(second) + 1)
    prefix, positions = ("bert", np.arange(len(tokens))) if kind == "bert" else ("roberta", np.arange(len(tokens)) + 2)

    def linear(name, x):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, x):
        centred = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return centred * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": tokens, "position": positions, "token_type": types}
    x = sum(weights[f"{prefix}.embeddings.{name}_embeddings.weight"][at] for name, at in rows.items())
    x = norm(f"{prefix}.embeddings", x)
    for layer in (f"{prefix}.encoder.layer.{number}" for number in range(LAYERS)):
        parts = (np.split(linear(f"{layer}.attention.self.{part}", x), HEADS, -1) for part in ("query", "key", "value"))
        heads = [(np.exp(q @ k.T / math.sqrt(q.shape[1])), v) for q, k, v in zip(*parts, strict=True)]
        mixed = np.hstack([shares / shares.sum(-1, keepdims=True) @ v for shares, v in heads])
        x = norm(f"{layer}.attention.output", x + linear(f"{layer}.attention.output.dense", mixed))
        inner = linear(f"{layer}.intermediate.dense", x)
        inner *= (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
        x = norm(f"{layer}.output", x + linear(f"{layer}.output.dense", inner))
    pooler, head = (
        ("bert.pooler.dense", "classifier") if kind == "bert" else ("classifier.dense", "classifier.out_proj")
    )
    return linear(head, np.tanh(linear(pooler, x[0])))[0]


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_the_converted_model_scores_as_the_original_does(home, kind, monkeypatch):
    # Without VNNI, a processor's int8 sums overflow on these random weights, so the stored ones are widened first.
    load = ctranslate2.Encoder
    monkeypatch.setattr(ctranslate2, "Encoder", lambda path, **_: load(path, compute_type="float32"))
    ids, weights = write_cross_encoder(home.root / "model", WORDS, kind=kind)
    question, *texts = (" ".join(words(text)) for text in (QUESTION, *TEXTS))
    expected = [plain_score(kind, ids, weights, question, text) for text in texts]
    encoder = load_cross_encoder(Model.named(home, "model"))
    assert np.ptp(expected) > 0.15, "else any scores would be near enough"
    assert encoder.score(question, texts) == pytest.approx(expected, abs=0.03)
    assert encoder.score(question, texts[2:3]) == encoder.score(question, texts)[2:3]
    assert encoder.score(question, ["closer " * 300]) == encoder.score(question, ["closer " * 3000])


def test_a_folder_is_the_reranker_until_it_is_turned_off(home, monkeypatch):
    def judged():
        ranked = rank(home, QUESTION)
        assert ranked.warning is None
        return {c.passage.text: c.measures["reranker"] for c in ranked.candidates if "reranker" in c.measures}

    build(home, CLOSER_FILES)
    write_cross_encoder(home.root / "model", WORDS)
    configure(home, "settings.yaml", "recall: {reranker: model}")
    first = judged()
    assert set(first) == set(TEXTS)
    write_cross_encoder(home.root / "model", WORDS, seed=1)
    assert set(judged()) == set(TEXTS) and judged() != first
    with monkeypatch.context() as patch:
        patch.setenv("MEGA_BRAIN_NO_RERANKER", "1")
        assert judged() == {}
    configure(home, "settings.yaml", "recall: {reranker: off}")
    assert judged() == {}


def test_a_model_that_likes_everything_does_not_make_a_near_miss_an_answer(home):
    turns = "Ana Prado (00:00:05):\nOur SDRs earn a $48,000 salary.\n\nRui Matos (00:01:00):\nParental leave is long.\n"
    build(home, {"talk.txt": turns})
    write_cross_encoder(home.root / "model", WORDS, bias=30)
    configure(home, "settings.yaml", "recall: {reranker: model}")
    assert ask("What is the salary of an SDR?")["status"] == "answered"
    for question in ("What does Ana Prado say about parental leave?", "What does a closer earn?", "SDR pay at Tesla?"):
        result = ask(question)
        assert (result["status"], bool(result["closest"])) == ("no_evidence", True), question


def test_a_damaged_cache_is_converted_again(home):
    write_cross_encoder(home.root / "model", WORDS)
    model = Model.named(home, "model")
    scores = load_cross_encoder(model).score(QUESTION, TEXTS)
    for name in ("model.bin", "head.npz", "tokenizer.json"):
        path = converted_folder(model) / name
        path.write_bytes(path.read_bytes()[:100])
        assert load_cross_encoder(model).score(QUESTION, TEXTS) == scores


def test_a_folder_that_is_no_cross_encoder_is_explained(home):
    write_cross_encoder(home.root / "classifier", WORDS, scores=3)
    write_cross_encoder(home.root / "other", WORDS, kind="deberta")
    write_cross_encoder(home.root / "torn", WORDS)
    (home.root / "torn/model.safetensors").write_bytes(b"torn")
    causes = {
        "./nowhere": "no config.json",
        "classifier": "one score",
        "other": "deberta model",
        "torn": "cannot be used",
    }
    for name, cause in causes.items():
        with pytest.raises(ConfigError, match=f"recall.reranker is {name}.*{cause}.*auto or off"):
            load_cross_encoder(Model.named(home, name))
        assert not converted_folder(Model.named(home, name)).exists()


def test_the_first_question_fetches_the_pinned_model_of_its_language_once(home, hub, cache):
    def pinned(name):
        revision = Model.named(home, name).revision
        assert len(revision) == 40
        return [(name, revision, file) for file in FILES]

    build(home, CLOSER_FILES)
    first = cli("recall", QUESTION, "--json")
    assert f"Fetching the ranking model {ENGLISH_RERANKER}, once, into {cache}" in first.stderr
    assert hub.downloads() == pinned(ENGLISH_RERANKER)
    hub.requests.clear()
    again = cli("recall", QUESTION, "--json")
    assert (again.stdout, again.stderr, hub.requests) == (first.stdout, "", [])
    assert len(json.loads(again.stdout)) == 5
    assert cli_json("ask", "Qual é a comissão de um closer?")["warning"] is None
    assert hub.downloads() == pinned(MULTILINGUAL_RERANKER)


def test_a_name_that_the_hub_lacks_is_an_error(home, hub):
    build(home, CLOSER_FILES)
    configure(home, "settings.yaml", "recall: {reranker: nobody/nothing}")
    assert "nobody/nothing, which is neither a folder nor on the" in cli("ask", QUESTION, expect=1).stderr


@pytest.mark.parametrize("network", ["refuses", "is silent"])
def test_offline_the_answer_comes_without_the_model_and_says_so(home, use_hub, network):
    build(home, CLOSER_FILES)
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if network == "is silent":
            dead.listen()
        use_hub(dead.getsockname()[1])
        result = cli("ask", "--json", stdin=f"{QUESTION}\n{QUESTION}\n")
        if network == "is silent":
            dead.setblocking(False)
            dead.accept()[0].close()
            with pytest.raises(BlockingIOError):  # One try, for both questions.
                dead.accept()
    answer, _ = json.JSONDecoder().raw_decode(result.stdout)
    assert "10% commission" in answer["quotes"][0]["text"]
    assert "ranked by words alone" in answer["warning"] and "recall.reranker" in answer["warning"]
    assert result.stderr.count("could not be fetched") == 2


def test_the_mcp_server_fetches_in_the_background_and_answers_meanwhile(home, hub):
    async def talk():
        arguments = ["-m", "mega_brain_dagster", "mcp"]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def recall():
                found = (await client.call_tool("recall", {"query": QUESTION})).structured_content
                assert len(found["results"]) == 5
                return found["warning"]

            assert await asyncio.to_thread(hub.asked.wait, 100), "it starts before any question"
            assert "still being fetched" in await recall()
            hub.open.set()
            while warning := await recall():
                assert "still being fetched" in warning

    build(home, CLOSER_FILES)
    hub.open.clear()
    asyncio.run(asyncio.wait_for(talk(), 240))
    assert [name for _, _, name in hub.downloads()] == FILES


def test_the_pipeline_downloads_nothing_and_loads_no_model_library(home, hub, cache):
    put(home, CLOSER_FILES)
    script = (
        "import sys; from mega_brain_dagster.pipeline import refresh, Home; refresh(Home.locate()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert (home.evidence / "search").is_dir()
    assert not {"ctranslate2", "huggingface_hub", "onnxruntime", "safetensors", "tokenizers", "torch"} & set(loaded)
    assert (hub.requests, cache.exists()) == ([], False)


def test_the_embedding_model_is_pinned_and_its_faults_are_told(home, hub, tmp_path):
    pytest.importorskip("onnxruntime", reason="the semantic extra is not installed")
    name = "Xenova/all-MiniLM-L6-v2"
    write_embedder(tmp_path / "embedder", ["puppy hound"])
    hub.models[name] = tmp_path / "embedder"
    configure(home, "settings.yaml", f"recall: {{reranker: off, embedding_model: {name}}}")
    cli("remember", "Our puppy sleeps in the office")
    assert len(cli_json("recall", "hound")) == 1
    assert {revision for _, revision, _ in hub.downloads()} == {Model.named(Home(tmp_path), name).revision} != {"main"}

    (tmp_path / "embedder/model.onnx").write_bytes(b"torn")
    configure(home, "settings.yaml", f"recall: {{reranker: off, embedding_model: {name}@{'d' * 40}}}")
    assert "cannot be loaded" in cli("recall", "hound", expect=1).stderr
    configure(home, "settings.yaml", "recall: {reranker: off, embedding_model: nobody/nothing}")
    assert "Check its spelling" in cli("recall", "hound", expect=1).stderr
