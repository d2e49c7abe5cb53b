"""Quotes from the registry, with their speaker and place. Documents, answers and commands all choose them here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from mega_brain_dagster.foundation.records import EntityType
from mega_brain_dagster.foundation.text import words
from mega_brain_dagster.store.database import Row
from mega_brain_dagster.store.registry import Registry

_PLACE = """
    c.speaker, s.path, s.title, c.line, c.page, c.start_seconds, s.url, c.chunk_id AS citation, c.source_id
"""
_YOUTUBE_HOSTS = {"youtube.com", "www.youtube.com", "m.youtube.com", "youtu.be"}
_VIDEO_ID = re.compile(r"[\w-]+", re.ASCII)
_CANDIDATES_PER_QUOTE = 8
_SAME_VOICE_COST = 0.12
_SAME_WORDS_SHARE = 0.7
_SOUND_SCORE = 0.48


@dataclass(frozen=True, slots=True)
class Quote:
    text: str
    speaker: str | None
    path: str
    title: str
    line: int | None
    page: int | None
    start_seconds: float | None
    url: str | None
    """The source's link, at the quote's time where the site allows that."""
    citation: str
    source_id: str
    context: str | None = None
    """The question or heading above it."""
    facet: str | None = None
    related: str | None = None
    score: float | None = None

    @classmethod
    def of(cls, row: Row) -> "Quote":
        fields = {name: row[name] for name in cls.__slots__ if name in row}
        fields["url"] = link_at(row["url"], row["start_seconds"])
        return cls(**fields)

    @property
    def place(self) -> str:
        """Where in its file: "12:34", "page 3" or "line 40". Empty where the file tells none of these."""
        if self.start_seconds is not None:
            return clock(self.start_seconds)
        return f"page {self.page}" if self.page else f"line {self.line}" if self.line else ""

    @property
    def credit(self) -> str:
        """Who said it and where, as plain text."""
        return f"{', '.join(filter(None, (self.speaker, self.path, self.place)))} [{self.citation}]"

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def clock(seconds: float) -> str:
    hours, rest = divmod(int(seconds), 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


def link_at(url: str | None, seconds: float | None) -> str | None:
    """A YouTube link that starts at this time, rounded down. Other links stay as they are."""
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return url
    if seconds is None or parts.hostname not in _YOUTUBE_HOSTS:
        return url
    in_path = parts.hostname == "youtu.be" or parts.path.startswith(("/live/", "/shorts/", "/embed/"))
    video = parts.path.rstrip("/").rpartition("/")[2] if in_path else parse_qs(parts.query).get("v", [""])[0]
    if not _VIDEO_ID.fullmatch(video):
        return url
    return f"https://www.youtube.com/watch?{urlencode({'v': video, 't': f'{int(seconds)}s'})}"


def quotes_about(
    registry: Registry,
    entity_type: EntityType,
    canonical: str | None,
    *,
    facet: str | None = None,
    speaker: str | None = None,
    limit: int = 5,
) -> list[Quote]:
    """The best quotes on one entity, or on any of its type where `canonical` is None."""
    rows = registry.rows(
        f"""SELECT q.* EXCLUDE (source_id), {_PLACE}
        FROM quotes q JOIN chunks c USING (chunk_id) JOIN sources s ON s.source_id = c.source_id
        WHERE q.entity_type = $type AND q.canonical = coalesce($name, q.canonical)
            AND q.facet = coalesce($facet, q.facet) AND ($speaker IS NULL OR c.speaker = $speaker)
        ORDER BY q.score DESC, q.chunk_id, q.start_offset, q.canonical LIMIT $most""",
        {"type": entity_type, "name": canonical, "facet": facet, "speaker": speaker}
        | {"most": limit * _CANDIDATES_PER_QUOTE},
    )
    return _choose(rows, limit)


def ranked_quotes(
    registry: Registry, entity_type: EntityType, names: Iterable[str], *, limit: int, by_speaker: bool = False
) -> dict[str, dict[str, list[Quote]]]:
    """The best quotes for each name and facet, in one query.

    The names are entities of this type. With `by_speaker` they are people, who speak on any entity of this type.
    """
    subject = "c.speaker" if by_speaker else "q.canonical"
    rows = registry.rows(
        f"""SELECT {subject} AS subject, q.* EXCLUDE (source_id), {_PLACE}
        FROM quotes q JOIN chunks c USING (chunk_id) JOIN sources s ON s.source_id = c.source_id
        WHERE q.entity_type = ? AND {subject} IN (SELECT unnest(?::VARCHAR[]))
        QUALIFY row_number() OVER (
            PARTITION BY subject, q.facet ORDER BY q.score DESC, q.chunk_id, q.start_offset, q.canonical
        ) <= ?
        ORDER BY subject, q.facet, q.score DESC, q.chunk_id, q.start_offset, q.canonical""",
        [entity_type, sorted(names), limit * _CANDIDATES_PER_QUOTE],
    )
    grouped: defaultdict[str, defaultdict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        grouped[row["subject"]][row["facet"]].append(row)
    return {name: _choose_by_facet(facets, limit) for name, facets in grouped.items()}


def chunk_quotes(registry: Registry, chunk_ids: Iterable[str]) -> dict[str, Quote]:
    """Whole chunks as quotes, by id, whether or not they are quotable. An unknown id is left out."""
    texts = registry.texts(chunk_ids)
    rows = registry.rows(
        f"""SELECT c.heading AS context, {_PLACE} FROM chunks c JOIN sources s USING (source_id)
        WHERE c.chunk_id IN (SELECT unnest(?::VARCHAR[])) ORDER BY c.source_id, c.ordinal""",
        [sorted(texts)],
    )
    return {row["citation"]: Quote.of(row | {"text": texts[row["citation"]]}) for row in rows}


def _choose_by_facet(facets: Mapping[str, Sequence[Row]], limit: int) -> dict[str, list[Quote]]:
    """The same words stand under one facet only, and a specific facet chooses before the general one.

    Weak quotes are shown only for want of better: while all facets together have at most `limit` sound ones.
    """
    sound = {facet: [row for row in rows if row["score"] >= _SOUND_SCORE] for facet, rows in facets.items()}
    if len({row["text"] for rows in sound.values() for row in rows}) > limit:
        facets = sound
    used: list[set[str]] = []
    chosen = {facet: _choose(facets[facet], limit, used) for facet in sorted(facets, key=lambda f: f == "general")}
    return {facet: quotes for facet, quotes in chosen.items() if quotes}


def _choose(rows: Sequence[Row], limit: int, used: list[set[str]] | None = None) -> list[Quote]:
    """Take the best in turn. A speaker or source that is already heard counts for less; a repeat is left out."""
    used = [] if used is None else used
    heard: Counter[str] = Counter()
    left, chosen = list(rows), list[Quote]()
    while left and len(chosen) < limit:
        best = max(left, key=lambda row: row["score"] - _SAME_VOICE_COST * heard[row["speaker"] or row["source_id"]])
        left.remove(best)
        said = set(words(best["text"]))
        if not any(_repeats(said, other) for other in used):
            used.append(said)
            heard[best["speaker"] or best["source_id"]] += 1
            chosen.append(Quote.of(best))
    return chosen


def _repeats(said: set[str], other: set[str]) -> bool:
    """Nearly the same words, or the one wholly inside the other."""
    return said <= other or other <= said or len(said & other) >= _SAME_WORDS_SHARE * len(said | other)
