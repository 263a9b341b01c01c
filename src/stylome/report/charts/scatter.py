"""Labelled points in a plane: maps, principal components and Zeta's markers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stylome.report.charts.colours import GREY, INK, QUIET, author_colour
from stylome.report.charts.drawing import (
    NARROW,
    SHAPES,
    SMALLEST_FONT,
    WIDE,
    Chart,
    Spec,
    as_is,
    chart,
    is_greyscale,
    key_columns,
    layer,
    number,
    shortened,
    text_width,
)

MOST_POINTS = 1000
_MOST_KEYS, _LONGEST_KEY, _LONGEST_LABEL = 36, 24, 34
_AXIS_ROOM, _PAGE, _KEY_ROW = 60, 780, 15
_REACHES = (6, 14, 24, 36, 50, 66)
_DIRECTIONS = ((1, 0), (-1, 0), (0, -1), (0, 1), (0.7, -0.7), (0.7, 0.7), (-0.7, -0.7), (-0.7, 0.7))


@dataclass(frozen=True)
class Point:
    """Points of one `key`, such as an author, share a colour and a shape."""

    x: float
    y: float
    label: str = ""
    key: str | None = None


def scatter(
    name: str,
    caption: str,
    points: Sequence[Point],
    titles: tuple[str, str],
    keys: Sequence[str] = (),
    has_scale: bool = True,
) -> Chart:
    """`keys` are in the order of their colours. Of too many points the caption says how many are shown."""
    if len(points) > MOST_POINTS:
        caption += f" {MOST_POINTS:,} of {len(points):,} are drawn."
        points = [points[at] for at in np.linspace(0, len(points) - 1, MOST_POINTS).astype(int)]
    (wide, placed), (narrow, _) = (_plot(points, titles, keys, has_scale, width) for width in (WIDE, NARROW))
    if placed < sum(bool(point.label) for point in points):
        caption += f" There is room for {placed:,} of the names."
    return chart(name, caption, wide, narrow)


def _plot(
    points: Sequence[Point], titles: tuple[str, str], keys: Sequence[str], has_scale: bool, whole: int
) -> tuple[Spec, int]:
    """The specification, and how many labels it holds."""
    numbers = {key: at for at, key in enumerate(keys)}
    listed = sorted(keys) if 1 < len(keys) <= (2 * len(SHAPES) if is_greyscale() else _MOST_KEYS) else []
    names = [shortened(key, _LONGEST_KEY) for key in listed]
    names = names if len(set(names)) == len(names) else listed
    columns, width = key_columns(names, whole - 20), whole - _AXIS_ROOM
    labelled = sum(bool(point.label) for point in points)
    height = min(360 + 4 * labelled, _PAGE - _KEY_ROW * -(-len(names) // columns), 3 * width // 2)
    height = max(height, 300)

    values = np.array([(point.x, point.y) for point in points])
    span = np.where(np.ptp(values, axis=0) > 0, np.ptp(values, axis=0), 1)
    low, high = values.min(axis=0) - 0.06 * span, values.max(axis=0) + 0.06 * span
    pixels = np.abs([0, height] - (values - low) / (high - low) * [width, height]).round(1)
    rows = [
        {"x": x, "y": y, "colour": author_colour(own := numbers.get(point.key or "")), "shape": _shape(own)}
        for point, (x, y) in zip(points, pixels.tolist(), strict=True)
    ]
    for row, point in zip(rows, points, strict=True):
        # Where only some points are named, the others are their background.
        is_faint = labelled and not point.label
        row |= {"size": 60 if (len(rows) if is_faint else labelled or len(rows)) < 150 else 30}
        row |= {"opacity": 0.45 if is_faint else 0.9}
    placed = _placed([_label(point, bool(listed)) for point in points], pixels, width, height)
    labels: list[Spec] = [own | {"colour": rows[at]["colour"] if keys else INK} for at, own in placed.items()]

    axis = {} if has_scale else {"labels": False, "ticks": False, "grid": False}
    axes = {
        field: number(field, title, scale={"domain": [start, end], "nice": False, "zero": False}, axis=axis)
        for field, title, start, end in zip("xy", titles, low.tolist(), high.tolist(), strict=True)
    }
    legend = {
        "orient": "bottom",
        "columns": columns,
        "symbolOpacity": 1,
        "symbolLimit": 0,
        "labelFontSize": 11,
    }
    styles = [numbers[key] for key in listed]
    key = {
        channel: {
            "field": "key",
            "type": "nominal",
            "scale": {"domain": names, "range": looks},
            "legend": legend,
        }
        for channel, looks in (
            ("fill", list(map(author_colour, styles))),
            ("shape", list(map(_shape, styles))),
        )
        if listed
    }
    at = {"x": as_is("x"), "y": as_is("y")}
    marks = at | {"color": as_is("colour"), "shape": {"field": "shape", "type": "nominal", "scale": None}}
    marks |= {"size": as_is("size"), "opacity": as_is("opacity")}
    leaders = [one for one in labels if one["reach"] > _REACHES[0]]
    line = {"x": as_is("x1"), "y": as_is("y1"), "x2": {"field": "x2"}, "y2": {"field": "y2"}}
    text = at | {"text": {"field": "label"}, "color": as_is("colour")}
    corner = {"x": low[0], "y": low[1], "key": "".join(names[:1])}
    spec = {
        "width": width,
        "height": height,
        "view": {"stroke": QUIET, "strokeWidth": 0.5},
        "resolve": {"scale": dict.fromkeys(("fill", "shape", "color"), "independent")},
        "layer": [
            layer("point", [corner], axes | key, opacity=0, size=70, stroke=None),
            layer("rule", leaders, line, color=GREY, size=0.6),
            layer("point", rows, marks, filled=True),
            layer("text", labels, text, fontSize=SMALLEST_FONT),
        ],
    }
    return spec, len(labels)


def _label(point: Point, has_legend: bool) -> str:
    """A long label first loses its author, whom the legend names."""
    is_long = has_legend and len(point.label) > _LONGEST_LABEL
    label = point.label.removeprefix(point.key or "").lstrip(":_ ") if is_long else point.label
    return shortened(label or point.label, _LONGEST_LABEL)


def _shape(number: int | None) -> str:
    return SHAPES[(number or 0) % len(SHAPES)]


def _placed(labels: list[str], points: np.ndarray, width: int, height: int) -> dict[int, Spec]:
    """By point, the middle of each label that can cover nothing else, and its line back to the point."""
    taken, placed = np.hstack([points - 4, points + 4])[list(map(bool, labels))], {}
    halves = np.array([(text_width(label, SMALLEST_FONT) / 2 + 1, 5.5) for label in labels])
    directions = np.array(_DIRECTIONS)
    for reach in _REACHES:
        for at in (at for at, label in enumerate(labels) if label and at not in placed):
            ends = points[at] + reach * directions
            middles = ends + np.sign(directions) * halves[at]
            boxes = np.hstack([middles - halves[at], middles + halves[at]])
            left, top, right, bottom = boxes.T[..., None]
            covers = (taken[:, 0] < right) & (taken[:, 2] > left)
            covers &= (taken[:, 1] < bottom) & (taken[:, 3] > top)
            inside = np.all((boxes[:, :2] >= 0) & (boxes[:, 2:] <= (width, height)), axis=1)
            free = inside & ~np.any(covers, axis=1)
            if free.any():
                best = free.argmax()
                taken = np.vstack([taken, boxes[best]])
                places = np.r_[middles[best], points[at], ends[best]].round(1).tolist()
                placed[at] = dict(zip(("x", "y", "x1", "y1", "x2", "y2"), places, strict=True))
                placed[at] |= {"label": labels[at], "reach": reach}
    return placed
