"""A corpus saved as Parquet, JSON Lines, CSV or a stylo folder."""

import csv
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.ingest.document import FORMATTING
from stylome.ingest.formats import split_name
from stylome.results import inert_cell
from stylome.saving import replacing

_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|_]+')
_NAME_BYTES = 100
_NOBODY = "text"  # A prefix that is not read back as an author.


def save(corpus: Corpus | Iterable[Corpus], path: str | os.PathLike[str]) -> None:
    """Write a corpus, or its batches one at a time. A path with no suffix becomes a stylo folder."""
    write = writer_for(path)
    with replacing(path) as draft:
        write([corpus] if isinstance(corpus, Corpus) else corpus, draft)


def writer_for(path: str | os.PathLike[str]) -> Callable[[Iterable[Corpus], Path], None]:
    """How to write this path. Call it early to refuse a bad one before long work."""
    path = Path(path)
    writers = {".parquet": _parquet, ".jsonl": _json_lines, ".ndjson": _json_lines, ".csv": _csv, "": _stylo}
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix not in writers:
        raise StylomeError(f"Cannot write {path}. End it in .parquet, .jsonl or .csv, or name a new folder.")
    if not suffix and path.exists() and (path.is_file() or any(path.iterdir())):
        raise StylomeError(f"Cannot write {path}: something is there already. Name a new or empty folder.")
    return writers[suffix]


def rows(corpus: Corpus) -> Iterator[dict[str, Any]]:
    columns = {"id": corpus.ids, "author": corpus.authors, "text": corpus.texts, **corpus.columns}
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _json_lines(batches: Iterable[Corpus], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for batch in batches:
            file.writelines(json.dumps(row, ensure_ascii=False, default=str) + "\n" for row in rows(batch))


def _csv(batches: Iterable[Corpus], path: Path) -> None:
    """The last batch may bring a new column, so the rows wait in a file until the header is known."""
    header: dict[str, None] = dict.fromkeys(("id", "author", "text"))

    def noting_columns() -> Iterator[Corpus]:
        for batch in batches:
            header.update(dict.fromkeys(batch.columns))
            yield batch

    waiting = path.with_suffix(".waiting")
    _json_lines(noting_columns(), waiting)
    # Excel takes a file without a byte-order mark for the local code page.
    with waiting.open(encoding="utf-8") as lines, path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert_cell, header))
        writer.writerows([inert_cell(row.get(name)) for name in header] for row in map(json.loads, lines))


def _parquet(batches: Iterable[Corpus], path: Path) -> None:
    import polars as pl

    parts = []
    for number, batch in enumerate(batches):
        part = path.with_suffix(f".{number}")
        batch.table.write_parquet(part, compression="lz4", row_group_size=2_000)
        parts.append(pl.scan_parquet(part, glob=False))
    table = pl.concat(parts, how="diagonal_relaxed")
    blank = [name for name, kind in table.collect_schema().items() if kind == pl.Null]
    table = table.cast({name: pl.Int64 if name in FORMATTING else pl.String for name in blank})
    table.sink_parquet(path, row_group_size=10_000)


def _stylo(batches: Iterable[Corpus], folder: Path) -> None:
    """Author_Title.txt. Two authors never share a prefix, even where file names ignore case."""
    folder.mkdir()
    prefixes: dict[str | None, str] = {}
    taken: dict[str, int] = {}
    for batch in batches:
        for row in rows(batch):
            author = row["author"]
            if author not in prefixes:
                prefixes[author] = _unique(_file_name(author or _NOBODY), taken)
            title = _file_name(row.get("title") or split_name(row["id"])[0])
            name = _unique(f"{prefixes[author]}_{title}", taken)
            (folder / f"{name}.txt").write_text(row["text"] + "\n", encoding="utf-8", newline="\n")


def _file_name(name: str) -> str:
    return _UNSAFE.sub("-", str(name)).encode()[:_NAME_BYTES].decode(errors="ignore").strip(" .-~") or "x"


def _unique(name: str, taken: dict[str, int]) -> str:
    candidate, key = name, name.casefold()
    while candidate.casefold() in taken:
        taken[key] += 1
        candidate = f"{name}-{taken[key]}"
    taken[candidate.casefold()] = 1
    return candidate
