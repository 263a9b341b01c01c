"""stylome cluster"""

import re
from pathlib import Path
from typing import Annotated

import typer

from stylome.cli.features import Features
from stylome.cli.groups import with_groups
from stylome.cli.output import Output
from stylome.cli.sources import Reading
from stylome.errors import StylomeError

app = typer.Typer()

_STEP = 100


@app.command()
@with_groups
def cluster(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="Files, folders or tables.")],
    reading: Reading,
    features: Features,
    output: Output,
    authors: Annotated[int | None, typer.Option(metavar="N", help="The number of authors, if known.")] = None,
    paragraphs: Annotated[
        bool, typer.Option("--paragraphs", help="Group the paragraphs of one document.")
    ] = False,
    distance: Annotated[
        str | None,
        typer.Option(metavar="DELTA", help="Build the tree on burrows, eder, argamon, cosine or minmax."),
    ] = None,
    words: Annotated[
        str | None,
        typer.Option(
            metavar="N|FROM-TO[:STEP]", help="Delta's commonest words. A range adds a consensus tree."
        ),
    ] = None,
    culling: Annotated[
        float, typer.Option(metavar="PERCENT", help="Delta's words must be in this many texts.")
    ] = 0,
    newick: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the tree, or the consensus tree if there is one."),
    ] = None,
    edges: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write stylo's edge list for Gephi.")
    ] = None,
) -> None:
    """Group texts by author, with no suspects."""
    from stylome.saving import replacing
    from stylome.tasks.cluster.clusterer import Clusterer

    clusterer = Clusterer(authors, distance, _word_counts(words), culling, paragraphs, **features.options())
    result = clusterer.cluster(reading.everything(*sources))
    output.emit(result)
    if newick:
        with replacing(newick) as draft:
            draft.write_text((result.consensus or result.tree).newick() + "\n", "utf-8", "replace")
    if edges:
        with replacing(edges) as draft:
            draft.write_text(result.edge_list().to_csv(), "utf-8", "replace", newline="")


def _word_counts(words: str | None) -> list[int] | None:
    if words is None:
        return None
    parts = re.fullmatch(r"(\d{1,6})(?:[-–](\d{1,6})(?::([1-9]\d*))?)?", words.replace(" ", ""))
    if not parts or int(parts[2] or parts[1]) < int(parts[1]):
        raise StylomeError(
            f"--words is {words!r}. Give a count such as 100, or a range such as 100-1000:100."
        )
    return list(range(int(parts[1]), int(parts[2] or parts[1]) + 1, int(parts[3] or _STEP)))
