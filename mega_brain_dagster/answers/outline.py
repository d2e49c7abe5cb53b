"""A source's table of contents: its headings or the questions that are answered in it, with their places."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log
from typing import Literal, NamedTuple

from rapidfuzz import fuzz, process

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import bare_words, count_of, fold
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.language import dictionary, guess_language, stopwords
from mega_brain_dagster.passages.cutter import HEADING_JOINT, cut_passages
from mega_brain_dagster.registry.citations import follow_citation
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.insights import Insight, read_insights
from mega_brain_dagster.registry.quotes import PLACE, Quote
from mega_brain_dagster.sources.recordings import is_recording

Kind = Literal["heading", "question", "opening"]
_LEAST_ANSWER = 70
"""Words. In a long talk, a question with a shorter answer is small talk, or a part of the one before."""
_LONG_TALK = 2000
_LONGEST_SECTION = 1200
"""Words. A longer stretch with no heading or question is divided, and each part is named by its opening words."""
_OPENING_WORDS, _MOST_TERMS, _MOST_NAMED, _SUGGESTION_SCORE = 16, 4, 5, 80
_RAREST, _COMMONEST = 1e-4, 5e-3
"""The range in which a word's frequency counts, as shares of that of the language's commonest word."""
_WORD = re.compile(r"(?<![\w'’\[])[^\W\d_]{3,}+(?![\w'’])")
_SOURCES = """
    SELECT s.source_id, s.path, s.title, s.date, s.url, s.word_count, s.duplicate_of,
        concat_ws(' ', s.title, s.path, array_to_string(s.guests, ' ')) AS names
    FROM sources s
    WHERE s.status IN ('indexed', 'duplicate') AND s.source_key NOT IN (SELECT unnest(?::BIGINT[])) ORDER BY s.path
"""
_CHUNKS = f"""
    SELECT c.heading, c.word_count, c.has_secret, c.speaker_part, {PLACE}
    FROM chunks c JOIN sources s USING (source_id) WHERE c.source_id = ? ORDER BY c.ordinal
"""


class UnknownSourceError(MegaBrainError):
    """A name fits no source, or several."""


@dataclass(frozen=True, slots=True)
class Section:
    """One line of a table of contents. It runs from the chunk `citation` to the chunk `last`."""

    title: str
    """The source's own words: a heading, a question, or the opening of a stretch that has neither."""
    kind: Kind
    level: int
    """How many headings stand above it."""
    citation: str
    last: str
    place: str
    start_seconds: float | None
    url: str | None
    speaker: str | None
    """Who says the most in it."""
    words: int
    terms: Sequence[str]
    """A few words that set it apart from the rest of the source. A section with a heading has none."""
    insights: Sequence[Insight]


@dataclass(frozen=True, slots=True)
class Outline:
    """A source with its sections, which cover it from its first chunk to its last."""

    source_id: str
    title: str
    path: str
    date: str | None
    url: str | None
    words: int
    speakers: Sequence[str]
    """The one who says the most comes first."""
    transcribed: bool
    """Whether it is a recording, whose words a machine wrote down."""
    sections: Sequence[Section]


class _Start(NamedTuple):
    """Where a section begins, as a position among the source's chunks."""

    at: int
    title: str
    kind: Kind
    level: int = 0


def outline(home: Home, source: str, *, private: bool = False) -> Outline:
    """Return the outline of a source, which is given by its id, a citation, its path or words of its title."""
    with open_registry(home, private=private) as registry:
        return outline_of(registry, find_source(registry, source))


def find_source(registry: Registry, name: str) -> Row:
    """Return the one source with this id, citation, path or title, or else with all these words. A copy is followed."""
    rows, name = registry.rows(_SOURCES, [sorted(registry.deleted)]), name.strip().strip("[]`")
    by_id, path, wanted = {row["source_id"]: row for row in rows}, fold(name).replace("\\", "/"), bare_words(name)
    places = [name.rpartition(":")[0], *(trail.source_id for trail in follow_citation(registry, name))]
    cited = next((own for own in places if own in by_id), None)
    named = {row["source_id"]: bare_words(row["names"]) for row in rows}
    ways = (
        (row for row in rows if row["source_id"] == name),
        (row for row in rows if fold(row["path"]) == path or path.endswith(f"inbox/{fold(row['path'])}")),
        (row for row in rows if row["source_id"] == cited),
        (row for row in rows if fold(row["path"]).endswith(f"/{path}")),
        (row for row in rows if wanted and bare_words(row["title"]) == wanted),
        (row for row in rows if wanted and set(wanted.split()) <= set(named[row["source_id"]].split())),
    )
    matches = next(filter(None, map(list, ways)), list[Row]())
    found = [by_id[own] for own in dict.fromkeys(m["duplicate_of"] or m["source_id"] for m in matches) if own in by_id]
    if len(found) == 1:
        return found[0]
    if found:
        raise UnknownSourceError(f"{name!r} fits {count_of(len(found), 'source')}. Give an id:{_listed(found)}")
    near = process.extract(wanted, named, scorer=fuzz.partial_ratio, score_cutoff=_SUGGESTION_SCORE)
    remedy = f"The nearest are:{_listed([by_id[key] for *_, key in near])}" if near else "Give its id, path or title."
    hidden = "" if registry.facts.ceiling == "L3" else " Private sources were left out."
    raise UnknownSourceError(f"No source that was read is called {name!r}.{hidden} {remedy}")


def outline_of(registry: Registry, source: Row) -> Outline:
    """Divide a source into sections. A chunk that holds a secret or an excluded passage names none of them."""
    rows, exclusions = registry.rows(_CHUNKS, [source["source_id"]]), Exclusions.of(registry.home)
    texts = registry.texts(row["citation"] for row in rows)
    for row in rows:
        row["text"] = texts[row["citation"]]
        row["is_hidden"] = row["has_secret"] or exclusions.cover(row["text"])
        row["heading"] = None if exclusions.cover_context(row["heading"]) else row["heading"]
    starts = _starts(rows)
    edges, positions = [start.at for start in starts], {row["citation"]: at for at, row in enumerate(rows)}
    insights: list[list[Insight]] = [[] for _ in starts]
    for insight in read_insights(registry, source_id=source["source_id"]):
        insights[bisect_right(edges, positions[insight.quotes[0].citation]) - 1].append(insight)
    stretches = [rows[first:end] for first, end in pairwise([*edges, len(rows)])]
    terms = _terms(stretches) if any(start.kind != "heading" for start in starts) else [[]] * len(starts)
    parts = zip(starts, stretches, terms, insights, strict=True)
    sections = [_section(start, rows[start.at], own, named, found) for start, own, named, found in parts]
    facts = {name: source[name] for name in ("source_id", "title", "path", "date", "url")}
    facts["transcribed"] = is_recording(source["path"])
    return Outline(**facts, words=source["word_count"], speakers=_speakers(rows), sections=sections)


def _section(
    start: _Start, first: Row, rows: Sequence[Row], terms: Sequence[str], insights: Sequence[Insight]
) -> Section:
    """Make a section of these chunks. A heading that has only other headings below it has none of its own."""
    quote = Quote.of(first)
    return Section(
        title=start.title,
        kind=start.kind,
        level=start.level,
        citation=quote.citation,
        last=(rows or [first])[-1]["citation"],
        place=quote.place,
        start_seconds=quote.start_seconds,
        url=quote.url,
        speaker=next(iter(_speakers(rows)), None),
        words=sum(row["word_count"] for row in rows),
        terms=[] if start.kind == "heading" else terms,
        insights=insights,
    )


def _starts(rows: Sequence[Row]) -> list[_Start]:
    """Return where each section begins, in order: at headings, at questions, and inside long stretches of neither."""
    starts = sorted([*_headings(rows), *_questions(rows)], key=lambda start: start.at)
    edges = sorted({0, len(rows), *(start.at for start in starts)})
    named = {start.at for start in starts}
    for first, end in pairwise(edges):
        total = sum(row["word_count"] for row in rows[first:end])
        size = total / (total // _LONGEST_SECTION + 1)
        since = 0 if first in named else size
        for at, row in enumerate(rows[first:end], first):
            if not (at or at in named) or (since >= size and _can_open(row)):
                starts.append(_Start(at, _opening(row), "opening"))
                since = 0
            since += row["word_count"]
    levelled, depth = [], 0
    for start in sorted(starts, key=lambda start: start.at):
        depth = start.level + 1 if start.kind == "heading" else depth
        levelled.append(start if start.kind == "heading" else start._replace(level=depth))
    return levelled


def _headings(rows: Sequence[Row]) -> Iterator[_Start]:
    """Yield each heading where it begins. Those that stand above the whole source are its title, and are left out."""
    paths = [(row["heading"] or "").split(HEADING_JOINT) if row["heading"] else [] for row in rows]
    shared = next((at for at, names in enumerate(zip(*paths, strict=False)) if len(set(names)) > 1), None)
    shared = min(map(len, paths), default=0) if shared is None else shared
    for at, (before, path) in enumerate(pairwise([[], *paths])):
        for level in range(shared, len(path)):
            if before[: level + 1] != path[: level + 1]:
                yield _Start(at, path[level], "heading", level - shared)


def _questions(rows: Sequence[Row]) -> Iterator[_Start]:
    """Yield each question that is answered at some length. What a guest asks the host is left out."""
    text = SourceText.of([Chunk(row["text"], row["speaker"]) for row in rows])
    asked: dict[int, str] = {}
    answered: Counter[int] = Counter()
    for passage in cut_passages(text, {at for at, row in enumerate(rows) if row["is_hidden"]}):
        if passage.question_span and passage.context and rows[passage.chunk]["speaker_part"] != "host":
            at = text.locate(*passage.question_span)[0]
            asked[at] = passage.context
            answered[at] += rows[passage.chunk]["text"].count(" ", passage.start, passage.end) + 1
    least = _LEAST_ANSWER * min(sum(row["word_count"] for row in rows) / _LONG_TALK, 1)
    yield from (_Start(at, question, "question") for at, question in asked.items() if answered[at] >= least)


def _terms(stretches: Sequence[Sequence[Row]]) -> list[list[str]]:
    """Return the words that each stretch repeats, and that are rare in the others and in the language."""
    texts = [" ".join(row["text"] for row in rows if not row["is_hidden"]) for rows in stretches]
    language = guess_language(max(texts, key=len))
    counts = [Counter(_WORD.findall(text.lower())) for text in texts]
    spread, known = Counter(word for own in counts for word in own), dictionary(language)
    commonest = max(map(known.count, stopwords(language)))

    def weight(word: str, count: int) -> float:
        rarity = log(commonest / (known.count(word) + commonest * _RAREST) * _COMMONEST)
        return log(count) * log((len(counts) + 1) / spread[word]) * rarity

    found = []
    for text, own in zip(texts, counts, strict=True):
        weights = {word: weight(word, n) for word, n in own.items() if n > 1 and word not in stopwords(language)}
        best = {
            word.removesuffix("s"): word for word in sorted(weights, key=lambda w: -weights[w]) if weights[word] > 0
        }
        written = {word.lower(): word for word, _ in Counter(_WORD.findall(text)).most_common()[::-1]}
        found.append([written.get(word, word) for word in list(best.values())[:_MOST_TERMS]])
    return found


def _can_open(row: Row) -> bool:
    """Tell whether a chunk says enough to name a section."""
    return not row["is_hidden"] and row["word_count"] > _OPENING_WORDS


def _opening(row: Row) -> str:
    said = [] if row["is_hidden"] else row["text"].split()
    return " ".join(said[:_OPENING_WORDS]) + ("…" if len(said) > _OPENING_WORDS or not said else "")


def _speakers(rows: Sequence[Row]) -> list[str]:
    """Return who speaks in these chunks, the one who says the most first."""
    said: Counter[str] = Counter()
    for row in rows:
        said[row["speaker"]] += row["word_count"]
    return [speaker for speaker, _ in said.most_common() if speaker]


def _listed(sources: Sequence[Row]) -> str:
    return "".join(f"\n  {row['source_id']}: {row['title']} ({row['path']})" for row in sources[:_MOST_NAMED])
