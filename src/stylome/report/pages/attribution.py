"""Who wrote it."""

from collections.abc import Sequence
from typing import Any

from stylome import progress
from stylome.engine.evidence import Habit
from stylome.report import highlight
from stylome.report.charts import bars
from stylome.report.charts.bars import Bar
from stylome.report.charts.drawing import BLUE, GREY, ORANGE, Chart
from stylome.results import Table, counted, percent
from stylome.tasks.attribute.answer import Answer, Answers, Evidence

MOST_CASES = 12
_CANDIDATES, _FAMILIES, _HABITS_FOR, _HABITS_AGAINST = 8, 10, 8, 4


def context(result: Answer | Answers) -> dict[str, Any]:
    answers = [result] if isinstance(result, Answer) else result
    settings = answers[0].settings if answers else {}
    method = settings.get("method", "default")
    shown, cases = answers[:MOST_CASES], []
    with progress.stage("Drawing the evidence", len(shown)) as advance:
        for answer in shown:
            cases.append(_case(answer, highlight.SHOWN_CHARACTERS // len(shown)))
            advance(1)
    named = sum(answer.author is not None for answer in answers)
    return {
        "cases": cases,
        "headline": f"{named:,} of {counted(len(answers), 'text')} got a name.",
        "overview": _overview(answers) if len(answers) != 1 else None,
        "assumption": _assumption(settings),
        "kind": method if method in ("default", "events") else "classic",
        "settings": settings | {"left_out": left_out(shown)},
        # Events and frequency tables have no text to give a hash of.
        "analysed": [(answer.id, answer.text) for answer in shown if answer.text],
    }


def left_out(answers: Sequence[Any]) -> dict[str, str]:
    """The families that some answer's evidence had to do without, and why."""
    return {name: why for one in answers if one.evidence for name, why in one.evidence.left_out.items()}


def _quoted(habit: Habit, text: str) -> dict[str, Any]:
    """A habit with its places in the questioned text, and its examples from the known texts."""
    shown = 1 if any(map(highlight.is_long, habit.places)) else 2
    return {
        "habit": habit,
        "questioned": [highlight.in_context(text, *place) for place in habit.places[:shown]],
        "known": [
            (example[:start], example[start:end], example[end:])
            for example, (start, end) in zip(habit.examples, habit.marks, strict=True)
        ][:shown],
    }


def family_chart(families: dict[str, float], caption: str, unit: str) -> Chart | None:
    rows = [
        Bar(family, weight, f"{weight:+.2f}", BLUE if weight > 0 else ORANGE)
        for family, weight in sorted(families.items(), key=lambda item: -abs(item[1]))[:_FAMILIES]
        if round(weight, 2)
    ]
    return bars.weights("evidence", caption, sorted(rows, key=lambda bar: -bar.value), unit) if rows else None


def _case(answer: Answer, characters: int) -> dict[str, Any]:
    case = {"answer": answer, "trust": _trust(answer), "candidates": _candidates(answer)}
    return case | _evidence(answer.evidence, answer.text, characters) if answer.evidence else case


def _evidence(evidence: Evidence, text: str, characters: int) -> dict[str, Any]:
    habits_for = evidence.weightiest(_HABITS_FOR, in_favour=True)
    habits_against = evidence.weightiest(_HABITS_AGAINST, in_favour=False)
    marks = [
        *highlight.shaded(evidence.passages),
        *highlight.underlined(habits_for + habits_against),
        *((start, end, "unweighed") for start, end in evidence.shared),
    ]
    sides = f"To the right for {evidence.candidate}, to the left for {evidence.runner_up or 'the others'}."
    return {
        "text": highlight.highlighted(text, marks, characters),
        "habits_for": [_quoted(habit, text) for habit in habits_for],
        "habits_against": [_quoted(habit, text) for habit in habits_against],
        "families": family_chart(evidence.families, sides, "Weight, in natural log-odds"),
    }


def _candidates(answer: Answer) -> Chart | None:
    if not answer.ranking or answer.other is None:
        return None
    rows = [Bar(str(name), share, percent(share)) for name, share in answer.ranking[:_CANDIDATES]]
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


def _overview(answers: list[Answer]) -> Table:
    rows = [(one.id, one.author or "(no name)", " ".join([one.reason, *one.cautions])) for one in answers]
    return Table("", ["Text", "Author", "Why"], rows)
