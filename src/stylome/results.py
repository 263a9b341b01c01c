"""What every analysis returns, so that one path prints, exports and draws them all."""

import csv
import io
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def inert_cell(value: Any) -> Any:
    """The value as a CSV cell that no spreadsheet runs as a formula."""
    if isinstance(value, str) and value.lstrip(" \n").startswith(_FORMULA_STARTS):
        return "'" + value
    return value


def format_cell(value: Any) -> str:
    """The value as a person reads it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.3f}" if abs(value) < 100 else f"{value:,.0f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(probability: float) -> str:
    """A probability in words that never claim certainty."""
    if probability > 0.99:
        return "over 99%"
    return "under 1%" if probability < 0.01 else f"{probability:.0%}"


@dataclass(frozen=True)
class Table:
    """Rows of plain values: str, int, float, bool or None."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def to_csv(self, header: bool = True) -> str:
        out, rows = io.StringIO(), (self.columns, *self.rows) if header else self.rows
        csv.writer(out).writerows([inert_cell(cell) for cell in row] for row in rows)
        return out.getvalue()


class Result(ABC):
    @abstractmethod
    def data(self) -> Any:
        """Plain lists and dicts: what `--format json` and the HTTP API give. None stands for NaN."""

    @abstractmethod
    def table(self) -> Table:
        """The one flat table that `--format csv` gives."""

    @abstractmethod
    def summary(self) -> Sequence[str | Table]:
        """Sentences and tables for a person, the answer first."""

    def to_json(self) -> str:
        return json.dumps(self.data(), ensure_ascii=False, indent=2, allow_nan=False)

    def to_html(self) -> str:
        """A self-contained report."""
        from stylome.report.page import render

        return render(self)

    def _repr_html_(self) -> str:
        from stylome.report.page import embed

        return embed(self)
