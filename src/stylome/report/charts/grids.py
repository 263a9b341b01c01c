"""Square tables of shades: distances, and confusions."""

import base64
import struct
import zlib
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from stylome.report.charts.drawing import (
    INK,
    LINE,
    QUIET,
    SMALLEST_FONT,
    WIDE,
    Spec,
    as_is,
    is_greyscale,
    layer,
    number,
    shortened,
    text_width,
)

_SMALLEST_CELL, _LARGEST_CELL, _LONGEST_LABEL = SMALLEST_FONT + 1, 56, 30
_TITLE = 20
_PALE, _DARK = (250, 249, 244), (10, 62, 116)
_RAMP = [f"#{bytes(colour).hex()}" for colour in (_PALE, _DARK)]


def fits(labels: Sequence[str]) -> bool:
    """Whether a grid has room on a page for each of these labels."""
    return _side(labels) >= _SMALLEST_CELL * len(labels)


def heat_map(distances: np.ndarray, labels: Sequence[str]) -> Spec:
    """Darker is nearer. The cells are one picture, since 100 texts have 10,000 of them.

    A run of one label is labelled once, where there is room.
    """
    size = len(labels)
    near, far = np.quantile(distances[~np.eye(size, dtype=bool)], [0.005, 0.9]).tolist()
    side = min(_side(labels), _LARGEST_CELL * size)
    pixels = side * (3 if size > side / _SMALLEST_CELL else 1)
    picked = np.arange(pixels) * size // pixels
    nearness = np.clip((far - distances[np.ix_(picked, picked)]) / (far - near or 1), 0, 1)
    picture = {"url": _png(np.round(nearness * 63).astype(np.uint8) * 4)}
    scale = {"domain": [near, far], "range": _RAMP[::-1], "interpolate": "rgb"}
    key = number("distance", "Distance", scale=scale, legend={"gradientLength": 160, "title": "Distance"})
    corner = {"x": 0, "y": 0, "align": "left", "baseline": "top"}
    return {
        "width": side,
        "height": side,
        "layer": [
            layer("point", [{"distance": near}], {"color": key}, size=0, opacity=1),
            layer(
                "image", [picture], {"url": {"field": "url"}}, width=side, height=side, smooth=False, **corner
            ),
            *_edges(labels, side / size),
        ],
    }


def confusion_matrix(counts: Mapping[tuple[str, str], int], labels: Sequence[str]) -> Spec:
    """A row for each truth and a column for each answer, shaded by the share of the row."""
    cell = min(_LARGEST_CELL, max(_SMALLEST_CELL, (_side(labels) - _TITLE) // len(labels)))
    place = {label: at for at, label in enumerate(labels)}
    totals = dict.fromkeys(labels, 0)
    for (truth, _), count in counts.items():
        totals[truth] = totals.get(truth, 0) + count
    cells = [
        {
            "x": (place[answer] + 0.5) * cell,
            "y": (place[truth] + 0.5) * cell,
            "count": str(count),
            "share": count / totals[truth],
            "colour": "white" if count / totals[truth] > 0.5 else INK,
        }
        for (truth, answer), count in counts.items()
        if truth in place and answer in place
    ]
    side, at = cell * len(labels), {"x": as_is("x"), "y": as_is("y")}
    rules = [{"x": step, "y": step} for step in range(0, side + 1, cell)]
    scale = {"domain": [0, 1], "range": ["#d3e5f6", _RAMP[1]], "interpolate": "rgb"}
    shade = number(
        "share", scale=scale, legend={"format": "%", "gradientLength": 120, "title": "Share of the row"}
    )
    counted = at | {"text": {"field": "count"}, "fill": as_is("colour")}
    beyond, title = WIDE - _side(labels), {"color": QUIET, "baseline": "middle"}
    return {
        "width": side,
        "height": side,
        "resolve": {"scale": {"fill": "independent"}},
        "layer": [
            layer("rule", rules, {"x": as_is("x")}, color=LINE, size=0.5),
            layer("rule", rules, {"y": as_is("y")}, color=LINE, size=0.5),
            layer("square", cells, at | {"color": shade}, size=(cell - 1) ** 2, opacity=1),
            layer(
                "text", cells if cell >= 14 else [], counted, fontSize=min(13, max(SMALLEST_FONT, cell // 2))
            ),
            *_edges(labels, cell),
            layer("text", [{}], {}, text="Truth", x=-beyond, y=side / 2, angle=270, **title),
            layer("text", [{}], {}, text="Answer", x=side / 2, y=side + beyond, **title),
        ],
    }


def _side(labels: Sequence[str]) -> int:
    """The widest grid that fits a page beside its labels."""
    longest = max(text_width(shortened(label, _LONGEST_LABEL), SMALLEST_FONT + 1) for label in labels)
    return WIDE - 20 - int(longest)


def _edges(labels: Sequence[str], cell: float) -> list[Spec]:
    runs = [(label, len(list(run))) for label, run in groupby(labels)]
    middles = (np.cumsum([count for _, count in runs]) - [count / 2 for _, count in runs]) * cell
    rows: list[Spec] = []
    for run in sorted(range(len(runs)), key=lambda run: -runs[run][1]):
        is_long = runs[run][0] and runs[run][1] * cell > _SMALLEST_CELL / 2
        if is_long and all(abs(row["at"] - middles[run]) > _SMALLEST_CELL - 0.5 for row in rows):
            rows.append({"label": shortened(runs[run][0], _LONGEST_LABEL), "at": middles[run]})
    text, size = {"text": {"field": "label"}}, SMALLEST_FONT + (cell > _SMALLEST_CELL + 1)
    return [
        layer("text", rows, text | {"y": as_is("at")}, x=-6, align="right", fontSize=size),
        layer(
            "text",
            rows,
            text | {"x": as_is("at")},
            y="height",
            dx=-6,
            angle=270,
            align="right",
            fontSize=size,
        ),
    ]


def _png(shades: np.ndarray) -> str:
    """The address of a picture whose palette runs from pale to dark."""
    pale, dark = ((249,) * 3, (53,) * 3) if is_greyscale() else (_PALE, _DARK)
    chunks = {
        b"IHDR": struct.pack(">2I5B", *shades.shape[::-1], 8, 3, 0, 0, 0),
        b"PLTE": np.linspace(pale, dark, 256).astype(np.uint8).tobytes(),
        b"IDAT": zlib.compress(np.pad(shades, ((0, 0), (1, 0))).tobytes()),
        b"IEND": b"",
    }
    file = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks.items()
    )
    return "data:image/png;base64," + base64.b64encode(file).decode()
