"""Passages whose role and facet are named by the headings above them, as in "SDR > Responsibilities"."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from mega_brain_dagster.detection.passages.cues import ROLE_MARK, Language, spaced
from mega_brain_dagster.detection.passages.excerpts import HEADING_JOINT, Excerpts
from mega_brain_dagster.detection.passages.facets import ROLE_FACETS
from mega_brain_dagster.detection.passages.roles import masked
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.aligned import fold_aligned
from mega_brain_dagster.foundation.records import Chunk, Mention, Passage

RoleFinder = Callable[[SourceText], Sequence[Mention]]

_LONGEST_HEADING = 80
_SCORES = (0.85, 0.7)
"""For the first chunks of a section. Later ones drift from what the heading names."""


def section_passages(excerpts: Excerpts, title: str | None, find_roles: RoleFinder) -> Iterator[Passage]:
    """The opening of each section that is headed by a facet, when that heading or the one above it names a role."""
    chunks, language = excerpts.source.chunks, excerpts.language
    for heading, section in groupby(range(len(chunks)), key=lambda position: chunks[position].heading):
        if not heading:
            continue
        *above, own = heading.split(HEADING_JOINT)
        if len(own) > _LONGEST_HEADING or "section" not in language.cues(spaced(fold_aligned(own))):
            continue
        text, roles = _read(own, find_roles)
        facet = _facet(language, text)
        if facet and not roles and (parent := above[-1] if above else title):
            text, roles = _read(parent, find_roles)
            roles = roles if language["role_heading"].fullmatch(text) else []
            own = f"{parent}{HEADING_JOINT}{own}"
        if not facet:
            continue
        for position, score in zip(section, _SCORES, strict=False):
            if roles and (excerpt := excerpts.opening(position, own)):
                yield from (excerpt.passage("role", role, facet, score) for role in roles)


def _read(heading: str, find_roles: RoleFinder) -> tuple[str, list[str]]:
    """A heading's folded text with its roles masked, and those roles."""
    if len(heading) > _LONGEST_HEADING:
        return "", []
    found = find_roles(SourceText.of([Chunk(heading)]))
    named = sorted(mention for mention in found if mention.detection_type != "inferred")
    text = masked(fold_aligned(heading), 0, len(heading), named)
    return text.strip(" :~.*"), list(dict.fromkeys(mention.name for mention in named))


def _facet(language: Language, heading: str) -> str | None:
    if ROLE_MARK in heading:
        parts = language["role_then_facet"].fullmatch(heading) or language["facet_then_role"].fullmatch(heading)
        heading = parts["facet"] if parts else ""
    facets = (facet for facet in ROLE_FACETS if facet != "general")
    return next((facet for facet in facets if language[f"heading_{facet}"].fullmatch(heading)), None)
