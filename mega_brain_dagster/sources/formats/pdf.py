"""PDF with a text layer, through PDFium."""

import re

import pypdfium2

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.errors import Unreadable
from mega_brain_dagster.sources.formats.pdf_columns import in_reading_order
from mega_brain_dagster.sources.limits import MOST_PAGES
from mega_brain_dagster.sources.lines import unwrap
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pages import join_pages
from mega_brain_dagster.sources.pieces import clean
from mega_brain_dagster.sources.turns import find_turns

# PDFium joins a line that ends in a hyphen to the next, and leaves this mark in place of the hyphen.
_BROKEN_WORD = re.compile(r"(?<!\w)(\w*+)[\ufffe\x02](\w*+)")
_COMPOUND = re.compile(r"(?<!\w)(\w++)-(?=(\w++))")
_WORD = re.compile(r"\w+")
# Parts of compounds that are hardly ever a syllable of one word.
_COMPOUND_PARTS = re.compile(
    r"(?:self|well|cross|half|full|high|long|short|best|world|follow|decision|vice|pós|pré|recém|bem|além|\d+)"
    r"-(?!(?:ish|less|ness|ing|ers?|est|ly|ed|en(?:ed|ing)?|ways?|light\w*|[dmv]i[oa]s?)$).*"
    r"|.*-(?:based|driven|facing|focused|friendly|oriented|related|owned|level|feira|chave|lhes?)"
)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)


def read(data: bytes) -> list[Source]:
    texts = _page_texts(data)
    empty = [number for number, text in enumerate(texts, 1) if not text.strip()]
    if len(empty) == len(texts):
        raise Unreadable(
            "The PDF has no text layer, so it is probably a scan. Run OCR on it, with OCRmyPDF for example."
        )
    pages = [
        [(clean(line), None, number) for line in text.splitlines()] for number, text in enumerate(_mend_words(texts), 1)
    ]
    notes = Notes()
    chunks = make_chunks(find_turns(unwrap(join_pages(pages, notes)), notes))
    warning = f"No text was found on {count_of(len(empty), 'page')} of {len(texts)}. If they are scans, run OCR."
    return [notes.onto(Source(chunks, "pdf", warnings=(warning,) if empty else ()))]


def _page_texts(data: bytes) -> list[str]:
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MOST_PAGES:
                raise Unreadable(f"The PDF is over the limit of {MOST_PAGES:,} pages. Split it.")
            texts = []
            for page in document:
                texts.append(in_reading_order(page.get_textpage()).translate(_LIGATURES))
                page.close()
            return texts
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("The PDF is encrypted. Save a copy without the password.") from None
        raise Unreadable("The PDF is broken, or is no PDF. Export or download it again.") from None


def _mend_words(texts: list[str]) -> list[str]:
    """A hyphen at a line's end goes, unless it is a compound's. The document's own spelling decides first."""
    whole = _BROKEN_WORD.sub(" ", "\n".join(texts).lower())
    compounds, words = set(_COMPOUND.findall(whole)), set(_WORD.findall(whole))

    def mend(match: re.Match[str]) -> str:
        left, right = match.groups()
        stays = not right[:1].islower() or (left.lower(), right) in compounds
        if not stays and left.lower() + right not in words:
            before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
            stays = "-" in (before, after) or bool(_COMPOUND_PARTS.fullmatch(f"{left.lower()}-{right}"))
        return f"{left}-{right}" if stays else left + right

    return [_BROKEN_WORD.sub(mend, text) for text in texts]
