"""Parameters that name a file. A model keeps a language code or the file's SHA-256, and never a path."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stylome.errors import StylomeError

PATH_PARAMETERS = ("tagger", "encoder", "wordlist")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}([-_]\w+)?", re.IGNORECASE)


def without_paths(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters, with each path replaced by its file's name and SHA-256."""
    return {
        name: {"file": Path(value).name, "sha256": _sha256(value)} if _is_path(name, value) else value
        for name, value in parameters.items()
    }


class Paths:
    """The files that the user names on loading a model. `unused` are those that it has not asked for."""

    def __init__(self, **given: str | os.PathLike[str] | None) -> None:
        if unknown := given.keys() - PATH_PARAMETERS:
            raise StylomeError(f"There is no option {min(unknown)!r}. Use {', '.join(PATH_PARAMETERS)}.")
        self._given = {name: path for name, path in given.items() if path}
        self.unused = set(self._given)

    def resolved(self, name: str, stored: Any) -> Any:
        """The value of a stored parameter. Where that was a file, it is the one that the user named."""
        if name not in PATH_PARAMETERS or not stored or not isinstance(stored, str | dict):
            return stored
        self.unused.discard(name)
        if _is_path(name, stored):  # Format 1 held the paths themselves.
            stored = {"file": Path(str(stored)).name, "sha256": None}
        if isinstance(stored, str):
            return self._given.get(name, stored)
        if not (path := self._given.get(name)):
            raise StylomeError(
                f"The model was fitted with the {name} file {stored['file']!r}, and a model does not choose "
                f"files to open. Name the file, with --{name} FILE or stylome.load(path, {name}=FILE)."
            )
        if stored["sha256"] not in (None, _sha256(path)):
            raise StylomeError(
                f"{path} is not the {name} file that the model was fitted with. "
                f"Give {stored['file']!r}, whose SHA-256 is {stored['sha256']!r}."
            )
        return path


def _is_path(name: str, value: Any) -> bool:
    if name not in PATH_PARAMETERS or not value or not isinstance(value, str | os.PathLike):
        return False
    return not (isinstance(value, str) and _LANGUAGE_CODE.fullmatch(value)) or os.path.isfile(value)  # noqa: PTH113


def _sha256(path: str | os.PathLike[str]) -> str | None:
    """None if there is no such file to read."""
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
