"""The private folder for uploads and results, which must not outlast its server."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX, _LOCK, _DATA = "stylome-serve-", "server.lock", "data"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A server holds its folder's lock, which the system frees if it is killed. The next then clears up."""
    _delete_abandoned()
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as folder,
        FileLock(Path(folder, _LOCK), thread_local=False),
    ):
        (data := Path(folder, _DATA)).mkdir()
        yield data


def _delete_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # Which includes the lock's Timeout.
            is_own = not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid()
            # One without data belongs to a server that is about to take its lock.
            if is_own and (folder / _DATA).is_dir():
                with FileLock(folder / _LOCK, timeout=0):
                    pass
                shutil.rmtree(folder)
