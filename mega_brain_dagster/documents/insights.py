"""The insights that lead a subject's documents: which are chosen, their key, and their sections as Markdown."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from mega_brain_dagster.documents.inventory import SubjectKey
from mega_brain_dagster.documents.markdown import counted, escape, figure_row, listed, write_claimed, write_insight
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.insights import Insight, read_insights
from mega_brain_dagster.registry.named_methods import named_methods
from mega_brain_dagster.registry.picks import PINNED, pick
from mega_brain_dagster.registry.quotes import PLACE, Quote

REPLACED = """(
    q.source_id IN (SELECT source_id FROM insight_coverage WHERE unread_words = 0)
    OR q.chunk_id IN (SELECT chunk_id FROM insight_quotes)
)"""
"""Whether insights replace the quote `q`: its source was read to the end, or an insight cites its chunk."""
_SQL = Path(__file__).with_name("insights.sql")
_SECTIONS = ("principle", "method", "disputed", "agreed", "figure", "mistake", "definition", "recommendation")
_MOST_QUESTIONS, _MOST_QUOTED_VOICES, _MOST_NAMES, _MOST_RECOMMENDED = 4, 2, 6, 20
_QUOTES_FOR_AN_ENTRY, _FEWEST_QUOTES, _IN_PLACE_OF_NONE = 3, 2, 3
# A sum of hashes is the same in any order of the rows.
_KEYS = f"""
    WITH quoted AS (
        SELECT insight_id, sum(hash(quote)) AS quotes FROM (
            SELECT q.*, {PLACE}, s.warnings
            FROM insight_quotes q JOIN chunks c USING (chunk_id) JOIN sources s USING (source_id)
        ) quote GROUP BY ALL
    ),
    stepped AS (SELECT insight_id, sum(hash(step, claim)) AS steps FROM insight_steps GROUP BY ALL),
    hashed AS (
        SELECT insight_id, hash(i, quotes, steps) AS insight
        FROM insights i JOIN quoted USING (insight_id) LEFT JOIN stepped USING (insight_id)
    )
    SELECT entity_type, canonical, sum(part)::VARCHAR FROM (
        SELECT entity_type, canonical, hash(s, insight, t) AS part
        FROM shortlisted s JOIN hashed USING (insight_id) LEFT JOIN tallies t USING (thing)
        UNION ALL SELECT entity_type, canonical, hash(c, insight) FROM compared c JOIN hashed USING (insight_id)
        UNION ALL SELECT entity_type, canonical, hash(c) FROM coverage c
    ) GROUP BY ALL
"""
_ON_METHODS = """
    CREATE OR REPLACE TEMP TABLE on_methods AS
    SELECT unnest(?::VARCHAR[]) AS insight_id, 'concept' AS entity_type, unnest(?::VARCHAR[]) AS canonical
"""
_WANTED = "WHERE entity_type || ':' || canonical IN (SELECT unnest(?::VARCHAR[])) ORDER BY place, insight_id"
Words = Mapping[str, Any]


class Coverage(NamedTuple):
    """How many of a subject's sources a model has read, in whole and in part, and the insights that they gave on it."""

    sources: int
    read: int
    begun: int
    insights: int


class Tally(NamedTuple):
    """How many sources, on any subject, recommend one thing, and who does."""

    name: str
    sources: int
    speakers: list[str]


class Question(NamedTuple):
    """A question that several voices answer, with the insights that hold each position."""

    text: str
    positions: dict[str, list[Insight]]


@dataclass(frozen=True, slots=True)
class Distilled:
    """What a model found on one subject."""

    coverage: Coverage | None = None
    insights: list[tuple[Insight, Tally | None]] = field(default_factory=list)
    """The best first."""
    questions: dict[str, Question] = field(default_factory=dict)


class Entry(NamedTuple):
    """One item of a section, as Markdown, with the insights that it shows."""

    section: str
    text: str
    insights: Sequence[Insight]


class Shortlist:
    """The insights of one registry that documents show. It runs no query where no source was read."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._is_empty = not registry.value("SELECT count(*) FROM insight_coverage")
        self.methods = {} if self._is_empty else {method.canonical: method for method in named_methods(registry)}
        if not self._is_empty:
            filed = [(one, method.canonical) for method in self.methods.values() for one in method.insight_ids]
            registry.connection.execute(_ON_METHODS, [[one for one, _ in filed], [name for _, name in filed]])
            registry.connection.execute(_SQL.read_text("utf-8"))

    @cached_property
    def keys(self) -> dict[SubjectKey, str]:
        """A hash of all that insights change in the documents of each entity."""
        return {(kind, name): key for kind, name, key in self._rows(_KEYS)}

    def of(self, subjects: Collection[SubjectKey]) -> dict[SubjectKey, Distilled]:
        """Fetch what a model found on each of these subjects."""
        found = {subject: Distilled(self._coverage.get(subject)) for subject in subjects}
        wanted = [":".join(subject) for subject in subjects]
        columns = "entity_type, canonical, insight_id"
        chosen = self._rows(f"SELECT {columns}, thing FROM shortlisted {_WANTED}", wanted)
        compared = self._rows(f"SELECT {columns}, question_id, question, stance FROM compared {_WANTED}", wanted)
        ids = {row[2] for row in (*chosen, *compared)}
        insights = {each.insight_id: each for each in read_insights(self._registry, ids=ids)} if ids else {}
        for kind, name, insight_id, thing in chosen:
            if insight_id in insights:
                found[kind, name].insights.append((insights[insight_id], self._tallies.get(thing)))
        lacking = {row[3] for row in compared if row[2] not in insights}
        for kind, name, insight_id, question_id, text, stance in compared:
            if question_id not in lacking:
                question = found[kind, name].questions.setdefault(question_id, Question(text, {}))
                question.positions.setdefault(stance, []).append(insights[insight_id])
        return found

    def replaces(self, quote: Quote) -> bool:
        """Tell whether insights take the place of this quote. Nothing takes that of a pinned one."""
        return quote.score != PINNED and quote.citation in self._replaced

    def beside(self, distilled: Distilled, quotes: Sequence[Quote]) -> Sequence[Quote]:
        """Return the quotes that insights do not replace, or the best few if the document would else be empty."""
        left = [quote for quote in quotes if not self.replaces(quote)]
        return left if left or distilled.insights else quotes[:_IN_PLACE_OF_NONE]

    @property
    def most_recommended(self) -> list[Tally]:
        """The things that most sources recommend. What one source alone recommends is left out."""
        return [tally for tally in self._tallies.values() if tally.sources > 1][:_MOST_RECOMMENDED]

    @cached_property
    def _tallies(self) -> dict[str, Tally]:
        return {thing: Tally(*row) for thing, *row in self._rows("FROM tallies ORDER BY sources DESC, thing")}

    @cached_property
    def _coverage(self) -> dict[SubjectKey, Coverage]:
        return {(kind, name): Coverage(*row) for kind, name, *row in self._rows("FROM coverage")}

    @cached_property
    def _replaced(self) -> set[str]:
        return {chunk_id for (chunk_id,) in self._rows(f"SELECT DISTINCT chunk_id FROM quotes q WHERE {REPLACED}")}

    def _rows(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        return [] if self._is_empty else self._registry.connection.execute(sql, parameters).fetchall()


def entries_of(distilled: Distilled, words: Words) -> list[Entry]:
    """Write a subject's insights, in the order in which they get room: each section's best, then its second best."""
    by_section: defaultdict[str, list[Entry]] = defaultdict(list)
    for question in distilled.questions.values():
        entry = _question_entry(question, words)
        if len(by_section[entry.section]) < _MOST_QUESTIONS:
            by_section[entry.section].append(entry)
    shown = {each.insight_id for entries in by_section.values() for entry in entries for each in entry.insights}
    for insight, tally in distilled.insights:
        # A position shows no steps, no tally and no row of the figures.
        if insight.insight_id not in shown or insight.steps or tally or insight.kind == "figure":
            by_section[insight.kind].append(entry_of(insight, words, tally))
    placed = [(place, entry) for section in _SECTIONS for place, entry in enumerate(by_section[section])]
    return [entry for _, entry in sorted(placed, key=lambda pair: pair[0])]


def entry_of(insight: Insight, words: Words, tally: Tally | None = None) -> Entry:
    """Write one insight: a figure as a row of its table, and a recommendation below its tally."""
    if insight.kind == "figure" and not insight.steps:
        return Entry("figure", figure_row(insight, words), [insight])
    text = write_insight(insight, words)
    if tally:
        text = f"### {escape(tally.name)}\n\n{_tallied(tally, words)}\n\n{text}"
    return Entry("method" if insight.kind == "figure" else insight.kind, text, [insight])


def fitting(entries: Iterable[Entry], room: int) -> Iterator[Entry]:
    """Yield those of the entries, taken in turn, that fit into this number of words."""
    for entry in entries:
        if (size := size_of(entry.text)) <= room:
            room -= size
            yield entry


def loose_quotes(
    quotes: Sequence[Quote],
    entries: Sequence[Entry],
    limit: int,
    *,
    room: int | None = None,
    size: Callable[[Quote], int] = lambda _: 0,
) -> list[Quote]:
    """Pick the quotes to show below these entries. The more insights a document has, the fewer weak quotes it needs."""
    if entries:
        pinned = sum(quote.score == PINNED for quote in quotes)
        limit = max(limit - _QUOTES_FOR_AN_ENTRY * len(entries), _FEWEST_QUOTES + pinned)
    return pick(quotes, limit=limit, room=room, size=size)


def size_of(markdown: str) -> int:
    """Count the words of a block as the limit of an agent file does."""
    return len(markdown.split())


def sections_of(entries: Sequence[Entry], words: Words) -> list[dict[str, str]]:
    """Join entries into sections, each with its `name`, `heading` and `text`."""
    sections = []
    for name in _SECTIONS:
        texts = [entry.text for entry in entries if entry.section == name]
        # What stands under no heading of its own goes before all that does.
        texts.sort(key=lambda text: text.startswith("#"))
        if texts:
            text = "\n".join([words["figure_columns"], "|---|---|---|---|", *texts] if name == "figure" else ())
            sections.append({"name": name, "heading": words["kinds"][name], "text": text or "\n\n".join(texts)})
    return sections


def as_markdown(entries: Sequence[Entry], words: Words) -> str:
    """Return entries as a text, with a heading for each section."""
    return "\n\n".join(f"## {section['heading']}\n\n{section['text']}" for section in sections_of(entries, words))


def how_much_was_read(coverage: Coverage | None, words: Words) -> str:
    """Say how many of a subject's sources a model has read. Say nothing if it has read none."""
    if not coverage:
        return ""
    return str(words["was_read"]).format(
        read=coverage.read,
        sources=counted(coverage.sources, "source", words),
        begun=words["was_begun"].format(begun=coverage.begun) if coverage.begun else "",
        insights=counted(coverage.insights, "insight", words),
    )


def names_of(names: Sequence[str], words: Words) -> str:
    """List the first few of these names, and count the others."""
    others = [words["others"].format(count=len(names) - _MOST_NAMES)] if len(names) > _MOST_NAMES else []
    return listed([*map(escape, names[:_MOST_NAMES]), *others], words)


def _tallied(tally: Tally, words: Words) -> str:
    by = words["recommended_by"].format(names=names_of(tally.speakers, words)) if tally.speakers else ""
    return str(words["recommended_in"]).format(sources=counted(tally.sources, "source", words), by=by)


def _question_entry(question: Question, words: Words) -> Entry:
    """Write a question with each position on it, above the quotes of the first voices that hold it."""
    blocks, shown = [f"### {escape(question.text)}"], list[Insight]()
    is_disputed = len(question.positions) > 1
    for stance, insights in question.positions.items():
        voices: dict[str, Insight] = {}
        for insight in insights:
            voices.setdefault(insight.person or insight.quotes[0].path, insight)
        quoted = list(voices.values())[:_MOST_QUOTED_VOICES]
        note = words["held_by"].format(names=names_of(list(voices), words))
        quotes = [quote for each in quoted for quote in each.quotes]
        blocks.append(write_claimed(stance, quotes, words, "" if shown else words["also_question"], note))
        shown += quoted
    return Entry("disputed" if is_disputed else "agreed", "\n\n".join(blocks), shown)
