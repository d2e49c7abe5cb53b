"""Possible names in running text: runs of capitalised words, scored by their shape and by the words around them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import compress, count, pairwise
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import BytesAhoCorasick

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.detection.names import name_parts
from mega_brain_dagster.detection.person_words import (
    GIVEN_KINDS,
    Cues,
    Kind,
    Word,
    is_no_name,
    read_word,
    word_lists,
)
from mega_brain_dagster.detection.source_text import SourceText

_REACH = 28
_AFTER = re.compile(r"(,?) ([a-z][a-z']{0,16})(?: ([a-z']{1,16}))?")
_PART_OF_CODE = re.compile(r"[./_@][a-z]|[(=_+#]|'[^s]|'s[a-z]| v?\d+\.\d")
_LABEL_END = re.compile(r"(?:\*\*)?:|\s?\(\d+:\d")
_LINE_END = re.compile(r",?$", re.MULTILINE)
_SIGNS_AFTER = (
    (re.compile(r", \d\d(?:[,.]| anos| \()"), 4),  # an age
    (re.compile(r'"? ?<[\w.]{1,40}@'), 4),  # an e-mail address
    (re.compile(r" ?'s\b"), 1),
    (re.compile(r",? \d"), -2),  # a date or a model number
)
_SENTENCE_ENDS = frozenset('.!?\n:"*|#>-')

_LABEL = 3
_ADDRESS = 2
_CODE = -6


def context_points(folded: str, start: int, end: int, cues: Cues) -> int:
    """Score the words around a span of folded text.

    The score is above 0 where people are named like this, below 0 where things are.
    """
    if (start and folded[start - 1] in "/_#=`") or _PART_OF_CODE.match(folded, end):
        return _CODE
    return _before(folded, start, end, cues) + _after(folded, end, cues)


def opens_sentence(folded: str, start: int) -> bool:
    """Tell whether a word starts a sentence, line or label, where its capital says nothing about it."""
    before = folded[max(0, start - 3) : start].rstrip(" ([")
    return not before or before[-1] in _SENTENCE_ENDS


def _before(folded: str, start: int, end: int, cues: Cues) -> int:
    line = folded[max(0, start - _REACH) : start].rpartition("\n")[2]
    if not line.strip("*"):
        return _LABEL if _LABEL_END.match(folded, end) else int(bool(_LINE_END.match(folded, end)))
    words = line.rsplit(None, 2)
    if not words or line[-1] != " ":
        return 0
    word = words[-1].lstrip('"(')
    comma = word.endswith(",")
    word = word.rstrip(",")
    points = (len(words) > 1 and cues.before.get(f"{words[-2]} {word}")) or cues.before.get(word, 0)
    if not comma:
        return points
    return max(0, points) or (_ADDRESS if folded[end : end + 1] == "?" else 0)


def _after(folded: str, end: int, cues: Cues) -> int:
    following = _AFTER.match(folded, end)
    if not following:
        return next((points for pattern, points in _SIGNS_AFTER if pattern.match(folded, end)), 0)
    comma, word, second = following.groups()
    points = cues.after.get(f"{word} {second}") or cues.after.get(word, 0)
    if comma:
        return max(0, points, cues.before.get(word, 0))
    return points or int(word.endswith(cues.verb_endings))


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
    """Yield the runs of capitalised words that hold a possible name, in order and without overlap."""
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
    """Return the starts and ends of the words whose first letter is a capital or has an accent."""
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
    """Return a cached test of whether a word may be a name. With one string argument, a hit runs no Python."""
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


ENOUGH = 6
"""The points, from shape and context together, that make a name a person's."""

_LONGEST_NAME = 6
_MOST_CHARACTERS = 200
_TOKEN = re.compile(r"(?:[^ .]\.)+|[^ .]+\.?")
_ARTICLE_LIKE_PARTICLES = frozenset({"da", "das", "do", "dos", "de"})

_ALONE = {Kind.GIVEN: 7, Kind.FOREIGN_GIVEN: 4, Kind.AMBIGUOUS_GIVEN: 3, Kind.SURNAME: 5, Kind.WORD_SURNAME: 1}
_FIRST = {
    Kind.GIVEN: 5,
    Kind.FOREIGN_GIVEN: 3,
    Kind.AMBIGUOUS_GIVEN: 3,
    Kind.SURNAME: 2,
    Kind.INITIAL: 1,
    Kind.UNKNOWN: 1,
}
_LAST = {
    Kind.GIVEN: 4,
    Kind.FOREIGN_GIVEN: 4,
    Kind.AMBIGUOUS_GIVEN: 3,
    Kind.SURNAME: 5,
    Kind.WORD_SURNAME: 3,
    Kind.INITIAL: 1,
}
_NO_NAMES = (Kind.WORD, Kind.WORD_GIVEN, Kind.THING)
_WORDS_TOO = (Kind.WORD_SURNAME, Kind.WORD_GIVEN)
_AFTER_HONORIFIC = 8
_INSIDE_A_TITLE = -2


class Shape(NamedTuple):
    """A possible name inside a run of capitalised words, with the points that its shape earns."""

    start: int
    end: int
    words: tuple[Word, ...]
    points: int


@lru_cache(1 << 17)
def shapes_in(run: str, cues: Cues) -> tuple[Shape, ...]:
    """Return the stretches of a run of capitalised words that have the shape of a name."""
    if len(run) > _MOST_CHARACTERS:
        return ()
    matches = list(_TOKEN.finditer(run))
    tokens, spans = [match[0] for match in matches], [match.span() for match in matches]
    words = (len(tokens) > 1 and run.isupper() and _shouted(tokens, cues)) or [
        read_word(token, cues) for token in tokens
    ]
    return tuple(
        Shape(spans[start][0], spans[end - 1][1], tuple(words[start:end]), points)
        for start, end in _stretches(words, cues)
        if (points := _points(words, start, end, cues)) is not None
    )


def _shouted(tokens: Sequence[str], cues: Cues) -> list[Word] | None:
    """Read a run in capitals as a name, if it starts with a given name and holds no ordinary word. Else return None."""
    particles = name_parts().particles
    words = [read_word(token.lower() if token.lower() in particles else token.title(), cues) for token in tokens]
    plain = all(word.kind not in (Kind.WORD, Kind.WORD_GIVEN, Kind.OTHER) for word in words)
    return words if plain and words[0].kind is Kind.GIVEN and len(tokens[0]) > 2 and len(tokens[-1]) > 3 else None


def _stretches(words: Sequence[Word], cues: Cues) -> Iterator[tuple[int, int]]:
    at = 0
    while at < len(words):
        kind = words[at].kind
        titled = at > 0 and words[at - 1].kind is Kind.HONORIFIC and kind in (*_NO_NAMES, *_WORDS_TOO)
        if kind in _FIRST or titled or (kind in _WORDS_TOO and _may_open_name(words, at)):
            end = _end_of_name(words, at, cues)
            yield at, end
            at = end
        else:
            at += 1


def _may_open_name(words: Sequence[Word], at: int) -> bool:
    """Tell whether a word that is seldom a name may open one here: not in "Ask Ana Reis" or "Beta Release"."""
    following = words[at + 1].kind if at + 1 < len(words) else None
    if following in (Kind.UNKNOWN, Kind.SURNAME):
        return True
    return words[at].kind is Kind.WORD_SURNAME and following not in GIVEN_KINDS


def _end_of_name(words: Sequence[Word], start: int, cues: Cues) -> int:
    end = start + 1
    suffixes = name_parts().suffixes
    for at in range(start + 1, min(len(words), start + _LONGEST_NAME + 2)):
        word, previous = words[at], words[at - 1]
        if word.folded in suffixes and previous.kind is not Kind.PARTICLE:
            # A numeral after one word counts tiers and sequels.
            return at + 1 if at > start + 1 or word.kind is not Kind.OTHER else end
        if word.kind is Kind.PARTICLE or (word.folded in name_parts().particles and at + 1 < len(words)):
            continue
        if " ".join(other.folded for other in words[at : at + 2]) in word_lists().brands and at > start + 1:
            break
        if previous.folded in _ARTICLE_LIKE_PARTICLES:
            # "Ana da Acme" says where Ana works.
            fits = word.is_surname or word.kind is Kind.GIVEN or (word.kind is Kind.UNKNOWN and previous.folded == "de")
        elif word.kind in _NO_NAMES and not word.is_surname:
            closes = at == len(words) - 1 and (at == start + 1 or cues.word_last > 0)
            fits = closes and words[start].kind in (Kind.GIVEN, Kind.AMBIGUOUS_GIVEN)
        else:
            fits = word.kind in _FIRST or word.is_surname
        if not fits:
            break
        end = at + 1
    return end


def _points(words: Sequence[Word], start: int, end: int, cues: Cues) -> int | None:
    """Score `words[start:end]` as a name by its shape alone. Return None where it names a thing."""
    lists, first, last = word_lists(), words[start], words[end - 1]
    previous = words[start - 1] if start else None
    if previous and previous.kind is Kind.HONORIFIC:
        return _AFTER_HONORIFIC
    if _names_a_thing(words, start, end):
        return None
    if end - start == 1:
        points = cues.unknown_alone if first.kind is Kind.UNKNOWN else _ALONE.get(first.kind, 0)
        if first.kind is not Kind.GIVEN and first.folded in lists.towns:
            points -= 2
    else:
        other = cues.word_last + 2 * last.is_surname if last.kind in _NO_NAMES else cues.unknown_last
        points = _FIRST.get(first.kind, 0) + _LAST.get(last.kind, other)
        if first.kind is Kind.UNKNOWN and last.kind is Kind.GIVEN and not last.is_surname:
            points += _INSIDE_A_TITLE
    if previous and previous.kind is not Kind.OTHER:
        points += max(0, cues.before.get(previous.folded, 0)) or _INSIDE_A_TITLE
    if end < len(words) and words[end].kind in _NO_NAMES:
        points += _INSIDE_A_TITLE
    return points


def _names_a_thing(words: Sequence[Word], start: int, end: int) -> bool:
    lists = word_lists()
    if all(word.kind is Kind.INITIAL for word in words[start:end]):
        return True
    if any(word.folded in lists.thing_prefixes for word in words[max(0, start - 2) : start]):
        return True
    if end - start > 1:
        name = " ".join(word.folded for word in words[start:end])
        if name in lists.brands or name in lists.places or name in lists.towns:
            return True
        if words[start].folded in lists.thing_prefixes:
            return True
    # "Ana Day" is a person, and "Ana Reis Day" is not.
    surnamed = end - start == 2 and words[start].kind is Kind.GIVEN and words[start + 1].is_surname
    following = words[start + 1 + surnamed : end + 2]
    return all(word.kind is not Kind.PARTICLE for word in words[end : end + 1]) and any(
        word.folded in lists.thing_nouns for word in following
    )


_LIST_JOINTS = frozenset({", ", " and ", ", and ", " e ", " & ", " or ", " ou "})
_EMPLOYER_JOINTS = frozenset({" from ", " at ", " of ", ", from ", ", of "})
_CALLER_OPENINGS = ("from ", "line of ", "next is ", "vem de ", "vem do ", "vem da ", "pergunta de ", "pergunta e de ")
_COMPANY_SIGN = re.compile(
    r"""(?:,?[ ](?:inc|corp|corporation|incorporated|ltd|ltda|llc|llp|plc|gmbh|holdings?|&[ ]co|s[./]a)
    |(?:'s)?(?:[ ]\([a-z:. ]{1,14}\))?[ ,:|~\n-]{1,4}
    (?:q[1-4][ ](?:fy[ ]?)?\d{2,4}|[1-4][tq]\d\d|(?:first|second|third|fourth)[ -]quarter|fiscal|(?:q[1-4][ ])?earnings
    |teleconferencia))\b""",
    re.VERBOSE,
)
_BESIDE_A_PERSON = 3
_CUE = 4
_MAY_BE_A_VERB = -2
_STRONG_SHAPE = 8
_UNLISTED = (Kind.UNKNOWN, Kind.FOREIGN_GIVEN)
_ALSO_WORDS = (Kind.AMBIGUOUS_GIVEN, Kind.WORD_SURNAME, Kind.WORD)


class Candidate(NamedTuple):
    """A span that may name a person, with the points of its shape and of its context."""

    start: int
    end: int
    words: tuple[Word, ...]
    shape: int
    context: int


def candidates(source: SourceText, cues: Cues) -> list[Candidate]:
    """Find all that has the shape of a name, in text order, leaving out labels and headings of ordinary words."""
    folded, verbs, found = source.folded, word_lists().verbs, []
    for run in runs_with_names(source, cues):
        offset = run.start()
        for start, end, words, points in shapes_in(run[0], cues):
            start, end = start + offset, end + offset
            context = context_points(folded, start, end, cues)
            if words[0].folded in verbs and len(words) > 1 and opens_sentence(folded, start):
                points += _MAY_BE_A_VERB
            # A label of ordinary words, such as "Key Takeaway:", is written as a speaker's is.
            is_label = folded.startswith((":", "**:", "]"), end) and opens_sentence(folded, start)
            if (is_label or _fills_line(folded, start, end)) and is_no_name(source.text[start:end], words):
                continue
            # "Mark the date" and "Grant access" owe their capital to the sentence; "Mark, you go" does not.
            doubtful = len(words) == 1 and words[0].kind in _ALSO_WORDS and points < ENOUGH and context < _CUE
            if not (doubtful and opens_sentence(folded, start) and folded[end : end + 1] != ","):
                found.append(Candidate(start, end, words, points, context))
    return found


def _fills_line(folded: str, start: int, end: int) -> bool:
    return folded[start - 1 : start] in ("", "\n") and folded[end : end + 1] in ("", "\n")


def _companies(found: Sequence[Candidate], source: SourceText, title: str) -> set[tuple[Word, ...]]:
    """Return the full names that the source or its title shows to be companies, though they look like people's.

    One place is enough: "Harlan Briggs, Inc.", "Harlan Briggs Q3 earnings", "from Ana Reis with Harlan Briggs".
    """
    folded, companies = source.folded, set()
    for before, name in pairwise([None, *found]):
        if name and before and len(name.words) > 1 and len(before.words) > 1:
            joint = folded[before.end : name.start] if name.start - before.end <= _LONGEST_JOINT else ""
            introduced = folded.endswith(_CALLER_OPENINGS, 0, before.start)
            if joint in _EMPLOYER_JOINTS or (introduced and joint in (" with ", " de ", " do ", " da ")):
                companies.add(name.words)
    full = {" ".join(word.folded for word in name.words): name.words for name in found if len(name.words) > 1}
    headings = dict.fromkeys(chunk.heading or "" for chunk in source.chunks)
    text = "\n".join([folded, fold_aligned("\n".join([title, *headings]))])
    names = list(full)
    places = BytesAhoCorasick([name.encode() for name in names]).find_matches_as_indexes(text.encode()) if full else ()
    return companies | {full[names[index]] for index, _, end in places if _COMPANY_SIGN.match(text, end)}


def likely_people(found: Sequence[Candidate], source: SourceText, title: str) -> set[tuple[Word, ...]]:
    """Return the candidates' names that are people's.

    A name means one thing in a source, so all its places are weighed together.
    """
    places: defaultdict[tuple[Word, ...], list[int]] = defaultdict(list)
    for candidate in found:
        places[candidate.words].append(candidate.shape + candidate.context)
    points = {words: _pooled(each, len(words)) for words, each in places.items()}
    ordinary = _also_in_lower_case(
        source,
        {
            words
            for _, _, words, shape, _ in found
            if shape < _STRONG_SHAPE and points[words] + _BESIDE_A_PERSON >= ENOUGH
        },
    )
    points.update(dict.fromkeys(ordinary | _companies(found, source, title), 0))
    people = {words for words, total in points.items() if total >= ENOUGH}
    if people:
        listed = [
            (a.words, b.words)
            for a, b in pairwise(found)
            if b.start - a.end < 7 and source.folded[a.end : b.start] in _LIST_JOINTS
        ]
        for known, other in (*listed, *((b, a) for a, b in reversed(listed))):
            if known in people and points[other] + _BESIDE_A_PERSON >= ENOUGH:
                people.add(other)
    return people


def _pooled(points: Sequence[int], length: int) -> float:
    """Return the mean of a name's points. For a full name, one good place in four lifts it."""
    mean = sum(points) / len(points)
    return mean if length == 1 else (mean + sorted(points)[len(points) * 3 // 4]) / 2


def _also_in_lower_case(source: SourceText, names: set[tuple[Word, ...]]) -> set[tuple[Word, ...]]:
    """Return the names with a word that no list vouches for and that this source also writes without a capital."""
    doubtful = sorted({word.folded for words in names for word in words if word.kind in _UNLISTED})
    if not doubtful:
        return set()
    automaton = BytesAhoCorasick([f" {word} ".encode() for word in doubtful])
    hits = automaton.find_matches_as_indexes(source.folded.encode(), overlapping=True)
    ordinary = {doubtful[index] for index, start, _ in hits if source.text[start + 1].islower()}
    return {words for words in names if any(word.folded in ordinary for word in words)}


@lru_cache(4)
def _automaton(names: tuple[str, ...]) -> BytesAhoCorasick:
    return BytesAhoCorasick([fold_aligned(name).encode() for name in names])


def listed_names(source: SourceText, names: tuple[str, ...]) -> Iterator[tuple[int, int, str]]:
    """Yield each span at which one of these names stands, in any case. A name of one word must have its capital."""
    if not names:
        return
    text, folded = source.text, source.folded
    for index, start, end in _automaton(names).find_matches_as_indexes(folded.encode(), overlapping=True):
        name = names[index]
        whole = not (start and folded[start - 1].isalnum()) and not folded[end : end + 1].isalnum()
        # The fold writes all letters outside the Latin alphabet alike.
        exact = not any(mark in folded[start:end] for mark in "_~") or text[start:end].lower() == name.lower()
        if whole and exact and (" " in name or not text[start].islower()):
            yield start, end, name
