"""stylome features"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from stylome import progress
from stylome.cli.features import Describing
from stylome.cli.groups import with_groups
from stylome.cli.sources import Reading, check_not_a_source

app = typer.Typer()


@app.command()
@with_groups
def features(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE...", help="Files, folders or tables.")],
    reading: Reading,
    choice: Describing,
    output: Annotated[
        Path | None,
        typer.Option("--out", "--output", "-o", metavar="FILE", help="A .csv or .parquet file to write."),
    ] = None,
    format: Annotated[Literal["csv", "json"], typer.Option(help="Of standard output.")] = "csv",
) -> None:
    """Measure every feature of every text, as a table."""
    from stylome.saving import replacing
    from stylome.tasks.describe.table import as_csv, feature_table, writer_for

    write = output and writer_for(output)
    check_not_a_source(output, sources)
    table = feature_table(reading.everything(*sources), **choice.options())
    if output and write:
        with replacing(output) as draft:
            write(table, draft)
        progress.note(f"{table.width - 2:,} features of {table.height:,} texts written to {output}")
    else:
        sys.stdout.buffer.write((as_csv(table) if format == "csv" else table.write_json() + "\n").encode())
