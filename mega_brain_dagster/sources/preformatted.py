"""Code fences and `<pre>` blocks. People set scripts, templates and e-mails in them, as well as code."""

import re
from collections.abc import Iterator, Sequence

from mega_brain_dagster.language import LANGUAGES, stopwords
from mega_brain_dagster.sources.lines import Line, unwrap
from mega_brain_dagster.sources.pieces import Join, Piece

_PROSE_LANGUAGES = frozenset({"", "markdown", "md", "none", "plain", "plaintext", "text", "texto", "txt"})
_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*|(?:R?\$|€|£)?\d[\d.,:]*[%ºªxkhms]?|R\$")
_AROUND_WORD = "\"'“”‘’*_()[].,;:!?…"
_CODE_LINE = re.compile(
    r"""^(?:\$ |//|/\*|#!|</?[a-z]+[ >]|[\w.\[\]]++ ?[-+:]?= ?\S|[a-z_]++: |"\w++": )|[{}]$|\);$|\w\(\)|[a-z]_\w++\("""
    r"|\s--\w|^(?:SELECT|FROM|WHERE|import|def|return|const|function|sudo|git|npm|pip|cd|export) "
)
_COMMENT = ("#", "--", ";", "%")
_FRAME = re.compile("[\u2500-\u259f]+")
_SAMPLE_LINES = 400


def is_prose(lines: Sequence[str], language: str = "") -> bool:
    """Whether a block is mostly plain words, with the small ones that sentences need, and hardly a line of code.

    `language` is the one that the block declares. Where it may be a programming language, no sign of code is allowed.
    """
    texts = [text[:1000] for line in lines[:_SAMPLE_LINES] if any(map(str.isalnum, text := line.strip()))]
    strict = language.lower() not in _PROSE_LANGUAGES
    code = sum(bool(_CODE_LINE.search(text)) or (strict and text.startswith(_COMMENT)) for text in texts)
    if code > (0 if strict else len(texts) / 4):
        return False
    tokens = [token.strip(_AROUND_WORD) for text in texts for token in text.split() if any(map(str.isalnum, token))]
    words = [token.lower() for token in tokens if _WORD.fullmatch(token)]
    small = max(([word for word in words if word in stopwords(language)] for language in LANGUAGES), key=len)
    if strict and not any(text.rstrip('"”').endswith((".", "?", "!")) for text in texts):
        return False
    return len(words) >= max(5, 0.8 * len(tokens)) and len(small) >= len(words) / 10 and len(set(small)) > 1


def prose_pieces(lines: Sequence[Line]) -> Iterator[Piece]:
    """The lines without their frames. They were broken by hand, so a capital opens a new one unless a word dangles."""
    bare = ((_FRAME.sub(" ", text) if any(map(str.isalnum, text)) else "", line, page) for text, line, page in lines)
    before = ""
    for piece in unwrap(list(bare)):
        last = before.rpartition(" ")[2]
        dangles = last.endswith(",") or any(last in stopwords(language) for language in LANGUAGES)
        breaks = piece.join == Join.SPACE and not piece.text[:1].islower() and not dangles
        yield piece._replace(join=Join.LINE) if breaks else piece
        before = piece.text
