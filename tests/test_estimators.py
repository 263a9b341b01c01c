"""What every estimator of authors or labels promises."""

import json
import random
import zipfile
from datetime import date

import numpy as np
import pandas
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from writers import known_texts, text_by

import stylome

AUTHORS = ["Ann", "Ben", "Cat"]
ASKED = [text_by(author, 100) for author in AUTHORS]


@pytest.fixture(params=["Attributor", "Delta", "FuzzyFingerprint", "Profiler"])
def new(request):
    return getattr(stylome, request.param)


def test_order_and_batch_do_not_matter(new):
    pairs = list(zip(*known_texts(AUTHORS, each=6), strict=True))
    scores = new().fit(*zip(*pairs, strict=True)).decision_function(ASKED)
    random.Random(0).shuffle(pairs)
    other = new().fit(*zip(*pairs, strict=True))
    assert other.predict(ASKED).tolist() == AUTHORS
    assert np.array_equal(other.decision_function(ASKED), scores)
    assert other.decision_function(ASKED[1:2])[0] == pytest.approx(scores[1], abs=1e-3)
    assert len(other.predict([])) == 0


def test_saved_and_loaded_it_scores_the_same(new, tmp_path):
    model = new().fit(*known_texts(AUTHORS, each=6))
    model.save(tmp_path / "model")
    assert stylome.load(tmp_path / "model").decision_function(ASKED) == pytest.approx(
        model.decision_function(ASKED), abs=1e-4
    )


def test_scikit_learn_can_clone_and_cross_validate_it(new):
    texts, authors = known_texts(AUTHORS, each=8)
    assert cross_val_score(clone(new()), texts, [AUTHORS.index(name) for name in authors], cv=2).mean() > 0.8


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("one text", ["Ann"]), "list of texts"),
        (([], []), "no known texts|No text has"),
        ((["a", None], ["Ann", "Ben"]), "Text 2"),
        ((["a", "b"], ["Ann"]), "2 texts but 1"),
    ],
)
def test_bad_input_names_its_cause(new, arguments, cause):
    with pytest.raises(stylome.StylomeError, match=cause):
        new().fit(*arguments)


def test_a_gap_in_a_pandas_column_is_a_missing_author():
    with pytest.raises(stylome.StylomeError, match="Text 2 has no author"):
        stylome.Attributor().fit(ASKED[:2], pandas.Series(["Ann", None], dtype="string"))


def test_what_a_file_cannot_hold_is_refused_and_writes_nothing(tmp_path):
    model = stylome.Delta().fit(ASKED, [date(2020, 1, day) for day in (1, 2, 3)])
    with pytest.raises(stylome.StylomeError, match="cannot hold a date"):
        model.save(tmp_path / "model")
    assert not any(tmp_path.iterdir())


def test_asking_before_fitting_is_an_error(new):
    with pytest.raises(stylome.StylomeError, match="fit"):
        new().predict(ASKED)


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ({"format": 99, "stylome": "9.0", "model": None}, "newer"),
        ({"format": 1, "model": {"class": ["subprocess", "Popen"], "state": {}}}, "not loaded"),
        ({"format": 1, "model": {"array": 7}}, "damaged"),
        ([], "damaged"),
    ],
)
def test_a_newer_or_damaged_model_is_refused(tmp_path, manifest, cause):
    with zipfile.ZipFile(tmp_path / "model", "w") as file:
        file.writestr("model.json", json.dumps(manifest))
    with pytest.raises(stylome.StylomeError, match=cause):
        stylome.load(tmp_path / "model")
