"""`verify`: the check of a draft's citations, quotes, speakers and figures against the sources.

Quotes and figures pass the checks that a model's insights pass. It reads only what `show` would show.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass
from functools import cache
from itertools import pairwise
from typing import Any, Literal

from rapidfuzz import fuzz

from mega_brain_dagster.answers.attribution import Speakers, follows_saying
from mega_brain_dagster.answers.drafts import Quotation, Statement, read_draft
from mega_brain_dagster.core.decoding import compose
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import bare_words, count_of, fold, sentence_spans, well_formed, words
from mega_brain_dagster.curation.explanations import show_citation, shown_chunks
from mega_brain_dagster.documents.markdown import escape, link, web_address
from mega_brain_dagster.insights.checks import LINK, lacking_figures
from mega_brain_dagster.insights.quotes import Piece, Transcript, Turn, Unsound, shortened
from mega_brain_dagster.language import language_data
from mega_brain_dagster.language.figures import figures_and_negations, given_figures, is_negation, tokens
from mega_brain_dagster.memory.store import MEMORY_PREFIX
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.quotes import Quote

_LONGEST_DRAFT = 200_000
_MOST_PARTS = 20
_REACH = 6
"""Chunks on each side of the cited one, into which a quote may run."""
_LONGEST_TERM = 3
_LONGEST_PHRASE = 7
"""Words. Quotation marks also set off a term, a title or a question, which needs no citation."""
_GAP = re.compile(r"(\[[^\[\]]*\]\w*|\(\.\.\.\)|\(…\)|\. ?\. ?\.|…)")
_STAGE_NOTE = re.compile(r"\[[^\[\]]{1,40}\]")
_AMOUNT = re.compile(r"([$€£¥])? ?(\d+(?:[.,]\d+)*) ?(%)?")
_CLOCK = re.compile(r"(?<![\d:])\d{1,2}:\d\d(?::\d\d)?(?![\d:])")
_LISTS = language_data("drafts")
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _LISTS["months"].split())
_NO_FIGURE = re.compile(
    rf"\b(?:{'|'.join(_LISTS['counting'].split())}) \d\d?\b(?![.,]?\d|%)"
    r"|\(\d\)|\b1(?::|-on-)1s?\b|\b[a-z]+-\d+\b(?![.,]?\d|%)"
)
_SOURCE_IDS = "SELECT source_id FROM sources WHERE status = 'indexed'"
_ALIASES = """
    SELECT speaker, list(DISTINCT coalesce(alias, person, speaker))
    FROM (SELECT DISTINCT speaker, person FROM chunks WHERE speaker NOTNULL)
    LEFT JOIN aliases ON entity_type = 'person' AND canonical = person GROUP BY ALL
"""


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault of a draft."""

    line: int
    kind: Literal["citation", "quote", "speaker", "figure", "place"]
    message: str
    citation: str | None = None
    right: str | None = None
    """What the source has in its place: the words, the speaker, the citation, the time or the link."""

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}" + (f" The source has: {self.right}" if self.right else "")


@dataclass(frozen=True, slots=True)
class Verification:
    """What the check of a draft found."""

    findings: Sequence[Finding]
    citations: Sequence[str]
    """Those that the draft gives, in its order."""
    quote_count: int
    filled: str
    """The draft, with the speaker, date, source and timed link at each citation that has no fault."""

    @property
    def summary(self) -> str:
        """Say in one sentence what was checked, and how it went."""
        if not (self.citations or self.findings):
            return "The draft cites nothing, so nothing was checked. Cite as “words” [CITATION]."
        checked = f"{count_of(self.quote_count, 'quote')} and {count_of(len(self.citations), 'citation')}"
        return f"Checked {checked}: {count_of(len(self.findings), 'fault') if self.findings else 'no fault'}."

    def as_dict(self) -> dict[str, Any]:
        """Return the shape that the Python API and `--json` give."""
        return {
            "status": "failure" if self.findings else "success",
            "findings": [asdict(finding) for finding in self.findings],
            "citations": list(self.citations),
            "filled": self.filled,
        }


def verify_draft(home: Home, text: str, *, private: bool = False) -> Verification:
    """Check a draft that cites as `“words” [CITATION]`. Without `private`, a private source is unknown."""
    if len(text) > _LONGEST_DRAFT:
        raise UsageError(f"The draft has {len(text):,} characters. Check it in parts of {_LONGEST_DRAFT:,} at most.")
    if not text.strip():
        raise UsageError("The draft is empty. Give a text that cites as “words” [CITATION].")
    text = re.sub("[\x01\x02]", " ", compose(well_formed(text))).replace("\r\n", "\n")
    findings, credits, quote_count = list[Finding](), list[tuple[int, str]](), 0
    # Remembered items can be cited before the first run.
    is_memory_alone = MEMORY_PREFIX in text and not home.registry.exists()
    with nullcontext() if is_memory_alone else open_registry(home, private=private) as registry:
        statements = read_draft(text, registry.column(_SOURCE_IDS) if registry else [])
        citations = list(dict.fromkeys(one for each in statements if each.cited for one in each.cited.citations))
        checker = _Checker(home, registry, text, citations, private=private)
        for statement in statements:
            findings += (faults := list(checker.faults(statement)))
            quote_count += len(statement.quotations) if statement.cited else 0
            # A footnote's mark is left as it is, since its note gets the credit.
            if statement.cited and not faults and ":" in text[statement.cited.start : statement.cited.end]:
                credits.append((statement.cited.end, _credit(statement, checker.passages(statement.cited.citations))))
    edges = [0, *(at for at, _ in credits)]
    filled = "".join(text[start:end] + credit for start, (end, credit) in zip(edges, credits, strict=False))
    return Verification(list(dict.fromkeys(findings)), citations, quote_count, filled + text[edges[-1] :])


class _Checker:
    """The checks of one draft. Each cited source is read once."""

    def __init__(
        self, home: Home, registry: Registry | None, text: str, citations: Sequence[str], *, private: bool
    ) -> None:
        self._text = text
        self._speakers = Speakers(dict(registry.connection.execute(_ALIASES).fetchall()) if registry else {})
        self._source = cache(lambda source_id: shown_chunks(registry, source_id) if registry else [])
        self._found: dict[str, Quote] = {}
        self._unknown: dict[str, tuple[str, str | None]] = {}
        for citation in citations:
            chunks = self._source(citation.rpartition(":")[0])
            if chunk := next((chunk for chunk in chunks if chunk.citation == citation), None):
                self._found[citation] = chunk
                continue
            self._unknown[citation] = f"Nothing has the citation {citation}. Copy it from a search.", None
            with suppress(MegaBrainError):
                shown = show_citation(home, citation, 0, private=private)
                if shown.changed:
                    self._unknown[citation] = shown.changed, None if shown.is_removed else shown.quote.citation
                elif shown.quote.citation == citation:
                    self._found[citation] = shown.quote

    def passages(self, citations: Sequence[str]) -> list[Quote]:
        """Return the chunks and remembered items that these citations lead to."""
        return [self._found[citation] for citation in citations if citation in self._found]

    def faults(self, statement: Statement) -> Iterator[Finding]:
        """Yield a statement's faults. One that cites nothing is held to the citations of its paragraph."""
        citations = statement.cited.citations if statement.cited else statement.nearby
        line = self._line(statement.cited.start if statement.cited else statement.start)
        if unknown := [citation for citation in citations if citation not in self._found]:
            for citation in unknown if statement.cited else ():
                message, right = self._unknown[citation]
                yield Finding(line, "citation", message, citation, right)
            return
        passages = self.passages(citations)
        for quotation in statement.quotations:
            yield from self._quote_faults(statement, quotation, passages)
        if statement.cited and not statement.quotations:
            yield from self._speaker_faults(statement, None, passages, line)
        if passages:
            yield from _detail_faults(statement, passages, self.passages(statement.nearby), line)

    def _quote_faults(self, statement: Statement, quotation: Quotation, passages: list[Quote]) -> Iterator[Finding]:
        """Yield the faults of one quote, and add the chunks that it runs into to `passages`."""
        line, named = self._line(quotation.start), f'The quote "{shortened(quotation.text)}"'
        if not words(quotation.text):
            return
        fault = None
        for passage in passages:
            try:
                chunks = self._holding(quotation, passage)
            except Unsound as unsound:
                fault = fault or str(unsound)
                continue
            if chunks:
                passages += [chunk for chunk in chunks if chunk not in passages]
                yield from self._speaker_faults(statement, quotation, chunks, line) if statement.cited else ()
                return
        is_term = len(words(quotation.text)) <= _LONGEST_TERM and not follows_saying(quotation)
        is_cited = statement.cited and (quotation.at_citation or not is_term)
        elsewhere = self._elsewhere(quotation, passages)
        if not is_cited:
            if not elsewhere and self._needs_citation(statement, quotation):
                yield Finding(line, "citation", f"{named} has no citation. Put one after it, as [CITATION].")
        elif elsewhere:
            message = f"{named} is not in {passages[0].citation}, but under another citation."
            yield Finding(line, "citation", message, passages[0].citation, elsewhere.citation)
        elif not any(bare_words(quotation.text) in bare_words(f"{one.title} {one.context}") for one in passages):
            passage, right = _nearest(quotation.text, passages)
            message = fault or f"{named} is not verbatim in {passage.citation}."
            yield Finding(line, "quote", message, passage.citation, right)

    def _holding(self, quotation: Quotation, passage: Quote) -> list[Quote]:
        """Return the chunks that a quote stands in, if the cited one is among them."""
        source = self._source(passage.source_id) or [passage]
        at = source.index(passage)
        for low, high in ((at, at + 1), (at, at + _REACH + 1), (max(at - _REACH, 0), at + _REACH + 1)):
            found = [source[low + number] for number in _find(quotation, source[low:high])]
            if passage in found:
                return found
        return []

    def _elsewhere(self, quotation: Quotation, passages: Sequence[Quote]) -> Quote | None:
        """Find a quote in the cited sources, or in another passage that the draft cites."""
        first = bare_words(max(_GAP.split(quotation.text)[::2], key=len))[:40]
        near = (chunk for passage in passages for chunk in self._source(passage.source_id))
        for chunk in (chunk for chunk in (*near, *self._found.values()) if first in bare_words(chunk.text)):
            with suppress(Unsound):
                if self._holding(quotation, chunk):
                    return chunk
        return None

    def _needs_citation(self, statement: Statement, quotation: Quotation) -> bool:
        """Tell whether words in quotation marks are given as somebody's: they are long, or have a speaker."""
        count = len(words(quotation.text))
        if count > _LONGEST_PHRASE and not quotation.text.endswith("?"):
            return True
        is_given = quotation.after.startswith("[") or self._speakers.is_given(quotation)
        return count > _LONGEST_TERM and is_given

    def _speaker_faults(
        self, statement: Statement, quotation: Quotation | None, chunks: Sequence[Quote], line: int
    ) -> Iterator[Finding]:
        speakers = list(dict.fromkeys(chunk.speaker for chunk in chunks if chunk.speaker))
        said = " ".join(f"{chunk.text} {chunk.context or ''}" for chunk in chunks)
        if not (name := self._speakers.wrongly_named(statement, quotation, speakers, said)):
            return
        citation = chunks[0].citation
        if speakers:
            yield Finding(line, "speaker", f"{name} is not the speaker of {citation}.", citation, ", ".join(speakers))
        elif not set(words(name)) <= set(words(f"{said} {chunks[0].title} {chunks[0].path}")):
            yield Finding(line, "speaker", f"{citation} has no speaker, and does not name {name}.", citation)

    def _line(self, offset: int) -> int:
        return self._text.count("\n", 0, offset) + 1


def _find(quotation: Quotation, chunks: Sequence[Quote]) -> list[int]:
    """Return the positions of the chunks that hold a quote, or none. Raises `Unsound` where it drops a negation.

    It may leave out a note such as [laughs]. Around an ellipsis or its own brackets, its parts must stand in order.
    """
    turns = [Turn(number, chunk.text, chunk.speaker) for number, chunk in enumerate(chunks)]
    unnoted = [turn._replace(text=_STAGE_NOTE.sub(" ", turn.text)) for turn in turns]
    negated = any(map(is_negation, tokens(quotation.before)[-4:]))
    split = _GAP.split(quotation.text)
    said = set(figures_and_negations(" ".join(turn.text for turn in turns)))
    added = figures_and_negations(" ".join(split[1::2]))
    cut = [part for part in split[::2] if words(part)] if "not" not in added and said.issuperset(added) else []
    cut = cut if len(cut) <= _MOST_PARTS else []
    for parts, rest in (([quotation.text], turns), ([quotation.text], unnoted), (cut, unnoted)):
        pieces: list[Piece] = []
        for part in parts:
            if not (found := Transcript(rest).find_verbatim(part, negated=negated and not pieces)):
                break
            if pieces and (found[0].start or found[0].turn.ordinal != rest[0].ordinal):
                _require_no_negation(quotation, rest[0].text[: found[0].start if found[0].turn == rest[0] else None])
            pieces += found
            last = found[-1]
            later = (turn for turn in rest if turn.ordinal > last.turn.ordinal)
            rest = [last.turn._replace(text=last.turn.text[last.end :]), *later]
        else:
            if len({piece.turn.speaker for piece in pieces}) == 1:
                return list(dict.fromkeys(piece.turn.ordinal for piece in pieces))
    return []


def _require_no_negation(quotation: Quotation, cut: str) -> None:
    """Raise `Unsound` if the words that an ellipsis leaves out begin by negating those before them."""
    if any(map(is_negation, tokens(re.split(r"[.,;:!?…\n]| - ", cut)[0])[:2])):
        raise Unsound(f'The quote "{shortened(quotation.text)}" cuts out a negation.')


def _nearest(text: str, passages: Sequence[Quote]) -> tuple[Quote, str]:
    """Return the passage that is most like a text, and those of its sentences that are."""
    aligned = ((fuzz.partial_ratio_alignment(text.lower(), one.text.lower()), one) for one in passages)
    match, passage = max(aligned, key=lambda pair: pair[0].score if pair[0] else 0)
    low, high = (match.dest_start + 3, match.dest_end - 3) if match else (0, 0)
    spans = [span for span in sentence_spans(passage.text) if span[0] < high and span[1] > low]
    return passage, passage.text[spans[0][0] : spans[-1][1]] if spans else passage.text


def _detail_faults(
    statement: Statement, passages: Sequence[Quote], nearby: Sequence[Quote], line: int
) -> Iterator[Finding]:
    """Yield each link, time and figure of the writer's own that the passages lack.

    One in a sentence without a citation may come from any passage that its paragraph cites.
    """
    first, reported = passages[0], set[str]()
    for prose, cited in ((statement.sentence, passages), (statement.prose, [*passages, *nearby])):
        said = "\n".join(f"{one.context or ''}\n{one.text}" for one in cited)
        own = {address for one in cited for url in (one.url, web_address(one.url)) if url for address in _forms(url)}
        for address in LINK.findall(prose):
            if address not in said and address.rstrip("/") not in own:
                yield Finding(
                    line, "place", f"{address} is not the link of {first.citation}.", first.citation, first.url
                )
        prose = _without_credits(LINK.sub(" ", prose), cited)
        for time in _CLOCK.findall(prose):
            if time not in said and first.start_seconds is not None:
                yield Finding(line, "place", f"{first.citation} is not at {time}.", first.citation, first.place)
                prose = prose.replace(time, " ")
        figures = [*lacking_figures(prose, said), *_other_counts(prose, said), *_other_units(prose, said)]
        right = next((s for s in _by_likeness(prose, passages) if given_figures(tokens(s))), None) if figures else None
        for figure in (figure for figure in figures if figure not in reported):
            reported.add(figure)
            yield Finding(line, "figure", f"The figure {figure} is not in {first.citation}.", first.citation, right)


def _forms(url: str) -> tuple[str, str]:
    return url.rstrip("/"), re.sub(r"&t=\d+s$", "", url)


def _without_credits(prose: str, passages: Sequence[Quote]) -> str:
    """Return prose, folded, without the numbers that rightly give a passage's title, path, place or date."""
    prose = fold(prose)
    for one in passages:
        names = [re.escape(fold(text)) for text in (one.path, one.title, one.date, one.speaker) if text]
        named = words(f"{one.path} {one.title}")
        names += re.findall(r"\d+(?:[-/]\d+)+", f"{one.path} {one.title}")
        before = "|".join(["#", r"ep\w*", *filter(str.isalpha, named)])
        names += [word for word in named if not (word.isdecimal() or word.isalpha())]
        names += [rf"(?:{before})[ .#-]*{number}" for number in filter(str.isdecimal, named)]
        names += [rf"(?:line|linha) {one.line}", rf"(?:page|pagina|p\.) ?{one.page}"]
        names += [rf"(?:00?:)?0?{one.place}"] if one.start_seconds is not None else []
        if one.date:
            year, day = one.date[:4], one.date[8:10].lstrip("0")
            names += [rf"(?:{_MONTH})\.? {day}(?:st|nd|rd|th)?(?=,? {year})", rf"{day} (?:de )?(?:{_MONTH})"]
            names += [one.date[:7], year]
        prose = re.sub(rf"(?<![\d:$])(?:{'|'.join(names)})(?![\w%]|[:.,]\d)", " ", prose)
    return _NO_FIGURE.sub(" ", prose)


def _other_counts(prose: str, said: str) -> Iterator[str]:
    """Yield each small number in words, as in "three months", where the passage counts that thing otherwise."""
    own, theirs = tokens(prose), tokens(said)
    if set(own).isdisjoint(_LISTS["counts"].split()):
        return
    given = given_figures(theirs)
    counted = {noun for count, noun in pairwise(theirs) if given_figures([count])}
    for count, noun in pairwise(own):
        values = given_figures([count]) if count in _LISTS["counts"].split() else None
        if values and noun in counted and noun.endswith(("s", "percent")) and not values & given:
            yield f"{count} {noun}"


def _other_units(prose: str, said: str) -> Iterator[str]:
    """Yield each amount, as in "$12", whose number the passage gives only with another sign, as in "12%"."""
    theirs = list(_AMOUNT.finditer(said))
    for amount in _AMOUNT.finditer(prose):
        signs = {other[1] or other[3] for other in theirs if other[2] == amount[2]}
        if (sign := amount[1] or amount[3]) and signs and all(signs) and sign not in signs:
            yield amount[0].strip()


def _by_likeness(prose: str, passages: Sequence[Quote]) -> list[str]:
    """Return the passages' sentences, those that share most words with the prose first."""
    sentences = [one.text[start:end] for one in passages for start, end in sentence_spans(one.text)]
    wanted = set(words(prose))
    return sorted(sentences, key=lambda sentence: -len(wanted.intersection(words(sentence))))


def _credit(statement: Statement, passages: Sequence[Quote]) -> str:
    """Write who said the cited words, when and where, leaving out what the statement gives already."""
    given, credits = statement.prose, []
    for one in {(one.source_id, one.speaker): one for one in reversed(passages) if one.path}.values():
        facts = [escape(fact) for fact in (one.speaker, one.date) if fact and fact not in given]
        where = [
            fact for fact in (one.title, one.place) if fact and f" {bare_words(fact)} " not in f" {bare_words(given)} "
        ]
        if web_address(one.url) and not LINK.search(given):
            facts.append(link(", ".join(where) or one.place or one.title, one.url))
        elif where:
            facts.append(escape(", ".join(where)))
        credits += [", ".join(facts)] if facts else []
    return f" ({'; '.join(reversed(credits))})" if credits else ""
