"""The one path from a result to the screen, a pipe, a report or a record."""

import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from stylome import progress
from stylome.cli.terminal import show
from stylome.results import Result

# What a record, or a rerun of one, does with the command's result.
KEEPER: ContextVar[Callable[[Result], Any] | None] = ContextVar("keeper", default=None)


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


@dataclass
class Output:
    format: Annotated[Format, typer.Option(help="json and csv write only data.")] = Format.table
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a report.")] = None
    record: Annotated[
        Path | None, typer.Option(metavar="FILE.zip", help="Also write a case record, for `stylome rerun`.")
    ] = None

    @property
    def is_kept(self) -> bool:
        """Whether a report or a record needs the whole result, with its evidence."""
        return bool(self.report or KEEPER.get())

    def emit(self, result: Result) -> None:
        # Files come first, since a reader such as `head` may close the pipe.
        if keep := KEEPER.get():
            keep(result)
        if self.report:
            from stylome.saving import replacing

            with replacing(self.report) as draft:
                draft.write_text(result.to_html(), encoding="utf-8", errors="replace")
            progress.note(f"Report written to {self.report}")
        if self.format is Format.table:
            show(result)
        else:
            _write(result.to_json() + "\n" if self.format is Format.json else result.table().to_csv())

    def stream(self, parts: Iterable[Result]) -> None:
        """Write parts of one list as they come. The JSON or CSV is what `emit` would give for the whole."""
        for number, part in enumerate(parts):
            if self.format is Format.json:
                _write(("," if number else "[") + part.to_json()[1:-2])
            else:
                _write(part.table().to_csv(header=not number))
        if self.format is Format.json:
            _write("\n]\n")


def _write(data: str) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(data.encode(errors="replace"))
    sys.stdout.buffer.flush()
