"""The comment in a document that tells our lines from a person's: a short hash of each that we wrote."""

import base64
import hashlib
import re
from dataclasses import dataclass

from mega_brain_dagster.core.decoding import compose

_HASH_LENGTH = 6
FINGERPRINT = re.compile(r"<!--\s+mega-brain:lines\s[^<>]*?front=([\w+/\s]*);\s*body=([\w+/\s]*);\s*-->\n?")


def line_hash(line: str) -> str:
    """Blind to the spaces at a line's end, which editors trim unasked."""
    hashed = hashlib.sha256(compose(line).rstrip().encode("utf-8", "replace")).digest()
    return base64.b64encode(hashed).decode()[:_HASH_LENGTH]


@dataclass(frozen=True, slots=True)
class Fingerprint:
    front: tuple[str, ...]
    body: tuple[str, ...]

    @classmethod
    def find(cls, text: str) -> "Fingerprint | None":
        match = FINGERPRINT.search(text)
        return cls(_split(match[1]), _split(match[2])) if match else None

    def __str__(self) -> str:
        hashes = f"front={''.join(self.front)}; body={''.join(self.body)};"
        return f"<!-- mega-brain:lines (protects your edits) {hashes} -->"


def _split(hashes: str) -> tuple[str, ...]:
    return tuple(re.findall(f".{{{_HASH_LENGTH}}}", "".join(hashes.split())))
