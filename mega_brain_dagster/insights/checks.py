"""The checks of what a model wrote: each quote is in the source, and a claim has no figure or name of its own."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mega_brain_dagster.core.text import sentence_spans, well_formed, words
from mega_brain_dagster.insights.names import is_named, lacking_names
from mega_brain_dagster.insights.quotes import Piece, Transcript, Unsound
from mega_brain_dagster.language.figures import given_figures, is_negation, stated_figures, tokens
from mega_brain_dagster.registry.insights import KINDS

_MOST_QUOTES = 3
_MOST_SUBJECTS = 4
_FEWEST_QUOTED_WORDS = 3
_LONGEST_QUOTE = 2500
_LONGEST_CLAIM = 600
_LONGEST_NAME = 120
_FIGURE_REACH = (400, 300)
_NAME_REACH = (2000, 1000)
"""Characters before and after a quote. A talk names its subject once, and then says "it"."""
LINK = re.compile(r"\b(?:\w+://|www\.)[^\s)\]>\"']*[\w/]|(?<![\w.+-])[\w.+-]+@[\w-]+\.\w+")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u2069]")


class Statement(NamedTuple):
    """A claim with the quotes that it stands on. Each quote has one piece for each chunk that it runs through."""

    claim: str
    quotes: Sequence[Sequence[Piece]]

    @property
    def pieces(self) -> list[Piece]:
        return [piece for quote in self.quotes for piece in quote]

    def as_reply(self) -> dict[str, Any]:
        """Return it in the shape of a reply, with the source's own words as its quotes."""
        return {"claim": self.claim, "quotes": [" ".join(piece.text for piece in quote) for quote in self.quotes]}


@dataclass(frozen=True, slots=True)
class Checked:
    """An insight whose quotes were found in the source."""

    kind: str
    statement: Statement
    steps: tuple[Statement, ...]
    ordered: bool
    name: str | None
    question: str | None
    credited_to: str | None
    roles: tuple[str, ...]
    topics: tuple[str, ...]

    def as_reply(self) -> dict[str, Any]:
        """Return it in the shape of a reply, which is how it is stored. Empty fields are left out."""
        steps = {"steps": [step.as_reply() for step in self.steps], "ordered": self.ordered} if self.steps else {}
        optional = {name: getattr(self, name) for name in ("question", "name", "credited_to", "roles", "topics")}
        return {"kind": self.kind, **self.statement.as_reply(), **steps, **{k: v for k, v in optional.items() if v}}


def check_insight(item: object, source: Transcript, about: str, *, near: bool = True) -> Checked:
    """Check one insight of a reply against the text that was read. Raises `Unsound`.

    `about` holds the source's title and speakers, which a claim may name. An optional field that fails is left out.
    """
    found = find_insight(item, source, near=near)
    for number, step in enumerate(found.steps, 1):
        with _in_step(number):
            _require_support(step.claim, step.pieces, source, f"{about}\n{number}")
    pieces = [piece for each in (found.statement, *found.steps) for piece in each.pieces]
    nearby = _require_support(found.statement.claim, pieces, source, f"{about}\n{len(found.steps) or ''}")
    name, credited_to = (text if text and is_named(text, nearby) else None for text in (found.name, found.credited_to))
    question = None if unsupported(found.question or "", nearby) else found.question
    return replace(found, name=name, credited_to=credited_to, question=question)


def find_insight(item: object, source: Transcript, *, near: bool = True) -> Checked:
    """Read an insight's fields and find its quotes, without checking its claims. Raises `Unsound`."""
    if not isinstance(item, dict):
        raise Unsound("It is not a JSON object.")
    if (kind := one_line(item.get("kind")).lower()) not in KINDS:
        raise Unsound(f"Its kind must be one of {', '.join(KINDS)}.")
    if not isinstance(listed := item.get("steps") or [], list):
        raise Unsound("Its steps must be a list.")
    statement, steps = _statement(item, source, near=near), []
    if sum(len(words(piece.text)) for piece in statement.pieces) < _FEWEST_QUOTED_WORDS:
        raise Unsound("Its quotes are too short to support a claim.")
    for number, step in enumerate(listed, 1):
        with _in_step(number):
            steps.append(_statement(step, source, near=near))
    return Checked(
        kind=kind,
        statement=statement,
        steps=tuple(steps),
        ordered=bool(steps) and item.get("ordered") not in (False, "false"),
        name=_optional(item.get("name"), _LONGEST_NAME),
        question=_optional(item.get("question"), _LONGEST_CLAIM),
        credited_to=_optional(item.get("credited_to"), _LONGEST_NAME),
        roles=_subjects(item.get("roles")),
        topics=_subjects(item.get("topics")),
    )


def unsupported(claim: str, text: str, wider: str | None = None) -> str | None:
    """Say which figure, name or link of a claim the text lacks. Returns None if it lacks none.

    Names and links are looked for in `wider`, where that is given.
    """
    if lacking := lacking_figures(claim, text):
        return f"The claim has the figure {lacking[0]}, which its quotes and the text around them lack."
    wider = wider or text
    lacking = [link for link in LINK.findall(claim) if link not in wider] or list(lacking_names(claim, wider))
    return f"The claim names {lacking[0]}, which its quotes and the text around them lack." if lacking else None


def lacking_figures(claim: str, text: str) -> list[str]:
    """Return the figures of a claim that the text gives neither in digits nor in words."""
    figures = list(stated_figures(tokens(claim)))
    given = given_figures(tokens(text)) if figures else set()
    return [written for written, values in figures if values and not values & given]


def one_line(value: object) -> str:
    """Return a model's text on one line, without control characters. Anything that is not text gives none."""
    if not isinstance(value, str):
        return ""
    printable = value if value.isprintable() else _UNPRINTABLE.sub(" ", well_formed(value))
    return " ".join(unicodedata.normalize("NFC", printable).split())


@contextmanager
def _in_step(number: int) -> Iterator[None]:
    """Name the step that a fault is in. A method that lacks a step would mislead, so it is refused whole."""
    try:
        yield
    except Unsound as fault:
        raise Unsound(f"Step {number}: {fault}") from None


def _optional(value: object, longest: int) -> str | None:
    return text if 0 < len(text := one_line(value)) <= longest else None


def _statement(item: object, source: Transcript, *, near: bool) -> Statement:
    fields: Mapping[str, object] = item if isinstance(item, dict) else {}
    claim, quotes = one_line(fields.get("claim")), fields.get("quotes")
    quotes = [quotes] if isinstance(quotes, str) else quotes
    if not words(claim) or len(claim) > _LONGEST_CLAIM:
        raise Unsound(f"It needs a claim of one sentence, in at most {_LONGEST_CLAIM} characters.")
    if not (isinstance(quotes, list) and 0 < len(quotes) <= _MOST_QUOTES and all(isinstance(q, str) for q in quotes)):
        raise Unsound(f"It needs a list of one to {_MOST_QUOTES} quotes.")
    if max(map(len, quotes)) > _LONGEST_QUOTE:
        raise Unsound(f"A quote has more than {_LONGEST_QUOTE} characters. Quote only what supports the claim.")
    return Statement(claim, list(dict.fromkeys(tuple(source.find(quote, near=near)) for quote in quotes)))


def _require_support(claim: str, pieces: Sequence[Piece], source: Transcript, about: str) -> str:
    """Raise `Unsound` unless these quotes and their surroundings support a claim. Returns those surroundings."""
    close = _surroundings(pieces, source, about, _FIGURE_REACH)
    wide = _surroundings(pieces, source, f"{about}\n {source.subjects} ", _NAME_REACH)
    if fault := unsupported(claim, close, wide):
        raise Unsound(fault)
    if any(_reverses(claim, piece.text) for piece in pieces):
        raise Unsound("The claim repeats a sentence of its quote, but adds or drops a negation.")
    return wide


def _reverses(claim: str, quote: str) -> bool:
    """Tell whether a claim is a sentence of its quote, but for a negation and at most one other word."""
    wanted, length = set(tokens(claim)), claim.count(" ")
    for start, end in sentence_spans(quote):
        if abs(quote.count(" ", start, end) - length) > 2:
            continue
        differing = wanted.symmetric_difference(tokens(quote[start:end]))
        if len(differing) <= min(2, len(wanted) // 2) and sum(map(is_negation, differing)) == 1:
            return True
    return False


def _surroundings(pieces: Sequence[Piece], source: Transcript, about: str, reach: tuple[int, int]) -> str:
    return "\n".join([about, *(source.around(piece, *reach) for piece in pieces)])


def _subjects(listed: object) -> tuple[str, ...]:
    names = (one_line(name).partition(" (")[0] for name in (listed if isinstance(listed, list) else [listed]))
    return tuple(dict.fromkeys(name for name in names if words(name) and len(name) <= _LONGEST_NAME))[:_MOST_SUBJECTS]
