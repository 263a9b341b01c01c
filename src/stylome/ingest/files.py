"""A file to be read, wherever it is: on disk, in a zip archive, compressed, or on standard input."""

import gzip
import os
import posixpath
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from stylome.corpus import Notice
from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.decoding import size_of
from stylome.ingest.options import Options

STANDARD_INPUT = "-"


@dataclass(slots=True)
class Entry:
    """A listed file with what the layout says of it. It can be pickled and read in another process."""

    path: str
    name: str
    """Its path below the source that the user gave, with forward slashes."""
    member: str | None = None
    """Its name in the zip archive at `path`."""
    author: str | None = None
    title: str | None = None
    id: str | None = None
    certain: bool = False
    """The user stated the author, so the file's own word does not count."""
    questioned: bool = False
    is_source: bool = False
    """The user named this very file, not a folder that holds it."""
    columns: dict[str, Any] = field(default_factory=dict)

    @property
    def source(self) -> str:
        if self.path == STANDARD_INPUT:
            return "standard input"
        path = displayable(self.path)
        return path if self.member is None else f"{path}/{member_name(self.member)}"

    @property
    def folder(self) -> str:
        return Path(self.source).absolute().parent.name

    def relative(self, name: str, confined: bool) -> "Entry | None":
        """Where a file would be that a path leads to from this one. `confined` keeps it within the source."""
        below = posixpath.normpath(posixpath.join(posixpath.dirname(self.name), name))
        if self.path == STANDARD_INPUT or (confined and below.startswith("..")):
            return None
        if self.member is None:
            return Entry(os.path.normpath(Path(self.path).absolute().parent / name), below)
        return Entry(
            self.path, below, posixpath.normpath(posixpath.join(posixpath.dirname(self.member), name))
        )


def displayable(path: str) -> str:
    """The path without the stand-ins for bytes that were not UTF-8, which no file could store."""
    return path if path.isascii() else os.fsencode(path).decode(errors="replace")


def member_name(member: str) -> str:
    """A Mac writes names in UTF-8 without saying so, and zipfile then reads them as code page 437."""
    with suppress(UnicodeError):
        return member.encode("cp437").decode()
    return member


def open_archive(file: str | IO[bytes]) -> zipfile.ZipFile:
    """A zip archive within the limits. zipfile never reads past the size that a member declares."""
    packed = os.stat(file).st_size if isinstance(file, str) else size_of(file)  # noqa: PTH116
    archive = zipfile.ZipFile(file)
    try:
        if len(archive.filelist) > limits.ARCHIVE_FILES:
            raise StylomeError(f"it holds more than the limit of {limits.ARCHIVE_FILES:,} files. Unpack it.")
        limits.check_expansion(packed, sum(member.file_size for member in archive.filelist))
    except StylomeError:
        archive.close()
        raise
    return archive


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Turn whatever goes wrong with a file into one message that names it."""
    try:
        yield
    except BaseException as error:
        # Parsers of damaged files raise errors of every kind. Each one in Rust has its own PanicException.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise StylomeError(f"Cannot read {source}: {cause_of(error)}") from error


def unreadable(source: str, error: StylomeError, options: Options) -> Notice:
    """A known file is named and the rest go on. A questioned one must get an answer, so it is an error."""
    if options.questioned:
        raise error
    return Notice("unreadable", source, str(error))


def cause_of(error: BaseException) -> str:
    if isinstance(error, StylomeError):
        return str(error)
    if isinstance(error, UnicodeDecodeError):
        return (
            f"it is not valid {error.encoding}, at a byte 0x{error.object[error.start]:02X}. "
            "Mend it, or name its encoding with --encoding."
        )
    if isinstance(error, LookupError) and str(error).startswith("unknown encoding"):
        return f"it declares an {error}. Name the right one with --encoding."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror.lower()}. Check the path and its permissions."
    detail = str(error).partition("\n")[0][:150] or type(error).__name__
    return f"it is damaged, or not what its name says ({detail}). Save it again."


class Opener(ExitStack):
    """Opens entries. An archive stays open from one of its members to the next."""

    def __init__(self) -> None:
        super().__init__()
        self._archive: zipfile.ZipFile | None = None
        self.parsed: dict[str, Any] = {}
        """Files that many others refer to, such as a chat's list of users, by their source."""

    def holds(self, entry: Entry) -> bool:
        if entry.member is None:
            return Path(entry.path).is_file()
        return entry.member in self._opened(entry.path).NameToInfo

    @contextmanager
    def open(self, entry: Entry) -> Iterator[IO[bytes]]:
        """The entry's bytes, unpacked and seekable."""
        with ExitStack() as stack:
            file: IO[bytes]
            if entry.member is not None:
                file = stack.enter_context(_spooled(self._member(entry.path, entry.member)))
            elif entry.path == STANDARD_INPUT:
                file = stack.enter_context(_spooled(sys.stdin.buffer))
            else:
                file = stack.enter_context(open(entry.path, "rb"))  # noqa: PTH123
                file = file if file.seekable() else stack.enter_context(_spooled(file))
            start = file.read(4)
            file.seek(0)
            unpack = next(
                (unpack for magic, unpack in _COMPRESSIONS.items() if start.startswith(magic)), None
            )
            yield stack.enter_context(_unpacked(file, unpack(file))) if unpack else file

    def _opened(self, path: str) -> zipfile.ZipFile:
        if self._archive is None or self._archive.filename != path:
            self.close()
            self._archive = self.enter_context(open_archive(path))
        return self._archive

    def _member(self, path: str, member: str) -> IO[bytes]:
        archive = self._opened(path)
        if archive.getinfo(member).flag_bits & 1:
            raise StylomeError("it is protected by a password. Unpack the archive first.")
        return archive.open(member)


@contextmanager
def _spooled(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    with tempfile.SpooledTemporaryFile(limits.ONE_TEXT) as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


@contextmanager
def _unpacked(file: IO[bytes], blocks: Iterator[bytes]) -> Iterator[IO[bytes]]:
    with tempfile.SpooledTemporaryFile(limits.ONE_TEXT) as copy:
        for block in blocks:
            copy.write(block)
            limits.check_expansion(file.tell(), copy.tell())
        copy.seek(0)
        yield copy


def _gzip_blocks(file: IO[bytes]) -> Iterator[bytes]:
    with gzip.open(file) as stream:
        while block := stream.read(limits.MB):
            yield block


def _zstd_blocks(file: IO[bytes]) -> Iterator[bytes]:
    """The library's own stream takes a file that was cut short for a whole one."""
    import zstandard

    decompressor = zstandard.ZstdDecompressor(max_window_size=1 << 31)  # That of Reddit's dumps.
    frame = decompressor.decompressobj()
    while data := frame.unused_data or file.read(1024):  # So little cannot expand past 32 MB.
        frame = decompressor.decompressobj() if frame.eof else frame
        yield frame.decompress(data)
    if not frame.eof:
        raise EOFError("its compressed data is cut short")


_COMPRESSIONS = {b"\x1f\x8b": _gzip_blocks, b"\x28\xb5\x2f\xfd": _zstd_blocks}
