"""The format of standard input, or of a file whose name does not tell."""

import re
from typing import IO

from stylome.errors import StylomeError
from stylome.ingest.columns import names_a_column
from stylome.ingest.decoding import encoding_of
from stylome.ingest.files import open_archive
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


def format_of(file: IO[bytes], options: Options) -> str:
    start = file.read(1 << 16)
    try:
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
    text = start.decode(encoding_of(start, options.encoding), "ignore").lstrip("\ufeff \r\n")
    for format, pattern in _STARTS.items():
        if re.match(pattern, text):
            return format
    cells = re.split("[,;\t]", text.partition("\n")[0])
    named = sum(names_a_column(cell, options) for cell in cells)
    if named > 1 or (named and (options.text_column or "text" in map(str.strip, cells))):
        return "tsv" if "\t" in text.partition("\n")[0] else "csv"
    return "txt"
