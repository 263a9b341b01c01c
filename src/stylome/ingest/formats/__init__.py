"""One reader a format. A reader takes a seekable binary file and the options, and yields documents.

It raises StylomeError with the cause and the remedy; its caller adds the name of the file.
"""

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

# Named, not imported: reading a text file must not wait for polars or lxml.
FORMATS = {
    "txt": "formats.plain:read_text",
    "md": "formats.markdown:read_markdown",
    "html": "formats.pages:read_html",
    "mhtml": "formats.pages:read_mhtml",
    "epub": "formats.epub:read_epub",
    "xml": "formats.tei:read_xml",
    "docx": "formats.word:read_docx",
    "odt": "formats.odt:read_odt",
    "rtf": "formats.rtf:read_rtf",
    "pdf": "formats.pdf:read_pdf",
    "eml": "formats.mail:read_message",
    "mbox": "formats.mail:read_mailbox",
    "msg": "formats.mail:read_outlook",
    "csv": "formats.tables:read_csv",
    "tsv": "formats.tables:read_tsv",
    "xlsx": "formats.tables:read_workbook",
    "xls": "formats.tables:read_workbook",
    "ods": "formats.tables:read_workbook",
    "json": "formats.tables:read_json",
    "jsonl": "formats.tables:read_json_lines",
    "parquet": "formats.tables:read_parquet",
    "conllu": "formats.plain:read_conllu",
}
WORKBOOKS = frozenset({"xlsx", "xls", "ods"})
TABLES = WORKBOOKS | {"csv", "tsv", "json", "jsonl", "parquet"}
_COMPRESSED = re.compile(r"\.(?:gz|zst|zstd)$", re.IGNORECASE)
_SYNONYMS = {
    "text": "txt",
    "markdown": "md",
    "htm": "html",
    "xhtml": "html",
    "mht": "mhtml",
    "tei": "xml",
    "fodt": "xml",
    "mbx": "mbox",
    "tab": "tsv",
    "ndjson": "jsonl",
    "xlsm": "xlsx",
    "pq": "parquet",
}


def split_name(name: str) -> tuple[str, str]:
    """A file's stem and its format, or else its suffix: "" for none, as in `Ann_Vol. 2`."""
    base = name.rpartition("/")[2]
    stem, _, suffix = _COMPRESSED.sub("", base).rpartition(".")
    if not stem:
        return suffix, ""
    if not (suffix.isalnum() and len(suffix) <= 8) or suffix.isdigit():
        return f"{stem}.{suffix}", ""
    return stem, _SYNONYMS.get(suffix.lower(), suffix.lower())


def reader(format: str) -> Callable[..., Any]:
    module, _, function = FORMATS[format].partition(":")
    return getattr(import_module(f"stylome.ingest.{module}"), function)
