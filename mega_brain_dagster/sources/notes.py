"""What a reader notes about a source besides its text: its layout, what was left out, doubts and warnings."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.core.text import count_of, fold
from mega_brain_dagster.sources.pieces import Outline

_THIS_FILE = '"/<this file>"'
"""Stands for the path in a warning, since reading never sees where a file lies."""
_MOST_DOUBTS = 3
_MOST_LABELS = 8


@dataclass(frozen=True, slots=True)
class Declared:
    """Who speaks in a file, as its front matter or its entry in `config/sources.yaml` says."""

    speakers: tuple[str, ...] = ()
    guests: tuple[str, ...] = ()
    host: str | None = None
    speaker: str | None = None
    """The person whose words are those without a label."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The person behind each label, or "" for a label that is no speaker."""

    def person(self, speaker: str | None) -> str | None:
        """Return the person that the user's config maps a speaker's label to, or the label itself if it is not mapped.

        Returns None for a label that the config maps to nobody.
        """
        if not (speaker and self.labels):
            return speaker
        return next((name for label, name in self.labels.items() if fold(label) == fold(speaker)), speaker) or None


class Notes:
    """What a reader learns about one source besides its text. `settled` is what the user's config says of it."""

    def __init__(self, settled: Declared | None = None) -> None:
        self.settled = settled or Declared()
        self.layout: str | None = None
        self.warnings: list[str] = []
        self._doubts: list[tuple[int | None, str | None, str]] = []
        self._left_out: list[tuple[str, str]] = []

    def part(self) -> "Notes":
        """Return empty notes for another source of the same file."""
        return Notes(self.settled)

    def doubt(self, line: int | None, label: str | None, why: str) -> None:
        """Note that a speaker or time was withheld. `why` is a whole sentence, without the remedy."""
        self._doubts.append((line, label, why))

    def leave_out(self, reason: str, text: str) -> None:
        """Note text that is not read. The reason is a noun, such as "code"."""
        self._left_out.append((reason, text))

    def onto(self, source: Source, outline: Outline | None = None) -> Source:
        """Return the source with these notes added. `outline` is that of its headings, if it has any."""
        if outline:
            self.leave_out("headings with no text below", outline.unread(source.chunks))
        return replace(
            source,
            warnings=(*source.warnings, *dict.fromkeys(self.warnings), *filter(None, [self._doubt_warning()])),
            facts=(*source.facts, *([("layout", self.layout)] if self.layout else [])),
            left_out=(*source.left_out, *self._left_out),
        )

    def _doubt_warning(self) -> str | None:
        if not self._doubts:
            return None
        doubts = list(dict.fromkeys(f"Line {line}: {why}" if line else why for line, _, why in self._doubts))
        if more := doubts[_MOST_DOUBTS:]:
            doubts[_MOST_DOUBTS:] = [f"The same goes for {count_of(len(more), 'more place')}."]
        labels = list(dict.fromkeys(label for _, label, _ in self._doubts if label))[:_MOST_LABELS]
        entry = {"labels": {label: label for label in labels}} if labels else {"speaker": ""}
        return " ".join([*doubts, how_to_settle(entry)])


def how_to_settle(entry: Mapping[str, Any]) -> str:
    """Return the last sentence of a warning, with the line to write into `config/sources.yaml`."""
    keys = ", ".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in entry.items())
    return f"To settle it, complete this line and add it to config/sources.yaml: {_THIS_FILE}: {{{keys}}}"


def with_path(warning: str, path: str) -> str:
    """Return a warning with the file's path, below the inbox, in the line that it suggests."""
    return warning.replace(_THIS_FILE, json.dumps(f"/{path}", ensure_ascii=False))
