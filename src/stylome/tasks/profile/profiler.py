"""`Profiler`: any label, learnt from the style of labelled texts."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from stylome import parallel, progress
from stylome.corpus import Corpus, Texts, as_corpus
from stylome.encoder.model import load_encoder
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.features.grammar.gender import Gender
from stylome.learn.logistic import log_sum_exp
from stylome.learn.splits import with_copies
from stylome.saving import State
from stylome.tasks.classifier import Classifier
from stylome.tasks.profile import claims
from stylome.tasks.profile.answers import checked, estimate, not_judged, self_references
from stylome.tasks.profile.labels import groups_of, one_spelling, values_of
from stylome.tasks.profile.learners import learners_for, restored_learner
from stylome.tasks.profile.result import Profile, Profiles
from stylome.tasks.profile.ridge import CrossValidatedRidge
from stylome.tasks.profile.scope import UNLIKE, Scope
from stylome.tasks.profile.stacking import Stacker
from stylome.tasks.profile.validation import Validation, validated
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.language import languages

if TYPE_CHECKING:
    from stylome.tasks.profile.built_in.listing import BuiltInProfiles

MOST_LABELS = 30
MOST_CHARACTERS = 250_000_000
_FEWEST_GROUPS = 3
_SHORTEST_SHARE = 0.25
_BATCH_CHARACTERS = 4_000_000
_LANGUAGE_SAMPLE, _LANGUAGE_SHARE = 500, 0.02


class Profiler(Classifier):
    """Estimates a label, such as an age band or machine translation, from how a text is written.

    Args:
        threshold: The probability that a label needs. Below it a text is "unsure".
        as_trained: Take the labels to be as common as in training, not equally likely beforehand.
        style_only: Leave out the features that follow the topic.
        file_habits: Also use formatting, quote marks and publishing time.
        tagger: A UDPipe model's file, or the language of an installed one, for grammar features.
        language: A code such as "cs", to use its dictionary and installed tagger.
        encoder: A file from `stylome encoder train`, in place of the built-in encoder.

    Attributes:
        classes_: The labels, sorted.
        validation_: How it did on held-out groups.

    Example:
        >>> profiler = stylome.Profiler().fit(stylome.read("posts.csv"), "label")
        >>> profiler.profile([letter])[0].label
        >>> stylome.Profiler.built_in("machine-written").profile([letter])[0].reason
    """

    kind = "profiler"

    def __init__(
        self,
        threshold: float = 0.8,
        as_trained: bool = False,
        style_only: bool = False,
        file_habits: bool = False,
        tagger: str | os.PathLike[str] | None = None,
        language: str | None = None,
        encoder: str | os.PathLike[str] | None = None,
    ) -> None:
        self.threshold, self.as_trained = threshold, as_trained
        self.style_only, self.file_habits = style_only, file_habits
        self.tagger, self.language, self.encoder = tagger, language, encoder

    @staticmethod
    def built_in(
        name: str, threshold: float = 0.8, tagger: str | os.PathLike[str] | None = None
    ) -> "Profiler":
        """A profile that needs no training.

        Args:
            name: "machine-written", "machine-translated", "gender" or "age".
            threshold: The probability that a label needs.
            tagger: For "gender" by first-person grammar; by default the one installed for a text's language.

        Returns:
            A profiler, ready for `profile`.

        Example:
            >>> stylome.Profiler.built_in("age").profile([post])[0].probabilities
        """
        from stylome.tasks.profile.built_in.profiler import BuiltInProfiler

        return BuiltInProfiler(name, threshold, tagger)

    @staticmethod
    def built_in_profiles() -> "BuiltInProfiles":
        """List what `built_in` offers.

        Returns:
            A result whose `entries` give each profile's name, labels, language, kind of text and error rates.

        Example:
            >>> [entry.name for entry in stylome.Profiler.built_in_profiles().entries]
        """
        from stylome.tasks.profile.built_in.listing import listing

        return listing()

    def fit(
        self,
        texts: Texts,
        labels: str | Iterable[Any] | None = None,
        groups: str | Iterable[Any] | None = None,
    ) -> Self:
        """Learn a label, and measure how well on held-out groups.

        Args:
            texts: A list or a column of texts, or a Corpus.
            labels: One for each text, or the name of a column of the Corpus; by default its authors.
            groups: What is held out together, given likewise; by default each author's texts.

        Returns:
            The profiler.
        """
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
        ridge = self._ridge(known, labels, groups)
        self.choice_ = FeatureChoice.of(self)
        analysis = self.choice_.analyse(known)
        # What writers say of themselves is shown beside the estimate, as evidence of another kind.
        families = [family for family in self.choice_.families() if not isinstance(family, Gender)]
        self.learners_ = learners_for([family for family in families if not family.missing(analysis)])

        def train(learner: Any) -> np.ndarray:
            held_out = learner.fit(analysis, ridge)
            advance(1)
            return held_out

        with progress.stage("Learning the labels", len(self.learners_)) as advance:
            base_scores = np.stack(parallel.each(train, self.learners_), axis=2)
        self.stacker_ = Stacker().fit(base_scores, analysis.words, labels, ridge.sample_weights)
        self.needs_tags_, self.languages_ = analysis.tags is not None, _usual_languages(known.texts)
        self.scope_: Scope | None = Scope.fitted(
            analysis,
            labels,
            ridge.groups,
            self.languages_,
            load_encoder(self.choice_.encoder),
            bool(self.style_only),
            log_probabilities=self.stacker_.log_probabilities(base_scores, analysis.words),
        )
        self._validate(base_scores, analysis.words, ridge)

    def scores(self, questioned: Corpus) -> np.ndarray:
        return self._with_prior(self._evidence(questioned))

    def predict_proba(self, texts: Texts) -> np.ndarray:
        """Probabilities `(n_texts, n_labels)`, in the order of `classes_`, if of the trained kind."""
        return np.exp(self.class_scores(texts))

    def profile(self, texts: Texts, claimed: str | Iterable[Any] | None = None) -> Profiles:
        """Estimate each text's label, or say why not.

        Args:
            texts: A list or a column of texts, or a Corpus.
            claimed: Declared labels to check: one for each text, or the name of a column of the Corpus.

        Returns:
            A profile for each text: its label or None, the probabilities and the reason.
        """
        self.require_fitted()
        self._check_options()
        corpus = as_corpus(texts)
        claims_made = None if claimed is None else values_of(corpus, claimed)
        documents, evidence, notes = self._judged(corpus)
        mix = "as common as in training" if self.as_trained else "equally likely before the text is read"
        profiles = Profiles(documents, self.validation_, f"Assumed: the labels are {mix}.", notes=notes)
        return profiles if claims_made is None else checked(self, profiles, evidence, claims_made)

    def state(self) -> dict[str, Any]:
        return super().state() | {
            "features": self.choice_.state(),
            "learners": [learner.state() for learner in self.learners_],
            "stacker": self.stacker_.state(),
            "needs_tags": self.needs_tags_,
            "languages": self.languages_,
            "scope": self.scope_ and self.scope_.state(),
            "limits": [limit and asdict(limit) for limit in self.limits_],
            "validation": asdict(self.validation_),
        }

    def restore(self, state: State) -> None:
        self._restore_record(state)
        labels = len(self.classes_)
        self.choice_ = FeatureChoice.restored(state.part("features"))
        self.learners_ = [restored_learner(part, self.choice_, labels) for part in state.parts("learners")]
        state.require(self.learners_ and labels > 1, "learners")
        self.stacker_ = Stacker.restored(state.part("stacker"), labels, len(self.learners_))
        self.needs_tags_, self.languages_ = state.get("needs_tags", bool), state.get("languages", list[str])
        has_scope = "scope" in state and state.has("scope")  # Format 1 had none.
        self.scope_ = Scope.restored(state.part("scope")) if has_scope else None

    def _restore_record(self, state: State) -> None:
        super().restore(state)
        labels = len(self.classes_)
        self.limits_ = state.get("limits", list[claims.Limit | None])
        state.require(len(self.limits_) == labels, "limits")
        self.validation_ = state.get("validation", Validation)
        self.column_, scores, confusion = (
            self.validation_.column,
            self.validation_.labels,
            self.validation_.confusion,
        )
        is_square = {len(scores), len(confusion), *map(len, confusion)} == {labels}
        state.require(is_square and all(score.documents > 0 for score in scores), "validation")

    def _batches(self, corpus: Corpus) -> Iterator[tuple[list[str], Analysis, np.ndarray]]:
        """Ids, analysed texts and base scores."""
        sizes = [len(text) + 1000 for text in corpus.texts]
        with progress.stage("Profiling", len(corpus)) as advance:
            for first, stop in parallel.blocks(ragged.offsets_of(sizes), _BATCH_CHARACTERS) if sizes else []:
                analysis = self.choice_.analyse(corpus.select(range(first, stop)))
                if self.needs_tags_ and analysis.tags is None:
                    raise StylomeError(
                        "This model learnt from CoNLL-U files, so it needs such files to judge."
                    )
                scores = parallel.each(methodcaller("scores", analysis), self.learners_)
                yield corpus.ids[first:stop], analysis, np.stack(scores, axis=2)
                advance(stop - first)

    def _evidence(self, corpus: Corpus) -> np.ndarray:
        """Log probabilities, if the labels were equally likely beforehand."""
        batches = self._batches(corpus)
        return np.vstack([self.stacker_.log_probabilities(scores, one.words) for _, one, scores in batches])

    def _with_prior(self, evidence: np.ndarray) -> np.ndarray:
        sums = evidence + np.log([score.documents for score in self.validation_.labels]) * self.as_trained
        return sums - log_sum_exp(sums)[:, None]

    def _judged(self, corpus: Corpus) -> tuple[list[Profile], np.ndarray, list[str]]:
        """The profiles, their `_evidence` as far as it is trusted, and notes."""
        profiles, evidence, stacker = [], [np.zeros((0, len(self.classes_)))], self.stacker_
        for ids, analysis, base_scores in self._batches(corpus):
            trust = self._trust(analysis)
            evidence.append(stacker.log_probabilities(base_scores, analysis.words, trust))
            parts = base_scores * stacker.weights * stacker.scale(analysis.words, trust)[..., None]
            posteriors, statements = self._with_prior(evidence[-1]), self_references(analysis)
            for row, refusal in enumerate(self._refusals(analysis, trust > 0)):
                if refusal:
                    profile = not_judged(ids[row], refusal)
                else:
                    best, second = np.argsort(-posteriors[row], kind="stable")[:2]
                    profile = estimate(self, ids[row], posteriors[row], trust[row])
                    profile = replace(profile, families=self._sums(parts[row, best] - parts[row, second]))
                profiles.append(replace(profile, first_person=statements[row]))
        return profiles, np.vstack(evidence), []

    def _trust(self, analysis: Analysis) -> np.ndarray:
        if self.scope_ is None:
            return np.ones(len(analysis))
        return self.scope_.trust(analysis, load_encoder(self.choice_.encoder), bool(self.choice_.style_only))

    def _refusals(self, analysis: Analysis, covered: np.ndarray) -> Iterator[str | None]:
        least = int(np.ceil(_SHORTEST_SHARE * self.stacker_.short))
        for words, language, is_covered in zip(
            analysis.words.tolist(), languages(analysis.texts), covered, strict=True
        ):
            if words < least:
                yield f"too little text. It has {words:,} words, and this model needs {least:,}"
            elif language and self.languages_ and language not in self.languages_:
                yield f"it is in another language ({language}) than the training texts"
            else:
                yield None if is_covered else f"{UNLIKE}. Train on texts like it"

    def _sums(self, of_learners: np.ndarray) -> dict[str, float]:
        """By family."""
        sums: dict[str, float] = {}
        for learner, value in zip(self.learners_, of_learners.tolist(), strict=True):
            sums[learner.title] = sums.get(learner.title, 0) + value
        return sums

    def _check_options(self) -> None:
        if not 0 < self.threshold < 1:
            raise StylomeError(f"The threshold is {self.threshold}. Give a probability, such as 0.8.")

    def _ridge(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> CrossValidatedRidge:
        if not 2 <= len(self.classes_) <= MOST_LABELS:
            raise StylomeError(
                f"The texts have {len(self.classes_):,} different labels, and a profile needs 2 to "
                f"{MOST_LABELS}. Check the column, or put its values into bands."
            )
        if (size := sum(map(len, known.texts))) > MOST_CHARACTERS:
            raise StylomeError(
                f"The texts have {size:,} characters; the limit is {MOST_CHARACTERS:,}. Train on a sample."
            )
        ridge = CrossValidatedRidge(labels, with_copies(known.texts, groups))
        for label, name in enumerate(self.classes_.tolist()):
            own = labels == label
            if len(set(ridge.groups[own])) < _FEWEST_GROUPS or len(set(ridge.folds[own])) < 2:
                raise StylomeError(
                    f"The label {name!r} has texts from too few authors or groups to be learnt and tested. "
                    f"Give each label at least {_FEWEST_GROUPS}, or name other groups with --group."
                )
        return ridge

    def _validate(self, base_scores: np.ndarray, words: np.ndarray, ridge: CrossValidatedRidge) -> None:
        """The stacker is held out too, so that it cannot flatter the figures."""
        labels, log_probabilities = ridge.labels, np.zeros(base_scores.shape[:2])
        for fold in np.unique(ridge.folds):
            held = ridge.folds == fold
            stacker = Stacker().fit(
                base_scores[~held], words[~held], labels[~held], ridge.sample_weights[~held]
            )
            log_probabilities[held] = stacker.log_probabilities(base_scores[held], words[held])
        self.limits_ = claims.limits_for(log_probabilities, labels, ridge.groups)
        importances = self.stacker_.weights * base_scores.std(axis=(0, 1))
        families = self._sums(importances / max(importances.sum(), 1e-9))
        is_sure = np.exp(log_probabilities.max(axis=1)) >= self.threshold
        self.validation_ = validated(
            self.column_,
            self.classes_.tolist(),
            labels,
            ridge.groups,
            log_probabilities,
            is_sure,
            self.limits_,
            dict(sorted(families.items(), key=lambda item: -item[1])),
        )


def _usual_languages(texts: list[str]) -> list[str]:
    found = Counter(filter(None, languages(texts[:: len(texts) // _LANGUAGE_SAMPLE + 1])))
    return sorted(language for language, count in found.items() if count >= _LANGUAGE_SHARE * found.total())
