"""The edits in a document of format 1, which releases 1.0.0 and 1.1.0 wrote.

Such a file has no notes block. It lists a short hash of each generated line and key, so all others are the user's.
"""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from mega_brain_dagster.documents.front_matter import Entry, split_front, user_keys
from mega_brain_dagster.documents.markdown import is_credit

LINE_HASHES = re.compile(r"<!--\s+mega-brain:lines\s[^<>]*?front=([\w+/\s]*);\s*body=([\w+/\s]*);\s*-->\n?")
_HASH_LENGTH = 6
_MARGIN = re.compile(r"(?:> |- )*")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_HEADING_OR_RULE = re.compile(r"#|\W*$")


class Edits(NamedTuple):
    """What a user did to a document."""

    keys: list[Entry]
    text: str
    """The lines that they added or changed, apart from those inside a quote."""
    body_differs: bool
    """Whether they added, changed, moved or deleted any line."""


def read_edits(text: str, hashes: re.Match[str] | None) -> Edits:
    """Return the edits in `text`, from which the comments were taken. `hashes` is its match of `LINE_HASHES`.

    Without the hashes no line is known to be the user's, so only their own keys are returned.
    """
    if not hashes:
        return Edits(user_keys(split_front(text)[0]), "", body_differs=True)
    front, generated = (re.findall(f".{{{_HASH_LENGTH}}}", "".join(part.split())) for part in hashes.groups())
    entries, body = split_front(text, lambda entry: _hash(entry.value) in front)
    found = [_hash(line) for line in body.split("\n") if line.strip() not in ("", ">")]
    known, surplus = set(generated), Counter(found) - Counter(generated)
    missing = known.difference(found)
    paragraphs = (_own_lines(part.split("\n"), known, missing, surplus) for part in _PARAGRAPH_BREAK.split(body))
    own = "\n\n".join(filter(None, ("\n".join(lines).strip("\n") for lines in paragraphs)))
    return Edits([entry for entry in entries if _hash(entry.value) not in front], own, found != generated)


def _own_lines(
    lines: Sequence[str], known: Collection[str], missing: Collection[str], surplus: Counter[str]
) -> Iterator[str]:
    """Yield the user's lines of one paragraph. A changed line of a quote is still a source's text, and is left out."""
    quoted = [at for at, line in enumerate(lines) if line.lstrip().startswith(">")]
    credit_lines = [at for at, line in enumerate(lines) if is_credit(line)]
    # A quote that was wrapped anew or lost its last line reaches to the end of the paragraph.
    is_quote = credit_lines or any(_hash(lines[at]) in known for at in quoted)
    end = credit_lines[-1] if credit_lines else len(lines)
    quote = range(quoted[0] if quoted else 0, end + 1) if is_quote else range(0)
    for at, line in enumerate(lines):
        if (hashed := _hash(line)) in known:
            if surplus[hashed] and len(lines) == 1 and _HEADING_OR_RULE.match(line):
                surplus[hashed] -= 1
                yield line
        elif added := _words_added(line, missing):
            yield added
        elif at not in quote:
            yield line


def _words_added(line: str, missing: Collection[str]) -> str | None:
    """Return the words that were added at one end of a generated line, or None if `line` is not such a line."""
    margin = "".join(_MARGIN.findall(line)[:1])
    for cut in range(len(margin) + 1, len(line)) if missing else ():
        if _hash(line[:cut]) in missing:
            return line[cut:].strip()
        if _hash(margin + line[cut:]) in missing or _hash(line[cut:]) in missing:
            return line[:cut].removeprefix(margin).strip()
    return None


def _hash(line: str) -> str:
    return base64.b64encode(hashlib.sha256(line.rstrip().encode("utf-8", "replace")).digest()).decode()[:_HASH_LENGTH]
