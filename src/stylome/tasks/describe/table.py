"""The table of every feature of every text."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from stylome import progress
from stylome.corpus import Corpus, Texts
from stylome.errors import StylomeError
from stylome.results import Result, Table, inert_cell
from stylome.tasks.describe.matrix import left_out_notes
from stylome.tasks.describe.transformer import FeatureTransformer


@dataclass(repr=False)
class Measurements(Result):
    frame: pl.DataFrame
    left_out: dict[str, str]

    def data(self) -> list[dict[str, Any]]:
        return self.frame.to_dicts()

    def table(self) -> Table:
        return Table("Features", self.frame.columns, self.frame.rows())

    def summary(self) -> list[str | Table]:
        families = Counter(name.partition(":")[0] for name in self.frame.columns if ":" in name)
        return [
            f"{families.total():,} features of {self.frame.height:,} texts.",
            Table("", ("Family", "Features"), list(families.items())),
            *left_out_notes(self.left_out),
        ]


def measure_features(texts: Texts, *, file_habits: bool = True, **options: Any) -> Measurements:
    """The table with the families that it lacks. The options are those of `feature_table`."""
    transformer = FeatureTransformer(file_habits=file_habits, fill=False, **options).set_output(
        transform="default"
    )
    matrix = transformer.fit_transform(texts)
    named = zip(transformer.get_feature_names_out(), matrix.T, strict=True)
    columns = [pl.Series(name, values, nan_to_null=True) for name, values in named]
    if isinstance(texts, Corpus):
        authors = [None if author is None else str(author) for author in texts.authors]
        columns[:0] = pl.Series("id", texts.ids, pl.String), pl.Series("author", authors, pl.String)
    return Measurements(pl.DataFrame(columns), transformer.left_out_)


def feature_table(
    texts: Texts,
    language: str | None = None,
    tagger: str | os.PathLike[str] | None = None,
    *,
    style_only: bool = False,
    file_habits: bool = True,
) -> pl.DataFrame:
    """Measure every feature of every text.

    Args:
        texts: A list or a column of texts, or a Corpus.
        language: A code such as "cs", to use its dictionary and installed tagger.
        tagger: A UDPipe model's file, or the language of an installed one, for grammar features.
        style_only: Leave out the features that follow the topic.
        file_habits: Also measure formatting, quote marks and publishing time.

    Returns:
        A polars frame with a row for each text and a named column for each feature; null where a text
        gives no value. The table of a Corpus begins with its `id` and `author`.

    Example:
        >>> stylome.feature_table(stylome.read("known/")).write_csv("features.csv")
    """
    measured = measure_features(
        texts, language=language, tagger=tagger, style_only=style_only, file_habits=file_habits
    )
    for note in left_out_notes(measured.left_out):
        progress.note(note)
    return measured.frame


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
