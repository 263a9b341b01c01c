"""A file's format, by its suffix or else by how it starts."""

import re
from typing import IO

from stylome.errors import StylomeError
from stylome.ingest.columns import names_a_column
from stylome.ingest.decoding import encoding_of
from stylome.ingest.files import Entry, open_archive
from stylome.ingest.formats import FORMATS, split_name
from stylome.ingest.options import Options

_SIGNATURES = {b"%PDF-": "pdf", b"PAR1": "parquet", b"{\\rtf": "rtf"}
_PACKAGES = {"word/": "docx", "xl/": "xlsx", "META-INF/container.xml": "epub", "content.xml": "odt"}
_STARTS = {
    "html": r"(?i:<!doctype html|<html)",
    "xml": r"<\?xml|<TEI",
    "jsonl": r'\{\s*"[^\n]*\}\s*\n\s*\{',
    "json": r'\[\s*\{\s*"|\{\s*"[^"\n]*"\s*:',
    "mbox": r"From \S+[^\n]*\d:\d\d[^\n]*\n[\w-]+:",
    "eml": r"(?=[\w-]+:)(?:[^\r\n]+\r?\n)*?From:[^\n]*@",
}


def format_of(file: IO[bytes], entry: Entry, options: Options) -> str:
    format = split_name(entry.name)[1]
    # Spreadsheets save tab-separated tables as .txt.
    if format in FORMATS and not (format == "txt" and entry.is_source):
        return format
    if options.input_format and format != "txt":
        return options.input_format
    start = file.read(1 << 16)
    try:
        if format == "txt":
            return _table_or_text(_text(start, options), options)
        return _packaged(file) if start.startswith(b"PK\x03\x04") else _by_start(start, options)
    finally:
        file.seek(0)


def _packaged(file: IO[bytes]) -> str:
    with open_archive(file) as archive:
        for name in archive.namelist():
            for part, format in _PACKAGES.items():
                if name.startswith(part):
                    return format
    raise StylomeError("it is a zip archive. Give it as a file whose name ends in .zip.")


def _by_start(start: bytes, options: Options) -> str:
    for signature, format in _SIGNATURES.items():
        if start.startswith(signature):
            return format
    text = _text(start, options)
    for format, pattern in _STARTS.items():
        if re.match(pattern, text):
            return format
    return _table_or_text(text, options)


def _text(start: bytes, options: Options) -> str:
    return start.decode(encoding_of(start, options.encoding), "ignore").lstrip("\ufeff \r\n")


def _table_or_text(text: str, options: Options) -> str:
    """A table starts with a line of short headers, some of which Stylome knows."""
    line, _, rest = text.partition("\n")
    cells = [cell.strip('" \r') for cell in re.split("[,;\t]", line)]
    if not rest or any(len(cell.split()) > 3 for cell in cells):
        return "txt"
    named = [cell for cell in cells if names_a_column(cell, options)]
    is_header = len(named) > 1 or (options.text_column or "text") in named
    if is_header and ", " not in line:
        return "tsv" if "\t" in line else "csv"
    return "txt"
