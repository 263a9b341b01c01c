"""Standardised scores of texts against any number of authors."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, TypeVar

import numpy as np

from stylome import parallel
from stylome.corpus import Texts, as_known
from stylome.errors import StylomeError
from stylome.fingerprint.cohort import Cohort, members_of, name_hashes
from stylome.fingerprint.index import Index
from stylome.fingerprint.indexing import indexed, joined, view_keys
from stylome.fingerprint.postings import MOST_ROWS, VIEWS
from stylome.fingerprint.views import TEXT_VIEWS, counted
from stylome.saving import Stored
from stylome.text.analysis import Analysis
from stylome.text.rows import Rows

Out = TypeVar("Out")

_BLOCK_QUERIES = 16
_MOST_PLACES = 20


@dataclass(frozen=True)
class Token:
    """An n-gram of a text, its part in the score, and its first places in the text's normal form."""

    view: str
    spelling: str
    weight: float
    places: list[tuple[int, int]]


class Scorer(Stored):
    """`authors` is sorted, and gives the order of `words` and of the columns of `scores`."""

    def __init__(self, authors: list[Any], words: np.ndarray, index: Index, norms: np.ndarray) -> None:
        self.authors, self.words, self.index = authors, words, index
        shares = [1, *[0] * (VIEWS - 1)] if index.events else [view.weight for view in TEXT_VIEWS]
        self.scales = np.array(shares, np.float32)[:, None] / norms[1]
        self.shifts = (self.scales * norms[0]).sum(axis=0)

    @staticmethod
    def of(texts: Texts, authors: Iterable[Any] | None = None) -> "Scorer":
        """A scorer in memory, with no library on disk."""
        known, by_author = as_known(texts, authors), dict[Any, list[str]]()
        for text, author in zip(known.texts, known.authors, strict=True):
            by_author.setdefault(author, []).append(text)
        names = sorted(by_author)
        materials = [by_author[name] for name in names]
        parts = [indexed(materials[at : at + MOST_ROWS]) for at in range(0, len(names), MOST_ROWS)]
        homes, rows = np.divmod(np.arange(len(names)), MOST_ROWS)
        index = Index([postings for postings, _ in parts], homes, rows, events=False)
        words, hashes = np.concatenate([words for _, words in parts]), name_hashes(names)
        members = members_of(hashes, words)
        _, norms = Cohort.drawn(
            index, members, hashes[members], lambda own: [materials[at] for at in own], {}
        )
        return Scorer(names, words, index, norms)

    @property
    def cohort(self) -> list[Any]:
        """The authors against whose texts the scores are standardised."""
        return self._cohort

    def number(self, author: Any) -> int:
        """An author's place in `authors`."""
        if author not in self._numbers:
            raise StylomeError(f"There is no author {author!r} here. Check the spelling against the list.")
        return self._numbers[author]

    def scores(self, analysis: Analysis) -> np.ndarray:
        """For each text and author, how many deviations the match stands above that author's usual one."""
        return np.concatenate(self.each_scored(lambda scores: scores, joined(counted(analysis))))

    def top(self, queries: Rows, count: int) -> list[list[tuple[Any, float]]]:
        """The best authors for each row of `joined` counts. Ties go by name, and a blank row gets none."""

        def best(scores: np.ndarray) -> list[tuple[Any, float]]:
            cut = max(0, len(scores) - count)
            chosen = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
            chosen = chosen[np.argsort(-scores[chosen], kind="stable")[:count]]
            return list(
                zip(map(self.authors.__getitem__, chosen.tolist()), scores[chosen].tolist(), strict=True)
            )

        blocks = self.each_scored(lambda scores: list(map(best, scores)), queries)
        rankings = zip(chain.from_iterable(blocks), pairwise(queries.offsets.tolist()), strict=True)
        return [ranking if first < stop else [] for ranking, (first, stop) in rankings]

    def each_scored(self, work: Callable[[np.ndarray], Out], queries: Rows) -> list[Out]:
        """`work` on the scores of one block of queries after another."""

        def score(first: int) -> Out:
            matches = self.index.matches(queries.part(first, min(first + _BLOCK_QUERIES, len(queries))))[0]
            matches *= self.scales
            return work(matches.sum(axis=1) - self.shifts)

        return parallel.each(score, range(0, max(1, len(queries)), _BLOCK_QUERIES))

    def weightiest(
        self, analysis: Analysis, text: int, author: Any, rival: Any = None, count: int = 12
    ) -> list[Token]:
        """The n-grams of one text that added most to an author's score, less what they added to a rival's."""
        places = [view.occurrences(analysis, text) for view in TEXT_VIEWS]
        keys = np.unique(np.concatenate([view_keys(own[0], view) for view, own in enumerate(places)]))
        query = Rows(np.array([0, len(keys)]), keys, np.ones(len(keys), np.float32))
        _, means, weights = self.index.matches(query)
        gains = np.zeros(len(keys))
        for sign, name in [(1, author)] if rival is None else [(1, author), (-1, rival)]:
            number = self.number(name)
            gains += (
                sign * self.index.levels(number, keys) * (self.scales[:, number] / means[0])[keys % VIEWS]
            )
        gains *= weights
        tokens: dict[str, Token] = {}
        for at in np.argsort(-gains, kind="stable").tolist():
            if len(tokens) == count or gains[at] <= 0:
                break
            view = int(keys[at] % VIEWS)
            found, starts, ends = places[view]
            own = np.flatnonzero(view_keys(found, view) == keys[at])[:_MOST_PLACES]
            spans = list(zip(starts[own].tolist(), ends[own].tolist(), strict=True))
            spelling = TEXT_VIEWS[view].label(int(keys[at]), analysis.texts[text][slice(*spans[0])])
            tokens.setdefault(spelling, Token(TEXT_VIEWS[view].heading, spelling, float(gains[at]), spans))
        return list(tokens.values())

    @cached_property
    def _cohort(self) -> list[Any]:
        return [self.authors[member] for member in members_of(name_hashes(self.authors), self.words).tolist()]

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return dict(zip(self.authors, range(len(self.authors)), strict=True))
