"""stylome models"""

from typing import Annotated

import typer

from stylome import progress
from stylome.cli.output import Format, Output
from stylome.errors import StylomeError

app = typer.Typer()
models = typer.Typer(invoke_without_command=True, help="List and install taggers.")
app.add_typer(models, name="models")

Language = Annotated[str, typer.Argument(help="A code from the list, such as cs.")]
Formats = Annotated[Format, typer.Option(help="json and csv write only data.")]


@models.callback()
def _list_by_default(context: typer.Context, format: Formats = Format.table) -> None:
    if context.invoked_subcommand is None:
        list_all(format)


@models.command("list")
def list_all(format: Formats = Format.table) -> None:
    """Show the published taggers, their licences, and which are installed."""
    from stylome.tasks.describe.models import list_models

    Output(format).emit(list_models())


@models.command()
def install(
    language: Language,
    commercial: Annotated[
        bool, typer.Option("--commercial", help="Take an older model whose licence allows commercial use.")
    ] = False,
    mirror: Annotated[str | None, typer.Option(metavar="URL", help="A mirror of GitHub's raw files.")] = None,
    sha256: Annotated[
        str | None, typer.Option(metavar="HEX", help="Refuse a file with another digest.")
    ] = None,
) -> None:
    """Download a language's tagger."""
    from stylome.text import tagger_download, taggers

    code = taggers.language_of_model(language)
    place, digest = tagger_download.install(code, commercial, mirror or taggers.GITHUB, sha256)
    progress.note(f"Installed {place}, SHA-256 {digest}. Use it with --tagger {code}.")


@models.command()
def clear_cache() -> None:
    """Delete the kept tags."""
    from stylome.text.tag_cache import cache_file

    try:
        cache_file().unlink(missing_ok=True)
    except OSError as error:
        raise StylomeError(f"Cannot delete {cache_file()}: {error.strerror}. Check its folder.") from error
    progress.note(f"Deleted {cache_file()}")
