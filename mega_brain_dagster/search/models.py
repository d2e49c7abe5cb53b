"""The files of a model: in a folder of the user's, or on the Hugging Face hub at a pinned revision."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mega_brain_dagster.core.errors import ConfigError, MegaBrainError
from mega_brain_dagster.core.home import Home

ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
_REVISIONS = {
    ENGLISH_RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    MULTILINGUAL_RERANKER: "1427fd652930e4ba29e8149678df786c240d8825",
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
}
_SECONDS_TO_REACH_HUB = 3


class HubUnreachable(MegaBrainError):
    """The model is not on this machine, and the hub does not answer."""


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    """As the settings give it."""
    folder: Path | None
    revision: str | None
    """None for a folder, and for a hub model that we do not know: that one stays as it was first fetched."""

    @classmethod
    def named(cls, home: Home, name: str) -> "Model":
        """A folder, taken from the home where it is relative, or else a hub name with an optional `@revision`."""
        folder = home.root / Path(name).expanduser()
        if folder.is_dir() or name.startswith((".", "~")) or Path(name).is_absolute():
            return cls(name, folder, None)
        name, _, revision = name.partition("@")
        return cls(name, None, revision or _REVISIONS.get(name))

    def local_file(self, choices: Sequence[str]) -> Path | None:
        """The first of these files that is on this machine."""
        if self.folder:
            return next((self.folder / name for name in choices if (self.folder / name).is_file()), None)
        from huggingface_hub import try_to_load_from_cache

        found = (try_to_load_from_cache(self.name, name, revision=self.revision) for name in choices)
        return next((Path(path) for path in found if isinstance(path, str)), None)

    def file(self, choices: Sequence[str]) -> Path | None:
        """The first of these files that the model has, fetched with a progress bar where it must be."""
        if (local := self.local_file(choices)) or self.folder:
            return local
        return next((path for name in choices if (path := self._fetch(name))), None)

    def _fetch(self, name: str) -> Path | None:
        from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url

        try:
            # A download tries again for minutes where there is no network. This asks once.
            get_hf_file_metadata(hf_hub_url(self.name, name, revision=self.revision), timeout=_SECONDS_TO_REACH_HUB)
            return Path(hf_hub_download(self.name, name, revision=self.revision))
        except errors.RemoteEntryNotFoundError:
            return None
        except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError, errors.HFValidationError):
            raise ConfigError(
                f"config/settings.yaml names the model {self.name}, which is neither a folder nor on the Hugging Face "
                "hub. Check its spelling."
            ) from None
        except Exception as error:  # The hub's client and its HTTP library share no base of errors.
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise HubUnreachable(f"{self.name} could not be fetched from the Hugging Face hub ({cause})") from error
