"""Rich Text, through striprtf."""

import re

from striprtf.striprtf import rtf_to_text

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.captions import caption_chunks
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.errors import Unreadable
from mega_brain_dagster.sources.formats.subtitles import has_cues, read_cues
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Join, Piece, row_piece
from mega_brain_dagster.sources.turns import find_turns

_BULLET = re.compile(r"\s*+[•·◦▪\uf0b7]\s*+")
_HIDING = re.compile(r"\\(?:v|striked?)1?(?![a-z0-9])")
_TOKEN = re.compile(r"\\(?P<word>[a-zA-Z]++)(?P<number>-?\d++)? ?|\\[^*]|[{}]|[^\\{}]++|\\\*?")
_LINK_TARGET = re.compile(r'\("https?://[^"]*+"\)')


def read(data: bytes) -> list[Source]:
    notes = Notes()
    lines = [line for line in _text(data, notes).split("\n") if line.strip()]
    if has_cues(lines):
        chunks = caption_chunks([cue._replace(line=None) for cue in read_cues(lines)], notes)
    else:
        chunks = make_chunks(find_turns(map(_piece, lines), notes))
    return [notes.onto(Source(chunks, "rtf"))]


def _text(data: bytes, notes: Notes) -> str:
    broken = Unreadable("The document is broken, or is no RTF. Open it and save it again.")
    try:
        markup = decode(data)
        if not markup.lstrip().startswith("{\\rtf"):
            raise broken
        text: str = rtf_to_text(_as_shown(markup, notes), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, LookupError, OverflowError):
        raise broken from None
    # RTF writes an emoji as its two halves in UTF-16.
    return _LINK_TARGET.sub("", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _as_shown(markup: str, notes: Notes) -> str:
    """The markup without its hidden and struck text, which striprtf would keep."""
    if not _HIDING.search(markup):
        return markup
    kept, lost = [], []
    groups: list[frozenset[str]] = [frozenset()]
    for token in _TOKEN.finditer(markup):
        if token[0] == "{":
            groups.append(groups[-1])
        elif token[0] == "}":
            del groups[max(1, len(groups) - 1) :]
        elif token["word"] == "plain":
            groups[-1] = frozenset()
        elif token["word"] in ("v", "strike", "striked"):
            groups[-1] = groups[-1] - {token["word"]} if token["number"] == "0" else groups[-1] | {token["word"]}
        elif groups[-1] and token["word"] in (None, "u") and token[0] != "\\*":
            lost.append(token[0])
            continue
        kept.append(token[0])
    notes.leave_out("hidden or struck text", "".join(lost))
    return "".join(kept)


def _piece(line: str) -> Piece:
    if line.endswith("|"):
        return row_piece(line.split("|"), 1, None)
    bullet = _BULLET.match(line)
    return Piece(line[bullet.end() :], Join.ITEM) if bullet else Piece(line.strip())
