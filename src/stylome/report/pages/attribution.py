"""Who wrote it."""

from typing import Any

from stylome import progress
from stylome.report import highlight
from stylome.report.charts import bars
from stylome.report.charts.bars import Bar
from stylome.report.charts.drawing import GREY, ORANGE, Chart
from stylome.report.pages import casework
from stylome.report.pages.casework import family_chart as family_chart
from stylome.results import percent
from stylome.tasks.attribute.answer import Answer, Answers, Evidence, percent_against

_CANDIDATES, _UNSHADED, _MOST_NAMED = 8, 1000, 50


def context(result: Answer | Answers) -> dict[str, Any]:
    answers = Answers([result]) if isinstance(result, Answer) else result
    settings = answers[0].settings if answers else {}
    method = settings.get("method", "default")
    named = sum(answer.author is not None and not answer.is_variant for answer in answers)
    shown, cases = answers.in_order()[: max(casework.MOST_CASES, min(named, _MOST_NAMED))], []
    with progress.stage("Drawing the evidence", len(shown)) as advance:
        for answer in shown:
            cases.append(_case(answer, highlight.SHOWN_CHARACTERS // len(shown)))
            advance(1)
    materials = answers[0].materials if answers else None
    return {
        "cases": cases,
        "headline": answers.headline(),
        "overview": casework.plain_table(answers.overview()) if len(answers) != 1 else None,
        "assumption": _assumption(settings),
        "kind": method if method in ("default", "events") else "classic",
        # Events and frequency tables have no text to give a hash of.
        "analysed": [(answer.id, answer.text) for answer in shown if answer.text],
        **casework.provenance(settings, materials, shown),
    }


def _case(answer: Answer, characters: int) -> dict[str, Any]:
    case = {
        "answer": answer,
        "reason": casework.plain(answer.reason),
        "cautions": list(filter(None, map(casework.plain, answer.cautions))),
        "trust": _trust(answer),
        "candidates": _candidates(answer),
    }
    return case | _evidence(answer.evidence, answer.text, characters) if answer.evidence else case


def _evidence(evidence: Evidence, text: str, characters: int) -> dict[str, Any]:
    sides = f"To the right for {evidence.candidate}, to the left for {evidence.runner_up or 'the others'}."
    shaded = evidence.passages[-1].end if evidence.passages else len(text)
    return {
        "text": casework.marked(text, evidence, highlight.shaded(evidence.passages), characters),
        "is_partly_shaded": len(text) - shaded > _UNSHADED,
        "families": casework.share_chart(evidence.families, sides),
    }


def _candidates(answer: Answer) -> Chart | None:
    if not answer.ranking or answer.other is None:
        return None
    rows = [
        Bar(str(name), share, percent_against(share, answer.settings.get("threshold", 0)))
        for name, share in answer.ranking[:_CANDIDATES]
    ]
    rest = 1 - answer.other - sum(bar.value for bar in rows)
    if not answer.settings.get("closed"):
        rows.append(Bar("Someone else", answer.other, percent(answer.other), ORANGE))
    rows.sort(key=lambda bar: -bar.value)
    if len(answer.ranking) > _CANDIDATES or rest > 0.005:
        rows.append(Bar("All other candidates", max(rest, 0), percent(rest), GREY))
    threshold = answer.settings.get("threshold")
    caption = f"A name needs {threshold:.0%}, the dashed line." if threshold else "The likeliest authors."
    return bars.shares("candidates", caption, rows, "Probability", threshold)


def _trust(answer: Answer) -> str:
    if not answer.ranking or answer.other is None:
        return "This says nothing for or against any candidate."
    if answer.author is None and answer.other > answer.ranking[0][1]:
        return (
            "The style points away from the candidates, though a disguise or a new genre could do that too."
        )
    if answer.author is None:
        return "The evidence does not single out a candidate. It does not clear any of them either."
    wrong = 1 - answer.ranking[0][1]
    if wrong < 0.01:
        return "That is as strong as such evidence can be, and still not proof."
    return f"Of answers this sure, expect about one in {round(1 / wrong)} to be wrong."


def _assumption(settings: dict[str, Any]) -> str:
    if settings.get("closed") or not settings.get("prior_other"):
        return "It is assumed that the author is one of the candidates."
    return f"A {settings['prior_other']:.0%} chance was allowed beforehand that the author is someone else."
