"""Which way each sentence of a questioned text leans, from the n-grams that the ensemble weighed."""

import numpy as np

from stylome.engine.ensemble import StackedEnsemble
from stylome.engine.evidence import Stretch
from stylome.features.family import View
from stylome.text import boundaries
from stylome.text.analysis import Analysis

SHADED_TOKENS = 15_000
_MOST_STRETCHES = 400


def stretches_of(ensemble: StackedEnsemble, text: Analysis, contrast: np.ndarray) -> list[Stretch]:
    """What the sentences of one text's opening add to `scores @ contrast`."""
    shift = 0
    if len(text.hashes) > SHADED_TOKENS:
        shift = int(text.starts[0])
        text = text.cut(np.zeros(1, np.int64), np.zeros(1, np.int64), np.array([SHADED_TOKENS]))
    last_tokens = np.flatnonzero(text.flags & boundaries.SENTENCE)
    last_tokens = last_tokens[:: -(-(-len(last_tokens) // _MOST_STRETCHES) or 1)][::-1]
    starts, ends = text.starts[np.append(0, last_tokens[:-1] + 1)], text.ends[last_tokens]
    sums, passages = np.zeros(len(starts)), ensemble.passages(text)[0]
    for learner, weight in zip(ensemble.learners, ensemble.weights, strict=False):
        if weight > 0 and isinstance(learner.family, View):
            counts = learner.family.count(passages)
            parts = [learner.contributions(counts.part(at, at + 1), contrast) for at in range(len(counts))]
            keys, added = map(np.concatenate, zip(*parts, strict=True))
            found, places, _ = learner.family.occurrences(text, 0)
            # A text's score is the mean over its passages, and a feature's part is shared by its uses.
            distinct, numbers = np.unique(np.concatenate([found, keys]), return_inverse=True)
            totals = np.bincount(numbers[len(found) :], added * weight / len(counts), len(distinct))
            uses = numbers[: len(found)]
            owners = (np.searchsorted(starts, places, side="right") - 1).clip(0)
            sums += np.bincount(owners, totals[uses] / np.bincount(uses)[uses], len(starts))
    rows = zip((starts + shift).tolist(), (ends + shift).tolist(), sums.tolist(), strict=False)
    return [Stretch(*row) for row in rows]
