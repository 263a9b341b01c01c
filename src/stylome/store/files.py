"""A library's files: named arrays, written once, checked, and mapped into memory."""

import json
import mmap
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from stylome.errors import StylomeError

DRAFT = ".draft"
_ALIGNMENT = 64
_WORD = 8
_CHECKED_AT_ONCE = 1 << 22
_failed: set[Path] = set()


class DamageError(StylomeError):
    file: str
    fault: str


def damaged(path: Path, fault: str = "is not as it was written") -> DamageError:
    error = DamageError(
        f"The library {path.parent} is damaged: {path.name} {fault}. Nothing was changed. "
        "See what can be repaired with `stylome library check`, or restore it from a copy."
    )
    error.file, error.fault = path.name, fault
    return error


@dataclass(frozen=True, eq=False, repr=False)
class ArrayFile:
    """The arrays, each aligned; a table of contents in JSON; its length; and a checksum of all that."""

    path: Path
    size: int
    modified: int
    arrays: dict[str, np.ndarray]
    mapping: mmap.mmap
    status: tuple[int, ...]

    @classmethod
    def written(cls, path: Path, arrays: Mapping[str, np.ndarray]) -> "ArrayFile":
        parts: list[Any] = []
        contents, at = {}, 0
        for name, array in arrays.items():
            contents[name] = array.dtype.str, array.shape, at
            parts += [
                np.ascontiguousarray(array).reshape(-1).view(np.uint8),
                bytes(-array.nbytes % _ALIGNMENT),
            ]
            at += array.nbytes + len(parts[-1])
        table = json.dumps(contents).encode()
        parts += [table, len(table).to_bytes(_WORD, "little")]
        checksum = xxhash.xxh3_64()
        for part in parts:
            checksum.update(part)
        write_whole(path, [*parts, checksum.digest()])
        return cls.opened(path)

    @classmethod
    def opened(cls, path: Path, size: int | None = None) -> "ArrayFile":
        """`size` is the manifest's. Every byte is checked: damage can leave a file's time as it was."""
        status = _status(path)  # Taken first, so that a write during the check shows later.
        with path.open("rb") as file:
            found = os.fstat(file.fileno())
            if found.st_size < 2 * _WORD or size not in (None, found.st_size):
                raise damaged(path, "has the wrong size")
            # Private pages are writable as far as numba knows, so it compiles each kernel just once.
            mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        _check(path, mapping)
        length = int.from_bytes(mapping[-2 * _WORD : -_WORD], "little")
        try:
            contents = json.loads(mapping[-2 * _WORD - length : -2 * _WORD]).items()
            arrays = {name: np.ndarray(shape, dtype, mapping, at) for name, (dtype, shape, at) in contents}
        except (ValueError, TypeError, AttributeError) as error:
            raise damaged(path, "has no table of contents") from error
        return cls(path, found.st_size, found.st_mtime_ns, arrays, mapping, status)

    @classmethod
    def left_at(cls, path: Path) -> "ArrayFile | None":
        """The file that an interrupted write left, if it is whole."""
        with suppress(FileNotFoundError, StylomeError):
            return cls.opened(path)
        return None

    def __getitem__(self, name: str) -> np.ndarray:
        return self.arrays[name]

    def is_untouched(self) -> bool:
        """Whether the check at its opening still holds, at the cost of one `stat`."""
        try:
            return _status(self.path) == self.status and not (_failed and self.path in _failed)
        except OSError:
            return False

    def checked(self) -> "ArrayFile":
        """Before its content is copied to a new file, whose checksum would hide any damage."""
        _check(self.path, self.mapping)
        return self

    def blob(self, number: int) -> bytes:
        """One of the byte strings that `with_blobs` laid out."""
        return self["blobs"][self["blob_offsets"][number] : self["blob_offsets"][number + 1]].tobytes()

    def release(self) -> None:
        """Give back the pages that reading has brought in."""
        _release(self.mapping, 0, self.size)


def _status(path: Path) -> tuple[int, ...]:
    """Any write moves the ctime, which unlike the mtime cannot be put back."""
    found = path.stat()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _release(mapping: mmap.mmap, start: int, length: int) -> None:
    if hasattr(mmap, "MADV_DONTNEED"):
        mapping.madvise(mmap.MADV_DONTNEED, start, length)


def _check(path: Path, mapping: mmap.mmap) -> None:
    """In parts, so that checking does not bring a whole library into memory."""
    checksum, content = xxhash.xxh3_64(), memoryview(mapping)[:-_WORD]
    for start in range(0, len(content), _CHECKED_AT_ONCE):
        checksum.update(content[start : start + _CHECKED_AT_ONCE])
        _release(mapping, start, _CHECKED_AT_ONCE)
    if checksum.digest() != mapping[-_WORD:]:
        # A failing disk moves no time, so tell those who have the file open: here, and in other processes.
        _failed.add(path)
        with suppress(OSError):
            path.chmod(path.stat().st_mode)
        raise damaged(path)
    _failed.discard(path)


def json_array(value: Any) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def with_blobs(blobs: list[bytes], **arrays: np.ndarray) -> dict[str, np.ndarray]:
    offsets = np.cumsum([0, *map(len, blobs)], dtype=np.int64)
    return {**arrays, "blob_offsets": offsets, "blobs": np.frombuffer(b"".join(blobs), np.uint8)}


def write_whole(path: Path, parts: Iterable[Any]) -> None:
    """The file appears under its name only once all of it is on the disk."""
    draft = path.with_name(path.name + DRAFT)
    with draft.open("wb") as file:
        file.writelines(parts)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
