"""Documents with their authors and metadata, and the checks on texts that every estimator makes."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import TYPE_CHECKING, Any

from stylome.errors import StylomeError

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Notice:
    """Something removed, skipped or suspect in what was read."""

    kind: str
    source: str
    message: str


@dataclass(repr=False)
class Corpus:
    """Parallel lists, one entry a document.

    scikit-learn can split it as it does an array, and each part keeps its authors and columns.

    Attributes:
        ids: Each document's name.
        texts: Its text.
        authors: Its author, or None.
        columns: The rest, by name: title, date, language, group, formatting counts and the user's own.
        notices: What reading removed, skipped or found suspect.

    Example:
        >>> corpus = stylome.read("known/")
        >>> corpus[0], corpus[:10].authors, corpus.column("title")
    """

    ids: list[str]
    texts: list[str]
    authors: list[str | None]
    columns: dict[str, list[Any]] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, key: Any) -> Any:
        """The text at a position; or a Corpus of the documents at a slice, several positions or a mask."""
        if isinstance(key, tuple) and key[1:] == (...,):  # How scikit-learn asks for rows.
            key = key[0]
        if isinstance(key, Integral):
            return self.texts[int(key)]
        if isinstance(key, str):
            raise StylomeError(f"A Corpus is indexed by position. For a column, use .column({key!r}).")
        import numpy as np

        return self.select(np.arange(len(self))[key].tolist())

    @property
    def shape(self) -> tuple[int]:
        """`(n_documents,)`. scikit-learn splits whatever lacks a shape into plain lists."""
        return (len(self),)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self)} documents by {len(set(self.authors) - {None})} authors>"

    @property
    def table(self) -> "pl.DataFrame":
        """A polars frame: `id`, `author`, `text`, and then the columns."""
        import polars as pl

        named = {"id": self.ids, "author": self.authors, "text": self.texts}
        return pl.DataFrame(
            named | self.columns, schema_overrides=dict.fromkeys(named, pl.String), strict=False
        )

    def column(self, name: str) -> list[Any]:
        """A column by its name, in any case."""
        columns: dict[str, list[Any]] = {"id": self.ids, "author": self.authors, **self.columns}
        for known, values in columns.items():
            if known.casefold() == name.strip().casefold():
                return values
        raise StylomeError(f"There is no column {name!r}. Choose one of: {', '.join(columns)}.")

    def select(self, rows: Iterable[int]) -> "Corpus":
        """The documents at these positions, in this order."""
        rows = list(rows)

        def pick(values: list[Any]) -> list[Any]:
            return [values[row] for row in rows]

        columns = {name: pick(values) for name, values in self.columns.items()}
        return Corpus(pick(self.ids), pick(self.texts), pick(self.authors), columns, self.notices)


def joined(corpora: Iterable[Corpus], columns: Iterable[str] = ()) -> Corpus:
    """One corpus with every column of any, `columns` first."""
    whole = Corpus([], [], [], {name: [] for name in columns})
    for corpus in corpora:
        for name in whole.columns | corpus.columns:
            if name not in whole.columns:
                whole.columns[name] = [None] * len(whole)
            whole.columns[name] += corpus.columns.get(name) or [None] * len(corpus)
        whole.ids += corpus.ids
        whole.texts += corpus.texts
        whole.authors += corpus.authors
        whole.notices += corpus.notices
    return whole


Texts = Corpus | Sequence[str]


def author_name(name: Any) -> Any:
    """One spelling for names that differ only in Unicode form or outer spaces; None for no name."""
    if isinstance(name, str):
        return unicodedata.normalize("NFC", name).strip() or None
    if type(name).__name__ == "NAType" or name != name:  # An empty cell in a data frame.
        return None
    return name.item() if hasattr(name, "item") else name


def one_column(values: Any, what: str) -> Any:
    """The column of a data frame or matrix that has only one. Anything else is left as it is."""
    if len(getattr(values, "shape", ())) != 2:
        return values
    if values.shape[1] != 1:
        raise StylomeError(
            f"The table of {what} has {values.shape[1]} columns. Pass only the one that holds the {what}."
        )
    return getattr(values, "iloc", values)[:, 0]


def as_corpus(texts: Texts, authors: Iterable[Any] | None = None) -> Corpus:
    """What an estimator was given, checked. Plain texts are numbered from 1."""
    if not isinstance(texts, Corpus):
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise StylomeError(
                f"Expected a list of texts or a Corpus, not one {type(texts).__name__}. "
                "Pass [text], or stylome.read(path) for files."
            )
        texts = list(one_column(texts, "texts"))
        for number, text in enumerate(texts, 1):
            if not isinstance(text, str):
                raise StylomeError(f"Text {number} is {type(text).__name__}, not str. Remove or convert it.")
        texts = Corpus(list(map(str, range(1, len(texts) + 1))), texts, [None] * len(texts))
    if authors is None:
        return texts
    given = [authors] * len(texts) if isinstance(authors, str) else list(one_column(authors, "labels"))
    if len(given) != len(texts):
        raise StylomeError(f"There are {len(texts)} texts but {len(given)} labels. Give one label a text.")
    names = {name: author_name(name) for name in set(given)}
    return Corpus(texts.ids, texts.texts, [names.get(name) for name in given], texts.columns, texts.notices)


def as_known(texts: Texts, authors: Iterable[Any] | None = None) -> Corpus:
    """As `as_corpus`, for texts that must each have an author."""
    corpus = as_corpus(texts, authors)
    if not len(corpus):
        raise StylomeError("There are no known texts. Give at least one text for each author.")
    if None in corpus.authors:
        raise StylomeError(
            f"Text {corpus.ids[corpus.authors.index(None)]} has no author. Name files Author_Title.txt, "
            "keep a folder for each author, or give an author column."
        )
    return corpus
