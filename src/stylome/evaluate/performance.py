"""One method put through the trials of a plan."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from stylome.evaluate.result import TOP, Confusion, Performance
from stylome.evaluate.trials import Plan, spread
from stylome.learn import metrics
from stylome.tasks.classifier import Classifier
from stylome.text.analysis import analyse
from stylome.text.symbols import word_symbols

_LENGTHS = (25, 50, 100, 200, 400, 800, 1600, 3200, 6400)
_CANDIDATES = (2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
_MOST_OPENINGS = 500
_BATCH = 2000


class Openings:
    """The same held-out texts cut to several lengths, so that length alone differs."""

    def __init__(self, plan: Plan) -> None:
        rows = spread(np.sort(plan.asked), 2 * _MOST_OPENINGS)
        analysis = analyse(plan.corpus.select(rows))
        # Tags from a file fit the whole text only.
        longest = 0 if any(plan.corpus.columns.get("conllu", [])) else np.median(analysis.words)
        self.lengths = [length for length in _LENGTHS if length <= longest]
        kept = spread(np.flatnonzero(analysis.words >= max(self.lengths, default=0)), _MOST_OPENINGS)
        words = word_symbols(analysis)
        self.rows, firsts = rows[kept], words.offsets[kept]
        self.texts = {
            length: [
                analysis.texts[text][:end]
                for text, end in zip(kept, words.spans(firsts, length)[1], strict=True)
            ]
            for length in self.lengths
        }

    def right(self, model: Classifier, plan: Plan, asked: np.ndarray) -> np.ndarray:
        """For each length, how many of the openings of the `asked` rows the model gets right."""
        own = np.flatnonzero(np.isin(self.rows, asked))
        whole, truth = plan.questioned(self.rows[own]), plan.names[plan.labels[self.rows[own]]]
        cut = (replace(whole, texts=[texts[at] for at in own]) for texts in self.texts.values())
        return np.array([np.sum(model.predict(openings) == truth) for openings in cut])


def performance(
    name: str, method: Classifier, plan: Plan, openings: Openings, advance: Callable[[int], None]
) -> Performance:
    answers, right_openings, seconds = [], np.zeros(len(openings.lengths)), 0.0
    for trial in plan.trials:
        start = time.perf_counter()
        model = type(method)(**method.get_params())
        model.fit(plan.corpus.select(trial.known), groups=plan.groups[trial.known])
        for first in range(0, len(trial.asked), _BATCH):
            answers.append(_answers(model, plan, plan.candidates(trial), trial.asked[first : first + _BATCH]))
        seconds += time.perf_counter() - start
        right_openings += openings.right(model, plan, trial.asked)
        advance(1)

    predicted, ranks, candidates, confidence = map(np.concatenate, zip(*answers, strict=True))
    truth, right, has_odds = plan.labels[plan.asked], ranks == 0, hasattr(method, "predict_proba")
    fewest = int(candidates.min())
    return Performance(
        name,
        metrics.accuracy(right, plan.groups[plan.asked]),
        metrics.macro_f1(truth, predicted),
        {k: float(np.mean(ranks < k)) for k in TOP if k < fewest},
        [
            Confusion(str(plan.names[author]), str(plan.names[other]), count)
            for author, other, count in metrics.confusions(truth, predicted)
        ],
        metrics.calibration_bins(confidence, right) if has_odds else [],
        metrics.calibration_error(confidence, right) if has_odds else None,
        dict(zip(openings.lengths, (right_openings / len(openings.rows)).tolist(), strict=True)),
        {
            count: metrics.accuracy_among(ranks, candidates, count)
            for count in (*(count for count in _CANDIDATES if count < fewest), fewest)
        },
        seconds,
    )


def _answers(model: Any, plan: Plan, candidates: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each text: the label chosen, the true one's rank, the number of candidates and the top score."""
    scores = getattr(model, "predict_proba", model.class_scores)(plan.questioned(rows))
    ranks = metrics.true_ranks(scores, np.searchsorted(candidates, plan.labels[rows]))
    return candidates[scores.argmax(axis=1)], ranks, np.full(len(rows), len(candidates)), scores.max(axis=1)
