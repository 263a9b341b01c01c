"""Group texts by author, with no suspects."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, Texts, as_corpus
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.saving import State
from stylome.tasks.classic.counts import is_shuffled, is_tabled
from stylome.tasks.classic.distances import distance_matrix, distance_name
from stylome.tasks.classic.frequencies import frequency_table
from stylome.tasks.classic.pca import Components, pca
from stylome.tasks.classic.ranges import is_range, settings_of, values_of
from stylome.tasks.classifier import Estimator
from stylome.tasks.cluster import layout
from stylome.tasks.cluster.forks import Forks
from stylome.tasks.cluster.grouping import Grouping, confidence, likeliest_groups
from stylome.tasks.cluster.merges import Merges
from stylome.tasks.cluster.result import Clustering, Link
from stylome.tasks.cluster.selection import Selection
from stylome.tasks.cluster.tree import Tree, consensus
from stylome.tasks.labels import labels_of
from stylome.tasks.paragraphs import only_document, paragraphs_of

MOST_TEXTS, MOST_DELTA_TEXTS, MOST_WORD_COUNTS = 20_000, 5_000, 100
_KEPT_DISTANCES, _KEPT_LINKS = 2_000, 200
_FEW_TEXTS, _FEW_WORDS = 6, 150


@dataclass(eq=False, repr=False)
class _Solution:
    """`merges`, `shares` and `groups` cover all texts. `runs` has each Delta's tree and neighbours."""

    selection: Selection
    grouping: Grouping
    merges: Merges
    shares: np.ndarray
    groups: list[int]
    left_out: dict[str, str]
    delta: np.ndarray | None = None
    runs: tuple[tuple[Merges, np.ndarray], ...] = ()

    def shares_in(self, tree: Merges) -> np.ndarray:
        """The probability of one author across each fork of any tree of these texts."""
        return self.shares if tree is self.merges else tree.means(self.merges.spread(self.shares))


class Clusterer(Estimator):
    """Groups texts by author, with no suspects.

    Args:
        authors: The number of groups; found from the texts if left out.
        distance: A Delta to build the tree on, such as "burrows" or "cosine".
        words: How many of the commonest words that Delta uses. Several counts also give a consensus tree.
        culling: The percentage of the texts that such a word must stand in, or several.
        tokens, delete_pronouns: What else that Delta counts, as for `Delta`.
        pca: Add the principal components of those words' "correlation" or "covariance" matrix.
        paragraphs: Group the paragraphs of one document.
        style_only, file_habits, tagger, language, encoder: The features, as for `Attributor`.

    Example:
        >>> stylome.Clusterer().cluster(texts).members
    """

    kind = "clusterer"

    def __init__(
        self,
        authors: int | None = None,
        distance: str | None = None,
        words: int | Sequence[int] | None = None,
        culling: float | Sequence[float] = 0,
        paragraphs: bool = False,
        style_only: bool = False,
        file_habits: bool = False,
        tagger: str | os.PathLike[str] | None = None,
        language: str | None = None,
        encoder: str | os.PathLike[str] | None = None,
        tokens: str | None = None,
        delete_pronouns: bool = False,
        pca: str | None = None,
    ) -> None:
        self.tokens, self.delete_pronouns, self.pca = tokens, delete_pronouns, pca
        self.authors, self.paragraphs = authors, paragraphs
        self.distance, self.words, self.culling = distance, words, culling
        self.style_only, self.file_habits = style_only, file_habits
        self.tagger, self.language, self.encoder = tagger, language, encoder

    def fit(self, texts: Texts, y: Any = None) -> Self:
        """Set `labels_`: a group for each text, from 0 for the largest."""
        solution = self._solve(self._corpus(texts))
        self.labels_ = solution.merges.labels(solution.groups)
        return self

    def fit_predict(self, texts: Texts, y: Any = None) -> np.ndarray:
        return self.fit(texts).labels_

    def state(self) -> dict[str, Any]:
        return {"labels": self.labels_}

    def restore(self, state: State) -> None:
        self.labels_ = state.array("labels", int, None, low=0)

    def cluster(self, texts: Texts) -> Clustering:
        """The groups, with the links, trees, map and network."""
        corpus = self._corpus(texts)
        found, ids = self._solve(corpus), corpus.ids
        distances = (
            found.selection.widened_distances(found.grouping.distances)
            if found.delta is None
            else found.delta
        )
        trees, labels = [merges for merges, _ in found.runs], labels_of(corpus)
        drawn = trees[-1] if trees else found.merges
        return Clustering(
            ids,
            corpus.authors,
            found.merges.labels(found.groups).tolist(),
            confidence(found.merges, found.shares, found.groups),
            _links(found, ids),
            Tree.of(ids, drawn, found.shares_in(drawn)),
            consensus(ids, trees) if len(trees) > 1 and len(ids) > 1 else None,
            layout.map_of(distances),
            distances if len(ids) <= _KEPT_DISTANCES else None,
            layout.edges([neighbours for _, neighbours in found.runs] or [layout.nearest(distances)]),
            [*found.selection.cautions(labels), *_cautions(found.selection)],
            {
                "authors": self.authors and int(self.authors),
                "distance": self._distance(),
                "words": self._counts(),
                "culling": list(values_of(self.culling)) if is_range(self.culling) else self.culling,
                "tokens": self.tokens,
                "delete_pronouns": self.delete_pronouns,
                "paragraphs": self.paragraphs,
                **asdict(FeatureChoice.of(self)),
                "left_out": found.left_out,
            },
            corpus.texts if self.paragraphs else None,
            labels,
            self._components(corpus),
        )

    def _components(self, corpus: Corpus) -> Components | None:
        if self.pca is None:
            return None
        words, culling = max(self._counts(), default=100), max(values_of(self.culling))
        return pca(corpus, self.pca, words=words, culling=culling, **self._counting())

    def _counting(self) -> dict[str, Any]:
        return {"tokens": self.tokens or "stylo", "delete_pronouns": self.delete_pronouns}

    def _distance(self) -> str | None:
        asked = (
            self.distance
            or self.words is not None
            or any(values_of(self.culling))
            or self.tokens
            or self.delete_pronouns
        )
        return distance_name(self.distance or "cosine") if asked else None

    def _counts(self) -> list[int]:
        if self.words is None:
            return [100] if self._distance() else []
        counts = values_of(self.words)
        if not 0 < len(counts) <= MOST_WORD_COUNTS or not all(map(_is_count, counts)):
            raise StylomeError(
                f"The word counts are {self.words!r:.60}. "
                f"Give from 1 to {MOST_WORD_COUNTS} whole numbers, such as 100."
            )
        return sorted(set(map(int, counts)))

    def _corpus(self, texts: Texts) -> Corpus:
        if self.paragraphs:
            parts = paragraphs_of(only_document(texts).texts[0])
            texts = Corpus([f"¶{number}" for number in range(1, len(parts) + 1)], parts, [None] * len(parts))
        corpus, most = as_corpus(texts), MOST_DELTA_TEXTS if self._counts() else MOST_TEXTS
        if is_tabled(corpus) or is_shuffled(corpus):
            raise StylomeError(
                "Grouping needs running text, not a frequency table or random samples. "
                "Give the texts, or use `stylome pca`."
            )
        if not len(corpus):
            raise StylomeError("There are no texts to group. Give at least two.")
        if len(corpus) > most:
            raise StylomeError(
                f"There are {len(corpus):,} texts; the limit is {MOST_TEXTS:,}, or {MOST_DELTA_TEXTS:,} "
                "with a Delta. Group them in parts or, for accounts, use `stylome library links`."
            )
        if self.authors is not None and not (_is_count(self.authors) and self.authors <= len(corpus)):
            raise StylomeError(
                f"The number of authors is {self.authors!r}. Give a whole number from 1 to {len(corpus):,}."
            )
        return corpus

    def _solve(self, corpus: Corpus) -> _Solution:
        choice, grouping, left_out = FeatureChoice.of(self), Grouping.of_one(), {}
        with progress.stage("Grouping the texts", 3) as advance:
            selection = Selection(choice.analyse(corpus))
            advance(1)
            if len(selection.judged) > 1:
                forks = Forks.of(selection.analysis, choice)
                advance(1)
                grouping, left_out = Grouping.of(forks), forks.left_out
        merges, shares = selection.widened(grouping.merges, grouping.shares)
        if self.authors is None:
            groups = likeliest_groups(merges, shares, grouping.least_share)
        else:
            groups = merges.cut(min(len(corpus), self.authors + len(selection.short)))
        solution = _Solution(selection, grouping, merges, shares, groups, left_out)
        if (distance := self._distance()) and len(corpus) > 1:
            self._use_delta(solution, corpus, distance)
        merges = solution.merges
        solution.groups.sort(key=lambda node: (-merges.counts[node], merges.texts(node).min()))
        return solution

    def _use_delta(self, solution: _Solution, corpus: Corpus, distance: str) -> None:
        """Build the Delta's trees. Only a named Delta with a number of authors also decides the groups."""
        counts, cullings = self._counts(), values_of(self.culling)
        with progress.stage(
            "Building trees", len(settings_of({"words": counts, "culling": cullings}))
        ) as advance:
            for culling in sorted(set(cullings)):
                percentages = frequency_table(corpus, counts[-1], culling, **self._counting()).percentages
                # A count past the last word would only repeat a tree, and so its vote.
                for count in sorted({min(count, percentages.shape[1]) for count in counts}):
                    solution.delta = distance_matrix(percentages[:, :count], distance)
                    solution.runs += ((Merges.by_ward(solution.delta), layout.nearest(solution.delta)),)
                    advance(1)
        if self.distance and self.authors:
            tree = solution.runs[-1][0]
            solution.merges, solution.shares, solution.groups = (
                tree,
                solution.shares_in(tree),
                tree.cut(self.authors),
            )


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) > 0


def _links(solution: _Solution, ids: list[str]) -> list[Link]:
    rows = solution.selection.judged
    strongest = sorted(solution.grouping.links().items(), key=lambda link: -link[1])[:_KEPT_LINKS]
    return [Link(ids[min(rows[[*pair]])], ids[max(rows[[*pair]])], share) for pair, share in strongest]


def _cautions(selection: Selection) -> list[str]:
    cautions = []
    if len(selection.judged) < _FEW_TEXTS:
        cautions.append("So few texts give little to compare with. For one pair, use `stylome verify`.")
    if len(selection.judged) and np.median(selection.analysis.words) < _FEW_WORDS:
        cautions.append(f"Most texts have under {_FEW_WORDS} words, so take the groups as rough.")
    return cautions
