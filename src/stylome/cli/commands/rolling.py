"""stylome rolling"""

from pathlib import Path
from typing import Annotated, Any

import typer

import stylome
from stylome.cli.features import Features
from stylome.cli.figures import Illustrated
from stylome.cli.groups import option, with_groups
from stylome.cli.methods import METHOD_HELP, Classic, frequencies_in
from stylome.cli.sources import Reading

app = typer.Typer()


@app.command()
@with_groups
def rolling(
    known: Annotated[Path, typer.Argument(metavar="KNOWN", help="A corpus, a library or a frequency table.")],
    text: Annotated[Path, typer.Argument(metavar="TEXT", help="One long text.")],
    output: Illustrated,
    classic: Classic,
    features: Features,
    reading: Reading,
    window: Annotated[int | None, option("N", "Words in a window: 5,000, or fewer in a short text.")] = None,
    step: Annotated[int | None, option("N", "Words between starts: a tenth of a window.")] = None,
    method: Annotated[str, option("NAME", METHOD_HELP)] = "default",
    closed: Annotated[
        bool, typer.Option("--closed", help="Assert that every part is by a candidate.")
    ] = False,
    prior_other: Annotated[float, option("P", "The chance beforehand of someone else.")] = 0.5,
    threshold: Annotated[float | None, option("P", "What a name needs; by default 0.8.")] = None,
    reference: Annotated[Path | None, option("CORPUS", "A population of outsiders.")] = None,
    top: Annotated[int, option("N", "How many candidates to list.")] = 10,
) -> None:
    """Attribute a long text window by window, to see who wrote which part."""
    from stylome.store.folder import is_library

    document, options = reading.questioned(text), features.options() | classic.options()
    options |= {"closed": closed, "prior_other": prior_other} | (
        {} if threshold is None else {"threshold": threshold}
    )
    options["reference"] = reading.known(reference) if reference else None
    candidates: Any = (
        stylome.Library(known) if is_library(known) else frequencies_in(known) or reading.known(known)
    )
    output.emit(stylome.rolling(candidates, document, window, step, method, top, **options))
    if classic.save_stylo:
        classic.save(candidates.snapshot().documents(candidates.authors) if is_library(known) else candidates)
