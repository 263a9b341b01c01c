"""The options by which every command reads its sources."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from stylome import progress
from stylome.cli.groups import option
from stylome.corpus import Corpus, Notice
from stylome.ingest.notices import abridged

_SHOWN, _MOST_FILES_HASHED = 5, 10_000


@dataclass
class Reading:
    encoding: Annotated[str | None, option("NAME", "Of text files; detected if not given.")] = None
    input_format: Annotated[str | None, option("NAME", "Where no suffix tells: txt, csv, md...")] = None
    text_column: Annotated[str | None, option("NAME", "A table's column of texts.")] = None
    author_column: Annotated[str | None, option("NAME", "A table's column of authors.")] = None
    id_column: Annotated[str | None, option("NAME", "A table's column of ids.")] = None
    date_column: Annotated[str | None, option("NAME", "A table's column of dates.")] = None
    date_order: Annotated[str | None, option("dmy|mdy", "How to read 01/02/2024.")] = None
    metadata: Annotated[Path | None, option("TABLE", "Authors and other columns, one row a file.")] = None
    authors_from: Annotated[str | None, option("names|folders|contents", "Where files name authors.")] = None
    without_speech: Annotated[bool, typer.Option("--without-speech", help="Leave out quoted speech.")] = False
    keep_duplicates: Annotated[bool, typer.Option("--keep-duplicates", help="Keep repeated texts.")] = False
    # For a rerun: a table that lists files may not reach outside its own folder.
    confined: Annotated[bool, typer.Option("--confined", hidden=True)] = False

    def options(self) -> dict[str, Any]:
        """The keywords of `stylome.read`."""
        return asdict(self)

    def known(self, *paths: str | Path) -> Corpus:
        """Texts to learn from: unreadable files, empty texts and duplicates are skipped, and named."""
        from stylome.tasks.names import case_questions

        corpus = self._read(paths, known=True)
        tell(Notice("unclear", "", question) for question in sorted(case_questions(set(corpus.authors))))
        return corpus

    def questioned(self, *paths: str | Path) -> Corpus:
        """Texts that must each get an answer: none is dropped, and an unreadable file is an error."""
        return self._read(paths, questioned=True)

    def everything(self, *paths: str | Path) -> Corpus:
        """As `known`, with the questioned part of a layout that has one; the `split` column marks it."""
        return self._read(paths)

    def stream(self, *paths: str | Path, questioned: bool = False) -> Iterator[Corpus]:
        """The known or the questioned texts in batches of a bounded size."""
        from stylome.ingest.reading import stream

        for batch in stream(*paths, **self.options(), questioned=questioned, known=not questioned):
            tell(batch.notices)
            yield batch

    def _read(self, paths: Iterable[str | Path], **role: bool) -> Corpus:
        from stylome.ingest.reading import read

        corpus = read(*paths, **self.options(), **role)
        tell(corpus.notices)
        return corpus


def tell(notices: Iterable[Notice]) -> None:
    """Name what was skipped or unclear. What cleaning removed is for `stylome corpus` to show."""
    told = (notice for notice in notices if notice.kind != "removed")
    for message in abridged(told, _SHOWN, "see `stylome corpus`"):
        progress.note(message)


def file_hashes(paths: Iterable[Path | None], most: int = _MOST_FILES_HASHED) -> dict[str, str]:
    """The SHA-256 of each file named, and of those in a folder of up to `most`."""
    from stylome.records.archive import sha256_of
    from stylome.store.folder import is_library

    hashes = {}
    for path in islice(filter(None, paths), most):
        if not path.is_dir():
            inside = [path]
        else:
            inside = [*islice(path.rglob("library.json" if is_library(path) else "[!.]*"), most + 1)]
        for file in sorted(inside) if len(inside) <= most else ():
            with suppress(OSError):
                if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts):
                    hashes[str(file)] = sha256_of(file)
    return hashes
