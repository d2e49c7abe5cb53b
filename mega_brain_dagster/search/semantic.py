"""Search by meaning: a local embedding model in ONNX form, and its vectors on disk.

Nothing here is imported, or downloaded, unless a model is configured. Vectors are stored by the hash of their text, so
each text is embedded once whatever becomes of its file.
"""

import hashlib
import heapq
import io
import json
import uuid
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.database import parquet_files
from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.sealed import remove_others
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.memory.store import changing_memory, load_memory
from mega_brain_dagster.registry.database import published_builds
from mega_brain_dagster.registry.knowledge_items import items_of
from mega_brain_dagster.search import index
from mega_brain_dagster.search.entries import IndexedPassage, item_passage
from mega_brain_dagster.search.models import Model, ModelError

Vectors = NDArray[np.float32]

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"
_MOST_TOKENS = 256
_SETTING = "config/settings.yaml: recall.embedding_model"


class Embedder:
    """A sentence-embedding model, loaded and ready."""

    def __init__(self, model: Model) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError as error:
            raise ModelError(
                f"{_SETTING} is set, but {error.name} is not installed. "
                "Run `pip install '.[semantic]'` in the checkout, or set it to null."
            ) from None
        name, fetches = model.name, not model.local_file(_WEIGHTS)
        tokenizer, weights = model.file(["tokenizer.json"]), model.file(_WEIGHTS)
        # A model need not have this file, so only its first use asks the hub for it.
        pooling = model.file([_POOLING]) if fetches and weights else model.local_file([_POOLING])
        if not (tokenizer and weights):
            raise ModelError(
                f"{_SETTING} is {name!r}, but no tokenizer.json and ONNX model can be had from there. Name a folder "
                "or a hub model that has both, such as Xenova/all-MiniLM-L6-v2."
            )
        options = onnxruntime.SessionOptions()
        # Threads that spin between two short texts would take the cores from everything else.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            self._tokenizer.enable_truncation(_MOST_TOKENS)
            self._tokenizer.no_padding()
            self._session = onnxruntime.InferenceSession(str(weights), options, ["CPUExecutionProvider"])
            self._first_token = bool(pooling and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))
        except Exception as error:
            raise ModelError(f"{_SETTING}: {name} cannot be loaded ({error}). Fetch the model again.") from error
        self.id = digest(weights.read_bytes(), tokenizer.read_bytes(), str(self._first_token))
        """The same wherever the model is kept."""

    def embed(self, text: str) -> Vectors:
        """Return a text's vector, of length 1.

        Texts go singly, since a quantized model's output depends on its batch.
        """
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {given.name: known[given.name] for given in self._session.get_inputs()})[0][0]
        pooled = output if output.ndim == 1 else output[0] if self._first_token else output.mean(axis=0)
        return np.asarray(pooled / (np.linalg.norm(pooled) or 1), np.float32)


@lru_cache(maxsize=1)
def load_embedder(home: Home, name: str) -> Embedder:
    """Load the model in a folder, relative to the home, or else from the Hugging Face hub. Raises `ModelError`."""
    return Embedder(Model.named(home, name))


_FORMAT_VERSION = 1
_TEXTS_IN_PART = 256
_MOST_PARTS = 16

Stored = dict[str, NDArray[np.float16]]


def text_key(text: str) -> str:
    """Hash a text as DuckDB's `md5` does, which can key all chunks without fetching their text."""
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()


def load_vectors(folder: Path) -> Stored:
    """Read a folder's vectors. A damaged part is passed over, and its texts are embedded again."""
    stored: Stored = {}
    for path in sorted(folder.glob("*.npz")):
        try:
            with path.open("rb") as file, np.load(file) as part:
                require_format(path, int(part["version"]), _FORMAT_VERSION)
                stored.update(zip(part["keys"].astype(str).tolist(), part["vectors"], strict=True))
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            continue
    return stored


def embed_texts(embedder: Embedder, texts: Iterable[str]) -> Stored:
    """Embed these texts, and return the vectors by the texts' keys."""
    return {text_key(text): embedder.embed(text).astype(np.float16) for text in texts}


def save_part(folder: Path, stored: Stored) -> str:
    """Write vectors to a new file in the folder, and return its name."""
    content, name = io.BytesIO(), f"{uuid.uuid4().hex[:16]}.npz"
    np.savez(content, version=_FORMAT_VERSION, keys=np.array(list(stored), "S32"), vectors=np.array([*stored.values()]))
    write_file(folder / name, content.getvalue())
    return name


def fill_vectors(
    folder: Path, embedder: Embedder, texts: Mapping[str, str], progress: Callable[[int, int], None]
) -> int:
    """Embed what the folder lacks of these keyed texts, and return how many that was. A kill loses one part at most."""
    stored = load_vectors(folder)
    lacking = [text for key, text in texts.items() if key not in stored]
    for start in range(0, len(lacking), _TEXTS_IN_PART):
        progress(start, len(lacking))
        part = embed_texts(embedder, lacking[start : start + _TEXTS_IN_PART])
        save_part(folder, part)
        stored |= part
    if len(stored) > 2 * len(texts) or len(list(folder.glob("*"))) > _MOST_PARTS:
        remove_others(folder, {save_part(folder, {key: stored[key] for key in texts})})
    return len(lacking)


# Every text is nearest to something. Below this, one that shares no word with the query is no hit.
_LEAST_SIMILARITY = 0.25


def update_vectors(home: Home, model: str, progress: Callable[[int, int], None] = lambda done, total: None) -> int:
    """Embed each published text that has no vector yet, and return how many. The caller is the home's writer."""
    embedder, texts = load_embedder(home, model), list[str]()
    with published_builds(home) as registries:
        for registry in registries:
            if registry.text_files:
                with registry.reading_segments():
                    texts += registry.column(f"""SELECT concat_ws(chr(10), nullif(heading, ''), text)
                        FROM {parquet_files(registry.text_files)} WHERE NOT has_secret
                        AND source_key IN (SELECT source_key FROM sources WHERE status = 'indexed')""")
            texts += [_embedded(item_passage(item)) for item in items_of(registry)]
    folder = _folder(home.evidence, embedder)
    count = fill_vectors(folder, embedder, {text_key(text): text for text in texts}, progress)
    remove_others(folder.parent, {folder.name})
    index.vectors_stamp(home).parent.mkdir(exist_ok=True)
    index.vectors_stamp(home).write_text(embedder.id)
    return count


class Meanings:
    """The vectors of all that one reader may search. A chunk that has none yet is ranked by its words alone."""

    def __init__(self, home: Home, model: str, chunks: Mapping[str, str]) -> None:
        """Load the vectors of the chunks. `chunks` maps the key of each chunk to that of its text."""
        self._home = home
        self._embedder = load_embedder(home, model)
        self._stored = load_vectors(_folder(home.evidence, self._embedder))
        self._chunks = {key: self._stored[text] for key, text in chunks.items() if text in self._stored}
        self.set_items(())

    def set_items(self, items: Sequence[IndexedPassage]) -> None:
        """Add the vectors of these knowledge items, and embed those that have none."""
        known = self._stored | load_vectors(_folder(self._home.memory, self._embedder)) if items else {}
        new = embed_texts(self._embedder, (text for text in map(_embedded, items) if text_key(text) not in known))
        self._keep_remembered(new)
        known |= new
        vectors = self._chunks | {item.chunk: known[text_key(_embedded(item))] for item in items}
        self._keys = sorted(vectors)
        self._matrix = np.array([vectors[key] for key in self._keys], np.float32)

    def similarities(self, query: str) -> dict[str, float]:
        """Return the cosine of the query with each chunk and item, by its key."""
        found = (self._matrix @ self._embedder.embed(query)).tolist() if self._keys else []
        return dict(zip(self._keys, found, strict=True))

    @staticmethod
    def nearest(similarities: Mapping[str, float], count: int) -> list[str]:
        """Return the keys of the `count` most similar chunks, leaving out those that are not similar at all."""
        best = heapq.nlargest(count, similarities, key=similarities.__getitem__)
        return [key for key in best if similarities[key] >= _LEAST_SIMILARITY]

    def _keep_remembered(self, new: Stored) -> None:
        """Store the new vectors of remembered items, under the lock, so that none outlives an erased item."""
        if new and self._home.memory.is_dir():
            with suppress(OSError), changing_memory(self._home):
                remembered = {text_key(_embedded(item_passage(item))) for item in load_memory(self._home).items}
                if kept := {key: vector for key, vector in new.items() if key in remembered}:
                    save_part(_folder(self._home.memory, self._embedder), kept)


def _embedded(item: IndexedPassage) -> str:
    return "\n".join(filter(None, (item.context, item.text)))


def _folder(parent: Path, embedder: Embedder) -> Path:
    return parent / "vectors" / embedder.id
