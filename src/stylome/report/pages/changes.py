"""Where the writer changes."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from operator import itemgetter
from typing import Any

from stylome.report.charts.curves import curves, share
from stylome.report.charts.drawing import (
    GREY,
    INK,
    PALETTE,
    Chart,
    Spec,
    fluid,
    key_columns,
    keyed,
    layer,
    number,
)
from stylome.report.highlight import SHOWN_CHARACTERS
from stylome.report.pages.summary import answer_and_trust
from stylome.results import Table
from stylome.tasks.changes.result import Changes

_MOST_POINTS = 500
_MOST_PARAGRAPHS, _MOST_CANDIDATES, _SHIFTS_EACH = 10_000, 4, 4


def context(result: Changes) -> dict[str, Any]:
    ends = list(accumulate(map(len, result.paragraphs)))
    shown = result.paragraphs[: min(_MOST_PARAGRAPHS, bisect_right(ends, SHOWN_CHARACTERS) + 1)]
    shown = [paragraph[:SHOWN_CHARACTERS] for paragraph in shown]
    shifts = [
        (passage.first + 1, shift.feature, shift.family, f"{shift.before:,.1f}", f"{shift.after:,.1f}")
        for passage in result.passages
        for shift in passage.shifts[:_SHIFTS_EACH]
    ]
    caption = "The probability of a new writer, from paragraph to paragraph."
    return answer_and_trust(result.headline) | {
        "result": result,
        "curve": result.probabilities and fluid("changes", caption, lambda width: _curve(result, width)),
        "rolling": _rolling(result),
        "paragraphs": shown,
        "by_machine": result.by_machine,
        "omitted": sum(ends[-1:]) - sum(map(len, shown)),
        "shifts": Table("", ["At paragraph", "Feature", "Family", "Before", "After"], shifts),
        "settings": result.settings,
        "analysed": [(result.id, "\n\n".join(result.paragraphs))],
    }


def _along(result: Changes) -> Spec:
    scale = {"domain": [0.5, len(result.paragraphs) + 0.5], "nice": False}
    return number("x", "Paragraph", scale=scale, axis={"tickMinStep": 1, "format": ",d", "grid": False})


def _curve(result: Changes, width: int) -> Spec:
    writers = sorted(set(result.writers))
    colours = {result.writer_name(writer): PALETTE[writer % len(PALETTE)] for writer in writers}
    names = list(colours)
    bands = [
        {"x": passage.first + 0.5, "x2": passage.stop + 0.5, "name": result.writer_name(passage.writer)}
        for passage in result.passages
    ]
    points = [{"x": at + 1.5, "y": round(value, 3)} for at, value in enumerate(result.probabilities)]
    step = -(-len(points) // _MOST_POINTS)
    peaks = [max(points[at : at + step], key=itemgetter("y")) for at in range(0, len(points), step)]
    dots = [points[one.first - 1] for one in result.passages[1:]] if step == 1 else []
    x = _along(result)
    place = {"x": x, "y": share("New writer")}
    writer = keyed("name", names, list(colours.values()), columns=key_columns(names, width), offset=34)
    span = {"x": x, "x2": {"field": "x2"}, "color": writer}
    return {
        "height": 170,
        "layer": [
            layer("rect", bands, span, y=-26, y2=-10),
            layer("rect", bands if step == 1 else [], span, opacity=0.1),
            layer("line", peaks, place, color=INK, strokeWidth=1.5),
            layer("circle", dots, place, color=INK, opacity=1),
        ],
    }


def _rolling(result: Changes) -> Chart | None:
    totals = Counter[str]()
    for window in result.rolling:
        totals.update(dict(window.ranking))
    if not totals:
        return None
    windows = [(at, window) for at, window in enumerate(result.rolling, 1) if window.ranking]
    judged = dict(windows[:: -(-len(windows) // _MOST_POINTS)])
    series = {
        str(name): {at: round(dict(window.ranking).get(name, 0), 3) for at, window in judged.items()}
        for name, _ in totals.most_common(_MOST_CANDIDATES)
    }
    # An author keeps the colour of their band.
    banded = {name: PALETTE[writer % len(PALETTE)] for writer, name in enumerate(result.names)}
    spare = (colour for colour in [*PALETTE[max(result.writers) + 1 :], *PALETTE[::-1]])
    colours = [banded.get(name) or next(spare) for name in series] + [GREY]
    series["(someone else)"] = {at: round(window.other or 0, 3) for at, window in judged.items()}
    return fluid(
        "rolling",
        "The probability of each known author, in a window around each paragraph.",
        lambda width: curves(series, _along(result), share("Author"), width, colours),
    )
