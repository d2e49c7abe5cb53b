"""A quote, with its speaker and place."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from rapidfuzz import fuzz

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.sources.recordings import is_recording

PLACE = """
    c.speaker, s.path, s.title, s.date, c.line, c.page, c.start_seconds, s.url, c.chunk_id AS citation, c.source_id
"""
_YOUTUBE_HOSTS = {"youtube.com", "www.youtube.com", "m.youtube.com", "youtu.be"}
_SAME_TITLE = 85
_VIDEO_ID = re.compile(r"[\w-]{11}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Quote:
    """Verbatim words, with who said them, where and when, and their citation."""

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
    score: float | None = None
    date: str | None = None
    """The date of its source: 2025-03-04, or 2025-03 or 2025 where no more is known."""

    @classmethod
    def of(cls, row: Row) -> "Quote":
        """Make a quote from a row that has its text and the columns of `PLACE`."""
        fields = {name: row[name] for name in cls.__slots__ if name in row}
        fields["url"] = link_at(row["url"], row["start_seconds"])
        fields["context"] = _below_title(row.get("context"), row["title"])
        return cls(**fields)

    @property
    def place(self) -> str:
        """Where it stands in its file: "12:34", "page 3" or "line 40". Empty if the file tells none of these."""
        if self.start_seconds is not None:
            return clock(self.start_seconds)
        return f"page {self.page}" if self.page else f"line {self.line}" if self.line else ""

    @property
    def opens_at_time(self) -> bool:
        """Whether its link starts the video where the quote does."""
        return self.start_seconds is not None and (self.url or "").endswith(f"&t={int(self.start_seconds)}s")

    @property
    def transcribed(self) -> bool:
        """Whether its source is a recording, whose words a machine wrote down."""
        return is_recording(self.path)

    @property
    def credit(self) -> str:
        """Return who said it, when and where, as plain text."""
        facts = (self.speaker, self.date, self.path, self.place, "machine-transcribed" if self.transcribed else None)
        return f"{', '.join(filter(None, facts))} [{self.citation}]"

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"transcribed": self.transcribed}


def _below_title(context: str | None, title: str) -> str | None:
    """Return a quote's headings without the first, if that only repeats the title of its source."""
    first, _, rest = (context or "").partition(" > ")
    return (rest if fuzz.ratio(first, title, processor=str.casefold) >= _SAME_TITLE else context) or None


def clock(seconds: float) -> str:
    """Format seconds as M:SS, or as H:MM:SS from an hour on."""
    hours, rest = divmod(int(seconds), 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


def video_id(url: str | None) -> str | None:
    """Return what stands as the id in a link to a YouTube video, or None for any other link, such as a channel's."""
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return None
    if parts.hostname not in _YOUTUBE_HOSTS:
        return None
    in_path = parts.path.rstrip("/").startswith(("/live/", "/shorts/", "/embed/", "/watch/"))
    if parts.hostname == "youtu.be" or in_path:
        return parts.path.rstrip("/").rpartition("/")[2]
    return parse_qs(parts.query).get("v", [""])[0] if parts.path.rstrip("/") == "/watch" else None


def is_video_id(text: str) -> bool:
    """Return whether a text has the form of a YouTube video's id."""
    return bool(_VIDEO_ID.fullmatch(text))


def link_at(url: str | None, seconds: float | None) -> str | None:
    """Return a YouTube link that starts at this time, rounded down. Other links stay as they are."""
    video = video_id(url)
    if seconds is None or not (video and is_video_id(video)):
        return url
    return f"https://www.youtube.com/watch?{urlencode({'v': video, 't': f'{int(seconds)}s'})}"


def chunk_quotes(registry: Registry, chunk_ids: Iterable[str]) -> dict[str, Quote]:
    """Return whole chunks as quotes, by id, whether or not they are quotable. An unknown id is left out."""
    texts = registry.texts(chunk_ids)
    rows = registry.rows(
        f"""SELECT c.heading AS context, {PLACE} FROM chunks c JOIN sources s USING (source_id)
        WHERE c.chunk_id IN (SELECT unnest(?::VARCHAR[])) ORDER BY c.source_id, c.ordinal""",
        [sorted(texts)],
    )
    return {row["citation"]: Quote.of(row | {"text": texts[row["citation"]]}) for row in rows}
