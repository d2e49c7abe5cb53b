"""Finding a quote in what one speaker said. Likeness only locates it: what is returned is the source's own span."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz import fuzz

from mega_brain_dagster.core.text import Span, well_formed
from mega_brain_dagster.insights.names import recurring_names
from mega_brain_dagster.language import guess_language, language_data, stopwords
from mega_brain_dagster.language.figures import TOKEN, given_figures, is_negation, same_figures, tokens

_LONGEST_ASIDE = 12
"""Words. Another speaker's "Right, yes." does not end a turn."""
_LEAST_LIKENESS = 60
_LONGEST_GAP = 4
_WORDS_FOR_A_SLIP = 8
_MOST_UNMATCHED = 3
_SAME_NAME = 85
_NEGATION_REACH = 3
_INSIDE_TOKEN = re.compile(r"(?<=\w)\w|(?<=\w)['’]\w|(?<=\w['’])\w|(?<=\d)[.,]\d|(?<=\d[.,])\d")
_CLOSING = re.compile(r"[.!?…]*[\"”)\]]?[.!?]?")
_ELLIPSIS = re.compile(r"\.\.\.|…")
_CLAUSE_END = re.compile(r"[.,;:!?…\n\"“”()—–]| - ")


class Unsound(Exception):
    """A quote or a claim fails a check. The message says which, and why."""


class Turn(NamedTuple):
    """One chunk of a source, as it is read."""

    ordinal: int
    text: str
    speaker: str | None = None
    heading: str | None = None


class Piece(NamedTuple):
    """The part of a quote that stands in one chunk, as a half-open span of that chunk's text."""

    turn: Turn
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.turn.text[self.start : self.end]


class Transcript:
    """Some chunks of one source, in order. A quote may run across chunks, but not across a gap in their ordinals."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self.turns = turns
        self._speeches = [_Speech(run) for run in _joined_turns(turns)]
        self._starts = dict(zip(turns, accumulate((len(turn.text) + 1 for turn in turns), initial=0), strict=False))
        self._speakers = {turn.speaker for turn in turns}
        self.text = "\n".join(turn.text for turn in turns)

    @cached_property
    def subjects(self) -> str:
        """The names that recur in it, which a claim may give wherever its quote stands."""
        return recurring_names(self.text)

    def find(self, quote: str, *, near: bool = True) -> list[Piece]:
        """Return where a quote stands, whatever its case and punctuation. Raises `Unsound` if it stands nowhere.

        With `near`, it may differ in small words and by a slip, but never in a figure, a negation or a name.
        """
        label, _, spoken = (quote := unicodedata.normalize("NFC", well_formed(quote))).partition(": ")
        quote = spoken if label in self._speakers and quote not in self.text else quote
        if not TOKEN.search(quote):
            raise Unsound("A quote has no words.")
        if pieces := self._first_place(quote, near=near, negated=False):
            return pieces
        raise Unsound(f'The quote "{shortened(quote)}" is not in one speaker\'s words. Copy it exactly, in one piece.')

    def find_verbatim(self, quote: str, *, negated: bool = False) -> list[Piece]:
        """Return where a quote's very words stand, or no piece. Raises `Unsound` if they stand only after a negation.

        With `negated`, the writer has put that negation before the quote.
        """
        return self._first_place(quote, near=False, negated=negated)

    def _first_place(self, quote: str, *, near: bool, negated: bool) -> list[Piece]:
        is_cut = False
        for speech, (start, end) in self._places(quote.strip(), near=near):
            pieces = speech.pieces(start, end)
            opens_chunk = not pieces[0].start and pieces[0].text[0].isupper()
            if negated or opens_chunk or not _follows_negation(speech.text, start):
                return pieces
            is_cut = True
        if is_cut:
            raise Unsound(f'The quote "{shortened(quote)}" leaves out the negation that stands before it.')
        return []

    def around(self, piece: Piece, before: int, after: int) -> str:
        """Return a piece with its headings, the question above it, and about so many characters on each side."""
        offset = self._starts[piece.turn]
        start = self.text.rfind(" ", 0, max(0, offset + piece.start - before)) + 1
        end = self.text.find(" ", offset + piece.end + after)
        earlier = reversed(self.turns[: bisect_left(self.turns, piece.turn.ordinal, key=lambda turn: turn.ordinal)])
        asked = next((turn.text for turn in earlier if turn.speaker != piece.turn.speaker and "?" in turn.text), "")
        return "\n".join([piece.turn.heading or "", asked, self.text[start : end if end >= 0 else None]])

    def _places(self, quote: str, *, near: bool) -> Iterator[tuple["_Speech", Span]]:
        """Yield the places of a quote: those with its very characters, then with its words, then the nearest."""
        for speech in self._speeches:
            start = -1
            while (start := speech.text.find(quote, start + 1)) >= 0:
                if not any(_INSIDE_TOKEN.match(speech.text, edge) for edge in (start, start + len(quote))):
                    yield speech, (start, start + len(quote))
        wanted = tokens(quote)
        run = f" {' '.join(wanted)} "
        for speech in self._speeches:
            if (at := (said := f" {' '.join(speech.tokens)} ").find(run)) >= 0:
                first = said.count(" ", 0, at)
                yield speech, speech.span(first, first + len(wanted))
        likely = [
            (match.score, number, match.dest_start, match.dest_end)
            for number, speech in enumerate(self._speeches if near else ())
            if 2 * len(speech.tokens) > len(wanted)
            and (match := fuzz.partial_ratio_alignment(wanted, speech.tokens, score_cutoff=_LEAST_LIKENESS))
        ]
        # A short turn matches well where it is only a part of the quote, so the longest match is taken.
        if best := max(likely, key=lambda found: found[0] * (found[3] - found[2]), default=None):
            speech = self._speeches[best[1]]
            yield speech, _aligned(quote, wanted, speech, best[2], best[3])


class _Speech:
    """The chunks that one speaker says in a row, as one text."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = turns
        self._starts = list(accumulate((len(turn.text) + 1 for turn in turns), initial=0))
        self.text = " ".join(turn.text for turn in turns)

    @cached_property
    def tokens(self) -> list[str]:
        return tokens(self.text)

    @cached_property
    def written(self) -> list[re.Match[str]]:
        return list(TOKEN.finditer(self.text))

    def span(self, first: int, stop: int) -> Span:
        """Return the span of a half-open run of tokens, with the punctuation that closes it."""
        end = self.written[stop - 1].end()
        return self.written[first].start(), closing.end() if (closing := _CLOSING.match(self.text, end)) else end

    def pieces(self, start: int, end: int) -> list[Piece]:
        """Cut a span at the edges of the chunks."""
        held = range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, end))
        edges = ((self._turns[at], self._starts[at]) for at in held)
        return [Piece(turn, max(start - edge, 0), min(end - edge, len(turn.text))) for turn, edge in edges]


def _joined_turns(turns: Sequence[Turn]) -> list[list[Turn]]:
    """Join each speaker's chunks, across what others put in if that is short."""
    runs: list[list[Turn]] = []
    open_runs: dict[str | None, list[Turn]] = {}
    for at, turn in enumerate(turns):
        if at and turn.ordinal != turns[at - 1].ordinal + 1:
            open_runs = {}
        if turn.speaker not in open_runs:
            runs.append(open_runs.setdefault(turn.speaker, []))
        open_runs[turn.speaker].append(turn)
        if turn.text.count(" ") >= _LONGEST_ASIDE:
            open_runs = {turn.speaker: open_runs[turn.speaker]}
    return runs


def _aligned(quote: str, wanted: list[str], speech: _Speech, first: int, stop: int) -> Span:
    """Return the span that a quote was taken from, near this run of tokens. Raises `Unsound` if it was altered."""
    reach = _LONGEST_GAP + len(wanted) // 3
    low = max(0, first - reach)
    blocks = SequenceMatcher(None, wanted, speech.tokens[low : stop + reach], autojunk=False).get_matching_blocks()[:-1]
    typed, named = list(TOKEN.finditer(quote)), f'The quote "{shortened(quote)}"'
    starts = [(block.a, low + block.b) for block in blocks]
    ends = [(block.a + block.size, low + block.b + block.size) for block in blocks]
    slips = 0
    for (a, b), (c, d) in zip([(0, starts[0][1]), *ends], [*starts, (len(wanted), ends[-1][1])], strict=True):
        added, lost = wanted[a:c], speech.tokens[b:d]
        # Speakers say words twice, and a quote may say them once.
        fresh = [word for word in lost if word not in wanted[max(0, a - _LONGEST_GAP) : c + _LONGEST_GAP]]
        if "".join(added).replace("'", "") == "".join(lost).replace("'", "") and not any(map(str.isdecimal, added)):
            continue
        skipped = sum(word not in _fillers() for word in lost)
        is_marked = 0 < a < len(typed) and _ELLIPSIS.search(quote, typed[a - 1].end(), typed[a].start())
        if len(added) > _LONGEST_GAP or skipped > (0 if is_marked else _LONGEST_GAP):
            raise Unsound(f"{named} joins words that do not stand together in the source. Give each part as a quote.")
        if sum(map(is_negation, added)) != sum(map(is_negation, lost)):
            raise Unsound(f"{named} adds or drops a negation.")
        if not same_figures(added, lost):
            raise Unsound(f"{named} has another figure than the source.")
        names = [word[0] for word in (*typed[a:c], *speech.written[b:d]) if _may_be_name(word[0])]
        if names and fuzz.ratio(" ".join(added), " ".join(lost)) < _SAME_NAME and (added or fresh):
            raise Unsound(f"{named} differs from the source in the name {names[0]}.")
        if not given_figures(added):
            slips += max(sum(word not in _small_words() for word in side) for side in (added, fresh))
    unmatched = len(wanted) - sum(block.size for block in blocks)
    if slips > min(len(wanted) // _WORDS_FOR_A_SLIP, 2) or unmatched > min(len(wanted) // 4, _MOST_UNMATCHED):
        raise Unsound(f"{named} has other words than the source. Copy it exactly.")
    return speech.span(starts[0][1], ends[-1][1])


def _follows_negation(text: str, start: int) -> bool:
    """Tell whether a negation stands just before this offset, in the same clause."""
    first = max(0, start - 100)
    last = tokens(_CLAUSE_END.split(text[first:start])[-1])[-_NEGATION_REACH:]
    # In Portuguese, "no" means "in the".
    return any(is_negation(word) and (word != "no" or guess_language(text[first:]) == "en") for word in last)


def _may_be_name(written: str) -> bool:
    return written[0].isupper() and tokens(written)[0] not in _small_words()


def shortened(text: str) -> str:
    """Return the start of a quote, to name it in a message."""
    return text if len(text := " ".join(text.split())) <= 60 else f"{text[:60]}…"


@cache
def _fillers() -> frozenset[str]:
    return frozenset(language_data("figures")["fillers"].split())


@cache
def _small_words() -> frozenset[str]:
    return _fillers() | stopwords("en") | stopwords("pt")
