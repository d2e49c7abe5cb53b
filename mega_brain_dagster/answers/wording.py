"""A question as words: normalized, tokenized, with aliases mapped, and cut into clauses."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from mega_brain_dagster.core.decoding import compose
from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language import Language, language_data

Phrase = tuple[str, ...]

_TOKEN = re.compile(r"(?:-(?=\d))?[^\W_]+(?:(?:['’-]|(?<=\d)[.,](?=\d))[^\W_]+)*|[.!?;,:\n—]")
_WORD = re.compile(r"[^\W_]+")
_ENDS, _PAUSES = frozenset(".!?;\n"), frozenset(",:—")
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "dra", "sr", "sra", "prof", "st", "vs"})


class Token(NamedTuple):
    word: str
    """Folded, with its alias applied."""
    raw: str
    """As typed. Empty for the later words of "what's" or "Jean-Luc"."""


@dataclass(frozen=True, slots=True)
class Clause:
    tokens: tuple[Token, ...]
    asked: bool
    """It ends in a question mark."""

    @property
    def words(self) -> Phrase:
        return tuple(token.word for token in self.tokens)

    @property
    def text(self) -> str:
        """As it was typed, but for its pauses."""
        return " ".join(token.raw for token in self.tokens if token.raw) + ("?" if self.asked else ".")


def phrases(listed: str) -> list[Phrase]:
    """The entries of a comma-separated list."""
    return [phrase for entry in listed.split(",") if (phrase := tuple(_WORD.findall(fold(entry))))]


@cache
def word_list(language: Language, name: str) -> frozenset[str]:
    return frozenset(fold(language_data(f"signals_{language}")["words"][name]).split())


def places(phrase: Phrase, said: Phrase) -> list[int]:
    """Each position at which the phrase begins."""
    if phrase[0] not in said:
        return []
    return [at for at, word in enumerate(said) if word == phrase[0] and said[at : at + len(phrase)] == phrase]


def clauses(text: str, language: Language) -> list[Clause]:
    """The parts that can be understood alone. "For an SDR, ..." stays with what it qualifies."""
    found = []
    for sentence, asked in _sentences(text, language):
        parts = _parts(sentence, language)
        found += [Clause(tuple(part), asked and part is parts[-1]) for part in parts]
    return found


def _sentences(text: str, language: Language) -> Iterator[tuple[list[Token], bool]]:
    aliases: Mapping[str, str] = language_data(f"signals_{language}")["aliases"]
    sentence: list[Token] = []
    for raw in _TOKEN.findall(compose(text)):
        if raw in _PAUSES:
            sentence.append(Token(",", raw))
        elif raw not in _ENDS:
            folded = fold(raw)
            for ending in (ending for ending in ("n't", "'re", "'ve", "'ll", "'d") if folded.endswith(ending)):
                folded = aliases.get(folded) or f"{folded.removesuffix(ending)} {aliases.get(ending, '')}"
            said = _WORD.findall(aliases.get(folded, folded))
            sentence += [Token(word, "" if at else raw) for at, word in enumerate(said)]
        elif sentence and not (raw == "." and _is_abbreviation(sentence[-1])):
            yield sentence, raw == "?"
            sentence = []
    if sentence:
        yield sentence, False


def _is_abbreviation(token: Token) -> bool:
    return token.word in _TITLES or (len(token.raw) == 1 and token.raw.isupper() and token.raw != "I")


def _parts(sentence: Sequence[Token], language: Language) -> list[list[Token]]:
    qualifying, joining, opening = (word_list(language, name) for name in ("qualifying", "joining", "opening"))
    parts: list[list[Token]] = [[]]
    for token, following in zip(sentence, [*(token.word for token in sentence[1:]), ""], strict=True):
        # Typed without its accent, the verb in "qual e o meu nome" looks like "and".
        joins = (
            token.raw.lower() in joining and following in opening and parts[-1] and parts[-1][-1].word not in opening
        )
        if token.word == "," or joins:
            if parts[-1] and parts[-1][0].word not in qualifying and following not in qualifying:
                parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]
