"""One automaton scan of a source for every head, activity, cue and exclude pattern."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from mega_brain_dagster.detection.roles.activities import Work, compile_activities
from mega_brain_dagster.detection.roles.lexicon import Head, Lexicon
from mega_brain_dagster.detection.roles.views import phrase_key


class _Exclude(NamedTuple):
    role: str | None
    """The role that it cancels; None for every role."""


class _Strong(NamedTuple):
    role: str


class _OtherSense(NamedTuple):
    role: str


_Pattern = Head | _Exclude | _Strong | _OtherSense | Work | str
"""A plain string is the cue of a frame."""


@dataclass(slots=True)
class Hits:
    """The hits of one source, by kind, each with its span."""

    heads: dict[int, tuple[Head, int]] = field(default_factory=dict)
    """By its end, in text order: the longest head that ends there, and its start."""
    strong: list[tuple[str, int, int]] = field(default_factory=list)
    objects: list[tuple[Work, int, int]] = field(default_factory=list)
    cues: list[tuple[str, int, int]] = field(default_factory=list)
    excluded: dict[int, set[str | None]] = field(default_factory=dict)
    """By the end of each excluded word, the roles that are cancelled there."""
    contested: set[str] = field(default_factory=set)
    """Roles whose acronyms and ambiguous words probably mean something else in this source."""

    def excludes(self, end: int, role: str) -> bool:
        cancelled = self.excluded.get(end)
        return cancelled is not None and (None in cancelled or role in cancelled)


class Scanner:
    """The automaton over all that is listed."""

    def __init__(self, lexicon: Lexicon, exclude: tuple[str, ...]) -> None:
        grammar = lexicon.grammar
        patterns: list[tuple[str, _Pattern]] = [*lexicon.heads.items(), *compile_activities(lexicon).items()]
        patterns += [(cue, cue) for cue in sorted(grammar.duty_cues | grammar.action_cues | grammar.opening_cues)]
        patterns += [(phrase_key(phrase), _Exclude(None)) for phrase in exclude]
        for role, entry in lexicon.roles.items():
            patterns += [(phrase_key(phrase), _Exclude(role)) for phrase in entry.exclude]
            patterns += [(phrase_key(phrase), _Strong(role)) for phrase in entry.strong]
            patterns += [(phrase_key(phrase), _OtherSense(role)) for phrase in entry.other_senses]
        self._patterns = [pattern for _, pattern in patterns]
        self._automaton = AhoCorasick([f" {key} " for key, _ in patterns], implementation=Implementation.DFA)

    def scan(self, text: str, words: str) -> Hits:
        """`words` is `Views.words` of `text`."""
        hits, patterns = Hits(), self._patterns
        heads = hits.heads
        for index, start, stop in self._automaton.find_matches_as_indexes(words, overlapping=True):
            pattern, end = patterns[index], stop - 2
            if "\n" in text[start:end]:
                continue
            if not isinstance(pattern, Head):
                _note(hits, pattern, words, start, end)
            elif end not in heads or start < heads[end][1]:
                if pattern.acronym is None or text[start:end].removesuffix("s") == pattern.acronym:
                    heads[end] = (pattern, start)
                elif not pattern.ambiguous and len(pattern.acronym) > 2:
                    # Captions often have "our sdr". Such a spelling is held to the rules for ambiguous words.
                    heads[end] = (pattern._replace(acronym=None, ambiguous=True), start)
        if hits.contested:
            hits.contested -= {head.role for head, _ in heads.values() if not (head.ambiguous or head.acronym)}
        return hits


def _note(hits: Hits, pattern: _Pattern, words: str, start: int, end: int) -> None:
    if isinstance(pattern, str):
        hits.cues.append((pattern, start, end))
    elif isinstance(pattern, Work):
        hits.objects.append((pattern, start, end))
    elif isinstance(pattern, _Exclude):
        for word in words[start + 1 : end + 1].split(" "):
            start += len(word) + 1
            hits.excluded.setdefault(start - 1, set()).add(pattern.role)
    elif isinstance(pattern, _Strong):
        hits.strong.append((pattern.role, start, end))
    else:
        hits.contested.add(pattern.role)
