"""Annotations kept on disk, so that no passage is tagged twice with one model."""

import sqlite3
import threading
import zlib
from contextlib import suppress
from pathlib import Path

from stylome.folders import cache_folder


def cache_file() -> Path:
    return cache_folder() / "tags.sqlite"


class TagCache:
    """A cache that cannot be read or written costs time, never the result."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        with suppress(OSError, sqlite3.Error):
            cache_file().parent.mkdir(parents=True, exist_ok=True)
            cache_file().touch(0o600)  # It holds the user's texts.
            opened = sqlite3.connect(cache_file(), isolation_level=None, check_same_thread=False)
            self._database.close()
            self._database = opened
            opened.execute("PRAGMA synchronous = OFF")
            opened.execute("CREATE TABLE IF NOT EXISTS tags (key BLOB PRIMARY KEY, annotation BLOB)")

    def get(self, key: bytes) -> str | None:
        with self._lock, suppress(sqlite3.Error, zlib.error):
            for (packed,) in self._database.execute("SELECT annotation FROM tags WHERE key = ?", (key,)):
                return zlib.decompress(packed).decode()
        return None

    def put(self, key: bytes, annotation: str) -> None:
        packed = zlib.compress(annotation.encode(), 1)
        with self._lock, suppress(sqlite3.Error):
            self._database.execute("REPLACE INTO tags VALUES (?, ?)", (key, packed))

    def close(self) -> None:
        self._database.close()
