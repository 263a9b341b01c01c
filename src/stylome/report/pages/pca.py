"""Principal components."""

from typing import Any

import numpy as np

from stylome.report.charts import bars
from stylome.report.charts.colours import numbered_authors
from stylome.report.charts.scatter import Point, scatter
from stylome.tasks.classic.pca import Components

_MOST_WORDS = 60


def context(result: Components) -> dict[str, Any]:
    return {"result": result, "pca": figures(result), "settings": result.settings}


def figures(result: Components, authors: list[str] | None = None) -> dict[str, Any]:
    """`authors` are in the order of their colours."""
    stated = [None if author is None else str(author) for author in result.authors]
    first, second = (
        f"{name} ({share:.1%})" for name, share in zip(result.names[:2], result.explained, strict=False)
    )
    texts = list(map(Point, *result.scores[:, :2].T.tolist(), result.labels, stated))
    strongest = np.argsort(-np.hypot(*result.loadings[:, :2].T), kind="stable")[:_MOST_WORDS]
    # A character n-gram is spelt with a space between its characters.
    is_spaced = str(result.settings.get("tokens")).startswith("c")
    spelt = [word[::2].replace(" ", "␣") if is_spaced else word for word in result.words]
    words = [Point(result.loadings[at, 0], result.loadings[at, 1], spelt[at]) for at in strongest]
    shares = [
        bars.Bar(name, share, f"{share:.1%}")
        for name, share in zip(result.names, result.explained.tolist(), strict=True)
    ]
    caption = f"PCA of {len(result.words):,} words, {result.settings['matrix']} matrix."
    keys = authors or list(map(str, numbered_authors(stated)))
    return {
        "scores": scatter("pca", caption, texts, (first, second), keys),
        "loadings": scatter("loadings", f"The {len(words)} strongest loadings.", words, (first, second)),
        "variance": bars.shares("variance", "Each component’s share of the variance.", shares, "Variance"),
        "overview": result.overview(),
    }
