"""A cross-encoder on this machine: converted once into the user's cache, and run through CTranslate2."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.text import digest, slugify
from mega_brain_dagster.search.model_files import Model

_FORMAT_VERSION = 1
_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_MOST_TOKENS = 256
_MOST_THREADS = 4


class CrossEncoder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer, Truncation

        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=threads, intra_threads=1)
        self._threads = threads
        settings = Tokenizer.from_file(str(folder / "tokenizer.json"))
        settings.truncation, settings.padding = Truncation(max_length=_MOST_TOKENS), None
        self._tokenizer = settings.compile()
        with np.load(folder / "head.npz") as head:
            self._weight, self._bias = head["weight"], float(head["bias"])

    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """The logit that each text answers the question."""
        from concurrent.futures import ThreadPoolExecutor

        # One pair at a time wastes nothing on padding, and a score does not depend on the rest of a batch.
        def one(text: str) -> float:
            pair = self._tokenizer.encode((question, text), encode_special_tokens=True)
            output = self._encoder.forward_batch([pair.ids], token_type_ids=[pair.type_ids])
            return float(np.asarray(output.pooler_output)[0] @ self._weight) + self._bias

        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(one, texts))


def converted_folder(model: Model) -> Path:
    """Where the model is kept once it is converted. A model in a folder is converted again when its files change."""
    files = [model.folder / name for name in _FILES] if model.folder else []
    stamps = [f"{file}:{file.stat().st_size}:{file.stat().st_mtime_ns}" for file in files if file.is_file()]
    name = f"{slugify(model.name)}-{digest(model.revision or '', *stamps)}"
    return user_cache_path("mega-brain") / f"rerankers-{_FORMAT_VERSION}" / name


def load_cross_encoder(model: Model) -> CrossEncoder:
    """Fetch and convert it where that is not done yet, or where the cache was damaged."""
    folder = converted_folder(model)
    if folder.is_dir():
        try:
            return CrossEncoder(folder)
        except Exception:  # Each of its three libraries has errors of its own.
            shutil.rmtree(folder, ignore_errors=True)
    _convert(model, folder)
    return CrossEncoder(folder)


def _convert(model: Model, folder: Path) -> None:
    from mega_brain_dagster.search.conversion import convert

    setting = f"config/settings.yaml: recall.reranker is {model.name}"
    remedy = "Name a cross-encoder, or set it to auto or off."
    files = []
    for name in _FILES:
        if not (file := model.file([name])):
            raise ConfigError(f"{setting}, which has no {name}. {remedy}")
        files.append(file)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.is_dir():
            (draft := Path(scratch) / "model").mkdir()
            try:
                convert(files[0], files[1], files[2], draft)
            except OSError:
                raise
            except Exception as error:
                raise ConfigError(f"{setting}, which cannot be used: {error}. {remedy}") from error
            draft.rename(folder)
