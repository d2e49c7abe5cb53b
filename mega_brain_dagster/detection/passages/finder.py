"""All passages of one source."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from mega_brain_dagster.detection.passages.concepts import concept_passages
from mega_brain_dagster.detection.passages.cues import language
from mega_brain_dagster.detection.passages.excerpts import Excerpts
from mega_brain_dagster.detection.passages.roles import role_passages
from mega_brain_dagster.detection.passages.sections import RoleFinder, section_passages
from mega_brain_dagster.detection.passages.themes import theme_passages
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.records import Mention, Passage, Speaker, ThemeHit


def find_passages(
    source: SourceText,
    mentions: Sequence[Mention],
    themes: Sequence[ThemeHit],
    speakers: Sequence[Speaker],
    *,
    title: str | None,
    find_roles: RoleFinder,
) -> list[Passage]:
    """The passages that are good enough to show, in the order of the text. Those of one entity never overlap.

    `find_roles` is the role detector's `find`, which reads the headings and the title.
    """
    excerpts = Excerpts(source, speakers, language())
    found = chain(
        role_passages(excerpts, mentions),
        section_passages(excerpts, title, find_roles),
        theme_passages(excerpts, themes),
        concept_passages(excerpts, mentions),
    )
    return _without_overlaps(found)


def _without_overlaps(passages: Iterable[Passage]) -> list[Passage]:
    kept: dict[tuple[int, str, str], list[Passage]] = defaultdict(list)
    for passage in sorted(passages, key=lambda passage: (-passage.score, passage[:6])):
        rivals = kept[passage.chunk, passage.entity_type, passage.name]
        if all(rival.end <= passage.start or passage.end <= rival.start for rival in rivals):
            rivals.append(passage)
    return sorted(chain.from_iterable(kept.values()), key=lambda passage: passage[:6])
