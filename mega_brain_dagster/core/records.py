"""The records that pass between reading, detection and storage. Spans are half-open."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

EntityType = Literal["role", "person", "theme", "concept"]
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)

Layer = Literal["L1", "L2", "L3"]
"""Public, team, private. The names sort from least to most private, in Python and in SQL."""
LAYERS: tuple[Layer, ...] = get_args(Layer)
LAYER_NAMES = {"L1": "public", "L2": "team", "L3": "private"}

Level = Literal["strong", "direct", "inferred", "emergent"]
"""How plainly a mention names a role. The policy gives each level its points."""

SourceKind = Literal["prose", "agent_log", "adr"]

TRANSCRIBED = "transcribed"
"""The format of a source that is a recording, and whose words a machine wrote down."""

GENERATED_MARK = "mega-brain:generated"
"""Stands in the first 4,096 characters of each file that we write, so that our output never becomes evidence."""


class InboxFile(NamedTuple):
    """One file of the inbox. It has either a key, or the status and reason for which it was not read."""

    path: str
    """Relative to the inbox, with forward slashes."""
    size: int
    stamp: str
    """Changes whenever the file or its side file is written to, or its entry changes."""
    key: str | None = None
    """A hash of all that reading depends on: the content, the suffix, the side file and the entry."""
    status: Literal["skipped", "failed"] | None = None
    reason: str | None = None
    target: str | None = None
    """Where the file really lies, if a link leads to it: its path below the folders that also hold the inbox."""
    entry: str = ""
    """What `config/sources.yaml` settles about it, as JSON."""
    recording: str = ""
    """For audio or video, the hash of its content, where that is needed to find its transcript or a copy."""
    transcript: str = ""
    """The name of that transcript in `transcripts/`."""


class Chunk(NamedTuple):
    """One speaker's turn or one paragraph, of about 200 words at most.

    The text is NFC, trimmed, and has single spaces. A line feed in it is a real break, such as between list items.
    """

    text: str
    speaker: str | None = None
    start_seconds: float | None = None
    line: int | None = None
    page: int | None = None
    heading: str | None = None
    """The headings above the chunk, outermost first, joined by " > "."""
    declared_id: str | None = None
    people: tuple[str, ...] = ()
    """People whom a ready-made chunk declares."""
    themes: tuple[str, ...] = ()
    """Themes that a ready-made chunk declares, as written."""


@dataclass(frozen=True, slots=True)
class Source:
    """One transcript or document. Nothing here may depend on the file's name or folder, only on its content."""

    chunks: tuple[Chunk, ...]
    format: str = "text"
    kind: SourceKind = "prose"
    declared_id: str | None = None
    title: str | None = None
    date: str | None = None
    url: str | None = None
    guests: tuple[str, ...] = ()
    host: str | None = None
    """The name or label of its host, as the front matter or the user's config gives it."""
    layer: Layer | None = None
    """The layer that the file declares."""
    warnings: tuple[str, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    """What only this kind of source has, as names and values: the status of an ADR, say."""
    durations: tuple[float, ...] = ()
    """The seconds that its declared duration may mean, the likeliest first."""
    left_out: tuple[tuple[str, str], ...] = ()
    """Text that was not read, after its reason. `read_file` returns only that for which no reason is known."""


class Mention(NamedTuple):
    """One place where a source names or implies an entity. A speaker or declared name has the empty span (0, 0)."""

    chunk: int
    """The chunk's position in its source, from 0."""
    start: int
    end: int
    entity_type: EntityType
    name: str
    """The canonical form, as far as this source alone can tell. The registry resolves names across sources."""
    surface: str
    detection_type: str
    weight: float
    detail: str | None = None
    """For a role, its seniority. For a concept, who introduces it here."""


class ThemeHit(NamedTuple):
    """A theme that a chunk is about."""

    chunk: int
    theme_code: str
    confidence: float
    keywords: tuple[str, ...]


class Speaker(NamedTuple):
    """What a speaker label stands for inside its source."""

    label: str
    name: str | None
    """The person's fullest name in this source; None for a placeholder such as "Speaker 1"."""
    part: Literal["host", "guest"] | None
