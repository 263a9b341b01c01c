import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist
from writers import known_texts

from stylome import Corpus, Delta, StylomeError
from stylome.tasks.classic.distances import distance_matrix
from stylome.tasks.classic.files import TABLE, WORDLIST, read_frequencies, read_wordlist, write_stylo_files
from stylome.tasks.classic.frequencies import frequency_table

AWKWARD = [
    'He said "#1" \\ isn\'t so, =SUM(A1)\tor <b>so</b>.\nÁno; ΛΟΓΟΣ λόγος.',
    "So he said, 中文 #2 'no'.",
]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't, WE'RE o'clock 'tis", "clock don^t o tis we^re"),
        ("well-known--so - x2y", "so well-known x y"),
        ("Žlutý ku\u030an\u030c", "kůň žlutý"),
        ("Привет, हिन्दी 中文", "привет हिन्दी 中 文"),
    ],
)
def test_stylos_words(text, words):
    assert frequency_table([text]).words == words.split()


def test_the_papers_tokens_are_spelt_out():
    text = ["One two three, four."]
    assert frequency_table(text, tokens="words").words == [",", ".", "four", "one", "three", "two"]
    made_up = [word for word in frequency_table(text, tokens="stylometric").words if word[0] == "<"]
    assert made_up == ["<clause:0>", "<clause:3>", "<sentence:2>"]
    grams = frequency_table(["ab cd", "abc", "", "wxyz"], tokens="4grams")
    assert grams.words == ["ab␣c", "b␣cd", "wxyz"]
    assert grams.percentages.tolist() == [[50, 50, 0], [0, 0, 0], [0, 0, 0], [0, 0, 100]]


def test_culling_comes_before_the_cut():
    texts = ["a a a a b c", "b c d", "b d"]
    assert frequency_table(texts, words=2).words == ["a", "b"]
    assert frequency_table(texts, words=2, culling=60).words == ["b", "c"]
    assert frequency_table(texts, culling=100).words == ["b"]


def test_a_word_list_sets_the_order_and_loses_what_no_text_has(tmp_path):
    path = tmp_path / WORDLIST
    path.write_text("# comment\r\n\r\nC\r\n#b\r\nabsent\r\ndon't \r\nc\r\n", encoding="utf-16")
    table = frequency_table(["don't b b c", "c"], wordlist=path)
    assert (table.words, table.percentages.tolist()) == (["c", "don^t"], [[25, 25], [100, 0]])
    assert frequency_table(["don't b b c", "c"], wordlist=path, culling=100).words == ["c"]


@pytest.mark.parametrize("tokens", ["stylo", "words", "stylometric", "4grams"])
def test_files_come_back_as_written(tmp_path, tokens):
    corpus = Corpus(['Ann_"a" b', "Ben_c"], AWKWARD, [None, None])
    table = frequency_table(corpus, 1000, tokens=tokens)
    write_stylo_files(table, tmp_path / "new")
    tabled = read_frequencies(tmp_path / "new" / TABLE)
    assert (tabled.ids, tabled.authors) == (corpus.ids, ["Ann", "Ben"])
    assert read_wordlist(tmp_path / "new" / WORDLIST) == table.words
    listed = frequency_table(corpus, 1000, wordlist=tmp_path / "new" / WORDLIST, tokens=tokens)
    for again in (frequency_table(tabled, 1000), listed):
        assert again.words == table.words
        assert np.array_equal(again.percentages, table.percentages)


def test_tables_and_texts_mix_in_a_delta(tmp_path):
    texts, authors = known_texts(["Ann", "Ben"], 3)
    corpus = Corpus([f"{author}_{at}" for at, author in enumerate(authors)], texts, authors)
    write_stylo_files(frequency_table(corpus, 60), tmp_path)
    tabled = read_frequencies(tmp_path / TABLE)
    expected = Delta(words=50).fit(corpus).distances(corpus)
    for known, questioned in ((tabled, tabled), (tabled, corpus), (corpus, tabled)):
        assert np.allclose(Delta(words=50).fit(known).distances(questioned), expected)
    with pytest.raises(StylomeError, match="no row for"):
        Delta(words=80).fit(corpus).predict(tabled)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "no rows"), ('"a" "b"\n"the" 1\n', "1 values for 2"), ('"a"\n"the" NA\n', "no frequency")],
)
def test_a_bad_table_is_explained(tmp_path, content, cause):
    (tmp_path / TABLE).write_text(content)
    with pytest.raises(StylomeError, match=cause):
        read_frequencies(tmp_path / TABLE)


@given(arrays(int, (5, 4), elements=st.integers(0, 9)))
def test_distances_follow_their_formulas(counts):
    table = np.column_stack([counts, np.arange(1, 6) ** 2]) / 7
    varied = np.ptp(table, axis=0) > 0
    z = np.where(varied, table - table.mean(axis=0), 0) / np.where(varied, table.std(axis=0, ddof=1), 1)
    expected = {
        "burrows": cdist(z, z, "cityblock") / 5,
        "eder": cdist(z, z, "cityblock", w=np.array([6, 5, 4, 3, 2]) / 5),
        "argamon": cdist(z, z) / 5,
        "cosine": cdist(z, z, "cosine"),
        "minmax": cdist(table, table, lambda a, b: 1 - np.minimum(a, b).sum() / np.maximum(a, b).sum()),
    }
    for name, distances in expected.items():
        assert np.allclose(distance_matrix(table, name), distances, atol=1e-9), name
