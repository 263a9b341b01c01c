"""stylome changes"""

from pathlib import Path
from typing import Annotated, Any

import typer

from stylome.cli.features import Features, saved_model
from stylome.cli.groups import with_groups
from stylome.cli.output import Output
from stylome.cli.sources import Reading
from stylome.errors import StylomeError

app = typer.Typer()


@app.command()
@with_groups
def changes(
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="One text of several paragraphs.")],
    reading: Reading,
    features: Features,
    output: Output,
    known: Annotated[
        str | None,
        typer.Option(metavar="CORPUS", help="Known authors, or a library, to name along the text."),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A fitted and saved ChangeDetector.")
    ] = None,
) -> None:
    """Find where the writer of a document changes."""
    from stylome.tasks.changes.detector import ChangeDetector

    options = features.options()
    detector = saved_model(model, options) if model else ChangeDetector(**options)
    if model and any(options.values()):
        raise StylomeError("A model keeps the features that it was fitted with. Leave out those options.")
    if not isinstance(detector, ChangeDetector):
        raise StylomeError(f"{model} holds a {type(detector).__name__}. Give a saved ChangeDetector.")
    output.emit(
        detector.detect(reading.questioned(document), None if known is None else _known(known, reading))
    )


def _known(source: str, reading: Reading) -> Any:
    from stylome.library import Library
    from stylome.store.folder import is_library

    return Library(source) if is_library(source) else reading.known(source)
