"""Filing the passages of one source under the roles, themes, concepts and people that they tell something of."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.records import Chunk, EntityType, Mention, Speaker, ThemeHit
from mega_brain_dagster.core.text import sentence_spans
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.language import language_data
from mega_brain_dagster.language.phrases import passage_phrases
from mega_brain_dagster.passages.cutter import HEADING_JOINT, Passage
from mega_brain_dagster.passages.facets import DEFINITION, GENERAL, best_facet, facet_of, facet_points
from mega_brain_dagster.passages.models import PassageScorer, RoleExample, ThemeExample

RoleFinder = Callable[[SourceText], Sequence[Mention]]

USABLE = 0.2
"""The least score of a quote."""
_MOST_IN_SOURCE: Mapping[EntityType, int] = {"role": 40, "theme": 12, "concept": 3, "person": 30}
_FEWEST_WORDS = 5
_FEWEST_OF_PERSON = 12
_PASSAGES_UNDER_CONTEXT = 3
"""Further below a question or heading, a passage must name the role itself."""
_SHORT_NOTE = 2000
"""Characters. What a note says of a role's facet was written down on purpose, however plain it is."""
_OPENING = 90
_MOST_SPOKEN_WORDS = 175
_SURELY_ABOUT = 0.8
_NAMING_REACH = 25
_BETWEEN_ROLES = 50
_NEARBY_CHUNKS = 4
# Whoever runs a function is called its VP, its head or its leader, as each company likes.
_RUNS_FUNCTION = re.compile(r"HEAD-OF-(?P<head>.+)|(?P<leader>.+)-LEAD")
_LEADER = re.compile(r"\b(?:leader|lider)")
_NO_LINE = re.compile(r"[.!?;\n]|\b(?:not|never|nao|nunca)\b|n't")
_WORD = re.compile(r"\w+")


class Filed(NamedTuple):
    """A passage as a quote on one entity."""

    passage: Passage
    entity_type: EntityType
    name: str
    """As in `Mention.name`; for a theme, its slug."""
    facet: str
    score: float
    related: str | None = None
    """For a reporting line, the role that this one reports to."""


class Filer:
    """`find_roles` is the role detector's `find`, which here reads the title, the headings and the questions."""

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
        self._roles: defaultdict[int, list[Mention]] = defaultdict(list)
        for mention in sorted(mentions):
            if mention.entity_type == "role" and mention.detection_type != "inferred" and mention.end:
                self._roles[mention.chunk].append(mention)

    def file(
        self, usefulness: Sequence[float], themes: Sequence[tuple[str, ThemeHit]], speakers: Sequence[Speaker]
    ) -> list[Filed]:
        """The best few quotes on each entity, in the order of the text. Each theme hit comes with its theme's slug."""
        found = (
            self._on_roles(usefulness),
            self._on_themes(usefulness, themes),
            self._on_concepts(usefulness),
            self._by_people(usefulness, speakers),
        )
        ranked = sorted(chain(*found), key=lambda filed: (filed[1:3], -filed.score, filed.passage[:3]))
        kept: list[Filed] = []
        for (entity_type, _), group in groupby(ranked, key=lambda filed: filed[1:3]):
            usable = (filed for filed in group if filed.score >= USABLE and self._is_whole(filed.passage))
            distinct: dict[tuple[int, int, int], Filed] = {}
            for filed in list(usable)[: _MOST_IN_SOURCE[entity_type]]:
                shown = self._with_facet(filed)._replace(passage=self._as_shown(filed.passage))
                distinct.setdefault(shown.passage[:3], shown)
            kept += distinct.values()
        return sorted(kept, key=lambda filed: (filed.passage[:3], filed[1:3]))

    def role_examples(self) -> list[tuple[str, RoleExample]]:
        """Each role with each passage that names it, or stands just below a question, heading or title that does."""
        in_source = Counter(mention.name for found in self._roles.values() for mention in found)
        # A title's role is the subject of a page, but only the guest's job in an interview.
        is_page = not any(chunk.speaker for chunk in self._source.chunks[:20])
        named_above = self._roles_in({self._title, *(passage.above for passage in self._passages)})
        examples = []
        for above, rows in groupby(range(len(self._passages)), key=lambda row: self._passages[row].above):
            for depth, row in enumerate(rows):
                passage = self._passages[row]
                in_chunk = self._roles.get(passage.chunk, ())
                inside = [mention for mention in in_chunk if passage.start <= mention.start < passage.end]
                roles = {mention.name for mention in inside}
                if depth < _PASSAGES_UNDER_CONTEXT:
                    roles |= named_above[above] | (named_above[self._title] if is_page else set())
                roles |= {name for name, count in Counter(m.name for m in in_chunk).items() if count > 1}
                for role in sorted(roles):
                    names = [(mention.start, mention.end) for mention in inside if mention.name == role]
                    around = range(passage.chunk - _NEARBY_CHUNKS, passage.chunk + _NEARBY_CHUNKS + 1)
                    here = sum(mention.name == role for mention in in_chunk)
                    nearby = sum(mention.name == role for chunk in around for mention in self._roles.get(chunk, ()))
                    counts = here, nearby - here, in_source[role], len(inside) - len(names)
                    where = role in named_above[above], role in named_above[self._title]
                    examples.append((role, RoleExample(row, names, *where, *counts, self._cues(role, passage, inside))))
        return examples

    def _roles_in(self, texts: Iterable[str]) -> defaultdict[str, set[str]]:
        listed = sorted(filter(None, texts))
        # A word such as "closer" is taken for a role only after a determiner, which headings leave out.
        chunks = [Chunk(f"our {_with_doers(text)}".replace(HEADING_JOINT, ". our ")) for text in listed]
        found: defaultdict[str, set[str]] = defaultdict(set)
        for mention in self._find_roles(SourceText.of(chunks)) if chunks else ():
            if mention.detection_type == "direct":
                found[listed[mention.chunk]].add(mention.name)
        return found

    def _on_roles(self, usefulness: Sequence[float]) -> Iterator[Filed]:
        examples = [(role, example) for role, example in self.role_examples() if usefulness[example.passage]]
        scores = self.scorer.role_scores([example for _, example in examples]).tolist()
        for (role, example), score in zip(examples, scores, strict=True):
            passage, facet = self._passages[example.passage], best_facet("role", example.cues)
            if len(self._source.text) < _SHORT_NOTE and example.names and facet != GENERAL:
                score = max(score, USABLE)
            related = self._reported_to(role, passage) if example.other_roles else None
            yield Filed(passage, "role", role, facet, score, related)
            runs = _RUNS_FUNCTION.fullmatch(role)
            if runs and (runs["head"] or _LEADER.search(self._folded(passage))):
                yield Filed(passage, "role", f"VP-OF-{runs['head'] or runs['leader']}", facet, score, related)

    def theme_examples(self, themes: Sequence[tuple[str, ThemeHit]]) -> list[ThemeExample]:
        """Each theme of a chunk with each of its passages, since a chunk may turn to a theme in passing."""
        by_chunk: defaultdict[int, dict[str, ThemeHit]] = defaultdict(dict)
        for name, hit in themes:
            by_chunk[hit.chunk][name] = hit
        in_source, folded = Counter(name for name, _ in themes), cache(fold_aligned)
        examples = []
        for chunk, hits in by_chunk.items():
            around = [by_chunk.get(at, ()) for at in range(chunk - _NEARBY_CHUNKS, chunk + _NEARBY_CHUNKS + 1)]
            for row in self._in_chunk.get(chunk, ()):
                text, above = self._folded(self._passages[row]), folded(self._passages[row].above)
                held = {
                    name: {term: min(text.count(term), 3) for term in map(folded, hit.keywords) if term in text}
                    for name, hit in hits.items()
                }
                for name, hit in hits.items():
                    terms, rivals = held[name], hits.keys() - {name}
                    terms_above = sum(folded(term) in above for term in hit.keywords)
                    if not (terms or terms_above or hit.confidence == 1):
                        continue
                    example = ThemeExample(
                        passage=row,
                        theme=name,
                        distinct_terms=len(terms),
                        phrases=sum(" " in term for term in terms),
                        terms=sum(terms.values()),
                        terms_above=terms_above,
                        rival_terms=max((sum(held[rival].values()) for rival in rivals), default=0),
                        nearby=sum(name in others for others in around) - 1,
                        confidence=hit.confidence,
                        rival_confidence=max((hits[rival].confidence for rival in rivals), default=0),
                        source_share=in_source[name] / (len(themes) + 2),
                        opens=any(term in text[:_OPENING] for term in terms),
                    )
                    examples.append(example)
        return examples

    def _on_themes(self, usefulness: Sequence[float], themes: Sequence[tuple[str, ThemeHit]]) -> Iterator[Filed]:
        """A theme that a ready-made chunk declares is taken at its word."""
        examples = [example for example in self.theme_examples(themes) if usefulness[example.passage] >= USABLE]
        for example, about in zip(examples, self.scorer.theme_scores(examples).tolist(), strict=True):
            score = usefulness[example.passage] * (1 if example.confidence == 1 else min(about / _SURELY_ABOUT, 1))
            yield Filed(self._passages[example.passage], "theme", example.theme, "", round(score, 3))

    def _on_concepts(self, usefulness: Sequence[float]) -> Iterator[Filed]:
        """Where a concept is given its name or its meaning."""
        for mention in self._mentions:
            for row in self._in_chunk.get(mention.chunk, ()) if mention.entity_type == "concept" else ():
                passage = self._passages[row]
                if not (mention.end and usefulness[row] and passage.start <= mention.start < passage.end):
                    continue
                folded, start, end = self._folded(passage), mention.start - passage.start, mention.end - passage.start
                explained = any(at < 4 for _, at, _ in passage_phrases("explaining").find(folded[end : end + 30]))
                if explained or any(passage_phrases("naming").find(folded[max(start - _NAMING_REACH, 0) : start])):
                    score = round(0.25 * explained + 0.15 + 0.6 * usefulness[row], 3)
                    yield Filed(passage, "concept", mention.name, DEFINITION, score)

    def _by_people(self, usefulness: Sequence[float], speakers: Sequence[Speaker]) -> Iterator[Filed]:
        names = {speaker.label: speaker.name for speaker in speakers if speaker.part != "host"}
        for passage, useful in zip(self._passages, usefulness, strict=True):
            chunk = self._source.chunks[passage.chunk]
            name = useful >= USABLE and (names.get(chunk.speaker or "") or (not chunk.speaker and _only(chunk.people)))
            if name and chunk.text.count(" ", passage.start, passage.end) >= _FEWEST_OF_PERSON - 1:
                yield Filed(passage, "person", name, "", useful)

    def _is_whole(self, passage: Passage) -> bool:
        """Whether it can be read alone: it is no question or scrap, and what it refers to or announces is with it."""
        text = self._source.chunks[passage.chunk].text[passage.start : passage.end]
        asks = text.endswith("?") and len(list(sentence_spans(text))) < 3
        lacks = passage.unfinished or (passage.dangles and not passage.above)
        return not (asks or lacks) and len(_WORD.findall(text[:200])) >= _FEWEST_WORDS

    def _as_shown(self, passage: Passage) -> Passage:
        """Speech makes its points slowly, so a part of a turn comes with the rest of it where that is not long."""
        chunk, rows = self._source.chunks[passage.chunk], self._in_chunk[passage.chunk]
        first, last = self._passages[rows[0]], self._passages[rows[-1]]
        if chunk.speaker and chunk.text.count(" ", first.start, last.end) < _MOST_SPOKEN_WORDS:
            return first._replace(end=last.end, unfinished=last.unfinished)
        return passage

    def _with_facet(self, filed: Filed) -> Filed:
        passage = filed.passage
        return filed._replace(facet=filed.facet or facet_of(filed.entity_type, self._folded(passage), passage.above))

    def _cues(self, role: str, passage: Passage, inside: Sequence[Mention]) -> list[float]:
        text = self._source.chunks[passage.chunk].text[passage.start : passage.end]
        starts = [mention.start - passage.start for mention in inside if mention.name == role]
        naming = [span for span in sentence_spans(text) if any(span[0] <= start < span[1] for start in starts)]
        names = [(mention.start - passage.start, mention.end - passage.start) for mention in inside]
        return facet_points("role", self._folded(passage), passage.above, naming, names)

    def _reported_to(self, role: str, passage: Passage) -> str | None:
        """The next role in the sentence, where only a phrase such as "reports to the" stands between the two."""
        offset = self._source.starts[passage.chunk]
        inside = (mention for mention in self._roles[passage.chunk] if passage.start <= mention.start < passage.end)
        for one, other in pairwise(inside):
            between = self._source.folded[offset + one.end : offset + other.start]
            adjacent = one.name == role and len(between) <= _BETWEEN_ROLES and not _NO_LINE.search(between)
            if adjacent and any(passage_phrases("reports_to").find(between)):
                return other.name
        return None

    def _folded(self, passage: Passage) -> str:
        offset = self._source.starts[passage.chunk]
        return self._source.folded[offset + passage.start : offset + passage.end]


def _with_doers(heading: str) -> str:
    """A section on support engineering is one on the support engineer."""
    doers = language_data("passages")["doers"]
    return _WORD.sub(lambda word: doers.get(word[0].lower(), word[0]), heading)


def _only(people: Sequence[str]) -> str | None:
    """A ready-made chunk without a speaker is credited to the one person whom it declares."""
    return people[0] if len(people) == 1 else None
