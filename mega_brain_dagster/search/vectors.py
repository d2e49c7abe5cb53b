"""Embeddings on disk, by the hash of their text, so that each text is embedded once whatever becomes of its file."""

import hashlib
import io
import uuid
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.sealed import remove_others
from mega_brain_dagster.search.embedding import Embedder

_FORMAT_VERSION = 1
_TEXTS_IN_PART = 256
_MOST_PARTS = 16

Stored = dict[str, NDArray[np.float16]]


def text_key(text: str) -> str:
    """As DuckDB's `md5` gives it, which keys all chunks without fetching their text."""
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()


def load_vectors(folder: Path) -> Stored:
    """A damaged part is passed over, and its texts are embedded again."""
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
    return {text_key(text): embedder.embed(text).astype(np.float16) for text in texts}


def save_part(folder: Path, stored: Stored) -> str:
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
