"""Plain text, with or without front matter, speaker labels and timestamps."""

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.formats import subtitles
from mega_brain_dagster.sources.lines import numbered, unwrap
from mega_brain_dagster.sources.metadata import describe, split_front_matter
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pages import without_page_margins
from mega_brain_dagster.sources.pieces import make_chunks
from mega_brain_dagster.sources.turns import find_turns


def read(text: str, notes: Notes) -> list[Source]:
    fields, warnings, body = split_front_matter(text)
    if subtitles.has_cues(body[:10_000].lstrip().split("\n")):
        return subtitles.read(text, notes)
    pieces = unwrap(without_page_margins(numbered(body.rstrip()), notes))
    return [describe(notes.onto(Source(make_chunks(find_turns(pieces, notes)))), fields, warnings)]
