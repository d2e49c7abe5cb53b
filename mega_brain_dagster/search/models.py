"""The files of a model: in a folder of the user's, or on the Hugging Face hub at a pinned revision.

Files are fetched with a plain request, because the hub's own downloader reports on the machine, sends the user's
token with every request, and retries a stalled transfer for over a minute.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from platformdirs import user_cache_path

from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest, slugify

if TYPE_CHECKING:
    from requests import PreparedRequest, Response

ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
PAUSE_SECONDS = 300
"""How long a model that could not be fetched is left alone."""
_SECONDS_OF_SILENCE = 5
# A transfer has also stalled when it takes longer than this for one block.
_SECONDS_FOR_BLOCK, _BLOCK = 8, 256 * 1024


class _Pinned(NamedTuple):
    revision: str | None
    megabytes: int


_PUBLIC_MODELS = {
    ENGLISH_RERANKER: _Pinned("233902d25c440f23af6f7d6e94d2946bac0bee0a", 87),
    MULTILINGUAL_RERANKER: _Pinned("1427fd652930e4ba29e8149678df786c240d8825", 466),
    "Xenova/all-MiniLM-L6-v2": _Pinned("751bff37182d3f1213fa05d7196b954e230abad9", 23),
    "Systran/faster-whisper-small": _Pinned(None, 486),
}


class ModelError(MegaBrainError):
    """A model cannot be fetched or used. The message names the cause and the remedy."""


class FetchError(ModelError):
    """A model is not on this machine, and the hub did not supply it."""


def cache_folder() -> Path:
    """Return the folder in the user's cache that holds fetched and converted models."""
    return user_cache_path("mega-brain")


@dataclass(frozen=True, slots=True)
class Model:
    """A model that the settings name."""

    name: str
    folder: Path | None
    """None for a model on the hub."""
    revision: str | None
    """None for a folder, and for a hub model that we do not know: that one stays as it was first fetched."""

    @classmethod
    def named(cls, home: Home, name: str) -> "Model":
        """Read a setting: a folder, relative to the home, or else a hub name with an optional `@revision`."""
        folder = home.root / Path(name).expanduser()
        if folder.is_dir() or name.startswith((".", "~")) or Path(name).is_absolute():
            return cls(name, folder, None)
        name, _, revision = name.partition("@")
        return cls(name, None, revision or (_PUBLIC_MODELS[name].revision if name in _PUBLIC_MODELS else None))

    @property
    def downloads(self) -> Path:
        """Return the folder that its files are fetched into."""
        return cache_folder() / "downloads" / f"{slugify(self.name)}-{digest(self.name, self.revision or '')}"

    def local_file(self, choices: Sequence[str]) -> Path | None:
        """Return the first of these files that is on this machine, where another program may have fetched it."""
        paths = [(self.folder or self.downloads) / name for name in choices]
        if not self.folder:
            from huggingface_hub import try_to_load_from_cache

            with suppress(OSError, ValueError):
                cached = (try_to_load_from_cache(self.name, name, revision=self.revision) for name in choices)
                paths += [Path(path) for path in cached if isinstance(path, str)]
        return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113 (it never raises)

    def file(self, choices: Sequence[str]) -> Path | None:
        """Return the first of these files that the model has, and fetch it if need be. Raises `FetchError`."""
        if (local := self.local_file(choices)) or self.folder:
            return local
        return next((self.downloads / name for name in choices if _fetch(self, name)), None)


def _fetch(model: Model, name: str) -> bool:
    """Download one file, and return whether the model has it.

    A failure that cost a wait is noted in the cache, so that the next questions, in any process, do not wait again.
    """
    from huggingface_hub import constants
    from requests import RequestException
    from urllib3.exceptions import HTTPError

    note, started = model.downloads / "failed.txt", time.monotonic()
    failed = f"{model.name} could not be fetched"
    if constants.HF_HUB_OFFLINE:
        raise FetchError(f"{failed}, since HF_HUB_OFFLINE is set.")
    try:
        (model.downloads / name).parent.mkdir(parents=True, exist_ok=True)
        if note.exists() and abs(time.time() - note.stat().st_mtime) < PAUSE_SECONDS:
            raise FetchError(note.read_text("utf-8"))
        with _request(model, name) as response:
            if response.headers.get("X-Error-Code") == "EntryNotFound":
                return False
            if refusal := _refusal(model, response):
                raise FetchError(f"{failed}: {refusal}")
            _announce(model)
            _save(response, model.downloads / name)
    except (RequestException, HTTPError, TimeoutError) as error:
        message = f"{failed}: the Hugging Face hub cannot be reached, or stopped sending ({type(error).__name__})."
        if time.monotonic() - started >= _SECONDS_OF_SILENCE:
            message += f" It is tried again in {PAUSE_SECONDS // 60} minutes at the earliest."
            note.write_text(message, "utf-8")
        raise FetchError(message) from error
    except OSError as error:
        raise cache_error(model, error) from error
    return True


def cache_error(model: Model, error: OSError) -> FetchError:
    """Return the error for a cache that cannot be written to."""
    cause = describe_error(error).rstrip(".")
    return FetchError(f"{model.name} cannot be kept in the cache {cache_folder()} ({cause}). Make that writable.")


def _request(model: Model, name: str) -> "Response":
    """Ask the hub for a file. The user's token is sent only for a model that the hub does not give without one."""
    import requests
    from huggingface_hub import get_token, hf_hub_url

    def get(token: str | None) -> "Response":
        # Without an `auth` of its own, requests would send what ~/.netrc holds.
        def sign(request: "PreparedRequest") -> "PreparedRequest":
            request.headers.update({"Authorization": f"Bearer {token}"} if token else {})
            return request

        headers = {"User-Agent": "mega-brain", "Accept-Encoding": "identity"}
        return requests.get(url, headers=headers, auth=sign, stream=True, timeout=_SECONDS_OF_SILENCE)

    try:
        url = hf_hub_url(model.name, name, revision=model.revision)
    except ValueError:
        raise FetchError(f"{model.name} is neither a folder nor a model's name. Check its spelling.") from None
    response = get(None)
    is_closed = response.headers.get("X-Error-Code") == "RepoNotFound" or response.status_code in (401, 403)
    if is_closed and model.name not in _PUBLIC_MODELS and (token := get_token()):
        response.close()
        return get(token)
    return response


def _refusal(model: Model, response: "Response") -> str | None:
    """Say why a response does not hold the file. Return None if it does."""
    code = response.headers.get("X-Error-Code")
    if code == "GatedRepo":
        return "it is gated on the Hugging Face hub."
    if code == "RevisionNotFound":
        return f"its revision {model.revision} is gone from the Hugging Face hub."
    if code == "RepoNotFound" or response.status_code == HTTPStatus.UNAUTHORIZED:
        if model.name in _PUBLIC_MODELS:
            return "it is not public on the Hugging Face hub any more."
        return "it is neither a folder nor on the Hugging Face hub. Check its spelling."
    if not response.ok:
        return f"the Hugging Face hub answers {response.status_code} {response.reason}."
    # A mirror may send the file without the hub's headers.
    is_file = response.headers.get("Content-Type") == "application/octet-stream"
    if not (is_file or any("X-Repo-Commit" in each.headers for each in (*response.history, response))):
        return "something other than the Hugging Face hub answered, such as the login page of a network."
    return None


@cache
def _announce(model: Model) -> None:
    """Tell the user, once, what is being fetched and how large it is."""
    size = f" It takes {_PUBLIC_MODELS[model.name].megabytes} MB." if model.name in _PUBLIC_MODELS else ""
    sys.stderr.write(f"Fetching the model {model.name}, once, into {cache_folder()}.{size}\n")


def _save(response: "Response", target: Path) -> None:
    """Write a response's body to a file, whole or not at all, with a progress bar on a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    size = int(response.headers.get("Content-Length", 0))
    is_shown = size > _BLOCK and sys.stderr.isatty()
    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, disable=not is_shown)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch, bar:
        draft, task = Path(scratch, target.name), bar.add_task(target.name, total=size)
        with draft.open("wb") as file:
            for piece in _pieces(response):
                bar.advance(task, file.write(piece))
        draft.replace(target)


def _pieces(response: "Response") -> Iterator[bytes]:
    """Yield a body as it arrives. Raise `TimeoutError` if it trickles, which the socket does not notice."""
    received, deadline = 0, time.monotonic() + _SECONDS_FOR_BLOCK
    while piece := response.raw.read1(_BLOCK, decode_content=True):
        yield piece
        if (received := received + len(piece)) >= _BLOCK:
            received, deadline = 0, time.monotonic() + _SECONDS_FOR_BLOCK
        elif time.monotonic() > deadline:
            raise TimeoutError
