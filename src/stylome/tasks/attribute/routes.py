"""The ways from a text to a prediction by a model: one of every candidate, or one of a shortlist."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from stylome import parallel
from stylome.engine import fusion, open_set
from stylome.engine.copies import Uncopied
from stylome.engine.evidence import Evidence
from stylome.engine.open_set import Probabilities
from stylome.engine.screening import languages_of, objection
from stylome.features.choice import FeatureChoice
from stylome.fingerprint.reranking import with_the_rest
from stylome.fingerprint.scorer import Scorer, best_first
from stylome.tasks.attribute.model import AuthorModel, ScoredBatch
from stylome.tasks.attribute.policy import Prediction
from stylome.tasks.attribute.shelves import CopyFinder, Shelf
from stylome.tasks.classifier import in_order
from stylome.text.analysis import Analysis

MOST_DIRECT, SHORTLISTED = 250, 12
SHORTLIST_SCORES = [(name, name) for name in ("fingerprint", "model")]
WORDS_EACH = 5000
# The calibrations have seen no more authors than this; past it, the field's own best scores tell the story.
_MOST_AUTHORS = 4000


class Direct:
    """One model learns every candidate. `finder` looks for copies in the texts that it was not given."""

    def __init__(self, model: AuthorModel, finder: CopyFinder | None = None) -> None:
        self.model, self._finder = model, finder

    def scores(self, whole: Analysis, calibrated: bool) -> np.ndarray:
        """`(n_texts, n_candidates)`: log probabilities if `calibrated`, or else scores in the same order."""
        scores = np.empty((len(whole), len(self.model.names)))
        for rows, batch in self.model.scored(self._uncopied(whole)):
            found = np.log(self.model.probabilities(batch)[0].classes) if calibrated else batch.fused
            scores[rows] = found[:, : scores.shape[1]]
        return scores

    def predictions(self, whole: Analysis) -> list[Prediction]:
        return self.model.predictions(self._uncopied(whole))

    def _uncopied(self, whole: Analysis) -> Uncopied:
        return self._finder.uncopied(whole) if self._finder else self.model.uncopied(whole)


@dataclass(eq=False)
class Round:
    """One text before a model of its shortlist. `chosen` are columns of the fingerprint `scores`."""

    scores: np.ndarray
    chosen: np.ndarray
    model: AuthorModel
    batch: ScoredBatch

    def base_scores(self) -> np.ndarray:
        """`(n_chosen, 2)`: the fingerprint's score and the model's."""
        return np.stack(
            [self.scores[self.chosen] * (not self.model.choice.style_only), self.batch.fused[0]], axis=1
        )

    def weights(self) -> np.ndarray:
        weights = fusion.built_in_weights("shortlist_weights", SHORTLIST_SCORES)
        return weights / weights[1]

    def fused(self) -> np.ndarray:
        weights = self.weights()
        return with_the_rest(self.base_scores() @ weights, self.chosen, self.scores, weights[0])

    def inputs(self, known_words: np.ndarray) -> dict[str, np.ndarray]:
        fused = self.fused()
        field = field_inputs(
            self.scores[None], fused.argmax(axis=1), self.batch.texts.rest.words, known_words
        )
        own = self.model.inputs(self.batch, fused[:, self.chosen].argmax(axis=1))
        return own | field | open_set.leads(fused[:, self.chosen])


class Shortlist:
    """For thousands of candidates and features that no index holds: a model of the best matches decides."""

    def __init__(self, scorer: Scorer, shelf: Shelf, choice: FeatureChoice) -> None:
        self.scorer, self._shelf, self._choice = scorer, shelf, choice
        self._finder = CopyFinder(scorer, shelf)

    def scores(self, whole: Analysis, calibrated: bool) -> np.ndarray:
        def scores(row: int) -> np.ndarray:
            round = self.round(whole.alone(row))
            return (np.log(self._calibrated(round)[0].classes) if calibrated else round.fused())[0].astype(
                np.float32
            )

        return np.array(parallel.each(scores, range(len(whole))))

    def predictions(self, whole: Analysis) -> list[Prediction]:
        return parallel.each(
            lambda row: self._prediction(whole.alone(row), len(whole) == 1), range(len(whole))
        )

    def round(self, text: Analysis) -> Round:
        uncopied, match = self._finder.matched(text)
        scores, chosen = match.scores, np.sort(best_first(match.scores, SHORTLISTED))
        known, names, labels, groups = in_order(
            self._shelf.documents(self.scorer.names(chosen), WORDS_EACH), None
        )
        model = AuthorModel(names.tolist(), self._choice, known, labels, groups)
        [(_, batch)] = model.scored(uncopied)
        return Round(scores, chosen, model, batch)

    def _calibrated(self, round: Round) -> tuple[Probabilities, dict[str, np.ndarray]]:
        inputs = round.inputs(self.scorer.words)
        return open_set.calibrated("shortlist", round.fused(), inputs), inputs

    def _prediction(self, text: Analysis, is_alone: bool) -> Prediction:
        if refusal := objection(text, 0):
            return Prediction.refused(f"the text {refusal}.")
        round = self.round(text)
        (found, inputs), model = self._calibrated(round), round.model
        pair = np.argsort(-found.classes[0, round.chosen], kind="stable")[:2].tolist()
        # In a batch the model is fitted again for the evidence: keeping each text's would fill the memory.
        explain = partial(self._evidence, round if is_alone else text, pair, found.scale[0])
        prediction = model.prediction(round.batch, 0, pair[0], self.scorer.authors, found, inputs, explain)
        languages = languages_of(text.texts)
        if not prediction.refusal and (speakers := model.sole_speakers(languages, pair[0])) is not None:
            return model.among(speakers, languages[0], round.batch.texts)[0]
        return prediction

    def _evidence(self, asked: Round | Analysis, pair: list[int], scale: float) -> Evidence:
        round = asked if isinstance(asked, Round) else self.round(asked)
        evidence = round.model.evidence(round.batch, 0, pair, scale)
        first, second = round.base_scores()[pair, 0] * scale * round.weights()[0]
        return evidence.weighed({"Fingerprint": float(first - second), **evidence.families})


def field_inputs(
    scores: np.ndarray, best: np.ndarray, words: np.ndarray, known_words: np.ndarray
) -> dict[str, np.ndarray]:
    """How each text's `best` author's fingerprint score stands among everyone's."""
    rows, count = np.arange(len(scores)), scores.shape[1]
    own, rivals = scores[rows, best], scores.copy()
    rivals[rows, best] = -np.inf
    size = min(SHORTLISTED, count - 1)
    field = np.sort(np.partition(rivals, -size, axis=1)[:, -size:], axis=1)
    return {
        "fingerprint": np.arcsinh(own / 2),
        "fingerprint_margin": np.arcsinh(own - field[:, -1]),
        "fingerprint_lead": np.arcsinh(own - field.mean(axis=1)),
        "fingerprint_floor": field[:, 0],
        "fingerprint_mean": scores.mean(axis=1),
        "length": np.log1p(words),
        "known_length": np.log1p(known_words[best]),
        "classes": np.full(len(rows), np.log(min(count, _MOST_AUTHORS))),
        "fewness": np.full(len(rows), 1 / count),
    }
