"""Which texts of a collection can be judged on their style, and how the rest join the tree afterwards."""

import numpy as np

from stylome.engine.copies import ShingleIndex, copies, without
from stylome.engine.screening import FEWEST_AMONG_OTHERS, weighable
from stylome.tasks.cluster.merges import Merges
from stylome.tasks.cluster.result import listed
from stylome.text.analysis import Analysis

MOST_TOKENS_EACH, MOST_TOKENS = 40_000, 5_000_000
_COPY_SHARE = 0.9


class Selection:
    """`judged` are rows of the collection, in an order that depends on content alone; `analysis` is theirs.

    `copies` maps a row to the judged row that it repeats. Those in `short` cannot be weighed.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.size = len(analysis)
        # Longer texts first, so that of two texts the excerpt is the copy.
        order = np.array(
            sorted(range(self.size), key=lambda row: (-len(analysis.texts[row]), analysis.texts[row]))
        )
        self.most_tokens = _most_tokens(np.diff(analysis.offsets))
        self.trimmed = int((np.diff(analysis.offsets) > self.most_tokens).sum())
        firsts = analysis.offsets[order]
        analysis = analysis.cut(
            order, firsts, np.minimum(analysis.offsets[order + 1], firsts + self.most_tokens)
        )
        repeated = ShingleIndex(analysis, np.arange(self.size)).repeated()
        sources = copies(analysis, repeated, _COPY_SHARE)
        analysis = without(analysis, repeated)
        kept = weighable(analysis, FEWEST_AMONG_OTHERS)
        kept[list(sources)] = False
        for copy in sorted(sources):
            sources[copy] = sources.get(sources[copy], sources[copy])
        self.analysis = analysis if kept.all() else analysis.select(np.flatnonzero(kept))
        self.judged = order[kept]
        self.copies = {
            int(order[copy]): int(order[source]) for copy, source in sources.items() if kept[source]
        }
        self.short = [row for row in order[~kept].tolist() if row not in self.copies]
        self.sharing = len({passage.text for passage in repeated} - sources.keys())

    def widened(self, merges: Merges, shares: np.ndarray) -> tuple[Merges, np.ndarray]:
        """A tree of the judged texts as one of all: copies join their sources first, and short texts last."""
        tops = {row: row for row in self.judged.tolist()}
        pairs: list[list[int]] = []
        for copy, source in self.copies.items():
            pairs.append([tops[source], copy])
            tops[source] = self.size + len(pairs) - 1
        nodes = [*tops.values(), *range(self.size + len(pairs), self.size + len(pairs) + len(merges.pairs))]
        pairs += np.array(nodes, np.int64)[merges.pairs].tolist()
        root, *rest = nodes[-1:] + self.short
        for row in rest:
            pairs.append([root, row])
            root = self.size + len(pairs) - 1
        margins = (len(self.copies), len(rest))
        heights = np.pad(merges.heights, margins, constant_values=(0, merges.heights.max(initial=0)))
        widened = Merges(np.array(pairs, np.int64).reshape(-1, 2), heights)
        return widened, np.pad(shares, margins, constant_values=(1, 0))

    def widened_distances(self, distances: np.ndarray) -> np.ndarray:
        """Likewise for distances. A short text is at the usual distance from everything."""
        places = np.zeros(self.size, np.int64)
        places[self.judged] = np.arange(len(self.judged))
        places[list(self.copies)] = places[list(self.copies.values())]
        widened = np.empty((self.size, self.size), distances.dtype)
        for row, place in zip(widened, places, strict=True):
            row[:] = distances[place].take(places)
        widened[self.short] = widened[:, self.short] = distances.mean()
        np.fill_diagonal(widened, 0)
        return widened

    def cautions(self, ids: list[str]) -> list[str]:
        counted = [
            ("Grouped with the text that they repeat", [ids[row] for row in sorted(self.copies)]),
            (
                f"Left alone, as no prose or under {FEWEST_AMONG_OTHERS} words of their own",
                [ids[row] for row in sorted(self.short)],
            ),
        ]
        cautions = [f"{what}: {listed(names, 5)}." for what, names in counted if names]
        if self.sharing:
            cautions.append(
                f"Passages that repeat another text's wording were left out of {self.sharing:,} of the texts."
            )
        if self.trimmed:
            cautions.append(
                f"Of {self.trimmed:,} of the texts, only the first {self.most_tokens:,} tokens count."
            )
        return cautions


def _most_tokens(lengths: np.ndarray) -> int:
    """The length to which texts are cut, so that all together fit in memory."""
    most = MOST_TOKENS_EACH
    while np.minimum(lengths, most).sum() > MOST_TOKENS:
        most = most * 9 // 10
    return most
