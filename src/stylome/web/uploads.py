"""Files and pasted texts that wait on the server to be analysed, with the user's corrections."""

import hashlib
import os
import re
import secrets
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, Literal

from pydantic import Field

from stylome.corpus import Corpus, Notice, author_name, joined
from stylome.errors import StylomeError
from stylome.ingest.document import COLUMNS
from stylome.ingest.files import Entry
from stylome.ingest.formats import TABLES, split_name
from stylome.ingest.listing import list_files
from stylome.ingest.options import Options
from stylome.ingest.reading import read_entries
from stylome.web import limits
from stylome.web.corrections import View, corrected
from stylome.web.forms import Name, Strict
from stylome.web.limits import Refusal

# "labelled" texts are known ones that keep their near duplicates, whose labels can differ.
Role = Literal["known", "labelled", "questioned", "all"]

_UNFIT_IN_NAMES = re.compile(r'[\x00-\x1f:*?"<>|]' if os.name == "nt" else "[\x00-\x1f]")
_DEEPEST = 20


class Reading(Strict):
    """Each is worked out if it is not given."""

    authors_from: Literal["names", "folders", "contents"] | None = Field(None, title="Authors from")
    encoding: Name | None = Field(None, title="Encoding")
    text_column: Name | None = Field(None, title="Text column")
    author_column: Name | None = Field(None, title="Author column")
    id_column: Name | None = Field(None, title="Id column")
    date_order: Literal["dmy", "mdy"] | None = Field(None, title="Date order")
    without_speech: bool = Field(False, title="Leave out quoted speech")
    keep_duplicates: bool = Field(False, title="Keep duplicates")


class Upload:
    """Each drop of files is a folder of its own, read as one source on a command line would be."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.size = folder, 0
        self.destinations: set[Path] = set()  # The libraries that it was added to.
        self._drops: list[Path] = []
        self._hashes: dict[str, str] = {}  # By a file's path in the upload.
        self._pasted: list[Corpus] = []
        self._options: dict[str, Any] = {}
        self._authors: dict[str, str | None] = {}
        self._removed: dict[str, list[str]] = {}  # Each with the hidden copies that went with it.
        self._last_read: tuple[Role, Corpus, set[str]] | None = None
        self._view: View | None = None
        self._lock = threading.Lock()

    def add_files(self, files: Iterable[tuple[str, IO[bytes]]]) -> None:
        """A name may hold folders, but never leads out of the drop."""
        placed = [(_safe_path(name), content) for name, content in files]
        # Beside a stray file, a corpus's folder would pass for an author's. A table may describe it, though.
        loose = {path for path, _ in placed if len(path.parts) == 1 and split_name(path.name)[1] != "zip"}
        if any(split_name(path.name)[1] in TABLES for path in loose):
            loose = set()
        with self._lock:
            drops: dict[bool, Path] = {}
            size, hashes = 0, {}
            for path, content in placed:
                drop = drops.setdefault(path in loose, self.folder / str(len(self._drops) + len(drops) + 1))
                try:
                    hashes[str(drop.name / path)] = _store(content, drop / path)
                    size += (drop / path).stat().st_size
                except OSError as error:
                    for drop in drops.values():
                        shutil.rmtree(drop, ignore_errors=True)
                    raise StylomeError(f"Cannot keep {path!s:.200}: {error.strerror}. Rename it.") from error
            self._drops += drops.values()
            self._hashes = self._hashes | hashes
            self.size, self._last_read = self.size + size, None

    def add_texts(self, texts: Corpus) -> None:
        with self._lock:
            source = [f"pasted {len(self._pasted) + 1}"] * len(texts)
            self._pasted.append(replace(texts, columns=texts.columns | {"source": source}))
            self.size, self._last_read = self.size + sum(map(len, texts.texts)), None

    def name(self, authors: Mapping[str, str | None]) -> None:
        """Here and below, documents are known by their keys in the `view`."""
        with self._lock:
            self._authors |= {key: author_name(author) for key, author in authors.items()}

    def remove(self, keys: Iterable[str]) -> None:
        with self._lock:
            copies = self._view.copies if self._view else {}
            if new := {key: copies.get(key, []) for key in keys if key not in self._removed}:
                self._removed, self._view = self._removed | new, None

    def restore(self, keys: Iterable[str]) -> None:
        with self._lock:
            for key in self._removed.keys() & keys:
                del self._removed[key]
                self._view = None

    @property
    def options(self) -> dict[str, Any]:
        return self._options

    def read_with(self, options: dict[str, Any]) -> None:
        Options.of(options)
        with self._lock:
            self._options, self._last_read = options, None

    def view(self, role: Role) -> View:
        """As corrected. What could not be read is among its corpus's notices."""
        with self._lock:
            _, corpus, distinct = self._as_read(role)
            view = self._view = self._view or corrected(corpus, self._removed, distinct)
            authors = list(map(self._authors.get, view.keys, view.corpus.authors))
        return replace(view, corpus=replace(view.corpus, authors=authors), hashes=self._hashes)

    def authors(self) -> set[str | None]:
        """Every name in it, as read or as corrected, on removed documents too."""
        with self._lock:
            names = set(self._authors.values())
            role = self._last_read[0] if self._last_read else "all"
            with suppress(StylomeError):
                names.update(self._as_read("all" if role == "questioned" else role)[1].authors)
        return names

    def _as_read(self, role: Role) -> tuple[Role, Corpus, set[str]]:
        """With the sources whose duplicates are to be left out, once the user's removals are known."""
        if not self._last_read or self._last_read[0] != role:
            distinct: set[str] = set()
            corpus = joined([*self._bounded(self._read(role, distinct)), *self._pasted], COLUMNS)
            self._last_read, self._view = (role, corpus, distinct), None
        return self._last_read

    def _read(self, role: Role, distinct: set[str]) -> Iterator[Corpus]:
        options = Options.of(self._options | {"confined": True, "known": role in ("known", "labelled")})
        if role == "questioned":
            options = replace(options, authors_from="contents")
        try:
            listing = list_files(self._drops, options)
        except StylomeError as error:
            yield _only([Notice("unreadable", "", str(error))])
            return
        yield _only(listing.notices)
        if role == "questioned":
            entries = [entry for entry in listing.entries if entry.questioned] or listing.entries
            yield from _each_readable(entries, replace(options, questioned=True))
            return
        if role != "labelled" and not options.keep_duplicates:
            root = f"{self.folder}{os.sep}"
            distinct.update(one.source.removeprefix(root) for one in listing.entries if not one.questioned)
        yield from read_entries(listing.entries, replace(options, keep_duplicates=True))

    def _bounded(self, batches: Iterable[Corpus]) -> Iterator[Corpus]:
        """Within the limit on text, and without the server's own paths."""
        characters = 0
        root = re.escape(f"{self.folder}{os.sep}")
        in_upload, in_drop = re.compile(root), re.compile(rf"{root}\d+[/\\]?")
        for batch in batches:
            characters += sum(map(len, batch.texts))
            if characters > limits.UPLOAD_CHARACTERS:
                limit = f"{limits.UPLOAD_CHARACTERS:,} characters"
                raise Refusal(413, f"These files hold more than {limit}. Use the command line for them.")
            batch.ids = [in_upload.sub("", name) for name in batch.ids]
            for column in batch.columns.keys() & {"source", "work"}:
                values = batch.columns[column]
                values[:] = [in_upload.sub("", one) if isinstance(one, str) else one for one in values]
            batch.notices = [
                replace(one, source=in_drop.sub("", one.source), message=in_drop.sub("", one.message))
                for one in batch.notices
            ]
            yield batch


def _safe_path(name: str) -> Path:
    parts = [part for part in re.split(r"[/\\]", _UNFIT_IN_NAMES.sub("-", name)) if part.strip(". ")]
    return Path(*parts[-_DEEPEST:] or ["unnamed"])


def _store(content: IO[bytes], path: Path) -> str:
    """Gives the file's SHA-256."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb+") as file:
        shutil.copyfileobj(content, file)
        file.seek(0)
        return hashlib.file_digest(file, "sha256").hexdigest()


def _only(notices: list[Notice]) -> Corpus:
    return Corpus([], [], [], notices=notices)


def _each_readable(entries: Sequence[Entry], options: Options) -> Iterator[Corpus]:
    """One bad questioned file stops a reading, so halve the files until each bad one stands alone."""
    try:
        batches, characters = [], 0
        for batch in read_entries(list(entries), options):
            batches.append(batch)
            if (characters := characters + sum(map(len, batch.texts))) > limits.UPLOAD_CHARACTERS:
                break
    except StylomeError as error:
        if len(entries) == 1:
            yield _only([Notice("unreadable", entries[0].source, str(error))])
        else:
            yield from _each_readable(entries[: len(entries) // 2], options)
            yield from _each_readable(entries[len(entries) // 2 :], options)
    else:
        yield from batches


class Uploads:
    """Past the limits, those that have gone longest unused are dropped."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._uploads: dict[str, Upload] = {}
        self._lock = threading.Lock()

    def new(self) -> str:
        name = secrets.token_hex(12)
        with self._lock:
            self._uploads[name] = Upload(self._folder / name)
        self.get(name)
        return name

    def get(self, name: str) -> Upload:
        with self._lock:
            if name not in self._uploads:
                raise Refusal(404, "The server no longer has these texts. Add them again.")
            self._uploads[name] = upload = self._uploads.pop(name)
            while len(self._uploads) > 1 and self._is_full():
                shutil.rmtree(self._uploads.pop(next(iter(self._uploads))).folder, ignore_errors=True)
        return upload

    def with_room(self, name: str) -> Upload:
        if (upload := self.get(name)).size >= limits.UPLOAD_BYTES:
            limit = limits.UPLOAD_BYTES // limits.MB
            raise Refusal(413, f"These texts have reached the limit of {limit} MB. Keep them in a library.")
        return upload

    def delete_where(self, is_affected: Callable[[Upload], bool]) -> set[str]:
        names = {name for name, upload in self._uploads.copy().items() if is_affected(upload)}
        for name in names:
            self.delete(name)
        return names

    def delete(self, name: str) -> None:
        with self._lock:
            if upload := self._uploads.pop(name, None):
                shutil.rmtree(upload.folder, ignore_errors=True)

    def _is_full(self) -> bool:
        size = sum(upload.size for upload in self._uploads.values())
        return len(self._uploads) > limits.KEPT_UPLOADS or size > limits.KEPT_UPLOAD_BYTES
