"""How alike the texts of one collection are, all families together, with no population but themselves."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from stylome import parallel
from stylome.features.family import Family, View
from stylome.features.index import Index
from stylome.features.scaling import Commonest, Scaling
from stylome.features.space import Space, Vectors
from stylome.features.views.characters import Characters
from stylome.features.views.masked import Masked
from stylome.features.views.pauses import Pauses
from stylome.features.views.shapes import Shapes
from stylome.features.views.words import Words
from stylome.tasks.similarity import Background
from stylome.text.analysis import Analysis
from stylome.text.rows import Rows

# A family has a weight for texts of each of these lengths in words.
LENGTHS = [60, 700, 6000]
# The weights of a family that the built-in coefficients do not know.
_NEW_VIEW, _NEW_MEASURES = [0.3] * 3, [0.1] * 3
# Long texts show period and genre clearly, and whitening takes those out. In short ones it adds noise.
_WHITENED_SHARE, _PENALTY = [0.0, 0.4, 0.85], 0.3
_MOST_WHITENED, _SAMPLE = 1500, 400
_HALVED, _HALVED_TOKENS, _SLIGHT = 60, 800, 0.01
_STYLE_VIEWS = (Masked, Shapes, Pauses)
_SALT = 0x9E3779B1
_TINY = 1e-6


@cache
def built_in(task: str) -> dict[str, Any]:
    """The coefficients that scripts/fit_grouping.py wrote."""
    return json.loads((resources.files("stylome.tasks") / "coefficients" / f"{task}.json").read_text())


def length_shares(words: np.ndarray) -> np.ndarray:
    """How much each of LENGTHS stands for texts of these lengths. The shares add up to 1."""
    return np.array([np.interp(np.log1p(words).mean(), np.log(LENGTHS), row) for row in np.eye(len(LENGTHS))])


class Frequent(Words):
    """Cosine Delta on the commonest words and pairs, which is the best single guide to long texts."""

    name = "frequent"
    title = "Frequent words"

    def scaling(self) -> Scaling:
        return Commonest(4000)


def centred(similarities: np.ndarray) -> np.ndarray:
    """Take from a symmetric matrix, in place, how like everything each text is. The diagonal becomes 0."""
    np.fill_diagonal(similarities, 0)
    means = similarities.sum(axis=1) / max(1, len(similarities) - 1)
    means -= means.mean() / 2
    similarities -= means
    similarities -= means[:, None]
    np.fill_diagonal(similarities, 0)
    return similarities


def spread_of(matrix: np.ndarray) -> float:
    """The root mean square of the pairs in a centred matrix."""
    return float(np.sqrt(np.einsum("ij,ij->i", matrix, matrix).sum() / max(1, matrix.size - len(matrix))))


def in_spreads(matrix: np.ndarray) -> np.ndarray:
    spread = spread_of(matrix)
    return matrix * (1 / spread if spread > _TINY else 0)


@dataclass(eq=False, repr=False)
class Likeness:
    """The `spread` of one family's centred cosines, and their partly whitened `matrix` in spreads."""

    spread: float
    matrix: np.ndarray

    @classmethod
    def of(cls, rows: Rows, whitened_share: float) -> "Likeness":
        within = Background(rows, _PENALTY).within()
        cosines = within.plain
        whitened = in_spreads(centred(within.whitened)) if whitened_share else 0
        spread = spread_of(centred(cosines))
        matrix = (1 - whitened_share) * in_spreads(cosines) + whitened_share * whitened
        return cls(spread, in_spreads(matrix))


class Affinity:
    """`likeness` has each family's cosines among the texts or, in a large collection, among a sample."""

    def __init__(self, analysis: Analysis, families: Sequence[Family], whitened: float | None = None) -> None:
        """`whitened` is the share of whitened cosines; left out, it suits the texts' length."""
        self.words, self.lengths = analysis.words, length_shares(analysis.words)
        self.yardsticks = yardsticks(analysis)
        self._large = len(analysis) > _MOST_WHITENED
        frequent = self.lengths[0] < 1 and not self._large and any(family.topical for family in families)
        families = [*families, Frequent()] if frequent else families
        space = Space(list(map(_lighter, families)) if self._large else families)
        vectors = space.fit(analysis)
        self.families, self.left_out = space.families, space.left_out
        self._vectors: Vectors = vectors if self._large else {}

        def likeness(rows: Rows) -> Likeness:
            if self._large:
                return Likeness.of(rows.select(np.linspace(0, len(rows) - 1, _SAMPLE).astype(int)), 0)
            return Likeness.of(rows, float(self.lengths @ _WHITENED_SHARE) if whitened is None else whitened)

        self.likeness = dict(zip(vectors, parallel.each(likeness, vectors.values()), strict=True))

    def weights(self, table: dict[str, list[float]]) -> dict[str, float]:
        """Each family's weight for these texts, from its weights at LENGTHS."""
        return {
            family.name: float(self.lengths @ table.get(family.name, _new(family)))
            for family in self.families
        }

    def of_style(self, weights: dict[str, float]) -> dict[str, float]:
        """The weights of the families that do not follow the subject."""
        return {family.name: weights[family.name] for family in self.families if not family.topical}

    def sampled(self, weights: dict[str, float]) -> np.ndarray:
        """The weighted sum of the matrices in `likeness`."""
        size = _SAMPLE if self._large else len(self.words)
        parts = (weight * self.likeness[name].matrix for name, weight in weights.items())
        return sum(parts, np.zeros((size, size), np.float32))

    def agreement(self) -> float:
        """How far a few views of style see the same pairs as alike. Chance makes them disagree."""
        return spread_of(self.sampled({view.name: 1 / len(_STYLE_VIEWS) for view in _STYLE_VIEWS}))

    def fused(self, weights: dict[str, float]) -> np.ndarray:
        """The same for all texts. A large collection gives up its vectors, so ask for each family once."""
        if not self._large:
            return self.sampled(weights)
        spreads = {name: self.likeness[name].spread for name in weights}
        scaled = [
            _scaled(self._vectors.pop(name), number, weight / spreads[name])
            for number, (name, weight) in enumerate(weights.items())
            if weight > 0 and spreads[name] > _TINY
        ]
        if not scaled:
            return np.zeros((len(self.words),) * 2, np.float32)
        return centred(Index(_side_by_side(scaled)).gram())


def yardsticks(analysis: Analysis) -> list[float]:
    """How the likeness of two texts compares with that of one text's halves, in a few views of style.

    Comparing texts only with each other cannot tell one author from as many as there are texts.
    """
    rows = np.unique(np.linspace(0, len(analysis) - 1, _HALVED).astype(int))
    firsts = analysis.offsets[rows]
    stops = np.minimum(analysis.offsets[rows + 1], firsts + _HALVED_TOKENS)
    middles = (firsts + stops) // 2
    halves = analysis.cut(np.tile(rows, 2), np.append(firsts, middles), np.append(middles, stops))
    values = []
    for vectors in Space([view() for view in _STYLE_VIEWS]).fit(halves).values():
        cosines = Index(vectors).gram()[: len(rows), len(rows) :]
        own, others = cosines.diagonal().mean(), cosines[~np.eye(len(rows), dtype=bool)]
        values += [np.log((own + _SLIGHT) / (others.mean() + _SLIGHT)), others.std() / (own + _SLIGHT)]
    return values


def _lighter(family: Family) -> Family:
    """Among many texts the longest n-grams of characters do as well as all, at a third of the cost."""
    lighter: dict[type, Family] = {Characters: Characters(5, 5), Shapes: Shapes(5, 5)}
    return lighter.get(type(family), family)


def _new(family: Family) -> list[float]:
    return _NEW_VIEW if isinstance(family, View) else _NEW_MEASURES


def _scaled(rows: Rows, number: int, weight: float) -> Rows:
    """Rows whose products are `weight` times as large, and whose keys no other family has."""
    salt = np.uint32(number * _SALT % 2**32)
    return Rows(rows.offsets, rows.keys + salt, rows.values * np.float32(np.sqrt(weight)))


def _side_by_side(parts: list[Rows]) -> Rows:
    """Each text's rows as one, so that one product serves all families."""
    spans = [(part, part.offsets.tolist()) for part in parts]
    pieces = [(part, slice(ends[row], ends[row + 1])) for row in range(len(parts[0])) for part, ends in spans]
    return Rows(
        np.sum([part.offsets for part in parts], axis=0),
        np.concatenate([part.keys[span] for part, span in pieces]),
        np.concatenate([part.values[span] for part, span in pieces]),
    )
