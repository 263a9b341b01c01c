"""The files that the sources hold, listed without reading their texts."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stylome.corpus import Notice
from stylome.errors import StylomeError
from stylome.ingest.files import STANDARD_INPUT, Entry, blaming, displayable, open_archive
from stylome.ingest.formats import FORMATS, split_name
from stylome.ingest.layouts import name_authors
from stylome.ingest.options import Options

Source = str | os.PathLike[str]

_SYSTEM_FILES = frozenset({"__macosx", "thumbs.db", "desktop.ini"})


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def list_files(sources: Sequence[Source], options: Options) -> Listing:
    """Every file to read, in a fixed order, with the author and columns that its place gives it."""
    listing = Listing()
    taken: set[str] = set()
    for source in sources:
        for entry in _Walk(options, listing.notices).source(os.fspath(source)):
            if entry.name in taken:
                entry.name = entry.source
            taken.add(entry.name)
            listing.entries.append(entry)
    return listing


@dataclass
class _Walk:
    options: Options
    notices: list[Notice]
    visited: set[Path] = field(default_factory=set)

    def source(self, path: str) -> list[Entry]:
        if path == STANDARD_INPUT:
            return [Entry(path, "stdin")]
        with blaming(displayable(path[:200])):
            os.stat(path)  # noqa: PTH116
        if Path(path).is_dir():
            entries = list(self._folder(path, ""))
        elif split_name(path)[1] == "zip":
            entries = self._archive(path, "")
        else:
            entries = [Entry(path, displayable(Path(path).name))]
        name_authors(entries, self.options)
        return entries

    def _folder(self, path: str, prefix: str) -> Iterator[Entry]:
        if (real := Path(path).resolve()) in self.visited:
            self._ignore(path, "it links to a folder that was read already")
            return
        self.visited.add(real)
        try:
            with blaming(displayable(path)):
                children = sorted(os.scandir(path), key=lambda child: child.name)
        except StylomeError as error:
            self._skip(path, str(error))
            return
        for child in children:
            name = prefix + displayable(child.name)
            if _is_hidden(child.name):
                self._ignore(child.path, "it is a hidden or system file")
            elif os.path.isdir(child.path) if child.is_symlink() else child.is_dir():  # noqa: PTH112
                yield from self._folder(child.path, name + "/")
            elif not (os.path.isfile(child.path) if child.is_symlink() else child.is_file()):  # noqa: PTH113
                self._skip(child.path, f"Cannot read {child.path}: it is a broken link or a device.")
            elif split_name(name)[1] == "zip":
                yield from self._archive(child.path, name + "/")
            elif self._is_readable(entry := Entry(child.path, name)):
                yield entry

    def _archive(self, path: str, prefix: str) -> list[Entry]:
        """Members are read from the archive and never written out, so no name can escape it."""
        try:
            with blaming(displayable(path)), open_archive(path) as archive:
                members = sorted({member for member in archive.namelist() if not member.endswith("/")})
        except StylomeError as error:
            self._skip(path, str(error))
            return []
        entries = []
        for member in members:
            parts = [part for part in member.replace("\\", "/").split("/") if part not in ("", ".", "..")]
            entry = Entry(path, prefix + "/".join(parts), member)
            if any(map(_is_hidden, parts)):
                self._ignore(entry.source, "it is a hidden or system file")
            elif self._is_readable(entry):
                entries.append(entry)
        return entries

    def _is_readable(self, entry: Entry) -> bool:
        suffix = split_name(entry.name)[1]
        if not suffix or suffix in FORMATS or self.options.input_format:
            return True
        remedy = "Unpack it first" if suffix == "zip" else "Save it as txt, docx or PDF"
        where = " inside an archive" if suffix == "zip" else ""
        message = f"Cannot read {entry.source}: Stylome does not read .{suffix} files{where}. {remedy}."
        self._skip(entry.source, message)
        return False

    def _skip(self, source: str, message: str) -> None:
        if self.options.questioned:
            raise StylomeError(message)
        self.notices.append(Notice("unreadable", displayable(source), displayable(message)))

    def _ignore(self, source: str, why: str) -> None:
        source = displayable(source)
        self.notices.append(Notice("ignored", source, f"Left out {source}: {why}."))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES
