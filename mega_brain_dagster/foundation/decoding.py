"""Bytes to text, for sources and config files alike."""

import codecs


def decode(data: bytes) -> str:
    """Text with line feeds as its line ends. Raises `UnicodeError` for bytes that are not text."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252")
    return text.replace("\r\n", "\n").replace("\r", "\n")
