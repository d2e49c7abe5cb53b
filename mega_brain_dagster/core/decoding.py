"""Bytes to text, for sources and config files alike."""

import re
import unicodedata

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_MANY_MARKS = re.compile(r"[^\w\s\x00-\xff]{32}")


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or cp1252 to NFC text with line feeds. Raises `UnicodeError` for other bytes."""
    from charset_normalizer import from_bytes

    # With no sample to weigh, the first encoding that fits wins. Weighing takes some valid UTF-8 for cp1252.
    match = from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False).best()
    if match is None:
        raise UnicodeError("these bytes are not text in UTF-8, UTF-16 or cp1252")
    return _normalized(str(match))


def _normalized(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files that were joined end to end have a byte order mark at each seam.
    return compose(text.replace("\ufeff", "").rstrip("\x00\x1a"))


def compose(text: str) -> str:
    """Return the NFC form of a text, in linear time."""
    if unicodedata.is_normalized("NFC", text):
        return text
    # Sorting a run of combining marks is quadratic, so endless runs are broken up as in UAX #15, section 13.
    return unicodedata.normalize("NFC", _MANY_MARKS.sub("\\g<0>\u034f", text))
