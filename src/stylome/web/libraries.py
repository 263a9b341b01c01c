"""The libraries that a server keeps, each known by a name and never by a path."""

import re
import secrets
import shutil
import threading
import unicodedata
from pathlib import Path

from stylome.errors import StylomeError
from stylome.library import Library
from stylome.store.folder import is_library, locked
from stylome.web.limits import Refusal

_SUFFIX = ".stylome"
_NAME = re.compile(r"\w([\w .\-]{0,48}\w)?")


class Libraries:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._open: dict[Path, Library] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        found = (path.stem for path in self.folder.glob(f"*{_SUFFIX}") if is_library(path))
        return sorted(filter(_NAME.fullmatch, found), key=str.casefold)

    def get(self, name: str, create: bool = False) -> Library:
        name = unicodedata.normalize("NFC", name).strip()
        if not _NAME.fullmatch(name):
            raise StylomeError(
                f"{name[:80]!r} cannot name a library. Use 1 to 50 letters, digits, spaces, dots or dashes."
            )
        path = self.folder / f"{name}{_SUFFIX}"
        if create:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        elif not is_library(path):
            raise Refusal(404, f"There is no library named {name!r}. Add texts to start one.")
        with self._lock:
            if path not in self._open:
                self._open[path] = Library(path)
            return self._open[path]

    def delete(self, name: str) -> None:
        path = self.get(name).path
        self._open.pop(path, None)
        if path.is_symlink():  # Somebody lent this one to the server.
            path.unlink()
            return
        # Renamed first, so that nobody opens half a library.
        with locked(path):
            condemned = path.rename(path.with_name(f".deleted-{secrets.token_hex(8)}"))
        shutil.rmtree(condemned)
