"""Dendrograms, with every label whole."""

from collections.abc import Sequence
from typing import Any

from stylome.report.charts.drawing import GREY, INK, PALETTE, QUIET, Spec, as_is, layer, number, wrapped
from stylome.tasks.cluster.tree import Tree

MOST_LEAVES = 250
_ROW, _LINE_HEIGHT = 16, 13


def colour_of(group: int | None) -> str:
    return GREY if group is None else PALETTE[group % (len(PALETTE) - 1)]


def dendrogram(tree: Tree, groups: Sequence[int | None], width: int, is_consensus: bool = False) -> Spec:
    """A branch has its group's colour. A tree with too many texts is drawn down to its main branches."""
    size = len(tree.labels)
    heights = [0.0] * size + [fork.height for fork in tree.forks]
    group, texts, first = list(groups), [1] * size, list(tree.labels)
    for fork in tree.forks:
        below = {group[child] for child in fork.children}
        group.append(below.pop() if len(below) == 1 else None)
        texts.append(sum(texts[child] for child in fork.children))
        first.append(first[fork.children[0]])

    opened, leaves = _pruned(tree)
    labels: list[dict[str, Any]] = []
    y, top = {}, 0
    for node in leaves:
        more = f" and {texts[node] - 1:,} more" if node >= size else ""
        label = wrapped(first[node] + more, max(26, width // 6))
        own = group[node]
        y[node], heights[node] = top + _ROW / 2, 0
        labels.append({"label": label, "y": y[node], "group": "" if own is None else str(own + 1)})
        top += _ROW + _LINE_HEIGHT * label.count("\n")

    lines, supports = [], []
    for node in opened:
        fork = tree.forks[node - size]
        rows = [y[child] for child in fork.children]
        y[node] = (min(rows) + max(rows)) / 2
        lines.append((heights[node], min(rows), heights[node], max(rows), group[node]))
        lines += [
            (heights[node], y[child], heights[child], y[child], group[child]) for child in fork.children
        ]
        if is_consensus and fork.support < 1:
            supports.append({"x": heights[node], "y": y[node], "label": f"{fork.support:.0%}"})

    axis = None if is_consensus else {"orient": "top", "grid": False}
    x = number("x", "Distance", scale={"reverse": True, "nice": False}, axis=axis)
    branches = [
        {"x": x1, "y": y1, "x2": x2, "y2": y2, "colour": colour_of(own)} for x1, y1, x2, y2, own in lines
    ]
    ends = {"x": x, "x2": {"field": "x2"}, "y": as_is("y"), "y2": {"field": "y2"}, "color": as_is("colour")}
    text = {"y": as_is("y"), "text": {"field": "label"}}
    return {
        "width": width,
        "height": top,
        "layer": [
            layer("rule", branches, ends, size=1.6, strokeCap="square"),
            layer(
                "text", labels, text | {"text": {"field": "group"}}, x=width + 14, color=QUIET, fontSize=10
            ),
            layer("text", labels, text, x=width + 28, align="left", color=INK),
            layer("text", supports, text | {"x": x}, align="right", dx=-3, dy=-6, color=QUIET, fontSize=9),
        ],
    }


def _pruned(tree: Tree) -> tuple[list[int], list[int]]:
    """The forks to draw, each after its children, and the nodes that end the branches, from the top down."""
    size = len(tree.labels)
    root = size + len(tree.forks) - 1
    opened, ends = set(), {root}
    for node in range(root, size - 1, -1):
        children = tree.forks[node - size].children
        if node in ends and len(ends) + len(children) - 1 <= MOST_LEAVES:
            opened.add(node)
            ends.symmetric_difference_update([node, *children])
    leaves, waiting = [], [root]
    while waiting:
        if (node := waiting.pop()) in opened:
            waiting += reversed(tree.forks[node - size].children)
        else:
            leaves.append(node)
    return sorted(opened), leaves
