import random
import re
import textwrap
from itertools import pairwise
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from writers import known_texts, text_by

import stylome
from stylome.corpus import as_corpus
from stylome.engine import calibration
from stylome.engine.scoring.collection import centred, in_spreads
from stylome.tasks.changes import contrasts, detector, trained
from stylome.tasks.changes.untrained import units_of


def written(writers, seed=0, words=200):
    return [text_by(name, f"{seed} {at}", words).replace("\n\n", " ") for at, name in enumerate(writers)]


def labelled(count, seed):
    """Short paragraphs by writers who take turns."""
    draw, documents, changes = random.Random(seed), [], []
    for number in range(count):
        writers = draw.choices([f"{seed} {number} {name}" for name in "ab"], k=7)
        documents.append(written(writers, words=50))
        changes.append([int(one != other) for one, other in pairwise(writers)])
    return documents, changes


ESSAY = written(["Ann"] * 4 + ["Ben"] * 4 + ["Ann"] * 3)
LONGER = written(["Ann"] * 6 + ["Ben"] * 6 + ["Ann"] * 5)


def test_finds_the_changes_and_who_returns():
    found = stylome.ChangeDetector().detect(LONGER)
    assert [(one.first, one.stop, one.writer) for one in found.passages] == [
        (0, 6, 0),
        (6, 12, 1),
        (12, 17, 0),
    ]
    assert sorted(np.argsort(found.probabilities)[-2:]) == [5, 11]
    assert found.any_change > 0.6


def test_two_texts_joined_are_parted_where_they_meet():
    pairs = [(text_by("Ann", seed, 900), text_by("Ben", seed, 900)) for seed in range(101, 111)]
    found = stylome.ChangeDetector().predict([f"{ann}\n\n{ben}" for ann, ben in pairs])
    seams = [[ann.count("\n\n")] for ann, _ in pairs]
    exact = [np.flatnonzero(own).tolist() == seam for own, seam in zip(found, seams, strict=True)]
    assert exact[0] and sum(exact) >= 8
    assert sum(map(any, found)) >= 9


def test_likeness_that_fades_is_no_step():
    places = np.arange(12)
    fading, stepped = 0.8 ** np.abs(places[:, None] - places), np.equal.outer(places < 5, places < 5) * 1.0
    drift, change = (contrasts._steps(in_spreads(centred(one)))[0] for one in (fading, stepped))
    assert change.argmax() == 4
    assert drift.max() < 1 < 2 < change.max()


def test_what_changed_is_true_of_the_text():
    before, after = (re.findall(r"\w+", " ".join(part).lower()) for part in (LONGER[:6], LONGER[6:12]))
    shifts = stylome.ChangeDetector().detect(LONGER).passages[1].shifts
    words = {shift.feature.strip("“”"): shift for shift in shifts if shift.family == "Common words"}
    assert words
    for word, shift in words.items():
        assert (shift.before, shift.after) == pytest.approx(
            (before.count(word) / 1.2, after.count(word) / 1.2)
        )
        assert not 2 / 3 < (shift.before + 1) / (shift.after + 1) < 3 / 2


def test_one_person_normally_comes_back_as_one():
    found = stylome.ChangeDetector().predict([written([f"writer {number}"] * 8) for number in range(20)])
    assert sum(map(any, found)) <= 2


def test_a_heading_goes_with_what_follows():
    [changes] = stylome.ChangeDetector().predict([[*ESSAY[:4], "Part two", *ESSAY[4:8]]])
    assert changes == [0, 0, 0, 1, 0, 0, 0, 0]


def test_a_change_in_a_long_document_is_placed_at_its_paragraph(monkeypatch):
    monkeypatch.setitem(calibration.entry("any_change"), "thresholds", {"separateness": [0], "worth": [0]})
    [changes] = stylome.ChangeDetector().predict([written(["Ann"] * 121 + ["Ben"] * 130, words=80)])
    assert np.flatnonzero(changes).tolist() == [120]


def test_hard_wrapping_and_line_ends_change_nothing():
    wrapped = "\r\n\r\n".join(textwrap.fill(text, 72, break_on_hyphens=False) for text in ESSAY)
    plain, saved = stylome.ChangeDetector().predict_proba([ESSAY, wrapped])
    assert saved == pytest.approx(plain, abs=0.02)


def test_documents_with_little_to_judge():
    documents = [[], ["One."], ["", ""], ["Yes.", "No."], ["1 2 3 4 5 6 7 8 9 10"] * 3]
    assert stylome.ChangeDetector().predict(documents) == [[], [], [0], [0], [0, 0]]
    found = stylome.ChangeDetector().detect("Only this.")
    assert "two paragraphs" in found.cautions[0]
    assert found.to_json() and found.table().rows


@given(st.lists(st.integers(0, 300), min_size=1, max_size=200))
def test_units_cover_the_document_and_are_few(words):
    units = units_of(np.array(words))
    assert (units[0], units[-1]) == (0, len(words))
    assert (np.diff(units) > 0).all()
    assert len(units) <= 61


def test_segmentations_against_counting_them_all():
    matrix = np.random.default_rng(0).normal(size=(5, 5))
    matrix += matrix.T
    cuts = np.array([[number >> bit & 1 for bit in range(4)] for number in range(16)])
    odds = np.exp(
        [
            sum(
                matrix[np.ix_(part, part)].sum() / (len(part) + 2) - 1 - np.log(6) / 2
                for part in np.split(np.arange(5), np.flatnonzero(own) + 1)
            )
            for own in cuts
        ]
    )
    log_odds, evidence = contrasts._segmentations(np.pad(matrix.cumsum(0).cumsum(1), (1, 0)), 1, 1)
    assert log_odds == pytest.approx(np.log(odds @ cuts / (odds @ (1 - cuts))))
    assert evidence == pytest.approx(np.log(odds.sum() / odds[0]))


@pytest.fixture(scope="module")
def fitted():
    return stylome.ChangeDetector().fit(*labelled(90, 0))


def test_fit_improves_on_the_built_in(fitted):
    documents, changes = labelled(20, 1)
    before, after = (
        np.mean(np.equal(one.predict(documents), changes)) for one in (stylome.ChangeDetector(), fitted)
    )
    assert isinstance(fitted.model_, trained.Trained)
    assert after > max(0.75, before)


def test_a_fitted_detector_is_saved_and_ignores_the_batch(fitted, cli, tmp_path):
    documents, _ = labelled(3, 1)
    fitted.save(path := tmp_path / "changes.model")
    expected = fitted.predict_proba(documents)[1]
    assert stylome.load(path).predict_proba([["Alone."], documents[1]])[1] == pytest.approx(
        expected, abs=1e-3
    )
    (tmp_path / "essay.txt").write_text("\n\n".join(documents[1]))
    found = cli("changes", tmp_path / "essay.txt", "--model", path, "--format", "json").json
    assert found["probabilities"] == pytest.approx(expected, abs=1e-3)


def test_habits_and_threshold_are_judged_out_of_fold(monkeypatch):
    """Labels drawn by chance cannot be predicted, except by what has seen them."""
    documents, _ = labelled(90, 0)
    changes = np.random.default_rng(0).integers(0, 2, (90, 6)).tolist()
    own, threshold = (mock.Mock(wraps=one) for one in (trained.Trained._own, trained._best_threshold))
    monkeypatch.setattr(trained.Trained, "_own", lambda *arguments: own(*arguments))
    monkeypatch.setattr(trained, "_best_threshold", threshold)
    monkeypatch.setattr(trained, "_AMPLE_BOUNDARIES", 0)
    model = stylome.ChangeDetector().fit(documents, changes).model_
    (_, features, _, habits, _), (probabilities, truth) = own.call_args.args, threshold.call_args.args
    in_sample = model.habits.evidence(features.present, features.before, features.offsets)
    # Every fifth column says how far a boundary's two paragraphs agree in one habit.
    seen, unseen = (roc_auc_score(truth, -one[:, ::5].sum(axis=1)) for one in (in_sample, habits))
    assert unseen < 0.58 < seen
    assert roc_auc_score(truth, probabilities) < 0.58


def test_a_fitted_detector_takes_empty_paragraphs(fitted):
    found = fitted.predict_proba([["", ""], ["🙂", ESSAY[0], " "]])
    assert [len(own) for own in found] == [1, 2]
    assert np.isfinite(np.concatenate(found)).all()


def test_a_few_documents_adjust_the_built_in_in_any_order():
    documents, changes = labelled(6, 0)
    one, other = (stylome.ChangeDetector().fit(documents[::step], changes[::step]) for step in (1, -1))
    assert one.predict_proba([ESSAY]) == other.predict_proba([ESSAY])
    assert one.predict_proba([ESSAY]) != stylome.ChangeDetector().predict_proba([ESSAY])


def test_known_authors_are_rolled_along_the_text(cli, tmp_path):
    texts, authors = known_texts(["Ann", "Ben", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal"])
    found = stylome.ChangeDetector().detect(ESSAY, known=as_corpus(texts, authors))
    assert found.names == ["Ann", "Ben"]
    assert [window.ranking[0][0] for window in found.rolling] == ["Ann"] * 4 + ["Ben"] * 4 + ["Ann"] * 3
    stylome.Library(tmp_path / "library").add(texts, authors)
    (tmp_path / "essay.txt").write_text("\n\n".join(ESSAY))
    run = cli("changes", tmp_path / "essay.txt", "--known", tmp_path / "library", "--format", "csv")
    assert run.out.splitlines()[6].endswith("Ben")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda one: one.predict("A text."), "list of documents"),
        (lambda one: one.predict([["A.", 2]]), "not str"),
        (lambda one: one.predict([["a"] * (detector.MOST_PARAGRAPHS + 1)]), "over the limit"),
        (lambda one: one.detect(" 🙂 "), "no words"),
        (lambda one: one.detect(as_corpus(["A.", "B."])), "one document"),
        (lambda one: one.fit([ESSAY], []), "1 documents but 0"),
        (lambda one: one.fit([ESSAY], [[0, 1]]), "10 boundaries"),
        (lambda one: one.fit([ESSAY], [[0] * 10]), "both a boundary"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(stylome.StylomeError, match=message):
        call(stylome.ChangeDetector())
