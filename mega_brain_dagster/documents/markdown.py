"""Users' text as Markdown that GitHub and Obsidian show unchanged, and quotes as blocks that can be read back."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import PurePosixPath
from textwrap import indent
from typing import Any, NamedTuple
from urllib.parse import quote

from mega_brain_dagster.core.text import sentence_spans
from mega_brain_dagster.registry.insights import Insight
from mega_brain_dagster.registry.quotes import Quote

_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")
# Only what would be taken for markup is escaped, since agents and diffs read the source.
_MARKUP = re.compile(
    r"""[\\`*\[\]|~<]
    | (?<![^\W_])_ | _(?![^\W_])    # emphasis, but not snake_case
    | (?<!\w)\#                     # a tag, or the end of a heading
    | (?<=%)% | %(?=%)              # a comment
    | (?<==)= | =(?==)              # a highlight
    | \{(?=\{) | (?<=\{)[{%]        # a placeholder of a site builder
    | (?<!\S)\^                     # a block id
    | &(?=\#?\w+;)
    | ^[-+=>]""",
    re.VERBOSE,
)
# Most text has none of these, and they are many times quicker to look for.
_SIGNS = re.compile(r"[\\`*\[\]|~<_#%={^&]")
# GitHub and Obsidian take no price for mathematics: its closing sign has no space before it and no digit after it.
_MATH = re.compile(r"\$\$|\$(?!\s)[^$]*(?<!\s)\$(?!\d)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|&(lt|amp);")
_WEB = re.compile(r"https?://", re.IGNORECASE)
_LONGEST_TITLE = 70
_SHORTEST_CONTEXT, _LONGEST_CONTEXT = 45, 170
_WORDS_TO_STAND_ALONE = 30
_CREDIT = re.compile(r"— .*· (`+) ?(?P<citation>[^`].*?:\d+) ?\1")
_IN_CELL = re.compile(r"[|`] “(?P<text>(?:\\.|[^\\|`])*)” — (?:\\.|[^\\|`])*· (`+) ?(?P<citation>[^`].*?:\d+) ?(?=\2)")
_CITED = re.compile(r"(?:· *|^[\s>]*)`+ ?[^`]+:\d+ ?`")
_CONTEXT = re.compile(r"\*\*.+\*\*")


def one_line(text: str) -> str:
    """Join a text into one line, without control characters or runs of spaces."""
    return " ".join((text if text.isprintable() else _UNSEEN.sub(" ", text)).split())


def escape(text: str) -> str:
    """Return plain text as one line that is safe in a paragraph, heading, list item, link label or table cell."""
    text = one_line(text)
    if text.startswith(("-", "+", ">")) or _SIGNS.search(text):
        text = _MARKUP.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), text)
    if "$" in text and _MATH.search(text):
        text = text.replace("$", "\\$")
    return _NUMBERED.sub(r"\1\\\2", text) if text[:1].isdigit() else text


def unescape(markdown: str) -> str:
    """Return the text that `escape` was given, on one line."""
    if "\\" not in markdown and "&" not in markdown:
        return markdown
    return _ESCAPED.sub(lambda match: match[1] or {"lt": "<", "amp": "&"}[match[2]], markdown)


def code(text: str) -> str:
    """Return a text as a code span. It is not safe in a table cell, which a bar would end."""
    text = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def web_address(url: str | None) -> str | None:
    """Return a URL, quoted, if it is http or https, else None. A source may declare any, `javascript:` included."""
    return quote(url, safe="%/:?#=&@+,;!~") if url and _WEB.match(url) else None


def link(label: str, url: str | None) -> str:
    """Return a link to a web address, or the label alone if the URL is none."""
    address = web_address(url)
    return f"[{escape(label)}]({address})" if address else escape(label)


def counted(number: float, noun: str, words: Mapping[str, Any]) -> str:
    """Write a number with its noun, in the language of `words`."""
    digits = f"{number:,.1f}".removesuffix(".0").translate(str.maketrans(",.", words["separators"]))
    return f"{digits} {words['nouns'][noun][number != 1]}"


def listed(items: Sequence[str], words: Mapping[str, Any]) -> str:
    """Join items as a sentence lists them, in the language of `words`."""
    return f" {words['and']} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


class QuoteBlock(NamedTuple):
    """A cited quote that was found in a document, with the line on which it starts."""

    line: int
    text: str
    citation: str


def name_source(title: str, path: str, url: str | None = None) -> str:
    """Name a source by its title and its file, or by the file alone where the title only repeats the file's name."""
    if PurePosixPath(path).stem == title:
        return link(path, url)
    if len(title) > _LONGEST_TITLE:
        title = title[:_LONGEST_TITLE].rsplit(" ", 1)[0].rstrip(" ,:;|(-") + "…"
    return f"“{link(title, url)}” ({escape(path)})"


def place_of(quote: Quote, words: Mapping[str, Any]) -> str:
    """Return a quote's time, page or line, and whether it is machine-transcribed, in the language of `words`."""
    if quote.transcribed:
        return f"{quote.place} ({words['transcribed']})"
    unit, _, number = quote.place.partition(" ")
    return f"{words[unit]} {number}" if number else quote.place


def cite(quote: Quote, place: str, note: str = "") -> str:
    """Return the last line of a quote: its speaker, file, place, date, any note, and its citation."""
    timed = quote.start_seconds is not None
    parts = (
        escape(quote.speaker or ""),
        quote.path and link(quote.path, None if timed else quote.url),
        link(place, quote.url if timed else None),
        quote.date,
        escape(note),
    )
    return f"— {', '.join(filter(None, parts))} · {code(quote.citation)}"


def write_quote(quote: Quote, place: str, note: str = "") -> str:
    """Return a quote as a Markdown block: its question or heading, its words, and the line that cites it."""
    context = escape(_shortened((quote.context or "").replace(" > ", " › ")))
    said = [escape(line) for line in quote.text.split("\n") if line.strip()]
    # A line break in a chunk stands between the items of a list or, in speech, between paragraphs.
    lead = said[:1] if said[0].endswith(":") else said if len(said) == 1 or quote.speaker else []
    items = "\n> ".join(f"- {item}" for item in said[len(lead) :])
    paragraphs = (context and f"**{context}**", *lead, items, cite(quote, place, note))
    return "\n>\n".join(f"> {paragraph}" for paragraph in paragraphs if paragraph)


def write_parts(parts: Sequence[Quote], words: Mapping[str, Any], note: str = "") -> str:
    """Return a quote that runs through several chunks as one block. Each part is cited, and the last in full."""
    *earlier, last = parts
    blocks = [write_quote(replace(part, path="", date=None), place_of(part, words)) for part in earlier]
    return "\n>\n".join([*blocks, write_quote(last, place_of(last, words), note)])


def write_claim(claim: str, words: Mapping[str, Any], *notes: str) -> str:
    """Return a claim as one line of Markdown, marked as model-written. `notes` are Markdown to add to that mark."""
    return f"**{escape(claim)}** *({'; '.join([words['model_written'], *filter(None, notes)])})*"


def write_claimed(claim: str, quotes: Sequence[Quote], words: Mapping[str, Any], *notes: str) -> str:
    """Return a model's claim above its quotes."""
    return f"{write_claim(claim, words, *notes)}\n{_write_quotes(quotes, lambda quote: place_of(quote, words))}"


def write_insight(
    insight: Insight,
    words: Mapping[str, Any],
    *,
    quotes: Sequence[Quote] = (),
    place: Callable[[Quote], str] | None = None,
) -> str:
    """Return an insight's claim above its quotes, or above those given, and then its steps, each above its own.

    A step whose quotes an earlier step shows gets only their citation.
    The block has no empty line, so whatever drops a paragraph that may not be shared drops the claim with its quote.
    """
    quotes, place = quotes or insight.quotes, place or (lambda quote: place_of(quote, words))
    name, in_steps = insight.name or "", [quote.text for step in insight.steps for quote in step.quotes]
    quotes = [quote for quote in quotes if not any(quote.text in text for text in in_steps)] or quotes[:1]
    claim = write_claim(
        insight.claim
        if name.casefold() in insight.claim.casefold()
        else f"{name[0].upper()}{name[1:]}: {insight.claim}",
        words,
        steps_note(insight, words),
        words["credited_to"].format(name=escape(insight.credited_to)) if insight.credited_to else "",
    )
    lines = [claim, _write_quotes(quotes, place)]
    shown = set[str]()
    for number, step in enumerate(insight.steps, 1):
        marker = f"{number}. " if insight.ordered else "- "
        # The method's own quote has named the source.
        short = [replace(quote, context=None, path="", date=None) for quote in step.quotes]
        if shown.issuperset(quote.text for quote in short):
            lines.append(f"{marker}{escape(step.claim)} ({code(short[0].citation)})")
        else:
            lines += [marker + escape(step.claim), indent(_write_quotes(short, place), " " * len(marker))]
            shown.update(quote.text for quote in short)
    return "\n".join(lines)


def steps_note(insight: Insight, words: Mapping[str, Any]) -> str:
    """Say that a model wrote an insight's steps too. Say nothing if it has none."""
    return str(words["also_steps" if insight.ordered else "also_parts"]) if insight.steps else ""


def figure_row(insight: Insight, words: Mapping[str, Any]) -> str:
    """Return a figure as a table's row: the claim, who gave it, when, and its quotes."""

    def said(quote: Quote) -> str:
        speaker = None if quote.speaker == insight.speaker else quote.speaker
        # Without a speaker, the source stands for who gave the figure.
        short = replace(quote, speaker=speaker, date=None, path=quote.path if insight.speaker else "")
        before, _, citation = cite(short, place_of(quote, words)).rpartition(" · ")
        return f"“{escape(quote.text)}” {before} · " + citation.replace("|", "\\|")

    first = insight.quotes[0]
    when = first.date or words["undated"]
    who = escape(insight.speaker) if insight.speaker else name_source(first.title, first.path, first.url)
    return f"| {escape(insight.claim)} | {who} | {when} | {' '.join(map(said, insight.quotes))} |"


def _write_quotes(quotes: Sequence[Quote], place: Callable[[Quote], str]) -> str:
    """Return quotes as one block. The first of each source stands below its heading or, if short, its question."""
    blocks = []
    for _, (first, *others) in groupby(quotes, key=lambda quote: quote.source_id):
        stands_alone = first.speaker and len(first.text.split()) >= _WORDS_TO_STAND_ALONE
        shown = [replace(first, context=None) if stands_alone else first, *(replace(q, context=None) for q in others)]
        blocks += [write_quote(quote, place(quote)) for quote in shown]
    return "\n>\n".join(blocks)


def _shortened(context: str) -> str:
    """Cut a long question down to its end, where it comes to the point, and mark the cut."""
    if len(context) <= _LONGEST_CONTEXT:
        return context
    starts = (
        start for start, _ in sentence_spans(context) if _SHORTEST_CONTEXT <= len(context) - start <= _LONGEST_CONTEXT
    )
    start = next(starts, None)
    return f"…{context[start:]}" if start else f"…{context[-_LONGEST_CONTEXT:].partition(' ')[2]}"


def is_credit(line: str) -> bool:
    """Tell whether a line ends a quote's block with its citation, also where the block was wrapped anew."""
    return bool(_CITED.search(line))


def read_quotes(document: str) -> Iterator[QuoteBlock]:
    """Yield each quote of a document that ends in a citation, in a block or in a table, whoever wrote it."""
    numbered = enumerate(map(str.lstrip, document.split("\n")), 1)
    for quoted, lines in groupby(numbered, key=lambda pair: pair[1].startswith(">")):
        said: list[tuple[int, str]] = []
        for number, line in lines:
            if not quoted:
                for found in _IN_CELL.finditer(line) if line.startswith("|") else ():
                    yield QuoteBlock(number, unescape(found["text"]), found["citation"].replace("\\|", "|"))
                continue
            line = line[1:].strip()
            if credit := _CREDIT.match(line):
                yield QuoteBlock(said[0][0] if said else number, " ".join(text for _, text in said), credit["citation"])
                said = []
            elif line and (said or not _CONTEXT.fullmatch(line)):
                said.append((number, unescape(line.removeprefix("- "))))
