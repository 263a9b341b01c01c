"""Labelled bars, one under another."""

from collections.abc import Sequence
from dataclasses import dataclass

from stylome.report.charts.drawing import (
    BLUE,
    INK,
    QUIET,
    Chart,
    Spec,
    as_is,
    fluid,
    layer,
    number,
    wrapped,
)

_LINE_HEIGHT = 13


@dataclass(frozen=True)
class Bar:
    """`shown` is the value in words; `interval` is drawn across the bar's end."""

    label: str
    value: float
    shown: str
    colour: str = BLUE
    interval: tuple[float, float] | None = None


def shares(name: str, caption: str, bars: Sequence[Bar], title: str, line: float | None = None) -> Chart:
    """Bars from 0 to 100%, with a dashed `line` across them."""
    x = number(
        "value", title, scale={"domain": [0, 1]}, axis={"format": "%", "values": [0, 0.25, 0.5, 0.75, 1]}
    )
    return fluid(name, caption, lambda width: _bars(bars, x, width, line))


def weights(name: str, caption: str, bars: Sequence[Bar], title: str) -> Chart:
    """Bars on either side of zero."""
    return fluid(name, caption, lambda width: _bars(bars, number("value", title), width, 0))


def _labels(labels: Sequence[str], width: int) -> tuple[Spec, list[float], int]:
    """The labels to the left of a chart, wrapped and whole; the middle of each row; the chart's height."""
    rows: list[Spec] = []
    top = 0
    for label in labels:
        lines = wrapped(label, width // 19)
        height = 24 + _LINE_HEIGHT * lines.count("\n")
        rows.append({"label": lines, "y": top + 12, "middle": top + height / 2})
        top += height
    encoding = {"y": as_is("y"), "text": {"field": "label"}}
    return (
        layer("text", rows, encoding, x=-8, align="right", fontSize=13),
        [row["middle"] for row in rows],
        top,
    )


def _bars(bars: Sequence[Bar], x: Spec, width: int, line: float | None) -> Spec:
    labels, middles, height = _labels([bar.label for bar in bars], width)
    rows: list[Spec] = [
        vars(bar) | {"y": middle, "zero": 0} for bar, middle in zip(bars, middles, strict=True)
    ]
    spans = [
        {"value": row["interval"][0], "high": row["interval"][1], "y": row["y"]}
        for row in rows
        if row["interval"]
    ]
    y = {"y": as_is("y")}
    return {
        "height": height,
        "layer": [
            labels,
            layer("rule", rows, y | {"x": x, "x2": {"field": "zero"}, "color": as_is("colour")}, size=14),
            layer("rule", spans, y | {"x": x, "x2": {"field": "high"}}, color=INK, size=1.5),
            layer("rule", [{"value": line}] * (line is not None), {"x": x}, color=QUIET, strokeDash=[3, 3]),
            layer("text", rows, y | {"text": {"field": "shown"}}, x="width", dx=8, align="left"),
        ],
    }
