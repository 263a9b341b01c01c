"""stylome compare"""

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
def compare(
    a: Annotated[Path, typer.Argument(help="A text, or several to be joined.")],
    b: Annotated[Path, typer.Argument(help="The other.")],
    reading: Reading,
    choice: Describing,
    output: Illustrated,
    reference: Annotated[
        Path | None, typer.Option(metavar="CORPUS", help="Other people's texts, to show what is unusual.")
    ] = None,
) -> None:
    """Set two texts side by side: similarity by family, and where they agree and differ most."""
    from stylome.tasks.describe import comparison

    others = reading.known(reference) if reference else None
    first, second = reading.questioned(a), reading.questioned(b)
    if len(first) == 1 and first.ids == second.ids:
        first.ids, second.ids = [str(a)], [str(b)]
    output.emit(comparison.compare(first, second, others, **choice.options()))
