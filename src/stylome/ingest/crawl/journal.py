"""The responses of one site's crawl, kept on disk so that the crawl can resume."""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass, replace

from stylome.errors import StylomeError
from stylome.folders import cache_folder

DAY = 24 * 3600
KEPT_SECONDS = 7 * DAY
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS responses (url TEXT PRIMARY KEY, status, content_type, body, location, problem);
CREATE TABLE IF NOT EXISTS times (name TEXT PRIMARY KEY, value);
"""


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    content_type: str = ""
    body: bytes = b""
    location: str = ""
    problem: str = ""


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_SCHEMA)

    def __len__(self) -> int:
        return self._database.execute("SELECT count(*) FROM responses").fetchone()[0]

    def find(self, url: str) -> Response | None:
        row = self._database.execute("SELECT * FROM responses WHERE url = ?", [url]).fetchone()
        return row and replace(Response(*row), body=zlib.decompress(row[3]))

    def add(self, response: Response) -> None:
        packed = replace(response, body=zlib.compress(response.body, 1))
        self._database.execute("REPLACE INTO responses VALUES (?, ?, ?, ?, ?, ?)", astuple(packed))
        self._set("fetched", time.time())

    def begin(self, fresh: bool, reread: bool) -> None:
        """Keep the pages of an unfinished crawl and, to `reread` them, those of one finished today."""
        age = time.time() - self._get("fetched")
        if fresh or age > KEPT_SECONDS or (self._get("finished") and not (reread and age < DAY)):
            self._database.execute("DELETE FROM responses")
        self._set("finished", 0)

    def finish(self) -> None:
        self._set("finished", time.time())

    @property
    def not_before(self) -> float:
        """When the server said to come back. It binds the next run too."""
        return self._get("not before")

    @not_before.setter
    def not_before(self, moment: float) -> None:
        self._set("not before", moment)

    def _get(self, name: str) -> float:
        row = self._database.execute("SELECT value FROM times WHERE name = ?", [name]).fetchone()
        return row[0] if row else 0

    def _set(self, name: str, value: float) -> None:
        self._database.execute("REPLACE INTO times VALUES (?, ?)", [name, value])


@contextmanager
def journal_of(start: str) -> Iterator[Journal]:
    path = cache_folder() / "crawls" / f"{hashlib.sha256(start.encode()).hexdigest()[:16]}.sqlite"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for old in path.parent.glob("*.sqlite"):
            if (
                time.time() - old.stat().st_mtime > KEPT_SECONDS
                and not old.with_suffix(".sqlite-wal").exists()
            ):
                old.unlink()
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            yield Journal(database)
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise StylomeError(f"{start} is already being crawled. Wait for that crawl to end.") from error
        raise StylomeError(
            f"Cannot keep the fetched pages in {path}: {error}. Make room, delete that file, "
            "or set STYLOME_HOME to another folder."
        ) from error
