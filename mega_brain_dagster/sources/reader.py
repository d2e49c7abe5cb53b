"""The way in: turns a file's bytes into sources, whatever its format."""

import codecs
import json
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.records import GENERATED_MARK, TRANSCRIBED, Source
from mega_brain_dagster.core.stages import Staged, finish
from mega_brain_dagster.sources import limits
from mega_brain_dagster.sources.layer_marks import looks_private, with_marks
from mega_brain_dagster.sources.limits import Unreadable
from mega_brain_dagster.sources.notes import Declared, Notes
from mega_brain_dagster.sources.recordings import RECORDING_SUFFIXES
from mega_brain_dagster.sources.surface import surface_text
from mega_brain_dagster.sources.word_account import FRONT_MATTER, with_word_account

__all__ = ["Unreadable", "read_by_stages", "read_file", "refusal_before_reading"]


class Format(NamedTuple):
    """A kind of file that is read, and how it is recognised."""

    name: str
    suffixes: tuple[str, ...]
    binary: bool = False
    signature: bytes | None = None
    """A pattern for the start of the content. It wins over a suffix that says only "text"."""


_TEXT = Format("text", (".txt", ".text", ""))
FORMATS = (
    _TEXT,
    Format("markdown", (".md", ".markdown", ".mdx")),
    Format("subtitles", (".srt", ".vtt", ".sbv")),
    Format("json", (".json", ".jsonl", ".ndjson", ".json3")),
    Format("timed_text", (".ttml", ".dfxp", ".xml", ".srv1", ".srv2", ".srv3")),
    Format("table", (".csv", ".tsv")),
    Format("html", (".html", ".htm", ".xhtml"), signature=rb"(?i)\s*<(?:!doctype html|html[ >])"),
    Format("docx", (".docx",), binary=True),
    Format("pptx", (".pptx",), binary=True),
    Format("odt", (".odt",), binary=True),
    Format("epub", (".epub",), binary=True),
    Format("rtf", (".rtf",), binary=True, signature=rb"\s*\{\\rtf"),
    Format("pdf", (".pdf",), binary=True, signature=rb"%PDF-\d"),
)
_BY_SUFFIX = {suffix: entry for entry in FORMATS for suffix in entry.suffixes}
# No file's suffix is this word, since it has no dot.
_BY_SUFFIX[TRANSCRIBED] = Format(TRANSCRIBED, ())

_BEYOND_ASCII = re.compile("[\x80-\u02ff‚†‡‰‹\ufffd]")
# What cp1252 makes of UTF-8, of Mac and DOS code pages, and of other alphabets: a capital or a sign within a word, a
# letter before an amount or in place of a quotation mark or dash, or a word of accented letters alone.
_GARBLED = re.compile(
    r"[ÃÂ][\xa1-\xbf]|â€|\ufffd|[a-z][À-ÖØ-ÞŒŠŽŸ‡ˆ‰‹‚ƒ¡¢£¤]|[‡ˆ‚ƒ¢¤][a-z]|[œÛ] ?\d|[ÒÐ]|[.,!?][ÓÕ]|\s[Ñ¥]\s|[à-ÿ]{4}"
)
_SAMPLED_LETTERS = 200
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 4096
_NOT_TEXT = (
    "The content is not text in an encoding that is read. Give the file its real extension, or save it as UTF-8 text."
)

_GARBLED_WARNING = "Some letters look garbled, so its encoding is mixed or is one that is not read. Save it as UTF-8."

_NOT_READ = {
    suffix: reason
    for suffixes, reason in (
        (" ".join(RECORDING_SUFFIXES), "This is audio or video. Transcribe it first, by a run with it in the inbox."),
        (".bmp .gif .heic .jpeg .jpg .png .svg .tif .tiff .webp", "This is an image. If it shows text, run OCR on it."),
        (".7z .bz2 .gz .rar .tar .tgz .xz .zip", "This is an archive. Unpack it into the inbox."),
        (".doc .key .odp .pages .ppt", "This type of document is not read. Save it as DOCX, PPTX or PDF."),
        (".numbers .ods .xls .xlsx", "Spreadsheets are not read. Save the sheet as CSV."),
    )
    for suffix in suffixes.split()
}


def refusal_before_reading(suffix: str, size: int) -> Unreadable | None:
    """Return why a file is not worth opening, if its type or size already tells."""
    if suffix not in _BY_SUFFIX:
        known = ", ".join(entry.suffixes[0] for entry in FORMATS)
        return Unreadable(
            _NOT_READ.get(suffix, f"This type of file is not read. Save it as one of {known}."), "skipped"
        )
    if size > limits.LARGEST_FILE:
        return Unreadable(f"The file is over the limit of {limits.LARGEST_FILE // limits.MEGABYTE} MB. Split it.")
    return None


def read_file(data: bytes, suffix: str, sidecar: bytes | None = None, entry: str = "") -> list[Source]:
    """Return the sources in a file, each with at least one chunk. Raises `Unreadable` for any fault of the file.

    `suffix` is in lower case with its dot, or empty. `sidecar` is the yt-dlp `.info.json` beside the file, and
    `entry` what `config/sources.yaml` settles about it, as JSON.
    """
    return finish(read_by_stages(data, suffix, sidecar, entry))


def read_by_stages(data: bytes, suffix: str, sidecar: bytes | None, entry: str) -> Staged[list[Source]]:
    """Do the work of `read_file`, with a pause after each stage."""
    if refusal := refusal_before_reading(suffix, len(data)):
        raise refusal
    if not data:
        raise _blank()
    form = _BY_SUFFIX[suffix]
    if form is _TEXT or data.startswith(b"{\\rtf"):
        form = next((other for other in FORMATS if other.signature and re.match(other.signature, data[:200])), form)
    settled = json.loads(entry or "{}")
    if not form.binary and len(data) <= limits.LARGEST_IN_PROCESS:
        return (yield from _read(form, data, sidecar, settled))
    seconds = limits.BASE_SECONDS + limits.SECONDS_PER_MEGABYTE * len(data) / limits.MEGABYTE
    return limits.run_isolated(_read_in_child, form, data, sidecar, settled, seconds=seconds)


def _read_in_child(form: Format, data: bytes, sidecar: bytes | None, entry: dict[str, Any]) -> list[Source]:
    return finish(_read(form, data, sidecar, entry))


def _read(form: Format, data: bytes, sidecar: bytes | None, entry: dict[str, Any]) -> Staged[list[Source]]:
    """Parse a file, and hold the result against its whole text for layer marks and for lost words."""
    from mega_brain_dagster.sources.metadata import front_matter_of, with_date_line, with_sidecar
    from mega_brain_dagster.sources.trust import with_trusted_description

    side_texts = [surface_text(sidecar)] if sidecar else []
    notes = Notes(
        Declared(host=entry.get("host") or None, speaker=entry.get("speaker") or None, labels=entry.get("labels", {}))
    )
    try:
        text = "" if form.binary else _text(data)
        yield
        notes.leave_out(FRONT_MATTER, front_matter := front_matter_of(text))
        sources = _parse(form, text or data, notes)
    except Unreadable as refusal:
        refusal.layer = "L3" if any(map(looks_private, [surface_text(data), *side_texts])) else None
        raise
    yield
    whole = surface_text(data, text or None)
    if sidecar is not None:
        sources = [with_sidecar(source, sidecar) for source in sources]
    sources = with_marks(sources, whole, *side_texts, given_title=entry.get("title"))
    if len(sources) == 1:
        sources = [with_date_line(sources[0], whole[len(front_matter) :])]
    if _looks_garbled(text):
        sources = [replace(source, warnings=(*source.warnings, _GARBLED_WARNING)) for source in sources]
    yield
    sources = with_word_account(sources, whole, text, is_json=form.name == "json")
    yield
    return [with_trusted_description(source, entry) for source in sources]


def _parse(form: Format, content: str | bytes, notes: Notes) -> list[Source]:
    read = _reader(form.name)
    try:
        sources = read(content, notes)
    except (Unreadable, MemoryError):
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        raise Unreadable(f"The reader crashed on this file ({cause}). Export it again, or save it as text.") from error
    if not (sources := [source for source in sources if source.chunks]):
        raise _blank()
    return sources


def _reader(name: str) -> Callable[[Any, Notes], list[Source]]:
    """Return the function that reads a format. Parsers are imported here, since listing the inbox needs none."""
    if name == "pdf":
        from mega_brain_dagster.sources.formats import pdf

        return pdf.read
    from mega_brain_dagster.sources.formats import captions, data_files, html, markdown, office, text

    readers: dict[str, Callable[[Any, Notes], list[Source]]] = {
        "text": text.read,
        "markdown": markdown.read,
        "subtitles": captions.read_subtitles,
        TRANSCRIBED: captions.read_transcribed,
        "json": data_files.read_json,
        "timed_text": captions.read_xml,
        "table": data_files.read_table,
        "html": html.read,
        "docx": office.read_docx,
        "pptx": office.read_pptx,
        "odt": office.read_odt,
        "epub": office.read_epub,
        "rtf": office.read_rtf,
    }
    return readers[name]


def _text(data: bytes) -> str:
    """Decode a file, and refuse it if it is binary, blank, too long or our own output."""
    try:
        text = decode(data)
    except UnicodeError:
        raise Unreadable(_NOT_TEXT, "skipped") from None
    sample = text[:_SAMPLE]
    if not text or len(_CONTROL.findall(sample)) > max(1, len(sample) / 50):
        raise Unreadable(_NOT_TEXT, "skipped") if data.strip(codecs.BOM_UTF8 + codecs.BOM_UTF16) else _blank()
    if GENERATED_MARK in text[:4096]:
        message = "Mega Brain wrote this file, and its own output is never evidence. Take it out of the inbox."
        raise Unreadable(message, "skipped")
    if text.isspace():
        raise _blank()
    if text.count("\n") > limits.MOST_LINES:
        raise Unreadable(f"The file is over the limit of {limits.MOST_LINES:,} lines. Split it.")
    return text


def _looks_garbled(text: str) -> bool:
    """Tell whether a good share of the letters beyond ASCII stand where neither English nor Portuguese puts them."""
    places = (
        [] if text.isascii() else [found.start() for found in islice(_BEYOND_ASCII.finditer(text), _SAMPLED_LETTERS)]
    )
    garbled = sum(bool(_GARBLED.search(text, max(0, at - 1), at + 4)) for at in places)
    return garbled > len(places) / 5


def _blank() -> Unreadable:
    return Unreadable("The file is blank: it holds no prose or speech. Add text to it, or remove it.", "skipped")
