"""A model of up to a few hundred authors: ridge says which, and the population whether it is any of them."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from stylome.corpus import Corpus
from stylome.engine import open_set
from stylome.engine.background import OWN_ENCODER, Background
from stylome.engine.copies import ShingleIndex, Uncopied, copies, without
from stylome.engine.ensemble import BaseScores, StackedEnsemble
from stylome.engine.evidence import Evidence
from stylome.engine.open_set import OutOfFold, Probabilities
from stylome.engine.packing import MOST_SAMPLES, TrainingSet, packed
from stylome.engine.repeats import with_reworded
from stylome.engine.sampling import Samples
from stylome.engine.screening import languages_of
from stylome.engine.works import with_works_joined
from stylome.features.choice import FeatureChoice
from stylome.learn.splits import linked_groups
from stylome.tasks.attribute.explanation import explained
from stylome.tasks.attribute.policy import Prediction
from stylome.tasks.attribute.writers import PAIR_SCORES, KnownWriters, unmatched
from stylome.text.analysis import Analysis

# Texts under the first length are judged by a model of samples of the second; the rest, of the third.
_SHORT_TEXT, _SHORT_SAMPLE, _SAMPLE_WORDS = 150, 90, 600
_PROFILED_WORDS = 6000
_STRANGE_DEVIATIONS, _SHORT_SHARE = 2.0, 0.35


@dataclass(eq=False)
class Fit:
    """The authors as learnt from samples of one length."""

    training: TrainingSet
    ensemble: StackedEnsemble
    out_of_fold: OutOfFold


@dataclass(eq=False)
class ScoredBatch:
    """Texts that one fit has scored. `fused` is `(n_texts, n_labels)`."""

    texts: Uncopied
    fit: Fit
    base: BaseScores
    fused: np.ndarray


class AuthorModel:
    """Labels below `len(names)` are candidates; any above are outsiders from a reference population."""

    def __init__(
        self, names: list[Any], choice: FeatureChoice, known: Corpus, labels: np.ndarray, groups: np.ndarray
    ) -> None:
        """`known` is sorted by label and text."""
        self.names, self.choice, self.background = names, choice, Background(choice)
        # Authors are numbered by their texts, so that their names have no say in folds or ties.
        firsts = np.searchsorted(labels, np.arange(labels[-1] + 1))
        self._numbers = np.argsort(sorted(range(len(firsts)), key=lambda label: known.texts[firsts[label]]))
        is_new = [
            not row or (labels[row], known.texts[row]) != (labels[row - 1], known.texts[row - 1])
            for row in range(len(known))
        ]
        rows = [row for row in np.argsort(self._numbers[labels], kind="stable").tolist() if is_new[row]]
        self.known, self.labels, authors = known.select(rows), labels[rows], self._numbers[labels[rows]]
        analysis = choice.analyse(self.known)
        self.shingles = ShingleIndex(analysis, authors)
        analysis = without(analysis, self.shingles.shared())
        repeated = copies(analysis, self.shingles.repeated(), share=0.5)
        self.groups = with_works_joined(
            analysis, authors, linked_groups(groups[rows], np.array(list(repeated.items())))
        )
        self._writers = KnownWriters(analysis, self.known.ids, authors, self.background, _PROFILED_WORDS)
        self.words = np.bincount(self.labels, analysis.words)
        self._fits: dict[float, Fit] = {}
        self._by_language: dict[tuple[int, ...], AuthorModel] = {}
        self._fitting = threading.RLock()

    def fit_for(self, words: float) -> Fit:
        """For questioned texts of this length. Each fit is made when first needed."""
        size = self._sample_words(words)
        with self._fitting:
            if size not in self._fits:
                training = packed(self._writers.cutter, self._writers.numbers, self.groups, size)
                ensemble = StackedEnsemble(self.choice.families(), training)
                self._fits[size] = Fit(training, ensemble, OutOfFold(ensemble, training))
        return self._fits[size]

    def uncopied(self, whole: Analysis) -> Uncopied:
        passages = with_reworded(whole, self.shingles.found_in(whole), self.known.texts)
        return Uncopied.of(whole, passages, self.known.ids)

    def scored(self, texts: Uncopied) -> Iterator[tuple[list[int], ScoredBatch]]:
        """The rows that each fit is for, and their scores."""
        by_size = defaultdict(list)
        for row, words in enumerate(texts.rest.words.tolist()):
            by_size[self._sample_words(words)].append(row)
        for rows in by_size.values():
            part, fit = texts.select(rows), self.fit_for(texts.rest.words[rows[0]])
            base = fit.ensemble.base_scores(part.rest)
            yield rows, ScoredBatch(part, fit, base, self.by_label(fit.ensemble.fused(base)))

    def by_label(self, scores: np.ndarray) -> np.ndarray:
        """An ensemble's scores, with their second axis in the order of the labels."""
        return scores[:, self._numbers]

    def inputs(self, batch: ScoredBatch, best: np.ndarray) -> dict[str, np.ndarray]:
        """What the calibrations judge each text's `best` label by."""
        numbers, profiles = self._numbers[best], self.background.profiles(Samples.of(batch.texts.rest))
        rivals = np.where(np.arange(len(self.words)) == best[:, None], -np.inf, batch.fused).argmax(axis=1)
        own = self._writers.standing(profiles, numbers)
        second = self._writers.likeness(profiles, self._numbers[rivals])
        fused = batch.fused[:, np.argsort(self._numbers)]
        return {
            **batch.fit.out_of_fold.inputs(batch.base, fused, numbers),
            **own,
            **{f"pair_{name}_lead": own[f"pair_{name}"] - second[f"pair_{name}"] for name in PAIR_SCORES},
            "background_runner_up": second["background"],
            "style_only": np.full(len(best), self.choice.style_only),
        }

    def probabilities(self, batch: ScoredBatch) -> tuple[Probabilities, dict[str, np.ndarray]]:
        """For the candidates: the reference's authors count as someone else."""
        inputs = self.inputs(batch, batch.fused.argmax(axis=1))
        found, count = open_set.calibrated("attribution", batch.fused, inputs), len(self.names)
        inside, part = found.classes[:, :count].sum(axis=1), count / len(self.words)
        # The candidates were to have even odds beforehand, and not only their share of them.
        outside = (np.exp(-found.known) + found.classes[:, count:].sum(axis=1)) / (2 - part)
        return Probabilities(
            found.classes[:, :count] / inside[:, None], np.log(inside / part / outside), found.scale
        ), inputs

    def predictions(self, texts: Uncopied) -> list[Prediction]:
        """Where few write a text's language, it is judged among those who do: a language is not a style."""
        predictions, by_speakers = self._predictions(texts), defaultdict(list)
        for row, prediction in enumerate(predictions):
            if not prediction.refusal:
                languages = languages_of(texts.whole.texts[row : row + 1])
                if (
                    speakers := self.sole_speakers(languages, int(prediction.probabilities.argmax()))
                ) is not None:
                    by_speakers[speakers, languages[0]].append(row)
        for (speakers, language), rows in by_speakers.items():
            for row, prediction in zip(rows, self.among(speakers, language, texts.select(rows)), strict=True):
                predictions[row] = prediction
        return predictions

    def sole_speakers(self, languages: Sequence[str], best: int) -> tuple[int, ...] | None:
        """The labels that write a text's language, if so few do that it would decide, or `best` does not."""
        speaks = self._writers.sole_speakers(languages, self._numbers[best])
        return None if speaks is None else tuple(np.flatnonzero(speaks[self._numbers]).tolist())

    def among(self, speakers: tuple[int, ...], language: str, texts: Uncopied) -> list[Prediction]:
        names = [self.names[label] for label in speakers if label < len(self.names)]
        if len(speakers) < 2 or not names:
            refusal = (
                f"only one candidate writes its language ({language}), and a language is not a style."
                if names
                else f"it is in another language ({language}) than the known texts."
            )
            return [Prediction.refused(refusal) for _ in texts.whole.texts]
        with self._fitting:
            if speakers not in self._by_language:
                rows = [row for label in speakers for row in np.flatnonzero(self.labels == label).tolist()]
                labels = np.searchsorted(speakers, self.labels[rows])
                self._by_language[speakers] = AuthorModel(
                    names, self.choice, self.known.select(rows), labels, self.groups[rows]
                )
        predictions = self._by_language[speakers]._predictions(texts)
        for prediction in predictions:
            prediction.cautions.append(
                f"Compared only with the {len(names)} who write its language ({language})."
            )
        return predictions

    def prediction(
        self,
        batch: ScoredBatch,
        row: int,
        best: int,
        names: Sequence[Any],
        found: Probabilities,
        inputs: dict[str, np.ndarray],
        explain: Callable[[], Evidence],
    ) -> Prediction:
        """`found` and `inputs` have the batch's rows, and `found` a column for each of `names`."""
        texts, number = batch.texts, int(self._numbers[best])
        words, name = texts.rest.words[row], self.names[best]
        if refusal := self._writers.refusal(texts, row, number, name):
            return Prediction.refused(refusal)
        cautions = self._writers.warnings(texts, row, number, name)
        cautions += [OWN_ENCODER] if self.choice.encoder else []
        if lack := unmatched(inputs, row, name):
            cautions.append(lack)
        elif words < _SHORT_SHARE * batch.fit.ensemble.sample_words:
            cautions.append(
                f"At {words} words it is far shorter than the known texts, which lowers confidence."
            )
        elif max(inputs["strangeness_ngrams"][row], inputs["strangeness_common"][row]) > np.arcsinh(
            _STRANGE_DEVIATIONS
        ):
            cautions.append("It is unlike all the known texts, perhaps in genre, which lowers confidence.")
        return Prediction(
            names,
            found.classes[row],
            float(found.known[row]),
            None,
            cautions,
            explain,
        )

    def evidence(self, batch: ScoredBatch, row: int, pair: list[int], scale: float) -> Evidence:
        """Why the first of two labels stands above the second, once scores are multiplied by `scale`."""
        names = {int(self._numbers[label]): name for label, name in enumerate(self.names)}
        evidence = explained(
            batch.texts.rest.alone(row),
            self._writers.concordance,
            names,
            self._numbers[pair].tolist(),
            batch.fit.ensemble,
            batch.base.scores[row],
            scale,
        )
        return replace(evidence, shared=batch.texts.shared.get(row, []))

    def _predictions(self, texts: Uncopied) -> list[Prediction]:
        predictions: dict[int, Prediction] = {}
        for rows, batch in self.scored(texts):
            found, inputs = self.probabilities(batch)
            for at, row in enumerate(rows):
                order = np.argsort(-batch.fused[at], kind="stable")
                # Candidates first: an outsider is the runner-up only to a sole candidate.
                pair = order[np.argsort(order >= len(self.names), kind="stable")][:2].tolist()
                explain = partial(self.evidence, batch, at, pair, found.scale[at])
                predictions[row] = self.prediction(batch, at, pair[0], self.names, found, inputs, explain)
        return [predictions[row] for row in range(len(predictions))]

    def _sample_words(self, questioned: float) -> float:
        least = self.words.sum() / MOST_SAMPLES
        is_short = questioned < _SHORT_TEXT and least < _SAMPLE_WORDS / 2
        return max(least, _SHORT_SAMPLE if is_short else _SAMPLE_WORDS)
