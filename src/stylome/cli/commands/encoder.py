"""stylome encoder"""

from pathlib import Path
from typing import Annotated

import typer

import stylome
from stylome.cli.groups import option, with_groups
from stylome.cli.output import Output
from stylome.cli.sources import Reading
from stylome.errors import StylomeError

app = typer.Typer()
encoder = typer.Typer(no_args_is_help=True, help="Make a style encoder for a language or a site.")
app.add_typer(encoder, name="encoder")


@encoder.command()
@with_groups
def train(
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="A corpus with authors for each kind of text.")
    ],
    out: Annotated[Path, option("FILE", "Where to write the encoder.")],
    reading: Reading,
    output: Output,
    adapt: Annotated[bool, typer.Option("--adapt", help="Start from the built-in encoder.")] = False,
    steps: Annotated[
        int | None, option("N", "Batches to learn from; by default as suits the writers.")
    ] = None,
    seed: Annotated[int, option("N", "Decides the start and the batches.")] = 0,
) -> None:
    """Learn how the writers of a population differ, for use with --encoder."""
    if len({source.stem for source in sources}) < len(sources):
        raise StylomeError(
            "Each source is a kind of text, called by its name, and two have one name. Rename one."
        )
    corpora = {source.stem: reading.known(source) for source in sources}
    output.emit(stylome.train_encoder(corpora, out, adapt, steps, seed))
