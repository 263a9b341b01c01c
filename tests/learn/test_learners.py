import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model import Ridge as PlainRidge

from stylome.features.index import Index
from stylome.learn.logistic import Logistic, fit_choice
from stylome.learn.ridge import Ridge, fold_weights
from stylome.text.rows import Rows


def problem(rows, columns):
    random = np.random.default_rng(0)
    return random.normal(size=(rows, columns)).astype(np.float32), np.eye(3, dtype=np.float32)[
        np.arange(rows) % 3
    ]


def refitted(vectors, targets, kept):
    return PlainRidge(alpha=2, fit_intercept=False).fit(vectors[kept], targets[kept])


def test_held_out_scores_equal_a_refit_without_the_group():
    vectors, targets = problem(20, 30)
    groups = np.array([0] * 5 + [1, 2] * 4 + list(range(3, 10)))
    ridge = Ridge(vectors @ vectors.T, 2)
    scores = ridge.held_out(targets, ridge.coefficients(targets), groups)
    for group in set(groups):
        expected = refitted(vectors, targets, groups != group).predict(vectors[groups == group])
        assert scores[groups == group] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("columns", [5, 40])
def test_fold_weights_equal_refits(columns):
    vectors, targets = problem(24, columns)
    folds = np.arange(24) % 4
    weights = fold_weights(vectors, targets, [np.flatnonzero(folds == fold) for fold in range(4)], 2)
    for fold, own in zip(range(5), weights, strict=True):
        assert own == pytest.approx(refitted(vectors, targets, folds != fold).coef_.T, abs=1e-4)


def test_logistic_agrees_with_scikit_learn():
    vectors, _ = problem(300, 3)
    truth = vectors @ [1, -2, 0] + np.random.default_rng(1).normal(size=300) > 1
    ours = Logistic(np.zeros(3)).fit(vectors, truth, strength=1, balanced=False)
    assert ours.weights == pytest.approx(LogisticRegression(tol=1e-8).fit(vectors, truth).coef_[0], abs=0.01)


def test_a_misleading_input_gets_no_weight_rather_than_a_negative_one():
    scores = np.random.default_rng(0).normal(size=(200, 4, 2))
    scores[:, 0] += [1, -1]
    weights = fit_choice(scores, np.zeros(200, int), np.ones(2), 0.1, non_negative=True)
    assert weights[0] > 0.5
    assert weights[1] == 0


def test_index_products_equal_a_dense_product():
    random = np.random.default_rng(0)
    matrix = (random.random((70, 200)) * (random.random((70, 200)) < np.linspace(0, 0.6, 200) ** 2)).astype(
        np.float32
    )
    owners, keys = np.nonzero(matrix)
    rows = Rows(np.searchsorted(owners, np.arange(71)), keys.astype(np.uint32), matrix[owners, keys])
    index, shares = Index(rows.part(0, 50)), random.random(50)
    assert index.gram() == pytest.approx(matrix[:50] @ matrix[:50].T, abs=1e-4)
    assert index.products(rows) == pytest.approx(matrix @ matrix[:50].T, abs=1e-4)
    assert index.products(rows.part(48, 51)) == pytest.approx(matrix[48:51] @ matrix[:50].T, abs=1e-4)
    many, projection = rows.select(np.arange(280) % 70), random.random((50, 3)).astype(np.float32)
    tall = np.arange(1100) % 70
    assert np.allclose(Index(rows.select(tall)).gram(), matrix[tall] @ matrix[tall].T, atol=1e-4)
    assert index.projected(many, projection) == pytest.approx(index.products(many) @ projection, abs=1e-3)
    assert index.combined(shares, np.arange(200, dtype=np.uint32)) == pytest.approx(
        shares @ matrix[:50], abs=1e-4
    )
