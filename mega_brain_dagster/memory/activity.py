"""The logs in `memory/` of what was asked, what was recalled, and whether it helped."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TypeVar

from mega_brain_dagster.core.errors import require_format
from mega_brain_dagster.core.files import append_lines, now, read_lines, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest, words
from mega_brain_dagster.memory.store import changing_memory

_FORMAT_VERSION = 1
QUESTION_PREFIX = "question:"


@dataclass(frozen=True, slots=True)
class Question:
    """One question that was asked, and whether it was answered."""

    timestamp: str
    text: str
    status: str
    """answered or no_evidence."""
    subjects: Sequence[str]
    """The entities that it was taken to be about."""
    facet: str | None
    private: bool


@dataclass(frozen=True, slots=True)
class Recalled:
    """One search, and the citations that it gave."""

    timestamp: str
    text: str
    """The query."""
    citations: Sequence[str]
    private: bool


@dataclass(frozen=True, slots=True)
class Feedback:
    """One verdict on whether a recalled citation helped."""

    timestamp: str
    citation: str
    helped: bool
    text: str
    """The note that came with it, if any."""


@dataclass(slots=True)
class QuestionGroup:
    """Questions with the same words, or with the same facet and subjects."""

    id: str
    latest_text: str
    unanswered: list[Question]
    """Each time that one found no evidence, unless those words were answered since. Oldest first."""


def question_groups(questions: Sequence[Question]) -> list[QuestionGroup]:
    """Group the questions that ask the same, and keep in each group those that are still unanswered."""
    groups: dict[tuple[str, ...], QuestionGroup] = {}
    keys: dict[tuple[str, ...], tuple[str, ...]] = {}
    for question in questions:
        said = tuple(words(question.text))
        meant = (question.facet, "", *sorted(question.subjects)) if question.facet and question.subjects else said
        key = keys.setdefault(said, meant)
        group = groups.setdefault(key, QuestionGroup(QUESTION_PREFIX + digest(*key)[:10], question.text, []))
        if question.status == "no_evidence":
            group.latest_text = question.text
            group.unanswered.append(question)
        else:
            group.unanswered = [earlier for earlier in group.unanswered if tuple(words(earlier.text)) != said]
    return list(groups.values())


Record = TypeVar("Record", Question, Recalled, Feedback)
_FILES = {Question: "questions.jsonl", Recalled: "recalls.jsonl", Feedback: "feedback.jsonl"}


def record_question(
    home: Home, text: str, status: str, *, subjects: Sequence[str] = (), facet: str | None = None, private: bool = False
) -> None:
    """Add a question to its log, if the home can be written to."""
    _note(home, Question(now(), text, status, list(subjects), facet, private))


def record_recall(home: Home, query: str, citations: Sequence[str], *, private: bool = False) -> None:
    """Add a search to its log, if the home can be written to."""
    _note(home, Recalled(now(), query, list(citations), private))


def record_feedback(home: Home, records: Sequence[Feedback]) -> None:
    """Add feedback to its log, and return once it is on disk."""
    with changing_memory(home):
        append_lines(_path(home, Feedback), *({"version": _FORMAT_VERSION, **asdict(record)} for record in records))
        with _path(home, Feedback).open("ab") as file:
            os.fsync(file.fileno())


def read_activity(home: Home, kind: type[Record]) -> list[Record]:
    """Read all questions, searches or feedback, oldest first. A damaged line is skipped."""
    records = []
    for line in read_lines(_path(home, kind)):
        with suppress(KeyError, TypeError):
            require_format(_path(home, kind), line["version"], _FORMAT_VERSION)
            records.append(kind(**{field.name: line[field.name] for field in fields(kind)}))
    return records


def rewrite_activity(home: Home, kind: type[Record], records: Iterable[Record]) -> None:
    """Replace a log with these records. The caller holds `changing_memory`."""
    if _path(home, kind).exists():
        lines = (json.dumps({"version": _FORMAT_VERSION, **asdict(record)}) + "\n" for record in records)
        write_file(_path(home, kind), "".join(lines))


def _note(home: Home, record: Question | Recalled) -> None:
    """Append a record, unless the home is missing or read-only: asking must work there too, and create nothing."""
    if home.root.is_dir():
        with suppress(OSError), changing_memory(home):
            append_lines(home.memory / _FILES[type(record)], {"version": _FORMAT_VERSION, **asdict(record)})


def _path(home: Home, kind: type[Record]) -> Path:
    return home.memory / _FILES[kind]
