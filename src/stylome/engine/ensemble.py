"""A stacked ensemble: base learners, and the weights that their out-of-fold scores earn them."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from stylome import parallel, progress
from stylome.engine import fusion
from stylome.engine.packing import TrainingSet
from stylome.engine.representation import counts_of, crowding, measurable
from stylome.engine.sampling import Samples
from stylome.engine.scoring.likelihood import Likelihood
from stylome.engine.scoring.ridge import Centroid, ClassScores, DenseRidge, Learner, SparseRidge
from stylome.features.embedding import Embedding
from stylome.features.family import Family, View
from stylome.features.scaling import Commonest, TfIdf
from stylome.features.views.characters import Characters
from stylome.features.views.edges import Edges
from stylome.features.views.masked import Masked
from stylome.features.views.shapes import Shapes
from stylome.features.views.words import Words
from stylome.text import ragged
from stylome.text.analysis import Analysis

RANKING = "ranking"
_PULL = 150.0
_LEAST_PASSAGE_WORDS = 780


def learners_for(family: Family, style_only: bool) -> Iterator[Learner]:
    """Learners that are given the same family object share its counts."""
    if isinstance(family, Characters):
        yield SparseRidge(Characters(4, 4), TfIdf(power=0))
    elif isinstance(family, Words):
        yield SparseRidge(Words(1, 1), TfIdf(binary=True))
        yield Likelihood(family)
    elif isinstance(family, Masked):
        yield DenseRidge(family, Commonest(1000))
        if style_only:  # Otherwise the words themselves say the same.
            yield SparseRidge(family, TfIdf())
            yield Likelihood(family)
    elif isinstance(family, Shapes):
        yield DenseRidge(Shapes(2, 5), Commonest(700))
    elif isinstance(family, Edges):
        yield SparseRidge(family, TfIdf(power=0.5))
    elif isinstance(family, View):
        yield SparseRidge(family, family.scaling())
    else:
        yield DenseRidge(family, family.scaling())
        if isinstance(family, Embedding):
            yield Centroid(family, family.scaling())


@dataclass(eq=False)
class BaseScores:
    """`scores` is `(n_texts, n_classes, n_learners + 1)`: each learner's, then the ranking.

    `closeness` is `(2, n_texts, n_classes)`: the mean cosine in all n-grams, and in the commonest.
    """

    scores: np.ndarray
    closeness: np.ndarray
    words: np.ndarray


class StackedEnsemble:
    """`held_out` has the training samples' scores, each from learners that lacked its fold."""

    def __init__(self, families: Sequence[Family], training: TrainingSet) -> None:
        families, self.left_out = measurable(list(map(copy, families)), training.samples.pieces)
        style_only = not any(family.topical for family in families)
        self.learners = [learner for family in families for learner in learners_for(family, style_only)]
        self.names = [*(learner.name for learner in self.learners), (RANKING, RANKING)]
        self.sample_words = float(np.median(training.samples.words))
        with progress.stage("Learning the authors", len(self.learners)) as advance:

            def fit(learners: list[Learner]) -> list[ClassScores]:
                counts = counts_of(learners[0].family.fit(training.samples.pieces), training.samples)
                advance(len(learners))
                return [learner.fit(counts, training) for learner in learners]

            self.held_out = self._gathered(parallel.each(fit, self._by_family()), training.samples.words)
        self.conditions = {
            "length": float(np.log(self.sample_words + 1)),
            "crowding": crowding(one.scaling for one in self.learners if isinstance(one, Centroid)),
        }
        self.weights = fusion.built_in_weights(
            "attribution_weights" + "_of_style" * style_only, self.names, **self.conditions
        )
        # Authors with one work would flatter the learners that recognise the work.
        if (cases := training.tested[training.labels]).any():
            contests = fusion.contests_of(self.held_out.scores[cases], training.labels[cases], self.weights)
            self.weights = fusion.adapted_weights(contests, self.weights, _PULL)

    def base_scores(self, analysis: Analysis) -> BaseScores:
        """A text much longer than a sample gets the mean over its passages."""
        passages, offsets = self.passages(analysis)
        sizes = np.diff(offsets).astype(np.float32)[:, None]

        def mean(part: np.ndarray) -> np.ndarray:
            return np.add.reduceat(part, offsets[:-1]) / sizes

        def score(learners: list[Learner]) -> list[ClassScores]:
            counts = counts_of(learners[0].family, Samples.of(passages))
            found = (learner.scores(counts) for learner in learners)
            return [
                ClassScores(mean(one.scores), None if one.closeness is None else mean(one.closeness))
                for one in found
            ]

        return self._gathered(parallel.each(score, self._by_family()), analysis.words)

    def passages(self, analysis: Analysis) -> tuple[Analysis, np.ndarray]:
        """The passages that are scored, and the offsets that bound each text's."""
        rows, firsts, stops = analysis.passage_bounds(max(_LEAST_PASSAGE_WORDS, self.sample_words * 1.3))
        passages = analysis if len(rows) == len(analysis) else analysis.cut(rows, firsts, stops)
        return passages, ragged.offsets_of(np.bincount(rows))

    def fused(self, base: BaseScores) -> np.ndarray:
        """`(n_texts, n_classes)`."""
        return base.scores @ self.weights

    def _by_family(self) -> list[list[Learner]]:
        families = dict.fromkeys(learner.family for learner in self.learners)
        return [[learner for learner in self.learners if learner.family is family] for family in families]

    def _gathered(self, by_family: list[list[ClassScores]], words: np.ndarray) -> BaseScores:
        found = [one for own in by_family for one in own]
        views = [
            (learner, one)
            for learner, one in zip(self.learners, found, strict=True)
            if isinstance(learner.family, View)
        ]
        ranking = np.mean([_rank_scores(one.scores) for one in [one for _, one in views] or found], axis=0)
        scores = np.stack([*(one.scores for one in found), ranking], axis=-1, dtype=np.float32)
        by_kind = [
            [
                one.closeness
                for learner, one in views
                if isinstance(learner, kind) and one.closeness is not None
            ]
            for kind in (SparseRidge, DenseRidge)
        ]
        closeness = [np.mean(parts, axis=0) if parts else ranking * 0 for parts in by_kind]
        return BaseScores(scores, np.stack(closeness), words)


def _rank_scores(scores: np.ndarray) -> np.ndarray:
    """Similarity ranking (Rygl, 2015): minus the logarithm of each class's place, centred."""
    places = np.empty(scores.shape, np.float32)
    steps = -np.log(np.arange(1, scores.shape[1] + 1))
    np.put_along_axis(places, np.argsort(-scores, axis=1, kind="stable"), steps - steps.mean(), axis=1)
    return places * (np.ptp(scores, axis=1, keepdims=True) > 0)
