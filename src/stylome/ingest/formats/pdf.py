"""PDF, through its text layer."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from typing import IO

import pypdfium2 as pdfium

from stylome.errors import StylomeError
from stylome.ingest.dates import iso_date
from stylome.ingest.decoding import whole
from stylome.ingest.document import Document
from stylome.ingest.formats.office import meant
from stylome.ingest.formats.typeset import CUT, Line, flowing_text, without_running_heads
from stylome.ingest.options import Options

ONE_THREAD = threading.Lock()  # PDFium is not thread-safe.
# PDFium drops the line break after a hyphen, and marks the place with one of these.
_LINE = re.compile(r"[^\s\ufffe\x02](?:[^\r\n\ufffe\x02]*[^\s\ufffe\x02])?[\ufffe\x02]?")
_PRINTED = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\ufffe": CUT, "\x02": CUT}
)


def read_pdf(file: IO[bytes], options: Options) -> Iterator[Document]:
    with ONE_THREAD, closing(_opened(whole(file))) as pdf:
        pages = [_lines(page) for page in pdf]
        stated = pdf.get_metadata_dict()
    if not any(pages):
        raise StylomeError("it has no text, only pictures of pages, as a scan has. Run OCR on it first.")
    body, heads = without_running_heads(pages)
    document = Document(flowing_text(body), saved_by=meant(stated.get("Author")))
    document.columns["title"] = meant(stated.get("Title"))
    document.columns["date"] = iso_date(stated.get("CreationDate", "").removeprefix("D:")[:8])
    document.note_removal("running heads", " ".join(heads))
    if (blank := pages.count([])) > len(pages) / 4:
        document.doubt = f"{blank} of its {len(pages)} pages have no text. If they are scans, run OCR on it."
    yield document


def _opened(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if "password" in str(error):
            raise StylomeError("it is protected by a password. Save a copy without one.") from error
        raise


def _lines(page: pdfium.PdfPage) -> list[Line]:
    with closing(page), closing(page.get_textpage()) as layer:
        last = layer.count_chars() - 1
        lines = []
        for match in _LINE.finditer(layer.get_text_range()):
            left, bottom, _, top = layer.get_charbox(min(match.start(), last), loose=True)
            right = layer.get_charbox(min(match.end() - 1, last), loose=True)[2]
            lines.append(Line(match[0].translate(_PRINTED), left, right, bottom, top - bottom))
        return lines
