"""stylome describe"""

from pathlib import Path
from typing import Annotated

import typer

from stylome.cli.features import Describing
from stylome.cli.figures import Illustrated
from stylome.cli.groups import with_groups
from stylome.cli.sources import Reading

app = typer.Typer()


@app.command()
@with_groups
def describe(
    corpus: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Texts with their authors.")],
    reading: Reading,
    choice: Describing,
    output: Illustrated,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="Only this author or group.")] = None,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="Describe this column's groups.")] = None,
) -> None:
    """Show what marks each author: steady, rare habits, and the words preferred and avoided."""
    from stylome.tasks.describe import description

    output.emit(description.describe(reading.everything(*corpus), author=author, by=by, **choice.options()))
