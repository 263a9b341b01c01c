"""The rows of CSV, JSON and Parquet files, as dicts under the corpus's column names."""

import codecs
import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, islice, zip_longest
from typing import IO, Any

from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.columns import column_names, names_a_column
from stylome.ingest.decoding import decoded, lines_of, text_stream, whole
from stylome.ingest.options import Options
from stylome.results import inert_cell


class Cells(dict[str, Any]):
    """A row under the corpus's column names. It keeps the file's own, which tell whose export it is."""

    __slots__ = ("headers",)

    def __init__(self, cells: Iterable[tuple[str, Any]], headers: Sequence[str]) -> None:
        super().__init__(cells)
        self.headers = headers


Record = tuple[int, dict[str, Any] | str]
"""A row's number, and its cells or what is wrong with it."""

_HEADER_WITHIN = 30
_PARQUET_ROWS = 5_000


def csv_rows(file: IO[bytes], options: Options, delimiters: str = ",;\t|") -> Iterator[list[str]]:
    csv.field_size_limit(limits.RECORD)
    stream = text_stream(file, options.encoding, newline="")
    lines = lines_of(stream)
    head = list(islice(lines, _HEADER_WITHIN))
    if not head:
        return
    head[0] = head[0].removeprefix("\ufeff")
    delimiter = max(delimiters, key=partial(_fitness, head, options))
    # Tab-separated exports often quote nothing, and then a text may start with a quotation mark.
    is_bare = delimiter == "\t" and not _is_quoted(chain(head, lines), delimiter)
    stream.seek(0)
    lines = lines_of(stream)
    rows = csv.reader(
        chain([next(lines).removeprefix("\ufeff")], lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in rows:
            yield [cell[1:] if cell[:1] == "'" and inert_cell(cell[1:]) == cell else cell for cell in row]
            line = rows.line_num + 1
    except csv.Error as error:
        if "end of data" in str(error):
            raise StylomeError(
                f"it ends inside a quoted cell of the row at line {line}. It may be cut short: "
                "export it again, or close the quotation mark."
            ) from error
        raise StylomeError(
            f"the row at line {line} has a quotation mark out of place ({error}). "
            "Put the cell in quotation marks and double those inside it."
        ) from error


def _fitness(head: list[str], options: Options, delimiter: str) -> tuple[int, int, int]:
    """A delimiter is right if it uncovers a header, or failing that cuts the first line.

    With one column none does, and the one that leaves the texts whole is best.
    """
    rows = [[cell.strip('"\r\n ') for cell in line[:5000].split(delimiter)[:200]] for line in head]
    score = max(_header_score(row, options) for row in rows)
    return score, len(rows[0]), -sum(map(len, rows)) if score else 0


def _is_quoted(lines: Iterable[str], delimiter: str) -> bool:
    with suppress(csv.Error):
        for _ in csv.reader(lines, delimiter=delimiter, strict=True):
            pass
        return True
    return False


def _header_score(row: Sequence[str], options: Options) -> int:
    """How many columns a row names, if it has nothing as long as a text."""
    if any(len(cell) > 200 for cell in row):
        return 0
    return sum(names_a_column(cell, options) for cell in row)


def _header_place(head: list[tuple[int, list[str]]], options: Options) -> int:
    """The row that names the most columns, unless it stands amid data: a cell there may say "comment"."""
    scores, widest, previous = [], 0, 0
    for number, row in head:
        width, score = sum(bool(cell.strip()) for cell in row), _header_score(row, options)
        is_under_title = widest < width and widest <= max(2, width / 2)
        scores.append(score if is_under_title or number > previous + 1 or score == width else 0)
        widest, previous = max(widest, width), number
    return scores.index(max(scores))


def under_header(rows: Iterable[list[str]], options: Options) -> Iterator[Record]:
    """Find the header below any title, and name the cells of the rows after it."""
    filled = ((number, row) for number, row in enumerate(rows, 1) if any(map(str.strip, row)))
    head = list(islice(filled, _HEADER_WITHIN))
    if not head:
        return
    at = _header_place(head, options)
    header = head[at][1]
    names = column_names(header, options)
    unnamed = [name for name, cell in zip(names, header, strict=True) if not cell.strip()]
    for number, row in chain(head[at + 1 :], filled):
        if len(row) > len(names) and any(map(str.strip, row[len(names) :])):
            yield (
                number,
                f"it has {len(row)} cells under {len(names)} headers. Put its text in quotation marks.",
            )
        elif row != header:
            record = Cells(zip_longest(names, (cell or None for cell in row[: len(names)])), header)
            for name in unnamed:
                if record[name] is None:
                    del record[name]
            yield number, record


def json_records(file: IO[bytes], options: Options) -> Iterator[Record]:
    try:
        value = json.loads(decoded(whole(file), options.encoding).strip() or "[]", strict=False)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise StylomeError(f"line {error.lineno} is not JSON ({error.msg}). Mend it there.") from error
        file.seek(0)
        yield from _line_records(file, options)
        return
    if isinstance(value, dict) and "text" not in _names(tuple(value), options, strict=False):
        lists = [item for item in value.values() if isinstance(item, list) and item and type(item[0]) is dict]
        value = lists[0] if len(lists) == 1 else value
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield number, _named(item, options)


def json_lines(file: IO[bytes], options: Options) -> Iterator[Record]:
    is_array = file.read(64).lstrip(codecs.BOM_UTF8 + b" \r\n").startswith(b"[")
    file.seek(0)
    return json_records(file, options) if is_array else _line_records(file, options)


def _line_records(file: IO[bytes], options: Options) -> Iterator[Record]:
    decode = json.JSONDecoder(strict=False).decode
    for number, line in enumerate(lines_of(text_stream(file, options.encoding)), 1):
        if line := line.lstrip("\ufeff").strip():
            try:
                item = decode(line)
            except (ValueError, RecursionError) as error:
                yield number, f"it is not JSON ({getattr(error, 'msg', 'too large')}). Mend or remove it."
            else:
                yield number, _named(item, options)


def parquet_records(file: IO[bytes], options: Options) -> Iterator[Record]:
    import polars as pl

    # Given a path, polars reads one row group at a time.
    source = file.name if isinstance(getattr(file, "name", None), str) else whole(file)
    batches = pl.scan_parquet(source, glob=False).collect_batches(chunk_size=_PARQUET_ROWS)
    for number, row in enumerate((row for batch in batches for row in batch.iter_rows(named=True)), 1):
        yield number, _named(row, options)


def _named(item: Any, options: Options) -> dict[str, Any] | str:
    if isinstance(item, str):
        return {"text": item}
    if not isinstance(item, dict):
        return "it is neither a text nor an object with one. Mend or remove it."
    flat = dict(_flattened(item, "")) if dict in map(type, item.values()) else item
    keys = tuple(flat)
    return Cells(zip(_names(keys, options), flat.values(), strict=True), keys)


def _flattened(item: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@lru_cache(maxsize=256)
def _names(keys: tuple[str, ...], options: Options, strict: bool = True) -> list[str]:
    try:
        return column_names(keys, options)
    except StylomeError:
        if strict:
            raise
        return []
