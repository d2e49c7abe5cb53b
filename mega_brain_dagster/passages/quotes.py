"""The quotes of one source: its passages, filed under the roles, themes and people that they tell of."""

import re
from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, groupby
from typing import NamedTuple

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.records import Chunk, EntityType, Mention, Speaker, ThemeHit
from mega_brain_dagster.core.text import Span, sentence_spans
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.topics import Topic
from mega_brain_dagster.language import language_data
from mega_brain_dagster.language.phrases import passage_phrases
from mega_brain_dagster.passages.cutter import HEADING_JOINT, Passage
from mega_brain_dagster.passages.facets import (
    GENERAL,
    ROLE_FACETS,
    best_facet,
    facet_of,
    facet_points,
    find_cues,
    strong_cues,
)
from mega_brain_dagster.passages.lessons import chores_of_course
from mega_brain_dagster.passages.models import PassageScorer, RoleExample, ThemeExample

RoleFinder = Callable[[SourceText], Sequence[Mention]]

USABLE = 0.2
"""The least score of a quote."""
_FOR_EACH_PROCEDURE, _FOR_FORM = 0.85, 0.6
"""The share of its score that a written passage keeps for each sign of a procedure, and as a table or template."""
_FOR_TALK_AROUND, _FOR_OTHER_PAGE = 0.85, 0.45
"""The same for a role that a spoken passage does not name itself, and for one that the page of another role names."""
_FOR_WRITTEN_THEME = 0.85
"""The same for a written passage on a theme: a handbook scores as useful also where it only touches the theme."""
_PLACEHOLDER = re.compile(r"\[[^]\n]{1,40}\]")
_HIRING_REACH = 45
_LEAST_USEFUL_ON_ROLE = 0.1
"""Half of all passages are less useful than this, and hardly any of those scores as a quote on a role."""
_MOST_IN_SOURCE: Mapping[EntityType, int] = {"role": 40, "theme": 12, "person": 30}
_FEWEST_WORDS = 5
_FEWEST_OF_PERSON = 12
_PASSAGES_UNDER_CONTEXT = 3
"""Further below a question or heading, a passage must name the role itself."""
_SHORT_NOTE = 2000
"""Characters. What a note says of a role's facet was written down on purpose, however plain it is."""
_OPENING = 90
_MOST_SPOKEN_WORDS = 175
_SURELY_ABOUT = 0.8
_FEWEST_OUTLINE_LINES = 4
_WORDS_IN_A_POINT = 3
_TREE_SIGNS = "├└│┣┗┃"
_NEARBY_CHUNKS = 4
_WHOLE_WORDS = re.compile(rf"(?:\W*+\w++){{{_FEWEST_WORDS}}}")
_WORD = re.compile(r"\w+")


class Filed(NamedTuple):
    """A passage as a quote on one entity."""

    passage: Passage
    entity_type: EntityType
    name: str
    """As in `Mention.name`; for a theme, its slug."""
    facet: str
    score: float


class Filer:
    """Files the passages of one source as quotes, each under an entity that it or the text above it names.

    `find_roles` is the role detector's `find`. It reads only the title and headings; all other roles are in `mentions`.
    """

    def __init__(
        self,
        source: SourceText,
        passages: Sequence[Passage],
        mentions: Sequence[Mention],
        title: str | None,
        find_roles: RoleFinder,
    ) -> None:
        self.scorer = PassageScorer(source, passages)
        self._source, self._passages, self._mentions = source, passages, mentions
        self._title, self._find_roles = title or "", find_roles
        self._in_chunk = {
            chunk: list(rows) for chunk, rows in groupby(range(len(passages)), lambda n: passages[n].chunk)
        }
        self._facets: dict[Passage, str] = {}
        self._named = sorted(
            m for m in mentions if m.entity_type == "role" and m.detection_type != "inferred" and m.end
        )
        self._named_at = [source.starts[mention.chunk] + mention.start for mention in self._named]
        self._chunks_naming: defaultdict[str, list[int]] = defaultdict(list)
        self._roles: defaultdict[int, list[Mention]] = defaultdict(list)
        for mention in self._named:
            self._chunks_naming[mention.name].append(mention.chunk)
            self._roles[mention.chunk].append(mention)

    def file(
        self,
        usefulness: Sequence[float],
        themes: Sequence[tuple[str, ThemeHit]],
        speakers: Sequence[Speaker],
        topics: Sequence[Topic] = (),
    ) -> list[Filed]:
        """Return the best few quotes on each entity, in text order. Each theme hit comes with its theme's slug."""
        is_note = len(self._source.text) < _SHORT_NOTE
        least = 0 if is_note else _LEAST_USEFUL_ON_ROLE
        chores = chores_of_course(self._source, self._title)
        rows = [
            row
            for row, passage in enumerate(self._passages)
            if usefulness[row] > least and passage.chunk not in chores and self._is_whole(passage)
        ]
        useful = {row: usefulness[row] for row in rows if usefulness[row] >= USABLE}
        found = (
            self._on_roles(rows, is_note=is_note),
            self._on_themes(useful, themes),
            self._on_themes(useful, [(topic.name, hit) for topic in topics for hit in topic.hits]),
            self._by_people(useful, speakers),
        )
        by_entity: defaultdict[tuple[EntityType, str], list[Filed]] = defaultdict(list)
        share = cache(self._share_kept)
        for filed in chain(*found):
            if filed.score >= USABLE:
                score = max(round(filed.score * share(filed.passage), 3), USABLE)
                by_entity[filed.entity_type, filed.name].append(filed._replace(score=score))
        kept: dict[tuple[int, int, int, str, str], Filed] = {}
        for (entity_type, name), group in by_entity.items():
            group.sort(key=lambda filed: (-filed.score, filed.passage[:3]))
            for filed in group[: _MOST_IN_SOURCE[entity_type]]:
                shown = self._as_shown(filed.passage)
                if (key := (*shown[:3], entity_type, name)) not in kept:
                    kept[key] = Filed(shown, entity_type, name, filed.facet or self._facet(filed.passage), filed.score)
        return [kept[key] for key in sorted(kept)]

    def _share_kept(self, passage: Passage) -> float:
        """Return the share of its scores that a passage keeps: less as a written procedure, table or template."""
        if self._source.chunks[passage.chunk].speaker:
            return 1
        folded = self._folded(passage)
        signs = {phrase for phrase, _, _ in passage_phrases("procedure").find(folded)}
        is_form = folded.count(" | ") > 2 or len(_PLACEHOLDER.findall(folded)) > 2
        return _FOR_EACH_PROCEDURE ** len(signs) * (_FOR_FORM if is_form else 1)

    def role_examples(self, rows: Sequence[int]) -> list[tuple[str, RoleExample]]:
        """Pair each of these passages with each role that it, its chunk, or the text just above it names."""
        passages = [self._passages[row] for row in rows]
        headed = self._roles_of_headings({self._title, *(p.context or "" for p in passages if not p.question_span)})
        in_title, examples = headed[self._title], []
        for row, passage in zip(rows, passages, strict=True):
            above = self._roles_at(passage.question_span) if passage.question_span else headed[passage.context or ""]
            above = above | self._roles_at(passage.lead_in_span) if passage.lead_in_span else above
            from_context = above | self._page_roles
            roles = set(from_context) if from_context and self._is_near_context(row) else set()
            in_chunk = self._roles.get(passage.chunk, ())
            if not (roles or in_chunk):
                continue
            inside = [mention for mention in in_chunk if passage.start <= mention.start < passage.end]
            listed = [mention.name for mention in in_chunk]
            roles.update([mention.name for mention in inside], [name for name in listed if listed.count(name) > 1])
            for role, cues in self._cues(sorted(roles), passage, inside):
                names = [(mention.start, mention.end) for mention in inside if mention.name == role]
                chunks, here = self._chunks_naming.get(role, ()), listed.count(role)
                near = bisect(chunks, passage.chunk + _NEARBY_CHUNKS) - bisect_left(
                    chunks, passage.chunk - _NEARBY_CHUNKS
                )
                counts = here, near - here, len(chunks), len(inside) - len(names)
                examples.append((role, RoleExample(row, names, role in above, role in in_title, *counts, cues)))
        return examples

    @cached_property
    def _page_roles(self) -> set[str]:
        """The roles that the source is about, by its title. In an interview, that gives only the guest's job."""
        is_page = not any(chunk.speaker for chunk in self._source.chunks[:20])
        return self._roles_of_headings({self._title})[self._title] if is_page else set()

    def _is_near_context(self, row: int) -> bool:
        """Tell whether a passage is among the first few below its question or headings."""
        before = self._passages[max(0, row - _PASSAGES_UNDER_CONTEXT) : row]
        above = self._passages[row].above
        return len(before) < _PASSAGES_UNDER_CONTEXT or any(passage.above != above for passage in before)

    def _roles_at(self, span: Span) -> set[str]:
        """Return the roles that were found by their titles in a span of the source."""
        found = self._named[bisect_left(self._named_at, span[0]) : bisect_left(self._named_at, span[1])]
        return {mention.name for mention in found if mention.detection_type == "direct"}

    def _roles_of_headings(self, paths: Collection[str]) -> dict[str, set[str]]:
        """Return the roles that each title or path of headings is about.

        A word that the source's text uses, and never for the job, does not mean the job in a heading either.
        """
        headings = sorted({heading for path in paths for heading in path.split(HEADING_JOINT) if heading})
        # A word such as "closer" is taken for a role only after a determiner, which headings leave out.
        chunks = [Chunk(f"our {_with_doers(heading)}") for heading in headings]
        in_source = {mention.name for mention in self._mentions if mention.entity_type == "role"}
        found: defaultdict[str, set[str]] = defaultdict(set)
        is_used = cache(self._source.folded.__contains__)
        for mention in self._find_roles(SourceText.of(chunks)) if chunks else ():
            means_job = mention.name in in_source or not is_used(fold_aligned(mention.surface))
            if mention.detection_type == "direct" and means_job:
                found[headings[mention.chunk]].add(mention.name)
        return {path: {role for heading in path.split(HEADING_JOINT) for role in found[heading]} for path in paths}

    def _on_roles(self, rows: Sequence[int], *, is_note: bool) -> Iterator[Filed]:
        """Score these passages as quotes on the roles that they name."""
        examples = self.role_examples(rows)
        scores = self.scorer.role_scores([example for _, example in examples]).tolist()
        for (role, example), score in zip(examples, scores, strict=True):
            if score >= USABLE or (is_note and example.names):
                passage = self._passages[example.passage]
                facet = self._role_facet(passage, example)
                score = score if facet == GENERAL else max(score, USABLE)
                if self._source.chunks[passage.chunk].speaker and not example.names:
                    score = max(score * _FOR_TALK_AROUND, USABLE)
                if self._page_roles and not (example.in_title or example.in_context):
                    score = max(score * _FOR_OTHER_PAGE, USABLE)
                yield Filed(passage, "role", role, facet, score)

    def _role_facet(self, passage: Passage, example: RoleExample) -> str:
        """Return the facet with the most points, among those that a strong cue ties to the role.

        The cue stands in the heading or question, or in a sentence that names the role, if the passage has one.
        A cue of hiring stands beside the role's name, since a role that hires others is not the one being hired.
        """
        folded = self._folded(passage)
        names = [(start - passage.start, end - passage.start) for start, end in example.names]
        text = self._source.chunks[passage.chunk].text[passage.start : passage.end]
        naming = [span for span in sentence_spans(text) if any(span[0] <= start < span[1] for start, _ in names)]
        sure = {facet for facet, _, _ in strong_cues("role", fold_aligned(passage.above.rpartition(HEADING_JOINT)[2]))}
        sure -= set() if example.in_context else {"hiring"}
        for facet, start, end in strong_cues("role", folded):
            if facet == "hiring":
                is_tied = any(0 <= first - end <= _HIRING_REACH or 0 <= start - last <= 1 for first, last in names)
            else:
                is_tied = not naming or any(first <= start < last for first, last in naming)
            sure |= {facet} if is_tied else set()
        return best_facet("role", [points * (f in sure) for f, points in zip(ROLE_FACETS, example.cues, strict=True)])

    def theme_examples(self, rows: Iterable[int], themes: Sequence[tuple[str, ThemeHit]]) -> list[ThemeExample]:
        """Pair each of these passages with each theme of its chunk whose terms stand in or above the passage."""
        by_chunk: defaultdict[int, dict[str, ThemeHit]] = defaultdict(dict)
        chunks_on: defaultdict[str, list[int]] = defaultdict(list)
        for name, hit in themes:
            by_chunk[hit.chunk][name] = hit
            chunks_on[name].append(hit.chunk)
        examples = []
        for row in rows:
            passage = self._passages[row]
            if not (hits := by_chunk.get(chunk := passage.chunk)):
                continue
            text, above = self._folded(passage), fold_aligned(passage.above)
            keywords = {name: list(map(fold_aligned, hit.keywords)) for name, hit in hits.items()}
            held = {name: {t: min(n, 3) for t in terms if (n := text.count(t))} for name, terms in keywords.items()}
            totals = {name: sum(terms.values()) for name, terms in held.items()}
            for name, hit in hits.items():
                terms, terms_above = held[name], sum(map(above.__contains__, keywords[name]))
                if not (terms or terms_above or hit.confidence == 1):
                    continue
                rivals, chunks = hits.keys() - {name}, chunks_on[name]
                example = ThemeExample(
                    passage=row,
                    theme=name,
                    distinct_terms=len(terms),
                    phrases=sum([" " in term for term in terms]),
                    terms=totals[name],
                    terms_above=terms_above,
                    rival_terms=max([0, *(totals[rival] for rival in rivals)]),
                    nearby=bisect(chunks, chunk + _NEARBY_CHUNKS) - bisect_left(chunks, chunk - _NEARBY_CHUNKS) - 1,
                    confidence=hit.confidence,
                    rival_confidence=max([0, *(hits[rival].confidence for rival in rivals)]),
                    source_share=len(chunks) / (len(themes) + 2),
                    opens=any(map(text[:_OPENING].__contains__, terms)),
                )
                examples.append(example)
        return examples

    def _on_themes(self, useful: Mapping[int, float], themes: Sequence[tuple[str, ThemeHit]]) -> Iterator[Filed]:
        """Score the useful passages as quotes on their themes. A theme that a chunk declares is taken at its word."""
        examples = self.theme_examples(useful, themes)
        for example, about in zip(examples, self.scorer.theme_scores(examples).tolist(), strict=True):
            score = useful[example.passage] * (1 if example.confidence == 1 else min(about / _SURELY_ABOUT, 1))
            passage = self._passages[example.passage]
            if score >= USABLE and not self._source.chunks[passage.chunk].speaker:
                score = max(score * _FOR_WRITTEN_THEME, USABLE)
            yield Filed(passage, "theme", example.theme, "", round(score, 3))

    def _by_people(self, useful: Mapping[int, float], speakers: Sequence[Speaker]) -> Iterator[Filed]:
        """File each useful passage under the person who says it, unless that is the host."""
        names = {speaker.label: speaker.name for speaker in speakers if speaker.part != "host"}
        for row, score in useful.items():
            passage = self._passages[row]
            chunk = self._source.chunks[passage.chunk]
            name = names.get(chunk.speaker) if chunk.speaker else _only(chunk.people)
            if name and chunk.text.count(" ", passage.start, passage.end) >= _FEWEST_OF_PERSON - 1:
                yield Filed(passage, "person", name, "", score)

    def _is_whole(self, passage: Passage) -> bool:
        """Tell whether a passage can be read alone: it is no question or scrap, and lacks nothing that it refers to."""
        if passage.unfinished or (passage.dangles and not passage.above):
            return False
        text = self._source.chunks[passage.chunk].text[passage.start : passage.end]
        asks = text[-1] == "?" and len(list(sentence_spans(text))) < 3
        return not (asks or _is_outline(text)) and _WHOLE_WORDS.match(text) is not None

    def _as_shown(self, passage: Passage) -> Passage:
        """Widen a spoken passage to its whole turn where that is not long, since speech makes its points slowly."""
        chunk, rows = self._source.chunks[passage.chunk], self._in_chunk[passage.chunk]
        first, last = self._passages[rows[0]], self._passages[rows[-1]]
        if chunk.speaker and chunk.text.count(" ", first.start, last.end) < _MOST_SPOKEN_WORDS:
            return first._replace(end=last.end, unfinished=last.unfinished)
        return passage

    def _facet(self, passage: Passage) -> str:
        """Return the facet of a passage as a quote on a theme or by a person."""
        if passage not in self._facets:
            self._facets[passage] = facet_of("theme", self._folded(passage), passage.above)
        return self._facets[passage]

    def _cues(self, roles: list[str], passage: Passage, inside: list[Mention]) -> Iterator[tuple[str, list[float]]]:
        """Yield each role with the points that the passage gives to each of its facets."""
        cues, above = find_cues("role", self._folded(passage)) if roles else [], passage.above
        names = [(mention.start - passage.start, mention.end - passage.start) for mention in inside]
        text = self._source.chunks[passage.chunk].text[passage.start : passage.end]
        sentences = list(sentence_spans(text)) if cues and inside else []
        for role in roles:
            starts = (mention.start - passage.start for mention in inside if mention.name == role)
            naming = [span for start in starts for span in sentences if span[0] <= start < span[1]]
            yield role, facet_points("role", cues, above, naming, names)

    def _folded(self, passage: Passage) -> str:
        offset = self._source.starts[passage.chunk]
        return self._source.folded[offset + passage.start : offset + passage.end]


def _is_outline(text: str) -> bool:
    """Tell whether a text is a mind map, or a list of bare topics. Without its layout, neither says anything."""
    lines = text.count("\n") + 1
    is_bare = lines >= _FEWEST_OUTLINE_LINES and text.count(" ") + lines < _WORDS_IN_A_POINT * lines
    return is_bare or (not text.isascii() and any(map(text.__contains__, _TREE_SIGNS)))


def _with_doers(heading: str) -> str:
    """Replace each line of work in a heading by its doer: "support engineering" gives "support engineer"."""
    doers = language_data("passages")["doers"]
    return _WORD.sub(lambda word: doers.get(word[0].lower(), word[0]), heading)


def _only(people: Sequence[str]) -> str | None:
    """Return the one person whom a ready-made chunk declares, or None if it declares several or none."""
    return people[0] if len(people) == 1 else None
