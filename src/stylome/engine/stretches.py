"""Which way each sentence of a questioned text leans, from the n-grams that were weighed."""

import numpy as np

from stylome.engine.ensemble import StackedEnsemble
from stylome.engine.evidence import Stretch
from stylome.features.family import View
from stylome.text import boundaries
from stylome.text.analysis import Analysis

SHADED_TOKENS = 15_000
_MOST_STRETCHES = 400


class Sentences:
    """Those of one text's opening, which is `text`."""

    def __init__(self, whole: Analysis) -> None:
        self.text, self._shift = whole, 0
        if len(whole.hashes) > SHADED_TOKENS:
            self._shift = int(whole.starts[0])
            self.text = whole.cut(np.zeros(1, np.int64), np.zeros(1, np.int64), np.array([SHADED_TOKENS]))

    def stretches(self, places: np.ndarray, weights: np.ndarray) -> list[Stretch]:
        """Each with the sum of the `weights` whose `places`, in `text`, it holds."""
        last_tokens = np.flatnonzero(self.text.flags & boundaries.SENTENCE)
        last_tokens = last_tokens[:: -(-(-len(last_tokens) // _MOST_STRETCHES) or 1)][::-1]
        starts, ends = self.text.starts[np.append(0, last_tokens[:-1] + 1)], self.text.ends[last_tokens]
        sums = np.bincount((np.searchsorted(starts, places, side="right") - 1).clip(0), weights, len(starts))
        rows = zip(
            (starts + self._shift).tolist(), (ends + self._shift).tolist(), sums.tolist(), strict=False
        )
        return [Stretch(*row) for row in rows]


def stretches_of(ensemble: StackedEnsemble, text: Analysis, contrast: np.ndarray) -> list[Stretch]:
    """What the sentences of one text's opening add to `scores @ contrast`."""
    sentences, uses = Sentences(text), [(np.zeros(0, np.int64), np.zeros(0))]
    passages = ensemble.passages(sentences.text)[0]
    for learner, weight in zip(ensemble.learners, ensemble.weights, strict=False):
        if weight > 0 and isinstance(learner.family, View):
            counts = learner.family.count(passages)
            parts = [learner.contributions(counts.part(at, at + 1), contrast) for at in range(len(counts))]
            keys, added = map(np.concatenate, zip(*parts, strict=True))
            found, places, _ = learner.family.occurrences(sentences.text, 0)
            # A text's score is the mean over its passages, and a feature's part is shared by its uses.
            distinct, numbers = np.unique(np.concatenate([found, keys]), return_inverse=True)
            totals = np.bincount(numbers[len(found) :], added * weight / len(counts), len(distinct))
            own = numbers[: len(found)]
            uses.append((places, totals[own] / np.bincount(own)[own]))
    return sentences.stretches(*map(np.concatenate, zip(*uses, strict=True)))
