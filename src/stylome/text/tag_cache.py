"""Annotations kept on disk, so that no passage is tagged twice with one model.

Lemmas would give a text away, so each annotation is enciphered with its own passage as the key. Only
someone who has the passage already can find or read it.
"""

import hashlib
import sqlite3
import threading
import zlib
from contextlib import suppress
from pathlib import Path

from stylome.folders import cache_folder

_KEY_BYTES = 32


def cache_file() -> Path:
    return cache_folder() / "tags.sqlite"


class TagCache:
    """A cache that cannot be read or written costs time, never the result."""

    def __init__(self, model_digest: str) -> None:
        self._model_digest = model_digest
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        with suppress(OSError, sqlite3.Error):
            cache_file().parent.mkdir(parents=True, exist_ok=True)
            cache_file().touch(0o600)
            opened = sqlite3.connect(cache_file(), isolation_level=None, check_same_thread=False)
            self._database.close()
            self._database = opened
            opened.execute("PRAGMA synchronous = OFF")
            opened.execute("CREATE TABLE IF NOT EXISTS tags (key BLOB PRIMARY KEY, annotation BLOB)")

    def get(self, passage: str) -> str | None:
        key = self._derived("row", passage, _KEY_BYTES)
        with self._lock, suppress(sqlite3.Error, zlib.error):
            for (sealed,) in self._database.execute("SELECT annotation FROM tags WHERE key = ?", (key,)):
                return zlib.decompress(self._ciphered(sealed, passage)).decode()
        return None

    def put(self, passage: str, annotation: str) -> None:
        key = self._derived("row", passage, _KEY_BYTES)
        sealed = self._ciphered(zlib.compress(annotation.encode(), 1), passage)
        with self._lock, suppress(sqlite3.Error):
            self._database.execute("REPLACE INTO tags VALUES (?, ?)", (key, sealed))

    def close(self) -> None:
        self._database.close()

    def _ciphered(self, data: bytes, passage: str) -> bytes:
        """Its own inverse."""
        stream = self._derived("stream", passage, len(data))
        return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))

    def _derived(self, purpose: str, passage: str, size: int) -> bytes:
        return hashlib.shake_256(f"{purpose} {self._model_digest} {passage}".encode()).digest(size)
