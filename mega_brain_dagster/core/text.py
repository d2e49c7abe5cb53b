"""Plain text helpers that all packages share: folding, hashes, slugs, sentences and counts."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator

Span = tuple[int, int]

# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN = {"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "’": "'"}
_NOT_PLAIN = re.compile(f"[{''.join(_PLAIN)}]")
_ACCENT = re.compile("[\u0300-\u036f]")
_SIGNS_TO_SPACES = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
_WORD = re.compile(r"[^\W_]+")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_LONGEST_SLUG = 64
_AROUND = 80

# It opens with one set of characters, which `re` finds several times faster than alternatives.
_SENTENCE_END = re.compile(
    r"""[.!?…\n](?:(?<=\n)|
    (?<!\b(?:Mr|Ms|Dr|Sr|Jr|St|vs|ex)\.)(?<!\b(?:Mrs|Dra|Sra|e\.g|i\.e)\.)(?<!\bProf\.)(?<!(?<![\w'’])[A-HJ-Z]\.)
    ["'”’)\]]{0,3}[ ](?=["'“‘(\[]?[A-ZÀ-Þ0-9]))""",
    re.VERBOSE,
)


def fold(text: str) -> str:
    """Return the form in which texts are compared: lower case, no accents, single spaces."""
    return " ".join(_plain_letters(text).split())


def _plain_letters(text: str) -> str:
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()
        text = _NOT_PLAIN.sub(lambda letter: _PLAIN[letter[0]], text)
    return text.lower()


def well_formed(text: str) -> str:
    """Replace the lone surrogates that an undecodable argument leaves, which no native library accepts."""
    return _SURROGATE.sub("\ufffd", text)


def words(text: str) -> list[str]:
    """Split a text into its folded runs of letters and digits."""
    folded = _plain_letters(text)
    return folded.encode().translate(_SIGNS_TO_SPACES).decode().split() if folded.isascii() else _WORD.findall(folded)


def bare_words(text: str) -> str:
    """Return a text without its case, accents and punctuation: its folded words, with one space between them."""
    return " ".join(words(text))


def digest(*parts: str | bytes) -> str:
    """Return a stable 64-bit hash of the parts, in hex."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode("utf-8", "surrogatepass")
        hashed.update(len(data).to_bytes(8, "big"))
        hashed.update(data)
    return hashed.hexdigest()[:16]


def text_hash(text: str) -> str:
    """Hash a quote's words, so that case and punctuation make no difference."""
    return digest(bare_words(text))


def slugify(name: str) -> str:
    """Make an ASCII file name of at most 64 characters, valid on every system. A hash stands in for what is dropped."""
    slug = "-".join(_ASCII_WORD.findall(fold(name)))
    whole = all(word.isascii() for word in words(name))
    if slug and whole and len(slug) <= _LONGEST_SLUG and not _DEVICE.fullmatch(slug):
        return slug
    return f"{slug[: _LONGEST_SLUG - 9].rstrip('-')}-{digest(fold(name))[:8]}".lstrip("-")


def sentence_spans(text: str) -> Iterator[Span]:
    """Yield the span of each sentence in a chunk's text. A line break ends a sentence too."""
    start = 0
    for match in _SENTENCE_END.finditer(text):
        end = match.end()
        if end - 1 > start:
            yield start, end - 1
        start = end
    if start < len(text):
        yield start, len(text)


def excerpt(text: str, start: int, end: int) -> str:
    """Return a span of the text, widened by the whole words that stand near it."""
    first = text.find(" ", start - _AROUND, start) + 1 if start > _AROUND else 0
    last = text.rfind(" ", end, end + _AROUND) if end + _AROUND < len(text) else len(text)
    return text[first or (start if start > _AROUND else 0) : max(last, end)].strip()


def count_of(count: int, noun: str, plural: str | None = None) -> str:
    """Write a count with its noun, as in "1 source" and "2 sources"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
