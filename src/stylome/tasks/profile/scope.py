"""Whether a text is of the kind that a profile learnt from. On any other, its record says nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from stylome.encoder.model import DIMENSIONS, Encoder, register_of, style_of
from stylome.learn.splits import grouped_folds
from stylome.saving import State
from stylome.tasks.profile.unigrams import Unigrams
from stylome.text.analysis import Analysis

UNLIKE = "it is another kind of text than the model learnt from"

_MOST_TEXTS, _MOST_TOKENS, _FOLDS = 1500, 1500, 4
_FEWEST_GROUPS, _FAR_TAIL = 20, 0.001
# The edge is as wide as costs this share of the labels given at these odds, and ends by the median text.
_LABELS_WITHHELD, _LABEL_ODDS = 0.07, 4
_SHRINKAGE, _STIFFNESS = 0.002, 2.0
_SHARES = (0.25, 0.35, 0.5, 0.7)


@dataclass(eq=False, repr=False)
class Scope:
    """Three signs of a text's kind, each standardised for its length on held-out training texts, and summed.

    One is Fisher's discriminant between the training texts and the encoder's writers. The other two, which
    also work in languages that the encoder hardly knows, are those of `Unigrams`.
    """

    direction: np.ndarray  # (DIMENSIONS,)
    unigrams: Unigrams | None  # None for a model of style alone.
    lengths: np.ndarray  # (2,) the least and greatest log length fitted
    trend: np.ndarray  # (3, 3) each sign's mean, as a polynomial in the log length
    spreads: np.ndarray  # (3,)
    scatter: np.ndarray  # (2,) the logarithm of their sum's spread, as a line in the log length
    limit: float
    edge: float  # How far above the `limit` trust is full.

    @classmethod
    def fitted(
        cls,
        analysis: Analysis,
        labels: np.ndarray,
        groups: np.ndarray,
        languages: Sequence[str],
        encoder: Encoder,
        style_only: bool = False,
        refused: float = 0.02,
        fewest_groups: int = 2,
        log_probabilities: np.ndarray | None = None,
    ) -> Self:
        """It leaves out about `refused` of its own kind. It keeps the words that `fewest_groups` use.

        Given the model's held-out `log_probabilities`, it trusts less near its edge. Otherwise it is sharp.
        """
        from scipy.special import stdtrit

        own_rows = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        rows = np.concatenate([own[:: -(-len(own) * len(own_rows) // _MOST_TEXTS)] for own in own_rows])
        count, groups = len(rows), np.tile(np.unique(groups[rows], return_inverse=True)[1], 2)
        # A part of each text follows the whole ones, since texts a quarter as long are judged too.
        shares = np.append(np.ones(count), np.resize(_SHARES, count))
        excerpts = _middles(analysis, np.tile(rows, 2), shares)
        vectors, signs = _vectors(encoder.sums(excerpts, style_only)), np.zeros((2 * count, 3))

        mean, covariance = _population(encoder, style_only)
        folds, directions = np.tile(grouped_folds(labels[rows], groups[:count], _FOLDS), 2), []
        for fold in np.unique(folds):
            own = vectors[:count][folds[:count] != fold]
            directions.append(np.linalg.solve(covariance + np.cov(own.T), own.mean(axis=0) - mean))
            signs[folds == fold, 0] = vectors[folds == fold] @ directions[-1]

        unigrams = None
        if not style_only:
            is_whole = np.arange(2 * count) < count
            unigrams, signs[:, 1:] = Unigrams.fitted(excerpts, groups, is_whole, languages, fewest_groups)

        lengths = np.log(excerpts.words.clip(1))
        powers = np.vander(lengths, 3)
        # The curve is held nearly straight unless lengths vary widely: a few long texts would bend its end.
        straightening = [(_STIFFNESS * count) ** 0.5, 0, 0]
        trend = np.linalg.lstsq(np.vstack([powers, straightening]), np.vstack([signs, np.zeros(3)]))[0]
        residuals = signs - powers @ trend
        spreads = residuals.std(axis=0) + 1e-3
        sums = (residuals / spreads).sum(axis=1)
        scatter = np.linalg.lstsq(powers[:, 1:], np.log(np.abs(sums) + 0.3))[0]
        sums, trials = (sums / np.exp(powers[:, 1:] @ scatter))[:count], int(groups.max()) + 1
        # Few groups show too little of the tail, so a normal one stands in; and very few, only its far end.
        tail = refused if trials >= _FEWEST_GROUPS else _FAR_TAIL
        reach = stdtrit(trials - 1, tail) * sums.std() * (1 + 1 / trials) ** 0.5
        limit = float(min(np.quantile(sums, refused), sums.mean() + reach))
        edge = 0.0 if log_probabilities is None else _edge(sums - limit, log_probabilities[rows])
        span, edge = np.array([lengths.min(), lengths.max()]), max(edge, 1e-6)
        return cls(np.mean(directions, axis=0), unigrams, span, trend, spreads, scatter, limit, edge)

    def trust(self, analysis: Analysis, encoder: Encoder, style_only: bool = False) -> np.ndarray:
        """`(n_texts,)`: 0 outside the scope, rising to 1 across its edge, where neighbouring kinds lie."""
        # No more is read than of the longest training text, since the signs change with the length.
        sizes = np.diff(analysis.offsets).clip(1)
        wanted = sizes * np.exp(self.lengths[1]) / analysis.words.clip(1)
        if (sizes > np.minimum(wanted, _MOST_TOKENS)).any():
            shares = np.minimum(wanted / np.minimum(sizes, _MOST_TOKENS), 1)
            analysis = _middles(analysis, np.arange(len(analysis)), shares)
        signs = np.zeros((len(analysis), 3))
        signs[:, 0] = _vectors(encoder.sums(analysis, style_only)) @ self.direction
        if self.unigrams:
            signs[:, 1:] = self.unigrams.signs(analysis)
        powers = np.vander(np.log(analysis.words.clip(1)).clip(*self.lengths), 3)
        sums = ((signs - powers @ self.trend) / self.spreads).sum(axis=1)
        return ((sums / np.exp(powers[:, 1:] @ self.scatter) - self.limit) / self.edge).clip(0, 1)

    def state(self) -> dict[str, Any]:
        return vars(self) | {"unigrams": self.unigrams and self.unigrams.state()}

    @classmethod
    def restored(cls, state: State) -> Self:
        state.require((edge := state.get("edge", float)) > 0, "edge")
        return cls(
            state.array("direction", float, DIMENSIONS),
            Unigrams.restored(state.part("unigrams")) if state.has("unigrams") else None,
            state.array("lengths", float, 2),
            state.array("trend", float, 3, 3),
            state.array("spreads", float, 3, low=1e-6),
            state.array("scatter", float, 2),
            state.get("limit", float),
            edge,
        )


@dataclass(frozen=True, eq=False)
class Border:
    """Fisher's discriminant against one neighbouring `kind` of text, which a `Scope` would let in."""

    kind: str
    direction: np.ndarray  # (DIMENSIONS,)
    limit: float

    @classmethod
    def fitted(cls, kind: str, own: Analysis, others: Analysis, encoder: Encoder, refused: float) -> Self:
        """About `refused` of `own` lie beyond it."""
        inside, outside = (_vectors(encoder.sums(texts, False)) for texts in (own, others))
        scatter = np.cov(inside.T) + np.cov(outside.T) + _SHRINKAGE * np.eye(DIMENSIONS)
        direction = np.linalg.solve(scatter, outside.mean(axis=0) - inside.mean(axis=0))
        return cls(kind, direction, float(np.quantile(inside @ direction, 1 - refused)))

    def excludes(self, analysis: Analysis, encoder: Encoder) -> np.ndarray:
        """bool `(n_texts,)`."""
        return _vectors(encoder.sums(analysis, False)) @ self.direction > self.limit

    @classmethod
    def restored(cls, state: State) -> Self:
        direction = state.array("direction", float, DIMENSIONS)
        return cls(state.get("kind", str), direction, state.get("limit", float))


def _edge(heights: np.ndarray, log_probabilities: np.ndarray) -> float:
    """`heights` are above the limit. A text keeps its label while height / edge * strength reaches 1."""
    best = log_probabilities.max(axis=1).clip(max=-1e-12)
    strengths = (best - np.log(-np.expm1(best))) / np.log(_LABEL_ODDS)
    widths = (heights * strengths)[strengths >= 1]
    return float(min(np.median(heights), np.quantile(widths, _LABELS_WITHHELD) if len(widths) else np.inf))


def _middles(analysis: Analysis, rows: np.ndarray, share: np.ndarray) -> Analysis:
    sizes = np.diff(analysis.offsets)[rows]
    kept = np.ceil(np.minimum(sizes, _MOST_TOKENS) * share).astype(np.int64)
    firsts = analysis.offsets[rows] + (sizes - kept) // 2
    return replace(analysis, tags=None, columns={}).cut(rows, firsts, firsts + kept)


def _vectors(sums: np.ndarray) -> np.ndarray:
    return np.hstack([style_of(sums), register_of(sums)])


@lru_cache(maxsize=2)
def _population(encoder: Encoder, style_only: bool) -> tuple[np.ndarray, np.ndarray]:
    vectors = _vectors(encoder.writers[int(style_only)].astype(np.float32))
    return vectors.mean(axis=0), np.cov(vectors.T) + _SHRINKAGE * np.eye(DIMENSIONS)
