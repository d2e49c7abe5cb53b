"""How the name of a concept is read from the words around a cue, such as "I call it" or "framework".

Each look at the text is bounded, so a scan stays linear.
"""

import re
from itertools import takewhile
from typing import NamedTuple

from mega_brain_dagster.core.text import Span
from mega_brain_dagster.detection.concept_names import Cue, concept_key, concept_language
from mega_brain_dagster.detection.source_text import SourceText

_REACH = 100
_MOST_WORDS = 5
_MOST_PLAIN_WORDS = 3
_LEAST_FIGURATIVE_USES = 2
_GLOSS_REACH = 30_000
_WORD = r"[a-z0-9]++(?:['/&-][a-z0-9]++)*+"
_NEXT_WORD = re.compile(rf" ?({_WORD})(?!_)")
# This one runs on reversed text.
_WORD_BEFORE = re.compile(rf" ({_WORD})(?!_|\.\w)")
_FIGURE = re.compile(r"\d+(?:x|[/-]\w.*)")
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


def read_names(source: SourceText, cue: Cue, start: int, end: int) -> list[Naming]:
    """Return each way to read the name that the cue at this span introduces, longest first. Often there is none."""
    if cue == "figurative":
        return []
    if cue == "glossing":
        return _after_gloss(source, end)
    if cue in ("heads", "capital_heads", "leading_heads"):
        if cue == "leading_heads":
            naming = _after_head(source, start, end)
        else:
            naming = _before_head(source, start, end, everyday=cue == "capital_heads")
        return [naming] if naming else []
    before = _words_before(source, start)
    if before and _word(source, before[0]) in concept_language().doubting:
        return []
    credited = None
    if cue == "crediting":
        credited = _person(source, _capitals_before(source, before))
        if not credited:
            return []
    of_method = not concept_language().generic_heads.isdisjoint(source.folded[start:end].split())
    if _is_software(source, start, end):
        return []
    readings = _after_call(source, end, of_method=of_method)
    return [Naming(*span, cue == "coining", sure, credited) for span, sure in readings]


def figurative_names(source: SourceText, heads: list[Span]) -> list[Naming]:
    """Return, once each, the lower-case names such as "hero trap" that these head nouns form more than once."""
    uses: dict[str, list[Span]] = {}
    for head in heads:
        if span := _figurative(source, *head):
            uses.setdefault(concept_key(_word(source, span)), []).append(span)
    names = []
    for spans in uses.values():
        if len(spans) < _LEAST_FIGURATIVE_USES:
            continue
        start, end = spans[0]
        # A word that stands before every use is a part of the name: "sunk cost fallacy".
        before = [[_word(source, word) for word in _words_before(source, span[0])[:2]] for span in spans]
        if len({tuple(words[:1]) for words in before}) == 1 and any(map(_is_article_and_noun, before)):
            start -= len(before[0][0]) + 1
        names.append(Naming(start, end, coined=False))
    return names


def _is_article_and_noun(nearest_first: list[str]) -> bool:
    language = concept_language()
    return len(nearest_first) == 2 and nearest_first[0] not in language.empty and nearest_first[1] in language.articles


def _figurative(source: SourceText, start: int, end: int) -> Span | None:
    """Return the span of a head noun and the noun that it is said of, or None if the two are meant literally."""
    language = concept_language()
    leading = language.figurative.get(_word(source, (start, end)))
    if leading is None:
        return None
    beside = _words_after(source, end) if leading else _words_before(source, start)
    if not beside or not _is_content(source, beside[0]):
        return None
    word = _word(source, beside[0])
    if word in language.literal or word.endswith(language.describing_endings[leading]):
        return None
    if not leading and word.endswith("s") and not word.endswith("ss"):
        return None
    start, end = min(start, beside[0][0]), max(end, beside[0][1])
    near = _ANY_WORD.findall(source.folded, max(0, start - _REACH), end + _REACH)
    lower = source.text[start + _starts_sentence(source, start) : end].islower()
    return (start, end) if lower and language.software.isdisjoint(near) else None


def _is_content(source: SourceText, span: Span) -> bool:
    word = _word(source, span)
    return len(word) > 2 and word.replace("-", "").isalpha() and word not in concept_language().empty


def _after_gloss(source: SourceText, position: int) -> list[Naming]:
    """Read the lower-case phrase after "the notion of" as a name, if the source takes it up from there on."""
    for (start, end), _ in _after_call(source, position):
        phrase = source.folded[start:end].removesuffix("s")
        ends = _words_after(source, start)[0], (source.folded.rfind(" ", start, end) + 1, end)
        if " " in phrase and source.text[start:end].islower() and all(_is_content(source, span) for span in ends):
            earlier = source.folded.count(phrase, max(0, start - _GLOSS_REACH), start)
            if earlier <= 1 and source.folded.count(phrase, end, end + _GLOSS_REACH) >= 2:
                return [Naming(start, end, coined=False)]
    return []


def _words_after(source: SourceText, position: int) -> list[Span]:
    spans: list[Span] = []
    limit = position + _REACH
    while len(spans) <= _MOST_WORDS and (match := _NEXT_WORD.match(source.folded, position, limit)):
        spans.append(match.span(1))
        position = match.end()
    return spans


def _words_before(source: SourceText, position: int) -> list[Span]:
    """Return the spans of the words that lead up to a position with only spaces between them, nearest first."""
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


def _capital_run(source: SourceText, spans: list[Span], links: frozenset[str] | None = None) -> list[Span]:
    """Return the leading capitalised words of `spans`, with the small words between them."""
    size = 0
    for position, span in enumerate(spans):
        if _is_capital(source, span):
            size = position + 1
        elif not size or _word(source, span) not in (links or concept_language().inner_links):
            break
    return spans[:size]


def _capitals_before(source: SourceText, before: list[Span]) -> list[Span]:
    """Return the capitalised words that stand right before a cue, in text order."""
    return list(takewhile(lambda span: _is_capital(source, span), before))[::-1]


def _person(source: SourceText, capitals: list[Span]) -> str | None:
    """Return the full name in these capitalised words, without a possessive or the sentence's first word, or None."""
    if len(capitals) > 2 and _starts_sentence(source, capitals[0][0]):
        capitals = capitals[1:]
    if len(capitals) < 2:
        return None
    start, end = capitals[0][0], capitals[-1][1]
    return source.text[start : end - 2 if source.folded.endswith("'s", start, end) else end]


def _after_call(source: SourceText, position: int, *, of_method: bool = False) -> list[tuple[Span, bool]]:
    """Return each reading of the name after "I call it", and whether it is sure.

    A reading is sure when it is quoted, capitalised, or ends a clause.
    """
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
        return [] if _is_plain(source, start, end) else [((start, end), True)]
    spans = _words_after(source, position)
    capitals, run = _capital_run(source, spans), _lower_run(source, spans)
    if not run:
        return []
    readings = []
    start = run[0][0]
    if len(capitals) > 1 and len(title := _capital_run(source, spans, language.title_links)) > len(run):
        return [((start, title[-1][1]), True)]
    for size in range(min(len(run), _MOST_WORDS), 0, -1):
        last = run[size - 1]
        following = _word(source, spans[size]) if size < len(spans) else ""
        closed = following in language.conjunctions or bool(_CLAUSE_END.match(source.folded, last[1]))
        # One bare word is far more often a product or an everyday noun than a concept, unless it names a method.
        phrase = size > 1 or (closed and "-" in _word(source, last)) or (of_method and len(capitals) == 1)
        if phrase and not _is_stop(source, last) and not _is_plain(source, start, last[1]):
            readings.append(((start, last[1]), closed or size == len(capitals)))
            # A longer run may be a name and its verb, so its shorter readings stay open.
            if closed and size <= _MOST_PLAIN_WORDS:
                break
    return readings


def _lower_run(source: SourceText, spans: list[Span]) -> list[Span]:
    """Return the leading words of `spans`, up to one that cannot be part of a name. One "of" may stand inside."""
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
    """Read a name that follows its head noun, such as "Law of Large Numbers" or "método Ponte"."""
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


def _before_head(source: SourceText, start: int, end: int, *, everyday: bool) -> Naming | None:
    """Read a name that ends in its head noun: "the Bowtie framework", "Jane Roe's Bowtie framework", "Roe's law"."""
    language, head = concept_language(), source.folded[start:end]
    if everyday and head not in language.eponym_heads and not source.text[start].isupper():
        return None
    before = _words_before(source, start)
    if len(before) > 1 and _word(source, before[1]) == "the" and _FIGURE.fullmatch(_word(source, before[0])):
        return Naming(before[0][0], end, coined=False)
    name = _capitals_before(source, before)
    if not name or _is_plain(source, name[0][0], start) or _is_software(source, start, end):
        return None
    if _word(source, name[-1]) in language.jurisdictions or _continues(source, end):
        return None
    owner = next((position for position, span in enumerate(name) if _word(source, span).endswith("'s")), -1)
    credited = _person(source, name[: owner + 1])
    if owner == len(name) - 1:
        return Naming(name[-1][0], end, coined=False, credited=credited) if head in language.eponym_heads else None
    name = name[owner + 1 :]
    first = source.text[name[0][0] : name[0][1]]
    if len(name) >= _MOST_WORDS or (_starts_sentence(source, name[0][0]) and not first.isupper()):
        return None
    if everyday and not source.text[start].isupper():
        return None
    return Naming(name[0][0], end, coined=False, sure=not everyday or bool(credited), credited=credited)


def _starts_sentence(source: SourceText, start: int) -> bool:
    return bool(_SENTENCE_START.search(source.folded[max(0, start - 6) : start]))


def _continues(source: SourceText, end: int) -> bool:
    """Tell whether a head noun is only the middle of a longer name, as in "Harvard Law School"."""
    match = _NEXT_WORD.match(source.folded, end, end + _REACH)
    return source.folded.startswith("-", end) or bool(match and _is_capital(source, match.span(1)))


def _is_title_line(source: SourceText, start: int, end: int) -> bool:
    """Tell whether a span fills its line. Such a title has capitals on every word, so they show no name."""
    return _starts_sentence(source, start) and source.folded[end : end + 1] in ("", "\n", ":")


def _is_software(source: SourceText, start: int, end: int) -> bool:
    language = concept_language()
    if language.software_heads.isdisjoint(source.folded[start:end].split()):
        return False
    return not language.software.isdisjoint(_ANY_WORD.findall(source.folded, max(0, start - _REACH), end + _REACH))
