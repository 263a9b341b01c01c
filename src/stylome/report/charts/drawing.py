"""From a specification to the SVG and PDF that a report holds.

Users' names enter a specification only as data values and scale domains, never as expressions.
"""

import base64
import io
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import vl_convert
from markupsafe import Markup

from stylome.report.charts.colours import BLUE as BLUE
from stylome.report.charts.colours import GREY, INK, LINE, PALETTE, QUIET, in_grey
from stylome.report.charts.colours import ORANGE as ORANGE
from stylome.report.templating import legible

Spec = dict[str, Any]

WIDE, NARROW = 660, 330
# WIDE is the width of A4 within its margins. There, the smallest lettering prints at 7.5 points.
SMALLEST_FONT = 10
SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right"]

_LETTERING = {"labelFontSize": 12, "labelColor": QUIET, "titleFontSize": 12, "titleColor": QUIET}
_THEME = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",  # The same widths, so labels fit everywhere.
    "aria": False,
    "background": None,
    "view": {"stroke": None},
    "axis": _LETTERING
    | {"titleFontWeight": "normal", "titlePadding": 8, "gridColor": LINE, "labelLimit": 0, "tickCount": 5}
    | {"domainColor": GREY, "tickColor": GREY},
    "axisY": {"domain": False, "ticks": False, "labelPadding": 6},
    "legend": _LETTERING | {"orient": "top", "title": None, "labelLimit": 0, "offset": 10},
    "text": {"fontSize": 12, "color": INK, "lineBreak": "\n", "lineHeight": 13},
    "range": {"category": PALETTE, "symbol": SHAPES},
}
# Styles are against the pages' security policy, and the rest is only weight.
_UNUSED_ATTRIBUTES = re.compile(r' (?:style|class|role|pointer-events|aria-\w+)="[^"]*"')
_TAG = re.compile("<[^>]+>")
_SIZE = re.compile(r' (width|height)="([\d.]+)"')
_POINTS_A_PIXEL = 0.75
_CAPTION_FONT, _CAPTION_LINE = 11, 14


@dataclass(frozen=True)
class Chart:
    """`name` names a saved file. `narrow` stands in for `svg` on a phone; a `large` chart scrolls.

    A chart too tall for A4 has `pages`, which stand in for `svg` on paper and in the PDF.
    """

    name: str
    caption: str
    svg: Markup
    pdf: str
    narrow: Markup | None = None
    large: bool = False
    pages: tuple[Markup, ...] = ()


_drawing: ContextVar[tuple[bool, list[Chart] | None]] = ContextVar("drawing", default=(False, None))


@contextmanager
def drawing(greyscale: bool = False) -> Iterator[list[Chart]]:
    """Draw in this style meanwhile, and collect the charts in the yielded list."""
    charts: list[Chart] = []
    token = _drawing.set((greyscale, charts))
    try:
        yield charts
    finally:
        _drawing.reset(token)


def is_greyscale() -> bool:
    return _drawing.get()[0]


def chart(
    name: str,
    caption: str,
    spec: Spec,
    narrow: Spec | None = None,
    large: bool = False,
    pages: Sequence[Spec] = (),
    hatched: bool = False,
) -> Chart:
    """In greyscale, a `hatched` chart fills its areas with patterns."""
    svg, sheets = _svg(spec, name if hatched else None), tuple(map(_svg, pages))
    small = _svg(narrow, f"narrow-{name}" if hatched else None) if narrow else None
    pdf = _pdf([captioned(sheet, caption) for sheet in sheets or (svg,)])
    drawn = Chart(name, caption, svg, base64.b64encode(pdf).decode(), small, large, sheets)
    if (charts := _drawing.get()[1]) is not None:
        charts.append(drawn)
    return drawn


def fluid(name: str, caption: str, spec_at: Callable[[int], Spec], hatched: bool = False) -> Chart:
    """A chart drawn for a page and again for a phone, where shrinking it would leave it unreadable."""
    return chart(name, caption, fitted(spec_at(WIDE), WIDE), fitted(spec_at(NARROW), NARROW), hatched=hatched)


def fitted(spec: Spec, width: int) -> Spec:
    return spec | {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}


def layer(mark: str, rows: Iterable[Spec], encoding: Spec, **style: Any) -> Spec:
    return {"data": {"values": list(rows)}, "mark": {"type": mark, **style}, "encoding": encoding}


def number(field: str, title: str | None = None, **options: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **options}


def as_is(field: str) -> Spec:
    """A field that holds pixels, or the colours themselves."""
    return {"field": field, "type": "nominal" if field == "colour" else "quantitative", "scale": None}


def keyed(field: str, names: Sequence[str], colours: Sequence[str] = PALETTE, **legend: Any) -> Spec:
    scale = {"domain": list(names), "range": list(colours)}
    return {"field": field, "type": "nominal", "scale": scale, "legend": legend}


def key_columns(names: Sequence[str], width: int) -> int:
    """How many of a legend's entries fit side by side."""
    return max(1, (width - 50) // (30 + 6 * max(map(len, names), default=0)))


def wrapped(label: str, characters: int) -> str:
    return "\n".join(textwrap.wrap(label, characters, max_lines=12, placeholder="…"))


def shortened(label: str, characters: int) -> str:
    """On one line. The middle goes, since names differ most at their ends."""
    label, tail = " ".join(label.split()), characters // 3
    return label if len(label) <= characters else f"{label[: characters - tail - 1]}…{label[-tail:]}"


def text_width(label: str, size: float) -> float:
    """About how many pixels the longest line takes."""

    def ems(character: str) -> float:
        if character in "MWmw…" or unicodedata.east_asian_width(character) in "WF":
            return 1 if character > "z" else 0.87
        return 0.28 if character in "fijlrtI.,:;' -" else 0.71 if character.isupper() else 0.56

    return size * max(sum(map(ems, line)) for line in label.split("\n"))


def captioned(svg: Markup, caption: str) -> Markup:
    """With the caption beneath, for a file that will be read apart from its report."""
    width, height = (float(size) for _, size in _SIZE.findall(str(svg).partition(">")[0]))
    width, caption = max(width, NARROW), legible(caption)
    characters = 0.9 * (width - 10) * len(caption) / (text_width(caption, _CAPTION_FONT) or 1)
    lines = wrapped(caption, max(10, int(characters))).splitlines()
    line = Markup('<text x="5" y="{:g}" font-family="{}" font-size="{}" fill="#222222">{}</text>')
    texts = "".join(
        line.format(height + _CAPTION_LINE * at, _THEME["font"], _CAPTION_FONT, text)
        for at, text in enumerate(lines, 1)
    )
    height += _CAPTION_LINE * len(lines) + 6
    opening, _, body = str(svg).rpartition("</svg>")[0].partition(">")
    opening = re.sub(r' viewBox="[^"]*"', "", _SIZE.sub("", opening))
    size = f'width="{width:g}" height="{height:g}" viewBox="0 0 {width:g} {height:g}"'
    return Markup(f"{opening} {size}>{body}{texts}</svg>")


def _svg(spec: Spec, hatching: str | None = None) -> Markup:
    svg = vl_convert.vegalite_to_svg(_legible({"config": _THEME, **spec}), allowed_base_urls=[])
    svg = _TAG.sub(lambda tag: _UNUSED_ATTRIBUTES.sub("", tag[0]), svg)
    return Markup(in_grey(svg, hatching) if is_greyscale() else svg)


def _pdf(pages: Sequence[Markup]) -> bytes:
    """At the size that a browser prints them: vl-convert would take a pixel for a point."""
    sized = (
        _SIZE.sub(lambda size: f' {size[1]}="{float(size[2]) * _POINTS_A_PIXEL}"', page, 2) for page in pages
    )
    files = list(map(vl_convert.svg_to_pdf, map(str, sized)))
    if len(files) == 1:
        return files[0]
    import pypdfium2

    from stylome.ingest.formats.pdf import ONE_THREAD

    with ONE_THREAD, pypdfium2.PdfDocument.new() as whole:
        for file in files:
            with pypdfium2.PdfDocument(file) as page:
                whole.import_pages(page)
        whole.save(joined := io.BytesIO())
    return joined.getvalue()


def _legible(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _legible(item) for key, item in value.items()}
    return [_legible(item) for item in value] if isinstance(value, list | tuple) else legible(value)
