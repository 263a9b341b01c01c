import numpy as np
import pytest
from writers import known_texts, text_by

import stylome
from stylome import Delta, StylomeError
from stylome.tasks.classic.frequencies import frequency_table
from stylome.tasks.classic.methods import METHODS, classic_method

NAMES = ["Ann", "Ben", "Cat", "Dan"]
TEXTS, AUTHORS = known_texts(NAMES, 4, 1000)
QUESTIONED = [text_by(name, 100, 1500) for name in NAMES]


@pytest.mark.parametrize("name", METHODS)
def test_every_method_finds_the_author_in_any_order_batch_or_file(name, tmp_path):
    model = classic_method(name).fit(TEXTS, AUTHORS)
    scores = model.decision_function([*QUESTIONED, "", "🙂"])
    assert np.isfinite(scores).all()
    assert model.classes_[scores[:4].argmax(axis=1)].tolist() == NAMES
    classic_method(name).fit(TEXTS[::-1], AUTHORS[::-1]).save(tmp_path / "model")
    assert np.allclose(stylome.load(tmp_path / "model").decision_function(QUESTIONED[1:2]), scores[1])


@pytest.mark.parametrize("name", [name for name in METHODS if name != "fingerprint"])
def test_one_text_an_author_is_enough(name):
    assert classic_method(name).fit(TEXTS[::4], NAMES).predict(QUESTIONED).tolist() == NAMES


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["knn", "bayes"])
def test_many_authors_with_few_texts_raise_no_warning(name):
    texts, authors = known_texts(range(30), 1, 50)
    assert classic_method(name).fit(texts, authors).score(texts, authors) == 1


def test_by_author_measures_from_the_mean_in_deviations_over_texts():
    table = frequency_table(TEXTS, 30, tokens="4grams")
    means = table.percentages.reshape(4, 4, -1).mean(axis=1)
    expected = (np.abs(table.percentages[0] - means) / table.percentages.std(axis=0, ddof=1)).mean(axis=1)
    model = Delta(words=30, tokens="4grams", by="author").fit(TEXTS, AUTHORS)
    assert np.allclose(model.distances(TEXTS[:1]), expected)


def test_many_short_texts_are_counted_in_blocks():
    texts, authors = known_texts(NAMES, 600, words=12)
    assert Delta(by="author").fit(texts, authors).predict(QUESTIONED).tolist() == NAMES


def test_tuning_takes_the_best_of_every_technique():
    model = classic_method("tuned").fit(*known_texts(NAMES, 9, words=20))
    trials = dict(model.trials_)
    assert {setting.technique for setting in trials} == {"svm", "knn", "bayes"}
    assert trials[model.setting_] == max(trials.values()) > min(trials.values())


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("zeta", {}, "no method 'zeta'"),
        ("delta", {"k": 5}, "no option k"),
        ("delta", {"words": 0}, "number of words"),
        ("delta", {"culling": 101}, "culling is 101"),
        ("delta", {"by": "work"}, "text or author"),
        ("svm", {"tokens": "letters"}, "no tokens called"),
        ("svm", {"wordlist": "absent.txt"}, "absent.txt"),
        ("knn", {"wordlist": ["zzz"]}, "no words"),
    ],
)
def test_bad_options_are_explained(name, options, cause):
    with pytest.raises(StylomeError, match=cause):
        classic_method(name, **options).fit(TEXTS, AUTHORS)
