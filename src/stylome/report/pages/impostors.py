"""Candidates against impostors."""

from typing import Any

from stylome.report.charts import bars
from stylome.report.charts.colours import BLUE, GREY
from stylome.tasks.classic.impostors import Impostors

_MOST_TEXTS, _MOST_CANDIDATES = 12, 8


def context(result: Impostors) -> dict[str, Any]:
    charts = []
    for name, scores in list(result.by_text.items())[:_MOST_TEXTS]:
        rows = [
            bars.Bar(one.candidate, one.score, one.verdict, BLUE if one.verdict == "supported" else GREY)
            for one in scores[:_MOST_CANDIDATES]
        ]
        charts.append(bars.shares("impostors", f"The highest scores for {name}.", rows, "Draws won"))
    return {"result": result, "charts": charts, "overview": result.overview(), "settings": result.settings}
