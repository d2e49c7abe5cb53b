"""A table in a document whose header row names a speaker and a text: each row is a turn."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from mega_brain_dagster.sources.columns import find_speakers, find_starts, is_speaker_key
from mega_brain_dagster.sources.fields import TEXT_KEYS, key_of
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import UNNAMED, Join, Piece, ends_sentence
from mega_brain_dagster.sources.times import stamp_at

_BORDER = " | "
_LONGEST_HEADER = 150


def with_tables_as_turns(pieces: list[Piece], notes: Notes) -> list[Piece]:
    """The pieces, with each such table as its turns and without its header row."""
    tops = [index for index, piece in enumerate(pieces) if "|" in piece.text and len(piece.text) < _LONGEST_HEADER]
    laid: list[Piece] = []
    done = looked = 0
    for top in tops:
        if top < looked:
            continue
        below = (pieces[index] for index in range(top + 1, len(pieces)))
        rows = list(takewhile(lambda piece: piece.join == Join.ITEM, below))
        looked = top + 1 + len(rows)
        if len(rows) > 1 and (turns := _turns([key_of(cell) for cell in pieces[top].text.split(_BORDER)], rows)):
            # What follows the table is not its last speaker's.
            laid += [*pieces[done:top], *turns, turns[-1]._replace(text="", speaker=UNNAMED, start_seconds=None)]
            done, notes.layout = looked, "table"
    return laid + pieces[done:] if laid else pieces


def _turns(keys: Sequence[str], rows: Sequence[Piece]) -> list[Piece]:
    """None for an agenda, which names speakers too but has no sentences."""
    text_key = next((key for key in (*TEXT_KEYS, "message", "mensagem") if key in keys), None)
    if not text_key or not any(is_speaker_key(key) or key in ("name", "nome", "who", "quem") for key in keys):
        return []
    records = [dict(_cells(row.text.split(_BORDER), keys, text_key)) for row in rows]
    texts = [record.pop(text_key) for record in records]
    speakers = find_speakers(records, {}, timed=False)
    if not any(speakers) or sum(ends_sentence(text) or text.count(" ") > 8 for text in texts) <= len(rows) / 2:
        return []
    starts = find_starts(records, sum(text.count(" ") + 1 for text in texts)).seconds
    return [
        row._replace(text=text, join=Join.CHUNK, speaker=speaker, start_seconds=start)
        for row, text, speaker, start in zip(rows, texts, speakers, starts, strict=True)
    ]


def _cells(cells: list[str], keys: Sequence[str], text_key: str) -> Iterator[tuple[str, str]]:
    """Empty cells are gone by now, so in a short row the longest cell is the text, and the others go by their looks."""
    if len(cells) >= len(keys):
        start = keys.index(text_key)
        end = start + 1 + len(cells) - len(keys)
        yield from zip(keys, [*cells[:start], _BORDER.join(cells[start:end]), *cells[end:]], strict=True)
        return
    names = [cell for cell in cells if not stamp_at(cell, 0) and not cell.isdecimal()]
    text = max(names, key=lambda cell: (ends_sentence(cell), len(cell)), default="")
    yield text_key, text
    speaker_key = next((key for key in keys if is_speaker_key(key)), "speaker")
    yield from [(speaker_key, name) for name in names if name != text][:1]
    time_key = next((key for key in keys if find_starts([{key: "0:01"}], 1).seconds[0]), "start")
    yield from [(time_key, cell) for cell in cells if stamp_at(cell, 0)][:1]
