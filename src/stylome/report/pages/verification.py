"""How strongly the style speaks for one writer. Nothing here turns the ratio into odds of authorship."""

from bisect import bisect
from typing import Any

from stylome import progress
from stylome.report import highlight
from stylome.report.charts import ratios
from stylome.report.charts.drawing import NARROW, chart, fitted, fluid
from stylome.report.pages.attribution import MOST_CASES, family_chart, left_out
from stylome.results import Table, counted
from stylome.tasks.verify.verdict import MEANING, Verdict, Verdicts

_SHADES = (0.15, 0.5, 1.0)  # Of a passage's own log10 LR.


def context(result: Verdict | Verdicts) -> dict[str, Any]:
    verdicts = [result] if isinstance(result, Verdict) else result
    shown, cases = verdicts[:MOST_CASES], []
    with progress.stage("Drawing the evidence", len(shown)) as advance:
        for verdict in shown:
            cases.append(_case(verdict, highlight.SHOWN_CHARACTERS // len(shown)))
            advance(1)
    same, different = (sum(side * one.log10_lr > 0 for one in verdicts) for side in (1, -1))
    rows = [(one.id, f"{one.log10_lr:+.2f}", one.conclusion, " ".join(one.cautions)) for one in verdicts]
    # What differs from text to text stands with each text.
    common = {
        name: value
        for name, value in (verdicts[0].settings if verdicts else {}).items()
        if all(one.settings.get(name) == value for one in verdicts)
    }
    return {
        "cases": cases,
        "headline": f"Of {counted(len(verdicts), 'text')}, the style supports the same author in {same:,} "
        f"and a different author in {different:,}.",
        "overview": Table("", ["Text", "log10 LR", "Conclusion", "Cautions"], rows)
        if len(rows) != 1
        else None,
        "meaning": MEANING,
        "settings": common | {"left_out": left_out(shown)},
    }


def _case(verdict: Verdict, characters: int) -> dict[str, Any]:
    ratio, evidence = verdict.log10_lr, verdict.evidence
    answer = f"The style gives {verdict.conclusion}." if ratio else "The comparison is inconclusive."
    case = {"verdict": verdict, "answer": answer, "scale": None}
    if not verdict.explain:
        return case
    marks = [(start, end, "unweighed") for start, end in evidence.shared]
    for passage in evidence.passages:
        if depth := bisect(_SHADES, abs(passage.log10_lr)):
            marks.append((passage.start, passage.end, highlight.shade(passage.log10_lr, depth)))
    caption = "Grey parts lie beyond what the calibration can support."
    sides = "To the right for the same author, to the left for a different one."
    return case | {
        "scale": fluid("likelihood_ratio", caption, lambda width: ratios.scale(ratio, verdict.bounds, width)),
        "text": highlight.highlighted(verdict.text, marks, characters),
        "families": family_chart(evidence.families, sides, "Part of the log10 likelihood ratio"),
        "record": _record(verdict),
    }


def _record(verdict: Verdict) -> list[Any]:
    if not verdict.validation:
        return []
    tippett, ratio = verdict.validation.tippett, verdict.log10_lr
    among, plot = ratios.among_cases(tippett, ratio), ratios.tippett_plot(tippett, ratio)
    return [
        chart("cases", "Where this case falls.", fitted(among, NARROW)),
        chart("tippett", "The Tippett plot.", fitted(plot, NARROW)),
    ]
