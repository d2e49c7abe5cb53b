"""A document's YAML front matter, read and written key by key, so that the user's keys keep their spelling."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import yaml

from mega_brain_dagster.core.text import digest
from mega_brain_dagster.documents.markdown import one_line

Front = Mapping[str, object]

GENERATED_KEYS = ("name", "description", "tools", "title", "aliases", "tags")
LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_BLOCK = re.compile(r"^---[ \t]*\n((?:(?!---[ \t]*$).*\n)*)---[ \t]*$\n?", re.MULTILINE)
_RULE = re.compile(r"---(?<![^\n]---)")
_ENTRY_START = re.compile(r"\n(?=[^\s\-\]}])")
_KEY = re.compile(r"""["']?([^#:"'\n][^:"'\n]*)["']?:(?:\s|$)""")
_COMMENT = re.compile(r"(?<!\S)#.*")
_UNSAFE = re.compile(r"<|(?<=-)-(?=-)")
_PLAIN = re.compile(r"[a-zA-Z][\w-]*(, [\w-]+)*", re.ASCII)


class Entry(NamedTuple):
    """A top-level key with all its lines, or a comment."""

    key: str | None
    text: str

    @property
    def value(self) -> str:
        """Return what it says, however it is spelled: Obsidian writes all the front matter anew when a key changes."""
        try:
            return repr(yaml.load(self.text, LOADER)) + "".join(_COMMENT.findall(self.text))
        except (yaml.YAMLError, ValueError, RecursionError):
            return self.text

    @property
    def hash(self) -> str:
        """Return a short hash of its value."""
        return digest(self.value)[:6]


def scalar(text: str) -> str:
    """Write a text as a YAML string on one line. Three hyphens are escaped, since some readers split a file at them."""
    if _PLAIN.fullmatch(text) and "---" not in text and yaml.load(text, LOADER) == text:
        return text
    quoted = json.dumps(one_line(text), ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)


def entries_of(front: Front) -> list[Entry]:
    """Write each key and value as an entry of YAML."""
    return [Entry(key, _written(key, value)) for key, value in front.items()]


def _written(key: str, value: object) -> str:
    if isinstance(value, str):
        return f"{key}: {scalar(value)}"
    if value and isinstance(value, list) and all(isinstance(item, str) for item in value):
        return f"{key}:" + "".join(f"\n  - {scalar(item)}" for item in value)
    return yaml.safe_dump({key: value}, allow_unicode=True, sort_keys=False).rstrip()


def parse_entries(block: str) -> list[Entry]:
    """Split the text of a front matter into its top-level keys and comments."""
    texts = [text.rstrip() for text in _ENTRY_START.split(block) if text.strip()]
    return [Entry(match[1].strip() if (match := _KEY.match(text)) else None, text) for text in texts]


def split_front(text: str, is_generated: Callable[[Entry], bool] = lambda _: False) -> tuple[list[Entry], str]:
    """Return the front matter and the rest. A block with a generated key is found even if text was typed above it."""
    blocks = [
        (block, parse_entries(block[1])) for at in _RULE.finditer(text) if (block := _BLOCK.match(text, at.start()))
    ]
    is_plain = len(blocks) == 1 and not blocks[0][0].start()
    own = (found for found in blocks if not is_plain and any(map(is_generated, found[1])))
    first = (found for found in blocks if not found[0].start() and any(entry.key for entry in found[1]))
    for block, entries in (*own, *first):
        return entries, text[: block.start()] + text[block.end() :]
    return [], text


def user_keys(entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries whose keys no document generates."""
    return [entry for entry in entries if entry.key not in GENERATED_KEYS]


def merge_entries(generated: Sequence[Entry], by_hand: Sequence[Entry]) -> list[Entry]:
    """Return the generated entries with the user's in their place, and the user's other entries after them.

    A deleted key comes back, since an agent without its `tools` would be granted every tool.
    """
    changed = {entry.key: entry for entry in by_hand}
    keys = {entry.key for entry in generated}
    merged = [changed.get(entry.key, entry) for entry in generated]
    return merged + [entry for entry in by_hand if entry.key not in keys or changed[entry.key] is not entry]


def write_front(entries: Sequence[Entry]) -> str:
    """Join entries into a front matter block. Without entries, return an empty text."""
    return "".join(f"{line}\n" for line in ("---", *(entry.text for entry in entries), "---")) if entries else ""
