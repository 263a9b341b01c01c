"""A result's charts as files of their own."""

import base64
import os
from collections import Counter
from pathlib import Path

import vl_convert

from stylome.errors import StylomeError
from stylome.report.charts.drawing import Chart, captioned, drawing
from stylome.report.page import Report
from stylome.results import Result
from stylome.saving import replacing
from stylome.tasks.classic.files import make_folder

FORMATS = ("pdf", "svg", "png")
_DOTS_AN_INCH, _PIXELS_AN_INCH = 300, 96


def save_figures(
    result: Result, folder: str | os.PathLike[str], format: str = "pdf", greyscale: bool = False
) -> list[Path]:
    """Write each chart of a result's report to a file with its caption, such as `dendrogram.pdf`.

    Args:
        result: What any analysis returned.
        folder: It is made if need be. Files of the same names are replaced.
        format: "pdf", in which a tall tree runs over pages; "svg"; or "png", at 300 dots an inch.
        greyscale: Use shapes, dashes and hatching in place of colour.

    Returns:
        The files, in the order of the report. Charts of one name are numbered from the second.

    Example:
        >>> stylome.save_figures(stylome.pca(corpus), "figures", "svg", greyscale=True)
    """
    if format not in FORMATS:
        raise StylomeError(f"A figure cannot be saved as {format!r}. Use one of: {', '.join(FORMATS)}.")
    with drawing(greyscale) as charts:
        Report.of(result)
    make_folder(folder)
    paths, seen = [], Counter[str]()
    for chart in charts:
        seen[chart.name] += 1
        paths.append(Path(folder, f"{chart.name}{f'-{seen[chart.name]}' * (seen[chart.name] > 1)}.{format}"))
        with replacing(paths[-1]) as draft:
            draft.write_bytes(_file(chart, format))
    return paths


def _file(chart: Chart, format: str) -> bytes:
    if format == "pdf":
        return base64.b64decode(chart.pdf)
    svg = str(captioned(chart.svg, chart.caption))
    if format == "svg":
        return svg.encode()
    on_white = svg.replace(">", '><rect width="100%" height="100%" fill="white"/>', 1)
    # vl-convert takes a pixel for a point, and a browser for 1/96 of an inch.
    return vl_convert.svg_to_png(on_white, scale=72 / _PIXELS_AN_INCH, ppi=_DOTS_AN_INCH)
