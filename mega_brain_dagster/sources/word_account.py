"""The account of a file's words: each is read, or is left out for a reason.

It compares the file's whole text with what came out, and trusts no reader, so it holds for layouts that none knows.
"""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby
from json.decoder import JSONDecoder

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.sources.pieces import ends_sentence

UNEXPLAINED = "no known reason"
FRONT_MATTER, MARKUP, TOOL_RECORDS = "front matter", "markup", "tool records"
_SCRAPS = "labels, keys and repeats"
_EXPECTED = frozenset({FRONT_MATTER, MARKUP, TOOL_RECORDS, _SCRAPS, "properties"})
"""Reasons that are no cause for a warning, however much they cover."""

# Words are cut from UTF-8 bytes, which is several times as quick as a pattern. These bytes open signs, not letters.
_SIGN = re.compile(rb"[\xc2\xe2\xef\xf0][\x80-\xbf]++")
_SPACES = bytes(code if chr(code).isalnum() or code >= 128 else 32 for code in range(256))
# Each choice opens with one plain character, so that `re` skips all other text.
_MARKUP = re.compile(
    r"</?[A-Za-z][\w:-]*+(?:\s[^<>]*+)?/?>|\]\((?:[^()\n]++|\([^()\n]*+\))*+\)|!\[[^\[\]]*+(?=\])|\]\[[^\[\]\n]*+\]"
    r"|https?://[^\s<>\"]++|\{[{%:#][^{}]*+\}|\"\w++\":|-(?<=\d -)-> .*+"
)
_LINK = re.compile(r"\[(?<!!\[)([^\[\]\n]*+)\]\(([^()\s]*+)\)")
_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])++')
_REACH, _SHORT_LINE = 3000, 20
_SHORTEST_STRETCH, _LONGEST_LABEL = 4, 200
_NOTABLE_UNEXPLAINED, _NOTABLE_WORDS, _NOTABLE_SHARE = 6, 50, 0.25

_Trigram = tuple[bytes, bytes, bytes]


def with_word_account(sources: Sequence[Source], whole: str, lines: str = "", *, is_json: bool = False) -> list[Source]:
    """Return a file's sources, the first with the count of words left out for each reason, and with any warning.

    `whole` is all the text that the file holds, and `lines` the file as it stands, if it is text.
    """
    if is_json:
        whole = _JSON_ESCAPES.sub(_unescaped, whole)
    first, *others = sources
    read = "\n".join(chunk.text for source in sources for chunk in source.chunks)
    names = "\n".join({name for source in sources for name in _names(source) if name})
    given = [entry for source in sources for entry in source.left_out]
    whole, targets = (whole, "") if "](" in read else _without_link_targets(whole)
    rest, unmatched = _without_shared_lines(whole, read)
    rest = html.unescape(html.unescape(rest)) if "&" in rest else rest
    kept = _count(unmatched)
    lost = Counter({word: max(0, count - kept[word]) for word, count in _count(rest).items() - kept.items()})
    counts = Counter({MARKUP: count_words(targets)})
    for reason, texts in groupby(sorted(given), key=lambda entry: entry[0]):
        counts[reason] += _take(lost, "\n".join(text for _, text in texts))
    # Names, headings and times are read too, though they are in no chunk's text.
    labels = _count(names)
    lost = Counter({word: count for word, count in lost.items() if count and not (word in labels or word.isdigit())})
    counts[MARKUP] += _take(lost, "\n".join(_MARKUP.findall(rest))) if lost else 0
    stretches: list[str] = []
    if first.kind == "agent_log":
        counts[TOOL_RECORDS] = lost.total()
    elif lost:
        speakers = {chunk.speaker.rpartition(" ")[2] for source in sources for chunk in source.chunks if chunk.speaker}
        stretches = _lost_stretches(rest, +lost, speakers, [read, names, *(text for _, text in given)])
        counts[UNEXPLAINED] = min(lost.total(), sum(len(_words(stretch)) for stretch in stretches))
        counts[_SCRAPS] = lost.total() - counts[UNEXPLAINED]
    reasons = ", ".join(f"{reason} {count:,}" for reason, count in counts.most_common() if count)
    facts = (("left_out_words", str(counts.total())), ("left_out", reasons)) if reasons else ()
    first = replace(
        first,
        facts=(*first.facts, *facts),
        warnings=(*first.warnings, *_warnings(counts, read, _place(stretches, lines))),
        left_out=tuple((UNEXPLAINED, stretch) for stretch in stretches),
    )
    return [first, *(replace(source, left_out=()) for source in others)]


def count_words(text: str) -> int:
    """Count words as the account does."""
    return len(_words(text))


def _names(source: Source) -> Iterator[str | None]:
    yield from (source.title, source.declared_id, source.date)
    for speaker, heading, people, themes in {(c.speaker, c.heading, c.people, c.themes) for c in source.chunks}:
        yield from (speaker, heading, *people, *themes)


def _unescaped(escapes: re.Match[str]) -> str:
    with suppress(ValueError):
        return str(JSONDecoder().decode(f'"{escapes[0]}"'))
    return escapes[0]


def _words(text: str) -> list[bytes]:
    data = text.lower().encode(errors="replace")
    return (data if data.isascii() else _SIGN.sub(b" ", data)).translate(_SPACES).split()


def _count(text: str) -> Counter[bytes]:
    return Counter(_words(text))


def _take(lost: Counter[bytes], text: str) -> int:
    """Take the words of a text out of those that are lost, and return how many there were."""
    taken = 0
    for word, count in _count(text).items():
        if left := lost.get(word):
            lost[word] = max(0, left - count)
            taken += left - lost[word]
    return taken


def _without_link_targets(text: str) -> tuple[str, str]:
    """Return a text with only the words of its Markdown links, and their targets."""
    parts = _LINK.split(text)
    targets = " ".join(parts[2::3])
    del parts[2::3]
    return "".join(parts), targets


def _without_shared_lines(whole: str, read: str) -> tuple[str, str]:
    """Return both texts without the lines of `read` that stand verbatim in `whole`.

    This only spares counting most words one by one. It looks a short way ahead, which keeps its time linear.
    """
    whole, rest, unmatched = whole.replace("**", "").replace("\\", "").replace(" \n", "\n"), [], []
    unwrapped, done, missed = whole.replace("\n", " "), 0, 0
    for line in read.replace("\\", "").split("\n"):
        ahead = done + missed
        found = _find_line(unwrapped, line, max(done, ahead - _REACH), ahead + _REACH)
        if found < 0:
            unmatched.append(line)
            missed += len(line) + 1
        else:
            rest.append(whole[done:found])
            done, missed = found + len(line), 0
    return "\n".join([*rest, whole[done:]]), "\n".join(unmatched)


def _find_line(text: str, line: str, first: int, last: int) -> int:
    """Return the first offset from `first` to `last` at which a line stands, or -1. A short one is not looked for."""
    if len(line) <= _SHORT_LINE:
        return -1
    # `find` takes longer to prepare for a long line than to find it, so its opening is tried first.
    found = text.find(line[:_SHORT_LINE], first, last + _SHORT_LINE)
    return found if found < 0 or text.startswith(line, found) else text.find(line, found, last + len(line))


def _lost_stretches(rest: str, lost: Counter[bytes], speakers: set[str], explained: Iterable[str]) -> list[str]:
    """Return the runs of words in `rest` that stand nowhere in the explained texts."""
    if lost.total() < _SHORTEST_STRETCH:
        return []
    lines = _MARKUP.sub("\n", rest).replace(": ", ":\n").split("\n")
    runs = [
        run
        for line in lines
        if line.count(" ") >= _SHORTEST_STRETCH - 1
        for is_lost, group in groupby(_words(line), lambda word: word in lost or word.isdigit())
        if is_lost and _is_long(run := list(group)) and not _is_label(line, speakers)
    ]
    if not runs:
        return []
    wanted = set(chain.from_iterable(map(_trigrams, runs)))
    known = wanted.intersection(chain.from_iterable(_trigrams(_words(text)) for text in explained))
    stretches = []
    for run in runs:
        covered = {at + step for at, trigram in enumerate(_trigrams(run)) if trigram in known for step in range(3)}
        # Any prose shares a few trigrams with the rest of its file by chance.
        if len(covered) < 0.8 * len(run) and _is_long([word for at, word in enumerate(run) if at not in covered]):
            stretches.append(b" ".join(run).decode())
    return stretches


def _is_label(line: str, speakers: set[str]) -> bool:
    """Tell whether a line names a speaker with their job or company, and is no sentence. `speakers` are last names."""
    return len(line) <= _LONGEST_LABEL and not ends_sentence(line) and any(name in line for name in speakers)


def _is_long(run: Sequence[bytes]) -> bool:
    return len(run) >= _SHORTEST_STRETCH and sum(not word[:1].isdigit() for word in run) >= _SHORTEST_STRETCH


def _trigrams(words: Sequence[bytes]) -> Iterator[_Trigram]:
    return zip(words, words[1:], words[2:], strict=False)


def _place(stretches: Sequence[str], lines: str) -> str:
    found = stretches and re.search(r"[\W_]+".join(stretches[0].split()[:8]), lines, re.IGNORECASE)
    return f", from line {lines.count(chr(10), 0, found.start()) + 1}" if found else ""


def _warnings(counts: Counter[str], kept: str, place: str) -> Iterator[str]:
    if counts[UNEXPLAINED] >= _NOTABLE_UNEXPLAINED:
        yield (
            f"{count_of(counts[UNEXPLAINED], 'word')} were left out for {UNEXPLAINED}{place}. "
            "`mega-brain preview` shows them. If they matter, save them as plain text."
        )
    notable = Counter({reason: count for reason, count in counts.items() if reason not in {*_EXPECTED, UNEXPLAINED}})
    if notable.total() + counts[FRONT_MATTER] < _NOTABLE_WORDS:
        return
    read = kept.count(" ") + kept.count("\n") + 1
    if counts[FRONT_MATTER] > max(read, 4 * _NOTABLE_WORDS):
        notable[FRONT_MATTER] = counts[FRONT_MATTER]
    if (lost := notable.total()) >= max(_NOTABLE_WORDS, _NOTABLE_SHARE * (read + lost)):
        reasons = ", ".join(f"{reason} {count:,}" for reason, count in notable.most_common() if count)
        yield (
            f"{count_of(lost, 'word')} of {read + lost:,} were left out: {reasons}. "
            "If they are prose or speech, save them as plain text."
        )
