"""The two layers: experts, and the weights that their record on the user's own corpus earns them."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from stylome import parallel, progress
from stylome.features.family import Family, View
from stylome.features.scaling import Commonest, TfIdf
from stylome.features.views.characters import Characters
from stylome.features.views.edges import Edges
from stylome.features.views.masked import Masked
from stylome.features.views.shapes import Shapes
from stylome.features.views.words import Words
from stylome.learn.logistic import fit_choice
from stylome.saving import Stored
from stylome.tasks.attribute.experts import DenseRidge, Expert, Opinion, SparseRidge
from stylome.tasks.attribute.likelihood import Likelihood
from stylome.tasks.attribute.samples import SAMPLE_WORDS, Samples
from stylome.text import ragged
from stylome.text.analysis import Analysis

RANKING = "ranking"
# For a family that the built-in weights do not know: about the mean of its kind.
_VIEW_WEIGHT, _MEASURES_WEIGHT = 0.05, 0.01
_PULL_TO_BUILT_IN = 150.0
_RIVALS = 16


def experts_for(family: Family, style_only: bool) -> Iterator[Expert]:
    if isinstance(family, Characters):
        yield SparseRidge(Characters(4, 4), TfIdf(power=0))
    elif isinstance(family, Words):
        yield SparseRidge(Words(1, 1), TfIdf(binary=True))
        yield Likelihood(family)
    elif isinstance(family, Masked):
        yield DenseRidge(family, Commonest(1000))
        if style_only:  # Otherwise the words themselves say the same.
            yield SparseRidge(copy(family), TfIdf())
            yield Likelihood(copy(family))
    elif isinstance(family, Shapes):
        yield DenseRidge(Shapes(2, 5), Commonest(700))
    elif isinstance(family, Edges):
        yield SparseRidge(family, TfIdf(power=0.5))
    elif isinstance(family, View):
        yield SparseRidge(family, family.scaling())
    else:
        yield DenseRidge(family, family.scaling())


@dataclass(eq=False)
class Opinions:
    """`scores` is texts x authors x inputs: each expert, then the ranking.

    `closeness` is 2 x texts x authors: plain similarity in all n-grams, and in the commonest.
    """

    scores: np.ndarray
    closeness: np.ndarray
    words: np.ndarray


class Panel(Stored):
    def __init__(self, families: Sequence[Family]) -> None:
        style_only = not any(family.topical for family in families)
        self.experts = [expert for family in families for expert in experts_for(family, style_only)]

    @property
    def inputs(self) -> list[str]:
        return [*(expert.name for expert in self.experts), RANKING]

    def fit(self, samples: Samples) -> Opinions:
        """Fit the first layer, and return its held-out opinions."""
        self.sample_words = samples.words
        with progress.stage("Learning the authors", len(self.experts)) as advance:

            def fit(expert: Expert) -> Opinion:
                opinion = expert.fit(samples)
                advance(1)
                return opinion

            return self._gathered(parallel.each(fit, self.experts), samples.analysis.words)

    def weigh(
        self, held_out: Opinions, labels: np.ndarray, tested: np.ndarray, built_in: Mapping[str, float]
    ) -> None:
        """Fit the second layer. Only `tested` authors count: the rest have one work, and would flatter it."""
        defaults = [
            _VIEW_WEIGHT if isinstance(one.family, View) else _MEASURES_WEIGHT for one in self.experts
        ]
        self.weights = np.array(list(map(built_in.get, self.inputs, [*defaults, _VIEW_WEIGHT])))
        self.weights /= self.weights.sum()
        cases = tested[labels]
        if not cases.any():
            return
        contests = among_rivals(held_out.scores[cases], labels[cases], self.weights)
        first = np.zeros(len(contests), np.int64)
        [sharpness] = fit_choice((contests @ self.weights)[..., None], first, np.full(1, 3.0), 1.0).clip(0.5)
        learnt = fit_choice(contests, first, self.weights * sharpness, _PULL_TO_BUILT_IN, non_negative=True)
        self.weights = learnt / learnt.sum() if learnt.any() else self.weights

    def judge(self, analysis: Analysis) -> Opinions:
        """A text much longer than a sample is judged by the mean over its passages."""
        passages, offsets = self.passages(analysis)
        counts = np.diff(offsets).astype(np.float32)[:, None]

        def judge(expert: Expert) -> Opinion:
            opinion = expert.judge(expert.family.count(passages))
            means = [
                part if part is None else np.add.reduceat(part, offsets[:-1]) / counts
                for part in vars(opinion).values()
            ]
            return Opinion(*means)  # type: ignore[arg-type]

        return self._gathered(parallel.each(judge, self.experts), analysis.words)

    def passages(self, analysis: Analysis) -> tuple[Analysis, np.ndarray]:
        """The passages that `judge` reads, and the offsets of each text's."""
        rows, firsts, stops = analysis.passage_bounds(max(SAMPLE_WORDS, self.sample_words) * 1.3)
        passages = analysis if len(rows) == len(analysis) else analysis.cut(rows, firsts, stops)
        return passages, ragged.offsets_of(np.bincount(rows))

    def fused(self, opinions: Opinions) -> np.ndarray:
        return opinions.scores @ self.weights

    def _gathered(self, opinions: list[Opinion], words: np.ndarray) -> Opinions:
        views = [
            opinion
            for expert, opinion in zip(self.experts, opinions, strict=True)
            if isinstance(expert.family, View)
        ]
        ranking = np.mean([rank_scores(opinion.scores) for opinion in views or opinions], axis=0)
        scores = np.stack([*(opinion.scores for opinion in opinions), ranking], axis=-1, dtype=np.float32)
        by_kind = [
            [
                opinion.closeness
                for expert, opinion in zip(self.experts, opinions, strict=True)
                if isinstance(expert, kind)
                and isinstance(expert.family, View)
                and opinion.closeness is not None
            ]
            for kind in (SparseRidge, DenseRidge)
        ]
        closeness = [np.mean(parts, axis=0) if parts else scores[..., -1] * 0 for parts in by_kind]
        return Opinions(scores, np.stack(closeness), words)


def rank_scores(scores: np.ndarray) -> np.ndarray:
    """Similarity ranking: minus the logarithm of each candidate's place among the rivals, centred."""
    places = np.empty(scores.shape, np.float32)
    steps = -np.log(np.arange(1, scores.shape[1] + 1))
    np.put_along_axis(places, np.argsort(-scores, axis=1, kind="stable"), steps - steps.mean(), axis=1)
    return places * (np.ptp(scores, axis=1, keepdims=True) > 0)


def among_rivals(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each case's true author first, then the closest rivals; the others hardly move the weights."""
    fused = scores @ weights.astype(np.float32)
    fused[np.arange(len(labels)), labels] = np.inf
    return np.take_along_axis(scores, np.argsort(-fused, axis=1)[:, :_RIVALS, None], axis=1)
