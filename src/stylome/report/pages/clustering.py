"""Which texts belong together."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import numpy as np

from stylome.report.charts import grids, trees
from stylome.report.charts.drawing import (
    INK,
    PALETTE,
    SHAPES,
    Chart,
    Spec,
    as_is,
    chart,
    fluid,
    layer,
    number,
)
from stylome.report.highlight import SHOWN_CHARACTERS
from stylome.results import Table, percent
from stylome.tasks.cluster.result import Clustering
from stylome.tasks.cluster.tree import Tree

_MOST_POINTS, _MOST_MEMBERS, _MOST_LINKS = 1000, 100, 15
_MAP_HEIGHT, _TREE_WIDTH = 400, 350


def context(result: Clustering) -> dict[str, Any]:
    groups = [group if result.confidence[group] is not None else None for group in result.groups]
    known = sorted(sure for sure in result.confidence if sure is not None)
    ends = list(dict.fromkeys(map(percent, known[:1] + known[-1:])))
    links = [(link.first, link.second, percent(link.probability)) for link in result.links[:_MOST_LINKS]]
    sample = f" {_MOST_POINTS:,} of them are drawn." * (len(groups) > _MOST_POINTS)
    return {
        "result": result,
        "surest": f"between {ends[0]} and {ends[1]}" if len(ends) == 2 else "".join(ends),
        "groups": _groups(result),
        "dendrogram": _tree("dendrogram", result.tree, groups),
        "consensus": result.consensus and _tree("consensus", result.consensus, groups),
        "map": fluid(
            "map", "Each mark is a text, coloured by its group." + sample, lambda w: _map(result, groups, w)
        ),
        "heat_map": _heat_map(result),
        "links": Table("", ["Text", "Text", "Same author"], links),
        "settings": result.settings,
    } | _paragraphs(result.paragraphs or [], groups)


def _paragraphs(texts: list[str], groups: list[int | None]) -> dict[str, Any]:
    """Each with its group, and the place in the palette of that group's colour in the charts."""
    ends = list(accumulate(map(len, texts)))
    shown = [text[:SHOWN_CHARACTERS] for text in texts[: bisect_right(ends, SHOWN_CHARACTERS) + 1]]
    colours = [
        len(PALETTE) - 1 if group is None else PALETTE.index(trees.colour_of(group)) for group in groups
    ]
    return {
        "paragraphs": list(zip(shown, groups, colours, strict=False)),
        "omitted": sum(ends[-1:]) - sum(map(len, shown)),
    }


def _groups(result: Clustering) -> Table:
    rows = []
    for at, (members, sure) in enumerate(zip(result.members, result.confidence, strict=True), 1):
        more = f" and {len(members) - _MOST_MEMBERS:,} more" * (len(members) > _MOST_MEMBERS)
        listed = ", ".join(members[:_MOST_MEMBERS]) + more
        rows.append((at, len(members), "" if sure is None else percent(sure), listed))
    return Table("", ["Group", "Size", "One author", "Texts"], rows)


def _tree(name: str, tree: Tree, groups: list[int | None]) -> Chart:
    is_consensus = name == "consensus"
    caption = (
        "A figure at a fork is the share of trees that have it, where not all do."
        if is_consensus
        else "Branches within one group have its colour."
    )
    if len(tree.labels) > trees.MOST_LEAVES:
        caption += f" Only the main branches of {len(tree.labels):,} texts are drawn."
    wide, narrow = (
        trees.dendrogram(tree, groups, width, is_consensus) for width in (_TREE_WIDTH, _TREE_WIDTH // 3)
    )
    return chart(name, caption, wide, narrow, large=True)


def _heat_map(result: Clustering) -> Chart | None:
    if result.distances is None or len(result.ids) < 2:
        return None
    order = result.tree.order()
    spec = grids.heat_map(result.distances[np.ix_(order, order)], [result.ids[text] for text in order])
    return chart("distances", "Darker is more alike.", spec, large=True)


def _map(result: Clustering, groups: list[int | None], width: int) -> Spec:
    shown = np.unique(np.linspace(0, len(groups) - 1, _MOST_POINTS).astype(int)).tolist()
    points = result.points - result.points.min(axis=0)
    points = 0.04 + 0.92 * points / np.maximum(points.max(axis=0), 1e-12)
    rows = [
        {
            "x": round(points[text, 0], 3),
            "y": round(points[text, 1], 3),
            "label": " ".join(result.ids[text].split()),
            "colour": trees.colour_of(group := groups[text]),
            "shape": "circle" if group is None else SHAPES[(group + group // len(SHAPES)) % len(SHAPES)],
        }
        for text in shown
    ]
    axis = {"labels": False, "ticks": False, "domain": False}
    at = {
        name: number(name, title, scale={"domain": [0, 1]}, axis=axis)
        for name, title in (("x", "First dimension"), ("y", "Second dimension"))
    }
    looks = {"color": as_is("colour"), "shape": {"field": "shape", "type": "nominal", "scale": None}}
    left, right = _placed_labels(rows, width - 40)
    text = at | {"text": {"field": "label"}}
    return {
        "height": _MAP_HEIGHT,
        "layer": [
            layer("point", rows, at | looks, filled=True, size=70 if len(rows) < 300 else 20, opacity=0.85),
            layer("text", left, text, align="right", dx=-7, fontSize=10, color=INK),
            layer("text", right, text, align="left", dx=7, fontSize=10, color=INK),
        ],
    }


def _placed_labels(rows: list[Spec], width: int) -> tuple[list[Spec], list[Spec]]:
    """The points to label on their left, and on their right: those whose names then cover nothing else."""
    places = np.array([(row["x"] * width, row["y"] * _MAP_HEIGHT) for row in rows])
    taken = np.hstack([places - 3, places + 3])
    sides: tuple[list[Spec], list[Spec]] = [], []
    for row, (x, y) in zip(rows, places, strict=True):
        length = 5.4 * len(row["label"])
        for side, start in ((sides[1], x + 7), (sides[0], x - 7 - length)):
            box = np.array([start, y - 5, start + length, y + 5])
            covers = ((taken[:, :2] < box[2:]) & (taken[:, 2:] > box[:2])).all(axis=1).any()
            if not covers and start >= 0 and start + length <= width:
                side.append(row)
                taken = np.vstack([taken, box])
                break
    return sides
