from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import f1_score, recall_score

from stylome.learn import metrics, splits

PAIRS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), min_size=1, max_size=30).map(np.array)


@given(PAIRS)
def test_metrics_agree_with_scipy_and_scikit_learn(pairs):
    truth, said = pairs.T
    share = metrics.accuracy(truth == said)
    interval = binomtest(int((truth == said).sum()), len(truth)).proportion_ci(method="wilson")
    assert (share.low, share.high) == pytest.approx(interval, abs=1e-6)
    assert metrics.macro_f1(truth, said) == pytest.approx(f1_score(truth, said, average="macro"))
    recall = recall_score(truth, said, labels=np.unique(truth), average="macro")
    assert metrics.balanced_accuracy(truth, said).value == pytest.approx(recall)


def test_copies_of_an_answer_do_not_narrow_the_interval():
    right = np.arange(20) < 15
    copied = metrics.accuracy(np.repeat(right, 10), np.repeat(np.arange(20), 10))
    assert copied.low == pytest.approx(metrics.accuracy(right).low)


def test_accuracy_among_fewer_candidates_is_the_mean_over_all_draws():
    scores = np.random.default_rng(0).random((9, 6))
    draws = [(scores[:, [0, *rivals]].argmax(axis=1) == 0).mean() for rivals in combinations(range(1, 6), 2)]
    ranks = metrics.true_ranks(scores, np.zeros(9, int))
    assert metrics.accuracy_among(ranks, 6, 3) == pytest.approx(np.mean(draws))


def test_calibration_error_weighs_each_bins_gap():
    confidence, right = np.array([1, 1, 1, 0.5]), np.array([True, True, False, True])
    assert metrics.calibration_error(confidence, right) == pytest.approx((1 + 0.5) / 4)


@given(PAIRS)
def test_no_split_parts_a_group(pairs):
    labels, groups = pairs.T
    late = splits.latest(labels, groups, np.arange(len(labels)), 0.5)
    for sides in (splits.grouped_folds(labels, groups, 3), late, splits.joined_groups(labels, groups)):
        assert all(len(set(sides[groups == group])) == 1 for group in groups)
    assert set(labels[~late]) == set(labels)


def test_folds_spread_each_label():
    labels = np.repeat([0, 1], [10, 5])
    folds = splits.grouped_folds(labels, np.arange(15))
    assert [labels[folds == fold].tolist() for fold in range(5)] == [[0, 0, 1]] * 5


def test_groups_join_through_chains():
    assert splits.joined_groups(np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 2, 3])).tolist() == [
        0,
        0,
        0,
        0,
        1,
    ]
