"""A library's folder: the manifest that names its files, and the lock that writers share."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from stylome import progress
from stylome.errors import StylomeError
from stylome.version import VERSION

FORMAT = 2
MANIFEST, _LOCK = "library.json", "writer.lock"
DATA_FILE = re.compile(r"[0-9a-f]{32}\.(texts|index|authors|cohort)")
_DRAFT = re.compile(rf"({DATA_FILE.pattern}|{MANIFEST})\.draft")


def is_library(path: str | os.PathLike[str]) -> bool:
    """Whether a path is a library, even a damaged one, rather than a corpus."""
    return any(os.path.isfile(Path(path, name)) for name in (MANIFEST, _LOCK))  # noqa: PTH113


def manifest_of(folder: Path) -> bytes:
    """The manifest as it stands; nothing where no library has been started."""
    try:
        with suppress(FileNotFoundError), open(f"{folder}/{MANIFEST}", "rb", buffering=0) as file:  # noqa: PTH123
            return file.read() or b" "
        names = [path.name for path in folder.iterdir()] if folder.exists() else []
    except OSError as error:
        cause = "it is a file, and a library is a folder" if folder.is_file() else error.strerror
        raise StylomeError(f"Cannot open the library {folder}: {cause}. Check the path.") from error
    if MANIFEST in names and (folder / MANIFEST).exists():  # Another writer has just started it.
        return manifest_of(folder)
    if any(name != _LOCK and not name.startswith(".") and not _DRAFT.fullmatch(name) for name in names):
        raise StylomeError(
            f"{folder} is not a library, or is damaged: it holds files but no {MANIFEST}. "
            "Name a library, or a new folder for one."
        )
    return b""


def unreadable(folder: Path, error: OSError) -> StylomeError:
    return StylomeError(f"Cannot open the library {folder}: {error.strerror}. Check its permissions.")


def check_format(folder: Path, manifest: dict[str, Any]) -> None:
    if manifest["format"] > FORMAT:
        raise StylomeError(
            f"The library {folder} has format {manifest['format']}, from a newer Stylome; "
            f"this one ({VERSION}) reads up to format {FORMAT}. Upgrade Stylome."
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait to be the only writer. The system frees the lock of a process that is killed."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(timeout=0.5, poll_interval=0.02)
    except Timeout:
        progress.note(f"Waiting for another writer to finish with {folder}.")
        with progress.stage("Waiting") as advance:
            while not lock.is_locked:
                advance(0)
                with suppress(Timeout):
                    lock.acquire(timeout=0.5)
    try:
        yield
    finally:
        lock.release()


def synced(folder: Path) -> None:
    """Make the folder's new names survive a power cut."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def sweep(folder: Path, kept: Collection[str]) -> None:
    """Delete the library's own files that are not `kept`. Readers that have one mapped read on."""
    for path in folder.iterdir():
        if path.name not in kept and (DATA_FILE.fullmatch(path.name) or _DRAFT.fullmatch(path.name)):
            with suppress(PermissionError):  # On Windows a mapped file stays until a later write.
                path.unlink()
