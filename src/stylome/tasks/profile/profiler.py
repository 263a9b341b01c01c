"""`Profiler`: any label, learnt from the style of labelled texts."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import methodcaller
from typing import Any, Self

import numpy as np

from stylome import parallel, progress
from stylome.corpus import Corpus, Texts, as_corpus
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.features.grammar.gender import Gender
from stylome.learn.logistic import log_sum_exp
from stylome.learn.splits import with_copies
from stylome.tasks.classifier import Classifier
from stylome.tasks.profile import claims
from stylome.tasks.profile.answers import Judged, checked, described
from stylome.tasks.profile.experts import experts_for
from stylome.tasks.profile.labels import groups_of, one_spelling, values_of
from stylome.tasks.profile.lessons import Lessons
from stylome.tasks.profile.result import Profiles
from stylome.tasks.profile.validation import validated
from stylome.tasks.profile.weighing import Weighing
from stylome.text import ragged
from stylome.text.language import languages

MOST_LABELS = 30
MOST_CHARACTERS = 250_000_000
_FEWEST_GROUPS = 3
_BATCH_CHARACTERS = 4_000_000
_LANGUAGE_SAMPLE, _LANGUAGE_SHARE = 500, 0.02


class Profiler(Classifier):
    """Estimates a label, such as an age band or machine translation, from how a text is written.

    A text is "unsure" unless a label reaches the probability `threshold`. Probabilities take all labels as
    equally likely beforehand, or with `as_trained` as common as in training. `validation_` says how it did.
    """

    def __init__(
        self,
        threshold: float = 0.8,
        as_trained: bool = False,
        style_only: bool = False,
        file_habits: bool = False,
        tagger: str | os.PathLike[str] | None = None,
        language: str | None = None,
    ) -> None:
        self.threshold, self.as_trained = threshold, as_trained
        self.style_only, self.file_habits = style_only, file_habits
        self.tagger, self.language = tagger, language

    def fit(
        self,
        texts: Texts,
        labels: str | Iterable[Any] | None = None,
        groups: str | Iterable[Any] | None = None,
    ) -> Self:
        """`labels` and `groups` may name columns of a Corpus. By default an author's texts are a group."""
        corpus = as_corpus(texts)
        values = one_spelling(corpus.authors if labels is None else values_of(corpus, labels))
        numbers = groups_of(corpus, values, groups)
        rows = [row for row, value in enumerate(values) if value is not None and corpus.texts[row].strip()]
        if not rows:
            raise StylomeError(
                "No text has a label. Give one for each text, or name the column that has them."
            )
        if len(rows) < len(corpus):
            progress.note(
                f"Left out, for want of a label or of any text: {len(corpus) - len(rows):,} documents."
            )
        self.column_ = labels if isinstance(labels, str) else None
        return super().fit(corpus.select(rows), [values[row] for row in rows], numbers[rows].tolist())

    def learn(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> None:
        self._check_options()
        lessons = self._lessons(known, labels, groups)
        self.choice_ = FeatureChoice(self.style_only, self.file_habits, self.tagger, self.language)
        analysis = self.choice_.analyse(known)
        # What writers say of themselves is shown beside the estimate, as evidence of another kind.
        families = [family for family in self.choice_.families() if not isinstance(family, Gender)]
        self.experts_ = experts_for([family for family in families if not family.missing(analysis)])

        def train(expert: Any) -> np.ndarray:
            held_out = expert.fit(analysis, lessons)
            advance(1)
            return held_out

        with progress.stage("Learning the labels", len(self.experts_)) as advance:
            opinions = np.stack(parallel.each(train, self.experts_), axis=2)
        self.weighing_ = Weighing(opinions, analysis.words, labels, lessons.worth)
        self.needs_tags_, self.languages_ = analysis.tags is not None, _usual_languages(known.texts)
        self._validate(opinions, analysis.words, lessons)

    def scores(self, questioned: Corpus) -> np.ndarray:
        return np.concatenate([judged.log_shares for judged in self._judged(questioned)])

    def predict_proba(self, texts: Texts) -> np.ndarray:
        """A column for each of `classes_`."""
        return np.exp(self.decision_function(texts))

    def profile(self, texts: Texts, claimed: str | Iterable[Any] | None = None) -> Profiles:
        """A label or "unsure" for each text. `claimed`, a column or a list, gives labels to check."""
        self.require_fitted()
        self._check_options()
        corpus = as_corpus(texts)
        claims_made = None if claimed is None else values_of(corpus, claimed)
        batches = list(self._judged(corpus, explained=True))
        documents = [profile for judged in batches for profile in described(self, judged)]
        mix = "as common as in training" if self.as_trained else "equally likely before the text is read"
        profiles = Profiles(documents, self.validation_, f"Assumed: the labels are {mix}.")
        return profiles if claims_made is None else checked(self, profiles, batches, claims_made)

    def _judged(self, corpus: Corpus, explained: bool = False) -> Iterator[Judged]:
        sizes = [len(text) + 1000 for text in corpus.texts]
        prior = np.log([score.documents for score in self.validation_.labels]) * self.as_trained
        with progress.stage("Profiling", len(corpus)) as advance:
            for first, stop in parallel.blocks(ragged.offsets_of(sizes), _BATCH_CHARACTERS) if sizes else []:
                analysis = self.choice_.analyse(corpus.select(range(first, stop)))
                if self.needs_tags_ and analysis.tags is None:
                    raise StylomeError(
                        "This model learnt from CoNLL-U files, so it needs such files to judge."
                    )
                scoring = methodcaller("scores", analysis)
                opinions = np.stack(parallel.each(scoring, self.experts_), axis=2)
                evidence = self.weighing_.log_shares(opinions, analysis.words)
                log_shares = evidence + prior - log_sum_exp(evidence + prior)[:, None]
                judged = Judged(corpus.ids[first:stop], analysis.words, opinions, evidence, log_shares)
                yield judged.explained(analysis) if explained else judged
                advance(stop - first)

    def _check_options(self) -> None:
        if not 0 < self.threshold < 1:
            raise StylomeError(f"The threshold is {self.threshold}. Give a probability, such as 0.8.")

    def _lessons(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> Lessons:
        if not 2 <= len(self.classes_) <= MOST_LABELS:
            raise StylomeError(
                f"The texts have {len(self.classes_):,} different labels, and a profile needs 2 to "
                f"{MOST_LABELS}. Check the column, or put its values into bands."
            )
        if (size := sum(map(len, known.texts))) > MOST_CHARACTERS:
            raise StylomeError(
                f"The texts have {size:,} characters; the limit is {MOST_CHARACTERS:,}. Train on a sample."
            )
        lessons = Lessons(labels, with_copies(known.texts, groups))
        for label, name in enumerate(self.classes_.tolist()):
            own = labels == label
            if len(set(lessons.groups[own])) < _FEWEST_GROUPS or len(set(lessons.folds[own])) < 2:
                raise StylomeError(
                    f"The label {name!r} has texts from too few authors or groups to be learnt and tested. "
                    f"Give each label at least {_FEWEST_GROUPS}, or name other groups with --group."
                )
        return lessons

    def _validate(self, opinions: np.ndarray, words: np.ndarray, lessons: Lessons) -> None:
        """The second layer is held out too, so that it cannot flatter the figures."""
        labels, log_shares = lessons.labels, np.zeros(opinions.shape[:2])
        for fold in np.unique(lessons.folds):
            held = lessons.folds == fold
            weighing = Weighing(opinions[~held], words[~held], labels[~held], lessons.worth[~held])
            log_shares[held] = weighing.log_shares(opinions[held], words[held])
        self.limits_ = [
            claims.limit_for(claims.log_odds(log_shares[own], label), len(set(lessons.groups[own])))
            for label, own in enumerate(labels == label for label in range(lessons.count))
        ]
        says, families = self.weighing_.weights * opinions.std(axis=(0, 1)), Counter[str]()
        for expert, say in zip(self.experts_, (says / max(says.sum(), 1e-9)).tolist(), strict=True):
            families[expert.title] += say
        is_sure = np.exp(log_shares.max(axis=1)) >= self.threshold
        self.validation_ = validated(
            self.column_,
            self.classes_.tolist(),
            labels,
            lessons.groups,
            log_shares,
            is_sure,
            self.limits_,
            dict(families.most_common()),
        )


def _usual_languages(texts: list[str]) -> list[str]:
    found = Counter(filter(None, languages(texts[:: len(texts) // _LANGUAGE_SAMPLE + 1])))
    return sorted(language for language, count in found.items() if count >= _LANGUAGE_SHARE * found.total())
