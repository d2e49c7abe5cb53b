"""Layer marks, however they are typed. A private mark counts anywhere, and one that is in doubt counts as private.

The readers take the well-formed ones: front matter, and the fields of JSON and tables. This module finds the rest.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import OSA

from mega_brain_dagster.core.records import Layer, Source
from mega_brain_dagster.core.text import bare_words, fold, words

HELD_BACK = "the source is private (L3)"
"""Stands in each warning about a mark that is in doubt."""

_PRIVATE = (
    *("private", "privado", "privada", "privados", "privadas", "privativo"),
    *("confidential", "confidencial", "confidenciais", "sigiloso", "sigilosa", "sigilosos"),
)
# These mean private only as the value of a mark: a folder may well be on personal finance.
_ALSO_PRIVATE = frozenset(
    {"l3", "secret", "secreto", "secreta", "restricted", "restrito", "restrita", "personal", "pessoal", "particular"}
)
_NAMES: dict[str, Layer] = {
    **dict.fromkeys(("l1", "1", "public", "publico", "publica"), "L1"),
    **dict.fromkeys(("l2", "2", "team", "equipe", "equipa", "time"), "L2"),
    **dict.fromkeys(("l3", "3", "private", "privado", "privada"), "L3"),
}
# Words that are one slip away from those above, and are no slip.
_OTHER_WORDS = frozenset(
    {"primate", "provado", "provada", "provados", "provadas", "primado", "later", "player", "lawyer", "chamada"}
)
LAYER_KEYS = ("layer", "camada")
_OTHER_KEYS = frozenset(
    {"visibility", "visibilidade", "access", "acesso", "privacy", "privacidade", "classification", "classificacao"}
    | {"confidentiality", "confidencialidade", "sensitivity", "sigilo", "level", "nivel", "tags", "tag", "status"}
)
_YES = frozenset({"true", "yes", "sim", "1", "y", "s", "x"})
_NO = frozenset({"false", "no", "nao", "0", "n", "null", "none"})

# What "private" says of a whole file, where "private equity" says nothing of it.
_FILE_WORDS = frozenset(
    {"note", "notes", "call", "meeting", "conversation", "memo", "document", "file", "draft", "journal", "diary"}
    | {"nota", "notas", "anotacoes", "conversa", "reuniao", "ligacao", "documento", "arquivo", "rascunho", "diario"}
    | {
        "chat",
        "email",
        "message",
        "minutes",
        "information",
        "ata",
        "mensagem",
        "avaliacao",
        "informacao",
        "informacoes",
    }
)
# Subjects that people write about. In these, the word says nothing of the file.
_SUBJECT = re.compile(
    r"\bprivate[ -](?:equity|compan(?:y|ies)|sector|markets?|credit|capital|banks?|banking|beta|label|schools?|jets?"
    r"|practice|cloud|keys?|subnets?|networks?|property|investors?|health\w*|insurance|methods?|repo(?:s|sitor\w+)?)\b"
    r"|\b(?:setor|previdencia|iniciativa|empresa|escola|ensino|rede|banco|capital|credito|mercado|propriedade|nuvem"
    r"|chave|clinica|universidade|hospital|saude)(?:e?s)? privad[oa]s?\b",
    re.IGNORECASE,
)
_EMPHASIS = frozenset(
    {"strictly", "highly", "very", "and", "keep", "only", "estritamente", "altamente", "muito", "e", "manter", "uso"}
    | {"privileged", "personal", "internal", "pessoal", "interno"}
)
_KEEP_IT = re.compile(
    r"\b(?:(?:do not|don t|never|not to be|not for) (?:shar|forward|distribut|circulat)"
    r"|nao (?:compartilh|partilh|divulg|encaminh|distribu))"
)
# A whole name or line that forbids sharing the file. "Do not share your roadmap" is advice.
_FORBIDS = re.compile(
    rf"(?:please |por favor |favor |internal |interno )?(?:{_KEEP_IT.pattern}\w*"
    r"(?: (?:this|it|with|or|outside|externally|beyond|without|es[st][ea]|is[st]o|com|ou|nem|fora|sem)\b.*| please)?"
    r"|(?:top )?secret|(?:uso |acesso )?restrit[oa]|restricted(?: access)?|secreto|off the record"
    r"|(?:for )?(?:my|your) eyes only)"
)
_LABEL_PARTS = re.compile(r"[|;!*]|\s-+\s?|-+\s|--")
_BRACKETED = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_NAME_PARTS = re.compile(r"[\[\]()]| - |\.\w+$")
_NAME_WORDS = re.compile(r"[^\W\d_]+")
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_MOST_LABEL_WORDS = 14

_TOP_LINES, _HEAD_LINES, _HEAD_CHARACTERS, _LONGEST_LINE = 5, 40, 20_000, 300
_AROUND = 80
_MOST_VALUE_WORDS = 3
_WORD = re.compile(r"[^\W_]")
_KEY = re.compile("layer|camada")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]|</?[a-z][^<>\n]{0,80}>")
_DASHES = re.compile("[\u2010-\u2015\u2212]")
# A key, what joins it to its value, and the rest of the line. Any signs may stand around each.
_LINE = re.compile(r"[\W_]*+(?:(?:note|webvtt)[\W_]++)?([a-z]++)([\W_]*+)(.*)")
_INSIDE = re.compile(r"(?<![a-z])(?:layer|camada)[ \"'“”‘’*_`\\]{0,6}(?:[:=]++|/)[^\w\n]{0,8}+(\w++)(?! ?\w)")
_FIELD = re.compile(r'"(?:layer|camada)"\s*:\s*(?:"\w*"|\d)', re.IGNORECASE)


class _Mark(NamedTuple):
    """One layer mark that was found in a file."""

    layer: Layer | None
    """None where it is not understood."""
    at_top: bool = False
    """Whether it stands alone on one of the first lines."""


def layer_named(name: str) -> Layer | None:
    """Return the layer that a name such as "team" or "L2" means, in English or Portuguese, or None."""
    return _NAMES.get("".join(words(name)))


@lru_cache(maxsize=4096)
def is_private_word(word: str) -> bool:
    """Tell whether a folded word says private, in English or Portuguese, but for one typing slip."""
    return _is_one_of(word, _PRIVATE)


@lru_cache(maxsize=4096)
def private_words_in(name: str) -> tuple[str, ...]:
    """Return the folded words of a file's or folder's name that say private, also where they are run together."""
    spaced = fold(_CAMEL_JOINT.sub(" ", name))
    parts = map(bare_words, _NAME_PARTS.split(spaced))
    found = [part for part in parts if _FORBIDS.fullmatch(part)]
    for word in _NAME_WORDS.findall(spaced):
        if is_private_word(word):
            found.append(word)
        elif not word.endswith(("ly", "mente", "ity", "idade")):
            found += [known for known in _PRIVATE if known in word]
    return tuple(found)


def with_marks(
    sources: Sequence[Source], text: str, side_text: str = "", *, given_title: str | None = None
) -> list[Source]:
    """Return the sources of a file, with the layer of any mark that their reader did not take.

    `text` is all that the file holds, and `side_text` that of its `.info.json`. `given_title` is the one that
    `config/sources.yaml` gives it.
    """
    if len(sources) > 1 and any(s.layer == "L3" for s in sources) and not any(s.warnings for s in sources):
        text = _FIELD.sub("", text)  # Each source has the layer of its own fields.
    marks = [*_marks(text), *(mark for mark in _marks(side_text) if mark.layer == "L3")]
    was_read = any(source.layer for source in sources)
    marks += _label_marks(_first_lines(text)) if len(sources) == 1 else ()
    marks += _label_marks([f"# {given_title}"]) if given_title else ()
    return [
        _marked(source, [*marks, *_in_speech(source), *_label_marks(_labels(source))], was_read=was_read)
        for source in sources
    ]


def looks_private(text: str) -> bool:
    """Tell whether unparsed text may hold a private mark. The mark's two words may stand apart, as in a table."""
    if any(mark.layer in ("L3", None) for mark in (*_marks(text), *_label_marks(_first_lines(text)))):
        return True
    head = _plain(text[:_HEAD_CHARACTERS])
    return bool(_KEY.search(head)) and any(word == "l3" or is_private_word(word) for word in words(head))


def _marked(source: Source, marks: Sequence[_Mark], *, was_read: bool) -> Source:
    """Return a source with the layer that its marks give. A mark in doubt makes it private, with a warning."""
    if source.layer == "L3" or not marks:
        return source
    if any(mark.layer == "L3" for mark in marks):
        return replace(source, layer="L3")
    # A field that was read, or a clear mark before all others, outweighs a later line that only looks like one.
    if was_read or (marks[0].at_top and marks[0].layer):
        clear = [mark.layer for mark in marks if mark.at_top]
        return replace(source, layer=max(filter(None, [source.layer, *clear]), default=None))
    warning = (
        f"A line near its start may mark it as private, so {HELD_BACK}. "
        "Make `layer: public`, `layer: team` or `layer: private` its first line."
    )
    return replace(source, layer="L3", warnings=(*source.warnings, warning))


def _in_speech(source: Source) -> Iterator[_Mark]:
    """Yield a private mark that is a first message or caption, where its line begins with a time or a name."""
    opening = "\n".join(chunk.text[:_LONGEST_LINE] for chunk in source.chunks[:_TOP_LINES])
    if _KEY.search(opening.lower()):
        yield from (mark for mark in _marks(opening) if mark.layer == "L3")


def _first_lines(text: str) -> list[str]:
    """Return the first few lines that hold a word."""
    return list(islice(filter(_WORD.search, text[:_HEAD_CHARACTERS].splitlines()), _TOP_LINES))


def _labels(source: Source) -> list[str]:
    """Return a source's title and first heading, written as headings, and the first line of its text."""
    first = source.chunks[0]
    return [*(f"# {label}" for label in (source.title, first.heading) if label), first.text.partition("\n")[0]]


def _label_marks(lines: Sequence[str]) -> Iterator[_Mark]:
    """Yield a mark for each title or opening line that calls the file private.

    A tag such as `[PRIVATE]` is a clear mark. "Private notes" or "Confidential" is a mark in doubt.
    """
    for line in lines:
        line = _SUBJECT.sub("subject", line[:_LONGEST_LINE])
        plain = _plain(line)
        said = words(plain)
        places = [at for at, word in enumerate(said) if is_private_word(word)]
        keeps = _KEEP_IT.search(" ".join(said))
        is_short = len(said) <= _MOST_LABEL_WORDS
        if places and (keeps or _has_tag(plain) or (is_short and _is_shouted(line))):
            # "Confidential" alone may stand on a company's every page, so a `layer` line can overrule it.
            yield _Mark("L3" if keeps or any(said[at].startswith("pri") for at in places) else None)
        elif is_short and (
            _FORBIDS.fullmatch(" ".join(said))
            or (0 in places and _is_label(plain))
            or any(not _FILE_WORDS.isdisjoint(said[max(at - 2, 0) : at + 3]) for at in places)
        ):
            yield _Mark(None)


def _is_label(line: str) -> bool:
    """Tell whether a folded line names something: it is no sentence, no link, and no field that says no."""
    return not (line.endswith((".", "?")) or "://" in line or "](" in line or bare_words(line.partition(":")[2]) in _NO)


def _has_tag(line: str) -> bool:
    """Tell whether a private word stands apart in a folded line: alone, in brackets, or beside a dash or colon."""
    before, _, after = line.partition(":")
    if bare_words(after) in _NO:
        return False
    if _is_tag(line) or any(map(_is_tag, _BRACKETED.findall(line))):
        return True
    # In a sentence it may be a speaker's rank, or a remark between dashes.
    is_sentence = line.endswith((".", "?")) and not line.startswith("#")
    is_label = not is_sentence and len(words(line)) <= _MOST_LABEL_WORDS
    return is_label and any(map(_is_tag, [before, *_LABEL_PARTS.split(line)]))


def _is_tag(text: str) -> bool:
    """Tell whether a text is nothing but private words, as in "strictly private and confidential"."""
    said = [word for word in words(text) if word not in _EMPHASIS]
    return bool(said) and all(map(is_private_word, said))


def _is_shouted(line: str) -> bool:
    """Tell whether a private word stands in capitals in a line that is otherwise not."""
    shouted = (word for word in _NAME_WORDS.findall(line) if word.isupper())
    return not line.isupper() and any(is_private_word(fold(word)) for word in shouted)


def _marks(text: str) -> Iterator[_Mark]:
    """Yield the marks near the start of a text, and the first private mark anywhere in it."""
    plain = (_plain(line) for line in text[:_HEAD_CHARACTERS].splitlines())
    lines = list(islice((line for line in plain if "```" in line or _WORD.search(line)), _HEAD_LINES + 1))
    head = lines[:_HEAD_LINES]
    for number, line in enumerate(head):
        top = number < _TOP_LINES and not any("```" in above for above in head[:number])
        following = lines[number + 1] if number + 1 < len(lines) else ""
        if len(line) <= _LONGEST_LINE and (mark := _on_line(line, following, at_top=top)):
            yield mark
        elif _inside(line):
            yield _Mark("L3")
    # The keys are plain letters, and `lower` is many times as quick on ASCII.
    for key in _KEY.finditer(text.encode("ascii", "replace").decode().lower()):
        before, after = text[max(key.start() - _AROUND, 0) : key.start()], text[key.start() : key.end() + _AROUND]
        line = _plain((before.rpartition("\n")[2] + after.partition("\n")[0]).lower())
        if _inside(line) or _is_private_line(line):
            yield _Mark("L3")
            return


def _on_line(line: str, following: str, *, at_top: bool) -> _Mark | None:
    """Return the mark that a line near the start is, if any. `following` is the next line, which may hold its value."""
    if not (found := _LINE.fullmatch(line)):
        return None
    key, joint = found[1], found[2]
    if not (is_private_word(key) or key in _OTHER_KEYS or _is_one_of(key, LAYER_KEYS)):
        return None
    value = words(_SUBJECT.sub("subject", found[3]) if key.startswith("tag") else found[3])
    assigns = any(sign in joint for sign in (":", "=", " -"))
    if is_private_word(key):
        return _Mark("L3") if assigns and len(value) == 1 and value[0] in _YES else None
    if key in _OTHER_KEYS:
        short = assigns and len(value) <= (_MOST_VALUE_WORDS if key.startswith("tag") else 1)
        return _Mark("L3") if short and any(map(is_private_word, value)) else None
    if not value and len(words(following)) == 1:
        value = words(following)
    if value and _says_private(value[0]) and (assigns or len(value) == 1):
        return _Mark("L3")
    if key not in LAYER_KEYS:
        return None
    layer, short = _NAMES.get("".join(value)), len(value) <= _MOST_VALUE_WORDS
    if layer and not assigns and value[0].isdecimal():
        # "Layer 2" is a heading in a text on networks.
        return _Mark(None) if layer == "L3" and at_top and not line.startswith("#") else None
    if layer:
        # A JSON field that no reader took belongs to something else than the file.
        return _Mark(layer, at_top and not line.startswith(('"', "{")))
    is_doubtful = (assigns and short) or ((assigns or short) and any(map(is_private_word, value)))
    return _Mark(None) if is_doubtful else None


def _is_private_line(line: str) -> bool:
    """Tell whether a line, or all that follows a speaker's name on it, is a private mark without its colon."""
    found = words(line.rpartition(": ")[2])
    return len(found) == 2 and found[0] in LAYER_KEYS and is_private_word(found[1])


def _inside(line: str) -> bool:
    """Tell whether a private mark stands within a line: in a title, a comment, or a field of broken JSON."""
    return ("layer" in line or "camada" in line) and any(map(_says_private, _INSIDE.findall(line)))


def _says_private(word: str) -> bool:
    """Tell whether a word means private as the value of a mark."""
    return word in _ALSO_PRIVATE or is_private_word(word)


@lru_cache(maxsize=4096)
def _is_one_of(word: str, known: tuple[str, ...]) -> bool:
    """Tell whether a word is one of these, but for one typing slip that makes no other common word."""
    return word not in _OTHER_WORDS and any(OSA.distance(word, each, score_cutoff=1) <= 1 for each in known)


def _plain(text: str) -> str:
    """Fold a text line by line, without tags, entities or invisible characters, and with plain dashes."""
    text = html.unescape(text)
    if "<" in text or not text.isascii():
        text = _DASHES.sub("-", _INVISIBLE.sub("", text))
    return "\n".join(map(fold, text.splitlines()))
