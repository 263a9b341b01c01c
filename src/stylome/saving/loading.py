"""Opening a model file of any format."""

import os
import tokenize
import zipfile
import zlib
from typing import Any

from stylome.errors import StylomeError
from stylome.saving import migration
from stylome.saving.encoding import decode
from stylome.saving.files import FORMAT, Archive, Damaged
from stylome.saving.model import restored
from stylome.saving.paths import Paths
from stylome.saving.state import State

# What zipfile, json and numpy raise for bytes that they cannot read, and a migration for a wrong tree.
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    tokenize.TokenError,
    SyntaxError,
    EOFError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    OverflowError,
)


def load(
    path: str | os.PathLike[str], *, max_bytes: int | None = None, **paths: str | os.PathLike[str] | None
) -> Any:
    """Read a model that `save` wrote, in this version of Stylome or an earlier one.

    Args:
        path: The model's file.
        max_bytes: The most that it may unpack to. By default 256 MiB and 50 times the file's size.
        **paths: Files that the model was fitted with, such as `tagger=`. A model never holds their paths.

    Returns:
        The estimator, of the class that saved it.

    Raises:
        StylomeError: The file is damaged, too large or from a newer Stylome, or needs one of `paths`.

    Example:
        >>> stylome.load("known.model", tagger="czech.udpipe").predict([text])
    """
    given = Paths(**paths)
    try:
        with zipfile.ZipFile(path) as file:
            archive = Archive(file, path, max_bytes)
            manifest = archive.manifest()
            if manifest["format"] > FORMAT:
                raise StylomeError(
                    f"{path} was saved by Stylome {manifest['stylome']!r}, a newer one. Upgrade to read it."
                )
            if manifest["format"] == 1:
                model = migration.from_format_1(manifest["model"], archive, path, given)
            else:
                model = restored(State(decode(manifest, archive.array), "", given))
    except OSError as error:
        raise StylomeError(f"Cannot read {path}: {error.strerror or error}. Check the path.") from error
    except _UNREADABLE as error:
        place = f" (at {str(error).lstrip('/')!r:.80})" if isinstance(error, Damaged) else ""
        raise StylomeError(
            f"{path} is not a Stylome model, or is damaged{place}. Fit and save it again."
        ) from error
    if given.unused:
        raise StylomeError(f"{path} was fitted with no {min(given.unused)}. Leave that option out.")
    return model
