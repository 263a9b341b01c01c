"""The options by which every command reads its sources."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from stylome import progress
from stylome.cli.groups import option
from stylome.corpus import Corpus, Notice
from stylome.ingest.notices import abridged

_SHOWN = 5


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

    def options(self) -> dict[str, Any]:
        """The keywords of `stylome.read`."""
        return asdict(self)

    def known(self, *paths: str | Path) -> Corpus:
        """Texts to learn from: unreadable files, empty texts and duplicates are skipped, and named."""
        return self._read(paths, known=True)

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
