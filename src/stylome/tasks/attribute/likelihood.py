"""An n-gram language model for each author, smoothed towards the model of all of them."""

import numpy as np

from stylome.jit import kernel
from stylome.tasks.attribute.experts import Expert, Opinion
from stylome.tasks.attribute.samples import Samples
from stylome.text import ragged
from stylome.text.rows import Rows
from stylome.text.vocabulary import Vocabulary

# The pooled model weighs this many times an average author's text.
_SMOOTHING = 1.0


class Likelihood(Expert):
    """The log-likelihood of a text's n-grams, each counted once a sample, against the pooled model."""

    kind = "likelihood"

    def _fit(self, counts: Rows, samples: Samples) -> Opinion:
        self.vocabulary, columns = Vocabulary.of(counts.keys)
        self.offsets, self.authors, self.held = _by_author(
            counts.offsets, columns, samples.labels, len(self.vocabulary)
        )
        self.totals = np.bincount(samples.labels, np.diff(counts.offsets))
        order = np.argsort(samples.groups, kind="stable")
        groups = ragged.offsets_of(np.unique(samples.groups, return_counts=True)[1])
        return self._scores(counts.offsets, columns, order, groups, samples.labels)

    def _judge(self, counts: Rows) -> Opinion:
        rows = np.arange(len(counts) + 1)
        return self._scores(
            counts.offsets, self.vocabulary.columns(counts.keys), rows[:-1], rows, np.full(len(counts), -1)
        )

    def _scores(self, *texts: np.ndarray) -> Opinion:
        model = (self.offsets, self.authors, self.held, self.vocabulary.counts, self.totals)
        scores = _log_ratios(*texts, *model)
        return Opinion(scores - scores.mean(axis=1, keepdims=True))

    def _spreads(self, scores: np.ndarray, others: np.ndarray) -> np.ndarray:
        # Log-likelihoods are already on one scale.
        return np.full(scores.shape[1], np.sqrt((super()._spreads(scores, others) ** 2).mean()), np.float32)

    def _contributions(self, counts: Rows, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        each_alone = Rows(np.arange(len(counts.keys) + 1), counts.keys, counts.values)
        known = max(1, np.count_nonzero(self.vocabulary.columns(counts.keys) >= 0))
        return counts.keys, self._judge(each_alone).scores @ contrast / np.sqrt(known)


@kernel
def _by_author(
    rows: np.ndarray, columns: np.ndarray, labels: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each column, the authors who have it and in how many samples. Rows come sorted by author."""
    last = np.full(size, -1, np.int32)
    offsets = np.zeros(size + 1, np.int64)
    for row in range(len(labels)):
        for column in columns[rows[row] : rows[row + 1]]:
            offsets[column + 1] += last[column] != labels[row]
            last[column] = labels[row]
    for column in range(size):
        offsets[column + 1] += offsets[column]
        last[column] = -1
    free = offsets.copy()
    authors, held = np.empty(offsets[-1], np.uint32), np.zeros(offsets[-1], np.uint32)
    for row in range(len(labels)):
        for column in columns[rows[row] : rows[row + 1]]:
            free[column] += last[column] != labels[row]
            last[column] = authors[free[column] - 1] = labels[row]
            held[free[column] - 1] += 1
    return offsets, authors, held


@kernel
def _log_ratios(
    rows: np.ndarray,
    columns: np.ndarray,
    order: np.ndarray,
    groups: np.ndarray,
    labels: np.ndarray,
    offsets: np.ndarray,
    authors: np.ndarray,
    held: np.ndarray,
    pooled: np.ndarray,
    totals: np.ndarray,
) -> np.ndarray:
    """Rows with a label are in the model, and their group's counts are taken out of it for them."""
    scores = np.zeros((len(labels), len(totals)), np.float32)
    absent = np.zeros(len(pooled) if labels[0] >= 0 else 0, np.int32)
    prior = _SMOOTHING * totals.mean() + 1e-9
    for group in range(len(groups) - 1):
        members = order[groups[group] : groups[group + 1]]
        taken = 0
        for row in members:
            for column in columns[rows[row] : rows[row + 1] if labels[row] >= 0 else 0]:
                absent[column] += 1
                taken += 1
        for row in members:
            odds = np.ones(len(totals))  # Multiplied up, and only now and then logged: far fewer logarithms.
            known = 0
            for column in columns[rows[row] : rows[row + 1]]:
                gone = absent[column] if labels[row] >= 0 else 0
                if column < 0 or pooled[column] == gone:
                    continue
                rarity = len(totals) / (_SMOOTHING * (pooled[column] - gone))
                for at in range(offsets[column], offsets[column + 1]):
                    odds[authors[at]] *= 1 + rarity * max(0, held[at] - gone * (authors[at] == labels[row]))
                known += 1
                if known % 64 == 0:
                    for author in range(len(totals)):
                        scores[row, author] += np.log(odds[author])
                        odds[author] = 1
            for author in range(len(totals)):
                total = max(0, totals[author] - taken * (author == labels[row]))
                ratio = scores[row, author] + np.log(odds[author]) - known * np.log1p(total / prior)
                scores[row, author] = ratio / np.sqrt(max(known, 1))
        for row in members:
            for column in columns[rows[row] : rows[row + 1] if labels[row] >= 0 else 0]:
                absent[column] = 0
    return scores
