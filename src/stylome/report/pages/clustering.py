"""Which texts belong together."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import numpy as np

from stylome.report.charts import grids, trees
from stylome.report.charts.colours import GREY, PALETTE, author_colour, numbered_authors
from stylome.report.charts.drawing import NARROW, WIDE, Chart, chart
from stylome.report.charts.scatter import Point, scatter
from stylome.report.highlight import SHOWN_CHARACTERS
from stylome.report.pages import pca
from stylome.results import percent
from stylome.tasks.cluster.result import Clustering
from stylome.tasks.cluster.tree import Tree

_MOST_MEMBERS, _MOST_LINKS = 100, 15


def context(result: Clustering) -> dict[str, Any]:
    groups = [group if result.confidence[group] is not None else None for group in result.groups]
    known = sorted(sure for sure in result.confidence if sure is not None)
    ends = list(dict.fromkeys(map(percent, known[:1] + known[-1:])))
    leaves, keys, what = _leaves(result, groups)
    points = list(map(Point, *result.points.T.tolist(), result.labels, [leaf.kind for leaf in leaves]))
    axes, caption = ("First dimension", "Second dimension"), f"Each mark is a text, styled by its {what}."
    return {
        "result": result,
        "surest": f"between {ends[0]} and {ends[1]}" if len(ends) == 2 else "".join(ends),
        "groups": result.overview(_MOST_MEMBERS),
        "dendrogram": _tree("dendrogram", result.tree, leaves, what),
        "consensus": result.consensus and _tree("consensus", result.consensus, leaves, what),
        "map": scatter("map", caption, points, axes, keys, has_scale=False),
        "pca": result.pca and pca.figures(result.pca, keys if what == "stated author" else None),
        "heat_map": _heat_map(result, leaves, what),
        "links": result.strongest(_MOST_LINKS),
        "settings": result.settings,
    } | _paragraphs(result.paragraphs or [], groups)


def _leaves(result: Clustering, groups: list[int | None]) -> tuple[list[trees.Leaf], list[str], str]:
    """Each text's looks, the kinds in the order of their colours, and what those kinds are."""
    stated = [None if author is None else str(author) for author in result.authors]
    if len(set(stated) - {None}) > 1:
        numbers = numbered_authors(stated[text] for text in result.tree.order())
        colours = [GREY if name is None else author_colour(numbers[name]) for name in stated]
        inks = [author_colour(numbers.get(name)) for name in stated]
        return (
            list(map(trees.Leaf, result.labels, groups, stated, colours, inks)),
            list(map(str, numbers)),
            "stated author",
        )
    kinds = [None if group is None else f"Group {group + 1}" for group in groups]
    keys = [f"Group {group + 1}" for group in sorted({group for group in groups if group is not None})]
    return list(map(trees.Leaf, result.labels, groups, kinds, map(trees.colour_of, groups))), keys, "group"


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


def _tree(name: str, tree: Tree, leaves: list[trees.Leaf], what: str) -> Chart:
    is_consensus = name == "consensus"
    caption = (
        "A figure at a fork is the share of trees that have it, where not all do."
        if is_consensus
        else f"Branches within one {what} have one colour."
    )
    if len(leaves) > trees.MOST_LEAVES:
        caption += f" Only the main branches of {len(leaves):,} texts are drawn."
    wide, narrow = (trees.Dendrogram(tree, leaves, width, is_consensus) for width in (WIDE, NARROW))
    return chart(name, caption, wide.whole(), narrow.whole(), large=True, pages=wide.pages())


def _heat_map(result: Clustering, leaves: list[trees.Leaf], what: str) -> Chart | None:
    if result.distances is None or len(result.ids) < 2:
        return None
    order, caption = result.tree.order(), "Darker is more alike."
    labels = [result.labels[text] for text in order]
    if not grids.fits(labels):
        labels = [leaves[text].kind or "" for text in order]
        caption += f" The longest runs of texts are labelled by their {what}."
    return chart(
        "distances", caption, grids.heat_map(result.distances[np.ix_(order, order)], labels), large=True
    )
