"""How well each method of verification does."""

from typing import Any

from stylome.report.charts.drawing import NARROW, chart, fitted
from stylome.report.charts.ratios import tippett_plot
from stylome.results import Table
from stylome.tasks.verify.evaluation import VerificationScores


def context(result: VerificationScores) -> dict[str, Any]:
    name, best = min(result.methods.items(), key=lambda item: item[1].cllr)
    return {
        "result": result,
        "answer": f"The {name} method pointed the right way in {best.accuracy:.0%} of the problems.",
        "scores": next(part for part in result.summary() if isinstance(part, Table)),
        "plots": [
            chart(f"tippett_{method}", f"The {method} method.", fitted(tippett_plot(record.tippett), NARROW))
            for method, record in result.methods.items()
        ],
        "settings": {},
    }
