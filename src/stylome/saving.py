"""Fitted models on disk: a zip of one JSON manifest and plain arrays, with no pickle."""

import json
import os
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from stylome.errors import StylomeError
from stylome.version import VERSION

FORMAT = 1
_MANIFEST = "model.json"


class Stored:
    """An object that a model file may hold. Attributes named with a leading underscore are not saved."""


class Model(Stored):
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `stylome.load` reads."""
        arrays: list[np.ndarray] = []
        manifest = {"format": FORMAT, "stylome": VERSION, "model": _encode(self, arrays)}
        with (
            replacing(path) as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file,
        ):
            file.writestr(_MANIFEST, json.dumps(manifest))
            for number, array in enumerate(arrays):
                with file.open(f"{number}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)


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
    if not Path(path).is_file():  # Looking into a pipe would use it up.
        return False
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as file:
        return file.namelist()[:1] == [_MANIFEST]
    return False


def load(path: str | os.PathLike[str]) -> Any:
    """Read a model written by `save`."""
    try:
        with zipfile.ZipFile(path) as file:
            manifest = json.loads(file.read(_MANIFEST))
            if manifest["format"] > FORMAT:
                raise StylomeError(
                    f"{path} was saved by Stylome {manifest['stylome']}, a newer one. Upgrade to read it."
                )
            return _decode(manifest["model"], file)
    except OSError as error:
        raise StylomeError(f"Cannot read {path}: {error.strerror or error}. Check the path.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
    ) as error:
        raise StylomeError(f"{path} is not a Stylome model, or is damaged. Fit and save it again.") from error


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        if value.dtype == object:
            return {"objects": [_encode(item, arrays) for item in value.tolist()]}
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Stored):
        state = {name: _encode(item, arrays) for name, item in vars(value).items() if name[0] != "_"}
        return {"class": [type(value).__module__, type(value).__name__], "state": state}
    if isinstance(value, dict):
        return {"dict": [[_encode(key, arrays), _encode(item, arrays)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return {"list" if isinstance(value, list) else "tuple": [_encode(item, arrays) for item in value]}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if value is None or isinstance(value, str | int | float):
        return value
    raise StylomeError(f"A model file cannot hold a {type(value).__name__}. Use text, numbers or lists.")


def _decode(value: Any, file: zipfile.ZipFile) -> Any:
    match value:
        case {"array": number}:
            with file.open(f"{number}.npy") as member:
                return np.lib.format.read_array(member, allow_pickle=False)
        case {"objects": items}:
            return np.array([_decode(item, file) for item in items], dtype=object)
        case {"class": [module, name], "state": state}:
            restored = object.__new__(_stored_class(module, name))
            vars(restored).update({key: _decode(item, file) for key, item in state.items()})
            return restored
        case {"dict": pairs}:
            return {_decode(key, file): _decode(item, file) for key, item in pairs}
        case {"list": items}:
            return [_decode(item, file) for item in items]
        case {"tuple": items}:
            return tuple(_decode(item, file) for item in items)
    return value


def _stored_class(module: str, name: str) -> type[Stored]:
    # A file never chooses foreign code to import: a user's own class must be loaded already.
    if module.startswith("stylome.") and "__" not in module:
        with suppress(ImportError):
            import_module(module)
    found = getattr(sys.modules.get(module), name, None)
    if not (isinstance(found, type) and issubclass(found, Stored)):
        raise StylomeError(f"The model uses {module}.{name}, which is not loaded. Import it first.")
    return found
