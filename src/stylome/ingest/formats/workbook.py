"""The sheets of an xlsx, xls or ods workbook, as rows of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.decoding import whole
from stylome.ingest.files import open_archive
from stylome.ingest.formats.refusals import locked

_FILLED_CELL = re.compile(rb"""c r=["']([A-Z]{1,3})(\d{1,9})["'][^>/]{0,200}>""")
_ODS_TAG = re.compile(rb"<(?:\w+:)?(?:covered-)?table-(row|cell)([\s/>][^<>]*)")
_REPEATED = re.compile(rb"""-repeated\s*=\s*["'](\d{1,18})""")


def sheets(file: IO[bytes]) -> Iterator[tuple[str, list[list[str]]]]:
    return _packaged_sheets(file) if zipfile.is_zipfile(file) else _xls_sheets(file)


def _xls_sheets(file: IO[bytes]) -> Iterator[tuple[str, list[list[str]]]]:
    """Not by fastexcel, which follows a damaged file's sectors in a circle until memory runs out."""
    import xlrd
    from olefile import OleFileIO

    container = OleFileIO(io.BytesIO(whole(file)))
    records = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    try:
        book = xlrd.open_workbook(file_contents=records, logfile=io.StringIO(), ragged_rows=True)
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise locked() from error
        raise

    def shown(cell: xlrd.sheet.Cell) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return _without_midnight(
                f"{xlrd.xldate_as_datetime(cell.value, book.datemode):%Y-%m-%d %H:%M:%S}"
            )
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "true" if cell.value else "false"
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            return str(cell.value).removesuffix(".0")
        return cell.value if cell.ctype == xlrd.XL_CELL_TEXT else ""

    for sheet in book.sheets():
        yield sheet.name, [list(map(shown, row)) for row in sheet.get_rows()]


def _packaged_sheets(file: IO[bytes]) -> Iterator[tuple[str, list[list[str]]]]:
    import fastexcel

    _check_package(file)
    book = fastexcel.read_excel(whole(file))
    for name in book.sheet_names:
        table = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
        yield name, [[_without_midnight(cell or "") for cell in row] for row in table.iter_rows()]


def _check_package(file: IO[bytes]) -> None:
    """The library lays out every cell up to the furthest, and ends the process if memory runs out."""
    with open_archive(file) as archive:
        limits.check_size(
            sum(member.file_size for member in archive.filelist), limits.WORKBOOK, "its content"
        )
        extents = [_xlsx_extent(archive.read(name)) for name in archive.namelist() if "worksheets/" in name]
        if "content.xml" in archive.NameToInfo:
            extents += map(_ods_extent, re.split(rb"<(?:\w+:)?table[\s>]", archive.read("content.xml")))
    if max(extents, default=0) > limits.CELLS:
        raise StylomeError(
            f"a sheet spans more than the limit of {limits.CELLS:,} cells. "
            "Clear stray cells, or save it as CSV."
        )


def _xlsx_extent(sheet: bytes) -> int:
    columns, last_row = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        last_row = max(last_row, int(cell[2]))
    numbers = (sum((letter - 64) * 26**at for at, letter in enumerate(column[::-1])) for column in columns)
    return last_row * max(numbers, default=0)


def _ods_extent(sheet: bytes) -> int:
    """A row or cell may stand for many. Empty ones pad every sheet, and count only before a value."""
    row = column = last_row = last_column = 0
    for tag in _ODS_TAG.finditer(sheet):
        count = int(repeated[1]) if (repeated := _REPEATED.search(tag[2])) else 1
        row, column = (row + count, 0) if tag[1] == b"row" else (row, column + count)
        if b"value-type" in tag[2]:
            last_row, last_column = row, max(last_column, column)
    return last_row * last_column


def _without_midnight(cell: str) -> str:
    """A spreadsheet keeps a plain date as that day's midnight."""
    return cell.removesuffix(" 00:00:00") if len(cell) == 19 and cell[4] == "-" else cell
