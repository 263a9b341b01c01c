"""Homem and Carvalho's experiment: accuracy against k, for fingerprints and for Burrows's Delta."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from stylome import parallel, progress
from stylome.corpus import Corpus
from stylome.evaluate.result import Curve
from stylome.evaluate.trials import Plan
from stylome.fingerprint.membership import MEMBERSHIPS, cumulative, fingerprints
from stylome.fingerprint.published import TOKENS, Overlaps
from stylome.tasks.classic.delta import author_means
from stylome.tasks.classic.distances import Metric
from stylome.tasks.classic.frequencies import Lexicon
from stylome.text import ragged
from stylome.text.analysis import analyse
from stylome.text.ngrams import count_ngrams

_STEP = 100
KS = range(_STEP, 2501, _STEP)


def curves(plan: Plan) -> list[Curve]:
    """Texts are counted once for all k, with the result that `FuzzyFingerprint` and `Delta` give at each."""
    right: dict[tuple[str, str], np.ndarray] = defaultdict(lambda: np.zeros(len(KS)))
    with progress.stage("Varying k", len(plan.trials) * len(TOKENS) * (len(MEMBERSHIPS) + 1)) as advance:
        for trial in plan.trials:
            known, asked = plan.corpus.select(trial.known), plan.questioned(trial.asked)
            labels, truth = (
                np.searchsorted(plan.candidates(trial), plan.labels[rows])
                for rows in (trial.known, trial.asked)
            )
            for tokens in TOKENS:
                for sweep in (_fingerprints, _burrows):
                    for method, chosen in sweep(known, labels, asked, tokens):
                        right[tokens, method] += (chosen == truth).sum(axis=1)
                        advance(1)
    return [
        Curve(*key, dict(zip(KS, (counts / len(plan.asked)).tolist(), strict=True)))
        for key, counts in right.items()
    ]


Sweeps = Iterator[tuple[str, np.ndarray]]  # A method, and the author that it chooses at each k for each text.


def _fingerprints(known: Corpus, labels: np.ndarray, asked: Corpus, tokens: str) -> Sweeps:
    read, size = TOKENS[tokens]
    authors = count_ngrams(read(analyse(known)), size, size, ragged.offsets_of(np.bincount(labels)))
    texts = count_ngrams(read(analyse(asked)), size, size)

    def choose(sums: np.ndarray) -> np.ndarray:
        return Overlaps(fingerprints(authors, sums)).of(fingerprints(texts, sums)).argmax(axis=1)

    for membership in MEMBERSHIPS:
        yield membership, np.array(parallel.each(choose, [cumulative(membership, k, k) for k in KS]))


def _burrows(known: Corpus, labels: np.ndarray, asked: Corpus, tokens: str) -> Sweeps:
    lexicon = Lexicon(tokens)
    blocks = lexicon.fit(known, KS[-1], 0, None)
    profiles, mean, deviation = author_means(blocks, labels, len(lexicon.words))
    chosen = []
    for block in lexicon.percentages(asked):
        sums, nearest = np.zeros((len(block), len(profiles))), []
        for words in (slice(k - _STEP, k) for k in KS):
            if width := len(mean[words]):
                metric = Metric("burrows", mean[words], deviation[words])
                sums += width * metric.between(block[:, words], profiles[:, words])
            nearest.append(sums.argmin(axis=1))
        chosen.append(np.array(nearest))
    yield "burrows", np.hstack(chosen)
