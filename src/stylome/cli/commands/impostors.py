"""stylome impostors and stylome unmask: the two classic ways to test one candidate."""

from pathlib import Path
from typing import Annotated, Any

import typer

import stylome
from stylome.cli.figures import Illustrated
from stylome.cli.groups import option, with_groups
from stylome.cli.methods import DISTANCE_HELP, Counting, Pronouns, Tokens, frequencies_in
from stylome.cli.sources import Reading

app = typer.Typer()

Known = Annotated[Path, typer.Argument(metavar="KNOWN", help="Texts with their authors.")]
Candidate = Annotated[str | None, option("NAME", "The author to test; by default each in turn.")]


@app.command()
@with_groups
def impostors(
    known: Known,
    questioned: Annotated[list[Path], typer.Argument(metavar="QUESTIONED...", help="Files or folders.")],
    output: Illustrated,
    counting: Counting,
    reading: Reading,
    candidate: Candidate = None,
    distance: Annotated[str, option("DELTA", DISTANCE_HELP)] = "cosine",
    iterations: Annotated[int, option("N", "How many draws.")] = 100,
    features: Annotated[float, option("SHARE", "Of the 2,000 words, in each draw.")] = 0.5,
    impostors: Annotated[float, option("SHARE", "Of the others' texts, in each draw.")] = 0.5,
    seed: Annotated[int, option("N", "The seed of the draws.")] = 0,
) -> None:
    """Test a candidate against rivals by General Impostors."""
    asked = frequencies_in(*questioned) or reading.questioned(*questioned)
    draws = {"iterations": iterations, "features": features, "impostors": impostors, "seed": seed}
    options: dict[str, Any] = counting.options() | draws | {"distance": distance}
    output.emit(stylome.impostors(frequencies_in(known) or reading.known(known), asked, candidate, **options))


@app.command()
@with_groups
def unmask(
    known: Known,
    text: Annotated[Path, typer.Argument(metavar="TEXT", help="One text of ten chunks or more.")],
    output: Illustrated,
    reading: Reading,
    candidate: Candidate = None,
    chunk: Annotated[int, option("N", "Words in a chunk.")] = 500,
    words: Annotated[int, option("N", "The most frequent words to start with.")] = 250,
    rounds: Annotated[int, option("N", "How many times to remove words.")] = 10,
    remove: Annotated[int, option("N", "The strongest words of each side that go in a round.")] = 3,
    tokens: Tokens = None,
    delete_pronouns: Pronouns = False,
) -> None:
    """Draw unmasking curves between a long text and each candidate."""
    result = stylome.unmask(
        reading.known(known),
        reading.questioned(text),
        candidate,
        chunk=chunk,
        words=words,
        rounds=rounds,
        remove=remove,
        tokens=tokens or "stylo",
        delete_pronouns=delete_pronouns,
    )
    output.emit(result)
