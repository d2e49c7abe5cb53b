"""The quotes on one source's concepts: where each is explained, credited, used or objected to."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.records import Mention
from mega_brain_dagster.core.text import Span, words
from mega_brain_dagster.detection.concept_names import concept_language
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.language import language_data
from mega_brain_dagster.language.phrases import any_phrase, listed_phrases
from mega_brain_dagster.passages.cutter import HEADING_JOINT, Passage
from mega_brain_dagster.passages.thoughts import Part, thought_around

DEFINITION, METHOD, EXPLANATION = "definition", "method", "explanation"
"""The facets of the passage that introduces a mere term or a method, and of those that go on with the method."""
CREDIT, USE, OBJECTION = "credit", "use", "objection"
_SCORES = {EXPLANATION: 0.6, CREDIT: 0.59, OBJECTION: 0.58}
_FEWEST_WORDS, _MOST_WORDS = 30, 450
_LEAST_USEFUL, _USEFUL = 0.05, 0.3
_REACH = 60
_MOST_OF_FACET = 2
# The frames in which a list of cues is matched. A cue leads up to the name if at most an article stands between.
_LEADS = r"""\b{} (?:the |an? |[dn]?[oa]s? |de )?["']?$"""
_UNDENIED = r"(?<!n't )(?<!not )(?<!never )(?<!nao )"
_ASIDE = r"""["']?(?: \([^)]{{1,60}}\))?(?:,| -+| ~)? {}"""


class ConceptQuote(NamedTuple):
    """A passage as a quote on a concept."""

    passage: Passage
    name: str
    facet: str
    score: float


class _Place(NamedTuple):
    """A passage that names a concept, or that stands right below a question or heading that does."""

    row: int
    mention: Mention
    span: Span | None
    """Where the passage has the name."""


@cache
def _cue(name: str, frame: str = r"\b{}") -> re.Pattern[str]:
    """Compile one list of `frameworks.yaml`, inside a pattern."""
    return re.compile(frame.format(any_phrase(listed_phrases(language_data("frameworks")[name]))))


def use_or_objection(text: str, name: Span, usefulness: float) -> tuple[str, float] | None:
    """Return the facet and score of a passage that objects to a framework or tells of using it, or else None."""
    folded = fold_aligned(text)
    before, after = folded[max(name[0] - _REACH, 0) : name[0]], folded[name[1] :]
    if not usefulness or re.match(r"[^.!?]*\?", after):
        return None
    if _cue("objecting_before", _UNDENIED + _LEADS).search(before) or _cue("objecting_after", " {}").match(after):
        return OBJECTION, _SCORES[OBJECTION]
    uses = _cue("using_before", _UNDENIED + _LEADS).search(before) or _cue("using_after", " {}").match(after)
    dwells = usefulness >= _USEFUL and folded.count(folded[name[0] : name[1]]) > 1
    return (USE, round(0.42 + 0.05 * bool(uses) + 0.1 * usefulness, 3)) if uses or dwells else None


class ConceptFiler:
    """Files the passages of one source under its concepts. `silent` are the speakers who are not quoted: its hosts."""

    def __init__(
        self, source: SourceText, passages: Sequence[Passage], usefulness: Sequence[float], silent: Collection[str]
    ) -> None:
        self._source, self._passages, self._usefulness = source, passages, usefulness
        self._rows: defaultdict[int, list[int]] = defaultdict(list)
        for row, passage in enumerate(passages):
            if usefulness[row] and source.chunks[passage.chunk].speaker not in silent:
                self._rows[passage.chunk].append(row)

    def file(self, mentions: Sequence[Mention], listed: Collection[str]) -> Iterator[ConceptQuote]:
        """Yield each concept's best explanation, whole, and its other quotes. A `listed` concept is a method."""
        by_name: defaultdict[str, list[Mention]] = defaultdict(list)
        for mention in mentions:
            if mention.entity_type == "concept":
                by_name[mention.name].append(mention)
        for name, own in by_name.items():
            places = [*self._naming(own), *self._below(own)]
            explanation = self._explanation(places, is_listed=name in listed)
            yield from explanation
            told = {quote.passage.chunk for quote in explanation}
            yield from self._others([place for place in places if self._passages[place.row].chunk not in told])

    def _naming(self, mentions: Sequence[Mention]) -> Iterator[_Place]:
        for mention in mentions:
            for row in self._rows.get(mention.chunk, ()):
                if (passage := self._passages[row]).start <= mention.start < min(mention.end, passage.end):
                    yield _Place(row, mention, (mention.start - passage.start, mention.end - passage.start))

    def _below(self, mentions: Sequence[Mention]) -> Iterator[_Place]:
        """Yield the first passage below a heading that is the concept's name, or below a question on what it is."""
        surfaces = {fold_aligned(mention.surface): mention for mention in mentions}
        headed = {mention.chunk: mention for mention in mentions if not mention.end}
        earlier = None
        for chunk, rows in self._rows.items():
            if chunk in headed:
                yield _Place(rows[0], headed[chunk], None)
            elif (context := self._passages[rows[0]].context) and context != earlier:
                above = fold_aligned(context.rpartition(HEADING_JOINT)[2])
                yield from (_Place(rows[0], m, None) for name, m in surfaces.items() if _asks(above, name))
            earlier = self._passages[rows[0]].context

    def _explanation(self, places: Sequence[_Place], *, is_listed: bool) -> list[ConceptQuote]:
        """Return the passage that best introduces a concept and, for a method, the rest of that thought."""
        scores = {place: score for place in places if (score := self._score(place))}
        if not (best := max(scores, key=scores.__getitem__, default=None)):
            return []
        passage, name, parts = self._passages[best.row], best.mention.name, self._thought(best)
        said = " ".join(fold_aligned(self._text(part)) for part in parts)
        if not (len(said.split()) >= _FEWEST_WORDS and (is_listed or self._is_method(best, said))):
            return [ConceptQuote(passage, name, DEFINITION, scores[best])]
        return [
            ConceptQuote(
                part,
                name,
                *((METHOD, scores[best]) if part.chunk == passage.chunk else (EXPLANATION, _SCORES[EXPLANATION])),
            )
            for part in parts
        ]

    def _score(self, place: _Place) -> float:
        """Score a passage as the start of an explanation. It is 0 unless its wording shows that it is one."""
        passage, usefulness = self._passages[place.row], self._usefulness[place.row]
        folded = fold_aligned(self._text(passage))
        if usefulness < _LEAST_USEFUL or (folded.endswith("?") and not _cue("steps").search(folded)):
            return 0
        # Below a heading, the text may be about any side of the concept. A question asks what it is.
        explains, names = 1.0 if place.mention.end else 0.8, False
        if place.span:
            before, after = folded[max(place.span[0] - _REACH, 0) : place.span[0]], folded[place.span[1] :]
            is_subject = not (_cue("governing", _LEADS).search(before) or _cue("objecting_after", " {}").match(after))
            explains = bool(
                (is_subject and _cue("explaining", _ASIDE).match(after))
                or _cue("relating", _ASIDE).match(after)
                or _cue("going_on", r"""[^.!?]{{0,40}}[.,:]["']? (?:and |so |e )?{}""").match(after)
                or _cue("defining", _LEADS).search(before)
            )
            explains = explains and not _cue("judging", _ASIDE).match(after)
            names = bool(_cue("naming", r"""\b{}(?: \w+){{0,2}},? ["']?$""").search(before))
        return round(0.3 + 0.25 * explains + 0.1 * names + 0.34 * usefulness, 3) if explains or names else 0

    def _is_method(self, place: _Place, said: str) -> bool:
        """Tell whether the name, the words beside it or the steps that follow show a method or a model."""
        language, name = concept_language(), fold_aligned(place.mention.name)
        folded, (start, end) = fold_aligned(self._text(self._passages[place.row])), place.span or (0, 0)
        may_be_software = not language.software_heads.isdisjoint(
            f"{folded[max(start - _REACH, 0) : end]} {name}".split()
        )
        if may_be_software and len(language.software.intersection(words(said))) > 1:
            return False
        return bool(
            _cue("method_heads").search(name)
            or (place.mention.detail and _cue("coined_heads", r"^{0} d[eoa]s? |\b{0}$").search(name))
            or _cue("methods", r"""\b{}(?:,? \w+){{0,5}} ["']?$""").search(folded[:start])
            or _cue("methods", r"(?:,? [\w'-]+){{2,5}} {}").match(folded, end)
            or len(set(_cue("steps").findall(said))) > 1
        )

    def _thought(self, place: _Place) -> list[Passage]:
        """Return the passage with what follows it on the same point, in order and with one part for each chunk."""
        passage, chunks = self._passages[place.row], self._source.chunks
        parts = [
            passage._replace(end=part.end)
            if part.at == passage.chunk
            else Passage(*part, context=None, lead_in=None, dangles=False, unfinished=False)
            for part in thought_around(chunks, Part(*passage[:3]), _MOST_WORDS)
            if part.at >= passage.chunk and part.at in self._rows
        ]
        name, above = fold_aligned(place.mention.surface), fold_aligned(passage.context or "")
        if name in above and not passage.question_span:
            return parts
        # A speaker goes on to other things, and so does a page whose heading is on something else.
        texts = [fold_aligned(self._text(part)) for part in parts]
        last = max((at for at, text in enumerate(texts) if name in text or _cue("steps").search(text)), default=0)
        is_brief = len(texts[0].split()) < _MOST_WORDS / 4 and len("".join(texts[1:2]).split()) >= _FEWEST_WORDS / 2
        goes_on = passage.unfinished or (chunks[passage.chunk].speaker and is_brief)
        return parts[: max(last + 1, 2 if goes_on else 1)]

    def _others(self, places: Sequence[_Place]) -> Iterator[ConceptQuote]:
        """Yield the best few passages that credit a concept to someone, object to it or use it."""
        found: dict[Passage, ConceptQuote] = {}
        for row, mention, span in places:
            passage = self._passages[row]
            use = span and use_or_objection(self._text(passage), span, self._usefulness[row])
            if use := (CREDIT, _SCORES[CREDIT]) if span and mention.detail else use:
                quote = ConceptQuote(passage, mention.name, *use)
                found[passage] = max(quote, found.get(passage, quote), key=lambda each: each.score)
        for facet in (CREDIT, OBJECTION, USE):
            alike = (quote for quote in found.values() if quote.facet == facet)
            yield from sorted(alike, key=lambda quote: -quote.score)[:_MOST_OF_FACET]

    def _text(self, passage: Passage) -> str:
        return self._source.chunks[passage.chunk].text[passage.start : passage.end]


def _asks(above: str, name: str) -> bool:
    """Tell whether a folded question or heading asks what this name is."""
    before, found, after = above.rpartition(name)
    asking = _cue("asking", r"""\b{}(?: \w+){{0,2}} ["']?$""")
    return bool(found and (asking.search(before) or _cue("asking_after").search(after)))
