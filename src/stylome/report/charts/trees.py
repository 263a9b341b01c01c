"""Dendrograms, with every label whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from stylome.report.charts.colours import GREY, INK, PALETTE, QUIET
from stylome.report.charts.drawing import (
    SMALLEST_FONT,
    Spec,
    as_is,
    is_greyscale,
    layer,
    number,
    text_width,
    wrapped,
)
from stylome.tasks.cluster.tree import Tree

MOST_LEAVES = 250
_MIXED = "#767676"
_FONT, _ROW, _LINE_HEIGHT = 11, 15, 13
_PAGE, _GUTTER, _LONGEST_LINE = 790, 30, 58


def colour_of(group: int | None) -> str:
    return GREY if group is None else PALETTE[group % (len(PALETTE) - 1)]


@dataclass(frozen=True)
class Leaf:
    """A branch takes the `colour` of the leaves under it, if they are all of one `kind`."""

    label: str
    group: int | None
    kind: Any
    colour: str
    ink: str = INK


class Dendrogram:
    """A tree laid out within `width`. One with too many texts is drawn down to its main branches."""

    def __init__(self, tree: Tree, leaves: Sequence[Leaf], width: int, is_consensus: bool = False) -> None:
        size, self.is_consensus = len(leaves), is_consensus
        heights = [0.0] * size + [fork.height for fork in tree.forks]
        nodes, texts = list(leaves), [1] * size
        for fork in tree.forks:
            first, *rest = (nodes[child] for child in fork.children)
            group = first.group if all(one.group == first.group for one in rest) else None
            looks = (first.kind, first.colour, first.ink)
            is_pure = all(one.kind == first.kind for one in rest)
            nodes.append(Leaf(first.label, group, *(looks if is_pure else (None, GREY, INK))))
            texts.append(sum(texts[child] for child in fork.children))

        opened, ends = _pruned(tree)
        self.labels: list[Spec] = []
        y, self.tops = {}, [0]
        for node in ends:
            more = f" and {texts[node] - 1:,} more" if node >= size else ""
            label, own = wrapped(nodes[node].label + more, min(_LONGEST_LINE, width // 11)), nodes[node].group
            y[node], heights[node] = self.tops[-1] + _ROW / 2, 0
            shown = "" if own is None else str(own + 1)
            self.labels.append({"label": label, "y": y[node], "group": shown, "colour": nodes[node].ink})
            self.tops.append(self.tops[-1] + _ROW + _LINE_HEIGHT * label.count("\n"))
        longest = max(text_width(one["label"], _FONT) for one in self.labels)
        self.width, self.height = max(width // 5, int(width - longest) - _GUTTER - 25), max(heights) or 1

        self.lines: list[Spec] = []
        self.supports: list[Spec] = []
        for node in opened:
            fork, x = tree.forks[node - size], heights[node]
            rows = [y[child] for child in fork.children]
            y[node] = (min(rows) + max(rows)) / 2
            self.lines.append(
                {"x": x, "x2": x, "y": min(rows), "y2": max(rows), "colour": nodes[node].colour}
            )
            self.lines += [
                {"x": x, "x2": heights[child], "y": y[child], "y2": y[child], "colour": nodes[child].colour}
                for child in fork.children
            ]
            if is_consensus and fork.support < 1:
                self.supports.append({"x": x, "y": y[node], "label": f"{fork.support:.0%}"})
        if is_greyscale():  # The greys of the lighter colours are too faint for a thin line.
            for line in self.lines:
                line["colour"] = _MIXED if line["colour"] == GREY else INK

    def whole(self) -> Spec:
        return self._part(0, self.tops[-1])

    def pages(self) -> list[Spec]:
        """Parts of about one height that each fit A4; none if the whole does."""
        count = -(-self.tops[-1] // _PAGE)
        cuts = [
            min(top for top in self.tops if top * count >= self.tops[-1] * page) for page in range(count + 1)
        ]
        return [self._part(*ends) for ends in pairwise(cuts)] if count > 1 else []

    def _part(self, top: int, bottom: int) -> Spec:
        def within(rows: list[Spec]) -> list[Spec]:
            return [
                row | {name: min(max(row[name], top), bottom) - top for name in ("y", "y2") if name in row}
                for row in rows
                if row["y"] < bottom and row["y2" if "y2" in row else "y"] >= top
            ]

        axis = None if self.is_consensus else {"orient": "top", "grid": False}
        x = number("x", "Distance", scale={"domain": [self.height, 0], "nice": False}, axis=axis)
        ends = {
            "x": x,
            "x2": {"field": "x2"},
            "y": as_is("y"),
            "y2": {"field": "y2"},
            "color": as_is("colour"),
        }
        text, labels = {"y": as_is("y"), "text": {"field": "label"}}, within(self.labels)
        small = {"color": QUIET, "fontSize": SMALLEST_FONT}
        named = text | {"color": as_is("colour")}
        heading: list[Spec] = [{}] * any(one["group"] for one in labels)
        return {
            "width": self.width,
            "height": bottom - top,
            "layer": [
                layer("rule", within(self.lines), ends, size=1.4, strokeCap="square"),
                layer("text", labels, text | {"text": {"field": "group"}}, x=self.width + 15, **small),
                layer("text", heading, {}, text="Group", x=self.width + 12, y=-7, align="left", **small),
                layer("text", labels, named, x=self.width + _GUTTER, align="left", fontSize=_FONT),
                layer("text", within(self.supports), text | {"x": x}, align="right", dx=-3, dy=-6, **small),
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
