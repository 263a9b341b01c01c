"""What every estimator of authors or labels promises."""

import random
from datetime import date

import numpy as np
import pandas
import polars
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from writers import known_texts, text_by

import stylome
from stylome.corpus import as_corpus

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


def test_with_two_classes_the_decision_is_one_number_a_text(new):
    model = new().fit(*known_texts(AUTHORS[:2], each=6))
    ann, ben = model.decision_function(ASKED[:2])
    assert ann < 0 < ben
    assert np.diff(model.class_scores(ASKED[:2]))[:, 0] == pytest.approx([ann, ben])
    assert model.decision_function([]).shape == (0,)


def test_scikit_learn_can_rank_and_calibrate_its_decisions(new):
    texts, authors = known_texts(AUTHORS[:2], each=8, words=200)
    assert cross_val_score(new(), texts, authors, cv=2, scoring="roc_auc", error_score="raise").min() > 0.9
    calibrated = CalibratedClassifierCV(new(), cv=2).fit(texts, authors)
    assert calibrated.predict(ASKED[:2]).tolist() == AUTHORS[:2]


@pytest.mark.parametrize(
    "frame", [pandas.DataFrame, polars.DataFrame, lambda one: np.array([*one.values()]).T]
)
def test_a_table_of_one_column_is_its_texts(frame):
    texts, authors = known_texts(AUTHORS)
    model = stylome.Delta().fit(frame({"text": texts}), frame({"author": authors}))
    assert model.predict(frame({"text": ASKED})).tolist() == AUTHORS
    with pytest.raises(stylome.StylomeError, match="2 columns"):
        model.predict(frame({"text": ASKED, "author": AUTHORS}))


def test_a_frame_of_one_column_is_its_documents():
    detector = stylome.ChangeDetector()
    assert detector.predict_proba(pandas.DataFrame({"text": ASKED})) == detector.predict_proba(ASKED)


def test_scikit_learn_splits_a_corpus_with_its_authors_and_columns():
    corpus = as_corpus(*known_texts(AUTHORS, each=4))
    corpus.columns["work"] = [f"work {id}" for id in corpus.ids]
    assert cross_val_score(stylome.Delta(), corpus, corpus.authors, cv=2, error_score="raise").min() > 0.8
    shuffled = KFold(4, shuffle=True, random_state=0)
    assert cross_val_score(stylome.Delta(), corpus, cv=shuffled, error_score="raise").mean() > 0.8
    _, part = train_test_split(corpus, test_size=3, random_state=0)
    assert part.columns["work"] == [f"work {id}" for id in part.ids]
    assert part.texts == [corpus[int(id) - 1] for id in part.ids]


@pytest.mark.parametrize("column", ["text", ["text"]])
def test_the_transformer_takes_a_column_in_a_column_transformer(column):
    frame = pandas.DataFrame({"text": ASKED, "age": [20, 30, 40]}, index=[7, 8, 9])
    steps = ColumnTransformer([("style", stylome.FeatureTransformer(), column)], remainder="passthrough")
    table = steps.set_output(transform="pandas").fit_transform(frame)
    alone = stylome.FeatureTransformer().fit(ASKED)
    assert list(table.columns[:-1]) == [f"style__{name}" for name in alone.get_feature_names_out()]
    assert table["remainder__age"].to_dict() == {7: 20, 8: 30, 9: 40}
    assert np.array_equal(steps.transform(frame).iloc[:, :-1], alone.transform(ASKED))


def test_the_transformer_gives_the_frame_that_was_asked_for():
    transformer = clone(stylome.FeatureTransformer().set_output(transform="polars"))
    table = transformer.fit_transform(ASKED)
    assert table.columns == transformer.get_feature_names_out().tolist()
    with config_context(transform_output="pandas"):
        assert isinstance(stylome.FeatureTransformer().fit_transform(ASKED), pandas.DataFrame)
        assert stylome.feature_table(ASKED).height == 3
    assert np.array_equal(transformer.set_output(transform="default").transform(ASKED), table.to_numpy())
