import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import text_by

from stylome.engine.packing import packed
from stylome.engine.representation import counts_of
from stylome.engine.sampling import Cutter, Samples, length, thinned
from stylome.engine.works import with_works_joined
from stylome.features.embedding import Embedding
from stylome.features.index import paired_products
from stylome.features.views.words import Words
from stylome.learn.splits import linked_groups
from stylome.text.analysis import analyse


@given(
    st.lists(st.tuples(st.integers(0, 300), st.integers(0, 3)), min_size=1, max_size=20), st.integers(20, 200)
)
def test_packing_keeps_every_word_with_its_writer(documents, size):
    documents.sort(key=lambda one: one[1])
    labels = np.unique([label for _, label in documents], return_inverse=True)[1]
    analysis = analyse([f"w{label} " * words for (words, _), label in zip(documents, labels, strict=True)])
    training = packed(Cutter(analysis), labels, np.arange(len(labels)), size)
    assert (np.diff(training.labels) >= 0).all() and set(training.labels) == set(labels)
    owners = np.repeat(training.labels, np.diff(training.samples.offsets))
    assert all(
        set(text.split()) <= {f"w{label}"}
        for text, label in zip(training.samples.pieces.texts, owners, strict=True)
    )
    if np.bincount(training.labels).max() < 40:
        assert training.samples.words.sum() == analysis.words.sum()


@given(st.lists(st.integers(0, 500), min_size=1, max_size=8), st.integers(24, 1000))
def test_thinning_takes_no_word_twice(words, size):
    spans = thinned(np.array(words), range(len(words)), size)
    taken = [(row, at) for row, first, stop in spans for at in range(first, stop)]
    assert len(set(taken)) == len(taken) and min(size, sum(words)) - 12 < length(spans) <= size


def test_a_sample_counts_as_its_texts_together():
    analysis = analyse([text_by("Ann", 0, 100), text_by("Ann", 1, 300)])
    both = Samples(analysis, np.array([0, 2]))
    assert counts_of(Words(1, 1), both).values.sum() == len(analysis.hashes)
    each = counts_of(Embedding(), analysis).dense()
    assert counts_of(Embedding(), both).dense()[0] == pytest.approx(each.T @ [0.25, 0.75], abs=1e-5)


def test_paired_products_equal_those_of_dicts():
    rows = counts_of(Words(), analyse([text_by(name, 0, 50) for name in "ABC"] + [""]))
    pairs, own = (
        np.array([[2, 0], [0, 1], [3, 3], [2, 2]]),
        [dict(zip(*rows.row(at), strict=True)) for at in range(4)],
    )
    expected = [
        sum(value * own[right].get(key, 0) for key, value in own[left].items()) for left, right in pairs
    ]
    assert paired_products(rows, rows, pairs).tolist() == expected


def test_links_join_whole_groups():
    assert linked_groups(np.array([5, 5, 1, 2, 3]), np.array([[1, 2], [4, 2]])).tolist() == [0, 0, 0, 1, 0]


def test_pieces_of_a_novel_are_found_and_two_novels_stay_apart(shared):
    novels = pl.read_parquet(shared / "corpora" / "novels_en.parquet").sort("author", "work")
    pieces = [text[start : start + 9000] for text in novels["text"] for start in range(0, 45_000, 9000)]
    groups = with_works_joined(analyse(pieces), np.arange(len(pieces)) // 15, np.arange(len(pieces))).reshape(
        -1, 3, 5
    )
    assert (groups == groups[..., :1]).all(axis=2).mean() > 0.8
    assert (groups[:, 0, 0] != groups[:, 1, 0]).mean() > 0.7
