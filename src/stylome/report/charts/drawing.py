"""From a specification to the SVG and PDF that a report holds.

Users' names enter a specification only as data values and scale domains, never as expressions.
"""

import base64
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import vl_convert
from markupsafe import Markup

from stylome.report.templating import legible

Spec = dict[str, Any]

WIDE, NARROW = 660, 330
INK, QUIET, LINE, GREY, BLUE, ORANGE = "#1e2329", "#5a6069", "#e6e2d8", "#a3a7ad", "#0072b2", "#e69f00"
# After Okabe and Ito, whose colours stay apart in every common kind of colour blindness.
PALETTE = [BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#7a7a7a"]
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


@dataclass(frozen=True)
class Chart:
    """`name` names a saved file. `narrow` stands in for `svg` on a phone; a `large` chart scrolls."""

    name: str
    caption: str
    svg: Markup
    pdf: str
    narrow: Markup | None = None
    large: bool = False


def chart(name: str, caption: str, spec: Spec, narrow: Spec | None = None, large: bool = False) -> Chart:
    svg = _svg(spec)
    pdf = base64.b64encode(vl_convert.svg_to_pdf(str(svg))).decode()
    return Chart(name, caption, svg, pdf, (narrow and _svg(narrow)) or None, large)


def fluid(name: str, caption: str, spec_at: Callable[[int], Spec]) -> Chart:
    """A chart drawn for a page and again for a phone, where shrinking it would leave it unreadable."""
    return chart(name, caption, fitted(spec_at(WIDE), WIDE), fitted(spec_at(NARROW), NARROW))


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


def _svg(spec: Spec) -> Markup:
    svg = vl_convert.vegalite_to_svg(_legible({"config": _THEME, **spec}), allowed_base_urls=[])
    return Markup(_TAG.sub(lambda tag: _UNUSED_ATTRIBUTES.sub("", tag[0]), svg))


def _legible(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _legible(item) for key, item in value.items()}
    return [_legible(item) for item in value] if isinstance(value, list | tuple) else legible(value)
