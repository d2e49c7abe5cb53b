"""PDF with a text layer, through PDFium."""

import re

import pypdfium2

from mega_brain_dagster.foundation.records import Source
from mega_brain_dagster.foundation.text import count_of
from mega_brain_dagster.sources.chunking import make_chunks
from mega_brain_dagster.sources.errors import Unreadable
from mega_brain_dagster.sources.limits import MOST_PAGES
from mega_brain_dagster.sources.lines import unwrap
from mega_brain_dagster.sources.pages import join_pages
from mega_brain_dagster.sources.pieces import clean
from mega_brain_dagster.sources.turns import find_turns

# PDFium joins a line that ends in a hyphen to the next, and leaves this mark in place of the hyphen.
_BROKEN_WORD = re.compile(r"(?<!\w)(\w*+)[\ufffe\x02](\w*+)")
_COMPOUND = re.compile(r"(?<!\w)(\w++)-(?=(\w++))")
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
    chunks = make_chunks(find_turns(unwrap(join_pages(pages))))
    warning = f"No text was found on {count_of(len(empty), 'page')} of {len(texts)}. If they are scans, run OCR."
    return [Source(chunks, "pdf", warnings=(warning,) if empty else ())]


def _page_texts(data: bytes) -> list[str]:
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MOST_PAGES:
                raise Unreadable(f"The PDF is over the limit of {MOST_PAGES:,} pages. Split it.")
            texts = []
            for page in document:
                texts.append(page.get_textpage().get_text_range().translate(_LIGATURES))
                page.close()
            return texts
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("The PDF is encrypted. Save a copy without the password.") from None
        raise Unreadable("The PDF is broken, or is no PDF. Export or download it again.") from None


def _mend_words(texts: list[str]) -> list[str]:
    """A hyphen at a line's end stays before a capital or a figure, and where the document has that compound."""
    compounds = {pair for text in texts for pair in _COMPOUND.findall(text.lower())}

    def mend(match: re.Match[str]) -> str:
        left, right = match.groups()
        return f"{left}-{right}" if not right[:1].islower() or (left.lower(), right) in compounds else left + right

    return [_BROKEN_WORD.sub(mend, text) for text in texts]
