"""Each author's style vector from the built-in encoder, as one more score beside their fingerprint."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import xxhash

from stylome import parallel, progress
from stylome.allocation import empty
from stylome.encoder.model import STYLE_DIMENSIONS, load_encoder, style_of, unit
from stylome.engine import fusion
from stylome.jit import kernel
from stylome.text import ragged
from stylome.text.analysis import Analysis, analyse

SCORES = [(name, name) for name in ("fingerprint", "encoder")]
# More of one author's words than this hardly move their vector.
WORDS_EACH = 6000
# A value of a unit vector is seldom over a quarter, which this maps to the top of an int8.
_SCALE = 500
_DEVIATIONS = 10  # In a cosine of 1.
_AUTHORS_AT_ONCE = 64


def vectors_of(count: int, texts_of: Callable[[range], Sequence[Sequence[str]]]) -> np.ndarray:
    """int8 `(count, 256)`. `texts_of` gives the texts of each of some authors, in any order."""
    encoder = load_encoder()

    def embedded(first: int) -> np.ndarray:
        authors = texts_of(range(first, min(first + _AUTHORS_AT_ONCE, count)))
        sums = encoder.sums(analyse([text for own in authors for text in sorted(own) or [""]]))
        advance(len(authors))
        return style_of(np.add.reduceat(sums, ragged.offsets_of([len(own) or 1 for own in authors])[:-1]))

    with progress.stage("Encoding", count) as advance:
        parts = parallel.each(embedded, range(0, count, _AUTHORS_AT_ONCE))
    return (
        np.rint(_SCALE * np.concatenate([np.zeros((0, STYLE_DIMENSIONS), np.float32), *parts]))
        .clip(-127, 127)
        .astype(np.int8)
    )


def content_hashes(vectors: np.ndarray) -> np.ndarray:
    """uint64 for each author, by which to choose some without a look at their names."""
    multipliers = np.array(
        [xxhash.xxh3_64_intdigest(bytes([at])) | 1 for at in range(STYLE_DIMENSIONS // 8)], np.uint64
    )
    return np.ascontiguousarray(vectors).view(np.uint64) @ multipliers


class StyleIndex:
    """Cosines with `vectors`, once the mean of them all is taken from both sides."""

    def __init__(self, vectors: np.ndarray) -> None:
        self.vectors = vectors

    def queries(self, analysis: Analysis) -> np.ndarray:
        return unit(style_of(load_encoder().sums(analysis)) - self._centring[0])

    def scores(self, query: np.ndarray) -> np.ndarray:
        """For each author, in about the deviations of a stranger's score."""
        mean, scales = self._centring
        return (_products(query, self.vectors) / _SCALE - query @ mean) * scales

    def weight(self, words: int) -> float:
        """Of these scores, beside 1 for the fingerprint's."""
        weights = fusion.built_in_weights("ranking_weights", SCORES, **self.conditions(words))
        return float(weights[1] / weights[0])

    def conditions(self, words: int) -> dict[str, float]:
        return {"length": float(np.log1p(words)), "crowding": float(self._centring[0] @ self._centring[0])}

    @cached_property
    def _centring(self) -> tuple[np.ndarray, np.ndarray]:
        mean = (self.vectors.sum(axis=0, dtype=np.int64) / _SCALE / (len(self.vectors) + 2)).astype(
            np.float32
        )
        squares = 1 - 2 * _products(mean, self.vectors) / _SCALE + mean @ mean
        return mean, _DEVIATIONS / np.sqrt(squares.clip(0.01))


@kernel
def _products(query: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    products = empty(len(vectors), np.float32)
    for author in range(len(vectors)):
        total = np.float32(0)
        for at in range(STYLE_DIMENSIONS):
            total += query[at] * np.float32(vectors[author, at])
        products[author] = total
    return products
