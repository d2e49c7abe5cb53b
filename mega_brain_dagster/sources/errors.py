"""Why a file was not read."""

from typing import Literal

from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.records import Layer

Status = Literal["skipped", "failed"]


class Unreadable(MegaBrainError):
    """The message gives the cause and the remedy, without the file's name.

    A file is "skipped" when it is nothing that we read, and "failed" when it should have been read but could not be.
    `transient` says that trying again could help. `layer` is L3 where the file bears a private mark.
    """

    def __init__(self, message: str, status: Status = "failed", transient: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.transient = transient
        self.layer: Layer | None = None
