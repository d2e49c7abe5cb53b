"""Bytes to text, for sources and config files alike."""

import re
import unicodedata

# With more code pages to choose from, short Portuguese and English in cp1252 are taken for another.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SAMPLE = 65_536
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_MANY_MARKS = re.compile(r"[^\w\s\x00-\xff]{32}")


def decode(data: bytes) -> str:
    """NFC text with line feeds as its line ends. Raises `UnicodeError` for bytes that are not text."""
    import chardet

    # A file that was cut off while it was written may end in a run of zeros.
    written = data.rstrip(b"\0") if data.endswith(bytes(4)) else data
    found = chardet.detect(written, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    # It names none for an image, but neither for a text that opens as one does, such as "BM: Hello".
    text = data.decode(found or "utf-8", "replace" if found else "strict").rstrip("\x00\x1a")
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
