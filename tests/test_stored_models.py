"""Models saved in any format still open, and give the numbers that they gave."""

import json
import zipfile

import numpy as np
import pytest
from save_models import ESSAY, MODELS, numbers
from scipy.special import expit, logit
from writers import text_by

import stylome
from stylome.saving.model import KINDS

SAVED = sorted(MODELS.glob("format*/*.model"))
ANN, BEN = text_by("Ann", 100), text_by("Ben", 100)


def each(paths):
    return pytest.mark.parametrize("path", list(paths), ids=lambda path: f"{path.parent.name}-{path.stem}")


def named(*starts):
    return each(path for path in SAVED if path.name.startswith(starts))


def saved_again(model, tmp_path):
    model.save(tmp_path / "again")
    return stylome.load(tmp_path / "again")


def test_every_kind_of_model_is_kept():
    assert {path.stem.partition("-")[0] for path in SAVED} == {one.split(":")[1] for one in KINDS.values()}


@each(path for path in SAVED if path.with_suffix(".json").exists())
def test_it_gives_its_stored_numbers(path, tmp_path, caplog):
    model, expected = stylome.load(path), np.array(json.loads(path.with_suffix(".json").read_text()))
    assert type(model).__name__ == path.stem.partition("-")[0]
    for one in (model, saved_again(model, tmp_path)):
        assert np.array(numbers(path.stem, one)) == pytest.approx(expected, rel=1e-4, abs=1e-5)
    assert "fitted again" not in caplog.text


@named("Profiler.")
def test_a_profiler_keeps_its_validation(path):
    model = stylome.load(path)
    assert [(score.label, score.documents) for score in model.validation_.labels] == [("Ann", 6), ("Ben", 6)]
    assert [profile.likeliest for profile in model.profile([ANN, BEN])] == ["Ann", "Ben"]


@named("ChangeDetector.")
def test_an_adjusted_detector_keeps_its_calibration_of_the_built_in(path):
    with zipfile.ZipFile(path) as file:
        [[weight]] = [np.load(file.open(name)) for name in file.namelist() if name.endswith(".npy")]
    model = stylome.load(path)
    built_in = logit(np.clip(stylome.ChangeDetector().predict_proba([ESSAY]), 0.005, 0.995))
    assert model.predict_proba([ESSAY]) == pytest.approx(
        expit(weight * built_in + model.model_.logistic.constant)
    )
    [probabilities] = model.predict_proba([ESSAY])
    assert np.argmax(probabilities) == 1
    assert model.predict([ESSAY]) == [[int(one >= model.model_.threshold) for one in probabilities]]


@named("Attributor")
def test_an_attributor_answers_from_its_texts(path, tmp_path, caplog):
    model = stylome.load(path)
    assert ("fitted again" in caplog.text) == (path.parent.name == "format1")
    assert model.predict([ANN, BEN]).tolist() == ["Ann", "Ben"]
    assert model.attribute([ANN])[0].evidence.candidate == "Ann"
    [before], [after] = model.attribute([BEN]), saved_again(model, tmp_path).attribute([BEN])
    assert dict(after.ranking) == pytest.approx(dict(before.ranking), abs=1e-5)


def test_a_migrated_attributor_keeps_its_options_works_and_outsiders():
    model = stylome.load(MODELS / "format1" / "Attributor-reference.model")
    assert (model.threshold, model.style_only, model.classes_.tolist()) == (0.7, True, ["Ann", "Ben"])
    assert len(set(model.reference.authors)) == 3
    assert np.bincount(model.state()["groups"]).tolist() == [6, 2, 2, 2]


@named("Verifier")
def test_a_verifier_answers_from_its_texts(path, tmp_path, caplog):
    model, known = stylome.load(path), [text_by("Ann", 101)]
    assert ("fitted again" in caplog.text) == (path.parent.name == "format1")
    same, other = (model.verify(known, text) for text in (ANN, BEN))
    assert same.log10_lr > other.log10_lr
    assert same.settings["reference_writers"] == 8
    assert same.settings["labelled_problems"] == (12 if "calibrated" in path.stem else 0)
    assert saved_again(model, tmp_path).verify(known, ANN).log10_lr == pytest.approx(same.log10_lr)
