"""A document as a file: generated text and a person's edits together, told apart by the file alone."""

import re
from dataclasses import dataclass

from mega_brain_dagster.core.records import GENERATED_MARK
from mega_brain_dagster.documents.fingerprint import FINGERPRINT, Fingerprint
from mega_brain_dagster.documents.front_matter import (
    Entry,
    Front,
    entries_of,
    merge_entries,
    parse_entries,
    split_front,
    write_front,
)
from mega_brain_dagster.documents.inventory import STAMP, Stamp
from mega_brain_dagster.documents.line_merge import Line, join_lines, merge_lines, split_lines

_MARK_REACH = 4096
_EARLY_MARK = Entry(None, f"# {GENERATED_MARK}")
_METADATA = "metadata"
_METADATA_BLOCK = re.compile(rf"{_METADATA}:\s*?(?:$|\n( +)\w)")
# A tool that writes the front matter anew may quote the value, and fold it over several lines.
_TUCKED = re.compile(r"""^ +mega-brain:[\s'">|-]*(?:<!--[^<>]*-->\s*?)+['"]? *\n""", re.MULTILINE)
_EMPTY_METADATA = re.compile(rf"^{_METADATA}: *\n(?! )", re.MULTILINE)
# A retired file keeps its edited keys in a code block, where no tool takes them for a subagent's.
SHELF = "```yaml front-matter\n"
_SHELVED = re.compile(rf"^{SHELF}(.*?)^```$\n{{0,2}}", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Draft:
    """A document as we generate it."""

    stamp: Stamp
    front: Front
    body: str


@dataclass(frozen=True, slots=True)
class _Found:
    keys_by_hand: list[Entry]
    base: tuple[str, ...]
    lines: list[Line]


def with_hand_edits(draft: Draft, existing: str = "") -> str:
    """The file for a draft, with all that a person did to the existing one."""
    front, body = entries_of(draft.front), split_lines(draft.body)
    fingerprint = Fingerprint(tuple(entry.hash for entry in front), tuple(line.hash for line in body))
    if str(fingerprint) in existing and str(draft.stamp) in existing[:_MARK_REACH]:
        keys = {entry.key for entry in split_front(existing)[0]}
        if keys.issuperset(draft.front):
            return existing
    found = _read(existing, fingerprint, body) if existing else _Found([], (), [])
    front = merge_entries(front, found.keys_by_hand)
    if len(write_front(front)) + len(str(draft.stamp)) > _MARK_REACH:
        front.insert(0, _EARLY_MARK)
    merged = join_lines(merge_lines(found.base, found.lines, body))
    if "name" in draft.front and (tucked := _with_bookkeeping(front, f"{draft.stamp} {fingerprint}")):
        return f"{write_front(tucked)}\n{merged}"
    return f"{write_front(front)}{draft.stamp}\n\n{merged}\n{fingerprint}\n"


def edits_of(existing: str) -> str:
    """What a person wrote in a file, front matter keys included. Empty where they wrote nothing."""
    found = _read(existing, Fingerprint((), ()), [])
    shelf = "".join([SHELF, *(f"{entry.text}\n" for entry in found.keys_by_hand), "```\n"])
    parts = shelf if found.keys_by_hand else "", join_lines(merge_lines(found.base, found.lines, []))
    return "\n".join(filter(None, parts))


def hand_edits_alone(existing: str, stamp: Stamp, notice: str, notes: str = "") -> str | None:
    """The file with its generated text replaced by a notice, and `notes` added. None where nothing is by hand."""
    if not ((edits := edits_of(existing)) or notes):
        return None
    fingerprint = Fingerprint((), tuple(line.hash for line in split_lines(notice)))
    parts = f"{stamp}\n", f"{notice}\n", edits, notes.lstrip("\n"), f"{fingerprint}\n"
    return "\n".join(filter(None, parts))


def take_apart(text: str) -> tuple[str, str]:
    """The YAML of a document's front matter, and its body without our comments."""
    entries, body = split_front(_without_bookkeeping(text))
    return "\n".join(entry.text for entry in entries), body.strip()


def _with_bookkeeping(front: list[Entry], comments: str) -> list[Entry] | None:
    """An agent is given the text below its front matter, so our comments stand in that, under `metadata`.

    None where a person's own `metadata` is in a form that takes no further line.
    """
    own = next((entry for entry in front if entry.key == _METADATA), Entry(_METADATA, f"{_METADATA}:"))
    if not (block := _METADATA_BLOCK.match(own.text)):
        return None
    line = f"{block[1] or '  '}mega-brain: {comments}"
    return [*(entry for entry in front if entry is not own), own._replace(text=f"{own.text}\n{line}")]


def _without_bookkeeping(text: str) -> str:
    if match := _TUCKED.search(text):
        text = _EMPTY_METADATA.sub("", text[: match.start()] + text[match.end() :], count=1)
    return STAMP.sub("", FINGERPRINT.sub("", text))


def _read(text: str, new: Fingerprint, body: list[Line]) -> _Found:
    stored, stamped = Fingerprint.find(text), STAMP.search(text)
    ours = {*new.front, *(stored.front if stored else ())}
    text = _without_bookkeeping(text)
    if shelved := _SHELVED.search(text):
        entries, text = parse_entries(shelved[1]), text[: shelved.start()] + text[shelved.end() :]
    else:
        entries, text = split_front(text, ours)
    # An editor that saves in a code page turns each letter that it lacks into a question mark.
    intact = {line.text.encode("cp1252", "replace").decode("cp1252"): line for line in body}
    lines = [intact.get(line.text, line)._replace(gap=line.gap) for line in split_lines(text.lstrip("\n"))]
    # Of a file that lost its fingerprint, only what we would write again is known to be ours.
    present = {line.hash for line in lines} if stamped else set()
    base = stored.body if stored else tuple(hashed for hashed in new.body if hashed in present)
    return _Found([entry for entry in entries if entry.hash not in ours and entry != _EARLY_MARK], base, lines)
