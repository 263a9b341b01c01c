"""An n-gram language model for each author, smoothed towards the model of all of them."""

import numpy as np

from stylome.allocation import empty, zeros
from stylome.engine.packing import TrainingSet
from stylome.engine.scoring.ridge import ClassScores, Learner
from stylome.jit import kernel
from stylome.text import ragged
from stylome.text.rows import Rows
from stylome.text.vocabulary import Vocabulary

# N-grams are binned by how many samples have them, in thirds of an octave.
_BINS, _BINS_AN_OCTAVE = 48, 3


class Likelihood(Learner):
    """The log-likelihood of a text's n-grams, each counted once a sample, against the pooled model.

    What a stranger's text would score by chance is taken off, so that having more text is no advantage.
    """

    kind = "likelihood"

    def _fit(self, counts: Rows, training: TrainingSet) -> ClassScores:
        self.vocabulary, columns = Vocabulary.of(counts.keys)
        self.offsets, self.authors, entries = _by_author(
            counts.offsets, columns, training.labels, len(self.vocabulary)
        )
        sizes, scores = np.diff(counts.offsets), np.empty(training.targets.shape, np.float32)
        all_held, owners = np.bincount(entries).astype(np.float32), ragged.owners(self.offsets)
        for rows in [*training.in_folds, np.zeros(0, np.int64)]:
            offsets, elements = ragged.ranges(counts.offsets[rows], counts.offsets[rows + 1])
            held = all_held - np.bincount(entries[elements], minlength=len(all_held)).astype(np.float32)
            pooled = (
                self.vocabulary.counts - np.bincount(columns[elements], minlength=len(self.vocabulary))
            ).astype(np.float32)
            totals = sizes @ training.targets - sizes[rows] @ training.targets[rows]
            self.gains = np.log1p(len(totals) * held / pooled.clip(1)[owners])
            self.bins = (
                np.rint(_BINS_AN_OCTAVE * np.log2(pooled.clip(0.5))).clip(-1, _BINS - 1).astype(np.int8)
            )
            self.by_chance = _by_chance(totals / max(1, totals.sum()))
            scores[rows] = self._scores(offsets, columns[elements])
        return ClassScores(scores)

    def _scores_of(self, counts: Rows) -> ClassScores:
        return ClassScores(self._scores(counts.offsets, self.vocabulary.columns(counts.keys)))

    def _scores(self, offsets: np.ndarray, columns: np.ndarray) -> np.ndarray:
        model = self.offsets, self.authors, self.gains, self.bins
        gains, bins = _summed(offsets, columns, *model, self.by_chance.shape[1])
        return (gains - bins @ self.by_chance) / np.sqrt(bins.sum(axis=1, keepdims=True).clip(1))

    def _contributions(self, counts: Rows, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        each_alone = Rows(np.arange(len(counts.keys) + 1), counts.keys, counts.values)
        known = int((self.vocabulary.columns(counts.keys) >= 0).sum()) or 1
        return counts.keys, self._scores_of(each_alone).scores @ contrast / np.sqrt(known)


def _by_chance(shares: np.ndarray) -> np.ndarray:
    """Bins by authors: the mean gain from an n-gram whose samples fall among the authors at random."""
    pooled = 2 ** (np.arange(_BINS, dtype=np.float32)[:, None] / _BINS_AN_OCTAVE)
    shares = shares.astype(np.float32).clip(1e-9, 1 - 1e-6)
    has_it = -np.expm1(pooled * np.log1p(-shares))
    return has_it * np.log1p(len(shares) * shares / has_it)


@kernel
def _by_author(
    rows: np.ndarray, columns: np.ndarray, labels: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's authors, and each element's place among them. Rows come sorted by author."""
    last = np.full(size, -1, np.int32)
    offsets = zeros(size + 1, np.int64)
    for row in range(len(labels)):
        for column in columns[rows[row] : rows[row + 1]]:
            offsets[column + 1] += last[column] != labels[row]
            last[column] = labels[row]
    for column in range(size):
        offsets[column + 1] += offsets[column]
        last[column] = -1
    free = offsets.copy()
    authors, entries = empty(offsets[-1], np.uint32), empty(len(columns), np.int64)
    for row in range(len(labels)):
        for at in range(rows[row], rows[row + 1]):
            column = columns[at]
            free[column] += last[column] != labels[row]
            last[column] = authors[free[column] - 1] = labels[row]
            entries[at] = free[column] - 1
    return offsets, authors, entries


@kernel
def _summed(
    rows: np.ndarray,
    columns: np.ndarray,
    offsets: np.ndarray,
    authors: np.ndarray,
    gains: np.ndarray,
    bins: np.ndarray,
    count: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's gain for each author, and its number of n-grams in each bin."""
    sums, binned = zeros((len(rows) - 1, count), np.float32), zeros((len(rows) - 1, _BINS), np.float32)
    for row in range(len(sums)):
        for column in columns[rows[row] : rows[row + 1]]:
            if column >= 0 and bins[column] >= 0:
                binned[row, bins[column]] += 1
                for at in range(np.uint64(offsets[column]), np.uint64(offsets[column + 1])):
                    sums[row, authors[at]] += gains[at]
    return sums, binned
