"""The `stylome` program."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from stylome import progress
from stylome.cli import commands
from stylome.cli.terminal import TerminalWatcher, printable
from stylome.errors import StylomeError
from stylome.version import VERSION

BAD_INPUT = 2
# BLAS sums in an order that depends on its threads. These must give the same digits on any number of cores.
_CASEWORK = (["attribute"], ["verify"], ["demo"], ["library"])

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
for _module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{_module.name}").app)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"stylome {VERSION}")
        raise typer.Exit


@app.callback()
def _stylome(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Who wrote this text, how sure is that, and why. Try `stylome demo`."""


def main(arguments: list[str] | None = None) -> None:
    if (sys.argv[1:] if arguments is None else arguments)[:1] in _CASEWORK:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with progress.watched_by(TerminalWatcher()):
            app(arguments, prog_name="stylome")
    except StylomeError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(BAD_INPUT)
