"""`stylome rerun`: does a case record still give its result."""

from pathlib import Path
from typing import Annotated

import typer

from stylome.cli.output import Format, Output

DIFFERENT = 1

app = typer.Typer()


@app.command()
def rerun(
    record: Annotated[Path, typer.Argument(metavar="FILE.zip", help="What --record wrote.")],
    format: Annotated[Format, typer.Option(help="json and csv write only data.")] = Format.table,
) -> None:
    """Check a case record's hashes and run it again. Exit 0 if the result is the same, and 1 if not."""
    from stylome import records

    found = records.rerun(record)
    Output(format).emit(found)
    raise typer.Exit(0 if found.same else DIFFERENT)
