"""Plain text, with or without front matter, speaker labels and timestamps."""

import re

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.formats.captions import has_cues, read_subtitles
from mega_brain_dagster.sources.lines import numbered, unwrap, without_page_margins
from mega_brain_dagster.sources.metadata import describe, read_link, split_front_matter
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import clean, is_generic_title, make_chunks
from mega_brain_dagster.sources.records import chunks_in_front_matter
from mega_brain_dagster.sources.turns import find_turns

_HASH_LINES = re.compile(r"\s*+(?:# .*+\n)++")


def read(text: str, notes: Notes) -> list[Source]:
    """Return the one source in a text file."""
    fields, warnings, body = split_front_matter(text)
    if has_cues(body[:10_000].lstrip().split("\n")):
        return read_subtitles(text, notes)
    title, url, body = _split_header(body, notes)
    pieces = unwrap(without_page_margins(numbered(body.rstrip()), notes))
    source = Source(
        chunks_in_front_matter(fields, notes) + make_chunks(find_turns(pieces, notes, fields)), title=title, url=url
    )
    return [describe(notes.onto(source), fields, warnings)]


def _split_header(text: str, notes: Notes) -> tuple[str | None, str | None, str]:
    """Return the title and link in the "# " lines that open a text, and the rest. A title stands above its link."""
    if not (header := _HASH_LINES.match(text)):
        return None, None, text
    lines = [clean(line[1:]) for line in header[0].strip().split("\n")]
    at, url = next(((at, url) for at, line in enumerate(lines) if (url := read_link(line))), (1, None))
    title = lines[at - 1] if at and not is_generic_title(lines[at - 1]) else None
    if not url:
        return title, None, text
    notes.leave_out("header", header[0])
    return title, url, "\n" * header[0].count("\n") + text[header.end() :]
