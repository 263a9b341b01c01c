"""Tables with one document a row."""

import json
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain, islice
from typing import IO, Any

from stylome.errors import StylomeError
from stylome.ingest.chats.markup import clean_post, platform_of
from stylome.ingest.columns import no_column
from stylome.ingest.dates import date_doubt, date_order, iso_date
from stylome.ingest.document import FORMATTING, Document
from stylome.ingest.formats import records
from stylome.ingest.formats.records import Cells, Record
from stylome.ingest.formats.workbook import sheets
from stylome.ingest.options import Options

_SAMPLE_ROWS = 2_000


def read_csv(file: IO[bytes], options: Options) -> Iterator[Document]:
    return _documents(records.under_header(records.csv_rows(file, options), options), options)


def read_tsv(file: IO[bytes], options: Options) -> Iterator[Document]:
    return _documents(records.under_header(records.csv_rows(file, options, "\t,;"), options), options)


def read_json(file: IO[bytes], options: Options) -> Iterator[Document]:
    return _documents(records.json_records(file, options), options)


def read_json_lines(file: IO[bytes], options: Options) -> Iterator[Document]:
    return _documents(records.json_lines(file, options), options)


def read_parquet(file: IO[bytes], options: Options) -> Iterator[Document]:
    return _documents(records.parquet_records(file, options), options)


def read_workbook(file: IO[bytes], options: Options) -> Iterator[Document]:
    tables, faults = {}, []
    for name, rows in sheets(file):
        try:
            tables[name] = list(_documents(records.under_header(rows, options), options))
        except StylomeError as error:
            faults.append((name, error))
        else:
            if not tables[name]:
                del tables[name]
                faults += [(name, StylomeError("it has no rows under a header."))] if rows else []
    if faults and not tables:
        raise faults[0][1]
    for name, documents in tables.items():
        if faults:
            documents[0].doubt = " ".join(f"The sheet {name!r} was left out: {why}" for name, why in faults)
            faults.clear()
        for document in documents:
            if len(tables) > 1:
                document.columns.setdefault("sheet", name)
                document.id = document.id or f"{name}:{document.place}"
            yield document


def _documents(rows: Iterable[Record], options: Options) -> Iterator[Document]:
    rows = iter(rows)
    head = list(islice(rows, _SAMPLE_ROWS))
    sample = [cells for _, cells in head if isinstance(cells, Cells)]
    platform = platform_of(sample[0].headers, (str(row.get("text")) for row in sample)) if sample else None
    for number, cells, doubt in tidied(chain(head, rows), options, needed="text"):
        if isinstance(cells, str):
            yield Document("", place=number, fault=cells)
        else:
            text, author, id = (cells.pop(name, None) for name in ("text", "author", "id"))
            document = Document(text or "", author, id or "", cells, place=number, doubt=doubt)
            clean_post(document, platform)
            yield document


def tidied(
    rows: Iterable[Record], options: Options, needed: str | None = None
) -> Iterator[tuple[int, dict[str, Any] | str, str | None]]:
    """Rows of plain values and ISO dates, each with any doubt about it."""
    rows = iter(rows)
    head = list(islice(rows, _SAMPLE_ROWS))
    sample = [cells for _, cells in head if isinstance(cells, dict)]
    if needed and sample and not any(needed in cells for cells in sample):
        raise no_column(f"that is clearly the {needed}", needed, list(sample[0]))
    order = options.date_order or date_order(cells.get("date") for cells in sample)
    has_doubted = False
    for number, cells in chain(head, rows):
        doubt = None
        if isinstance(cells, dict):
            written = cells.get("date")
            cells = {name: _plain(name, value) for name, value in cells.items()}
            if cells.get("date") is not None:
                cells["date"] = iso_date(written, order)
                if cells["date"] is None:
                    cells["date_as_written"] = str(written)
                    doubt = None if has_doubted else date_doubt(written)
                    has_doubted = True
        yield number, cells, doubt


def _plain(name: str, value: Any) -> Any:
    """A value that JSON, CSV and Parquet can all hold."""
    if isinstance(value, str):
        if not value.isascii():
            value = value.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair.
        if name == "text":
            return value
        value = value.strip() or None
        return int(value) if name in FORMATTING and value and value.isdecimal() and len(value) < 10 else value
    if value is None or value != value or value in (float("inf"), float("-inf")):
        return None
    if isinstance(value, list):
        is_paragraphs = name == "text" and all(isinstance(item, str) for item in value)
        return _plain(name, "\n\n".join(value) if is_paragraphs else json.dumps(value, default=str))
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if name in ("text", "author", "id", "title", "language", "file"):
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return (
        value if isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63) else str(value)
    )
