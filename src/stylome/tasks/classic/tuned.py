"""Support vector machines, nearest neighbours and naive Bayes, tuned on the known texts."""

from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np

from stylome import progress
from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.learn.splits import grouped_folds
from stylome.saving import State
from stylome.tasks.classic.counts import is_shuffled, is_tabled
from stylome.tasks.classic.frequencies import FrequencyClassifier, Lexicon, Wordlist
from stylome.tasks.classic.techniques import GRID, FittedSetting, Sample, Setting

MOST_TEXTS = 10_000
_FOLDS = 3
_TUNING_AUTHORS, _TUNING_TEXTS = 20, 900


class Tuned(FrequencyClassifier):
    """The setting of a technique that does best on held-out known texts.

    Args:
        technique: "svm", "knn", "bayes" or "any".
        words: How many of the most frequent words to use.
        tokens: As for `Delta`. By default "words", or stylo's for a frequency table.
        culling: The percentage of the known texts that must hold a word.
        wordlist: The words to take, in order, in place of the most frequent: a list, or its file.
        delete_pronouns: Leave out the personal and possessive pronouns of the texts' language.

    Attributes:
        setting_: The setting chosen.
        trials_: Each setting tried, with its accuracy.

    Example:
        >>> Tuned("svm").fit(texts, authors).predict([letter])
    """

    kind = "tuned"

    def __init__(
        self,
        technique: str = "any",
        words: int = 2000,
        tokens: str | None = None,
        culling: float = 0,
        wordlist: Wordlist | None = None,
        delete_pronouns: bool = False,
    ) -> None:
        self.technique, self.words, self.tokens = technique, words, tokens
        self.culling, self.wordlist, self.delete_pronouns = culling, wordlist, delete_pronouns

    def learn(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> None:
        settings = [setting for setting in GRID if self.technique in (setting.technique, "any")]
        if not settings:
            raise StylomeError(f"There is no technique {self.technique!r}. Use svm, knn, bayes or any.")
        if labels[-1] == 0:
            raise StylomeError(f"{self.technique} tells authors apart, so it needs texts by two or more.")
        if len(known) > MOST_TEXTS:
            raise StylomeError(
                f"There are {len(known):,} known texts, and this method takes up to {MOST_TEXTS:,}. "
                "Use the default method or the fingerprint."
            )
        tokens = self.tokens or ("stylo" if is_tabled(known) or is_shuffled(known) else "words")
        self.lexicon_, self.labels_ = Lexicon(tokens), labels
        blocks = self.lexicon_.fit(known, self.words, self.culling, self.wordlist, self.delete_pronouns)
        self.percentages_ = self.lexicon_.whole(blocks, len(known))
        rows = _tuning_rows(labels)
        self.trials_ = _trials(settings, self.percentages_[rows], labels[rows], groups[rows])
        self.setting_ = max(self.trials_, key=lambda trial: trial[1])[0] if self.trials_ else settings[0]
        vars(self).pop("_trained", None)

    def state(self) -> dict[str, Any]:
        return super().state() | {
            "percentages": self.percentages_,
            "labels": self.labels_,
            "setting": asdict(self.setting_),
            "trials": [
                {"setting": asdict(setting), "accuracy": accuracy} for setting, accuracy in self.trials_
            ],
        }

    def restore(self, state: State) -> None:
        super().restore(state)
        self.percentages_ = state.array("percentages", float, None, len(self.lexicon_.words), low=0)
        self.labels_ = state.array("labels", int, len(self.percentages_))
        is_complete = np.array_equal(np.unique(self.labels_), np.arange(len(self.classes_)))
        state.require(is_complete and (np.diff(self.labels_) >= 0).all(), "labels")
        state.require(len(self.classes_) > 1 and len(self.labels_) <= MOST_TEXTS, "labels")
        self.setting_ = state.get("setting", Setting)
        state.require(self.setting_ in GRID, "setting")
        self.trials_ = [
            (one.get("setting", Setting), one.get("accuracy", float)) for one in state.parts("trials")
        ]

    @cached_property
    def _trained(self) -> FittedSetting:
        """A model file holds no scikit-learn object, so this is fitted on first use."""
        return FittedSetting(self.setting_, Sample(self.percentages_), self.labels_)

    def scores(self, questioned: Corpus) -> np.ndarray:
        blocks = self.lexicon_.percentages(questioned)
        return np.concatenate([self._trained.scores(Sample(block, self._trained.known)) for block in blocks])


def _tuning_rows(labels: np.ndarray) -> np.ndarray:
    """A spread of authors and of their texts, so that tuning takes seconds on any corpus."""
    authors = np.flatnonzero(np.bincount(labels) > 1)
    rows = np.flatnonzero(np.isin(labels, authors[:: len(authors) // (_TUNING_AUTHORS + 1) + 1]))
    return rows[:: len(rows) // _TUNING_TEXTS + 1]


def _trials(
    settings: list[Setting], percentages: np.ndarray, labels: np.ndarray, groups: np.ndarray
) -> list[tuple[Setting, float]]:
    if not len(labels):
        return []
    folds, right, asked = grouped_folds(labels, groups, _FOLDS), np.zeros(len(settings)), 0
    with progress.stage("Tuning", _FOLDS * len(settings)) as advance:
        for fold in np.unique(folds):
            authors, numbers = np.unique(labels[folds != fold], return_inverse=True)
            held = (folds == fold) & np.isin(labels, authors)
            if len(authors) < 2 or not held.any():
                continue
            known = Sample(percentages[folds != fold])
            questioned = Sample(percentages[held], known)
            asked += int(held.sum())
            for at, setting in enumerate(settings):
                best = FittedSetting(setting, known, numbers).scores(questioned).argmax(axis=1)
                right[at] += np.sum(authors[best] == labels[held])
                advance(1)
    return list(zip(settings, (right / asked).tolist(), strict=True)) if asked else []
