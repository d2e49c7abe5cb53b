"""The check on text that leaves the home as a file or a page: private words, secrets, and excluded passages.

The registry's own text is safe once it has passed the gate. This is for all else: documents, notes, and copies.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.privacy.audits import keys_in
from mega_brain_dagster.privacy.leaks import PrivateWords
from mega_brain_dagster.privacy.overlap import shown_text
from mega_brain_dagster.privacy.scope import Finding, Scope
from mega_brain_dagster.registry.database import open_registry
from mega_brain_dagster.registry.exclusions import Exclusions

_PARAGRAPH = re.compile(r"(?:^.*\S.*$\n?)+", re.MULTILINE)
_QUOTED_LINE_BREAK = re.compile(r"\n[> \t]*")
_TAKE_OUT = "Run `mega-brain run`; what stays was put there by hand, so take it out."


class Screen:
    """Checks texts against one state of a home. Make a new one after a run or a decision."""

    def __init__(self, home: Home, ceiling: Layer = "L2") -> None:
        self._home, self._ceiling = home, ceiling

    @cached_property
    def private_words(self) -> PrivateWords:
        """The words above the ceiling."""
        with self._scope() as scope:
            return PrivateWords(scope, self._ceiling)

    @property
    def version(self) -> str:
        """A hash of what is looked for."""
        return digest(self.private_words.version, self._exclusions.digest, *sorted(self._waived))

    def findings(self, texts: Mapping[str, str], *, excluded: bool = True) -> list[Finding]:
        """Return what may not leave in these texts, which are given by their paths. Waived findings are left out.

        Without `excluded`, excluded passages are not looked for.
        """
        texts = {path: text for path, text in texts.items() if text.strip()}
        found = [finding for path, text in texts.items() for finding in self._secrets(path, text)]
        if excluded and texts and self._exclusions:
            found += [finding for path, text in texts.items() for finding in self._excluded(path, text)]
        if texts and (private := self.private_words):
            with self._scope() as scope:
                found += private.findings(scope, {path: private.hits(scope, text) for path, text in texts.items()})
        return [finding for finding in found if not (finding.keys and self._waived.issuperset(finding.keys))]

    def passes(self, text: str, path: str = "") -> bool:
        """Tell whether a text may leave. `path` is its file in the home, by which waivers apply."""
        return not self.findings({path: text})

    def cleaned(self, text: str, path: str = "") -> str:
        """Return a text without the paragraphs that may not leave."""
        return without_paragraphs(text, [finding.line or 0 for finding in self.findings({path: text})])

    @cached_property
    def _exclusions(self) -> Exclusions:
        return Exclusions.of(self._home)

    @cached_property
    def _waived(self) -> frozenset[str]:
        return Scope(self._home, None).waived

    @contextmanager
    def _scope(self) -> Iterator[Scope]:
        """Open the whole registry only for as long as it is read, so that a run can replace it on any system."""
        with open_registry(self._home, private=True) as registry:
            yield Scope(self._home, registry)

    def _secrets(self, path: str, text: str) -> Iterator[Finding]:
        """Yield a finding for each line that holds a key or a password."""
        for line, kind, hashed in keys_in(text):
            yield Finding(path, line, f"It holds a secret ({kind}).", _TAKE_OUT, (digest(path, hashed),))

    def _excluded(self, path: str, text: str) -> Iterator[Finding]:
        """Yield a finding for each paragraph that holds an excluded passage."""
        for line, paragraph in _paragraphs(shown_text(text)):
            if self._exclusions.cover(_QUOTED_LINE_BREAK.sub(" ", paragraph).strip()):
                yield Finding(path, line, "It holds a passage that was excluded.", _TAKE_OUT)


def without_paragraphs(text: str, lines: Sequence[int]) -> str:
    """Return a text without the paragraphs in which these lines stand. Lines count from 1."""
    if not lines:
        return text
    spans = ((first, first + paragraph.rstrip("\n").count("\n"), paragraph) for first, paragraph in _paragraphs(text))
    return "\n".join(paragraph for first, last, paragraph in spans if not any(first <= n <= last for n in lines))


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """Yield each run of lines that are not blank, with the number of its first line."""
    line, counted = 1, 0
    for paragraph in _PARAGRAPH.finditer(text):
        line += text.count("\n", counted, paragraph.start())
        counted = paragraph.start()
        yield line, paragraph[0]
