"""How well the methods do."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from stylome.evaluate.result import Evaluation
from stylome.learn.metrics import Bin
from stylome.report.charts import bars, grids
from stylome.report.charts.curves import Series, curves, share, steps
from stylome.report.charts.drawing import BLUE, NARROW, QUIET, Chart, Spec, chart, fitted, layer, number
from stylome.results import Table
from stylome.tasks.classic.ranges import described

_MOST_CONFUSED, _MOST_BARS, _MOST_CURVES = 40, 16, 6


def context(result: Evaluation) -> dict[str, Any]:
    shown = {
        "result": result,
        "settings": result.settings,
        "by_k": _by_k(result),
        "against": _against(result),
        "calibration": [
            calibration_chart(one.calibration, f"The {one.method} method. A larger dot holds more texts.")
            for one in result.methods
            if one.calibration
        ],
    }
    if not result.methods:
        return shown | {"answer": result.headline, "trust": "", "accuracy": None, "confusion": None}
    best = result.methods[0]
    rows = [
        bars.Bar(name, right.value, f"{right.value:.1%}", interval=(right.low, right.high))
        for name, right in ((one.method, one.accuracy) for one in result.methods[:_MOST_BARS])
    ]
    caption = "Accuracy with its 95% interval. The dashed line is guessing."
    caption += f" The best {_MOST_BARS} are drawn." * (len(result.methods) > _MOST_BARS)
    counts = {(one.author, one.predicted): one.texts for one in best.confusions}
    return shown | {
        "answer": f"The {best.method} method names the right author for {best.accuracy.value:.0%} of texts.",
        "trust": f"On more texts like these, expect {best.accuracy.low:.0%} to {best.accuracy.high:.0%}; "
        f"guessing gets {result.chance:.1%}.",
        "accuracy": bars.shares("accuracy", caption, rows, "Right author first", result.chance),
        "overview": next(part for part in result.summary() if isinstance(part, Table)),
        "confusion": confusion_chart(counts, f"Answers of the {best.method} method."),
    }


def confusion_chart(counts: Mapping[tuple[str, str], int], caption: str) -> Chart:
    """Of many labels, those that are most often mixed up."""
    mistakes = Counter({label: 0 for pair in counts for label in pair})
    for pair, count in counts.items():
        mistakes.update(dict.fromkeys(pair, count * (pair[0] != pair[1])))
    if len(mistakes) > _MOST_CONFUSED:
        caption += f" The {_MOST_CONFUSED} most confused of {len(mistakes):,} are shown."
    labels = sorted(label for label, _ in mistakes.most_common(_MOST_CONFUSED))
    return chart("confusions", caption, grids.confusion_matrix(counts, labels), large=True)


def calibration_chart(bins: Sequence[Bin], caption: str) -> Chart:
    place = {"x": share("Probability given") | {"field": "x"}, "y": share("Right")}
    rows = [{"x": one.confidence, "y": one.accuracy, "texts": one.count} for one in bins]
    size = number("texts", scale={"range": [15, 300]}, legend=None)
    layers = [
        layer("line", [{"x": 0, "y": 0}, {"x": 1, "y": 1}], place, color=QUIET, strokeDash=[3, 3], size=1),
        layer("circle", rows, place | {"size": size}, color=BLUE, opacity=0.85),
    ]
    return chart("calibration", caption, fitted({"height": 250, "layer": layers}, NARROW))


def accuracy_chart(name: str, caption: str, series: Series, x: Spec) -> Chart:
    return chart(name, caption, fitted(curves(series, x, share("Accuracy"), NARROW), NARROW))


def _against(result: Evaluation) -> list[Chart]:
    charts = _by_setting(result)
    for field, title in (("by_length", "Words read"), ("by_candidates", "Candidates")):
        series = {one.method: getattr(one, field) for one in result.methods[:_MOST_CURVES]}
        if len(values := sorted(set().union(*series.values()))) > 1:
            caption = f"Accuracy by {title.lower()}."
            charts.append(accuracy_chart(f"accuracy_{field}", caption, series, steps(title, values)))
    return charts


def _by_setting(result: Evaluation) -> list[Chart]:
    """For each method tested over ranges, its accuracy along them."""
    methods: dict[tuple[str, str], dict[str, dict[float, float]]] = defaultdict(lambda: defaultdict(dict))
    ranged = [one for one in result.methods if one.setting]
    for one in sorted(ranged, key=lambda one: list(one.setting.values())):
        (along, value), *others = one.setting.items()
        method = one.method.partition(" (")[0]
        methods[method, along][described(dict(others)) or method][value] = one.accuracy.value
    titles = {"words": "Most frequent words", "culling": "Culling (%)"}
    return [
        accuracy_chart(f"accuracy_by_{along}", f"The {method} method.", series, number("x", titles[along]))
        for (method, along), series in methods.items()
    ]


def _by_k(result: Evaluation) -> list[Chart]:
    by_tokens: dict[str, dict[str, dict[int, float]]] = defaultdict(dict)
    for curve in result.curves:
        by_tokens[curve.tokens][curve.method] = curve.by_k
    return [
        accuracy_chart(f"accuracy_by_k_{tokens}", f"Tokens: {tokens}.", series, number("x", "k"))
        for tokens, series in by_tokens.items()
    ]
