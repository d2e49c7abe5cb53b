"""Runs of capitalised words. Only those that hold a possible name reach the regular expression."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import compress, count

import numpy as np

from mega_brain_dagster.detection.names.lexicon import name_parts
from mega_brain_dagster.detection.people.cues import Cues, word_lists
from mega_brain_dagster.detection.people.words import Kind, read_word
from mega_brain_dagster.detection.source_text import SourceText

_CAPITALS = "A-ZÀ-ÖØ-Þ" + "".join(filter(str.isupper, map(chr, range(0x100, 0x180))))
# Latin only, as scripts without spaces would run on into the name.
_LETTER = "[0-9_A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]"
_LONGEST_RUN = 12
_LONGEST_WORD = 40
# A name is judged with this many capitalised words before it, such as "Fort" or "Dr.".
_WORDS_BACK = 2
_LONGEST_JOINT = len(" van der ")
_NO_START_OF_A_NAME = (Kind.OTHER, Kind.WORD, Kind.WORD_GIVEN, Kind.THING, Kind.INITIAL, Kind.PARTICLE)


def runs_with_names(source: SourceText, cues: Cues) -> Iterator[re.Match[str]]:
    """The runs, in order and without overlap, that hold a word which may be a name."""
    text = source.text
    starts, ends = _capitalised_words(source)
    words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    match_run, done = _run_pattern().match, 0
    for at in compress(count(), map(_name_test(cues), words)):
        if starts[at] < done:
            continue
        first = at
        while first > max(0, at - _WORDS_BACK) and starts[first] - ends[first - 1] <= _LONGEST_JOINT:
            first -= 1
        for start in starts[first : at + 1]:
            if start >= done and (run := match_run(text, start)):
                done = run.end()
                if done > starts[at]:
                    yield run


def _capitalised_words(source: SourceText) -> tuple[list[int], list[int]]:
    """The starts and ends of the words whose first letter the fold changes: capitals, and a few accented letters."""
    folded = np.frombuffer(f" {source.folded} ".encode("ascii"), np.uint8)
    written = np.frombuffer(source.text.encode("ascii", "replace"), np.uint8)
    in_word = (folded - np.uint8(ord("a")) < 26) | (folded - np.uint8(ord("0")) < 10) | (folded == ord("_"))
    edges = np.flatnonzero(in_word[1:] != in_word[:-1])
    chosen = np.flatnonzero(written.take(edges[::2]) != folded[1:].take(edges[::2]))
    starts, ends = edges[::2][chosen], edges[1::2][chosen]
    # "I" is a fifth of the capitals in speech.
    kept = (ends - starts > 1) | (written.take(starts) != ord("I"))
    return starts[kept].tolist(), ends[kept].tolist()


@cache
def _name_test(cues: Cues) -> Callable[[str], bool]:
    """A cache of one string argument answers without running any Python."""
    return lru_cache(1 << 17)(partial(_may_be_a_name, cues))


def _may_be_a_name(cues: Cues, word: str) -> bool:
    if len(word) > _LONGEST_WORD or not word[0].isupper():
        return False
    if word.isupper():
        return len(word) > 2 and read_word(word.title(), cues).kind is Kind.GIVEN
    return read_word(word, cues).kind not in _NO_START_OF_A_NAME


@cache
def _run_pattern() -> re.Pattern[str]:
    particles = "|".join(sorted(name_parts().particles - {"e"}))
    abbreviated = "|".join(rf"(?<=\b{word.capitalize()}\.)" for word in sorted(word_lists().abbreviations))
    full_stop = rf"\.(?:(?<=\b[A-HJ-Z]\.)|{abbreviated})"
    word = rf"[{_CAPITALS}]{_LETTER}*+(?:-{_LETTER}++|['’](?<!\w\w.)[{_CAPITALS}]{_LETTER}++|{full_stop})*+"
    joint = rf"(?: |(?<=\.)| (?:(?:{particles}) ){{0,2}}(?:[ae]l-|d['’])?)"
    return re.compile(rf"{word}(?:{joint}{word}){{0,{_LONGEST_RUN}}}+")
