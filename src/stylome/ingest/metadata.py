"""Tables that describe files: a metadata table beside them, or JGAAP's list of authors and paths."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from stylome.corpus import Notice, author_name
from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.files import Entry, Opener, blaming
from stylome.ingest.formats import FORMATS, WORKBOOKS, records, split_name
from stylome.ingest.formats.records import Record
from stylome.ingest.formats.tables import tidied
from stylome.ingest.formats.workbook import sheets
from stylome.ingest.options import Options

_JGAAP_HEADER = ["author", "file", "title"]


@dataclass
class Metadata:
    table: Entry
    rows: list[dict[str, Any]]
    notices: list[Notice]

    def describe(self, entries: list[Entry]) -> list[dict[str, Any]]:
        """Give each file the cells of its row. Returns the rows that matched no file."""
        key = _key_column(self.rows, entries, self.table.source)
        by_name = defaultdict(list)
        for entry in entries:
            for name in _names(entry):
                by_name[name].append(entry)
        has_authors = any("author" in row for row in self.rows)
        described: dict[int, Any] = {}
        unmatched = []
        for row in self.rows:
            found = next((by_name[name] for name in _tails(str(row.get(key) or "")) if name in by_name), [])
            if len(found) > 1:
                raise StylomeError(
                    f"{self.table.source} names {row[key]!r}, which could be {found[0].name} or "
                    f"{found[1].name}. Write the file's whole path there."
                )
            if not found:
                unmatched.append(row | {"file": row.get(key)})
            elif described.setdefault(id(found[0]), row.get("author")) != row.get("author"):
                raise StylomeError(
                    f"{self.table.source} gives {found[0].name} two authors. Keep one row for it."
                )
            else:
                apply_row(row, found[0], key)
        for entry in entries:
            if has_authors and id(entry) not in described:
                entry.author, entry.certain = None, False
                self.notices.append(
                    Notice("unclear", entry.source, f"{self.table.source} has no row for {entry.name}.")
                )
        return unmatched


def apply_row(row: dict[str, Any], entry: Entry, key: str = "file") -> None:
    if "author" in row:
        entry.author, entry.certain = row["author"], True
    entry.id = row.get("id")
    entry.columns |= {
        name: value
        for name, value in row.items()
        if name not in (key, "author", "id", "text") and value is not None
    }


def read_metadata(table: Entry, options: Options) -> Metadata:
    rows, notices = [], []
    with blaming(table.source), Opener() as opener, opener.open(table) as file:
        for number, cells, doubt in tidied(_records(file, split_name(table.name)[1], options), options):
            if isinstance(cells, str):
                raise StylomeError(f"in row {number}, {cells}")
            rows.append(cells)
            if doubt:
                notices.append(Notice("unclear", table.source, f"{table.source}: {doubt}"))
    return Metadata(table, rows, notices)


def describes_files(table: Entry, options: Options) -> bool:
    """Whether a table names files in place of holding texts."""
    stem, format = split_name(table.name)
    is_called_so = stem.lower() in ("metadata", "meta")
    if not (is_called_so or format in ("csv", "tsv") or (format in WORKBOOKS and _is_small(table))):
        return False
    try:
        with blaming(table.source), Opener() as opener, opener.open(table) as file:
            sample = [
                cells for _, cells in islice(_records(file, format, options), 5) if isinstance(cells, dict)
            ]
    except StylomeError:
        return False  # Reading it as texts will name the fault.
    return bool(sample) and "text" not in sample[0] and (is_called_so or "file" in sample[0])


def _is_small(table: Entry) -> bool:
    """A workbook is parsed whole, so a large one is not opened just to see its header."""
    return table.member is not None or Path(table.path).stat().st_size < 2 * limits.MB


def _records(file: IO[bytes], format: str, options: Options) -> Iterator[Record]:
    if format in WORKBOOKS:
        return records.under_header(next(sheets(file))[1], options)
    readers = {"json": records.json_records, "jsonl": records.json_lines, "parquet": records.parquet_records}
    if format in readers:
        return readers[format](file, options)
    rows = filter(any, records.csv_rows(file, options, "\t,;" if format == "tsv" else ",;\t|"))
    first = next(rows, [])
    is_jgaap = len(first) in (2, 3) and len(first[1]) < 300 and split_name(first[1].strip())[1] in FORMATS
    return records.under_header(chain([_JGAAP_HEADER] * is_jgaap, [first], rows), options)


def _folded(name: str) -> str:
    return (author_name(name.replace("\\", "/")) or "").casefold()


def _tails(path: str) -> list[str]:
    """A path, and what is left of it as its leading folders go: the table may come from another computer."""
    parts = _folded(path).split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]


def _names(entry: Entry) -> set[str]:
    suffix = _folded(entry.name.rpartition("/")[2]).removeprefix(_folded(split_name(entry.name)[0]))
    return {name for tail in _tails(entry.name) for name in (tail, tail.removesuffix(suffix))}


def _key_column(rows: list[dict[str, Any]], entries: list[Entry], source: str) -> str:
    """The column that names the files: one headed so, or else the one that names the most."""
    if not rows or "file" in rows[0]:
        return "file"
    names = {name for entry in entries for name in _names(entry)}
    hits = {key: len({_tails(str(row.get(key)))[-1] for row in rows} & names) for key in rows[0]}
    if not any(hits.values()):
        raise StylomeError(f"No column of {source} names the files. Add a column `file` with their names.")
    return max(hits, key=hits.__getitem__)
