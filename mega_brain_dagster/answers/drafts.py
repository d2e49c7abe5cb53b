"""Reading a draft as people and models write it: its quotes, its citations, and the words that go with each.

The text is masked with characters of the same length, so every offset is one of the draft itself.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.text import Span
from mega_brain_dagster.documents.markdown import unescape

QUOTED, _CITED = "\x01", "\x02"
"""What stands in the place of a quote, and of a citation."""
_LONGEST_RANGE, _MOST_CITED, _LONGEST_BLOCK = 20, 1000, 20_000
_EARLIER = 1000
"""Characters in which a "she" may have been named."""
_OWN_ID = r"s[0-9a-f]{6,}(?:~\w+)?"
_OTHER_ID = r"(?:(?<=[\[(`【])|(?<=[\[`【] ))(?=[^\])`\n:]{0,60}[^\W\d])[\w~.-]{1,60}(?=:\d+ ?[\])`】,;])"
_FOOTNOTE = re.compile(r"^[ \t]*(?:[-*] )?(\[\^?\w{1,20}\]):?[ \t]", re.MULTILINE)
_MARKER = re.compile(r"(?P<bars>(?:[ \t]*>)*)(?P<indent>[ \t]*)(?P<mark>(?:[-*+•]|\d{1,3}[.)]|#{1,6})[ \t]+|```.*)?")
_OPENS_CREDIT = re.compile(rf"[\s*_]*(?:[—–―(\[`{_CITED}]|--|(?:Source|Fonte)\b)")
_ENDING_CREDIT = re.compile(
    rf"(?:(?:^|\s)[*_]*(?:[—–―]|--)[^—–―\n]{{0,400}}|\([^()\n]{{0,400}}|\[[^\[\]\n]{{0,400}}|\n[^\n]{{0,60}}|`)?{_CITED}"
)
_OPENS_PROSE = re.compile(r"""\s*(?:[*_]*["“«‘„]|[^\n.!?"“]{1,60}:[*_]* ?["“«]|\*\*[^\n*]+(?::\*\*|\*\*:))""")
_CONTEXT_LINE = re.compile(r"\s*\*\*[^\n]+\*\*[ \t]*\n(?=\s*\S)")
_GROUP = re.compile(rf"{_CITED}+(?:(?:[\s,;&\[\]()`]|and\b|e\b)+{_CITED}+)*(?: ?[`\]】)])*(?:\(https?://[^\s)]+\))?")
_SENTENCE_END = re.compile(
    rf"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|vs|ep|Ep))[.!?][*_]*\s+(?=[*_]*[A-ZÀ-Þ0-9{QUOTED}])|(?<!\\)\|"
)
_NEW_SENTENCE = re.compile(rf"[*_]*\s+[*_]*[A-ZÀ-Þ{QUOTED}]")
_TO_CITATION = re.compile(rf"[\s.,*_`|]*(?:[—–―(\[-][^{QUOTED}\n]{{0,120}})?{_CITED}")
_EMPHASIS = re.compile(r"(?<![\w\\*])[*_]+|(?<![\\*_])[*_]+(?![\w*])|(?<!\\)`|</?(?:b|i|em|strong)>")
_CLOSERS = {"“": "”", "«": "»", "„": "“”", '"': '"”'}
_QUOTE_MARK = re.compile(f'[“”«»„"]|{_CITED}+')
_SINGLE = re.compile(rf"(?<![^\s(*_])['‘](?=\w)(?:[^'‘’\n{_CITED}]|(?<=\w)['’](?=\w))+['’](?=[\s.,*_]*[\[(`{_CITED}])")


class Cited(NamedTuple):
    """The citations that stand together at one place, and where the brackets around them end."""

    citations: tuple[str, ...]
    start: int
    end: int


class Quotation(NamedTuple):
    """Quoted words, with what the draft says before and after them in their sentence."""

    text: str
    start: int
    before: str
    after: str
    at_citation: bool
    """Whether at most a credit stands between it and a citation."""


@dataclass(frozen=True, slots=True)
class Statement:
    """The part of a paragraph, list item or table row that one group of citations stands for."""

    start: int
    prose: str
    """The writer's own words, with `QUOTED` for each quote."""
    sentence: str
    """Those of the sentence that cites."""
    quotations: Sequence[Quotation]
    cited: Cited | None
    """None for words that no citation follows."""
    nearby: Sequence[str] = ()
    """All the citations of its paragraph."""
    earlier: str = ""
    """The writer's words before it in that paragraph."""
    above: str = ""
    """The heading, list item, column head or lead-in that it stands under."""


class _Block(NamedTuple):
    start: int
    end: int
    kind: str
    """text, heading, item, row or quote."""
    indent: int


def read_draft(text: str, source_ids: Collection[str]) -> list[Statement]:
    """Split a draft into statements. The ids of the sources tell a citation from other words with a colon."""
    marks = _citations(text, source_ids)
    distinct = set[str]().union(*marks.values())
    if max(len(marks), len(distinct), len(_QUOTE_MARK.findall(text)) // 4) > _MOST_CITED:
        raise UsageError(f"The draft has too many quotes or citations. Check it in parts of {_MOST_CITED:,} at most.")
    text = _masked(text, marks, _CITED)
    blocks, text = _blocks(text)
    statements: list[Statement] = []
    heading, parents, columns = "", dict[int, str](), list[str]()
    for block in blocks:
        own = text[block.start : block.end]
        if len(own) > _LONGEST_BLOCK:
            raise UsageError(f"A paragraph of the draft has more than {_LONGEST_BLOCK:,} characters. Divide it.")
        if block.kind == "heading" or (block.kind == "text" and re.fullmatch(rf"\*\*[^*{_CITED}]+\*\*\s*", own)):
            heading, parents = own, {}
        columns = (columns or own.split("|")) if block.kind == "row" else []
        level = block.indent if block.kind == "item" else -1
        parents = {depth: parent for depth, parent in parents.items() if depth < level}
        for statement in _statements(text, block, marks):
            column = own.count("|", 0, (statement.cited.start if statement.cited else block.start) - block.start)
            above = columns[column : column + 1] or list(parents.values())[-1:] or [heading]
            statements.append(replace(statement, above=above[0]))
        if _CITED not in own and (block.kind == "item" or own.rstrip(" *_").endswith(":")):
            parents[level] = own
    return statements


def _citations(text: str, source_ids: Collection[str]) -> dict[Span, tuple[str, ...]]:
    """Return the place of each citation, range of citations or footnote mark, with the citations that it means."""
    known = sorted((each for each in source_ids if f"{each}:" in text), key=len, reverse=True)
    ids = "|".join([*map(re.escape, known), _OWN_ID, _OTHER_ID])
    pattern = rf"(?<![^\W_])(?:memory:\w+|({ids}):(\d{{1,9}})(?:[-–](\d{{1,9}})|((?:, ?:?\d{{1,9}})+)(?=\]))?(?!\w))"
    found = {}
    for match in re.finditer(pattern, text):
        first = int(match[2] or 0)
        last = min(int(match[3] or 0), first + _LONGEST_RANGE)
        numbers = [first, *range(first + 1, last + 1), *re.findall(r"\d+", match[4] or "")]
        found[match.span()] = tuple(f"{match[1]}:{number}" for number in numbers) if match[1] else (match[0],)
    notes = {}
    for note in _FOOTNOTE.finditer(text):
        end = text.find("\n", note.end()) % (len(text) + 1)
        notes[note[1]] = tuple(one for (at, _), some in found.items() if note.end() <= at < end for one in some)
    return found | {mark.span(): notes[mark[0]] for mark in re.finditer(r"\[\^?\w{1,20}\]", text) if notes.get(mark[0])}


def _masked(text: str, spans: Iterable[Span], sign: str) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = sign * (end - start)
    return "".join(letters)


def _blocks(text: str) -> tuple[list[_Block], str]:
    """Return the paragraphs, headings, items, rows and block quotes, and the text without their markers.

    A line that only credits a quote is a part of the block above it.
    """
    blocks: list[_Block] = []
    markers, is_open, is_cited = [], False, False
    for line in re.finditer(r"^.*$", text, re.MULTILINE):
        marker = _MARKER.match(text, *line.span())
        assert marker
        markers.append(marker.span())
        said, mark = text[marker.end() : line.end()], marker["mark"] or ""
        if not said.strip():
            is_open = is_open and bool(marker["bars"])
            continue
        kind = "quote" if marker["bars"] else "heading" if "#" in mark else "item" if mark else "text"
        kind = "row" if said.startswith("|") else kind
        last = blocks[-1] if blocks else None
        if kind == "quote":
            continues = last and last.kind == "quote" and is_open and not is_cited
        else:
            continues = last and kind == "text" and is_open and last.kind not in ("heading", "row")
        credits = last and not is_cited and _CITED in said and _OPENS_CREDIT.match(said) and kind != "row"
        if last and (continues or credits):
            blocks[-1] = last._replace(end=line.end())
        else:
            blocks.append(_Block(marker.end(), line.end(), kind, len(marker["indent"])))
            is_cited = False
        is_open, is_cited = True, is_cited or _CITED in said
    text = _masked(text, markers, " ")
    return _with_lead_ins(blocks, text), text


def _with_lead_ins(blocks: Sequence[_Block], text: str) -> list[_Block]:
    """Join a block quote to the words that lead into it. The quote then starts at the block's `indent`."""
    joined: list[_Block] = []
    for block in blocks:
        lead = text[joined[-1].start : joined[-1].end] if joined and joined[-1].kind in ("text", "item") else ""
        has_own = _CITED in text[block.start : block.end]
        leads_in = lead.rstrip(" *_").endswith(":") and not (has_own and _CITED in lead)
        if (
            block.kind == "quote"
            and joined
            and joined[-1].kind == "quote"
            and not has_own
            and _is_joint(text, joined[-1], block)
        ):
            block = joined.pop()._replace(end=block.end)
        elif block.kind == "quote":
            block = block._replace(start=joined.pop().start if leads_in else block.start, indent=block.start)
        joined.append(block)
    return joined


def _is_joint(text: str, one: _Block, other: _Block) -> bool:
    return text.count("\n", one.end, other.start) == 1


def _quotes(text: str, block: _Block) -> list[Span]:
    """Return the places of a block's quotes, with their marks. A block quote needs no marks."""
    if block.kind == "quote":
        context = _CONTEXT_LINE.match(text, block.indent, block.end)
        start = context.end() if context and _CITED not in text[context.end() :].lstrip().partition("\n")[0] else None
        start = start or block.indent
        credit = _ENDING_CREDIT.search(text, start, block.end)
        end = credit.start() if credit else block.end
        if text[start:end].strip() and not _OPENS_PROSE.match(text, start, end):
            return [(block.indent, start), (start, end)] if start > block.indent else [(start, end)]
    found = list(_between_marks(text, block.start, block.end))
    singles = (match.span() for match in _SINGLE.finditer(text, block.start, block.end))
    return sorted([*found, *((low, high) for low, high in singles if all(high <= a or b <= low for a, b in found))])


def _between_marks(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield the outermost quotes. A mark of the source's own that lacks its partner does not end one early."""
    spans: list[Span] = []
    opener, first, depth, closed = "", 0, 0, 0
    for match in _QUOTE_MARK.finditer(text, start, end):
        mark, at = match[0], match.start()
        opens = mark in "“«„" or (
            mark == '"' and bool(re.search(r"(?:^|[\s(\[—–|:])[*_]*$", text[max(start, at - 4) : at]))
        )
        opens = opens and not text[at + 1 : at + 2].isspace() if mark == '"' else opens
        if mark[0] == _CITED:
            yield from [*spans, (first, closed or at)] if depth else spans
            spans, depth = [], 0
        elif not depth and opens:
            opener, first, depth, closed = mark, at, 1, 0
        elif depth and opens and mark == opener:
            depth += 1
        elif depth and (mark in _CLOSERS[opener] or (mark == '"' and not opens and "”" not in text[at:end])):
            depth, closed = depth - 1, at + 1
            spans += [] if depth else [(first, closed)]
        elif not depth and spans and not text[at - 1].isdigit():
            spans[-1] = spans[-1][0], at + 1
    yield from [*spans, (first, closed)] if depth and closed else spans


def _statements(text: str, block: _Block, marks: Mapping[Span, tuple[str, ...]]) -> Iterator[Statement]:
    """Cut a block after each group of citations, or after its sentence where no other group stands in that."""
    offset = block.start
    spans = [(start - offset, end - offset) for start, end in _quotes(text, block)]
    own = text[offset : block.end]
    prose = _masked(own, spans, QUOTED)
    # The bold line above the words of a block quote is their heading or question.
    spans = spans[1:] if len(spans) == 2 and spans[0][1] == spans[1][0] and block.kind == "quote" else spans
    groups = list(_GROUP.finditer(prose))
    ends = [match.end() for match in _SENTENCE_END.finditer(prose)]
    ends = sorted([*ends, *(group.end() for group in groups if _NEW_SENTENCE.match(prose, group.end())), len(prose)])
    cuts = [0]
    for group, following in pairwise([*groups, None]):
        assert group
        end = next(end for end in ends if end >= group.end())
        cuts.append(group.end() if following and following.start() < end else end)
    cited = [_cited(group, offset, marks) for group in groups]
    nearby = list(dict.fromkeys(citation for group in cited for citation in group.citations))

    def words(start: int, end: int) -> str:
        return _plain(re.sub(f"{QUOTED}+", QUOTED, prose[start:end]).replace(_CITED, ""))

    def opening(at: int, low: int) -> int:
        return max([low, *(end for end in ends if end <= at)])

    for number, (low, high) in enumerate(pairwise([*cuts, len(prose)])):
        inside = [span for span in spans if low <= span[0] < high]
        quotations = []
        for at, (start, end) in enumerate(inside):
            first = opening(start, inside[at - 1][1] if at else low)
            last = min(high, next(stop for stop in ends if stop >= end)) if at + 1 == len(inside) else end
            said = _plain(own[start:end]).strip("“”«»„\"'‘’ ")
            at_citation = bool(_TO_CITATION.match(prose, end))
            quotations.append(Quotation(said, offset + start, words(first, start), words(end, last), at_citation))
        group_here = cited[number] if number < len(cited) else None
        # A row's other cells may name the speaker, wherever they stand.
        whole = words(low, len(prose) if block.kind == "row" and number + 1 == len(cited) else high)
        sentence = words(opening(group_here.start - offset - 1 if group_here else low, low), high)
        if (group_here or whole) and (block.kind != "heading" or nearby):
            yield Statement(
                offset + low, whole, sentence, quotations, group_here, nearby, words(max(low - _EARLIER, 0), low)
            )


def _cited(group: re.Match[str], offset: int, marks: Mapping[Span, tuple[str, ...]]) -> Cited:
    start, end = offset + group.start(), offset + group.end()
    citations = (citation for (at, _), listed in marks.items() if start <= at < end for citation in listed)
    return Cited(tuple(dict.fromkeys(citations)), start, end)


def _plain(markdown: str) -> str:
    """Return Markdown's words on one line, without emphasis and escapes."""
    return " ".join(unescape(_EMPHASIS.sub("", markdown.replace("<br>", " "))).split())
