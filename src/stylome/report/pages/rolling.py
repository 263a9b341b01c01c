"""Who wrote which part of a long text."""

from collections import Counter
from itertools import groupby
from typing import Any

from stylome.report.charts.colours import GREY, INK, PALETTE
from stylome.report.charts.curves import curves, share
from stylome.report.charts.drawing import Spec, as_is, fluid, key_columns, keyed, layer, number
from stylome.tasks.rolling import SURE, Rolling

_MOST_POINTS, _MOST_CURVES, _BAND = 500, 4, 38
_OTHERS, _PALE = "(other candidates)", "#dcdad3"


def context(result: Rolling) -> dict[str, Any]:
    choices = [[str(name) for name, _ in window.ranking[:2]] for window in result.windows]
    ranked = (Counter(own[rank] for own in choices if len(own) > rank).most_common() for rank in (0, 1))
    authors = list(dict.fromkeys(name for own in ranked for name, _ in own))
    colours = dict(zip(authors, PALETTE[:-1], strict=False))
    sizes = f"windows of {result.settings['window']:,} words, {result.settings['step']:,} apart"
    caption = f"The first and second choice in {sizes}. Below, where the first is over {SURE:.0%} likely."
    return {
        "result": result,
        "bands": colours and fluid("rolling", caption, lambda width: _bands(result, colours, width), True),
        "curves": colours
        and fluid("probabilities", "At each window’s middle.", lambda width: _curves(result, colours, width)),
        "stretches": result.stretches_table(),
        "settings": result.settings,
    }


def _along(result: Rolling) -> Spec:
    scale = {"domain": [0, result.words], "nice": False}
    return number("x", "Words from the start", scale=scale, axis={"format": ",d", "grid": False})


def _bands(result: Rolling, colours: dict[str, str], width: int) -> Spec:
    """The band chart of stylo's `rolling.classify`, with one more band for a likely first choice."""

    def choice(rank: int) -> list[Any]:
        return [own.ranking[rank][0] if len(own.ranking) > rank else None for own in result.windows]

    sure = [own.ranking[0][0] if own.ranking and own.ranking[0][1] > SURE else None for own in result.windows]
    rows = {"Second": choice(1), "First": choice(0), f"Over {SURE:.0%}": sure}
    bands, labels, bounds = [], [], result.bounds
    for row, (title, names) in enumerate(rows.items()):
        top, done = row * (_BAND + 6), 0
        labels.append({"y": top + _BAND / 2, "label": title})
        for name, run in groupby(
            None if one is None else str(one) if str(one) in colours else _OTHERS for one in names
        ):
            start, end = bounds[done], bounds[done := done + len(list(run))]
            if name is not None:
                bands.append({"x": start, "x2": end, "y": top, "y2": top + _BAND, "name": name})
    colours = colours | ({_OTHERS: _PALE} if any(band["name"] == _OTHERS for band in bands) else {})
    legend = {"columns": key_columns(list(colours), width - 50), "symbolType": "square", "symbolSize": 220}
    key = keyed("name", list(colours), list(colours.values()), **legend)
    corners = {"x": _along(result), "x2": {"field": "x2"}, "y": as_is("y"), "y2": {"field": "y2"}}
    return {
        "height": len(rows) * (_BAND + 6),
        "layer": [
            layer("rect", bands, corners | {"fill": key}, stroke=INK, strokeWidth=0.3),
            layer("text", labels, {"y": as_is("y"), "text": {"field": "label"}}, x=-8, align="right"),
        ],
    }


def _curves(result: Rolling, colours: dict[str, str], width: int) -> Spec:
    judged = [one for one in result.windows if one.ranking]
    middles = {(one.first + one.stop) // 2: one for one in judged[:: -(-len(judged) // _MOST_POINTS)]}
    rankings = {at: {str(name): value for name, value in one.ranking} for at, one in middles.items()}
    shown = list(colours)[:_MOST_CURVES]
    series = {name: {at: round(own.get(name, 0), 3) for at, own in rankings.items()} for name in shown}
    if not result.settings["closed"]:
        series["(someone else)"] = {at: round(one.other or 0, 3) for at, one in middles.items()}
    return curves(
        series, _along(result), share("Probability"), width, [*map(colours.__getitem__, shown), GREY]
    )
