"""Reading tasks: those that are open, the prompt of each, and what becomes of a reply.

They are made from the published registry and the store, so a reply counts at once, with no run in between.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mega_brain_dagster.core.database import Row, parquet_files
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.files import now
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import digest, fold, text_hash
from mega_brain_dagster.detection.taxonomy import OTHER_THEME, Theme
from mega_brain_dagster.detection.vocabulary import load_vocabulary
from mega_brain_dagster.insights import store
from mega_brain_dagster.insights.checks import check_insight, one_line
from mega_brain_dagster.insights.quotes import Transcript, Turn, Unsound
from mega_brain_dagster.insights.replies import objects_in
from mega_brain_dagster.insights.store import Reading, chunk_mark
from mega_brain_dagster.insights.windows import SourceChunk, cut_windows, read_chunks, withheld_chunks, word_offsets
from mega_brain_dagster.language import guess_language
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.exclusions import Exclusions

_PROMPT = Path(__file__).with_name("prompt.md")
LANGUAGE_NAMES = {"en": "English", "pt": "Portuguese"}
_TASK_ID = re.compile("[0-9a-f]{16}")
_FEWEST_WORDS = 5
_WORDS_FOR_AN_INSIGHT = 250
_MOST_ROLES = 30
_TERMS_OF_THEME = 4
_SOURCES_AT_ONCE = 50
_SOURCES = "SELECT * FROM sources WHERE status = 'indexed' AND kind = 'prose' ORDER BY path, source_id"
# The mean usefulness of a source's text. The constant keeps a source of one good sentence from coming first.
_PROMISE = """
    SELECT source_key, round(sum(usefulness * (end_offset - start_offset)) / (sum(end_offset - start_offset) + 5000), 6)
    FROM {} GROUP BY ALL
"""
_CHUNKS = """
    SELECT source_key, ordinal, t.text, c.speaker, c.heading, t.words_hash, c.word_count, c.has_secret, c.quotable
    FROM chunks c JOIN sources s USING (source_id) JOIN (FROM {text} WHERE source_key IN ({keys})) t
        USING (source_key, ordinal)
    ORDER BY source_key, ordinal
"""
_ROLES = """
    SELECT source_id, list(title ORDER BY uses DESC, title) FROM (
        SELECT source_id, title, count(*) AS uses FROM mentions JOIN entities USING (entity_type, canonical)
        WHERE entity_type = 'role' AND source_id IN (SELECT unnest(?)) GROUP BY ALL
    ) GROUP BY ALL
"""
_OTHER_THEMES = """
    SELECT title FROM entities WHERE entity_type = 'theme' AND canonical NOT IN ? ORDER BY mention_count DESC, title
"""
_MAIN_ROLES = """
    SELECT title FROM entities WHERE entity_type = 'role' AND status = 'active' ORDER BY weighted_score DESC, title
"""


@dataclass(frozen=True, slots=True)
class ReadingTask:
    """One window of a source, for a model to read."""

    id: str
    source_id: str
    path: str
    source_key: int
    layer: Layer
    about: str
    """The source's title, file and speakers."""
    chunks: Sequence[SourceChunk] = field(repr=False)
    word_span: tuple[int, int]
    roles: Sequence[str] = field(repr=False)
    topics: Sequence[str] = field(repr=False)

    @property
    def private(self) -> bool:
        return self.layer == "L3"

    @property
    def words(self) -> int:
        return sum(chunk.words for chunk in self.chunks)

    @property
    def prompt(self) -> str:
        """Return the text between two lines that it cannot hold itself, and then the instructions.

        They come last, since some programs cut the start off a prompt that is too long.
        """
        text = "\n\n".join(_paragraphs([chunk.turn for chunk in self.chunks]))
        return _PROMPT.read_text("utf-8").format(
            fence=f"TEXT {digest(self.about, text)[:8]}",
            about=self.about,
            text=text,
            most=2 + self.words // _WORDS_FOR_AN_INSIGHT,
            language=LANGUAGE_NAMES[guess_language(text, sample=4000)],
            topics="; ".join(self.topics),
            roles="; ".join(self.roles) or "the jobs that the text names",
        )


@dataclass(frozen=True, slots=True)
class Refusal:
    """An insight, or a question of a comparison, that failed a check."""

    claim: str
    reason: str


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of a reply."""

    task_id: str
    kept: int
    refused: tuple[Refusal, ...]
    finished: bool
    fault: str | None = None
    """Why the task is still open."""


def open_tasks(home: Home, paths: Collection[str] = (), *, private: bool = False) -> Iterator[ReadingTask]:
    """Yield the tasks that hold unread text, those of the most promising source first.

    `paths` are files or folders of the inbox, or source ids. Without `private`, no private source gives a task.
    """
    with open_registry(home) as shared, open_registry(home, private=True) as whole:
        if not whole.text_files:
            chosen_sources([], paths, home)
            return
        with whole.reading_segments():
            readings = _stored_readings(whole)
            promise = dict(whole.connection.execute(_PROMISE.format(parquet_files(whole.passage_files))).fetchall())
        # A shared source is read as the shared build shows it, so that its task owes nothing to a private one.
        makers = {False: _TaskMaker(shared), True: _TaskMaker(whole)}
        sources = [row for row in shared.rows(_SOURCES) if row["source_key"] not in shared.deleted]
        sources += [row for row in whole.rows(_SOURCES) if private and row["layer"] == "L3"]
        sources = sorted(chosen_sources(sources, paths, home), key=lambda row: -promise.get(row["source_key"], 0))
        seen = set()
        for start in range(0, len(sources), _SOURCES_AT_ONCE):
            batch = sources[start : start + _SOURCES_AT_ONCE]
            for is_private, maker in makers.items():
                maker.load([row for row in batch if (row["layer"] == "L3") == is_private])
            for source in batch:
                for task in makers[source["layer"] == "L3"].tasks(source, readings.get(source["source_key"], ())):
                    if task.id not in seen:
                        seen.add(task.id)
                        yield task


def find_task(home: Home, task_id: str) -> ReadingTask:
    """Return the task with this id, whether it is open or not. Raises if no source gives it now."""
    for private in (False, True) if _TASK_ID.fullmatch(task_id) else ():
        with open_registry(home, private=private) as registry, registry.reading_segments():
            if not registry.text_files:
                break
            sql = f"SELECT source_key FROM {parquet_files(registry.text_files)} WHERE words_hash >> 32 = ?"
            keys = set(registry.column(sql, [int(task_id[:8], 16)])) - registry.deleted
            sources = [
                s for s in registry.rows(_SOURCES) if s["source_key"] in keys and (s["layer"] == "L3") == private
            ]
            (maker := _TaskMaker(registry)).load(sources)
            if task := next((task for source in sources for task in maker.tasks(source) if task.id == task_id), None):
                return task
    raise MegaBrainError(
        f"No reading task has the id {task_id!r}. Its text may have changed. `mega-brain distill --next` gives one."
    )


def submit_reply(home: Home, task: ReadingTask | str, reply: str, *, model: str, dry_run: bool = False) -> Outcome:
    """Check a reply to a task, which may be given by its id, and add its sound insights to the store.

    The task stays open if nothing in the reply is sound, or if this is the first reply and only a part can be read.
    """
    task = find_task(home, task) if isinstance(task, str) else task
    items, is_whole = objects_in(reply, "insights")
    source, kept, refused = Transcript([chunk.turn for chunk in task.chunks]), {}, []
    for item in items:
        try:
            checked = check_insight(item, source, task.about)
            kept[text_hash(checked.statement.claim)] = checked.as_reply()
        except Unsound as fault:
            refused.append(Refusal(one_line(item.get("claim") if isinstance(item, dict) else item)[:200], str(fault)))
    if not (kept or (is_whole and not items)):
        cause = "No insight of the reply is sound." if items else 'The reply holds no list "insights" in JSON.'
        return Outcome(task.id, 0, tuple(refused), False, f"{cause} Nothing was stored; send it again.")
    with store.changing(home):
        earlier = next(filter(None, map(store.load_reading, store.reading_files(home, task.id))), None)
        finished = is_whole or earlier is not None
        if not dry_run:
            insights = [*_not_replaced(earlier.insights if earlier else (), kept), *kept.values()]
            label = earlier.model if earlier and not kept else one_line(model)
            reading = _reading(task, label, insights, finished=finished)
            is_checked = not earlier or earlier.seal == earlier.checksum
            store.save_reading(home, replace(reading, seal=reading.checksum if is_checked else ""))
    broken = None if finished else "The reply is cut off or damaged. What could be read is stored; send the rest."
    return Outcome(task.id, len(kept), tuple(refused), finished, broken)


def _not_replaced(earlier: Sequence[Any], new: Mapping[str, Row]) -> list[Any]:
    """Return the earlier insights of a task that a new reply gives no other of, by their claims and their quotes."""
    quotes = [item["quotes"] for item in new.values()]
    items = (item for item in earlier if isinstance(item, dict))
    return [
        item for item in items if text_hash(one_line(item.get("claim"))) not in new and item.get("quotes") not in quotes
    ]


def _reading(task: ReadingTask, model: str, insights: Sequence[Any], *, finished: bool) -> Reading:
    sizes = {chunk.mark: chunk.words for chunk in task.chunks}
    place = task.path, task.source_key, task.layer, task.about
    return Reading(
        task.id, model, now(), finished, *place, insights, *task.word_span, sum(sizes.values()), " ".join(sizes)
    )


def _stored_readings(whole: Registry) -> dict[int, list[Reading]]:
    """Return the readings that apply to each source of the whole registry, by its key."""
    sql = "SELECT source_key, min(layer) FROM sources WHERE source_key NOTNULL GROUP BY ALL"
    layers, chunks = dict(whole.connection.execute(sql).fetchall()), parquet_files(whole.text_files)
    matches = store.match_readings(whole.connection, chunks, store.load_readings(whole.home), layers)
    return {key: [match.reading for match in own] for key, own in matches.items()}


def chosen_sources(sources: Sequence[Row], paths: Collection[str], home: Home) -> list[Row]:
    """Return the sources that these paths or ids name, or all if there are none."""
    chosen = {} if paths else {source["source_id"]: source for source in sources}
    for given in paths:
        whole = Path(given).absolute()
        typed = whole.relative_to(home.inbox).as_posix() if whole.is_relative_to(home.inbox) else given
        typed = fold(typed.replace("\\", "/")).removeprefix("./").rstrip("/")
        starts = tuple("" if form in (".", "inbox") else f"{form}/" for form in (typed, typed.removeprefix("inbox/")))
        found = {
            s["source_id"]: s for s in sources if s["source_id"] == given or f"{fold(s['path'])}/".startswith(starts)
        }
        if not found:
            raise UsageError(
                f"No indexed source is at {given}. `mega-brain sources` lists them; a private one needs --private."
            )
        chosen |= found
    return list(chosen.values())


class _TaskMaker:
    """Makes the tasks of one build's sources, a batch of sources at a time."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._size = load_settings(registry.home).distill.task_words
        self._exclusions = Exclusions.of(registry.home)
        self._chunks: defaultdict[int, list[tuple[SourceChunk, bool]]] = defaultdict(list)
        self._roles: dict[str, list[str]] = {}

    def load(self, sources: Sequence[Row]) -> None:
        """Fetch the chunks and the roles of these sources, in place of those of the last batch."""
        self._chunks.clear()
        if not sources:
            return
        keys, connection = ", ".join(str(source["source_key"]) for source in sources), self._registry.connection
        with self._registry.reading_segments():
            rows = connection.execute(
                _CHUNKS.format(text=parquet_files(self._registry.text_files), keys=keys)
            ).fetchall()
        for key, ordinal, text, speaker, heading, words_hash, words, has_secret, quotable in rows:
            turn = Turn(ordinal, text, speaker, None if self._exclusions.cover_context(heading) else heading)
            self._chunks[key].append((SourceChunk(turn, chunk_mark(words_hash), words, has_secret), quotable))
        self._roles = dict(connection.execute(_ROLES, [[source["source_id"] for source in sources]]).fetchall())

    def tasks(self, source: Row, readings: Sequence[Reading] = ()) -> Iterator[ReadingTask]:
        """Yield the tasks of a loaded source that hold text which these readings have not read."""
        rows = self._chunks[source["source_key"]]
        chunks = [chunk for chunk, _ in rows]
        read = read_chunks(chunks, source["source_key"], readings)
        hidden = withheld_chunks(chunks, self._exclusions) | {c.turn.ordinal for c, quotable in rows if not quotable}
        offsets = word_offsets(chunks)
        roles = list(dict.fromkeys([*self._roles.get(source["source_id"], ()), *self._main_roles]))[:_MOST_ROLES]
        for window in cut_windows(chunks, self._size, hidden):
            if all(chunk.turn.ordinal in read for chunk in window) or word_offsets(window)[-1] < _FEWEST_WORDS:
                continue
            # The id opens with the mark of a chunk, by which its source is found again without reading the others.
            longest = max(window, key=lambda chunk: chunk.words)
            marks = digest(str(source["layer"] == "L3"), *(chunk.mark for chunk in window))
            yield ReadingTask(
                f"{longest.mark[:8]}{marks[:8]}",
                *(source["source_id"], source["path"], source["source_key"], source["layer"]),
                about=_about(source, window),
                chunks=window,
                word_span=(offsets[window[0].turn.ordinal - 1], offsets[window[-1].turn.ordinal]),
                roles=roles,
                topics=self._topics,
            )

    @cached_property
    def _main_roles(self) -> list[str]:
        return self._registry.column(_MAIN_ROLES)

    @cached_property
    def _topics(self) -> list[str]:
        """Return the titles of the taxonomy's themes, and of those that only the sources declare."""
        themes = load_vocabulary(self._registry.home).taxonomy.themes
        declared = self._registry.column(_OTHER_THEMES, [[theme.slug for theme in themes.values()]])
        return [*(_described(theme) for code, theme in themes.items() if code != OTHER_THEME), *declared[:_MOST_ROLES]]


def _described(theme: Theme) -> str:
    """Return a theme's title with a few of its strong terms, which tell it from its neighbours."""
    terms = [term.text for term in theme.terms if term.strength == "strong" and term.language != "pt"]
    shown = terms[:: len(terms) // _TERMS_OF_THEME + 1]
    return f"{theme.title} ({', '.join(shown)})" if shown else theme.title


def _about(source: Row, window: Sequence[SourceChunk]) -> str:
    speakers = ", ".join(dict.fromkeys(filter(None, (chunk.turn.speaker for chunk in window))))
    facts = {"Title": source["title"], "File": source["path"], "Date": source["date"], "Speakers": speakers}
    return "\n".join(f"{name}: {one_line(value)}" for name, value in facts.items() if value)


def _paragraphs(turns: Sequence[Turn]) -> Iterator[str]:
    """Yield the chunks as a model reads them: with headings and speakers where they change, and a mark at each gap."""
    for before, turn in zip([Turn(turns[0].ordinal - 1, ""), *turns], turns, strict=False):
        if has_gap := turn.ordinal != before.ordinal + 1:
            yield "[…]"
        if turn.heading and turn.heading != before.heading:
            yield f"## {turn.heading}"
        yield (
            f"{turn.speaker}: {turn.text}"
            if turn.speaker and (has_gap or turn.speaker != before.speaker)
            else turn.text
        )
