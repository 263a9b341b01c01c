"""`stylome library check` and `repair`."""

import typer

import stylome
from stylome.cli.commands.library import Folder, library
from stylome.cli.groups import with_groups
from stylome.cli.output import Output
from stylome.errors import StylomeError

app = typer.Typer()  # Its commands join the group `library`.


@library.command()
@with_groups
def check(folder: Folder, output: Output) -> None:
    """Read every file, and list the damaged ones. Exits with 2 if there are any."""
    checkup = stylome.Library.check(folder)
    output.emit(checkup)
    if not checkup.is_sound:
        raise StylomeError(f"Damaged in {folder}: {', '.join(fault.file for fault in checkup.faults)}.")


@library.command()
@with_groups
def repair(folder: Folder, output: Output) -> None:
    """Rebuild damaged files from the kept texts. It loses nothing, or else changes nothing."""
    output.emit(stylome.Library.repair(folder))
