"""The parts of a course that teach nothing: its objectives, its worksheets, and its students' pitches."""

import re
from collections import Counter
from functools import cache

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.language import language_data
from mega_brain_dagster.language.phrases import PhraseFinder, listed_phrases

_BLANK = re.compile(r"_{4}|\.{8}")
_OPENING = 1500
"""Characters. A lesson says this early that it is one."""


def chores_of_course(source: SourceText, title: str) -> set[int]:
    """Return the chunks that state a lesson's aims, set an exercise, or are a student's.

    A heading such as "Objectives" and a phrase such as "my business is" count only in a source that is a lesson.
    """
    chunks, finders = source.chunks, _finders()
    headings = {chunk.heading for chunk in chunks if chunk.heading}
    opening = f"{fold_aligned(title)}\n{fold_aligned(chunks[0].heading or '') if chunks else ''}"
    is_lesson = finders["titles"].find(opening) or finders["openings"].find(source.folded[:_OPENING])
    kinds = ("headings", "lesson_headings") if is_lesson else ("headings",)
    chores = {heading for heading in headings if any(finders[kind].find(fold_aligned(heading)) for kind in kinds)}
    speakers = {chunk.speaker for chunk in chunks if chunk.speaker}
    students = {speaker for speaker in speakers if finders["students"].find(fold_aligned(speaker))}
    found = {source.locate(start, end)[0] for _, start, end in finders["aims"].find(source.folded)}
    if is_lesson:
        pitches = {source.locate(start, end)[0] for _, start, end in finders["pitches"].find(source.folded)}
        said: Counter[str | None] = Counter()
        for chunk in chunks:
            said[chunk.speaker] += len(chunk.text)
        teacher = max(said, key=said.__getitem__, default=None)
        students |= {speaker for at in pitches if (speaker := chunks[at].speaker) and speaker != teacher}
        found |= set() if speakers else pitches
    has_blanks = "____" in source.text or "........" in source.text
    return found | {
        at
        for at, chunk in enumerate(chunks)
        if chunk.heading in chores or chunk.speaker in students or (has_blanks and _BLANK.search(chunk.text))
    }


@cache
def _finders() -> dict[str, PhraseFinder]:
    return {name: PhraseFinder(listed_phrases(entry)) for name, entry in language_data("passages")["course"].items()}
