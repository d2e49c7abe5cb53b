"""Passages whose role and facet are named by the headings above them, as in "SDR > Responsibilities"."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice

from mega_brain_dagster.detection.passages.cues import ROLE_MARK, Language
from mega_brain_dagster.detection.passages.excerpts import HEADING_JOINT, Excerpt, Excerpts
from mega_brain_dagster.detection.passages.facets import ROLE_FACETS
from mega_brain_dagster.detection.passages.roles import masked, role_names
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.records import Chunk, Mention, Passage

RoleFinder = Callable[[SourceText], Sequence[Mention]]

_LONGEST_HEADING = 80
_DETERMINER = "our "
"""A word such as "closer" is taken for a role only after a determiner, which headings leave out."""
_CHUNKS_READ = 4
_SCORES = (0.88, 0.8, 0.7)
"""For the first excerpts of a section. Later ones drift from what the heading names."""
_LOWEST_SCORE = 0.5
_FEWEST_STEPS = 3
_HEADED_FACETS = tuple(facet for facet in ROLE_FACETS if facet != "general")


def section_passages(excerpts: Excerpts, title: str | None, find_roles: RoleFinder) -> Iterator[Passage]:
    """The opening of each section that is headed by a facet, when that heading or the one above it names a role."""
    chunks, language = excerpts.source.chunks, excerpts.language
    for heading, section in groupby(range(len(chunks)), key=lambda position: chunks[position].heading):
        subject = _subject(excerpts, heading, title, find_roles) if heading else None
        if not subject:
            continue
        facet, roles, context = subject
        runs = (run for position in islice(section, _CHUNKS_READ) for run in excerpts.runs(position, context))
        body = language[f"body_{facet}"]
        fitting = (run for run in runs if body.search(excerpts.sentences(run.chunk).folded[run.start : run.end]))
        if facet == "hiring":
            fitting = (run for run in islice(fitting, 1) if _is_overview(chunks[run.chunk].text, run))
        for score, run in zip(_SCORES, fitting, strict=False):
            if score * run.quality >= _LOWEST_SCORE:
                yield from (run.passage("role", role, facet, score) for role in roles)


def _is_overview(text: str, run: Excerpt) -> bool:
    """Whether a run opens a paragraph, or a list with several of its items. One step of an interview tells nothing."""
    lines = text.count("\n", run.start, run.end) + 1
    return "\n" not in text[: run.start] and lines >= min(_FEWEST_STEPS, text.count("\n") + 1)


def _subject(
    excerpts: Excerpts, heading: str, title: str | None, find_roles: RoleFinder
) -> tuple[str, list[str], str] | None:
    """A section's facet, its roles, and the headings that say so."""
    *above, own = heading.split(HEADING_JOINT)
    if len(own) > _LONGEST_HEADING or "section" not in excerpts.line_cues(own):
        return None
    language = excerpts.language
    text, roles = _read(own, find_roles)
    facet = _facet(language, text)
    if not facet:
        return None
    if roles:
        return facet, roles, own
    parent = above[-1] if above else title
    if not parent or len(parent) > _LONGEST_HEADING:
        return None
    kind = language["document_kind"].search(fold_aligned(parent))
    text, roles = _read(parent[: kind.start()] if kind else parent, find_roles)
    return (facet, roles, parent + HEADING_JOINT + own) if language["role_heading"].fullmatch(text) else None


def _read(heading: str, find_roles: RoleFinder) -> tuple[str, list[str]]:
    """A heading's folded text with its roles masked, and those roles."""
    framed = _DETERMINER + " ".join(word.lower() if word.istitle() else word for word in heading.split())
    named = role_names(find_roles(SourceText.of([Chunk(heading), Chunk(framed)])))
    if plain := [mention for mention in named if mention.chunk == 0]:
        named, text = plain, masked(fold_aligned(heading), 0, len(heading), plain)
    else:
        text = masked(fold_aligned(framed), len(_DETERMINER), len(framed), named)
    return text.strip(" :~.*"), list(dict.fromkeys(mention.name for mention in named))


def _facet(language: Language, heading: str) -> str | None:
    if ROLE_MARK in heading:
        parts = language["role_then_facet"].fullmatch(heading) or language["facet_then_role"].fullmatch(heading)
        heading = parts["facet"] if parts else ""
    return next((facet for facet in _HEADED_FACETS if language[f"heading_{facet}"].fullmatch(heading)), None)
