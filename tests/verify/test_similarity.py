import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import known_texts, text_by

from stylome.features.views.words import Words
from stylome.tasks.similarity import Background, Between, Similarity, standardised
from stylome.text.analysis import analyse
from stylome.text.rows import Rows


def unit_vectors(seed, count, size=12):
    vectors = np.random.default_rng(seed).normal(0.5, 1, (count, size))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def whitened_cosine(a, b, population, penalty):
    metric = np.linalg.inv(population.T @ population + penalty * np.eye(len(a)))
    return a @ metric @ b / np.sqrt((a @ metric @ a) * (b @ metric @ b))


@given(st.integers(0, 1000), st.integers(3, 30), st.sampled_from([0.3, 1.0, 5.0]))
def test_whitening_is_the_cosine_under_the_inverse_covariance(seed, count, penalty):
    vectors = unit_vectors(seed, count)
    expected = whitened_cosine(vectors[0], vectors[1], vectors[2:], penalty)
    background = Background(Rows.from_dense(vectors[2:]), penalty)
    pair = [background.place(Rows.from_dense(vectors[[row]])) for row in (0, 1)]
    assert Between(*pair).whitened[0, 0] == pytest.approx(expected, abs=1e-3)
    within = Background(Rows.from_dense(vectors), penalty).within()
    assert within.whitened[0, 1] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("kind", ["plain", "whitened", "standardised"])
def test_the_nearest_text_is_by_the_same_writer(kind):
    names = list("ABCDEF")
    similarity = Similarity([Words()]).fit(analyse(known_texts(names, each=2)[0]))
    within = getattr(similarity.within()["words"], kind) - 99 * np.eye(12)
    assert (within.argmax(axis=1) == np.arange(12) ^ 1).all()
    left, right = (analyse([text_by(name, seed) for name in "XYZ"]) for seed in (1, 2))
    assert getattr(similarity.between(left, right)["words"], kind).argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("texts", [["one"], ["", "one"], ["same", "same", "same"]])
def test_degenerate_populations_give_numbers(texts):
    within = Similarity([Words()]).fit(analyse(texts)).within()["words"]
    assert np.isfinite([within.plain, within.whitened, within.standardised]).all()


@given(st.integers(0, 1000), st.integers(1, 5))
def test_leaving_texts_out_equals_a_fit_without_them(seed, count):
    vectors = unit_vectors(seed, 16, size=30)
    sides = [Rows.from_dense(vectors[[row]]) for row in (0, 1)]
    less = Background(Rows.from_dense(vectors)).without(np.arange(count))
    refitted = Background(Rows.from_dense(vectors[count:]))
    ours, expected = (Between(*map(one.place, sides)) for one in (less, refitted))
    assert ours.whitened == pytest.approx(expected.whitened, abs=1e-3)
    assert ours.standardised == pytest.approx(expected.standardised, abs=1e-3)
    assert ours.whitened_margin == pytest.approx(expected.whitened_margin, abs=1e-2)


def test_whitened_peers_are_each_left_out_of_the_population():
    text, *population = unit_vectors(0, 9)
    placed = Background(Rows.from_dense(np.array(population))).place(Rows.from_dense(text[None]))
    expected = [
        whitened_cosine(text, peer, np.delete(population, row, 0), 1) for row, peer in enumerate(population)
    ]
    assert placed.whitened_peers[0] == pytest.approx(expected, abs=1e-4)


def test_standardising_in_blocks_leaves_each_text_out_of_its_own_mean():
    vectors = unit_vectors(0, 600)
    matrix = vectors @ vectors.T
    sides = [
        (matrix[3, 590] - others.mean()) / others.std()
        for others in (np.delete(matrix[row], row) for row in (3, 590))
    ]
    assert standardised(matrix)[3, 590] == pytest.approx(np.mean(sides))
