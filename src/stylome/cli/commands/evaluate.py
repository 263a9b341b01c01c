"""stylome evaluate"""

from pathlib import Path
from typing import Annotated

import typer

from stylome.cli.features import Features
from stylome.cli.figures import Illustrated
from stylome.cli.groups import with_groups
from stylome.cli.methods import METHOD_HELP, Classic, frequencies_in
from stylome.cli.sources import Reading

app = typer.Typer()


@app.command()
@with_groups
def evaluate(
    sources: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Texts of known authorship.")],
    classic: Classic,
    features: Features,
    reading: Reading,
    output: Illustrated,
    method: Annotated[
        list[str] | None, typer.Option(metavar="NAME,...", help=f"Those to compare: {METHOD_HELP}")
    ] = None,
    split: Annotated[
        str,
        typer.Option(metavar="given|date|folds", help="How to hold texts out; by default given, or folds."),
    ] = "auto",
    folds: Annotated[int, typer.Option(metavar="N", help="The folds of cross-validation.")] = 5,
    group: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="What to hold out whole; by default the work.")
    ] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Accuracy against k, for fingerprints and Burrows's Delta.")
    ] = False,
    verification: Annotated[
        bool, typer.Option("--verification", help="Score verification in place of attribution.")
    ] = False,
) -> None:
    """Measure how well each method does on your own texts."""
    from stylome.evaluate.request import evaluated

    corpus = frequencies_in(*sources) or reading.everything(*sources)
    methods = [name.strip() for names in method or [] for name in names.split(",") if name.strip()]
    options = {"split": split, "folds": folds, "groups": group, "paper": paper, **classic.options()}
    output.emit(evaluated(corpus, methods, verification, features.options(), **options))
    classic.save(corpus)
