"""What a framework's page shows: whom it is credited to, its explanation in order, and who uses it or objects."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

from mega_brain_dagster.detection.concept_names import concept_key, without_head
from mega_brain_dagster.documents.insights import Distilled, Entry
from mega_brain_dagster.passages.frameworks import DEFINITION, EXPLANATION, METHOD, OBJECTION
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.picks import Repeats, without_excluded
from mega_brain_dagster.registry.quotes import PLACE, Quote

_MOST_VOICES, _MOST_OBJECTIONS = 6, 4
_PLAIN = ("principle", "method", "mistake", "definition")
"""The sections whose entries need no table or heading of their own."""
_QUOTES = f"""
    SELECT q.* EXCLUDE (source_id), {PLACE}
    FROM quotes q JOIN chunks c USING (chunk_id) JOIN sources s ON s.source_id = c.source_id
    WHERE q.entity_type = 'concept' AND q.canonical IN (SELECT unnest(?::VARCHAR[]))
    ORDER BY q.canonical, c.source_id, c.ordinal, q.start_offset, q.end_offset
"""


@dataclass(frozen=True, slots=True)
class Credit:
    """Whom a framework is credited to, with the quote that says so."""

    name: str
    is_own: bool
    """They name it themselves, as in "I call it"."""
    quote: Quote


@dataclass(frozen=True, slots=True)
class Framework:
    """The quotes of a framework's page."""

    credit: Credit | None = None
    explanation: Sequence[Quote] = ()
    """In the order spoken."""
    uses: Sequence[Quote] = ()
    objections: Sequence[Quote] = ()

    @property
    def quotes(self) -> list[Quote]:
        """Return each quote that the page shows."""
        credit = [self.credit.quote] if self.credit and self.credit.quote not in self.explanation else []
        return [*credit, *self.explanation, *self.uses, *self.objections]


def read_frameworks(registry: Registry, names: Collection[str]) -> Mapping[str, Framework]:
    """Fetch and choose the quotes of these frameworks. One that only insights explain has no explanation here."""
    if not names:
        return {}
    rows = without_excluded(registry, registry.rows(_QUOTES, [sorted(names)]))
    quotes = {name: list(map(Quote.of, own)) for name, own in groupby(rows, itemgetter("canonical"))}
    found = {name: _with_others(Framework(), quotes.get(name, [])) for name in names}
    for row in registry.rows("FROM frameworks WHERE canonical IN (SELECT unnest(?::VARCHAR[]))", [sorted(names)]):
        own = quotes.get(row["canonical"], [])
        crediting = next((quote for quote in own if quote.citation == row["credit_chunk_id"]), None)
        credit = Credit(row["credited_to"], row["self_named"], crediting) if crediting else None
        source_id = row["chunk_id"].rpartition(":")[0]
        explanation = [quote for quote in own if quote.source_id == source_id and quote.facet in (METHOD, EXPLANATION)]
        found[row["canonical"]] = _with_others(Framework(credit, explanation), own)
    return found


def without_name(distilled: Distilled, title: str) -> Distilled:
    """Take the framework's name off its insights, since its own page need not put that before each claim."""
    key = concept_key(without_head(title))
    insights = [
        (replace(insight, name=None) if concept_key(without_head(insight.name or "")) == key else insight, tally)
        for insight, tally in distilled.insights
    ]
    return replace(distilled, insights=insights)


def write_sections(
    sections: Mapping[str, Sequence[Quote]], entries: Sequence[Entry], write: Callable[[Quote], str]
) -> tuple[dict[str, str], list[Entry]]:
    """Write the sections, with each insight in the place of the quotes that it cites. Return the other entries too."""
    cited = {entry.text: {q.citation for each in entry.insights for q in each.all_quotes} for entry in entries}
    replaced, others, texts = set[str]().union(*cited.values()), list(entries), {}
    for heading, quotes in sections.items():
        blocks = []
        for quote in quotes:
            own = [entry for entry in others if entry.section in _PLAIN and quote.citation in cited[entry.text]]
            others = [entry for entry in others if entry not in own]
            blocks += [entry.text for entry in own] if quote.citation in replaced else [write(quote)]
        texts[heading] = "\n\n".join(blocks)
    return texts, others


def _with_others(framework: Framework, quotes: Sequence[Quote]) -> Framework:
    """Add the objections, and the best quote of each other voice. One who explains it goes before one who uses it."""
    repeats = Repeats()
    shown = [quote for quote in framework.quotes if repeats.admit(quote.text)]
    ranked = sorted(quotes, key=lambda quote: (quote.facet not in (METHOD, DEFINITION), -(quote.score or 0)))
    objections = _one_for_each_voice([quote for quote in ranked if quote.facet == OBJECTION], (), repeats)
    heard = [*(quote for quote in shown if quote in framework.explanation), *objections]
    uses = _one_for_each_voice([q for q in ranked if q.facet not in (OBJECTION, EXPLANATION)], heard, repeats)
    return replace(framework, uses=uses[:_MOST_VOICES], objections=objections[:_MOST_OBJECTIONS])


def _one_for_each_voice(quotes: Sequence[Quote], heard: Sequence[Quote], repeats: Repeats) -> list[Quote]:
    voices, chosen = {quote.speaker or quote.source_id for quote in heard}, []
    for quote in quotes:
        if (voice := quote.speaker or quote.source_id) not in voices and repeats.admit(quote.text):
            voices.add(voice)
            chosen.append(quote)
    return chosen
