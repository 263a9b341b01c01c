"""The one path from a result to the screen, a pipe or a report."""

import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from stylome import progress
from stylome.cli.terminal import show
from stylome.results import Result


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


@dataclass
class Output:
    format: Annotated[Format, typer.Option(help="json and csv write only data.")] = Format.table
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a report.")] = None

    def emit(self, result: Result) -> None:
        # The report comes first, since a reader such as `head` may close the pipe.
        if self.report:
            from stylome.saving import replacing

            with replacing(self.report) as draft:
                draft.write_text(result.to_html(), encoding="utf-8", errors="replace")
            progress.note(f"Report written to {self.report}")
        if self.format is Format.table:
            show(result)
        else:
            data = result.to_json() + "\n" if self.format is Format.json else result.table().to_csv()
            sys.stdout.flush()
            sys.stdout.buffer.write(data.encode(errors="replace"))
            sys.stdout.buffer.flush()
