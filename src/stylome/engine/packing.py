"""Known documents of any length, recut as samples of like length for a classifier to learn from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from stylome.engine.sampling import Cutter, Samples, Span, divided
from stylome.learn.splits import grouped_folds

# Past this many, samples grow longer instead, so that no matrix grows with the square of the corpus.
MOST_SAMPLES = 3000
_FEWEST_EACH = 3
_FOLDS = 6
_ALWAYS_KEPT, _MOST_TIMES_USUAL = 40, 10


@dataclass(eq=False)
class TrainingSet:
    """Sorted by label. `groups` are held out together. `tested` marks the labels with several real groups."""

    samples: Samples
    labels: np.ndarray
    groups: np.ndarray
    tested: np.ndarray

    @cached_property
    def targets(self) -> np.ndarray:
        return np.eye(self.labels.max() + 1, dtype=np.float32)[self.labels]

    @cached_property
    def centred_targets(self) -> np.ndarray:
        return self.targets - self.targets.mean(axis=0)

    @cached_property
    def folds(self) -> np.ndarray:
        """Held out a fold at a time, every author loses a like share, which keeps the contest fair."""
        count = np.clip(np.median(_groups_of_each(self.labels, self.groups)), 2, _FOLDS)
        return np.unique(grouped_folds(self.labels, self.groups, int(count)), return_inverse=True)[1]

    @cached_property
    def averaging(self) -> np.ndarray:
        """`(n_folds + 1, n_samples, n_labels)`: takes each label's mean outside a fold, and last of all."""
        outside = self.folds != np.arange(self.folds.max() + 2)[:, None]
        kept = outside[..., None] * self.targets
        return kept / kept.sum(axis=1, keepdims=True).clip(1)

    @cached_property
    def in_folds(self) -> list[np.ndarray]:
        return [np.flatnonzero(self.folds == fold) for fold in range(self.folds.max() + 1)]


def packed(cutter: Cutter, labels: np.ndarray, groups: np.ndarray, size: float) -> TrainingSet:
    """Samples of about `size` words. `labels` are sorted. Long texts are cut, and short ones joined."""
    words = cutter.analysis.words
    sizes = np.clip(np.bincount(labels, words) / _FEWEST_EACH, 1, size)
    # A work is packed by itself, unless it is too short to fill a sample.
    pools = np.where(np.bincount(groups, words)[groups] < sizes[labels] / 2, -1, groups)
    samples: list[list[Span]] = []
    for (label, _), rows in groupby(
        np.lexsort((groups, pools, labels)).tolist(), lambda row: (labels[row], pools[row])
    ):
        parts = (divided(words, [row], max(1, round(words[row] / sizes[label]))) for row in rows)
        samples += _joined([span for own in parts for part in own for span in part], sizes[label])
    # A label with no words still needs a sample.
    silent = np.searchsorted(labels, np.flatnonzero(np.bincount(labels, words) == 0)).tolist()
    samples = sorted(samples + [[(row, 0, 0)] for row in silent], key=lambda sample: labels[sample[0][0]])
    samples = [samples[at] for at in np.flatnonzero(_evened(labels[[sample[0][0] for sample in samples]]))]
    firsts = [sample[0][0] for sample in samples]
    labels, groups = labels[firsts], groups[firsts]
    tested = _groups_of_each(labels, groups) > 1
    # An author with one work can only be held out a sample at a time.
    groups = np.where(tested[labels], groups, groups.max() + 1 + np.arange(len(firsts)))
    return TrainingSet(cutter.samples(samples), labels, groups, tested)


def _joined(spans: list[Span], size: float) -> list[list[Span]]:
    lengths = np.array([stop - first for _, first, stop in spans])
    if not spans or lengths.min() >= size / 3:
        return [[span] for span in spans]
    ends = np.cumsum(lengths)
    numbers = ((ends - lengths / 2) * max(1, round(ends[-1] / size)) // (ends[-1] + 1)).tolist()
    return [[spans[at] for at in own] for _, own in groupby(range(len(spans)), numbers.__getitem__)]


def _groups_of_each(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.bincount(np.unique(labels * (groups.max() + 1) + groups) // (groups.max() + 1))


def _evened(labels: np.ndarray) -> np.ndarray:
    """Which samples to keep, evenly spaced, so that one prolific author does not become the whole corpus."""
    sizes = np.bincount(labels)
    most = max(_ALWAYS_KEPT, _MOST_TIMES_USUAL * np.quantile(sizes, 0.5, method="lower"))
    places, step = np.arange(len(labels)) - np.searchsorted(labels, labels), (most / sizes)[labels]
    return np.floor(places * step) != np.floor((places - 1) * step)
