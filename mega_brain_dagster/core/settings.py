"""The settings in `config/settings.yaml`: how the product works on this machine. Thresholds are elsewhere."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt, field_validator

from mega_brain_dagster.core.config import Settings, load_config
from mega_brain_dagster.core.home import Home


class InboxSettings(Settings):
    follow_links: bool


class ExecutionSettings(Settings):
    workers: PositiveInt | None
    dask_scheduler: str | None


class DocumentSettings(Settings):
    language: Literal["en", "pt"] | None


class RecallSettings(Settings):
    reranker: Annotated[str, Field(min_length=1)]
    embedding_model: str | None

    @field_validator("reranker", mode="before")
    @classmethod
    def _as_typed(cls, given: object) -> object:
        """Take a bare off or on, which YAML reads as false or true, for "off" or "auto"."""
        if given is None or isinstance(given, bool):
            return "auto" if given else "off"
        return given.strip().lower() if isinstance(given, str) and given.strip().lower() in ("auto", "off") else given


class DistillSettings(Settings):
    task_words: Annotated[int, Field(ge=50)]
    at_once: PositiveInt
    timeout_seconds: PositiveInt
    model: str | None
    unasked: bool


class TranscriptionSettings(Settings):
    model: Annotated[str, Field(min_length=1)]


class HomeSettings(Settings):
    inbox: InboxSettings
    execution: ExecutionSettings
    documents: DocumentSettings
    recall: RecallSettings
    distill: DistillSettings
    transcription: TranscriptionSettings
    delegate: Annotated[tuple[str, ...], Field(min_length=1)] | None


def load_settings(home: Home) -> HomeSettings:
    """Load the home's settings on top of the defaults."""
    return load_config(HomeSettings, "settings.yaml", home)
