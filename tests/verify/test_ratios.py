import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylome.learn.ratios import Validation, accuracy, auc, bounds, c_at_1, cllr
from stylome.tasks.verify.verdict import conclusion_for


def calibrated(count, seed=0, separation=3.0):
    """True log10 likelihood ratios of two normal distributions."""
    same = np.arange(2 * count) < count
    scores = np.random.default_rng(seed).normal(np.where(same, separation, -separation) / 2)
    return scores * separation / np.log(10), same


@given(st.lists(st.integers(-3, 3), min_size=2, max_size=20))
def test_auc_counts_ordered_pairs_and_half_the_ties(scores):
    ratios, same = np.array(scores, float), np.arange(len(scores)) % 2 == 0
    assert auc(ratios, same) == pytest.approx(np.sign(ratios[same][:, None] - ratios[~same]).mean() / 2 + 0.5)


def test_measures_on_a_worked_example():
    ratios, same = np.array([1.0, 0.0, -1.0, 1.0]), np.array([True, True, False, False])
    assert c_at_1(ratios, same) == (2 + 1 * 2 / 4) / 4
    assert accuracy(ratios, same) == 2.5 / 4
    assert cllr(ratios, same) == pytest.approx((2 * np.log2(1.1) + 1 + np.log2(11)) / 4)
    assert cllr(ratios * 0, same) == pytest.approx(1)
    record = Validation.of(ratios, same)
    assert (record.misleading_same, record.misleading_different) == (0, 0.5)
    at_one = record.tippett.log10_lr.index(1)
    assert record.tippett.same[at_one : at_one + 2] == [0.5, 0]


@given(st.integers(2, 300), st.integers(0, 100))
def test_bounds_never_exceed_the_number_of_problems(count, seed):
    lowest, highest = bounds(*calibrated(count, seed, separation=9))
    assert -np.log10(count + 1) <= lowest <= 0 <= highest <= np.log10(count + 1)


def test_bounds_widen_with_data_and_close_on_ratios_that_mislead():
    assert bounds(*calibrated(5000))[1] > bounds(*calibrated(50))[1] + 1 > 2
    ratios, same = calibrated(500)
    assert bounds(-ratios, same) == (0, 0)


@pytest.mark.parametrize(
    ("log10_lr", "wording"),
    [
        (0, "inconclusive"),
        (1, "weak support for the same author"),
        (-2, "moderate support for a different author"),
        (2.01, "moderately strong support for the same author"),
        (4, "strong support for the same author"),
        (-4.1, "very strong support for a different author"),
    ],
)
def test_wording(log10_lr, wording):
    assert conclusion_for(log10_lr) == wording


@pytest.mark.parametrize("ratio", [-2.0, 2.0])
def test_an_error_rate_of_zero_has_no_sign(ratio):
    ratios = np.repeat([-2.0, 2.0], 100) + np.linspace(-0.2, 0.2, 200)
    assert repr(Validation.of(ratios, ratios > 0).misleading_near(ratio)[0]) == "0.0"
