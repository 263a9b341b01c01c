"""`Attributor`: the most accurate method, by whichever route suits the number of candidates."""

import os
from collections.abc import Iterator

import numpy as np

from stylome import parallel, progress
from stylome.corpus import Corpus, Texts, as_corpus
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.tasks.attribute import doubt
from stylome.tasks.attribute.answer import Answers
from stylome.tasks.attribute.direct import Direct
from stylome.tasks.attribute.finding import Finding, Terms
from stylome.tasks.attribute.reference import with_outsiders
from stylome.tasks.classifier import Classifier
from stylome.text import ragged
from stylome.text.analysis import Analysis

_BATCH_CHARACTERS = 12_000_000
_BATCH_TEXTS = 4000


class Attributor(Classifier):
    """Names the author of a text among known candidates, or says that it is none of them.

    `reference` is a population of outsiders. `prior_other` is the chance, before reading a text, that its
    author is not a candidate; `closed` asserts that there is none. A name needs the probability `threshold`.
    """

    def __init__(
        self,
        reference: Texts | None = None,
        prior_other: float = 0.5,
        threshold: float = 0.8,
        closed: bool = False,
        style_only: bool = False,
        file_habits: bool = False,
        tagger: str | os.PathLike[str] | None = None,
        language: str | None = None,
    ) -> None:
        self.reference, self.prior_other, self.threshold, self.closed = (
            reference,
            prior_other,
            threshold,
            closed,
        )
        self.style_only, self.file_habits, self.tagger, self.language = (
            style_only,
            file_habits,
            tagger,
            language,
        )

    def learn(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> None:
        Terms(self.threshold, self.prior_other)
        self.choice_ = FeatureChoice(self.style_only, self.file_habits, self.tagger, self.language)
        if self.reference is not None:
            known, labels, groups = with_outsiders(known, labels, groups, as_corpus(self.reference))
        if labels.max() < 1:
            raise StylomeError(
                f"There is only one candidate, {self.classes_[0]}, and nobody to compare with. "
                "Add other authors or a reference population, or use verification."
            )
        self.route_ = Direct(self.classes_.tolist(), self.choice_).fit(
            known, labels, groups, doubt.built_in()
        )

    def scores(self, questioned: Corpus) -> np.ndarray:
        shares = [
            finding.shares for _, part in self._batches(questioned) for finding in self.route_.find(part)
        ]
        return np.log(np.array(shares))

    def predict_proba(self, texts: Texts) -> np.ndarray:
        """A column for each of `classes_`, given that the author is a candidate."""
        return np.exp(self.decision_function(texts))

    def attribute(self, texts: Texts, top: int | None = None, evidence: bool = True) -> Answers:
        """An answer for each text, with its `top` candidates."""
        self.require_fitted()
        terms = Terms(self.threshold, self.prior_other, self.closed, top, evidence)
        return Answers(terms.answer(*found) for found in self.findings(as_corpus(texts)))

    def findings(self, questioned: Corpus) -> Iterator[tuple[str, str, Finding]]:
        for ids, part in self._batches(questioned):
            yield from zip(ids, part.texts, self.route_.find_in_language(part), strict=True)

    def _batches(self, questioned: Corpus) -> Iterator[tuple[list[str], Analysis]]:
        sizes = [max(len(text), _BATCH_CHARACTERS // _BATCH_TEXTS) for text in questioned.texts]
        with progress.stage("Attributing", len(sizes)) as advance:
            for first, stop in parallel.blocks(ragged.offsets_of(sizes), _BATCH_CHARACTERS) if sizes else []:
                yield questioned.ids[first:stop], self.choice_.analyse(questioned.select(range(first, stop)))
                advance(stop - first)
