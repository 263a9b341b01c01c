"""The sheets of an xlsx workbook, as rows of text."""

import re
from collections.abc import Iterator
from typing import IO

from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.decoding import whole
from stylome.ingest.files import open_archive

_FILLED_CELL = re.compile(rb"""c r=["']([A-Z]{1,3})(\d{1,9})["'][^>/]{0,200}>""")


def sheets(file: IO[bytes]) -> Iterator[tuple[str, list[list[str]]]]:
    import fastexcel

    with open_archive(file) as archive:
        limits.check_size(
            sum(member.file_size for member in archive.filelist), limits.WORKBOOK, "its content"
        )
        for name in archive.namelist():
            if "worksheets/" in name:
                _check_extent(archive.read(name))
    book = fastexcel.read_excel(whole(file))
    for name in book.sheet_names:
        table = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
        yield name, [[_without_midnight(cell or "") for cell in row] for row in table.iter_rows()]


def _check_extent(sheet: bytes) -> None:
    """The library lays out every cell up to the furthest, and ends the process if memory runs out."""
    columns, last_row = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        last_row = max(last_row, int(cell[2]))
    numbers = (sum((letter - 64) * 26**at for at, letter in enumerate(column[::-1])) for column in columns)
    if last_row * max(numbers, default=0) > limits.CELLS:
        raise StylomeError(
            f"a sheet spans more than the limit of {limits.CELLS:,} cells. "
            "Clear stray cells, or save it as CSV."
        )


def _without_midnight(cell: str) -> str:
    """A spreadsheet keeps a plain date as that day's midnight."""
    return cell.removesuffix(" 00:00:00") if len(cell) == 19 and cell[4] == "-" else cell
