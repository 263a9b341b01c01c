"""Lines against a number, one for each series."""

from collections.abc import Mapping, Sequence
from typing import Any

from stylome.report.charts.drawing import PALETTE, Spec, key_columns, keyed, layer, number

_DASHES = [[1, 0], [6, 3], [2, 2], [8, 3, 2, 3], [12, 3]]
_MOST_DOTS = 14

Series = Mapping[str, Mapping[Any, float]]


def share(title: str) -> Spec:
    return number("y", title, scale={"domain": [0, 1]}, axis={"format": "%"})


def steps(title: str, values: Sequence[int]) -> Spec:
    """An axis for counts that grow by multiplying."""
    return number("x", title, scale={"type": "log", "nice": False}, axis={"values": values, "format": ",d"})


def curves(
    series: Series, x: Spec, y: Spec, width: int, colours: Sequence[str] = PALETTE, **legend: Any
) -> Spec:
    """Each series has its own dashes as well as its colour."""
    names = list(series)
    rows = [{"name": name, "x": at, "y": value} for name in names for at, value in series[name].items()]
    colour = keyed("name", names, colours, columns=key_columns(names, width - 20), symbolSize=320, **legend)
    if len(names) < 2:
        colour["legend"] = None
    dashes = colour | {"scale": {"domain": names, "range": _DASHES}}
    place = {"x": x, "y": y}
    dots = rows if len(rows) <= _MOST_DOTS * len(names) else []
    return {
        "height": 220,
        "layer": [
            layer("line", rows, place | {"stroke": colour, "strokeDash": dashes}, strokeWidth=2),
            layer("circle", dots, place | {"fill": colour | {"legend": None}}, size=28, opacity=1),
        ],
    }
