"""How alike the texts of one collection are, all families together, with themselves as the population."""

from collections.abc import Sequence

import numpy as np

from stylome import parallel
from stylome.engine import fusion
from stylome.engine.population import whitened_within
from stylome.engine.representation import Vectorizer, Vectors, crowding
from stylome.engine.sampling import Samples
from stylome.features.family import Family, Measures
from stylome.features.index import Index
from stylome.features.scaling import Commonest, Scaling
from stylome.features.views.characters import Characters
from stylome.features.views.shapes import Shapes
from stylome.features.views.words import Words
from stylome.jit import kernel
from stylome.text.rows import Rows

# Fewer texts than this say nothing of what is usual.
FEWEST_TEXTS = 6
_MOST_WHITENED, _SAMPLE, _PENALTY = 1500, 400, 0.3
_FREQUENT_FROM = 200
# Among many texts, a family with less of the weight is not worth its product.
_LEAST_WEIGHT = 0.003
_SALT = 0x9E3779B1
_TINY = 1e-6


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
    return matrix * np.float32(1 / spread if spread > _TINY else 0)


class Collection:
    """`matrices` are the scores `names` for all pairs, centred and in spreads; of many texts, for a sample.

    `sources` has the family of each, and `weights` its part in the likeness.
    """

    def __init__(self, samples: Samples, families: Sequence[Family]) -> None:
        self.words, self._large = samples.words, len(samples) > _MOST_WHITENED
        length = float(np.log1p(self.words).mean())
        if self._large:
            families = list(map(_lighter, families))
        elif length > np.log(_FREQUENT_FROM) and any(family.topical for family in families):
            families = [*families, Frequent()]
        vectorizer = Vectorizer(families)
        vectors = vectorizer.fit(samples)
        self._vectors: Vectors = vectors if self._large else {}
        self._spreads: dict[str, float] = {}
        scored = parallel.each(lambda family: self._scored(family, vectors[family.name]), vectorizer.families)
        self.sources = [family for family, own in zip(vectorizer.families, scored, strict=True) for _ in own]
        self.names = [name for own in scored for name in own]
        self.matrices = [matrix for own in scored for matrix in own.values()]
        self.conditions = {"length": length, "crowding": crowding(vectorizer.scalings.values())}
        self.weights = fusion.built_in_weights("collection_weights", self.names, **self.conditions)
        self.is_topical = np.array([family.topical for family in self.sources])
        self.left_out = vectorizer.left_out

    def sampled(self, weights: np.ndarray) -> np.ndarray:
        """The weighted sum of `matrices`."""
        parts = (
            np.float32(weight) * matrix
            for weight, matrix in zip(weights, self.matrices, strict=True)
            if weight
        )
        return sum(parts, np.zeros_like(self.matrices[0]))

    def likeness(self) -> tuple[np.ndarray, np.ndarray]:
        """`(n, n)` in all families and in style alone. A large collection gives up its vectors to it."""
        parts = [self.weights * self.is_topical, self.weights * ~self.is_topical]
        if self._large:
            grams = [index.gram() for index in parallel.each(self._index, parts)]
            whole, style = parallel.each(centred, grams)
        else:
            whole, style = map(self.sampled, parts)
        whole += style
        return whole, style

    def agreement(self) -> float:
        """How far the families of style see the same pairs as alike. Chance makes them disagree."""
        weights = self.weights * ~self.is_topical
        return spread_of(self.sampled(weights)) / (float(weights.sum()) or 1)

    def _scored(self, family: Family, rows: Rows) -> dict[tuple[str, str], np.ndarray]:
        if self._large:
            rows = rows.select(np.linspace(0, len(rows) - 1, _SAMPLE).astype(int))
        found = {"cosine": Index(rows).gram()}
        if not isinstance(family, Measures):  # Whitening takes out period and genre.
            found["whitened"] = whitened_within(found["cosine"], _PENALTY)
        self._spreads[family.name] = spread_of(centred(found["cosine"]))
        return {
            fusion.score_name(family, kind): in_spreads(centred(matrix)) for kind, matrix in found.items()
        }

    def _index(self, weights: np.ndarray) -> Index:
        """Whitening so many texts would cost too much, so the plain cosines take its weight."""
        names = np.array([family.name for family in self.sources])
        totals = {name: weights[names == name].sum() for name in names.tolist()}
        parts = [
            (self._vectors.pop(name), number, weight / self._spreads[name])
            for number, (name, weight) in enumerate(totals.items())
            if weight > _LEAST_WEIGHT and self._spreads[name] > _TINY
        ]
        # Each text's rows as one, so that one product serves all families. The salt keeps their keys apart.
        offsets = sum((rows.offsets for rows, _, _ in parts), np.zeros(len(self.words) + 1, np.int64))
        joined = Rows(offsets, np.empty(offsets[-1], np.uint32), np.empty(offsets[-1], np.float32))
        free = offsets.copy()
        for rows, number, weight in parts:
            salt, scale = np.uint32(number * _SALT % 2**32), np.float32(np.sqrt(weight))
            _append(rows.offsets, rows.keys, rows.values, salt, scale, free, joined.keys, joined.values)
        return Index(joined)


def _lighter(family: Family) -> Family:
    """Among many texts the longest n-grams of characters do as well as all, at a third of the cost."""
    lighter: dict[type, Family] = {Characters: Characters(5, 5), Shapes: Shapes(5, 5)}
    return lighter.get(type(family), family)


@kernel
def _append(
    offsets: np.ndarray,
    keys: np.ndarray,
    values: np.ndarray,
    salt: np.uint32,
    scale: np.float32,
    free: np.ndarray,
    all_keys: np.ndarray,
    all_values: np.ndarray,
) -> None:
    """Write each row from its place in `free`, which moves on."""
    for row in range(len(offsets) - 1):
        shift = free[row] - offsets[row]
        for at in range(offsets[row], offsets[row + 1]):
            all_keys[at + shift], all_values[at + shift] = keys[at] + salt, values[at] * scale
        free[row] = offsets[row + 1] + shift
