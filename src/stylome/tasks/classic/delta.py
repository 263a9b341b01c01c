"""Burrows's Delta and its kin as classifiers."""

from collections.abc import Iterator

import numpy as np

from stylome.corpus import Corpus, Texts
from stylome.errors import StylomeError
from stylome.tasks.classic.distances import Metric, distance_name
from stylome.tasks.classic.frequencies import Lexicon, Wordlist
from stylome.tasks.classifier import Classifier


class Delta(Classifier):
    """Attribution by the frequencies of the commonest words, as in R stylo.

    `by="text"` takes the author of the nearest known text, and `by="author"` the nearest author's mean.
    Words, means and deviations come from the known texts alone.
    """

    def __init__(
        self,
        distance: str = "burrows",
        words: int = 100,
        tokens: str = "stylo",
        by: str = "text",
        culling: float = 0,
        wordlist: Wordlist | None = None,
    ) -> None:
        self.distance, self.words, self.tokens, self.by = distance, words, tokens, by
        self.culling, self.wordlist = culling, wordlist

    def learn(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> None:
        distance = distance_name(self.distance)
        if self.by not in ("text", "author"):
            raise StylomeError(f"Delta cannot go by {self.by!r}. Use text or author.")
        if len(known) < 2:
            raise StylomeError("Delta learns how much each word varies, so it needs two known texts or more.")
        self.lexicon_ = Lexicon(self.tokens)
        blocks = self.lexicon_.fit(known, self.words, self.culling, self.wordlist)
        if self.by == "text":
            self.profiles_ = self.lexicon_.whole(blocks, len(known))
            self.metric_ = Metric.of(distance, self.profiles_)
            self.firsts_ = np.flatnonzero(np.diff(labels, prepend=-1))
        else:
            self.profiles_, mean, deviation = author_means(blocks, labels, len(self.lexicon_.words))
            self.metric_ = Metric(distance, mean, deviation)
            self.firsts_ = np.arange(len(self.profiles_))

    def scores(self, questioned: Corpus) -> np.ndarray:
        nearest = [
            np.minimum.reduceat(self.metric_.between(block, self.profiles_), self.firsts_, axis=1)
            for block in self.lexicon_.percentages(questioned)
        ]
        return -np.concatenate(nearest)

    def distances(self, texts: Texts) -> np.ndarray:
        """From each text to each of `classes_`: to the author's nearest text, or to their mean."""
        return -self.decision_function(texts)


def author_means(
    blocks: Iterator[np.ndarray], labels: np.ndarray, words: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each author's mean percentages, then each word's mean and deviation over texts. `labels` are sorted."""
    sums, squares, done = np.zeros((labels[-1] + 1, words)), np.zeros(words), 0
    for block in blocks:
        authors, firsts = np.unique(labels[done : done + len(block)], return_index=True)
        sums[authors] += np.add.reduceat(block, firsts)
        squares += np.einsum("ij,ij->j", block, block)
        done += len(block)
    mean = sums.sum(axis=0) / done
    deviation = np.sqrt(np.maximum(squares - done * mean**2, 0) / max(1, done - 1))
    return sums / np.bincount(labels)[:, None], mean, deviation
