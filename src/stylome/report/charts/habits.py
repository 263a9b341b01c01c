"""Measured habits: word lengths, ranges against a corpus, and the commonest words."""

from collections.abc import Mapping, Sequence
from textwrap import shorten

import numpy as np

from stylome.features.measures.word_length import WordLength
from stylome.report.charts.curves import curves
from stylome.report.charts.drawing import (
    BLUE,
    GREY,
    NARROW,
    PALETTE,
    QUIET,
    Chart,
    Spec,
    as_is,
    chart,
    fitted,
    fluid,
    layer,
    number,
)
from stylome.tasks.describe import matrix
from stylome.tasks.describe.ranges import Ranges

_RANGE_ROW, _WORD_ROW, _WORDS = 40, 15, 20


def word_lengths(
    features: Sequence[matrix.Feature], values: Mapping[str, np.ndarray], others: Mapping[str, np.ndarray]
) -> Chart | None:
    """Mendenhall's curves. Each array has a value for each of `features`; the `others` are drawn grey."""
    lengths = WordLength.scales[0].lowest
    columns = {
        lengths[feature.key]: at
        for at, feature in enumerate(features)
        if feature.family == WordLength.name and feature.key < len(lengths)
    }
    series = {
        name: {length: matrix.plain(own[at]) or 0 for length, at in columns.items()}
        for name, own in {**values, **others}.items()
    }
    x = number("x", "Letters in a word", scale={"domain": [1, lengths[-1]], "nice": False})
    colours = [PALETTE[at % len(PALETTE)] for at in range(len(values))] + [GREY]
    caption = f"The share of words of each length. The last point holds {lengths[-1]} letters or more."
    if not columns:
        return None
    return fluid("word_lengths", caption, lambda w: curves(series, x, number("y", "% of words"), w, colours))


def ranges(features: Mapping[int, matrix.Feature], own: Ranges, corpus: Ranges) -> Chart:
    """Each row has a scale of its own, which spans both ranges."""
    rows = []
    for row, (at, feature) in enumerate(features.items()):
        ends = np.array([own.low[at], own.high[at], corpus.low[at], corpus.high[at], own.median[at]])
        places = (ends - ends.min()) / (np.ptp(ends) or 1) * (NARROW - 20) + 5
        rows.append(
            dict(zip(("low", "high", "all_low", "all_high", "median"), places.round(1).tolist(), strict=True))
            | {"y": row * _RANGE_ROW + 22, "label": shorten(feature.name, 42, placeholder="…")}
            | {"shown": f"{matrix.number(ends[0])} to {matrix.number(ends[1])}"}
        )
    y: Spec = {"y": as_is("y")}
    layers = [
        layer(
            "rule", rows, y | {"x": as_is("all_low"), "x2": {"field": "all_high"}}, color="#dcdad3", size=12
        ),
        layer("rule", rows, y | {"x": as_is("low"), "x2": {"field": "high"}}, color=BLUE, size=3),
        layer("circle", rows, y | {"x": as_is("median")}, color=BLUE, size=60, opacity=1),
        layer("text", rows, y | {"text": {"field": "label"}}, x=0, dy=-15, align="left"),
        layer("text", rows, y | {"text": {"field": "shown"}}, x="width", dy=-15, align="right", color=QUIET),
    ]
    spec = {"width": NARROW - 10, "height": len(rows) * _RANGE_ROW - 8, "layer": layers}
    return chart("ranges", "The author’s usual range (line) in the corpus’s (band).", spec)


def fingerprint(commonest: Sequence[tuple[str, float]]) -> Chart:
    rows = [
        {"word": word[:24], "rate": round(rate, 2), "zero": 0, "y": at * _WORD_ROW + 6}
        for at, (word, rate) in enumerate(commonest[:_WORDS])
    ]
    y: Spec = {"y": as_is("y")}
    bars = y | {"x": number("rate", "Uses in 1,000 words"), "x2": {"field": "zero"}}
    layers = [
        layer("rule", rows, bars, color=BLUE, size=9),
        layer("text", rows, y | {"text": {"field": "word"}}, x=-6, align="right"),
    ]
    spec = fitted({"height": len(rows) * _WORD_ROW, "layer": layers}, NARROW)
    return chart("fingerprint", "The fingerprint: the commonest words.", spec)
