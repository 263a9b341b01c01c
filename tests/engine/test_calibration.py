import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from stylome.engine import calibration, fusion
from stylome.engine.calibration import Calibration
from stylome.learn.logistic import sigmoid
from stylome.learn.ratios import Validation


def problems(log_odds_of, count=20_000):
    random = np.random.default_rng(0)
    inputs = {name: random.uniform(-2, 2, count) for name in ("score", "length")}
    return inputs, random.random(count) < sigmoid(log_odds_of(**inputs))


def test_with_no_trust_terms_it_is_logistic_regression():
    inputs, truth = problems(lambda score, length: 2 * score - length + 0.5)
    table = np.column_stack(list(inputs.values()))
    ours = Calibration.fitted(inputs, truth, ["score", "length"], penalty=0).log_odds(inputs)
    assert ours == pytest.approx(
        LogisticRegression(C=1e6).fit(table, truth).decision_function(table), abs=0.05
    )


def test_trust_shrinks_a_ratio_without_turning_it():
    inputs, truth = problems(lambda score, length: np.exp(0.7 * length) * score)
    model = Calibration.fitted(inputs, truth, ["score"], ["length"])
    asked = {"score": np.array([1.5, 1.5, -1.5]), "length": np.array([1, -1.5, -1.5])}
    assert model.log_odds(asked) == pytest.approx([3.02, 0.52, -0.52], abs=0.2)
    assert model.log_odds({"score": 1e9, "length": 1e9}) == pytest.approx(
        model.log_odds({"score": 2, "length": 2})
    )


@pytest.mark.parametrize("shape", [(), (0,), (3, 1500)])
def test_log_odds_follow_the_formula_in_the_shape_of_the_inputs(shape):
    model = Calibration({"a": [1, 2, -3, 3], "b": [0, 1, -9, 9]}, {"1": 0.5, "a": 2, "a*a*b": -1}, {"a": 0.3})
    given = np.random.default_rng(0).normal(0, 3, shape)
    a = (np.clip(given, -3, 3) - 1) / 2
    found = model.log_odds({"a": given, "b": 4})
    assert found.shape == shape
    assert found == pytest.approx(np.exp(0.3 * a) * (0.5 + 2 * a - 4 * a * a))


def test_a_built_in_calibration_follows_its_entry(monkeypatch, tmp_path):
    def constant():
        return calibration.built_in("pair").log_odds(dict.fromkeys(calibration.entry("pair")["inputs"], 0))

    usual = constant()
    with calibration.replaced({"pair": {"evidence": {"1": 7}, "trust": {}}}):
        assert constant() == 7
    assert constant() == usual
    monkeypatch.setattr(calibration, "FILE", tmp_path / "other.json")
    calibration.FILE.write_text(json.dumps({"pair": {"inputs": {}, "evidence": {"1": 3}, "trust": {}}}))
    calibration.shipped.cache_clear()
    try:
        assert constant() == 3
    finally:
        calibration.shipped.cache_clear()


def test_adapting_follows_many_problems_and_not_a_few():
    start = Calibration.fitted(*problems(lambda score, length: score), ["score", "length"])
    inputs, truth = problems(lambda score, length: 3 * score)
    many = start.adapted(inputs, truth, ["1"], pull=10)
    few = start.adapted({name: own[:6] for name, own in inputs.items()}, truth[:6], ["1"], pull=10)
    assert [float(one.log_odds({"score": 1, "length": 0})) for one in (many, few)] == pytest.approx(
        [3, 1], abs=0.25
    )


def test_every_built_in_term_names_its_inputs_and_says_what_it_is():
    for entry in json.loads(calibration.FILE.read_text()).values():
        assert entry["about"]
        factors = {
            name for term in (*entry.get("evidence", ()), *entry.get("trust", ())) for name in term.split("*")
        }
        assert factors - {calibration.CONSTANT} == set(entry.get("inputs", ()))


@given(st.floats(0, 12), st.floats(-1, 2))
def test_built_in_weights_sum_to_one_and_reach_a_new_family(length, crowding):
    names = [("words ridge", "any view ridge"), ("mine ridge", "any view ridge")]
    weights = fusion.built_in_weights("attribution_weights", names, length=length, crowding=crowding)
    assert weights.sum() == pytest.approx(1) and weights[1] > 0


def test_the_encoder_weighs_less_where_it_finds_everyone_alike():
    names = [("words likelihood", ""), ("encoder centroid", "")]
    at_home, abroad = (
        fusion.built_in_weights("attribution_weights", names, length=6, crowding=one)[1] for one in (0, 0.6)
    )
    assert abroad < at_home / 2


def test_the_error_rate_is_that_of_ratios_of_like_strength():
    ratios, same = (
        np.repeat([0.3, 0.3, 1.8, -0.3, -1.8], [60, 40, 40, 30, 30]),
        np.repeat([True, False, True, False, False], [60, 40, 40, 30, 30]),
    )
    record = Validation.of(ratios, same)
    assert record.misleading_near(0.4) == (pytest.approx(0.4, abs=0.02), pytest.approx(100, abs=2))
    assert record.misleading_near(1.9) == (0, 40)
