"""Plain text, with or without front matter, speaker labels and timestamps."""

from mega_brain_dagster.foundation.decoding import decode
from mega_brain_dagster.foundation.records import Source
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.lines import text_pieces
from mega_brain_dagster.sources.metadata import describe, split_front_matter
from mega_brain_dagster.sources.turns import find_turns


def read(data: bytes) -> list[Source]:
    fields, warnings, body = split_front_matter(decode(data))
    return [describe(Source(make_chunks(find_turns(text_pieces(body)))), fields, warnings)]
