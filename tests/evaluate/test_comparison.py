import csv

import numpy as np
import pytest
from writers import known_texts, text_by

from stylome import Corpus, Delta, FuzzyFingerprint, StylomeError, compare_methods
from stylome.evaluate.trials import Plan

NAMES = ["Ann", "Ben", "Cat", "Dan"]


def corpus_of(texts, authors, **columns):
    return Corpus([f"t{at}" for at in range(len(texts))], texts, authors, columns)


@pytest.fixture(scope="module")
def halves():
    texts, authors = known_texts(NAMES, 10, words=30)
    return corpus_of(texts, authors, split=["train", "Test"] * 20)


def test_figures_are_those_of_the_method_on_the_given_split(halves):
    train, test = halves.select(range(0, 40, 2)), halves.select(range(1, 40, 2))
    model = Delta(words=40).fit(train)
    evaluation = compare_methods(halves, methods=["burrows"], words=40)
    [burrows] = evaluation.methods
    assert 0.25 < burrows.accuracy.value == pytest.approx(model.score(test)) != 1
    assert sum(one.texts for one in burrows.confusions) == evaluation.tested == 20
    assert burrows.by_candidates[2] > burrows.by_candidates[4] == pytest.approx(burrows.accuracy.value)
    openings = [" ".join([word for word in text.split() if word != "-"][:25]) for text in test.texts]
    assert burrows.by_length == {25: model.score(openings, test.authors)}
    assert burrows.calibration_error is None


def test_the_papers_curves_are_those_of_the_estimators(halves):
    train, test = halves.select(range(0, 40, 2)), halves.select(range(1, 40, 2))
    evaluation = compare_methods(halves, paper=True)
    assert len(evaluation.curves) == 12 and len(evaluation.table().rows) == 300
    for curve in evaluation.curves:
        for k in (100, 300, 2500):
            model = FuzzyFingerprint(curve.tokens, k, curve.method)
            if curve.method == "burrows":
                model = Delta(words=k, tokens=curve.tokens, by="author")
            assert curve.by_k[k] == model.fit(train).score(test), (curve.tokens, curve.method, k)


def test_works_and_near_duplicates_never_straddle_a_fold():
    texts, authors = known_texts(NAMES, 6, words=150)
    texts[5] = texts[0] + " And one more line."
    plan = Plan(corpus_of(texts, authors, work=[at // 2 for at in range(24)]), "folds", 5, None)
    assert len(plan.asked) == 24
    for trial in plan.trials:
        asked = set(plan.corpus.select(trial.asked).ids)
        assert len(asked & {"t0", "t1", "t4", "t5"}) in (0, 4)
        assert all((f"t{at}" in asked) == (f"t{at + 1}" in asked) for at in range(0, 24, 2))


def test_by_date_asks_about_the_later_half():
    dates = ["2024-03-01", "1999", "2001-05", "2020-01-01T10:00"] * 4
    plan = Plan(corpus_of(*known_texts(NAMES, 4, 40), date=dates), "date", 5, None)
    assert set(plan.corpus.select(plan.asked).columns["date"]) == {dates[0], dates[3]}


def test_each_problem_has_its_own_candidates():
    texts, _ = known_texts(NAMES, 4)
    corpus = corpus_of(texts, (["a"] * 4 + ["b"] * 4) * 2, problem=[1] * 8 + [2] * 8)
    evaluation = compare_methods(corpus, methods=[Delta("cosine")])
    assert (evaluation.chance, evaluation.methods[0].accuracy.value) == (0.5, 1)


def test_what_cannot_be_asked_is_counted():
    texts, authors = known_texts(NAMES, 3)
    evaluation = compare_methods([*texts, text_by("Eve"), text_by("Fay")], [*authors, "Eve", None], "eder")
    assert (evaluation.tested, len(evaluation.notes)) == (12, 2)


@pytest.mark.parametrize(
    ("each", "options", "cause"),
    [
        (1, {}, "two different works"),
        (2, {"split": "date"}, "has no date"),
        (2, {"split": "given"}, "no split column"),
        (2, {"split": "random"}, "no split 'random'"),
        (2, {"folds": 1}, "2 or more"),
        (2, {"k": 100}, "option k"),
    ],
)
def test_bad_requests_are_explained(each, options, cause):
    with pytest.raises(StylomeError, match=cause):
        compare_methods(*known_texts(NAMES, each, 40), ["burrows"], **options)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "known").mkdir()
    for at, (text, author) in enumerate(zip(*known_texts(NAMES, 4), strict=True)):
        (tmp_path / "known" / f"{author}_{at}.txt").write_text(text)
    return tmp_path / "known"


def test_the_command_compares_the_usual_methods(cli, folder):
    data = cli("evaluate", folder, "--folds", 2, "--format", "json").json
    methods = {one["method"]: one for one in data["methods"]}
    assert methods.keys() == {"default", "fingerprint", "burrows", "cosine", "svm"}
    assert methods["default"]["accuracy"]["value"] > 0.9
    assert sum(one["count"] for one in methods["default"]["calibration"]) == 16


def test_a_saved_frequency_table_evaluates_like_its_texts(cli, folder, tmp_path):
    options = ["--method", "eder,minmax", "--words", 1000, "--format", "csv"]
    of_texts = cli("evaluate", folder, *options, "--save-stylo", tmp_path / "stylo")
    table = tmp_path / "stylo/table_with_frequencies.txt"
    first, second = (
        list(csv.reader(run.out.splitlines())) for run in (of_texts, cli("evaluate", table, *options))
    )
    assert len(first) == 3 and [row[:2] for row in first] == [row[:2] for row in second]
    assert "Commonest" not in cli("evaluate", table, "--method", "minmax").out
    refused = cli("evaluate", table, "--method", "fingerprint")
    assert refused.code == 2 and "holds no texts" in refused.err


def test_verification_is_scored_too(cli, tmp_path):
    corpus_of(*known_texts([f"w{at}" for at in range(16)], 3, 300)).table.write_csv(tmp_path / "all.csv")
    run = cli("evaluate", tmp_path / "all.csv", "--verification", "--method", "whitened", "--format", "csv")
    [row] = csv.DictReader(run.out.splitlines())
    assert float(row["auc"]) > 0.9
    assert cli("evaluate", tmp_path / "all.csv", "--verification", "--paper").code == 2


def test_arguments_come_in_any_usual_form():
    corpus = corpus_of(*known_texts(NAMES, 4, 100), book=["a", "a", "b", "b"] * 4)
    methods, words = np.array(["burrows", "eder"]), np.array(["the", "of"])
    evaluation = compare_methods(corpus, methods=methods, groups="book", wordlist=words)
    assert "in 2 folds" in evaluation.design and len(evaluation.methods) == 2
    assert compare_methods(corpus, methods=Delta()).methods[0].method == "Delta()"
    for options, cause in [({"methods": [Delta]}, "is no method"), ({"folds": 2.5}, "2.5 folds")]:
        with pytest.raises(StylomeError, match=cause):
            compare_methods(corpus, **options)


def test_texts_outside_the_given_split_are_counted_in_a_note():
    corpus = corpus_of(*known_texts(NAMES, 3, 100), split=["train", "test", "dev"] * 4)
    assert compare_methods(corpus, methods="burrows").notes == [
        "Left out, as their split is neither train nor test: 4 texts."
    ]
