"""The route for thousands of candidates: fingerprints pick a few, and a model of those few decides."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

import numpy as np

from stylome import parallel
from stylome.corpus import Corpus
from stylome.features.choice import FeatureChoice
from stylome.fingerprint.scorer import Scorer, best_first
from stylome.saving import Stored
from stylome.tasks.attribute import doubt, languages
from stylome.tasks.attribute.answer import Evidence
from stylome.tasks.attribute.direct import Direct
from stylome.tasks.attribute.finding import Finding, too_little
from stylome.tasks.attribute.fingerprints import fingerprint_signals
from stylome.tasks.attribute.model import AuthorModel, Hearing
from stylome.tasks.attribute.samples import CHARACTERS_A_WORD
from stylome.tasks.classifier import in_order
from stylome.text.analysis import Analysis
from stylome.text.language import language_of

MOST_DIRECT = 250
SHORTLISTED = 12
_WORDS_EACH = 5000


class Shelf(Protocol):
    def documents(self, names: list[Any], words: int) -> Corpus:
        """About `words` words of each of these authors."""


@dataclass(eq=False)
class Round:
    """One text before a model of its shortlist. `chosen` are columns of the fingerprint `scores`."""

    scores: np.ndarray
    chosen: np.ndarray
    model: AuthorModel
    hearing: Hearing

    def inputs(self) -> np.ndarray:
        """For each chosen author, the fingerprint's score and the model's."""
        counted = self.scores[self.chosen] * (not self.model.choice.style_only)
        return np.stack([counted, self.hearing.fused[0]], axis=1)

    def fused(self, weights: np.ndarray) -> np.ndarray:
        """For every author. Those not chosen follow the last who was, in their fingerprints' order."""
        own = self.inputs() @ weights
        fused = own.min() + weights[0] * (self.scores - self.scores[self.chosen].min()) - 1e-3
        fused[self.chosen] = own
        return fused

    def signals(self, fused: np.ndarray, words: np.ndarray) -> np.ndarray:
        local = self.model.record.signals(
            self.hearing.opinions, self.hearing.fused, fused[None, self.chosen].argmax(axis=1)
        )
        whole = fingerprint_signals(
            self.scores[None], fused[None].argmax(axis=1), self.hearing.rest.words, words
        )
        leads = np.stack(doubt.leading(fused[None, self.chosen]), axis=1)
        return np.hstack([local, whole * (not self.model.choice.style_only), leads])


class Shortlist(Stored):
    def __init__(self, scorer: Scorer, shelf: Shelf, choice: FeatureChoice) -> None:
        self.scorer, self.shelf, self.choice = scorer, shelf, choice
        coefficients = doubt.built_in()["shortlist"]
        self.weights, self.doubt = np.array(coefficients["weights"]), doubt.Doubt(coefficients)

    def shares(self, whole: Analysis) -> np.ndarray:
        def shares(row: int) -> np.ndarray:
            return self._calibrated(self.round(whole.alone(row)))[0].astype(np.float32)

        return np.array(parallel.each(shares, range(len(whole))))

    def find(self, whole: Analysis) -> list[Finding]:
        return parallel.each(lambda row: self._find(whole.alone(row), len(whole) == 1), range(len(whole)))

    def round(self, text: Analysis) -> Round:
        first = self._round(text, text)
        # A pasted passage draws its other holders onto the list: draw it again without.
        return self._round(text, first.hearing.rest, first) if first.hearing.rest is not text else first

    def _round(self, text: Analysis, scored: Analysis, earlier: Round | None = None) -> Round:
        [scores] = self.scorer.scores(scored)
        chosen = np.sort(best_first(scores, SHORTLISTED))
        if earlier:
            # Its source stays on the list, or the passage would not be known for one.
            sources = earlier.model.wording.found_in(text)
            holders = earlier.chosen[earlier.model.source_labels[[passage.source for passage in sources]]]
            chosen = np.union1d(chosen, holders)
            if np.array_equal(chosen, earlier.chosen):
                return replace(earlier, scores=scores)
        known = self.shelf.documents([self.scorer.authors[author] for author in chosen], _WORDS_EACH)
        known, names, labels, groups = in_order(known, None)
        model = AuthorModel(names.tolist(), self.choice).fit(known, labels, groups)
        return Round(scores, chosen, model, model.hear(text))

    def _calibrated(self, round: Round) -> tuple[np.ndarray, float, float]:
        fused = round.fused(self.weights)
        shares, other, sharpness = self.doubt.calibrated(round.signals(fused, self.scorer.words), fused[None])
        return shares[0], other[0], sharpness[0]

    def _find(self, text: Analysis, is_alone: bool) -> Finding:
        if why := too_little(text, 0):
            return Finding([], np.zeros(0), refusal=why)
        round = self.round(text)
        shares, other, sharpness = self._calibrated(round)
        model, pair = round.model, np.argsort(-shares[round.chosen], kind="stable")[:2].tolist()
        refusal, language = model.refusal(round.hearing, 0, pair[0]), language_of(text.texts[0])
        if (
            language
            and not refusal
            and languages.would_decide(model.speakers(language), len(model.names), pair[0])
        ):
            return Direct(model).find_among_speakers(text, language)[0]
        # In a batch the model is fitted again for the evidence: keeping each text's would fill the memory.
        explain = partial(self._evidence, round if is_alone else text, pair, sharpness)
        return Finding(self.scorer.authors, shares, other, refusal, model.cautions(round.hearing)[0], explain)

    def _evidence(self, asked: Round | Analysis, pair: list[int], sharpness: float) -> Evidence:
        round = asked if isinstance(asked, Round) else self.round(asked)
        evidence = round.model.evidence(round.hearing, 0, pair, sharpness * self.weights[1])
        first, second = round.inputs()[pair, 0] * sharpness * self.weights[0]
        return replace(evidence, families={"Fingerprint": float(first - second), **evidence.families})


class MemoryShelf(Stored):
    """Known texts, sorted by author, for a shortlist that has no library."""

    def __init__(self, known: Corpus, groups: np.ndarray) -> None:
        self.ids, self.texts, self.authors, self.groups = known.ids, known.texts, known.authors, groups

    def documents(self, names: list[Any], words: int) -> Corpus:
        rows: list[int] = []
        for name in names:
            own = range(bisect_left(self.authors, name), bisect_right(self.authors, name))  # type: ignore[type-var]
            lengths = np.cumsum([len(self.texts[row]) for row in own])
            rows += own[:: -(-lengths[-1] // (CHARACTERS_A_WORD * words)) or 1]
        texts = [self.texts[row][: CHARACTERS_A_WORD * words] for row in rows]
        ids, authors = [self.ids[row] for row in rows], [self.authors[row] for row in rows]
        return Corpus(ids, texts, authors, {"group": self.groups[rows].tolist()})
