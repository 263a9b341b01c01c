"""Answers from a classic method: its own ranking, with probabilities from its record on the known texts."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, as_known
from stylome.engine.calibration import LONGEST_LOG_ODDS
from stylome.engine.open_set import inverse_temperature
from stylome.engine.screening import objection
from stylome.errors import StylomeError
from stylome.learn.logistic import fit_choice, softmax
from stylome.learn.splits import grouped_folds
from stylome.tasks.attribute.answer import Answers
from stylome.tasks.attribute.attributor import Attributor
from stylome.tasks.attribute.policy import DecisionPolicy, Prediction
from stylome.tasks.classic.counts import is_tabled
from stylome.tasks.classic.methods import check_reads, classic_method
from stylome.tasks.classifier import Classifier, in_order
from stylome.text.analysis import analyse

_FOLDS = 4
_MOST_CASES = 1000
_UNTESTED_SCALE = 1.0


class ClassicAttributor:
    """A classic method always picks someone, so the default method still judges "someone else".

    `settings` are the method's own options, and `options` those of `Attributor`.
    """

    def __init__(self, method: str, settings: dict[str, Any], **options: Any) -> None:
        self.classifier, self.guard = classic_method(method, **settings), Attributor(**options)
        self.facts: dict[str, Any] = {
            "method": method,
            **{name: str(value) for name, value in settings.items()},
        }

    def fit(self, known: Corpus) -> "ClassicAttributor":
        check_reads(self.classifier, known)
        known, _, labels, groups = in_order(as_known(known), None)
        self.facts |= {"candidates": labels.max().item() + 1, "known_documents": len(known)}
        self.has_texts = not is_tabled(known)
        self.scale = _held_out_scale(self.classifier, known, labels, groups)
        self.classifier.fit(known)
        if self.has_texts:
            self.guard.fit(known)
        return self

    def attribute(self, texts: Corpus, top: int = 100, evidence: bool = True) -> Answers:
        check_reads(self.classifier, texts)
        guard = self.guard
        policy = DecisionPolicy(guard.threshold, guard.prior_other, guard.closed, top, False, self.facts)
        if self.has_texts and not is_tabled(texts):
            guarded = list(guard.predictions(texts))
        elif guard.closed:
            analysis = analyse(texts.texts)
            refusals = [None if is_tabled(texts) else objection(analysis, row) for row in range(len(texts))]
            predictions = [
                Prediction([], np.zeros(0), refusal=why and f"the text {why}.") for why in refusals
            ]
            guarded = list(zip(texts.ids, analysis.texts, predictions, strict=True))
        else:
            raise StylomeError(
                "A frequency table cannot show whether the author is someone else. "
                "Add --closed if the author must be a candidate, or give the texts."
            )
        scores = _comparable(self.classifier.class_scores(texts))
        surest = inverse_temperature(scores, np.full(len(scores), LONGEST_LOG_ODDS))
        probabilities = softmax(scores * np.minimum(self.scale, surest)[:, None])
        return Answers(
            policy.answer(
                name, text, replace(prediction, names=self.classifier.classes_.tolist(), probabilities=own)
            )
            for (name, text, prediction), own in zip(guarded, probabilities, strict=True)
        )


def _comparable(scores: np.ndarray) -> np.ndarray:
    """Scores about their mean, and with several rivals in units of their spread."""
    scores = np.nan_to_num(scores, neginf=scores[np.isfinite(scores)].min(initial=0))
    centred = scores - scores.mean(axis=1, keepdims=True)
    spread = (
        centred.std(axis=1, keepdims=True)
        if scores.shape[1] > 4
        else 0.1 * np.abs(scores).mean(axis=1, keepdims=True)
    )
    return centred / np.maximum(spread, 1e-12)


def _held_out_scale(classifier: Classifier, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> float:
    """The softmax factor that best fits held-out documents."""
    folds, scores, truth = grouped_folds(labels, groups, _FOLDS), [], []
    with progress.stage("Measuring the method's error", _FOLDS) as advance:
        for fold in range(_FOLDS):
            left = np.bincount(labels[folds != fold], minlength=labels.max() + 1)
            held = np.flatnonzero((folds == fold) & (left[labels] > 0))
            if len(held):
                model = copy(classifier).fit(known.select(np.setdiff1d(np.arange(len(known)), held)))
                asked = held[:: -(-len(held) * _FOLDS // _MOST_CASES)]
                scores.append(_comparable(model.class_scores(known.select(asked))))
                truth.append(labels[asked])
            advance(1)
    if not scores:
        return _UNTESTED_SCALE
    prior = np.full(1, _UNTESTED_SCALE)
    return max(0.01, fit_choice(np.concatenate(scores)[..., None], np.concatenate(truth), prior, 0.1)[0])
