"""Bytes to text, for sources and config files alike."""

import codecs
import re
import unicodedata

_SAMPLE = 65_536
# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_BINARY_SIGNATURES = (
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF87a",
    b"GIF89a",
    b"PK\x03\x04",
    b"\x1f\x8b",
    b"\xd0\xcf\x11\xe0",
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_ASCII = bytes(range(128))
_HIGH_RUN = re.compile(rb"[\x80-\xff]{4,}")
_FROM_CP1252 = {0xDC00 + code: bytes([code]).decode("cp1252", "replace") for code in range(128, 256)}
_WESTERN = frozenset("áàâãäåçéèêëíìîïñóòôõöøúùûüßœæÁÀÂÃÄÇÉÈÊÍÑÓÔÕÖÚÜ‘’“”–—…•€£°ºª§«»©®™¿¡´·½×\xa0")
_MANY_MARKS = re.compile(r"[^\w\s\x00-\xff]{32}")


def decode(data: bytes) -> str:
    """NFC text with line feeds as its line ends. Raises `UnicodeError` for bytes that are not text."""
    text = _decode(data).rstrip("\x00\x1a")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > max(2, len(sample) * 0.05) or (data and not data.strip(b"\0")):
        raise UnicodeError("these bytes are not text")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files that were joined end to end have a byte order mark at each seam.
    return compose(text.replace("\ufeff", ""))


def compose(text: str) -> str:
    """The NFC form, in linear time."""
    if unicodedata.is_normalized("NFC", text):
        return text
    # Sorting a run of combining marks is quadratic, so endless runs are broken up as in UAX #15, section 13.
    return unicodedata.normalize("NFC", _MANY_MARKS.sub("\\g<0>\u034f", text))


def _decode(data: bytes) -> str:
    if data.startswith(_BINARY_SIGNATURES):
        raise UnicodeError("these bytes are an image or an archive")
    if wide := _wide_encoding(data):
        return data.decode(wide, "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        pass
    sample = data[:_SAMPLE].rstrip(b"\x00\x1a")
    if len(_CONTROL.findall(sample.decode("latin-1"))) > len(sample) * 0.01:
        raise UnicodeError("these bytes are not text")
    # UTF-8 that was cut short, or that had Windows text pasted into it. Other encodings seldom form valid sequences.
    mixed = data.decode("utf-8", "surrogateescape")
    stray = len(data) - len(mixed.encode("utf-8", "ignore"))
    in_sequences = len(data.translate(None, _ASCII)) - stray
    if in_sequences >= stray or data.startswith(codecs.BOM_UTF8):
        return mixed.translate(_FROM_CP1252)
    return data.decode(_code_page(data), "replace")


def _wide_encoding(data: bytes) -> str | None:
    for marks, encoding in _MARKS:
        if data.startswith(marks):
            return encoding
    # Without a mark, Latin text in UTF-16 shows as a NUL in every second byte.
    sample = data[:_SAMPLE].rstrip(b"\0")
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 and min(even, odd) <= max(even, odd) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _code_page(data: bytes) -> str:
    """cp1252, unless that reading is plainly wrong. Detectors take short Portuguese for other code pages."""
    high = data.translate(None, _ASCII)[:_SAMPLE]
    sample = data[:_SAMPLE]
    in_runs = sum(len(run) for run in _HIGH_RUN.findall(sample) if len(set(run)) > 2)
    if in_runs > max(16, len(sample.translate(None, _ASCII)) / 2):
        # Whole words of high bytes: a script other than Latin.
        from charset_normalizer import from_bytes

        if guess := from_bytes(sample[: sample.rfind(b"\n") + 1] or sample).best():
            return guess.encoding
        raise UnicodeError("the encoding is not known")
    # Spreadsheets still save "CSV (Macintosh)" and "CSV (MS-DOS)".
    oddities = {
        page: sum(character not in _WESTERN for character in high.decode(page, "replace"))
        for page in ("cp1252", "mac_roman", "cp850")
    }
    best = min(oddities, key=lambda page: oddities[page])
    return best if oddities["cp1252"] >= max(3, len(high) / 4, oddities[best] * 4) else "cp1252"
