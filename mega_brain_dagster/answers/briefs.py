"""A one-page briefing on any topic: the passages that teach most about it, grouped by voice."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from mega_brain_dagster.answers.replies import listed, reply
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import well_formed, words
from mega_brain_dagster.documents.markdown import cite, escape, place_of, write_claim, write_insight, write_quote
from mega_brain_dagster.documents.render import words_of
from mega_brain_dagster.language import Language
from mega_brain_dagster.registry.quotes import Quote
from mega_brain_dagster.search.filters import Filters
from mega_brain_dagster.search.hits import Hit, versions_notice
from mega_brain_dagster.search.results import Ranked
from mega_brain_dagster.search.search import rank
from mega_brain_dagster.search.verdicts import CONSIDERED

_MOST_QUOTES, _MOST_WORDS = 9, 700
_MOST_OF_VOICE, _MOST_SIDE_BY_SIDE = 2, 3
_MOST_SPEAKERS = 6
_LEAST_USEFULNESS = 0.1
_USEFULNESS_WEIGHT = 5
"""What a passage teaches counts for more in a briefing than in an answer."""


@dataclass(frozen=True, slots=True)
class Briefing:
    """A briefing's text and the quotes in it."""

    status: Literal["answered", "no_evidence"]
    text: str
    """Markdown."""
    hits: Sequence[Hit]
    warning: str | None

    def as_dict(self) -> dict[str, Any]:
        """Return the shape that the Python API, MCP and `--json` give."""
        quotes = [hit.as_dict() for hit in self.hits]
        return {"status": self.status, "answer": self.text, "quotes": quotes, "warning": self.warning}


def brief(home: Home, topic: str, *, private: bool, filters: Filters) -> Briefing:
    """Write a cited briefing on a topic. If the filters name two or more speakers, set their quotes side by side."""
    if not isinstance(topic, str) or not words(topic):
        raise UsageError(f"The topic is {topic!r}, but it must be a few words, such as pricing.")
    if len(filters.speakers) > _MOST_SPEAKERS:
        raise UsageError(f"A briefing sets at most {_MOST_SPEAKERS} speakers side by side.")
    compares = len(filters.speakers) > 1
    each = [replace(filters, speakers=(name,)) for name in filters.speakers] if compares else [filters]
    rankings = [rank(home, topic, private=private, filters=one) for one in each]
    found = [_on_topic(ranked, with_hosts=bool(filters.speakers)) for ranked in rankings]
    language, voices = rankings[0].query.language, dict[str, list[Hit]]()
    if compares:
        for name, ranked, hits in zip(filters.speakers, rankings, found, strict=True):
            voices[listed(language, ranked.corpus.speakers_meant([name]))] = hits[:_MOST_SIDE_BY_SIDE]
    else:
        for hit in _one_page(found[0]):
            voices.setdefault(hit.quote.speaker or hit.quote.title or reply(language, "remembered"), []).append(hit)
    shown = [hit for hits in voices.values() for hit in hits]
    if shown:
        sources = len({hit.quote.source_id for hit in shown})
        parts = [reply(language, "brief_intro", quotes=len(shown), sources=sources)]
        parts += filter(None, [versions_notice(shown, language)])
        parts.append(_side_by_side(voices, language) if compares else _by_voice(voices, language))
    elif all(ranked.emptied_by for ranked in rankings):
        parts = [escape(rankings[0].notices[-1])]
    else:
        parts = [reply(language, "brief_empty" if home.registry.exists() else "nothing_published", inbox=home.inbox)]
    text = "\n\n".join([f"# {escape(well_formed(topic))}", *parts])
    searched = rankings[0].notices[0] if rankings[0].is_corrected else None
    warning = " ".join(filter(None, (searched, rankings[0].warning))) or None
    return Briefing("answered" if shown else "no_evidence", text, shown, warning)


def _on_topic(ranked: Ranked, *, with_hosts: bool) -> list[Hit]:
    """Return the hits that speak of the topic, and only the useful ones if there are any."""
    candidates = [
        candidate
        for candidate in ranked.candidates[:CONSIDERED]
        if candidate.passage.usefulness
        and (with_hosts or not candidate.is_host)
        and ranked.judge.is_on_topic(candidate)
    ]
    for candidate in candidates:
        candidate.score -= _USEFULNESS_WEIGHT * (1 - candidate.passage.usefulness**0.5)
    useful = [candidate for candidate in candidates if candidate.passage.usefulness >= _LEAST_USEFULNESS]
    return ranked.hits(useful or candidates, len(candidates))


def _one_page(hits: Sequence[Hit]) -> list[Hit]:
    """Choose the best hits that fit on a page. Each speaker is heard before any is heard a third time."""
    heard: Counter[str] = Counter()
    rounds: list[int] = []
    for hit in hits:
        own = heard[hit.quote.speaker or hit.quote.source_id] // _MOST_OF_VOICE
        rounds.append(max(rounds[-1], own) if rounds and hit.version == "older" else own)
        heard[hit.quote.speaker or hit.quote.source_id] += 1
    chosen, room = list[Hit](), _MOST_WORDS
    for _, hit in sorted(zip(rounds, hits, strict=True), key=lambda pair: pair[0]):
        if len(chosen) < _MOST_QUOTES and ((size := _words_in(hit)) <= room or not chosen):
            chosen.append(hit)
            room -= size
    return chosen


def _words_in(hit: Hit) -> int:
    return sum(len(text.split()) for text in {quote.text for quote in hit.quotes})


def _place(hit: Hit, language: Language, quote: Quote) -> str:
    place = place_of(quote, words_of(language))
    return f"{place} ({reply(language, 'older')})".strip() if hit.version == "older" else place


def _block(hit: Hit, language: Language) -> str:
    place = partial(_place, hit, language)
    if not hit.insight:
        return write_quote(hit.quote, place(hit.quote))
    return write_insight(hit.insight, words_of(language), quotes=[hit.quote, *hit.further_quotes], place=place)


def _by_voice(voices: Mapping[str, Sequence[Hit]], language: Language) -> str:
    parts = []
    for voice, hits in voices.items():
        parts += [f"## {escape(voice)}", *(_block(hit, language) for hit in hits)]
    return "\n\n".join(parts)


def _in_line(hit: Hit, language: Language) -> str:
    """Write a hit as one line, for a table's cell."""

    def quoted(quotes: Iterable[Quote]) -> list[str]:
        return [f"“{escape(q.text)}” {cite(replace(q, speaker=None), _place(hit, language, q))}" for q in quotes]

    parts = quoted([hit.quote, *hit.further_quotes])
    if insight := hit.insight:
        parts.insert(0, write_claim(insight.claim, words_of(language)))
        for number, step in enumerate(insight.steps, 1):
            claim = write_claim(step.claim, words_of(language))
            parts += [f"({number}) {claim}" if insight.ordered else claim, *quoted(step.quotes)]
    return " ".join(parts)


def _side_by_side(voices: Mapping[str, Sequence[Hit]], language: Language) -> str:
    def cell(hits: Sequence[Hit], row: int) -> str:
        if row >= len(hits):
            return "" if row else reply(language, "brief_silent")
        return _in_line(hits[row], language).replace("\\|", "|").replace("|", "\\|")

    rows = [[cell(hits, row) for hits in voices.values()] for row in range(max(map(len, voices.values())))]
    return "\n".join(f"| {' | '.join(row)} |" for row in ([*map(escape, voices)], ["---"] * len(voices), *rows))
