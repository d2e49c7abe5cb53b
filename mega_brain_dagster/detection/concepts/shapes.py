"""Reads a concept's name from the words around a cue. Each look is bounded, so a scan stays linear."""

import re
from typing import NamedTuple

from mega_brain_dagster.detection.concepts.language import Cue, concept_language
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.foundation.text import Span

_REACH = 100
_MOST_WORDS = 5
_WORD = r"[a-z0-9]+(?:['/&-][a-z0-9]+)*"
_NEXT_WORD = re.compile(rf" ?({_WORD})(?!_)")
_WORD_BEFORE = re.compile(rf" ((?:[a-z0-9]+['/&-])*[a-z0-9]+)(?![a-z0-9_.'/&-]\w)")
_ANY_WORD = re.compile(r"[a-z]+")
_OPENING = re.compile(r"[,:]? ?")
_QUOTED = re.compile(rf"""(["'*]+)({_WORD}(?: {_WORD}){{0,{_MOST_WORDS}}})[.,!?]?\1(?![a-z])""")
_CLAUSE_END = re.compile(r"[.,;:!?)\n]| [-~(]|\Z")
_SENTENCE_START = re.compile(r"""(?:\A|[\n.!?:|#>*~-])[ "'(*]*\Z""")


class Naming(NamedTuple):
    """A name as a source gives it."""

    start: int
    end: int
    coined: bool
    sure: bool = True
    """Otherwise the name counts only if the source uses it again."""
    credited: str | None = None


def read_name(source: SourceText, cue: Cue, start: int, end: int) -> Naming | None:
    """The name that the cue at this span introduces, if any."""
    if cue in ("coining", "citing"):
        return _after_call(source, end, coined=cue == "coining")
    if cue == "leading_heads":
        return _after_head(source, start, end)
    if cue == "heads" or source.text[start].isupper():
        return _before_head(source, start, end, needs_sentence=cue == "capital_heads")
    return None


def _words_after(source: SourceText, position: int) -> list[Span]:
    spans: list[Span] = []
    limit = position + _REACH
    while len(spans) <= _MOST_WORDS and (match := _NEXT_WORD.match(source.folded, position, limit)):
        spans.append(match.span(1))
        position = match.end()
    return spans


def _words_before(source: SourceText, position: int) -> list[Span]:
    """The words that lead up to a position with only spaces between them, the nearest first."""
    first = max(0, position - _REACH)
    backwards = source.folded[first:position][::-1]
    spans: list[Span] = []
    offset = 0
    while len(spans) < 2 * _MOST_WORDS and (match := _WORD_BEFORE.match(backwards, offset)):
        offset = match.end()
        spans.append((position - offset, position - match.start(1)))
    return spans


def _word(source: SourceText, span: Span) -> str:
    return source.folded[span[0] : span[1]]


def _is_stop(source: SourceText, span: Span) -> bool:
    return _word(source, span).partition("'")[0] in concept_language().stops or _word(source, span).endswith("n't")


def _is_capital(source: SourceText, span: Span) -> bool:
    return source.text[span[0]].isupper() and not _is_stop(source, span)


def _is_plain(source: SourceText, start: int, end: int) -> bool:
    language = concept_language()
    return all(
        word in language.plain or word in language.stops for word in _ANY_WORD.findall(source.folded, start, end)
    )


def _capital_run(source: SourceText, spans: list[Span]) -> list[Span]:
    """The leading words with capitals, and the small words between them."""
    size = 0
    for position, span in enumerate(spans):
        if _is_capital(source, span):
            size = position + 1
        elif not size or _word(source, span) not in concept_language().inner_links:
            break
    return spans[:size]


def _after_call(source: SourceText, position: int, *, coined: bool) -> Naming | None:
    """ "I call it the farm system"."""
    language = concept_language()
    if opening := _OPENING.match(source.folded, position):
        position = opening.end()
    for span in _words_after(source, position):
        if _word(source, span) not in language.articles | language.fillers:
            break
        position = span[1] + 1
    if quoted := _QUOTED.match(source.folded, position, position + _REACH):
        start, end = quoted.span(2)
        first, _, rest = quoted.group(2).partition(" ")
        start += len(first) + 1 if rest and first in language.articles else 0
        return None if _is_plain(source, start, end) else Naming(start, end, coined)
    spans = _words_after(source, position)
    capitals = _capital_run(source, spans)
    name = capitals if len(capitals) > 1 else _lower_run(source, spans)
    if not name or len(name) > _MOST_WORDS or _is_plain(source, name[0][0], name[-1][1]):
        return None
    start, end = name[0][0], name[-1][1]
    # One bare word is far more often a product or an everyday noun than a concept.
    if len(name) == 1 and "-" not in source.folded[start:end]:
        return None
    return Naming(start, end, coined, sure=name is capitals or bool(_CLAUSE_END.match(source.folded, end)))


def _lower_run(source: SourceText, spans: list[Span]) -> list[Span]:
    """The leading words up to one that cannot be part of a name. One "of" may stand inside."""
    size, linked = 0, False
    for position, span in enumerate(spans):
        if not _is_stop(source, span):
            size = position + 1
        elif size and not linked and _word(source, span) in concept_language().inner_links:
            linked = True
        else:
            break
    return spans[:size]


def _after_head(source: SourceText, start: int, end: int) -> Naming | None:
    """ "Law of Large Numbers", "método Ponte"."""
    language = concept_language()
    if not source.folded.startswith(" ", end):
        return None
    name = _capital_run(source, _words_after(source, end))
    if not name or len(name) > _MOST_WORDS or _is_plain(source, end, name[-1][1]):
        return None
    if any(_word(source, span) in language.jurisdictions for span in name) or _is_software(source, start, end):
        return None
    first = _words_after(source, start)[0]
    if _is_stop(source, first):
        start = first[1] + 1
    return None if _is_title_line(source, start, name[-1][1]) else Naming(start, name[-1][1], coined=False)


def _before_head(source: SourceText, start: int, end: int, *, needs_sentence: bool) -> Naming | None:
    """ "the Bowtie framework", "Jane Roe's Bowtie framework", "Roe's law"."""
    language = concept_language()
    before = _words_before(source, start)
    size = 0
    while size < len(before) and _is_capital(source, before[size]):
        size += 1
    name = before[:size][::-1]
    if not name or _is_plain(source, name[0][0], start) or _is_software(source, start, end):
        return None
    if _word(source, name[-1]) in language.jurisdictions or _continues(source, end):
        return None
    credited = None
    owner = next((position for position, span in enumerate(name) if _word(source, span).endswith("'s")), None)
    if owner is not None:
        credited = source.text[name[0][0] : name[owner][1] - 2] if owner else None
        eponym = owner == len(name) - 1
        if eponym and source.folded[start:end] not in language.eponym_heads:
            return None
        name = name[owner:] if eponym else name[owner + 1 :]
    elif _starts_sentence(source, name[0][0]) and (needs_sentence or not _word(source, name[0])[1:].isupper()):
        return None
    if len(name) >= _MOST_WORDS:
        return None
    return Naming(name[0][0], end, coined=False, sure=not needs_sentence, credited=credited)


def _starts_sentence(source: SourceText, start: int) -> bool:
    return bool(_SENTENCE_START.search(source.folded[max(0, start - 6) : start]))


def _continues(source: SourceText, end: int) -> bool:
    """Whether the head is only the middle of a longer name, as in "Harvard Law School"."""
    match = _NEXT_WORD.match(source.folded, end, end + _REACH)
    return source.folded.startswith("-", end) or bool(match and _is_capital(source, match.span(1)))


def _is_title_line(source: SourceText, start: int, end: int) -> bool:
    """A title has capitals on every word, so they show no name."""
    return _starts_sentence(source, start) and source.folded[end : end + 1] in ("", "\n", ":")


def _is_software(source: SourceText, start: int, end: int) -> bool:
    language = concept_language()
    if language.software_heads.isdisjoint(source.folded[start:end].split()):
        return False
    return not language.software.isdisjoint(_ANY_WORD.findall(source.folded, max(0, start - _REACH), end + _REACH))
