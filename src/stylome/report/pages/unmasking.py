"""Unmasking curves."""

from typing import Any

from stylome.report.charts.colours import GREY
from stylome.report.charts.curves import curves, share
from stylome.report.charts.drawing import Spec, fluid, layer, number
from stylome.tasks.classic.unmasking import Unmasking

_NAMED = 5


def context(result: Unmasking) -> dict[str, Any]:
    rest = len(result.curves) - _NAMED
    caption = "How well the text can be told from each candidate’s." + " The other candidates are thin." * (
        rest > 0
    )
    return {
        "result": result,
        "curves": fluid("unmasking", caption, lambda width: _curves(result, width)),
        "overview": result.overview(),
        "settings": result.settings,
    }


def _curves(result: Unmasking, width: int) -> Spec:
    lowest = min(0.5, *(min(one.accuracies) for one in result.curves))
    x = number("x", "Rounds of removal", axis={"tickMinStep": 1})
    y = share("Accuracy") | {"scale": {"domain": [lowest, 1]}}
    spec = curves(
        {one.candidate: dict(enumerate(one.accuracies)) for one in result.curves[:_NAMED]}, x, y, width
    )
    rest = [
        {"name": one.candidate, "x": at, "y": accuracy}
        for one in result.curves[_NAMED:]
        for at, accuracy in enumerate(one.accuracies)
    ]
    thin = layer("line", rest, {"x": x, "y": y, "detail": {"field": "name"}}, color=GREY, strokeWidth=0.6)
    return {"height": 300, "layer": [thin, *spec["layer"]]}
