"""The files below a source: a file, a folder or a zip archive."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from stylome.corpus import Notice
from stylome.errors import StylomeError
from stylome.ingest.chats.folders import without_side_files
from stylome.ingest.files import (
    STANDARD_INPUT,
    Entry,
    blaming,
    displayable,
    member_name,
    open_archive,
    unreadable,
)
from stylome.ingest.formats import FORMATS, split_name
from stylome.ingest.formats.refusals import refusal
from stylome.ingest.options import Options

_SYSTEM_FILES = frozenset({"__macosx", "thumbs.db", "desktop.ini", "icon\r"})


@dataclass
class Walk:
    options: Options
    notices: list[Notice]
    visited: set[Path] = field(default_factory=set)

    def files(self, path: str) -> list[Entry]:
        if path == STANDARD_INPUT:
            return [Entry(path, "stdin", is_source=True)]
        with blaming(displayable(path[:200])):
            os.stat(path)  # noqa: PTH116
        if Path(path).is_dir():
            entries = list(self._folder(path, ""))
        elif split_name(path)[1] == "zip":
            entries = self._archive(path, "")
        else:
            return [Entry(path, displayable(Path(path).name), is_source=True)]
        entries, side_files = without_side_files(entries)
        for platform, count in side_files.items():
            self.ignore(f"{count:,} files of the {platform} export in {path}", "they are not its messages")
        return list(filter(self._is_readable, entries))

    def _folder(self, path: str, prefix: str) -> Iterator[Entry]:
        if (real := Path(path).resolve()) in self.visited:
            self.ignore(path, "it links to a folder that was read already")
            return
        self.visited.add(real)
        try:
            with blaming(displayable(path)):
                children = sorted(os.scandir(path), key=lambda child: child.name)
        except StylomeError as error:
            self.skip(path, str(error))
            return
        for child in children:
            name = prefix + displayable(child.name)
            if _is_hidden(child.name):
                self.ignore(child.path, "it is a hidden or system file")
            elif os.path.isdir(child.path) if child.is_symlink() else child.is_dir():  # noqa: PTH112
                yield from self._folder(child.path, name + "/")
            elif not (os.path.isfile(child.path) if child.is_symlink() else child.is_file()):  # noqa: PTH113
                self.skip(child.path, f"Cannot read {child.path}: it is a broken link or a device.")
            elif split_name(name)[1] == "zip":
                yield from self._archive(child.path, name + "/")
            else:
                yield Entry(child.path, name)

    def _archive(self, path: str, prefix: str) -> list[Entry]:
        """Members are read from the archive and never written out, so no name can escape it."""
        try:
            with blaming(displayable(path)), open_archive(path) as archive:
                members = sorted({member for member in archive.namelist() if not member.endswith("/")})
        except StylomeError as error:
            self.skip(path, str(error))
            return []
        entries = []
        for member in members:
            name = member_name(member).replace("\\", "/")
            parts = [part for part in name.split("/") if part not in ("", ".", "..")]
            entry = Entry(path, prefix + "/".join(parts), member)
            if any(map(_is_hidden, parts)):
                self.ignore(entry.source, "it is a hidden or system file")
            else:
                entries.append(entry)
        return entries

    def _is_readable(self, entry: Entry) -> bool:
        suffix = split_name(entry.name)[1]
        # A script may be an X archive's, which only its content shows.
        if suffix in ("", "js", *FORMATS) or self.options.input_format:
            return True
        self.skip(entry.source, f"Cannot read {entry.source}: {refusal(suffix)}")
        return False

    def skip(self, source: str, message: str) -> None:
        self.notices.append(unreadable(displayable(source), StylomeError(displayable(message)), self.options))

    def ignore(self, source: str, why: str) -> None:
        source = displayable(source)
        self.notices.append(Notice("ignored", source, f"Left out {source}: {why}."))


def _is_hidden(name: str) -> bool:
    """Also the lock files and backups that editors leave."""
    is_backup = name.endswith("~") or (name.startswith("#") and name.endswith("#"))
    return is_backup or name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES
