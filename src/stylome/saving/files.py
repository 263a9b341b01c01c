"""The container of a model: a zip of one JSON manifest and `.npy` arrays."""

import json
import math
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from stylome.errors import StylomeError
from stylome.version import VERSION

FORMAT = 2
_MANIFEST = "model.json"
# A file may unpack to this many bytes, and to this many more for each of its own.
_FREE_BYTES, _MOST_EXPANSION = 256 << 20, 50


class Damaged(ValueError):
    """Names the part of a model file that is not as `save` writes it."""


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft to write; it takes the place of `path` only once it is whole."""
    target = Path(path).resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".stylome-") as folder:
            draft = Path(folder, target.name)
            yield draft
            draft.replace(target)
    except OSError as error:
        raise StylomeError(
            f"Cannot write {path}: {error.strerror or error}. Choose another place, or make room."
        ) from error


def is_model(path: str | os.PathLike[str]) -> bool:
    """Whether a file is a saved model of any format, sound or not."""
    if not Path(path).is_file():  # Looking into a pipe would use it up.
        return False
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as file:
        return file.namelist()[:1] == [_MANIFEST]
    return False


def write(path: str | os.PathLike[str], manifest: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    with replacing(path) as draft:
        # A model that packs too well for `Archive` to accept is written again, unpacked.
        for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
            with zipfile.ZipFile(draft, "w", method, compresslevel=1) as file:
                file.writestr(_MANIFEST, json.dumps({"format": FORMAT, "stylome": VERSION, **manifest}))
                for name, array in arrays.items():
                    with file.open(f"{name}.npy", "w", force_zip64=True) as member:
                        np.lib.format.write_array(member, array, (1, 0), allow_pickle=False)
            if _unpacked_size(file) <= _size_limit(draft):
                return


class Archive:
    """An open model file, of which no more is unpacked than its size warrants."""

    def __init__(self, file: zipfile.ZipFile, path: str | os.PathLike[str], max_bytes: int | None) -> None:
        size, limit = _unpacked_size(file), _size_limit(path) if max_bytes is None else max_bytes
        if size > limit:
            raise StylomeError(
                f"{path} unpacks to {size:,} bytes, over the limit of {limit:,}. If you trust it, "
                f"open it with stylome.load(path, max_bytes={size}) and save it again."
            )
        if any(one.compress_type not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED) for one in file.filelist):
            raise Damaged("its compression")  # zipfile unpacks the other methods without bound.
        self._file = file
        self._arrays: dict[str, np.ndarray] = {}

    def manifest(self) -> Any:
        with self._file.open(_MANIFEST) as member:
            return json.loads(member.read(self._file.getinfo(_MANIFEST).file_size))

    def array(self, name: str) -> np.ndarray:
        """Read once, however often the manifest names it."""
        if name not in self._arrays:
            info = self._file.getinfo(f"{name}.npy")
            with self._file.open(info) as member:
                # numpy allocates whatever the header claims, before it reads any data.
                version = np.lib.format.read_magic(member)
                if version != (1, 0):
                    raise Damaged(info.filename)
                shape, _, dtype = np.lib.format.read_array_header_1_0(member)
                if not dtype.itemsize or math.prod(shape) * dtype.itemsize != info.file_size - member.tell():
                    raise Damaged(info.filename)
                member.seek(0)
                self._arrays[name] = np.lib.format.read_array(member, allow_pickle=False)
        return self._arrays[name]


def _unpacked_size(file: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in file.filelist)


def _size_limit(path: str | os.PathLike[str]) -> int:
    return _FREE_BYTES + _MOST_EXPANSION * Path(path).stat().st_size
