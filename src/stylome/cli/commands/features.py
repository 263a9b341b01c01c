"""stylome features"""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Literal

import typer

from stylome import progress
from stylome.cli.features import Describing
from stylome.cli.groups import with_groups
from stylome.cli.output import Output
from stylome.cli.sources import Reading

app = typer.Typer()


@app.command()
@with_groups
def features(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE...", help="Files, folders or tables.")],
    reading: Reading,
    choice: Describing,
    out: Annotated[
        Path | None,
        typer.Option("--out", "--output", "-o", metavar="FILE", help="A .csv or .parquet file to write."),
    ] = None,
    format: Annotated[Literal["csv", "json"], typer.Option(help="Of standard output.")] = "csv",
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a report.")] = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Also write a case record.")] = None,
) -> None:
    """Measure every feature of every text, as a table."""
    from stylome.saving import replacing
    from stylome.tasks.describe.table import as_csv, measure_features, writer_for

    write = out and writer_for(out)
    measured = measure_features(reading.everything(*sources), **choice.options())
    table = measured.frame
    if out and write:
        with replacing(out) as draft:
            write(table, draft)
        progress.note(f"Table written to {out}")
    else:
        sys.stdout.buffer.write((as_csv(table) if format == "csv" else table.write_json() + "\n").encode())
    with redirect_stdout(sys.stderr):  # Standard output is for the table alone.
        Output(report=report).emit(measured)
