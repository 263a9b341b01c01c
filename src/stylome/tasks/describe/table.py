"""The table of every feature of every text."""

import os
from collections.abc import Callable
from pathlib import Path

import polars as pl

from stylome import progress
from stylome.corpus import Corpus, Texts
from stylome.errors import StylomeError
from stylome.results import inert_cell
from stylome.tasks.describe.sheet import left_out_notes
from stylome.tasks.describe.transformer import FeatureTransformer


def feature_table(
    texts: Texts,
    language: str | None = None,
    tagger: str | os.PathLike[str] | None = None,
    *,
    style_only: bool = False,
    file_habits: bool = True,
) -> pl.DataFrame:
    """A row for each text and a named column for each feature; null where a text gives no value.

    The table of a Corpus begins with its `id` and `author`.
    """
    transformer = FeatureTransformer(
        style_only=style_only, file_habits=file_habits, tagger=tagger, language=language, fill=False
    )
    matrix = transformer.fit_transform(texts)
    for note in left_out_notes(transformer.left_out_):
        progress.note(note)
    names = transformer.get_feature_names_out().tolist()
    columns = [
        pl.Series(name, values, nan_to_null=True) for name, values in zip(names, matrix.T, strict=True)
    ]
    if isinstance(texts, Corpus):
        authors = [None if author is None else str(author) for author in texts.authors]
        columns[:0] = pl.Series("id", texts.ids, pl.String), pl.Series("author", authors, pl.String)
    return pl.DataFrame(columns)


def as_csv(table: pl.DataFrame) -> str:
    """With ids and authors that no spreadsheet runs as formulas."""
    names = [column for column in table if column.dtype == pl.String]
    inert = [pl.Series(column.name, list(map(inert_cell, column)), pl.String) for column in names]
    return table.with_columns(*inert, pl.col(pl.Float64).round(6)).write_csv()


def writer_for(path: Path) -> Callable[[pl.DataFrame, Path], object]:
    """How to write a table to this path. Call it early to refuse a bad one before long work."""
    if path.suffix.lower() == ".parquet":
        return pl.DataFrame.write_parquet
    if path.suffix.lower() == ".csv":  # Excel takes a file without a byte-order mark for the local code page.
        return lambda table, draft: draft.write_bytes(as_csv(table).encode("utf-8-sig"))
    raise StylomeError(f"Cannot write {path}. End it in .csv or .parquet.")
