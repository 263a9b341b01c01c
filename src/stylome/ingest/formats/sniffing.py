"""A file's format, by its suffix or else by how it starts. It may be one that is not read."""

import re
from typing import IO

from stylome.errors import StylomeError
from stylome.ingest.columns import names_a_column
from stylome.ingest.decoding import guessed, markup_encoding
from stylome.ingest.files import Entry, open_archive
from stylome.ingest.formats import FORMATS, TABLES, WORKBOOKS, split_name
from stylome.ingest.formats.refusals import REFUSED, locked
from stylome.ingest.options import Options

_START = 1 << 16
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SIGNATURES = {
    b"%PDF-": "pdf",
    b"PAR1": "parquet",
    b"{\\rtf": "rtf",
    b"!BDN": "pst",
    b"SQLite format 3": "sqlite",
    b"7z\xbc\xaf": "7z",
    b"Rar!\x1a": "rar",
    b"\xfd7zXZ": "xz",
    b"\x89PNG": "png",
    b"\xff\xd8\xff": "jpg",
    b"-----BEGIN PGP MESSAGE": "pgp",
    b"age-encryption.org/": "age",
    b"Salted__": "enc",
    b"#!/": "sh",
}
_PACKAGES = {"word/": "docx", "xl/": "xlsx", "ppt/": "pptx", "META-INF/container.xml": "epub"}
_OPEN_DOCUMENTS = {b"spreadsheet": "ods", b"presentation": "odp"}
_STREAMS = {
    "__properties_version1.0": "msg",
    "WordDocument": "doc",
    "Workbook": "xls",
    "Book": "xls",
    "PowerPoint Document": "ppt",
}
# People and programs give these suffixes to one another's files.
_OFFICE = WORKBOOKS | {"doc", "docx", "odt", "msg"}
_STARTS = {
    "html": r"(?i:<!doctype html|<html)",
    "xml": r"<\?xml|<TEI|<smses",
    "js": r"window\.YTD\.",
    "jsonl": r'\{\s*"[^\n]*\}\s*\n\s*\{',
    "json": r'\[\s*\{\s*"|\{\s*"[^"\n]*"\s*:',
    "mbox": r"From (?:\S+[^\n]*\d:\d\d[^\n]*|\S*\r?)\n[\w-]+:",
    "mhtml": r"From: [<\"]?Saved by ",
    "eml": r"(?=[\w-]+:)(?:[^\r\n]+\r?\n)*?From:[^\n]*@",
}


def format_of(file: IO[bytes], entry: Entry, options: Options) -> str:
    suffix = split_name(entry.name)[1]
    if options.input_format and suffix not in FORMATS:
        return options.input_format
    start = file.read(_START)
    try:
        if start.startswith((_ZIP, _COMPOUND)) and (suffix in _OFFICE or suffix not in FORMATS | REFUSED):
            return _packaged(file, suffix) if start.startswith(_ZIP) else _compound(file)
        return _unpackaged(start, suffix, entry, options)
    finally:
        file.seek(0)


def start_of(file: IO[bytes], options: Options) -> str:
    start = file.read(_START)
    file.seek(0)
    return _text(start, options)


def _packaged(file: IO[bytes], suffix: str) -> str:
    with open_archive(file) as archive:
        names = archive.namelist()
        if "content.xml" in names:
            if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read(
                "META-INF/manifest.xml"
            ):
                raise locked()
            kind = archive.read("mimetype").strip().rpartition(b".")[2] if "mimetype" in names else b""
            return _OPEN_DOCUMENTS.get(kind, "ods" if suffix == "ods" else "odt")
    if "encrypted-package" in names:
        raise locked()
    found = (format for name in names for part, format in _PACKAGES.items() if name.startswith(part))
    return next(found, suffix if suffix in _OFFICE else "zip")


def _compound(file: IO[bytes]) -> str:
    """The container of Microsoft's older formats, and of the newer ones once they have a password."""
    from olefile import OleFileIO

    container = OleFileIO(file)
    if container.exists("EncryptedPackage"):
        raise locked()
    for stream, format in _STREAMS.items():
        if container.exists(stream):
            return format
    raise StylomeError("it is an old Microsoft Office file of an unknown kind. Save it as docx or xlsx.")


def _unpackaged(start: bytes, suffix: str, entry: Entry, options: Options) -> str:
    signed = next((format for signature, format in _SIGNATURES.items() if start.startswith(signature)), None)
    if suffix == "txt":  # Spreadsheets save tab-separated tables as .txt.
        if signed in ("pgp", "age"):
            return signed
        return _table_or_text(_text(start, options), options) if entry.is_source else suffix
    if suffix == "xls":  # Web sites export text under this suffix.
        if (format := _by_start(start, options)) not in TABLES:
            raise StylomeError(f"it is {format} under the suffix .xls. Open it and save it as xlsx or CSV.")
        return format
    if suffix in FORMATS or (suffix in REFUSED and not (suffix == "doc" and signed)):
        return suffix
    return signed or _by_start(start, options)


def _by_start(start: bytes, options: Options) -> str:
    text = _text(start, options)
    for format, pattern in _STARTS.items():
        if re.match(pattern, text):
            return format
    return _table_or_text(text, options)


def _text(start: bytes, options: Options) -> str:
    declared = markup_encoding(start) if start.startswith(b"<") and not options.encoding else None
    return start.decode(options.encoding or declared or guessed(start)[0], "ignore").lstrip("\ufeff \r\n")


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
