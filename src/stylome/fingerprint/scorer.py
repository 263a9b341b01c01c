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
from stylome.fingerprint.indexing import indexed, joined
from stylome.fingerprint.postings import MOST_ROWS
from stylome.fingerprint.sampling import shortness
from stylome.fingerprint.vectors import WORDS_EACH, StyleIndex, content_hashes, vectors_of
from stylome.fingerprint.views import TEXT_VIEWS, counted
from stylome.text.analysis import Analysis

Out = TypeVar("Out")

_BLOCK_QUERIES = 16


@dataclass(eq=False, repr=False)
class Match:
    """One text against every author. `scores` is made of the `views` `(n_views, n_authors)` and the `style`.

    `keys` are the text's n-grams, with their `weights`.
    """

    scores: np.ndarray
    views: np.ndarray
    style: np.ndarray
    keys: np.ndarray
    weights: np.ndarray
    words: int


def best_first(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest scores. Ties go to the earlier."""
    cut = max(0, len(scores) - count)
    chosen = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
    return chosen[np.argsort(-scores[chosen], kind="stable")[:count]]


def at_length(pair: np.ndarray, words: int) -> np.ndarray:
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

    def names(self, numbers: np.ndarray) -> list[Any]:
        return list(map(self.authors.__getitem__, numbers.tolist()))

    def match(self, text: Analysis) -> Match:
        """Of one text."""
        return self._each_scored(lambda match: match, text)[0]

    def scores(self, analysis: Analysis) -> np.ndarray:
        """For each text and author, how many deviations the match stands above that author's usual one."""
        scores = self._each_scored(lambda match: match.scores, analysis)
        return np.array(scores, np.float32).reshape(len(analysis), len(self.authors))

    def rank(self, analysis: Analysis, count: int) -> list[list[tuple[Any, float]]]:
        """The best authors for each text. Ties go by name, and a text with no words gets none."""

        def best(match: Match) -> list[tuple[Any, float]]:
            chosen = best_first(match.scores, count)
            return list(zip(self.names(chosen), match.scores[chosen].tolist(), strict=True))

        rankings = self._each_scored(best, analysis)
        return [ranking if words else [] for ranking, words in zip(rankings, analysis.words, strict=True)]

    def _each_scored(self, work: Callable[[Match], Out], analysis: Analysis) -> list[Out]:
        queries, words, styles = joined(counted(analysis)), analysis.words, self.styles
        asked = styles.queries(analysis) if styles else None

        def score(first: int) -> list[Out]:
            stop, results = min(first + _BLOCK_QUERIES, len(queries)), []
            part = queries.part(first, stop)
            matches, _, weights = self.index.matches(part, words[first:stop])
            for at, (views, size) in enumerate(zip(matches, words[first:stop].tolist(), strict=True)):
                views *= at_length(self.scales, size)
                scores = views.sum(axis=0) - at_length(self.shifts, size)
                if styles and asked is not None:
                    scores += styles.weight(size) * (style := styles.scores(asked[first + at]))
                else:
                    style = np.zeros_like(scores)
                own = slice(*part.offsets[at : at + 2])
                results.append(work(Match(scores, views, style, part.keys[own], weights[own], size)))
            return results

        return list(chain.from_iterable(parallel.each(score, range(0, len(queries), _BLOCK_QUERIES))))

    @cached_property
    def _cohort(self) -> list[Any]:
        hashes = content_hashes(self.styles.vectors) if self.styles else name_hashes(self.authors)
        return [self.authors[member] for member in members_of(hashes, self.words).tolist()]

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return dict(zip(self.authors, range(len(self.authors)), strict=True))
