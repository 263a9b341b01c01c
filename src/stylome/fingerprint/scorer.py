"""Standardised scores of texts against any number of authors."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from stylome import parallel
from stylome.corpus import Texts, as_known
from stylome.errors import StylomeError
from stylome.fingerprint.cohort import Cohort, members_of, name_hashes
from stylome.fingerprint.index import Index
from stylome.fingerprint.indexing import indexed, joined, view_keys
from stylome.fingerprint.postings import MOST_ROWS, VIEWS
from stylome.fingerprint.sampling import shortness
from stylome.fingerprint.vectors import WORDS_EACH, StyleIndex, content_hashes, vectors_of
from stylome.fingerprint.views import TEXT_VIEWS, counted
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


def best_first(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest scores. Ties go to the earlier."""
    cut = max(0, len(scores) - count)
    chosen = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
    return chosen[np.argsort(-scores[chosen], kind="stable")[:count]]


def _at_length(pair: np.ndarray, words: int) -> np.ndarray:
    """Between the values for long samples and for short ones."""
    share = shortness(words)
    return pair[0] + share * (pair[1] - pair[0]) if share else pair[0]


def _openings(texts: list[str]) -> list[str]:
    """Of each text, so that together they have about as many words as a vector needs."""
    share = WORDS_EACH / max(1, sum(text.count(" ") for text in texts))
    return texts if share >= 1 else [text[: int(share * len(text))] for text in texts]


class Scorer:
    """`authors` is sorted, and gives the order of `words` and of the columns of `scores`."""

    def __init__(
        self,
        authors: list[Any],
        words: np.ndarray,
        index: Index,
        norms: np.ndarray,
        vectors: np.ndarray | None = None,
    ) -> None:
        self.authors, self.words, self.index = authors, words, index
        self._vectors = vectors
        shares = [view.weight for view in TEXT_VIEWS]
        self.scales = np.array(shares, np.float32)[:, None] / norms[1]
        self.shifts = (self.scales * norms[0]).sum(axis=1)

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
        index = Index([postings for postings, _ in parts], homes, rows)
        words, hashes = np.concatenate([words for _, words in parts]), name_hashes(names)
        vectors = vectors_of(len(names), lambda own: [_openings(materials[at]) for at in own])
        members = members_of(content_hashes(vectors), words)
        _, norms = Cohort.drawn(
            index, members, hashes[members], lambda own: [materials[at] for at in own], {}
        )
        return Scorer(names, words, index, norms, vectors)

    @cached_property
    def styles(self) -> StyleIndex | None:
        """None where there were no texts to take vectors from."""
        return None if self._vectors is None else StyleIndex(self._vectors)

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
        scores = self._each_scored(lambda scores: scores, analysis)
        return np.array(scores, np.float32).reshape(len(analysis), len(self.authors))

    def rank(self, analysis: Analysis, count: int) -> list[list[tuple[Any, float]]]:
        """The best authors for each text. Ties go by name, and a text with no words gets none."""

        def best(scores: np.ndarray) -> list[tuple[Any, float]]:
            chosen = best_first(scores, count)
            return list(
                zip(map(self.authors.__getitem__, chosen.tolist()), scores[chosen].tolist(), strict=True)
            )

        rankings = self._each_scored(best, analysis)
        return [ranking if words else [] for ranking, words in zip(rankings, analysis.words, strict=True)]

    def _each_scored(self, work: Callable[[np.ndarray], Out], analysis: Analysis) -> list[Out]:
        queries, words, styles = joined(counted(analysis)), analysis.words, self.styles
        asked = styles.queries(analysis) if styles else None

        def score(first: int) -> list[Out]:
            stop, results = min(first + _BLOCK_QUERIES, len(queries)), []
            matches = self.index.matches(queries.part(first, stop), words[first:stop])[0]
            for row, own, size in zip(range(first, stop), matches, words[first:stop].tolist(), strict=True):
                own *= _at_length(self.scales, size)
                scores = own.sum(axis=0) - _at_length(self.shifts, size)
                if styles and asked is not None:
                    scores += styles.weight(size) * styles.scores(asked[row])
                results.append(work(scores))
            return results

        return list(chain.from_iterable(parallel.each(score, range(0, len(queries), _BLOCK_QUERIES))))

    def weightiest(
        self, analysis: Analysis, text: int, author: Any, rival: Any = None, count: int = 12
    ) -> list[Token]:
        """The n-grams of one text that added most to an author's score, less what they added to a rival's."""
        places = [view.occurrences(analysis, text) for view in TEXT_VIEWS]
        keys, counts = np.unique(
            np.concatenate([view_keys(own[0], view) for view, own in enumerate(places)]), return_counts=True
        )
        words = analysis.words[text : text + 1]
        _, means, weights = self.index.matches(Rows(np.array([0, len(keys)]), keys, counts), words)
        gains = np.zeros(len(keys))
        for sign, name in [(1, author)] if rival is None else [(1, author), (-1, rival)]:
            number = self.number(name)
            gains += (
                sign
                * self.index.levels(number, keys)
                * (_at_length(self.scales[:, :, number], words[0]) / means[0])[keys % VIEWS]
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
        hashes = content_hashes(self.styles.vectors) if self.styles else name_hashes(self.authors)
        return [self.authors[member] for member in members_of(hashes, self.words).tolist()]

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return dict(zip(self.authors, range(len(self.authors)), strict=True))
