import csv

import numpy as np
import pytest

import stylome
from stylome.tasks.classic.distances import distance_matrix
from stylome.tasks.classic.files import is_frequency_table, read_frequencies, read_wordlist
from stylome.tasks.classic.frequencies import frequency_table


@pytest.fixture(scope="module")
def texts(shared):
    return [path.read_text(encoding="utf-8") for path in sorted((shared / "stylo/corpus").iterdir())]


@pytest.fixture(scope="module")
def theirs(shared):
    return read_frequencies(shared / "stylo/table_with_frequencies.txt")


def test_words_and_frequencies_equal_stylos(shared, texts, theirs):
    ours, table = frequency_table(texts, words=5000), frequency_table(theirs, words=5000)
    assert ours.words == table.words == read_wordlist(shared / "stylo/wordlist.txt")
    assert np.abs(ours.percentages - table.percentages).max() < 1e-9


@pytest.mark.parametrize("name", ["delta", "eder", "argamon", "wurzburg", "minmax"])
def test_distances_equal_stylos(shared, texts, theirs, name):
    rows = list(csv.reader((shared / f"stylo/distances_{name}.csv").read_text().splitlines()))
    expected = np.array([row[1:] for row in rows[1:]], float)
    assert np.abs(distance_matrix(frequency_table(texts).percentages, name) - expected).max() < 1e-9
    model = stylome.Delta(name).fit(texts, theirs.ids)
    apart = ~np.eye(len(texts), dtype=bool)
    assert np.abs(model.distances(theirs) - expected)[apart].max() < 1e-9


def test_only_the_table_is_taken_for_one(shared):
    found = [path.name for path in (shared / "stylo").rglob("*") if is_frequency_table(path)]
    assert found == ["table_with_frequencies.txt"]
