"""stylome pca"""

from pathlib import Path
from typing import Annotated

import typer

import stylome
from stylome.cli.figures import Illustrated
from stylome.cli.groups import option, with_groups
from stylome.cli.methods import Sampling, frequencies_in
from stylome.cli.sources import Reading

app = typer.Typer()


@app.command()
@with_groups
def pca(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE...", help="Texts, or a frequency table.")],
    output: Illustrated,
    counting: Sampling,
    reading: Reading,
    matrix: Annotated[str, option("correlation|covariance", "stylo's PCR, or its PCV.")] = "correlation",
    out: Annotated[Path | None, option("FILE.csv", "Write every word's loadings.")] = None,
) -> None:
    """Plot texts by the principal components of their 100 most frequent words."""
    from stylome.saving import replacing

    result = stylome.pca(
        frequencies_in(*sources) or reading.everything(*sources), matrix, **counting.options()
    )
    if out:
        with replacing(out) as draft:
            draft.write_text(result.loadings_table().to_csv(), "utf-8", "replace", newline="")
    output.emit(result)
