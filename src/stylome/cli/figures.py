"""Output that can also save each chart as a file."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from stylome import progress
from stylome.cli.groups import option
from stylome.cli.output import Output
from stylome.errors import StylomeError
from stylome.results import Result, counted


class FigureFormat(StrEnum):
    pdf = "pdf"
    svg = "svg"
    png = "png"


@dataclass
class Illustrated(Output):
    figures: Annotated[Path | None, option("FOLDER", "Save each chart as a file there.")] = None
    figure_format: Annotated[FigureFormat, typer.Option(help="Of those files.")] = FigureFormat.pdf
    greyscale: Annotated[bool, typer.Option("--greyscale", help="Draw the charts without colour.")] = False

    def __post_init__(self) -> None:
        if self.figures and self.figures.is_file():
            raise StylomeError(f"{self.figures} is a file. Give --figures a folder.")

    def emit(self, result: Result) -> None:
        if self.figures:
            from stylome.report.figures import save_figures

            paths = save_figures(result, self.figures, self.figure_format.value, self.greyscale)
            progress.note(f"{counted(len(paths), 'figure')} written to {self.figures}")
        if self.report and self.greyscale:
            from stylome.report.charts.drawing import drawing

            with drawing(greyscale=True):
                super().emit(result)
        else:
            super().emit(result)
