"""The files that the sources hold, listed without reading their texts."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stylome.corpus import Notice
from stylome.ingest.files import Entry, displayable
from stylome.ingest.formats import TABLES, split_name
from stylome.ingest.layouts import name_authors
from stylome.ingest.metadata import apply_row, describes_files, read_metadata
from stylome.ingest.options import Options
from stylome.ingest.pan import as_pan
from stylome.ingest.walking import Walk

Source = str | os.PathLike[str]

_NOT_TEXTS = frozenset({"readme", "license", "licence", "stylo_config", "wordlist", "table_with_frequencies"})


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def list_files(sources: Sequence[Source], options: Options) -> Listing:
    """Every file to read, in a fixed order, with the author and columns that its place gives it."""
    listing = Listing()
    walk = Walk(options, listing.notices)
    for source in sources:
        path = os.fspath(source)
        entries = _own_part(_source_entries(path, walk), walk, path)
        if len(sources) > 1 and _may_be_one_author(entries):
            message = (
                f"Each file in {displayable(path)} was read as by another author ({entries[0].author}, "
                f"{entries[1].author}). If the folder is the author, give --authors-from folders."
            )
            listing.notices.append(Notice("unclear", displayable(path), message))
        listing.entries += entries
    if options.metadata and not options.questioned:
        _describe(listing.entries, Entry(os.fspath(options.metadata), Path(options.metadata).name), walk)
    taken: set[str] = set()
    for entry in listing.entries:
        if entry.name in taken:
            entry.name = entry.source
        taken.add(entry.name)
    return listing


def _source_entries(path: str, walk: Walk) -> list[Entry]:
    options, entries = walk.options, walk.files(path)
    if (problems := as_pan(entries, options)) is not None:
        return problems
    is_one_file = len(entries) == 1 and entries[0].is_source
    if is_one_file and Path(path).is_file() and _is_metadata(entries[0], options):
        return _listed_in(entries[0], walk)
    texts: list[Entry] = []
    tables: list[Entry] = []
    for entry in entries:
        if is_one_file:
            texts.append(entry)
        elif split_name(entry.name)[0].lower() in _NOT_TEXTS and not options.questioned:
            walk.ignore(entry.source, "it is about the texts, not one of them")
        elif not (options.metadata and _is_same_file(entry, options.metadata)):
            (tables if _is_metadata(entry, options) else texts).append(entry)
    name_authors(texts, options, is_described=bool(tables or options.metadata))
    for table in tables:
        folder = table.name.removesuffix(table.name.rpartition("/")[2])
        _describe([entry for entry in texts if entry.name.startswith(folder)] or texts, table, walk)
    return texts


def _may_be_one_author(entries: list[Entry]) -> bool:
    """Whether the starts of the names, as in Old_Tale.txt and New_Tale.txt, may be words of titles."""
    named = {
        entry.author for entry in entries if entry.author and not entry.certain and "/" not in entry.name
    }
    return len(named) == len(entries) > 1


def _is_metadata(entry: Entry, options: Options) -> bool:
    return split_name(entry.name)[1] in TABLES and describes_files(entry, options)


def _is_same_file(entry: Entry, path: Source) -> bool:
    return entry.name.endswith(Path(path).name) and Path(entry.path).resolve() == Path(path).resolve()


def _describe(entries: list[Entry], table: Entry, walk: Walk) -> None:
    metadata = read_metadata(table, walk.options)
    for row in metadata.describe(entries):
        message = f"{table.source} names {row['file']!r}, which is not among the files."
        walk.notices.append(Notice("unclear", table.source, message))
    walk.notices += metadata.notices


def _listed_in(table: Entry, walk: Walk) -> list[Entry]:
    """The files that a table names. As in JGAAP, those without an author are the questioned ones."""
    metadata = read_metadata(table, walk.options)
    walk.notices += metadata.notices
    has_unknown = len({row.get("author") is None for row in metadata.rows}) == 2
    folder, entries = Path(table.path).parent, []
    for row in metadata.rows:
        written = str(row.get("file") or row.get("id") or "").replace("\\", "/")
        path = _located(written, folder)
        if path is None or (walk.options.confined and not path.resolve().is_relative_to(folder.resolve())):
            walk.skip(written, f"Cannot read {written!r}, which {table.source} names: there is no such file.")
            continue
        entry = Entry(str(path), written, title=split_name(written)[0])
        apply_row(row, entry)
        if has_unknown:
            entry.questioned = entry.author is None
            entry.columns["split"] = "test" if entry.questioned else "train"
        entries.append(entry)
    return entries


def _located(written: str, folder: Path) -> Path | None:
    """Beside the table or from here; failing that, the path may start on another computer."""
    parts = written.split("/")
    tails = (folder.joinpath(*parts[at:]) for at in range(1, len(parts)))
    places = (folder / written, folder / f"{written}.txt", Path(written), *tails)
    return next(filter(os.path.isfile, places), None)


def _own_part(entries: list[Entry], walk: Walk, source: str) -> list[Entry]:
    """Of a layout with known and questioned texts, the part that was asked for."""
    options, questioned = walk.options, [entry for entry in entries if entry.questioned]
    if not questioned or not (options.known or options.questioned):
        return entries
    if options.questioned:
        return questioned
    walk.ignore(f"the {len(questioned):,} questioned files of {source}", "they are not known texts")
    return [entry for entry in entries if not entry.questioned]
