"""A likelihood ratio on its scale, and among the cases that it was validated on. Ratios are in log10."""

import numpy as np

from stylome.learn.ratios import Tippett
from stylome.report.charts.curves import curves, share
from stylome.report.charts.drawing import BLUE, INK, ORANGE, QUIET, WIDE, Spec, as_is, keyed, layer, number
from stylome.tasks.verify.verdict import SCALE

_KINDS, _COLOURS = ["Same author", "Different authors"], [BLUE, ORANGE]
_REACH = 5
_ROOM = 22  # Between a legend and its chart, for the label of this case.
_BIN = 4  # Steps of a Tippett curve.
_SHADES = {
    1: ["#eaf2fa", "#d3e5f6", "#b4d2ef", "#93bde5", "#74a9da"],
    -1: ["#fdf1e1", "#fbe1c0", "#f7cb96", "#f1b56e", "#e9a04a"],
}
_AS_RATIO = "(datum.value < 0 ? '1/' : '') + format(pow(10, abs(datum.value)), ',')"


def scale(log10_lr: float, bounds: tuple[float, float], width: int) -> Spec:
    edges = [0, *(min(reach, _REACH) for reach in SCALE.values())]
    bands: list[Spec] = [
        {"x": side * low, "x2": side * high, "colour": colour, "label": name.replace(" ", "\n")}
        for side, shades in _SHADES.items()
        for name, low, high, colour in zip(SCALE, edges, edges[1:], shades, strict=False)
    ]
    names = [band | {"x": (band["x"] + band["x2"]) / 2} for band in bands if width >= WIDE]
    ticks = list(range(1 - _REACH, _REACH, 1 if width >= WIDE else 2))
    axis = {"values": ticks, "labelExpr": _AS_RATIO, "grid": False, "domain": False, "labelOverlap": False}
    x = {"x": number("x", "Likelihood ratio", scale={"domain": [-_REACH, _REACH], "nice": False}, axis=axis)}
    span, text = x | {"x2": {"field": "x2"}}, {"text": {"field": "label"}}
    low, high, here = np.clip([*bounds, log10_lr], -_REACH, _REACH).tolist()
    unsupported = [{"x": -_REACH, "x2": low}, {"x": high, "x2": _REACH}]
    return {
        "height": 92,
        "layer": [
            layer("text", [{"label": "← A different author"}], text, x=0, y=4, align="left", color=QUIET),
            layer("text", [{"label": "The same author →"}], text, x="width", y=4, align="right", color=QUIET),
            layer("rect", bands, span | {"color": as_is("colour")}, y=50, y2=92, stroke="white"),
            layer("rect", unsupported, span, y=50, y2=92, color="#eeece6", opacity=0.9),
            layer("text", names, x | text, y=65, fontSize=11),
            layer(
                "point",
                [{"x": here}],
                x,
                y=43,
                shape="triangle-down",
                size=150,
                fill=INK,
                stroke=None,
                opacity=1,
            ),
            layer("text", [{"x": here, "label": "This case"}], x | text, y=27, fontWeight="bold"),
        ],
    }


def among_cases(tippett: Tippett, log10_lr: float) -> Spec:
    edges = tippett.log10_lr[::_BIN]
    rows = [
        {"x": low, "x2": high, "y": round(part, 4), "zero": 0, "kind": kind}
        for kind, at_least in zip(_KINDS, (tippett.same, tippett.different), strict=True)
        for low, high, part in zip(edges, edges[1:], (-np.diff(at_least[::_BIN])).tolist(), strict=False)
    ]
    y = number("y", "Share of cases", axis={"format": "%"})
    corners = {"x": _log_axis(), "x2": {"field": "x2"}, "y": y, "y2": {"field": "zero"}}
    histogram = layer(
        "rect", rows, corners | {"color": keyed("kind", _KINDS, _COLOURS, offset=_ROOM)}, opacity=0.6
    )
    return {"height": 220, "layer": [histogram, *_this_case(log10_lr)]}


def tippett_plot(tippett: Tippett, log10_lr: float | None = None) -> Spec:
    series = {
        kind: dict(zip(tippett.log10_lr, at_least, strict=True))
        for kind, at_least in zip(_KINDS, (tippett.same, tippett.different), strict=True)
    }
    spec = curves(series, _log_axis(), share("Cases at or above"), WIDE, _COLOURS, offset=_ROOM)
    return spec if log10_lr is None else spec | {"layer": spec["layer"] + _this_case(log10_lr)}


def _log_axis() -> Spec:
    return number("x", "log10 likelihood ratio", scale={"nice": False})


def _this_case(log10_lr: float) -> list[Spec]:
    rows, x = [{"x": log10_lr, "label": "This case"}], {"x": _log_axis()}
    return [
        layer("rule", rows, x, color=INK, size=1.5),
        layer("text", rows, x | {"text": {"field": "label"}}, y=-8, fontWeight="bold", fontSize=11),
    ]
