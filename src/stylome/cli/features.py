"""The options that choose which features an analysis uses."""

import os
from dataclasses import asdict, dataclass
from typing import Annotated, Any

import typer


@dataclass
class Describing:
    """For the commands that show every family, those of the file included."""

    style_only: Annotated[
        bool, typer.Option("--style-only", help="Leave out the features that follow the topic.")
    ] = False
    tagger: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|LANGUAGE",
            help="Add grammar features: a UDPipe model, or an installed one's language.",
        ),
    ] = None
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Use this language's dictionary and installed tagger.")
    ] = None

    def options(self) -> dict[str, Any]:
        """Keyword arguments for the API."""
        return asdict(self)


@dataclass
class Features(Describing):
    file_habits: Annotated[
        bool, typer.Option("--file-habits", help="Also use formatting, quote marks and publishing time.")
    ] = False
    encoder: Annotated[
        str | None, typer.Option(metavar="FILE", help="Use this encoder in place of the built-in one.")
    ] = None


def saved_model(path: str | os.PathLike[str], options: dict[str, Any]) -> Any:
    """A saved model. It takes from `options` those that name its files, such as the tagger."""
    from stylome.saving import load
    from stylome.saving.paths import PATH_PARAMETERS

    return load(path, **{name: options.pop(name) for name in PATH_PARAMETERS if name in options})
