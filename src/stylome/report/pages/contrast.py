"""The words that set two sets of texts apart."""

from typing import Any

import numpy as np

from stylome.report.charts import bars
from stylome.report.charts.colours import BLUE, ORANGE
from stylome.report.charts.drawing import Chart
from stylome.report.charts.scatter import Point, scatter
from stylome.tasks.contrast.result import QUESTIONED, Contrast

_DRAWN_WORDS, _LISTED_WORDS, _MOST_SEGMENTS = 10, 100, 300
_VARIANTS = {"craig": "Craig’s Zeta", "eder": "Eder’s Zeta", "chisquare": "Chi-square"}


def context(result: Contrast) -> dict[str, Any]:
    words = result.preferred[:_DRAWN_WORDS] + result.avoided[:_DRAWN_WORDS][::-1]
    rows = [
        bars.Bar(one.word, one.zeta, f"{one.zeta:.2f}", BLUE if one.zeta > 0 else ORANGE) for one in words
    ]
    caption = "The words preferred by {} (to the right) and by {} (to the left).".format(*result.names)
    return {
        "result": result,
        "words": rows and bars.weights("zeta", caption, rows, _VARIANTS[result.settings["variant"]]),
        "markers": rows and _markers(result),
        "lists": result.lists(_LISTED_WORDS),
        "placed": result.placed(),
        "settings": result.settings,
    }


def _markers(result: Contrast) -> Chart:
    keys = [
        *(f"{side}: {name}" if name != side else side for side, name in zip("AB", result.names, strict=True)),
        "Questioned segment",
    ]
    points, caption = [], f"Segments of {result.settings['segment']:,} words."
    for side, key in zip(("A", "B", QUESTIONED), keys, strict=True):
        own = [Point(one.antimarkers, one.markers, key=key) for one in result.segments if one.side == side]
        points += own[:: len(own) // _MOST_SEGMENTS + 1]
    if len(points) < len(result.segments):
        caption += f" {len(points):,} of {len(result.segments):,} are drawn."
    texts: dict[str, list[tuple[float, float]]] = {}
    for one in result.segments:
        if one.side == QUESTIONED:
            texts.setdefault(one.label, []).append((one.antimarkers, one.markers))
    keys = [*keys, "Questioned text’s mean"] if texts else keys[:2]
    for label, places in texts.items():
        x, y = np.mean(places, axis=0).tolist()
        points.append(Point(x, y, label, keys[-1]))
    first, second = (f"% of the words preferred by {name:.40}" for name in result.names)
    return scatter("markers", caption, points, (second, first), keys)
