"""Burrows's Delta and its kin as classifiers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from stylome.corpus import Corpus, Texts
from stylome.errors import StylomeError
from stylome.saving import State
from stylome.tasks.classic.distances import Metric, distance_name
from stylome.tasks.classic.frequencies import FrequencyClassifier, Lexicon, Wordlist


class Delta(FrequencyClassifier):
    """Attribution by the frequencies of the commonest words, as in R stylo.

    Words, means and deviations come from the known texts alone.

    Args:
        distance: "burrows", "eder", "argamon", "cosine" (stylo's "wurzburg") or "minmax".
        words: How many of the most frequent words to use.
        tokens: "stylo", "words", "stylometric", "4grams", or stylo's n-grams, such as "w2" and "c3".
        by: "text" takes the author of the nearest known text, and "author" the nearest author's mean.
        culling: The percentage of the known texts that must hold a word.
        wordlist: The words to take, in order, in place of the most frequent: a list, or its file.
        delete_pronouns: Leave out the personal and possessive pronouns of the texts' language.

    Example:
        >>> stylome.Delta("cosine", words=500).fit(texts, authors).predict([letter])
    """

    kind = "delta"

    def __init__(
        self,
        distance: str = "burrows",
        words: int = 100,
        tokens: str = "stylo",
        by: str = "text",
        culling: float = 0,
        wordlist: Wordlist | None = None,
        delete_pronouns: bool = False,
    ) -> None:
        self.distance, self.words, self.tokens, self.by = distance, words, tokens, by
        self.culling, self.wordlist, self.delete_pronouns = culling, wordlist, delete_pronouns

    def learn(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> None:
        distance = distance_name(self.distance)
        if self.by not in ("text", "author"):
            raise StylomeError(f"Delta cannot go by {self.by!r}. Use text or author.")
        if len(known) < 2:
            raise StylomeError("Delta learns how much each word varies, so it needs two known texts or more.")
        self.lexicon_ = Lexicon(self.tokens)
        blocks = self.lexicon_.fit(known, self.words, self.culling, self.wordlist, self.delete_pronouns)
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
        """`(n_texts, n_classes)`: to each author's nearest text, or to their mean."""
        return -self.class_scores(texts)

    def state(self) -> dict[str, Any]:
        fitted = {"profiles": self.profiles_, "firsts": self.firsts_, "metric": self.metric_.state()}
        return super().state() | fitted

    def restore(self, state: State) -> None:
        super().restore(state)
        words = len(self.lexicon_.words)
        self.metric_ = Metric.restored(state.part("metric"), words)
        self.profiles_ = state.array("profiles", float, None, words)
        self.firsts_ = state.array("firsts", int, len(self.classes_), low=0, high=len(self.profiles_) - 1)
        state.require(self.firsts_[0] == 0 and (np.diff(self.firsts_) > 0).all(), "firsts")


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
