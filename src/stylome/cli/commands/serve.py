"""stylome serve"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from stylome import progress
from stylome.errors import StylomeError

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8765,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback address needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="STYLOME_TOKEN", metavar="SECRET", help="What every client must give."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A further host name to answer to.")
    ] = None,
    libraries: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where the libraries are, each as NAME.stylome.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="From a terminal, open the workbench.")] = True,
) -> None:
    """Start the workbench and the HTTP API."""
    from stylome.folders import data_folder
    from stylome.store.folder import is_library
    from stylome.web.guard import Access

    if token is None:  # typer takes an empty variable for none, and the server would be open.
        token = os.environ.get("STYLOME_TOKEN")
    access = Access(host.strip("[]"), token, allow_host or ())
    if libraries and (is_library(libraries) or libraries.is_file()):
        raise StylomeError(f"{libraries} is not a folder of libraries. Name the folder that holds it.")

    from stylome.web.server import Server

    server = Server(libraries or data_folder() / "libraries", access, port)
    progress.note(f"The workbench is at {server.address}/ and Ctrl-C stops it.")
    if browser and sys.stderr.isatty():
        typer.launch(server.address)
    with suppress(KeyboardInterrupt):
        server.run()
