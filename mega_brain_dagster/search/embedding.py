"""A local sentence-embedding model in ONNX form. Nothing here is imported, or downloaded, unless one is configured."""

import json
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.search.model_files import Model

Vectors = NDArray[np.float32]

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"
_MOST_TOKENS = 256
_SETTING = "config/settings.yaml: recall.embedding_model"


class Embedder:
    def __init__(self, model: Model) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation
        except ImportError as error:
            raise ConfigError(
                f"{_SETTING} is set, but {error.name} is not installed. "
                "Run `pip install '.[semantic]'` in the checkout, or set it to null."
            ) from None
        name, fetches = model.name, not model.local_file(_WEIGHTS)
        tokenizer, weights = model.file(["tokenizer.json"]), model.file(_WEIGHTS)
        # A model need not have this file, so only its first use asks the hub for it.
        pooling = model.file([_POOLING]) if fetches and weights else model.local_file([_POOLING])
        if not (tokenizer and weights):
            raise ConfigError(
                f"{_SETTING} is {name!r}, but no tokenizer.json and ONNX model can be had from there. Name a folder "
                "or a hub model that has both, such as Xenova/all-MiniLM-L6-v2."
            )
        options = onnxruntime.SessionOptions()
        # Threads that spin between two short texts would take the cores from everything else.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            settings = Tokenizer.from_file(str(tokenizer))
            settings.truncation, settings.padding = Truncation(max_length=_MOST_TOKENS), None
            self._tokenizer = settings.compile()
            self._session = onnxruntime.InferenceSession(str(weights), options, ["CPUExecutionProvider"])
            self._first_token = bool(pooling and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))
        except Exception as error:
            raise ConfigError(f"{_SETTING}: {name} cannot be loaded ({error}). Fetch the model again.") from error
        self.id = digest(weights.read_bytes(), tokenizer.read_bytes(), str(self._first_token))
        """The same wherever the model is kept."""

    def embed(self, text: str) -> Vectors:
        """Of length 1. One text at a time, since a quantized model's output depends on the rest of its batch."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {given.name: known[given.name] for given in self._session.get_inputs()})[0][0]
        pooled = output if output.ndim == 1 else output[0] if self._first_token else output.mean(axis=0)
        return np.asarray(pooled / (np.linalg.norm(pooled) or 1), np.float32)


@lru_cache(maxsize=1)
def load_embedder(home: Home, name: str) -> Embedder:
    """`name` is a folder, taken from the home where it is relative, or else a model on the Hugging Face hub."""
    return Embedder(Model.named(home, name))
