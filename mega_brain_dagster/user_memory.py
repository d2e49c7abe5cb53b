"""What a user does with memory: remember, supersede, forget, give feedback, and erase it all.

Remembered text never enters the index on disk, and its vectors are kept inside `memory/`.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import astuple, dataclass, replace
from typing import Literal

from filelock import FileLock

from mega_brain_dagster.cells.events import erase_outputs
from mega_brain_dagster.core.decoding import compose
from mega_brain_dagster.core.errors import MegaBrainError, NewerFormatError, UsageError
from mega_brain_dagster.core.files import now, sync_folder, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import bare_words, count_of, digest, fold, text_hash, well_formed, words
from mega_brain_dagster.memory.activity import (
    Feedback,
    Question,
    Recalled,
    read_activity,
    record_feedback,
    record_question,
    record_recall,
    rewrite_activity,
)
from mega_brain_dagster.memory.store import (
    MEMORY_PREFIX,
    SUPERSEDED,
    ItemKind,
    KnowledgeItem,
    Memory,
    changing_memory,
    load_memory,
    save_memory,
)
from mega_brain_dagster.search.corpus import open_corpus
from mega_brain_dagster.search.search import is_citation, knowledge_items

_LONGEST = 10_000


@dataclass(frozen=True, slots=True)
class Remembered:
    """The item that a text became, or that it repeats."""

    item: KnowledgeItem
    outcome: Literal["stored", "known", "superseded"]
    """known: a repeat, which changes nothing. superseded: a repeat of what no longer holds, which stays so."""
    replaces: str | None = None


def remember(
    home: Home,
    text: str,
    *,
    kind: ItemKind = "note",
    private: bool = False,
    sees_private: bool = True,
    dry_run: bool = False,
) -> Remembered:
    """Store a text once. Repeating it never makes a private item shared, nor brings back a superseded one.

    A caller without `sees_private` must not learn what the private items say. It gets just what it would without them,
    so its text is stored as an item of its own.
    """
    new = _item(text, kind, private)
    with nullcontext() if dry_run else changing_memory(home):
        memory = load_memory(home)
        if known := _saying(memory, new.text, private=sees_private):
            item = replace(known, layer=max(known.layer, new.layer))
        else:
            memory, item = _with_id_free(memory, new), new
        if not dry_run:
            save_memory(home, _with(memory, item))
    if not sees_private and _is_private(memory, item.superseded_by):
        item = replace(item, superseded_by=None)
    return Remembered(item, "stored" if not known else "superseded" if known.status == SUPERSEDED else "known")


def supersede(
    home: Home, old: str, text: str, *, kind: ItemKind | None = None, private: bool = True, dry_run: bool = False
) -> Remembered:
    """Put `text` in the place of an item, given by its id or its text. The new item is as private as the old.

    Without `kind`, it is of the old one's kind. Without `private`, a private item is not found.
    """
    target = find_item(home, old, private=private)
    new = _item(text, kind or ("decision" if target.kind == "adr" else target.kind), target.layer == "L3")
    if not target.source_id and _gist(new.text) == _gist(target.text):
        raise UsageError(f"{target.id} already says that. Give the text that replaces it.")
    with nullcontext() if dry_run else changing_memory(home):
        memory = load_memory(home)
        successor = _by_id(memory).get(target.id, target).superseded_by
        known = _saying(memory, new.text, private=private)
        if successor and successor.startswith(MEMORY_PREFIX) and successor != (known and known.id):
            named = successor if private or not _is_private(memory, successor) else "a later item"
            raise UsageError(f"{target.id} is already superseded by {named}. Supersede that one instead.")
        if not known:
            memory = _with_id_free(memory, new)
        else:
            new = replace(
                known, kind=kind or known.kind, status=new.status, superseded_by=None, layer=max(known.layer, new.layer)
            )
        if target.source_id:
            memory = replace(memory, overrides=memory.overrides | {text_hash(target.text): new.id})
        elif target.id in _by_id(memory):
            memory = _with(memory, replace(target, status=SUPERSEDED, superseded_by=new.id))
        if not dry_run:
            save_memory(home, _with(memory, new))
    return Remembered(new, "stored", target.id)


def forget(home: Home, which: str, *, dry_run: bool = False) -> KnowledgeItem:
    """Erase a remembered item. What it superseded passes to its own successor, or else holds again."""
    item = find_item(home, which)
    if item.source_id:
        raise UsageError(f"{item.id} comes from the inbox. Remove its file there, or supersede it.")
    if dry_run:
        return item
    with changing_memory(home):
        memory, heir = load_memory(home), item.superseded_by
        purge_logs(home, [item.text])
        shutil.rmtree(home.memory / "vectors", ignore_errors=True)
        rewrite_activity(home, Feedback, [f for f in read_activity(home, Feedback) if f.citation != item.id])
        recalls = [r for r in read_activity(home, Recalled) if item.id not in r.citations]
        rewrite_activity(home, Recalled, recalls)
        items = tuple(
            replace(other, superseded_by=heir, status=SUPERSEDED if heir else "current")
            if other.superseded_by == item.id
            else other
            for other in memory.items
            if other.id != item.id
        )
        overrides = {old: to for old, new in memory.overrides.items() if (to := heir if new == item.id else new)}
        save_memory(home, replace(memory, items=items, overrides=overrides))
    return item


def find_item(home: Home, which: str, *, private: bool = True) -> KnowledgeItem:
    """Find the item with this id or text, or else the one current item that holds these words. Raises `UsageError`."""
    which = well_formed(which).strip()
    remembered = {item.id: item for item in load_memory(home).items if private or item.layer != "L3"}
    for key in (which, MEMORY_PREFIX + which):
        if key in remembered:
            return remembered[key]
    if found := next((item for item in knowledge_items(home, private=private) if item.id == which), None):
        return found
    phrase = bare_words(which)
    current = [item for item in remembered.values() if item.status != SUPERSEDED]
    holding = [item for item in remembered.values() if _gist(item.text) == _gist(which)] or [
        item for item in current if phrase and f" {phrase} " in f" {' '.join(words(item.text))} "
    ]
    if len(holding) > 1:
        ids = ", ".join(item.id for item in holding[:5])
        raise UsageError(f"{count_of(len(holding), 'item')} hold those words ({ids}). Give the id of one.")
    if not holding:
        raise UsageError("No knowledge item has that id or text. `mega-brain recall --list` shows them all.")
    return holding[0]


def give_feedback(
    home: Home, citations: Sequence[str], *, helped: bool, note: str = "", private: bool = False, dry_run: bool = False
) -> list[Feedback]:
    """Record whether recalled items helped. With no citation, it is about all that the latest recall gave."""
    if not citations:
        recalls = [recall for recall in read_activity(home, Recalled) if private or not recall.private]
        latest = recalls[-1].citations if recalls else ()
        # What that recall gave may have turned private since.
        if not (citations := [citation for citation in latest if is_citation(home, citation, private=private)]):
            raise UsageError("No citation is given, and the latest recall gave none. Name what helped or failed.")
    cited = list(dict.fromkeys(well_formed(citation).strip().strip("[]") for citation in citations))
    if unknown := [citation for citation in cited if not is_citation(home, citation, private=private)]:
        raise UsageError(f"Nothing has the citation {', '.join(unknown)}. Copy it from the result of a recall.")
    records = [Feedback(now(), citation, helped, well_formed(note)) for citation in cited]
    if not dry_run:
        record_feedback(home, records)
    return records


def record_research(
    home: Home, question: str, citations: Sequence[str], *, helped: bool, note: str = "", private: bool = False
) -> list[str]:
    """Record a question, the results that were used for it, or both, for a caller whose searches are not noted.

    A question that was not helped counts as a gap. Returns the citations.
    """
    question = well_formed(question).strip()
    if not (words(question) or citations):
        raise UsageError("There is nothing to record. Give the question, the citations that were used, or both.")
    if len(question) > _LONGEST:
        raise UsageError(f"A question holds {_LONGEST:,} characters at most. Give it in a sentence.")
    records = give_feedback(home, citations, helped=helped, note=note, private=private) if citations else []
    if cited := [record.citation for record in records]:
        record_recall(home, question, cited, private=private)
    if question:
        with open_corpus(home, private=private) as corpus:
            asked = corpus.parser.parse(question)
        status = "answered" if helped else "no_evidence"
        record_question(home, question, status, subjects=asked.subjects, facet=asked.facet, private=private)
    return cited


def _gist(text: str) -> str:
    """Return what two texts share if one repeats the other. Signs count: "margin > 10%" is not "margin < 10%"."""
    return fold(text).rstrip(".! ")


def _id_of(text: str, *salt: str) -> str:
    return MEMORY_PREFIX + digest(_gist(text), *salt)[:10]


def _saying(memory: Memory, text: str, *, private: bool) -> KnowledgeItem | None:
    """Return the item that this text repeats, a shared one before a private one."""
    same = (item for item in memory.items if _gist(item.text) == _gist(text) and (private or item.layer != "L3"))
    return min(same, key=lambda item: item.layer, default=None)


def _is_private(memory: Memory, item_id: str | None) -> bool:
    return any(item.id == item_id and item.layer == "L3" for item in memory.items)


def _with_id_free(memory: Memory, new: KnowledgeItem) -> Memory:
    """Give another id to the item that has the id of `new`: one that says the same, and has since turned private."""
    if new.id not in (taken := _by_id(memory)):
        return memory
    other = _id_of(new.text, *taken)
    items = (replace(item, id=other) if item.id == new.id else item for item in memory.items)
    return replace(
        memory,
        items=tuple(replace(item, superseded_by=other) if item.superseded_by == new.id else item for item in items),
        overrides={old: other if to == new.id else to for old, to in memory.overrides.items()},
    )


def _item(text: str, kind: ItemKind, private: bool) -> KnowledgeItem:
    from mega_brain_dagster.detection.secrets import secret_lines

    text = compose(well_formed(text)).strip()
    if not words(text):
        raise UsageError("There is nothing to remember. Give a text with at least one word.")
    if len(text) > _LONGEST:
        raise UsageError(f"An item holds {_LONGEST:,} characters at most. Put a longer text in the inbox.")
    if not private and (secrets := secret_lines(text)):
        raise UsageError(f"This holds a secret ({secrets[0][1]}). Leave that out, or remember it with --private.")
    return KnowledgeItem(
        _id_of(text, "private") if private else _id_of(text), kind, text, date=now(), layer="L3" if private else "L2"
    )


def _by_id(memory: Memory) -> dict[str, KnowledgeItem]:
    return {item.id: item for item in memory.items}


def _with(memory: Memory, item: KnowledgeItem) -> Memory:
    return replace(memory, items=tuple((_by_id(memory) | {item.id: item}).values()))


_OUR_OWN_FIELDS = ("version", "timestamp", "level", "event", "code", "during")


@dataclass(frozen=True, slots=True)
class Wipe:
    """What a wipe covers."""

    profile_fields: int
    items: int
    questions: int
    recalls: int
    feedback: int

    @property
    def summary(self) -> str:
        """Describe what is erased, in words that complete "This erases ..."."""
        return (
            f"your profile ({count_of(self.profile_fields, 'fact')}), {count_of(self.items, 'remembered item')}, "
            f"{count_of(self.questions, 'question')}, {count_of(self.recalls, 'search', 'searches')} and "
            f"{count_of(self.feedback, 'piece')} of feedback, from memory/, the search index, the vectors "
            "and the logs. The inbox, the registry and your decisions stay"
        )


def wipe(home: Home, *, dry_run: bool = False) -> Wipe:
    """Erase all of `memory/`, and each log line that repeats any of it."""
    if dry_run or not home.memory.is_dir():
        return _contents(home)[0]
    with changing_memory(home):
        covered, texts = _contents(home)
        # The logs go first: after a kill, memory still tells what to look for in them.
        purge_logs(home, texts)
        for entry in home.memory.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            elif entry.name != ".lock":
                entry.unlink()
        sync_folder(home.memory)
    return covered


def purge_logs(home: Home, texts: Iterable[str]) -> None:
    """Take these texts out of the logs. An error's message may hold one, and so may the output of a task."""
    path = home.logs / "intelligence.log"
    phrases = {f" {' '.join(said)} " for text in texts if (said := words(text))}

    def holds_one(text: str) -> bool:
        said = f" {' '.join(words(text))} "
        return any(phrase in said for phrase in phrases)

    if phrases and path.is_file():
        lines = path.read_bytes().splitlines(keepends=True)
        write_file(path, b"".join(line for line in lines if not holds_one(_said(line))))
    if phrases:
        erase_outputs(home, holds_one)
        _purge_task_states(home, holds_one)


def _purge_task_states(home: Home, holds_one: Callable[[str], bool]) -> None:
    """Take erased text out of what failed or waiting tasks printed. Such a waiting run starts afresh."""
    folder = home.tasks / ".state"
    for path in folder.glob("*.json"):
        with FileLock(folder / ".lock", is_singleton=True), suppress(ValueError, KeyError):
            state = json.loads(path.read_bytes())
            held = {key: outputs for key, outputs in state["held"].items() if not holds_one(_plain(outputs))}
            detail = "(forgotten)" if holds_one(state["detail"] or "") else state["detail"]
            if (held, detail) != (state["held"], state["detail"]):
                write_file(path, json.dumps(state | {"held": held, "detail": detail}, indent=2))


def _plain(value: object) -> str:
    """Return the texts inside a JSON value, joined by spaces."""
    if isinstance(value, dict):
        value = list(value.values())
    return " ".join(map(_plain, value)) if isinstance(value, list) else str(value)


def _said(line: bytes) -> str:
    text = line.decode(errors="replace")
    with suppress(ValueError, AttributeError):
        text = " ".join(str(value) for key, value in json.loads(text).items() if key not in _OUR_OWN_FIELDS)
    return text


def _contents(home: Home) -> tuple[Wipe, list[str]]:
    try:
        memory = load_memory(home)
    except NewerFormatError:
        raise
    except MegaBrainError:
        memory = Memory()
    profile = [value for value in astuple(memory.profile) if value is not None]
    parts = [
        [item.text for item in memory.items],
        [record.text for record in read_activity(home, Question)],
        [record.text for record in read_activity(home, Recalled)],
        [record.text for record in read_activity(home, Feedback)],
    ]
    names = [value for value in profile if isinstance(value, str)]
    return Wipe(len(profile), *map(len, parts)), [*names, *(text for part in parts for text in part)]
