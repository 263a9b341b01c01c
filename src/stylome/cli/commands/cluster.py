"""stylome cluster"""

from pathlib import Path
from typing import Annotated

import typer

from stylome.cli.features import Features
from stylome.cli.figures import Illustrated
from stylome.cli.groups import option, with_groups
from stylome.cli.methods import DISTANCE_HELP, RANGE, Pronouns, SampleSize, Tokens
from stylome.cli.sources import Reading

app = typer.Typer()


@app.command()
@with_groups
def cluster(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="Files, folders or tables.")],
    reading: Reading,
    features: Features,
    output: Illustrated,
    authors: Annotated[int | None, typer.Option(metavar="N", help="The number of authors, if known.")] = None,
    paragraphs: Annotated[
        bool, typer.Option("--paragraphs", help="Group the paragraphs of one document.")
    ] = False,
    distance: Annotated[str | None, option("DELTA", f"Build the tree on {DISTANCE_HELP}")] = None,
    words: Annotated[
        str | None, option(RANGE, "Delta's commonest words. A range adds a consensus tree.")
    ] = None,
    culling: Annotated[str, option(RANGE, "Delta's words must be in this percentage of the texts.")] = "0",
    tokens: Tokens = None,
    delete_pronouns: Pronouns = False,
    sample: SampleSize = None,
    pca: Annotated[str | None, option("correlation|covariance", "Add principal components.")] = None,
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
    from stylome.tasks.classic.ranges import parsed
    from stylome.tasks.classic.sampling import sampled
    from stylome.tasks.cluster.clusterer import Clusterer

    options = {"tokens": tokens, "delete_pronouns": delete_pronouns, "pca": pca, **features.options()}
    clusterer = Clusterer(
        authors, distance, parsed("words", words), parsed("culling", culling), paragraphs, **options
    )
    result = clusterer.cluster(sampled(reading.everything(*sources), sample)[0])
    output.emit(result)
    if newick:
        with replacing(newick) as draft:
            draft.write_text((result.consensus or result.tree).newick() + "\n", "utf-8", "replace")
    if edges:
        with replacing(edges) as draft:
            draft.write_text(result.edge_list().to_csv(), "utf-8", "replace", newline="")
