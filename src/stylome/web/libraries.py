"""The libraries that a server keeps, each known by a name and never by a path."""

import re
import secrets
import shutil
import threading
import unicodedata
from contextlib import suppress
from pathlib import Path

from stylome import progress
from stylome.errors import StylomeError
from stylome.library import Library
from stylome.store.folder import MANIFEST, is_library, locked
from stylome.store.transaction import writing
from stylome.web.limits import Refusal

_SUFFIX = ".stylome"
_NEW_NAME = re.compile(r"\w([\w .\-'’]{0,48}[\w'’])?")


class _Impatient(progress.Watcher):
    """Gives up at the note that another writer has the lock."""

    def note(self, message: str) -> None:
        raise StylomeError(message)


class Libraries:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._open: dict[Path, Library] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        found = (path.stem for path in self.folder.glob(f"*{_SUFFIX}") if is_library(path))
        return sorted(filter(str.isprintable, found), key=str.casefold)

    def path(self, name: str) -> Path:
        """One that is there already may have any name. A new one must suit every file system."""
        found = self.folder / f"{name}{_SUFFIX}"
        if found.parent == self.folder and found.stem == name and is_library(found):
            return found
        name = unicodedata.normalize("NFC", name).strip()
        if not _NEW_NAME.fullmatch(name):
            raise StylomeError(
                f"{name[:80]!r} cannot name a library. "
                "Use 1 to 50 letters, digits, spaces, dots, dashes or apostrophes."
            )
        return self.folder / f"{name}{_SUFFIX}"

    def existing(self, name: str) -> Path:
        if not is_library(path := self.path(name)):
            raise Refusal(404, f"There is no library named {path.stem!r}. Add texts to start one.")
        return path

    def get(self, name: str, create: bool = False) -> Library:
        path = self.path(name) if create else self.existing(name)
        if create:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock:
            if path not in self._open:
                self._open[path] = Library(path)
            return self._open[path]

    def revision(self, path: Path) -> bytes | None:
        """Changes with every write. None where there is no library."""
        with suppress(OSError):
            return (path / MANIFEST).read_bytes()
        return None

    def delete(self, path: Path) -> None:
        """It is not opened, since it may be damaged."""
        self._open.pop(path, None)
        if path.is_symlink():  # Somebody lent this one to the server.
            path.unlink()
        elif path.exists():
            with locked(path):
                condemned = _set_aside(path)
            shutil.rmtree(condemned)

    def discard_unfinished(self, path: Path, is_new: bool) -> None:
        """Delete what a stopped add wrote, and the library too if it was started for that add.

        Another writer is not waited for: its commit sweeps the same files away.
        """
        with suppress(StylomeError, OSError), progress.watched_by(_Impatient()):
            if not is_library(path):
                return
            library = self.get(path.stem)
            with writing(path, library.snapshot):
                pass
            with locked(path):
                if not is_new or len(library):
                    return
                condemned = _set_aside(path)
            self._open.pop(path, None)
            shutil.rmtree(condemned)


def _set_aside(path: Path) -> Path:
    """Renamed before it is deleted, so that nobody opens half a library."""
    return path.rename(path.with_name(f".deleted-{secrets.token_hex(8)}"))
