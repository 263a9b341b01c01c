"""How strongly the style speaks for one writer. Nothing here turns the ratio into odds of authorship."""

from bisect import bisect
from typing import Any

from stylome import progress
from stylome.report import highlight
from stylome.report.charts import ratios
from stylome.report.charts.drawing import NARROW, chart, fitted, fluid
from stylome.report.pages import casework
from stylome.tasks.verify.verdict import MEANING, Verdict, Verdicts

_SHADES = (0.15, 0.5, 1.0)  # Of a passage's own log10 LR.


def context(result: Verdict | Verdicts) -> dict[str, Any]:
    verdicts = Verdicts([result]) if isinstance(result, Verdict) else result
    shown, cases = verdicts.in_order()[: casework.MOST_CASES], []
    with progress.stage("Drawing the evidence", len(shown)) as advance:
        for verdict in shown:
            cases.append(_case(verdict, highlight.SHOWN_CHARACTERS // len(shown)))
            advance(1)
    # What differs from text to text stands with each text.
    common = {
        name: value
        for name, value in (verdicts[0].settings if verdicts else {}).items()
        if all(one.settings.get(name) == value for one in verdicts)
    }
    return {
        "cases": cases,
        "headline": verdicts.headline(),
        "overview": casework.plain_table(verdicts.overview()) if len(verdicts) != 1 else None,
        "notes": verdicts.notes(),
        "cautions": list(filter(None, map(casework.plain, verdicts.cautions()))),
        "meaning": MEANING,
        **casework.provenance(
            common, next((one.materials for one in verdicts if one.materials), None), shown
        ),
    }


def _case(verdict: Verdict, characters: int) -> dict[str, Any]:
    ratio, evidence = verdict.log10_lr, verdict.evidence
    answer = f"The style gives {verdict.conclusion}." if ratio else "The comparison is inconclusive."
    case = {
        "verdict": verdict,
        "answer": "Flagged. " * bool(verdict.flagged) + answer,
        "reason": casework.plain(verdict.reason),
        "cautions": list(filter(None, map(casework.plain, verdict.cautions))),
        "settings": casework.plain_settings(verdict.settings),
        "scale": None,
    }
    if not verdict.explain:
        return case
    marks = []
    for passage in evidence.passages:
        if depth := bisect(_SHADES, abs(passage.log10_lr)):
            marks.append((passage.start, passage.end, highlight.shade(passage.log10_lr, depth)))
    caption = "Grey parts lie beyond what the calibration can support."
    sides = "To the right for the same author, to the left for a different one."
    return case | {
        "scale": fluid("likelihood_ratio", caption, lambda width: ratios.scale(ratio, verdict.bounds, width)),
        "text": casework.marked(verdict.text, evidence, marks, characters),
        "families": casework.share_chart(evidence.families, sides),
        "record": _record(verdict),
    }


def _record(verdict: Verdict) -> list[Any]:
    if not (verdict.validated and verdict.validation):
        return []
    tippett, ratio = verdict.validation.tippett, verdict.log10_lr
    among, plot = ratios.among_cases(tippett, ratio), ratios.tippett_plot(tippett, ratio)
    return [
        chart("cases", "Where this case falls.", fitted(among, NARROW)),
        chart("tippett", "The Tippett plot.", fitted(plot, NARROW)),
    ]
