"""Two texts side by side."""

from typing import Any

from stylome.report.charts import bars, habits
from stylome.report.charts.drawing import BLUE, GREY
from stylome.results import Table
from stylome.tasks.describe.likeness import Comparison
from stylome.tasks.describe.matrix import number


def context(result: Comparison) -> dict[str, Any]:
    reference = {} if result.reference is None else {"(the reference)": result.reference}
    shares = [(one, one.closer_than if reference else one.overlap) for one in result.families]
    rows = [
        bars.Bar(
            one.title + " (of the file)" * one.of_file, share, f"{share:.0%}", GREY if one.of_file else BLUE
        )
        for one, share in shares
        if share is not None
    ]
    rows.sort(key=lambda bar: -bar.value)
    own = [bar for bar in rows if bar.colour == BLUE]
    title, caption = "Overlap", "How much of each kind of feature the two texts have in common."
    if reference:
        title, caption = "Closer than", "The share of reference passages that are further from A or B."
    sides = {f"{side}: {name}": row for side, name, row in zip("AB", result.ids, result.values, strict=True)}
    return {
        "result": result,
        "answer": _answer(result, own),
        "families": bars.shares("likeness", caption, rows, title, 0.5 if reference else None),
        "figures": next(part for part in result.summary() if isinstance(part, Table)),
        "word_lengths": habits.word_lengths(result.features, sides, reference),
        "number": number,
        "settings": {
            "text_a": result.ids[0],
            "text_b": result.ids[1],
            "reference": bool(reference),
            "left_out": result.left_out,
        },
    }


def _answer(result: Comparison, ranked: list[bars.Bar]) -> str:
    if result.identical:
        return "The two texts are the same, word for word."
    if len(ranked) < 2:
        return "The texts are too short to show where they are alike."
    if ranked[0].shown == ranked[-1].shown:
        return "The texts are equally alike in every kind of feature."
    return f"The texts are most alike in {ranked[0].label.lower()}, and least in {ranked[-1].label.lower()}."
