"""`stylome library`: keep authors on disk."""

import os
from pathlib import Path
from typing import Annotated

import typer

import stylome
from stylome.cli.features import Features
from stylome.cli.groups import with_groups
from stylome.cli.output import Output
from stylome.cli.sources import Reading, tell
from stylome.errors import StylomeError

app = typer.Typer()
library = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(library, name="library", help="Keep any number of authors on disk, to attribute against.")

Folder = Annotated[Path, typer.Argument(metavar="LIB", help="The library's folder.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Spread the work over a Dask cluster.")
]
SketchesOnly = Annotated[bool, typer.Option("--sketches-only", help="Start a library that keeps no texts.")]


@library.command()
@with_groups
def add(
    folder: Folder,
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="Files, folders or - for stdin.")
    ],
    reading: Reading,
    output: Output,
    events: Annotated[bool, typer.Option("--events", help="Read rows of actor, event and weight.")] = False,
    sketches_only: SketchesOnly = False,
    scheduler: Scheduler = None,
) -> None:
    """Add texts, making the library if need be. If it is interrupted, run it again."""
    opened = stylome.Library(folder, False if sketches_only else None, scheduler)
    if events:
        columns = {"author_column": reading.author_column, "text_column": reading.text_column}
        output.emit(opened.add_events(*sources, encoding=reading.encoding, **columns))
    else:
        output.emit(opened.add_files(*sources, on_notices=tell, **reading.options()))


@library.command("list")
@with_groups
def list_authors(folder: Folder, output: Output) -> None:
    """Show the authors, with their documents and words."""
    if not folder.exists():
        raise StylomeError(
            f"There is no library at {folder}. Check the path, or `stylome library add` to it."
        )
    output.emit(stylome.Library(folder).listing())


@library.command()
@with_groups
def remove(
    folder: Folder, authors: Annotated[list[str], typer.Argument(metavar="AUTHOR...")], output: Output
) -> None:
    """Remove authors, and everything of theirs on the disk."""
    output.emit(stylome.Library(folder).remove(*authors))


@library.command()
@with_groups
def merge(
    folder: Folder,
    others: Annotated[list[Path], typer.Argument(metavar="OTHER...", help="They stay as they are.")],
    output: Output,
    sketches_only: SketchesOnly = False,
    scheduler: Scheduler = None,
) -> None:
    """Add everything in other libraries to LIB, making it if need be."""
    output.emit(stylome.Library(folder, False if sketches_only else None, scheduler).merge(*others))


@library.command()
@with_groups
def upgrade(folder: Folder, output: Output) -> None:
    """Store what a library from an earlier release lacks, as any other write would."""
    output.emit(stylome.Library(folder).upgrade())


@library.command()
@with_groups
def links(
    folder: Folder,
    features: Features,
    output: Output,
    top: Annotated[int, typer.Option(metavar="N", help="How many pairs to list.")] = 100,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|FILE", help="Only pairs with these accounts: new_*, or a file of names."),
    ] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="NAME|FILE", help="Only pairs with one of these as the other.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only pairs with an account that began then or later.")
    ] = None,
    identical: Annotated[
        bool, typer.Option("--identical", help="List only the accounts that posted identical text.")
    ] = False,
) -> None:
    """Find accounts that may share a writer."""
    chosen = {"only": _names(only), "against": _names(against), "since": since}
    found = stylome.Library(folder).links(top, **chosen, **features.options())
    output.emit(found.identical if identical else found)


def _names(given: list[str] | None) -> list[str] | None:
    """Each value is a name, a pattern, or a file with one on each line."""
    from stylome.ingest.files import blaming

    names: list[str] = []
    for value in given or ():
        with blaming(value):
            lines = Path(value).read_text("utf-8-sig").splitlines() if os.path.isfile(value) else [value]  # noqa: PTH113
        names += filter(None, map(str.strip, lines))
    return names if given else None
