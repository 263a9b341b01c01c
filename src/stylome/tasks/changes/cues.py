"""What labelled documents teach about single features: which ones differ at a change, or open a turn."""

from typing import Self

import numpy as np
from scipy import sparse

from stylome import parallel
from stylome.engine.representation import Vectors
from stylome.features.family import Family, Measures
from stylome.saving import State
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.rows import Rows

_COLUMNS = 1 << 16
_OPENING, _CLOSING, _NEAR_EDGE = 3, 2, 12
_SALT = np.uint32(0x9E3779B1)
_INVERSE_PENALTIES = {"edges": 0.05, "wording": 0.7, "shared": 0.7, "measures": 0.3}
_WORDING = ("words", "pauses", "shapes")

Matrices = dict[str, sparse.csr_matrix]


def cue_matrices(analysis: Analysis, vectors: Vectors, families: list[Family]) -> Matrices:
    """For each cue, a row for each paragraph but the last, about the boundary after it."""
    opening, closing = _edges(analysis)
    wording = sparse.hstack([_hashed(vectors[name]) for name in _WORDING if name in vectors], "csr")
    measured = [vectors[family.name] for family in families if isinstance(family, Measures)]
    measures = np.hstack([rows.values.reshape(len(rows), -1) for rows in measured])
    before, after = measures[:-1], measures[1:]
    return {
        "edges": sparse.hstack([closing[:-1], opening[1:], opening[:-1], closing[1:]], "csr"),
        "wording": sparse.hstack([wording[:-1], wording[1:]], "csr"),
        "shared": wording[:-1].multiply(wording[1:]).sqrt().tocsr(),
        "measures": sparse.csr_matrix(np.hstack([np.abs(before - after), before * after, before, after])),
    }


class Cues:
    """A linear model for each cue."""

    def fit(self, matrices: Matrices, changes: np.ndarray, folds: np.ndarray) -> tuple[Self, np.ndarray]:
        """Also returns each boundary's scores from fits that lack its fold."""
        numbers = np.unique(folds)

        def fit(name: str) -> tuple[np.ndarray, np.ndarray]:
            matrix, held_out = matrices[name], np.zeros(len(changes))
            weights = np.zeros(matrix.shape[1], np.float32)
            for fold in numbers:
                own = _weights(matrix[folds != fold], changes[folds != fold], _INVERSE_PENALTIES[name])
                held_out[folds == fold] = matrix[folds == fold] @ own
                weights += own / len(numbers)
            return weights, held_out

        weights, scores = zip(*parallel.each(fit, matrices), strict=True)
        self.weights = dict(zip(matrices, weights, strict=True))
        return self, np.column_stack(scores)

    def state(self) -> dict[str, np.ndarray]:
        return self.weights

    @classmethod
    def restored(cls, state: State, families: list[Family]) -> Self:
        wording = _COLUMNS * sum(family.name in _WORDING for family in families)
        measures = sum(len(family.names) for family in families if isinstance(family, Measures))
        state.require(wording and measures, "wording")
        widths = {"edges": 4 * _COLUMNS, "wording": 2 * wording, "shared": wording, "measures": 4 * measures}
        cues = cls()
        cues.weights = {name: state.array(name, np.float32, width) for name, width in widths.items()}
        return cues

    def scores(self, matrices: Matrices) -> np.ndarray:
        return np.column_stack([matrices[name] @ weights for name, weights in self.weights.items()])


def _weights(matrix: sparse.csr_matrix, changes: np.ndarray, inverse_penalty: float) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    weights = np.zeros(matrix.shape[1], np.float32)
    used = np.flatnonzero(matrix.getnnz(axis=0) > 1)
    if len(used) and 0 < changes.sum() < len(changes):
        model = LogisticRegression(C=inverse_penalty, tol=3e-4, max_iter=300)
        weights[used] = model.fit(matrix[:, used], changes).coef_[0]
    return weights


def _hashed(rows: Rows) -> sparse.csr_matrix:
    matrix = sparse.csr_matrix(
        (rows.values.copy(), rows.keys % _COLUMNS, rows.offsets), (len(rows), _COLUMNS)
    )
    matrix.sum_duplicates()
    return matrix


def _edges(analysis: Analysis) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """The first and the last tokens of each paragraph: by place, by kind, and as a bag."""
    firsts, stops = analysis.offsets[:-1], analysis.offsets[1:]
    matrices = []
    for exact, starts, ends, edge in (
        (_OPENING, firsts, np.minimum(firsts + _NEAR_EDGE, stops), firsts),
        (_CLOSING, np.maximum(stops - _NEAR_EDGE, firsts), stops, stops - 1),
    ):
        offsets, tokens = ragged.ranges(starts, ends)
        places = np.abs(tokens - edge[ragged.owners(offsets)]).clip(max=exact).astype(np.uint32)
        values = np.where(places < exact, 1.5 / (1 + places / 2), 0.5).astype(np.float32)
        words = Rows(offsets, analysis.hashes[tokens] + places * _SALT, values)
        kinds = Rows(offsets, analysis.kinds[tokens] + places * np.uint32(8), values * (places < exact))
        matrices.append(_hashed(words) + _hashed(kinds))
    return matrices[0], matrices[1]
