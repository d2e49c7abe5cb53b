"""`insights/comparisons/`: one JSON file for each subject that a model has compared, and its way into the registry."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from mega_brain_dagster.core.files import checksums, load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.text import digest

_FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Position:
    """One answer to a question, and the insights that state it."""

    stance: str
    ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Question:
    """A disagreement if it has several positions, else an agreement."""

    question: str
    positions: tuple[Position, ...]


@dataclass(frozen=True, slots=True)
class Comparison:
    """What a model made of one subject's insights."""

    entity_type: str
    canonical: str
    model: str
    date: str
    questions: tuple[Question, ...]
    insight_ids: tuple[str, ...]
    """All that the subject had at the time."""


_COMPARISON = TypeAdapter(Comparison)


def comparison_files(home: Home) -> list[Path]:
    """Return the file of each comparison."""
    return sorted(home.insights.glob("comparisons/[!.]*.json"))


def load_comparisons(home: Home) -> dict[Path, Comparison]:
    """Return the comparisons that are undamaged, by their files. A newer format is refused."""
    files = {
        file: load_versioned(file, _FORMAT_VERSION, _COMPARISON.validate_python) for file in comparison_files(home)
    }
    return {file: comparison for file, comparison in files.items() if comparison}


def save_comparison(home: Home, name: str, comparison: Comparison) -> Path:
    """Write a comparison, and return its file. The caller is `changing` the store."""
    file = home.insights / "comparisons" / f"{name}.json"
    save_versioned(file, _FORMAT_VERSION, asdict(comparison), indent=2)
    return file


def follow_insights(
    home: Home, layers: Mapping[str, Layer], erased: set[str], versions: dict[str, int]
) -> Iterator[tuple[Path, Comparison | None]]:
    """Have the stored comparisons follow their insights. Yield each file that stays, with None if it is damaged.

    One that saw an insight which is private now is deleted, since any of its words may tell of that. A question goes
    when one of its insights is erased. `versions` are the store's checksums, and are kept true.
    """
    stored = load_comparisons(home)
    for file in comparison_files(home):
        if comparison := stored.get(file):
            if "L3" in map(layers.get, comparison.insight_ids) or erased.issuperset(comparison.insight_ids):
                file.unlink()
                versions.pop(file.relative_to(home.insights).as_posix(), None)
                continue
            left = tuple(q for q in comparison.questions if all(erased.isdisjoint(p.ids) for p in q.positions))
            if left != comparison.questions:
                save_comparison(home, file.stem, comparison := replace(comparison, questions=left))
                versions |= checksums(home.insights, [file])
        yield file, comparison


def position_rows(comparison: Comparison) -> list[list[str | int]]:
    """Return a comparison's rows of the table `placed_positions`."""
    subject = comparison.entity_type, comparison.canonical
    return [
        [*subject, question_id, place, question.question, number, position.stance, insight_id, comparison.model]
        for place, question in enumerate(comparison.questions)
        for question_id in [f"q{digest(*subject, repr(question))[:11]}"]
        for number, position in enumerate(question.positions, 1)
        for insight_id in position.ids
    ]
