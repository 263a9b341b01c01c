"""Answers from a classic method: its own ranking, with probabilities from its record on the known texts."""

from collections import Counter
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, Texts, as_corpus, as_known
from stylome.engine.calibration import LONGEST_LOG_ODDS
from stylome.engine.open_set import inverse_temperature
from stylome.engine.screening import objection
from stylome.errors import StylomeError
from stylome.learn.logistic import fit_choice, softmax
from stylome.learn.splits import grouped_folds
from stylome.tasks.attribute.answer import Answers
from stylome.tasks.attribute.attributor import Attributor
from stylome.tasks.attribute.policy import DecisionPolicy, Prediction
from stylome.tasks.classic.counts import is_shuffled, is_tabled
from stylome.tasks.classic.methods import check_reads, classic_method
from stylome.tasks.classic.ranges import described, settings_of, shown
from stylome.tasks.classic.sampling import SAMPLING, sampled, sampling_in, spread_samples
from stylome.tasks.classifier import Classifier, in_order
from stylome.text.analysis import analyse

_FOLDS = 4
_MOST_CASES = 1000
_UNTESTED_SCALE = 1.0


class ClassicAttributor:
    """A classic method always picks someone, so the default method still judges "someone else".

    Args:
        method: A name, as for `--method`.
        settings: The method's own options, of which `words` and `culling` may be ranges; and `sample`,
            `random_samples` and `sample_seed`, which cut known and questioned texts as `stylome.sample` does.
        options: Those of `Attributor`.

    Example:
        >>> model = ClassicAttributor("burrows", {"words": range(100, 501, 100)}, closed=True)
        >>> model.fit(known).attribute([letter]).table()
    """

    def __init__(self, method: str, settings: dict[str, Any], **options: Any) -> None:
        own = {name: value for name, value in settings.items() if name not in SAMPLING}
        self.sampling, self.settings = sampling_in(settings), settings_of(own)
        self.classifiers = [classic_method(method, **own | setting) for setting in self.settings]
        self.guard = Attributor(**options)
        self.facts: dict[str, Any] = {
            "method": method,
            **{name: shown(value) for name, value in settings.items()},
        }

    def fit(self, known: Texts, length: int | None = None) -> "ClassicAttributor":
        """Learn from a Corpus with authors.

        Args:
            length: The questioned texts are all this many words long, and are not to be sampled. The
                method's error is then measured at that length.
        """
        whole, self.length = in_order(as_known(known), None)[0], length
        known, _, labels, groups = in_order(sampled(whole, *self.sampling)[0], None)
        check_reads(self.classifiers[0], known)
        self.facts |= {"candidates": labels.max().item() + 1, "known_documents": len(whole)}
        self.has_texts = not is_tabled(known)
        self.scales = [_held_out_scale(one, known, labels, groups, length) for one in self.classifiers]
        for classifier in self.classifiers:
            classifier.fit(known)
        if self.has_texts:
            self.guard.fit(whole)
        return self

    def attribute(self, texts: Texts, top: int = 100, evidence: bool = True) -> Answers:
        """An answer for each text or sample. With ranges it is their mean, and each setting's follows."""
        whole, guard = as_corpus(texts), self.guard
        asked, rows = sampled(whole, None) if self.length else sampled(whole, *self.sampling)
        check_reads(self.classifiers[0], asked)
        policy = DecisionPolicy(guard.threshold, guard.prior_other, guard.closed, top, False, self.facts)
        # A bag of words is no prose, so the text that it was drawn from is judged in its place.
        guarded = self._guarded(whole if is_shuffled(asked) else asked)
        guarded = [guarded[row] for row in rows] if is_shuffled(asked) else guarded
        names, answers = self.classifiers[0].classes_.tolist(), Answers()
        each = np.stack(list(map(partial(_probabilities, asked), self.classifiers, self.scales)), axis=1)
        for name, (text, prediction), own in zip(asked.ids, guarded, each, strict=True):
            mean = replace(prediction, names=names, probabilities=own.mean(axis=0))
            if len(own) == 1 or prediction.refusal:
                answers.append(policy.answer(name, text, mean))
                continue
            cautions = [_agreement(own, names), *prediction.cautions]
            answers.append(policy.answer(name, text, replace(mean, cautions=cautions)))
            for setting, probabilities in zip(self.settings, own, strict=True):
                terms = replace(policy, facts=self.facts | {key: shown(one) for key, one in setting.items()})
                single = replace(mean, probabilities=probabilities, cautions=[])
                answers.append(terms.answer(f"{name} ({described(setting)})", text, single))
                answers[-1].is_variant = True
        return answers

    def _guarded(self, texts: Corpus) -> list[tuple[str, Prediction]]:
        """Each text's normal form, and whether it can be weighed and is by any candidate."""
        if self.has_texts and not is_tabled(texts):
            return [(text, prediction) for _, text, prediction in self.guard.predictions(texts)]
        if not self.guard.closed:
            raise StylomeError(
                "A frequency table cannot show whether the author is someone else. "
                "Add --closed if the author must be a candidate, or give the texts."
            )
        analysis = analyse(texts.texts)
        refusals = [None if is_tabled(texts) else objection(analysis, row) for row in range(len(texts))]
        predictions = [Prediction([], np.zeros(0), refusal=why and f"the text {why}.") for why in refusals]
        return list(zip(analysis.texts, predictions, strict=True))


def _probabilities(texts: Corpus, classifier: Classifier, scale: float) -> np.ndarray:
    scores = _comparable(classifier.class_scores(texts))
    surest = inverse_temperature(scores, np.full(len(scores), LONGEST_LOG_ODDS))
    return softmax(scores * np.minimum(scale, surest)[:, None])


def _agreement(probabilities: np.ndarray, names: list[Any]) -> str:
    firsts = Counter(names[best] for best in probabilities.argmax(axis=1))
    votes = ", ".join(f"{name} at {count}" for name, count in firsts.most_common())
    return f"This is the mean of {len(probabilities)} settings. First choice: {votes}."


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


def _held_out_scale(
    classifier: Classifier, known: Corpus, labels: np.ndarray, groups: np.ndarray, length: int | None
) -> float:
    """The softmax factor that best fits held-out documents, or samples of them of `length` words."""
    folds, scores, truth = grouped_folds(labels, groups, _FOLDS), [], []
    with progress.stage("Measuring the method's error", _FOLDS) as advance:
        for fold in range(_FOLDS):
            left = np.bincount(labels[folds != fold], minlength=labels.max() + 1)
            held = np.flatnonzero((folds == fold) & (left[labels] > 0))
            if len(held):
                model = copy(classifier).fit(known.select(np.setdiff1d(np.arange(len(known)), held)))
                asked, rows = spread_samples(known.select(held), length, _MOST_CASES // _FOLDS)
                scores.append(_comparable(model.class_scores(asked)))
                truth.append(labels[held[rows]])
            advance(1)
    if not scores:
        return _UNTESTED_SCALE
    prior = np.full(1, _UNTESTED_SCALE)
    return max(0.01, fit_choice(np.concatenate(scores)[..., None], np.concatenate(truth), prior, 0.1)[0])
