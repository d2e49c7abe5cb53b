"""The cross-encoder, with a tiny model and a mock of the hub. Its weights are random, so its order means nothing."""

import asyncio
import json
import math
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import ctranslate2
import huggingface_hub.constants
import numpy as np
import pytest
from mcp import Client, StdioServerParameters

from mega_brain_dagster import ask
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import words
from mega_brain_dagster.search import models, reranker
from mega_brain_dagster.search.models import ENGLISH_RERANKER, MULTILINGUAL_RERANKER, Model, ModelError
from mega_brain_dagster.search.reranker import converted_folder, load_cross_encoder
from mega_brain_dagster.search.search import rank
from mega_brain_dagster.user_memory import remember
from tests.search.tiny_models import HEADS, LAYERS, write_cross_encoder, write_embedder
from tests.support import CLOSER_FILES, build, call_tool, cli, cli_json, configure, put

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
        self.headers, self.refusal, self.token, self.fault = [], None, None, None

    def downloads(self):
        return [request[1:] for request in self.requests if request[0] == "GET"]


class _Resolving(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        model, _, rest = self.path[1:].partition("/resolve/")
        revision, _, name = rest.partition("/")
        hub.requests.append((self.command, model, revision, name))
        hub.headers.append({key.lower(): value for key, value in self.headers.items()})
        hub.asked.set()
        hub.open.wait(120)
        folder = hub.models.get(model)
        data = (folder / name).read_bytes() if folder and (folder / name).is_file() else b""
        status, code = hub.refusal or ((200, None) if data else (404, "EntryNotFound" if folder else "RepoNotFound"))
        if hub.token and self.headers["Authorization"] != f"Bearer {hub.token}":
            status, code = 401, "RepoNotFound"
        self.send_response(status)
        if code:
            self.send_header("X-Error-Code", code)
        if content_type := {"is a login page": "text/html", "is a mirror": "application/octet-stream"}.get(hub.fault):
            self.send_header("Content-Type", content_type)
        else:
            self.send_header("X-Repo-Commit", revision if len(revision) == 40 else "c" * 40)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(data[:10] if hub.fault in ("stalls", "trickles", "hangs up") else data)
            if hub.fault == "stalls":
                self.rfile.read()
            for at in range(10, len(data)) if hub.fault == "trickles" else ():
                time.sleep(0.05)
                self.wfile.write(data[at : at + 1])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv("MEGA_BRAIN_NO_RERANKER")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def use_hub(monkeypatch):
    """The hub's client reads its address as it is imported, so it is set for this process and for new ones."""

    def use(port):
        address = f"http://127.0.0.1:{port}"
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", partial(huggingface_hub.hf_hub_url, endpoint=address))

    return use


def warning_of_an_answer():
    """Ask as a new process would, and expect the answer whatever became of the model."""
    reranker._loading.clear()
    result = ask(QUESTION)
    assert "10% commission" in result["quotes"][0]["text"]
    return result["warning"]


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
        with pytest.raises(ModelError, match=f"{name}.*{cause}"):
            load_cross_encoder(Model.named(home, name))
        assert not converted_folder(Model.named(home, name)).exists()


def test_the_first_question_fetches_the_pinned_model_of_its_language_once(home, hub, cache):
    def pinned(name):
        revision = Model.named(home, name).revision
        assert len(revision) == 40
        return [(name, revision, file) for file in FILES]

    build(home, CLOSER_FILES)
    first = cli("recall", QUESTION, "--json")
    assert f"Fetching the model {ENGLISH_RERANKER}, once, into {cache}" in first.stderr
    assert "87 MB" in first.stderr
    assert hub.downloads() == pinned(ENGLISH_RERANKER)
    hub.requests.clear()
    again = cli("recall", QUESTION, "--json")
    assert (again.stdout, again.stderr, hub.requests) == (first.stdout, "", [])
    assert len(json.loads(again.stdout)) == 5
    portuguese = cli("ask", "Qual é a comissão de um closer?", "--json")
    assert json.loads(portuguese.stdout)["warning"] is None and "466 MB" in portuguese.stderr
    assert hub.downloads() == pinned(MULTILINGUAL_RERANKER)


@pytest.mark.parametrize(
    ("setting", "refusal", "cause"),
    [
        ("auto", (403, "GatedRepo"), "it is gated"),
        ("auto", (401, "GatedRepo"), "it is gated"),
        ("auto", (404, "RevisionNotFound"), "is gone from"),
        ("auto", (401, "RepoNotFound"), "not public"),
        ("auto", (404, "EntryNotFound"), "has no config.json"),
        ("auto", (503, None), "answers 503"),
        ("nobody/nothing", None, "Check its spelling"),
        ("not a name", None, "Check its spelling"),
        ("./nowhere", None, "has no config.json"),
    ],
)
def test_a_model_that_cannot_be_had_gives_the_answer_by_words_and_the_cause(home, hub, setting, refusal, cause):
    remember(home, TEXTS[4])
    configure(home, "settings.yaml", f"recall: {{reranker: {setting}}}")
    hub.refusal = refusal
    warning = warning_of_an_answer()
    assert cause in warning and "by words alone" in warning
    assert ("spelling" in warning) == ("spelling" in cause)


def test_a_cache_that_cannot_be_made_gives_the_answer_by_words(home, hub, cache):
    remember(home, TEXTS[4])
    cache.write_text("a file where the folder should be")
    assert f"cannot be kept in the cache {cache}" in warning_of_an_answer()
    assert hub.requests == []


def test_a_model_that_fails_while_it_scores_gives_the_answer_by_words(home):
    remember(home, TEXTS[4])
    write_cross_encoder(home.root / "model", WORDS, bias=math.nan)
    configure(home, "settings.yaml", "recall: {reranker: model}")
    assert "not a number" in warning_of_an_answer()
    assert "not a number" in call_tool("recall", query=QUESTION)


@pytest.mark.parametrize("fault", ["stalls", "trickles"])
def test_a_stalled_download_is_given_up_and_then_left_alone_for_a_while(home, hub, monkeypatch, fault):
    monkeypatch.setattr(models, "_SECONDS_OF_SILENCE", 0.3)
    monkeypatch.setattr(models, "_SECONDS_FOR_BLOCK", 0.3)
    remember(home, TEXTS[4])
    hub.fault = fault
    assert "stopped sending" in warning_of_an_answer()
    hub.fault = None
    assert "5 minutes" in warning_of_an_answer()
    assert len(hub.requests) == 1
    monkeypatch.setattr(models, "_SECONDS_OF_SILENCE", 60)
    monkeypatch.setattr(models, "_SECONDS_FOR_BLOCK", 60)
    os.utime(Model.named(home, ENGLISH_RERANKER).downloads / "failed.txt", (0, time.time() - models.PAUSE_SECONDS))
    reranker._loading.clear()
    assert rank(home, QUESTION).scored_by == "english"


@pytest.mark.parametrize(("fault", "cause"), [("hangs up", "stopped sending"), ("is a login page", "login page")])
def test_a_broken_download_is_not_kept(home, hub, fault, cause):
    remember(home, TEXTS[4])
    hub.fault = fault
    assert cause in warning_of_an_answer()
    assert Model.named(home, ENGLISH_RERANKER).local_file(FILES) is None


def test_a_mirror_need_not_send_the_headers_of_the_hub(home, hub):
    remember(home, TEXTS[4])
    hub.fault = "is a mirror"
    assert rank(home, QUESTION).scored_by == "english"


def test_the_hub_gets_no_telemetry_and_the_token_only_for_a_model_that_needs_it(home, hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_invented")
    remember(home, TEXTS[4])
    hub.models["team/open"] = hub.models["team/closed"] = hub.models[ENGLISH_RERANKER]
    for setting in ("auto", "team/open"):
        configure(home, "settings.yaml", f"recall: {{reranker: {setting}}}")
        assert rank(home, QUESTION).warning is None
    assert [name for _, _, name in hub.downloads()] == FILES * 2
    assert {(sent["user-agent"], sent.get("authorization")) for sent in hub.headers} == {("mega-brain", None)}
    hub.token = "hf_invented"
    configure(home, "settings.yaml", "recall: {reranker: team/closed}")
    assert rank(home, QUESTION).warning is None


def test_offline_the_answer_comes_without_the_model_and_says_so(home, use_hub):
    remember(home, TEXTS[4])
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        use_hub(dead.getsockname()[1])
        warning = warning_of_an_answer()
    assert "cannot be reached" in warning and "recall.reranker" in warning


def test_the_mcp_server_fetches_in_the_background_and_answers_meanwhile(home, hub):
    async def talk():
        # The hub keeps silent until the first answer, however long a busy machine takes for that.
        patient = "from mega_brain_dagster.search import models; models._SECONDS_OF_SILENCE = 200"
        arguments = ["-c", f"{patient}; from mega_brain_dagster.cli import main; main()", "mcp"]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def recall():
                found = (await client.call_tool("recall", {"query": QUESTION})).content[0].text
                verdict, *hits = found.split("\n\n")
                assert hits
                return verdict.partition(". ")[2]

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
    assert "cannot be loaded" in cli("recall", "hound").stderr
    configure(home, "settings.yaml", "recall: {reranker: off, embedding_model: nobody/nothing}")
    assert "Check its spelling" in cli("recall", "hound").stderr
