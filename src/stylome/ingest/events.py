"""Rows of actor, event and optional weight, from a file, standard input or Python, in bounded memory."""

import codecs
import csv
import gzip
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl
import xxhash

from stylome import progress
from stylome.corpus import author_name
from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.decoding import encoding_of
from stylome.ingest.files import STANDARD_INPUT, blaming, displayable

# A path, "-", a data frame, or rows.
EventSource = Any

_HEADERS = {
    "actor": "actor author user username userid user_id account who caller session id name source host",
    "event": "event action item token what type command callee url page text value target",
    "weight": "weight count",
}
_CHUNK_BYTES, _CHUNK_ROWS = limits.MB, 100_000
# Totals gather to this many before they are handed on, as each actor of a batch has a cost of its own.
_BATCH_TOTALS, _BATCH_CHUNKS = 500_000, 50
_HEAVIEST = 1e15
UNNAMED = "events"


@dataclass(frozen=True)
class Events:
    """One actor's part of a batch: each distinct event with its key and total weight, from `rows` rows."""

    actor: str
    rows: int
    keys: np.ndarray
    weights: np.ndarray
    spellings: pl.Series


def read_events(
    source: EventSource,
    questioned: bool = False,
    encoding: str | None = None,
    author_column: str | None = None,
    text_column: str | None = None,
) -> Iterator[Events]:
    """An actor recurs in each batch that has rows of theirs. Questioned events need no actor."""
    is_path = isinstance(source, str | os.PathLike)
    name = displayable(os.fspath(source)) if is_path else "the events"
    given = {"actor": author_column, "event": text_column}
    with blaming("standard input" if name == STANDARD_INPUT else name), ExitStack() as stack:
        advance = stack.enter_context(progress.stage("Reading events"))
        read, gathered = 0, list[pl.DataFrame]()
        for table in _file_tables(source, encoding, given, stack) if is_path else _tables(source):
            gathered.append(_totals(_checked(_by_role(table, given), read, questioned).with_columns(rows=1)))
            if sum(map(len, gathered)) >= _BATCH_TOTALS or len(gathered) >= _BATCH_CHUNKS:
                yield from _by_actor(_totals(pl.concat(gathered)))
                gathered.clear()
            read += len(table)
            advance(len(table))
        if not read:
            raise StylomeError("there are no rows. Give one a line: actor, event and, if you like, weight.")
        if gathered:
            yield from _by_actor(_totals(pl.concat(gathered)))


def _tables(rows: Any) -> Iterator[pl.DataFrame]:
    if hasattr(rows, "columns"):
        yield from pl.DataFrame(rows).iter_slices(_CHUNK_ROWS)
        return
    rows = iter(rows)
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        if any(isinstance(row, str | bytes) or len(row) not in (2, 3) for row in chunk):
            raise StylomeError("each row must be (actor, event) or (actor, event, weight).")
        cells = ([row[at] if at < len(row) else None for row in chunk] for at in range(3))
        spelled = ([None if cell is None else str(cell) for cell in column] for column in cells)
        yield pl.DataFrame(dict(zip(_HEADERS, spelled, strict=True)), dict.fromkeys(_HEADERS, pl.String))


def _file_tables(
    path: Any, encoding: str | None, given: dict[str, str | None], stack: ExitStack
) -> Iterator[pl.DataFrame]:
    if Path(path).suffix.lower() == ".parquet":
        Path(path).stat()
        yield from pl.scan_parquet(path, glob=False).collect_batches(chunk_size=_CHUNK_ROWS)
        return
    opener: Any = gzip.open if Path(path).suffix.lower() == ".gz" else open
    file = sys.stdin.buffer if str(path) == STANDARD_INPUT else stack.enter_context(opener(path, "rb"))
    chunks = _chunks(file, encoding)
    if not (first := next(chunks, "").lstrip("\ufeff \r\n")):
        return
    if first.startswith("{"):
        for chunk in chain([first], chunks):
            yield pl.read_ndjson(chunk.encode(), infer_schema_length=None)
        return
    line, _, rest = first.partition("\n")
    separator = max(",\t;|", key=lambda mark: len(next(csv.reader([line], delimiter=mark))))
    cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
    roles = _roles(cells, given)
    has_header = "event" in roles and ("actor" in roles or cells[roles["event"]].lower() == "event")
    if not has_header and (len(cells) > 3 or any(given.values())):
        raise _no_columns(cells)
    names = cells if has_header else ["event"] if len(cells) == 1 else list(_HEADERS)
    header = io.StringIO()
    csv.writer(header, delimiter=separator, lineterminator="\n").writerow(names)
    for chunk in chain([rest if has_header else first], chunks):
        try:
            yield pl.read_csv((header.getvalue() + chunk).encode(), separator=separator, infer_schema=False)
        except pl.exceptions.ComputeError as error:
            raise StylomeError(
                f"a row has more than {len(names)} cells, or a quotation mark out of place. "
                "Put such a cell in quotation marks, and double those inside it."
            ) from error


def _chunks(file: IO[bytes], encoding: str | None) -> Iterator[str]:
    """Runs of whole rows."""
    data, rest = file.read(_CHUNK_BYTES), ""
    decoder = codecs.getincrementaldecoder(encoding_of(data or b" ", encoding))()
    while data:
        text = rest + decoder.decode(data)
        if "\n" not in text:
            text = text.replace("\r", "\n")
        cut = text.rfind("\n") + 1
        # Step back out of a quoted cell. JSON Lines has no such cells, and escapes its quotation marks.
        quotes = 0 if text.startswith("{") else text.count('"', 0, cut)
        while quotes % 2:
            cut, before = text.rfind("\n", 0, cut - 1) + 1, cut
            quotes -= text.count('"', cut, before)
        rest, data = text[cut:], file.read(_CHUNK_BYTES)
        limits.check_size(len(rest), limits.RECORD, "one of its rows")
        if not data:
            yield text + decoder.decode(b"", final=True)
        elif cut:
            yield text[:cut]


def _roles(headers: list[str], given: dict[str, str | None]) -> dict[str, int]:
    plain, roles = [header.strip().lower() for header in headers], dict[str, int]()
    for role, names in _HEADERS.items():
        wanted = [name.strip().lower()] if (name := given.get(role)) else names.split()
        if found := [
            plain.index(one) for one in wanted if one in plain and plain.index(one) not in roles.values()
        ]:
            roles[role] = found[0]
        elif name:
            raise _no_columns(headers)
    return roles


def _no_columns(headers: Iterable[str]) -> StylomeError:
    shown = ", ".join(header[:30] for header in islice(headers, 20))
    return StylomeError(
        f"it is not clear which of {shown} hold the actor and the event. Head them actor, event and "
        "weight, or name them with --author-column and --text-column."
    )


def _by_role(table: pl.DataFrame, given: dict[str, str | None]) -> pl.DataFrame:
    roles = _roles(table.columns, given)
    if "event" not in roles:
        raise _no_columns(table.columns)
    cells = {role: pl.nth(at).cast(pl.String).str.strip_chars() for role, at in roles.items()}
    return table.select(**dict.fromkeys(_HEADERS, pl.lit("")) | cells).fill_null("")


def _checked(table: pl.DataFrame, before: int, questioned: bool) -> pl.DataFrame:
    """With weights as numbers, and without blank rows or those that weigh nothing."""
    actor, event, written = pl.col("actor"), pl.col("event"), pl.col("weight")
    weight = pl.when(written == "").then(1.0).otherwise(written.cast(pl.Float64, strict=False))
    is_filled = (actor != "") | (event != "") | (written != "")
    faults = {
        "has no actor": (actor == "") & (not questioned),
        "has no event": event == "",
        f"has a weight that is not a number from 0 to {_HEAVIEST:.0e}": ~weight.is_between(
            0, _HEAVIEST
        ).fill_null(False),
    }
    firsts = table.select(**{fault: (test & is_filled).arg_true().min() for fault, test in faults.items()})
    for fault, row in firsts.row(0, named=True).items():
        if row is not None:
            raise StylomeError(f"row {before + row + 1:,} {fault}. Mend or remove it.")
    return table.filter(is_filled & (weight > 0)).with_columns(weight=weight)


def _totals(table: pl.DataFrame) -> pl.DataFrame:
    # In order, so that a sketch of the same rows is the same every time.
    return table.group_by("actor", "event", maintain_order=True).agg(pl.col("weight", "rows").sum())


def _by_actor(totals: pl.DataFrame) -> Iterator[Events]:
    totals = totals.sort("actor", maintain_order=True)
    distinct = totals["event"].unique()
    hashes = [xxhash.xxh32_intdigest(one.encode()) for one in distinct.str.normalize("NFC").to_list()]
    if not hashes:
        return
    keys = totals["event"].replace_strict(distinct, hashes, return_dtype=pl.UInt32).to_numpy()
    weights, rows, first = totals["weight"].to_numpy(), totals["rows"].to_numpy(), 0
    for size, actor in totals["actor"].rle().struct.unnest().iter_rows():
        own = slice(first, first := first + size)
        yield Events(
            author_name(actor) or UNNAMED, int(rows[own].sum()), keys[own], weights[own], totals["event"][own]
        )
