"""The ranking model: a cross-encoder that judges the best candidates again.

It is converted once into the user's cache, and runs on this machine through CTranslate2. Whatever goes wrong with it,
the candidates keep their order by words.
"""

import math
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest, slugify
from mega_brain_dagster.language import Language
from mega_brain_dagster.search.models import (
    ENGLISH_RERANKER,
    MULTILINGUAL_RERANKER,
    PAUSE_SECONDS,
    FetchError,
    Model,
    ModelError,
    cache_error,
    cache_folder,
)

_FORMAT_VERSION = 1
_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_MOST_TOKENS = 256
_MOST_THREADS = 4


class CrossEncoder:
    """A converted model, loaded and ready to score."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=threads, intra_threads=1)
        self._threads = threads
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()
        # A "[SEP]" in the user's text stays text.
        self._tokenizer.encode_special_tokens = True
        with np.load(folder / "head.npz") as head:
            self._weight, self._bias = head["weight"], float(head["bias"])

    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """Return, for each text, the logit that it answers the question."""
        from concurrent.futures import ThreadPoolExecutor

        # One pair at a time wastes nothing on padding, and a score does not depend on the rest of a batch.
        def one(text: str) -> float:
            pair = self._tokenizer.encode(question, text)
            output = self._encoder.forward_batch([pair.ids], token_type_ids=[pair.type_ids])
            if not math.isfinite(logit := float(np.asarray(output.pooler_output)[0] @ self._weight) + self._bias):
                raise ValueError("its score is not a number")
            return logit

        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(one, texts))


def converted_folder(model: Model) -> Path:
    """Return where the converted model is kept. A model in a folder gets a new place when its files change."""
    stamps = []
    for file in [model.folder / name for name in _FILES] if model.folder else []:
        with suppress(OSError):
            stamps.append(f"{file}:{file.stat().st_size}:{file.stat().st_mtime_ns}")
    name = f"{slugify(model.name)}-{digest(model.revision or '', *stamps)}"
    return cache_folder() / f"rerankers-{_FORMAT_VERSION}" / name


def _is_converted(model: Model) -> bool:
    # Unlike `Path.is_dir`, this does not raise for a cache that may not be entered.
    return os.path.isdir(converted_folder(model))  # noqa: PTH112


def load_cross_encoder(model: Model) -> CrossEncoder:
    """Load a model. Fetch and convert it first if that is not done yet, or if the cache is damaged."""
    folder = converted_folder(model)
    if _is_converted(model):
        try:
            return CrossEncoder(folder)
        except ImportError:
            raise
        except Exception:  # Each of its three libraries has errors of its own.
            shutil.rmtree(folder, ignore_errors=True)
    _convert(model, folder)
    return CrossEncoder(folder)


def _convert(model: Model, folder: Path) -> None:
    """Fetch the model's files and convert them into `folder`. Raises `ModelError`."""
    from mega_brain_dagster.search.conversion import convert

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        files = []
        for name in _FILES:
            if not (file := model.file([name])):
                raise ModelError(f"{model.name} has no {name}.")
            files.append(file)
        with FileLock(folder.with_suffix(".lock")), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            if not folder.is_dir():
                (draft := Path(scratch) / "model").mkdir()
                convert(files[0], files[1], files[2], draft)
                draft.rename(folder)
    except ModelError:
        raise
    except OSError as error:
        raise cache_error(model, error) from error
    except Exception as error:  # Each of its three libraries has errors of its own.
        raise ModelError(f"{model.name} cannot be used: {error}.") from error


AUTO, OFF = "auto", "off"
_SERVER_PATIENCE = 4


@dataclass(frozen=True, slots=True)
class _Loading:
    future: Future[CrossEncoder]
    since: float
    fetches: bool


_loading: dict[str, _Loading] = {}
_lock = threading.Lock()
_serving = threading.Event()


@dataclass(frozen=True, slots=True)
class Reranker:
    """The ranking models that a home's `recall.reranker` stands for."""

    home: Home
    setting: str

    def model(self, *, is_english: bool) -> Model:
        """Return the model for English text, or for any other."""
        default = ENGLISH_RERANKER if is_english else MULTILINGUAL_RERANKER
        return Model.named(self.home, default if self.setting == AUTO else self.setting)

    def fetch_in_background(self, language: Language) -> None:
        """Start to fetch the model for a server. From here on, no question waits long for a download."""
        _serving.set()
        if self.setting != OFF:
            _start_loading(self.model(is_english=language == "en"))

    def start_loading(self, language: Language) -> None:
        """Load the likely model beside the index, if it is on this machine."""
        if self.setting != OFF and _is_converted(model := self.model(is_english=language == "en")):
            _start_loading(model)

    def score(self, model: Model, question: str, texts: Sequence[str]) -> list[float]:
        """Return the model's logit for each text. Raises `ModelError`, with the warning to show."""
        loading = _start_loading(model)
        if loading.fetches and _serving.is_set() and not wait([loading.future], _SERVER_PATIENCE).done:
            raise ModelError("The ranking model is still being fetched, so this was ranked by words alone.")
        try:
            return loading.future.result().score(question, texts)
        except Exception as error:  # Whatever fails in the model or its native libraries, the question is answered.
            cause = (
                error if isinstance(error, ModelError) else f"{model.name} failed ({type(error).__name__}: {error})."
            )
            remedy = "Set recall.reranker in config/settings.yaml to choose another model, auto or off."
            raise ModelError(f"This was ranked by words alone. {cause} {remedy}") from error


def _start_loading(model: Model) -> _Loading:
    """Load a model in a thread, once in a process. After a failed fetch it is not tried again for a while."""
    folder = converted_folder(model)
    with _lock:
        known = _loading.get(str(folder))
        error = known and known.future.done() and known.future.exception()
        waits = known and isinstance(error, FetchError) and time.monotonic() - known.since < PAUSE_SECONDS
        if known and (not error or waits):
            return known
        loading = _loading[str(folder)] = _Loading(Future(), time.monotonic(), not _is_converted(model))

    def load() -> None:
        try:
            loading.future.set_result(load_cross_encoder(model))
        except Exception as error:
            loading.future.set_exception(error)

    # Only a download may be cut off at exit: a native library that is stopped while it loads can crash the process.
    threading.Thread(target=load, daemon=loading.fetches).start()
    return loading
