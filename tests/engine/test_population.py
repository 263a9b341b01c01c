import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import known_texts, text_by

from stylome.engine.population import Between, Population, standardised, whitened_within
from stylome.engine.representation import Vectorizer
from stylome.engine.sampling import Samples
from stylome.engine.scoring.collection import Collection
from stylome.features.choice import FeatureChoice
from stylome.features.views.words import Words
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
    population = Population(Rows.from_dense(vectors[2:]), penalty)
    assert Between(population.place(Rows.from_dense(vectors[:2]))).whitened[0, 1] == pytest.approx(
        expected, abs=1e-3
    )
    assert whitened_within(np.float32(vectors @ vectors.T), penalty)[0, 1] == pytest.approx(
        expected, abs=1e-3
    )


@pytest.mark.parametrize("kind", ["plain", "whitened", "standardised", "whitened_margin"])
def test_the_nearest_text_is_by_the_same_writer(kind):
    vectorizer = Vectorizer([Words()])
    population = Population(vectorizer.fit(analyse(known_texts("ABCDEF", each=2)[0]))["words"])
    rows = vectorizer.vectors(analyse([text_by(name, seed) for seed in (1, 2) for name in "XYZ"]))["words"]
    between = Between(population.place(rows), slice(3), slice(3, None))
    assert getattr(between, kind).argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("texts", [["one", "two"], ["", "one"], ["same", "same", "same"]])
def test_degenerate_collections_give_numbers(texts):
    assert np.isfinite(Collection(Samples.of(analyse(texts)), FeatureChoice().families()).likeness()).all()


def test_whitened_peers_are_each_left_out_of_the_population():
    text, *population = unit_vectors(0, 9)
    placed = Population(Rows.from_dense(np.array(population))).place(Rows.from_dense(text[None]))
    expected = [
        whitened_cosine(text, peer, np.delete(population, row, 0), 1) for row, peer in enumerate(population)
    ]
    assert placed.whitened_peers[0] == pytest.approx(expected, abs=1e-4)


def test_standardising_in_blocks_leaves_each_text_out_of_its_own_mean():
    vectors = unit_vectors(0, 800)
    matrix = vectors @ vectors.T
    sides = [
        (matrix[3, 790] - others.mean()) / others.std()
        for others in (np.delete(matrix[row], row) for row in (3, 790))
    ]
    assert standardised(matrix)[3, 790] == pytest.approx(np.mean(sides))
    assert (standardised(matrix) == standardised(matrix, in_place=True)).all()
    assert matrix[3, 790] == pytest.approx(np.mean(sides))
