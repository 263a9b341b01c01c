"""stylome contrast"""

from pathlib import Path
from typing import Annotated

import typer

import stylome
from stylome.cli.figures import Illustrated
from stylome.cli.groups import option, with_groups
from stylome.cli.methods import Tokens
from stylome.cli.sources import Reading
from stylome.corpus import Corpus
from stylome.errors import StylomeError

app = typer.Typer()


@app.command()
@with_groups
def contrast(
    a: Annotated[Path, typer.Argument(help="A set of texts or, with --within, an author.")],
    b: Annotated[Path, typer.Argument(help="The other.")],
    output: Illustrated,
    reading: Reading,
    questioned: Annotated[list[Path] | None, option("SOURCE", "Texts to place between the two.")] = None,
    within: Annotated[Path | None, option("CORPUS", "Take A and B from this corpus, by name.")] = None,
    by: Annotated[str, option("COLUMN", "The column that holds those names.")] = "author",
    variant: Annotated[str, option("NAME", "craig, eder or chisquare.")] = "craig",
    segment: Annotated[int | None, option("N", "Words in a segment: up to 3,000, to suit the texts.")] = None,
    overlap: Annotated[int, option("N", "Words that a segment shares with the one before.")] = 0,
    rare: Annotated[int, option("N", "Leave out words with at most this many uses.")] = 2,
    threshold: Annotated[float, option("ZETA", "What a marker must pass, either way.")] = 0.1,
    tokens: Tokens = None,
    out: Annotated[Path | None, option("FOLDER", "Write the two word lists and segments.csv there.")] = None,
) -> None:
    """List the words that set two sets of texts apart, by Craig's Zeta."""
    if within:
        corpus = reading.everything(within)
        first, second = (_named(corpus, by, str(name)) for name in (a, b))
    else:
        first, second = reading.known(a), reading.known(b)
    result = stylome.contrast(
        first,
        second,
        reading.questioned(*questioned) if questioned else None,
        variant=variant,
        segment=segment,
        overlap=overlap,
        rare=rare,
        threshold=threshold,
        tokens=tokens or "stylo",
        names=(str(a), str(b)) if within else None,
    )
    if out:
        result.write(out)
    output.emit(result)


def _named(corpus: Corpus, column: str, name: str) -> Corpus:
    values = list(map(str, corpus.column(column)))
    if name not in values:
        choices = ", ".join(list(dict.fromkeys(values))[:20])
        raise StylomeError(f"No text has the {column} {name!r}. Choose one of: {choices}.")
    return corpus[[value == name for value in values]]
